/* Sums at indices, in one pass over the terms. Each destination counts its own. A full run of clc/chain.h
 * moves to a list, which is then summed in the same way as the terms of the next level. */
#include "base/error.h"
#include "chain.h"
#include "cpu/rows/bands.h"
#include <string.h>

enum {
    WIDEST_BYTES = 4096,
    NARROWEST = 8, /* rows that are worth a loop over vectors for each term */
    COST = 4
};

_Static_assert(LW_CHAIN_RUN == UINT8_MAX + 1, "a count wraps at the end of a run");

typedef struct scatter_job {
    const lw_row_kernel *kernel;
    lw_bands bands;
    int64_t extent;
    uint64_t zero;
    bool has_runs; /* else the order is that of the terms, or does not matter */
} scatter_job;

typedef struct terms {
    lw_grid values;
    const char *indices;
    ptrdiff_t index_step;
    size_t index_size;
    int64_t count;
} terms;

/* A band's sums. An entry of the list is an i64 index, and a value for each row. */
typedef struct tally {
    const scatter_job *job;
    lw_grid sums;
    int64_t width;
    uint8_t *counts;
    char *list_end;
} tally;

static size_t entry_size(size_t value_bytes) { return (size_t)lw_entry_words(value_bytes) * sizeof(int64_t); }

static size_t room_for(int64_t length, int64_t extent, size_t value_bytes)
{
    return (size_t)lw_scatter_words(length, extent, value_bytes) * sizeof(int64_t);
}

static void move_to_list(tally *t, int64_t index)
{
    size_t bytes = (size_t)t->width * t->job->kernel->size;
    char *sum = lw_grid_at(t->sums, index, 0).first;
    memcpy(t->list_end, &index, sizeof index);
    memcpy(t->list_end + sizeof index, sum, bytes);
    t->list_end += entry_size(bytes);
    lw_fill(t->job->kernel, sum, t->width, t->job->zero);
    t->counts[index] = 0;
}

typedef enum addition { OF_F32, OF_F64, OF_INTEGERS, OF_VECTORS } addition;

#define SIZED static inline __attribute__((always_inline))

/* Terms of one row may meet, so only those of different rows share a vector. */
SIZED void add_terms(tally *t, terms x, lw_grid sums, addition kind, bool has_runs)
{
    const int64_t extent = t->job->extent;
    uint8_t *counts = t->counts;
    lw_loop *add = t->job->kernel->loops->op[LW_ID_add][t->job->kernel->lane];
    for (int64_t i = 0; i < x.count; i++) {
        const void *given = x.indices + i * x.index_step, *value = lw_grid_at(x.values, i, 0).first;
        int64_t index = x.index_size == 4 ? *(const int32_t *)given : *(const int64_t *)given;
        if (__builtin_expect((uint64_t)index >= (uint64_t)extent, 0) && (index >= 0 || (index += extent) < 0))
            continue;
        void *sum = lw_grid_at(sums, index, 0).first;
        if (kind == OF_F32)
            *(float *)sum += *(const float *)value;
        else if (kind == OF_F64)
            *(double *)sum += *(const double *)value;
        else if (kind == OF_INTEGERS)
            *(uint64_t *)sum += *(const uint64_t *)value;
        else
            add((size_t)t->width, sum, value, NULL, sum, NULL);
        if (has_runs && __builtin_expect(++counts[index] == 0, 0))
            move_to_list(t, index);
    }
}

/* The usual strides are constants to the compiler. */
SIZED void add_packed(tally *t, terms x, addition kind, bool has_runs, ptrdiff_t index_size)
{
    const ptrdiff_t size = kind == OF_F32 ? 4 : 8;
    add_terms(t, (terms){{x.values.first, size, 0}, x.indices, index_size, (size_t)index_size, x.count},
              (lw_grid){t->sums.first, size, 0}, kind, has_runs);
}

SIZED void add_as(tally *t, terms x, addition kind, bool has_runs)
{
    const ptrdiff_t size = (ptrdiff_t)t->job->kernel->size;
    if (x.values.row_stride != size || t->sums.row_stride != size || x.index_step != (ptrdiff_t)x.index_size)
        add_terms(t, x, t->sums, kind, has_runs);
    else if (x.index_size == 4)
        add_packed(t, x, kind, has_runs, 4);
    else
        add_packed(t, x, kind, has_runs, 8);
}

