/* Fetches the tiles to come while this one is computed. The processor's own prefetcher rests whenever the
 * loops work on buffers, and a burst of requests stalls, so each loop call first asks for its share. */
#pragma once
#include "cpu/access.h"

enum { LW_MOST_PREFETCHED = 8, LW_WHOLE_PROGRESS = 1 << 16 };

/* A tile in memory, as equally spaced pieces of one or more cache lines. */
typedef struct lw_fetch {
    uintptr_t first; /* it may be past the array, which is harmless in a prefetch */
    int64_t pieces, stride, piece_bytes;
} lw_fetch;

/* The tile that is `ahead` bytes from this one. The operand is contiguous along one side. */
static inline lw_fetch lw_fetch_of(const lw_access *access, const lw_tile *tile, int64_t ahead)
{
    lw_run outer = lw_run_at(&access->outer, tile->outer, tile->height);
    lw_run inner = lw_run_at(&access->inner, tile->inner, tile->width);
    uintptr_t first =
        (uintptr_t)access->data + (uintptr_t)(access->offset + outer.offset + inner.offset + ahead);
    lw_run along = inner.stride == access->size ? inner : outer,
           between = inner.stride == access->size ? outer : inner;
    int64_t bytes = along.count * access->size;
    if (between.count == 1 || between.stride == bytes)
        return (lw_fetch){first, (between.count * bytes + LW_CACHE_LINE - 1) / LW_CACHE_LINE, LW_CACHE_LINE,
                          1};
    return (lw_fetch){first, between.count, between.stride, bytes};
}

static inline void lw_prefetch_lines(uintptr_t address, int64_t stride, uint64_t count)
{
#pragma GCC unroll 4
    for (; count > 0; count--, address += (uintptr_t)stride) {
        __builtin_prefetch((const void *)address, 0, 3); /* NOLINT(performance-no-int-to-ptr) */
        __asm__ volatile("");                            /* gcc drops a loop that does nothing but prefetch */
    }
}

/* The part of the tile between two fractions of LW_WHOLE_PROGRESS. */
static inline void lw_prefetch(const lw_fetch *fetch, int64_t from, int64_t to)
{
    uint64_t piece = (uint64_t)(fetch->pieces * from) / LW_WHOLE_PROGRESS;
    uint64_t end = (uint64_t)(fetch->pieces * to) / LW_WHOLE_PROGRESS;
    uintptr_t address = fetch->first + piece * (uintptr_t)fetch->stride;
    if (fetch->piece_bytes <= LW_CACHE_LINE)
        lw_prefetch_lines(address, fetch->stride, end - piece);
    else
        for (; piece < end; piece++, address += (uintptr_t)fetch->stride)
            lw_prefetch_lines(address, LW_CACHE_LINE,
                              (uint64_t)lw_divide_up(fetch->piece_bytes, LW_CACHE_LINE));
}
