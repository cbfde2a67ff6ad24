#include "cpu/access.h"
#include "cpu/copy.h"
#include <string.h>

/* Lines that carry on from each other are counted as one. */
static void count_into(const lw_loops *loops, const lw_grid *packed, int64_t first, lw_series outer,
                       lw_series inner)
{
    if (packed->row_stride == inner.count * packed->column_stride &&
        outer.stride == inner.count * inner.stride) {
        inner.count *= outer.count;
        outer.count = 1;
    }
    for (int64_t i = 0; i < outer.count; i++)
        loops->word[lw_size_index(sizeof first)]->count((size_t)inner.count, first + i * outer.stride,
                                                        inner.stride, packed->first + i * packed->row_stride);
}

static void copy_series(const lw_loops *loops, const lw_access *access, lw_series outer, lw_series inner,
                        const lw_grid *packed, ptrdiff_t to_upper, bool writes)
{
    int64_t offset = access->offset + outer.offset + inner.offset;
    if (!access->data) {
        count_into(loops, packed, offset, outer, inner);
        return;
    }
    lw_grid memory = {access->data + offset, outer.stride, inner.stride};
    if (to_upper)
        lw_copy_pairs(loops, (size_t)access->size, outer.count, inner.count, memory, *packed, to_upper,
                      writes);
    else if (writes && access->streams && inner.stride == access->size &&
             inner.count * inner.stride >= 2 * LW_CACHE_LINE)
        for (int64_t i = 0; i < outer.count; i++)
            lw_stream_bytes(loops, (size_t)(inner.count * inner.stride),
                            packed->first + i * packed->row_stride, memory.first + i * outer.stride);
    else
        lw_copy_grid(loops, (size_t)access->size, outer.count, inner.count, writes ? packed : &memory,
                     writes ? &memory : packed);
}

/* A single line goes as a rectangle of the inner index's last two axes where it can, so that a transposed
 * operand is still read along its cache lines. */
static void widen_to_rectangle(const lw_merged_axes *axes, int64_t first, int64_t count, lw_series *outer,
                               const lw_series *inner)
{
    int last = axes->rank - 1;
    if (last == 0 || inner->count < axes->shape[last])
        return;
    int64_t lines = axes->shape[last - 1];
    outer->count = lw_least(count / inner->count, lines - first / inner->count % lines);
    outer->stride = axes->strides[last - 1];
}

static void copy_tile(const lw_loops *loops, const lw_access *access, const lw_tile *tile, char *buffer,
                      const char *upper, bool writes)
{
    for (int64_t i = 0, lines; i < tile->height; i += lines) {
        lw_series whole = lw_outer_series(access, tile, i);
        lines = whole.count;
        for (int64_t j = 0, taken; j < tile->width; j += taken) {
            lw_series outer = whole, inner = lw_series_at(&access->inner, tile->inner + j, tile->width - j);
            lw_grid packed = {buffer + (i * tile->width + j) * access->size, tile->width * access->size,
                              access->size};
            taken = inner.count;
            if (lines == 1) {
                widen_to_rectangle(&access->inner, tile->inner + j, tile->width - j, &outer, &inner);
                packed.row_stride = inner.count * access->size;
                taken *= outer.count;
            }
            copy_series(loops, access, outer, inner, &packed, upper ? upper - buffer : 0, writes);
        }
    }
}

bool lw_holds_tile(lw_held *held, const lw_access *access, const lw_tile *tile)
{
    lw_series outer = lw_outer_series(access, tile, 0),
              inner = lw_series_at(&access->inner, tile->inner, tile->width);
    lw_held wanted = {outer.offset + inner.offset, inner.count == tile->width ? -1 : tile->inner,
                      tile->height, tile->width, outer.stride};
    if (outer.count < tile->height)
        wanted.height = 0; /* its offset does not tell this tile from others */
    else if (memcmp(&wanted, held, sizeof wanted) == 0)
        return true;
    *held = wanted;
    return false;
}

void lw_gather(const lw_loops *loops, const lw_access *access, const lw_tile *tile, char *buffer, char *upper)
{
    copy_tile(loops, access, tile, buffer, upper, false);
}

void lw_scatter(const lw_loops *loops, const lw_access *access, const lw_tile *tile, char *buffer,
                char *upper)
{
    copy_tile(loops, access, tile, buffer, upper, true);
}
