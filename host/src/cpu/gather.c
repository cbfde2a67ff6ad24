/* Elements are loaded one by one, which is faster than the gather instructions of current processors. Slices
 * are copied whole, and a search compares whole vectors of probes. */
#include "cpu/gather.h"

#define SIZED static inline __attribute__((always_inline))

enum { SEARCHED_AT_ONCE = 128 };

SIZED int64_t index_at(const char *sought, ptrdiff_t size, int64_t extent)
{
    int64_t index = size == 4 ? *(const int32_t *)sought : *(const int64_t *)sought;
    if (__builtin_expect((uint64_t)index < (uint64_t)extent, 1))
        return index;
    return index < 0 && index + extent >= 0 ? index + extent : 0;
}

SIZED void take_sized(const lw_lookup_job *job, const char *table, lw_run run, size_t size,
                      ptrdiff_t index_size)
{
    const int64_t extent = job->table->indexed_extent, apart = job->table->indexed_stride;
    const char *sought = job->sought;
    const ptrdiff_t step = job->sought_step;
    char *results = job->results;
#pragma GCC unroll 4
    for (int64_t i = 0; i < run.count; i++)
        memcpy(results + i * (int64_t)size,
               table + (i * run.stride + index_at(sought + i * step, index_size, extent) * apart), size);
}

SIZED void take_by(const lw_lookup_job *job, const char *table, lw_run run, ptrdiff_t index_size)
{
    switch (job->table->size) {
    case 1:
        take_sized(job, table, run, 1, index_size);
        break;
    case 2:
        take_sized(job, table, run, 2, index_size);
        break;
    case 4:
        take_sized(job, table, run, 4, index_size);
        break;
    default:
        take_sized(job, table, run, 8, index_size);
    }
}

static void take(const lw_lookup_job *job, const char *table, lw_run run)
{
    const lw_access *access = job->table;
    if (run.stride == access->size && (job->step->bits == LW_TAKE_SLICES || job->sought_step == 0))
        memcpy(job->results,
               table +
                   index_at(job->sought, job->sought_size, access->indexed_extent) * access->indexed_stride,
               (size_t)(run.count * access->size));
    else if (job->sought_size == 4)
        take_by(job, table, run, 4);
    else
        take_by(job, table, run, 8);
}

/* Each result is within `left` of its count so far, and each round halves that. */
SIZED void search_sized(const lw_lookup_job *job, const char *table, int64_t count, size_t size)
{
    uint64_t probes[SEARCHED_AT_ONCE], truths[SEARCHED_AT_ONCE];
    lw_loop *sorts_before = job->loops->op[LW_ID_sorts_before][job->step->body_lane];
    const bool is_right = job->step->bits == LW_SEARCH_RIGHT;
    const int64_t apart = job->table->indexed_stride;
    int64_t *found = (int64_t *)job->results;
    memset(found, 0, (size_t)count * sizeof *found);
    for (int64_t left = job->table->indexed_extent; left > 0; left /= 2) {
        const int64_t half = left - left / 2;
        for (int64_t i = 0; i < count; i++)
            memcpy((char *)probes + i * (int64_t)size, table + (found[i] + half - 1) * apart, size);
        sorts_before((size_t)count, is_right ? job->sought : (const void *)probes,
                     is_right ? (const void *)probes : job->sought, NULL, truths, NULL);
        for (int64_t i = 0; i < count; i++) {
            uint32_t truth;
            memcpy(&truth, (const char *)truths + i * (int64_t)size, sizeof truth);
            found[i] += half & -(int64_t)(truth ^ is_right);
        }
    }
}

static void search(const lw_lookup_job *job, const char *table, int64_t count)
{
    if (job->table->size == 4)
        search_sized(job, table, count, 4);
    else
        search_sized(job, table, count, 8);
}

static bool stays(const lw_merged_axes *axes) { return axes->rank == 1 && axes->strides[0] == 0; }

/* The table's elements at index 0, for as many as are evenly spaced. */
static lw_run run_from(const lw_access *table, const lw_tile *tile, int64_t first, int64_t count)
{
    if (stays(&table->outer) && stays(&table->inner))
        return (lw_run){0, count, 0};
    int64_t line = first / tile->width, at = first - line * tile->width;
    lw_run run = lw_run_at(&table->inner, tile->inner + at, lw_least(count, tile->width - at));
    run.offset += lw_run_at(&table->outer, tile->outer + line * (1 + tile->skip), 1).offset;
    return run;
}

void lw_look_up(lw_lookup_job job, const lw_tile *tile, int64_t first, int64_t count)
{
    for (lw_run run; count > 0; first += run.count, count -= run.count) {
        run = run_from(job.table, tile, first, count);
        const char *table = job.table->data + (job.table->offset + run.offset);
        if (lw_is_search(job.step)) {
            run.count = lw_least(run.count, SEARCHED_AT_ONCE);
            search(&job, table, run.count);
        } else {
            take(&job, table, run);
        }
        job.sought += run.count * job.sought_step;
        job.results += run.count * job.step->size;
    }
}