static void add_level(tally *t, terms x)
{
    lw_lane lane = t->job->kernel->lane;
    if (t->width > 1)
        add_terms(t, x, t->sums, OF_VECTORS, t->job->has_runs);
    else if (lane == LW_LANE_F32)
        add_as(t, x, OF_F32, t->job->has_runs);
    else if (lane == LW_LANE_F64)
        add_as(t, x, OF_F64, t->job->has_runs);
    else
        add_as(t, x, OF_INTEGERS, false);
}

static void clear(const tally *t)
{
    const scatter_job *j = t->job;
    uint64_t zero = j->zero;
    if (t->sums.row_stride == t->width * (ptrdiff_t)j->kernel->size)
        lw_fill(j->kernel, t->sums.first, j->extent * t->width, zero);
    else
        lw_copy_grid(j->kernel->loops, j->kernel->size, j->extent, t->width, &(lw_grid){(char *)&zero, 0, 0},
                     &t->sums);
    if (j->has_runs)
        memset(t->counts, 0, (size_t)j->extent);
}

/* A destination with several full runs lists its rest as often. All but the first are -0, and change nothing.
 */
static void scatter_band(const scatter_job *j, char *memory, int64_t band)
{
    tally t = {j, lw_band_grid(&j->bands, 2, band), lw_band_rows(&j->bands, band), (uint8_t *)memory,
               j->has_runs ? memory + room_for(0, j->extent, 0) : memory};
    clear(&t);
    if (j->bands.length == 0)
        return;
    lw_grid indices = lw_band_grid(&j->bands, 1, band);
    terms level = {lw_band_grid(&j->bands, 0, band), indices.first, indices.row_stride,
                   lw_size_of(j->kernel->stage->operands[1].type), j->bands.length};
    const ptrdiff_t entry = (ptrdiff_t)entry_size((size_t)t.width * j->kernel->size);
    for (char *list = t.list_end; add_level(&t, level), list < t.list_end; list = t.list_end) {
        for (const char *run = list, *end = t.list_end; run < end; run += entry)
            move_to_list(&t, *(const int64_t *)run);
        level = (terms){
            {list + sizeof(int64_t), entry, 0}, list, entry, sizeof(int64_t), (t.list_end - list) / entry};
    }
}

static void scatter_bands(const void *context, char *memory, int64_t first, int64_t end)
{
    for (int64_t band = first; band < end; band++)
        scatter_band(context, memory, band);
}

/* More than one only if the rows are neighbours in memory, and have the same indices. */
static int64_t band_width(const scatter_job *j, int threads)
{
    const lw_plan_operand *operands = j->bands.plan->operands;
    int axis = j->bands.axis;
    if (j->bands.line < NARROWEST || operands[0].strides[axis] != 1 || operands[1].strides[axis] != 0 ||
        operands[2].strides[axis] != 1)
        return 1;
    int64_t size = (int64_t)j->kernel->size, line = LW_CACHE_LINE / size;
    return lw_least(WIDEST_BYTES / size,
                    lw_divide_up(lw_divide_up(lw_plan_rows(j->bands.plan), threads), line) * line);
}

static lw_status run(lw_device *device, void *compiled, const lw_plan *plan, lw_submission *submission)
{
    const lw_row_kernel *kernel = compiled;
    scatter_job j = {kernel, lw_bands_along(kernel, plan, NARROWEST), plan->operands[2].indexed_extent,
                     lw_chain_start(LW_ID_sum, kernel->lane),
                     lw_lane_is_float(kernel->lane) && lw_plan_row_length(plan) > LW_CHAIN_RUN};
    if (j.extent == 0)
        return LW_OK;
    lw_gang gang = lw_gang_for(device, lw_plan_rows(plan) * (j.bands.length * COST + j.extent));
    lw_set_band_width(&j.bands, band_width(&j, gang.threads));
    gang.threads = (int)lw_least(gang.threads, j.bands.count);
    size_t bytes = j.has_runs ? room_for(j.bands.length, j.extent, (size_t)j.bands.width * kernel->size) : 0;
    LW_TRY(lw_gang_equip(&gang, submission, bytes, 0));
    lw_gang_share(&gang, j.bands.count, scatter_bands, &j);
    lw_gang_release(&gang);
    return LW_OK;
}

static size_t scratch_size(const void *kernel, int64_t row_length, int64_t indexed_extent)
{
    (void)kernel;
    return room_for(row_length, indexed_extent, WIDEST_BYTES) + 1;
}

const lw_stage_runner lw_cpu_scatters = {lw_row_kernel_create, lw_row_kernel_release, run, scratch_size,
                                         NULL};
