/* Elements are loaded one by one, which is faster than the gather instructions of current processors. Slices
 * are copied whole, and a search compares whole vectors of probes. */
#include "cpu/gather.h"

#define SIZED static inline __attribute__((always_inline))

enum {
    SEARCHED_AT_ONCE = 128,
    FAR_TABLE_BYTES = 8 << 20, /* a smaller one is likely in a cache */
    SLICES_AHEAD = 4,
    PREFETCHED_BYTES = 1024 /* of a slice; the processor follows a longer one by itself */
};

SIZED int64_t index_at(const char *sought, ptrdiff_t size, int64_t extent)
{
    int64_t index = size == 4 ? *(const int32_t *)sought : *(const int64_t *)sought;
    if (__builtin_expect((uint64_t)index < (uint64_t)extent, 1))
        return index;
    return index < 0 && index + extent >= 0 ? index + extent : 0;
}

/* Lines of evenly spaced elements, in the table at index 0 and among what is sought. */
typedef struct rectangle {
    int64_t lines, width;
    lw_grid table, sought;
    int64_t known_lines; /* as far as the same strides lead, if later slices are worth prefetching; else 0 */
} rectangle;

SIZED void take_strided(const lw_lookup_job *job, rectangle p, size_t size, ptrdiff_t index_size,
                        int64_t apart)
{
    const int64_t extent = job->table->indexed_extent;
    char *results = job->results;
    for (int64_t line = 0; line < p.lines; line++) {
        const char *table = p.table.first + line * p.table.row_stride,
                   *sought = p.sought.first + line * p.sought.row_stride;
#pragma GCC unroll 4
        for (int64_t i = 0; i < p.width; i++, results += size) {
            int64_t index = index_at(sought + i * p.sought.column_stride, index_size, extent);
            memcpy(results, table + (i * p.table.column_stride + index * apart), size);
        }
    }
}

/* The usual strides are constants to the compiler. */
SIZED void take_elements(const lw_lookup_job *job, rectangle p, size_t size, ptrdiff_t index_size)
{
    if (p.table.column_stride != 0 || p.sought.column_stride != index_size ||
        job->table->indexed_stride != (int64_t)size) {
        take_strided(job, p, size, index_size, job->table->indexed_stride);
        return;
    }
    p.table.column_stride = 0;
    p.sought.column_stride = index_size;
    take_strided(job, p, size, index_size, (int64_t)size);
}

SIZED void take_by(const lw_lookup_job *job, rectangle p, ptrdiff_t index_size)
{
    switch (job->table->size) {
    case 1:
        take_elements(job, p, 1, index_size);
        break;
    case 2:
        take_elements(job, p, 2, index_size);
        break;
    case 4:
        take_elements(job, p, 4, index_size);
        break;
    default:
        take_elements(job, p, 8, index_size);
    }
}

SIZED void take_slices(const lw_lookup_job *job, rectangle p, size_t bytes)
{
    const int64_t extent = job->table->indexed_extent, apart = job->table->indexed_stride,
                  index_size = job->sought_size;
    char *results = job->results;
    for (int64_t line = 0; line < p.lines; line++, results += bytes) {
        int64_t index = index_at(p.sought.first + line * p.sought.row_stride, index_size, extent);
        memcpy(results, p.table.first + (line * p.table.row_stride + index * apart), bytes);
    }
}

/* The processor cannot guess where the next slices are, and long ones fill its window of instructions. */
static void prefetch_slices(const lw_lookup_job *job, rectangle p, size_t bytes)
{
    const lw_access *table = job->table;
    for (int64_t line = SLICES_AHEAD; line < p.lines + SLICES_AHEAD && line < p.known_lines; line++) {
        int64_t index =
            index_at(p.sought.first + line * p.sought.row_stride, job->sought_size, table->indexed_extent);
        for (size_t at = 0; at < bytes && at < PREFETCHED_BYTES; at += LW_CACHE_LINE)
            __builtin_prefetch(p.table.first + index * table->indexed_stride + at);
    }
}

static void take(const lw_lookup_job *job, rectangle p)
{
    size_t bytes = (size_t)(p.width * job->table->size);
    if (p.table.column_stride != job->table->size ||
        (job->step->bits != LW_TAKE_SLICES && p.sought.column_stride != 0)) {
        if (job->sought_size == 4)
            take_by(job, p, 4);
        else
            take_by(job, p, 8);
    } else if (bytes == 16) {
        take_slices(job, p, 16);
    } else if (bytes == 32) {
        take_slices(job, p, 32);
    } else if (bytes == 64) {
        take_slices(job, p, 64);
    } else {
        prefetch_slices(job, p, bytes);
        take_slices(job, p, bytes);
    }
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

/* Shrinks the rectangle until two strides lead through this operand's part. */
static lw_grid fit(const lw_access *access, const lw_tile *tile, int64_t line, int64_t at, rectangle *p)
{
    lw_series outer = lw_series_at(&access->outer, tile->outer + line * (1 + tile->skip), p->lines);
    lw_series inner = lw_series_at(&access->inner, tile->inner + at, p->width);
    p->lines = inner.count < p->width ? 1 : outer.count;
    p->width = inner.count;
    return (lw_grid){access->data + (access->offset + outer.offset + inner.offset),
                     outer.stride * (1 + tile->skip), inner.stride};
}

static rectangle rectangle_at(const lw_lookup_job *job, const lw_tile *tile, int64_t first, int64_t count)
{
    const lw_access *table = job->table;
    rectangle p = {
        1, count, {table->data + table->offset, 0, 0}, {(char *)job->sought, 0, job->sought_step}, 0};
    if (stays(&table->outer) && stays(&table->inner) && !job->indices)
        return p;
    int64_t line = first / tile->width, at = first - line * tile->width;
    p.width = lw_least(count, tile->width - at);
    p.lines = p.width == tile->width ? count / tile->width : 1;
    p.table = fit(table, tile, line, at, &p);
    if (job->indices)
        p.sought = fit(job->indices, tile, line, at, &p);
    else
        p.sought.row_stride = p.width * job->sought_step;
    if (job->indices && job->indices->outer.rank == 1 && tile->skip == 0 && stays(&table->outer) &&
        table->indexed_extent * table->indexed_stride >= FAR_TABLE_BYTES)
        p.known_lines = job->indices->outer.shape[0] - tile->outer - line;
    return p;
}

void lw_look_up(lw_lookup_job job, const lw_tile *tile, int64_t first, int64_t count)
{
    for (int64_t done; count > 0; first += done, count -= done) {
        if (lw_is_search(job.step)) {
            done = lw_least(count, SEARCHED_AT_ONCE);
            search(&job, job.table->data + job.table->offset, done);
        } else {
            rectangle p = rectangle_at(&job, tile, first, count);
            done = p.lines * p.width;
            take(&job, p);
        }
        if (!job.indices)
            job.sought += done * job.sought_step;
        job.results += done * job.step->size;
    }
}
