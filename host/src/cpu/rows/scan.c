/* Cumulative sums and products. A result is its run's total so far, folded with the finished runs' at each
 * level of clc/chain.h in turn. The lanes of a vector are neighbouring rows; or where those are few, the runs
 * of one. */
#include "base/error.h"
#include "chain.h"
#include "cpu/rows/bands.h"
#include <string.h>

enum {
    BLOCK = LW_CHAIN_RUN * LW_CHAIN_RUN,
    MOST_LEVELS = 7,
    BUFFER_BYTES = LW_CHAIN_RUN * LW_CACHE_LINE,
    BUFFER_TERMS = 64, /* of long rows that go through the buffer side by side */
    FEW_ROWS = 8,
    COST = 2
};

typedef struct room {
    char buffer[BUFFER_BYTES];
    char lanes[(MOST_LEVELS + 1) * LW_SCAN_PITCH]; /* the state of lw_scan_loop */
    uint64_t row[MOST_LEVELS + 1];                 /* the same for a row whose runs are the lanes */
} room;

typedef struct scan_job {
    const lw_row_kernel *kernel;
    lw_bands bands;
    lw_scan_loop *scan;
    const lw_fold_loops *fold;
    uint64_t identity;
    int levels;
    int64_t row;      /* whose blocks the threads share */
    uint64_t *totals; /* of those */
} scan_job;

/* After a line of a state has taken in its `count`th term: folds each line that is full into the next. */
static void carry(const scan_job *j, char *line, ptrdiff_t pitch, int64_t width, int64_t count)
{
    for (; count % LW_CHAIN_RUN == 0; count /= LW_CHAIN_RUN, line += pitch) {
        j->fold->down(1, (size_t)width, line, 0, line + pitch, line + pitch);
        lw_fill(j->kernel, line, width, j->identity);
    }
}

/* ---- Rows side by side ---- */

static void scan_band(const scan_job *j, room *r, int64_t band)
{
    const lw_row_kernel *kernel = j->kernel;
    const ptrdiff_t size = (ptrdiff_t)kernel->size;
    const lw_grid x = lw_band_grid(&j->bands, 0, band), y = lw_band_grid(&j->bands, 1, band);
    const int64_t width = lw_band_rows(&j->bands, band), length = j->bands.length;
    const lw_grid buffer = {r->buffer, width * size, size};
    bool reads_buffer = x.column_stride != size, writes_buffer = y.column_stride != size;
    int64_t most =
        reads_buffer || writes_buffer ? lw_power_of_two_within(BUFFER_BYTES / buffer.row_stride) : length;
    for (ptrdiff_t level = 0; level <= j->levels; level++)
        lw_fill(kernel, r->lanes + level * LW_SCAN_PITCH, width, j->identity);
    for (int64_t done = 0, terms; done < length; done += terms) {
        if (done > 0)
            carry(j, r->lanes, LW_SCAN_PITCH, width, done);
        terms = lw_least(lw_least(most, LW_CHAIN_RUN), length - done);
        lw_grid given = lw_grid_at(x, done, 0), wanted = lw_grid_at(y, done, 0);
        const lw_grid *from = reads_buffer ? &buffer : &given, *to = writes_buffer ? &buffer : &wanted;
        if (reads_buffer)
            lw_copy_grid(kernel->loops, kernel->size, terms, width, &given, &buffer);
        j->scan((size_t)terms, (size_t)width, from->first, from->row_stride, to->first, to->row_stride,
                r->lanes, j->levels);
        if (writes_buffer)
            lw_copy_grid(kernel->loops, kernel->size, terms, width, &buffer, &wanted);
    }
}

static void scan_bands(const void *context, char *memory, int64_t first, int64_t end)
{
    for (int64_t band = first; band < end; band++)
        scan_band(context, (room *)memory, band);
}

static int64_t band_width(const scan_job *j, int threads)
{
    const lw_bands *bands = &j->bands;
    int64_t size = (int64_t)j->kernel->size, widest = LW_SCAN_BYTES / size, line = LW_CACHE_LINE / size;
    for (int i = 0; i < 2 && bands->axis >= 0; i++)
        if (bands->plan->operands[i].strides[bands->axis] != 1)
            widest = lw_least(
                widest, lw_power_of_two_within(BUFFER_BYTES / size / lw_least(bands->length, BUFFER_TERMS)));
    return lw_least(widest, lw_divide_up(lw_divide_up(lw_plan_rows(bands->plan), threads), line) * line);
}

/* ---- The runs of a row side by side ---- */

/* The runs start at x. Folds their totals into r->row[1], and writes their results if y is not null. */
static void scan_runs(const scan_job *j, room *r, lw_grid x, const lw_grid *y, int64_t terms, int64_t runs)
{
    const lw_row_kernel *kernel = j->kernel;
    const lw_grid buffer = {r->buffer, LW_CACHE_LINE, (ptrdiff_t)kernel->size};
    char *before = r->lanes + LW_SCAN_PITCH;
    lw_copy_grid(kernel->loops, kernel->size, terms, runs, &x, &buffer);
    lw_fill(kernel, r->lanes, runs, j->identity);
    j->fold->down((size_t)terms, (size_t)runs, r->buffer, LW_CACHE_LINE, r->lanes, r->lanes);
    memcpy(before, &r->row[1], kernel->size);
    j->scan((size_t)runs, 1, r->lanes, buffer.column_stride, before + kernel->size, buffer.column_stride,
            (char *)&r->row[1], 0);
    if (!y)
        return;
    lw_fill(kernel, r->lanes, runs, j->identity);
    j->scan((size_t)terms, (size_t)runs, r->buffer, LW_CACHE_LINE, r->buffer, LW_CACHE_LINE, r->lanes,
            j->levels);
    lw_copy_grid(kernel->loops, kernel->size, terms, runs, &buffer, y);
}

