/* A scan goes up the levels of clc/chain.h, and then writes its results. The first level leaves the total of
 * each run. Each level above turns those below into carries, in place, and leaves the totals of its own runs.
 */
#include "opencl/rows/rows.h"
#include <stdlib.h>

enum {
    TILE_TERM_BITS = 6,      /* so 2^20 terms fill 128 groups */
    CPU_BAND_VECTOR_BITS = 6 /* LW_BAND_VECTORS of clc/kernels/cpu/scan.h */
};

/* Makes room for it as axis 0 or 1. */
static void insert_axis(lw_rows *rows, unsigned axis, int64_t extent, const lw_field *strides)
{
    for (unsigned from = rows->axes++; from > axis; from--) {
        rows->extents[from] = rows->extents[from - 1];
        for (int track = 0; track < LW_TRACKS; track++)
            lw_cl_track(rows, track)[from] = lw_cl_track(rows, track)[from - 1];
    }
    rows->extents[axis] = (unsigned)extent;
    for (int track = 0; track < LW_TRACKS; track++)
        lw_cl_track(rows, track)[axis] = strides[track];
}

static bool has_rows_side_by_side(const lw_cl_rows_job *job, lw_rows *rows, int track)
{
    return rows->extents[0] >> job->form->width_bits > 0 &&
           llabs(lw_cl_track(rows, track)[0]) < llabs(rows->steps[track]);
}

static size_t deal(const lw_cl_rows_job *job, lw_scan_walk *walk)
{
    lw_rows *rows = &walk->rows;
    int width_bits = job->form->width_bits, group_bits = job->form->group_bits;
    for (int track = LW_TERMS; track <= LW_RESULTS; track++)
        walk->across[track] = has_rows_side_by_side(job, rows, track);
    if (group_bits == 0) {
        bool is_wide = walk->across[LW_TERMS] || rows->length <= 2 << width_bits;
        lw_cl_set_bands(rows, width_bits + (is_wide ? CPU_BAND_VECTOR_BITS : 0));
        return lw_cl_batch_bands(job, rows, rows->length << rows->band_bits);
    }
    int tile_bits = group_bits + width_bits + lw_floor_log2(LW_TILE_VECTORS);
    int64_t term_bits = lw_least(lw_ceil_log2((uint64_t)rows->length), TILE_TERM_BITS);
    walk->term_bits = (unsigned)lw_least(lw_most(term_bits, tile_bits - group_bits), tile_bits - width_bits);
    lw_cl_set_bands(rows, tile_bits - (int)walk->term_bits);
    return rows->bands;
}

/* The runs from `first` to `end` of each row, which have so many terms each. */
static lw_status launch_runs(const lw_cl_rows_job *job, const lw_plan *plan, lw_scan_walk walk, int64_t first,
                             int64_t end, int64_t terms)
{
    lw_rows *rows = &walk.rows;
    const lw_field strides[LW_TRACKS] = {rows->steps[LW_TERMS] * LW_CHAIN_RUN,
                                         rows->steps[LW_RESULTS] * LW_CHAIN_RUN, 0, 1};
    if (first == end || terms == 0)
        return LW_OK;
    for (int track = 0; track < LW_TRACKS; track++)
        rows->bases[track] += first * strides[track];
    rows->length = terms;
    if (end - first > 1)
        insert_axis(rows, has_rows_side_by_side(job, rows, LW_TERMS) || rows->extents[0] > end - first,
                    end - first, strides);
    size_t groups = deal(job, &walk);
    return lw_cl_launch_rows(job, plan, &walk, groups);
}

/* Nothing depends on the total of a last run. */
static lw_status launch_level(const lw_cl_rows_job *job, const lw_plan *plan, const lw_scan_walk *walk)
{
    int64_t whole = walk->rows.length / LW_CHAIN_RUN;
    LW_TRY(launch_runs(job, plan, *walk, 0, whole, LW_CHAIN_RUN));
    return launch_runs(job, plan, *walk, whole, whole + walk->writes, walk->rows.length % LW_CHAIN_RUN);
}

static lw_status launch_upper_level(const lw_cl_rows_job *job, lw_scan_level level, lw_scan_level above)
{
    lw_plan_operand in_partials[2] = {{.data = job->partials.buffer, .memory = LW_MEMORY_OPENCL}};
    in_partials[1] = in_partials[0];
    lw_scan_walk walk = {.rows = {.length = level.runs,
                                  .start = job->rows.start,
                                  .extents = {(unsigned)job->count},
                                  .axes = 1},
                         .totals = above,
                         .writes = true,
                         .excludes = true};
    for (int track = LW_TERMS; track <= LW_RESULTS; track++) {
        walk.rows.bases[track] = level.place;
        walk.rows.steps[track] = 1;
        lw_cl_track(&walk.rows, track)[0] = level.runs;
    }
    lw_cl_track(&walk.rows, LW_ROW_NUMBER)[0] = 1;
    return launch_level(job, &(lw_plan){.operand_count = 2, .operands = in_partials}, &walk);
}

lw_status lw_cl_scan(lw_cl_rows_job *job)
{
    lw_scan_walk walk = {.rows = job->rows, .carry_count = (unsigned)lw_chain_levels(job->rows.length) - 1};
    if (walk.carry_count > LW_MOST_CARRIES)
        return lw_fail(LW_ERR_UNSUPPORTED, "on OpenCL, a cumulative sum or product has at most 2^40 terms");
    for (int64_t axis = 0, stride = 1; axis < walk.rows.axes; stride *= walk.rows.extents[axis++])
        lw_cl_track(&walk.rows, LW_ROW_NUMBER)[axis] = stride;
    lw_scan_level levels[LW_MOST_CARRIES + 1] = {{0}};
    int64_t end = 0, runs = walk.rows.length;
    for (unsigned k = 0; k < walk.carry_count; k++, end += runs * job->count) {
        runs = lw_divide_up(runs, LW_CHAIN_RUN);
        levels[k] = walk.carries[k] = (lw_scan_level){end, runs};
    }
    if (end > 0) {
        size_t size = lw_size_of(job->run->kernel->stage->operands[0].type);
        LW_TRY(lw_cl_take_partials(job->run, (size_t)end * size, &job->partials));
        LW_TRY(launch_level(job, job->plan, &(lw_scan_walk){.rows = walk.rows, .totals = levels[0]}));
    }
    for (unsigned k = 0; k < walk.carry_count; k++)
        LW_TRY(launch_upper_level(job, levels[k], levels[k + 1]));
    walk.writes = true;
    return launch_level(job, job->plan, &walk);
}
