/* Moves tiles between an operand's memory and packed buffers.
 *
 * A walk sees the iteration space as a matrix. Its outer and its inner index each count row-major through
 * some of the plan's axes, and a tile is a rectangle of it. */
#pragma once
#include "cpu/arena.h"
#include "cpu/copy.h"
#include <lanewise/lanewise.h>
#include <string.h>

typedef struct lw_tile {
    int64_t outer, inner; /* the first of each index */
    int64_t height, width;
    int64_t skip; /* the outer positions between its lines; more than 0 only if they are on one axis */
} lw_tile;

/* The axes of one index, merged as far as one operand allows. There is at least one. */
typedef struct lw_merged_axes {
    int rank;
    int64_t shape[LW_MAX_RANK];
    int64_t strides[LW_MAX_RANK]; /* in bytes; for an index operand, as its values go */
} lw_merged_axes;

typedef struct lw_access {
    char *data;     /* null for an index */
    int64_t offset; /* of the first element */
    int64_t size;
    lw_merged_axes outer, inner;
    int64_t indexed_extent, indexed_stride;
    int partner;   /* the operand whose elements each lie beside one of these, as complex parts do; or -1 */
    bool is_upper; /* of the two, in memory */
    bool streams;  /* an output that goes around the cache */
    bool buffered; /* an output that must wait until the whole tile is computed */
} lw_access;

/* Which tile a buffer holds. A broadcast operand repeats its tiles, and is then not gathered again. */
typedef struct lw_held {
    int64_t offset, inner, height, width, pitch;
} lw_held;

/* Equally spaced elements. */
typedef struct lw_series {
    int64_t offset, count, stride;
} lw_series;

/* As many as possible of the `count` elements from index `first`. */
static inline lw_series lw_series_at(const lw_merged_axes *axes, int64_t first, int64_t count)
{
    int last = axes->rank - 1;
    lw_series series = {0, count, axes->strides[last]};
    if (last > 0)
        series.count = lw_least(count, axes->shape[last] - first % axes->shape[last]);
    for (int axis = last; axis > 0; axis--) {
        series.offset += first % axes->shape[axis] * axes->strides[axis];
        first /= axes->shape[axis];
    }
    series.offset += first * axes->strides[0];
    return series;
}

static inline lw_series lw_outer_series(const lw_access *access, const lw_tile *tile, int64_t line)
{
    lw_series series = lw_series_at(&access->outer, tile->outer + line, tile->height - line);
    series.stride *= 1 + tile->skip;
    return series;
}

/* Whether the tile is in memory, and two strides lead through it. */
static inline bool lw_tile_grid(const lw_access *access, const lw_tile *tile, lw_grid *grid)
{
    lw_series outer = lw_outer_series(access, tile, 0),
              inner = lw_series_at(&access->inner, tile->inner, tile->width);
    if (!access->data || outer.count < tile->height || inner.count < tile->width)
        return false;
    *grid =
        (lw_grid){access->data + (access->offset + outer.offset + inner.offset), outer.stride, inner.stride};
    return true;
}

/* A line that is only partly ours is stored in the usual way. */
static inline void lw_stream_bytes(const lw_loops *loops, size_t n, const char *from, char *to)
{
    size_t head = (size_t)lw_least((int64_t)n, (int64_t)(-(uintptr_t)to % LW_CACHE_LINE));
    size_t lines = (n - head) / LW_CACHE_LINE, tail = head + lines * LW_CACHE_LINE;
    if (head > 0)
        memcpy(to, from, head);
    loops->stream(lines, from + head, to + head);
    if (tail < n)
        memcpy(to + tail, from + tail, n - tail);
}

/* Whether a buffer has this tile already. From then on it is taken to. */
bool lw_holds_tile(lw_held *held, const lw_access *access, const lw_tile *tile);

/* Unless `upper` is null, it is the buffer of the access's partner, which is moved too. */
void lw_gather(const lw_loops *loops, const lw_access *access, const lw_tile *tile, char *buffer,
               char *upper);
void lw_scatter(const lw_loops *loops, const lw_access *access, const lw_tile *tile, char *buffer,
                char *upper);