static lw_grid as_runs(lw_grid row, int64_t position)
{
    return (lw_grid){lw_grid_at(row, position, 0).first, row.row_stride, row.row_stride * LW_CHAIN_RUN};
}

/* Leaves the block's total in r->row[1]. */
static void scan_block(const scan_job *j, room *r, int64_t row, int64_t block, bool writes)
{
    const lw_grid x = lw_band_grid(&j->bands, 0, row), y = lw_band_grid(&j->bands, 1, row);
    const int64_t lanes = LW_CACHE_LINE / (int64_t)j->kernel->size;
    for (ptrdiff_t level = 2; level <= j->levels && writes; level++)
        lw_fill(j->kernel, r->lanes + level * LW_SCAN_PITCH, lanes, r->row[level]);
    r->row[1] = j->identity;
    for (int64_t at = block * BLOCK, end = lw_least(at + BLOCK, j->bands.length); at < end;) {
        int64_t terms = lw_least(end - at, LW_CHAIN_RUN), runs = lw_least((end - at) / terms, lanes);
        const lw_grid to = as_runs(y, at);
        scan_runs(j, r, as_runs(x, at), writes ? &to : NULL, terms, runs);
        at += terms * runs;
    }
}

static void start_row(const scan_job *j, room *r)
{
    for (int level = 0; level <= MOST_LEVELS; level++)
        r->row[level] = j->identity;
}

static void end_block(const scan_job *j, room *r, int64_t block)
{
    carry(j, (char *)&r->row[1], sizeof *r->row, 1, (block + 1) * LW_CHAIN_RUN);
}

static void scan_rows(const void *context, char *memory, int64_t first, int64_t end)
{
    const scan_job *j = context;
    for (int64_t row = first; row < end; row++) {
        start_row(j, (room *)memory);
        for (int64_t block = 0; block * BLOCK < j->bands.length; block++) {
            scan_block(j, (room *)memory, row, block, true);
            end_block(j, (room *)memory, block);
        }
    }
}

static void total_blocks(const void *context, char *memory, int64_t first, int64_t end)
{
    const scan_job *j = context;
    for (int64_t block = first; block < end; block++) {
        scan_block(j, (room *)memory, j->row, block, false);
        j->totals[block] = ((room *)memory)->row[1];
    }
}

static void scan_blocks(const void *context, char *memory, int64_t first, int64_t end)
{
    const scan_job *j = context;
    room *r = (room *)memory;
    start_row(j, r);
    for (int64_t block = 0; block < end; block++) {
        if (block < first)
            r->row[1] = j->totals[block];
        else
            scan_block(j, r, j->row, block, true);
        end_block(j, r, block);
    }
}

static lw_status run(lw_device *device, void *compiled, const lw_plan *plan, lw_submission *submission)
{
    const lw_row_kernel *kernel = compiled;
    lw_fold fold = kernel->stage->variant == LW_ID_sum ? LW_FOLD_SUM : LW_FOLD_PROD;
    scan_job j = {.kernel = kernel,
                  .bands = lw_bands_along(kernel, plan, FEW_ROWS),
                  .scan = kernel->row_loops->scan[fold][lw_lane_is_float(kernel->lane)],
                  .fold =
                      &kernel->loops->fold[lw_size_index(kernel->size)][lw_kind_index(kernel->lane)][fold],
                  .identity = lw_chain_start(kernel->stage->variant, kernel->lane)};
    int64_t length = j.bands.length, rows = lw_plan_rows(plan), blocks = lw_divide_up(length, BLOCK);
    if (length == 0)
        return LW_OK;
    j.levels = lw_chain_levels(length) - 1;
    lw_gang gang = lw_gang_for(device, rows * length * COST);
    bool takes_runs = j.bands.line < FEW_ROWS && length / LW_CHAIN_RUN > j.bands.line;
    bool shares_blocks = takes_runs && rows < gang.threads && blocks > 1;
    lw_set_band_width(&j.bands, takes_runs ? 1 : band_width(&j, gang.threads));
    LW_TRY(lw_gang_equip(&gang, submission, sizeof(room),
                         shares_blocks ? (size_t)blocks * sizeof *j.totals : 0));
    if (!shares_blocks)
        lw_gang_share(&gang, j.bands.count, takes_runs ? scan_rows : scan_bands, &j);
    for (; shares_blocks && j.row < rows; j.row++) {
        j.totals = (uint64_t *)(gang.memory + (size_t)gang.threads * gang.each);
        lw_gang_share(&gang, blocks - 1, total_blocks, &j);
        lw_gang_share(&gang, blocks, scan_blocks, &j);
    }
    lw_gang_release(&gang);
    return LW_OK;
}

static size_t scratch_size(const void *kernel, int64_t row_length, int64_t indexed_extent)
{
    (void)kernel, (void)row_length, (void)indexed_extent;
    return sizeof(room);
}

const lw_stage_runner lw_cpu_scans = {lw_row_kernel_create, lw_row_kernel_release, run, scratch_size, NULL};
