#include "cpu/access.h"
#include "cpu/copy.h"
#include <string.h>

static void count_into(const lw_grid *packed, int64_t first, lw_run outer, lw_run inner)
{
    for (int64_t i = 0; i < outer.count; i++) {
        int64_t *row = (void *)(packed->first + i * packed->row_stride);
        for (int64_t j = 0; j < inner.count; j++)
            row[j] = first + i * outer.stride + j * inner.stride;
    }
}

static void copy_runs(const lw_loops *loops, const lw_access *access, lw_run outer, lw_run inner,
                      const lw_grid *packed, bool writes)
{
    int64_t offset = access->offset + outer.offset + inner.offset;
    if (!access->data) {
        count_into(packed, offset, outer, inner);
        return;
    }
    lw_grid memory = {access->data + offset, outer.stride, inner.stride};
    if (writes && access->streams && inner.stride == access->size &&
        inner.count * inner.stride >= 2 * LW_CACHE_LINE)
        for (int64_t i = 0; i < outer.count; i++)
            lw_stream_bytes(loops, (size_t)(inner.count * inner.stride),
                            packed->first + i * packed->row_stride, memory.first + i * outer.stride);
    else
        lw_copy_grid(loops, (size_t)access->size, outer.count, inner.count, writes ? packed : &memory,
                     writes ? &memory : packed);
}

static void copy_tile(const lw_loops *loops, const lw_access *access, const lw_tile *tile, char *buffer,
                      bool writes)
{
    lw_run outer, inner;
    for (int64_t i = 0; i < tile->height; i += outer.count) {
        outer = lw_run_at(&access->outer, tile->outer + i, tile->height - i);
        for (int64_t j = 0; j < tile->width; j += inner.count) {
            inner = lw_run_at(&access->inner, tile->inner + j, tile->width - j);
            lw_grid packed = {buffer + (i * tile->width + j) * access->size, tile->width * access->size,
                              access->size};
            copy_runs(loops, access, outer, inner, &packed, writes);
        }
    }
}

void lw_gather(const lw_loops *loops, const lw_access *access, const lw_tile *tile, char *buffer,
               lw_held *held)
{
    lw_run outer = lw_run_at(&access->outer, tile->outer, tile->height);
    lw_run inner = lw_run_at(&access->inner, tile->inner, tile->width);
    lw_held wanted = {outer.offset + inner.offset, inner.count == tile->width ? -1 : tile->inner,
                      tile->height, tile->width};
    if (outer.count < tile->height)
        wanted.height = 0; /* its offset does not tell this tile from others */
    else if (memcmp(&wanted, held, sizeof wanted) == 0)
        return;
    *held = wanted;
    copy_tile(loops, access, tile, buffer, false);
}

void lw_scatter(const lw_loops *loops, const lw_access *access, const lw_tile *tile, char *buffer)
{
    copy_tile(loops, access, tile, buffer, true);
}
