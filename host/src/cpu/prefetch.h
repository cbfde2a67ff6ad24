/* Fetches the tiles to come while this one is computed. The processor's own prefetcher rests whenever the
 * loops work on buffers, and a burst of requests stalls, so each instruction first asks for its share. */
#pragma once
#include "cpu/access.h"

enum { LW_MOST_PREFETCHED = 8, LW_FRACTION_BITS = 32 };

/* A tile in memory, as equally spaced pieces of one or more cache lines. */
typedef struct lw_fetch {
    uintptr_t next; /* it may be past the array, which is harmless in a prefetch */
    int64_t stride, lines_in_piece;
    uint64_t rate, owed; /* pieces for a unit of work, and still to fetch; in fixed point */
} lw_fetch;

/* The tile that is `ahead` bytes from this one, spread over `work`. The operand is contiguous along
 * one side. */
static inline lw_fetch lw_fetch_of(const lw_access *access, const lw_tile *tile, int64_t ahead, int64_t work)
{
    lw_series outer = lw_outer_series(access, tile, 0),
              inner = lw_series_at(&access->inner, tile->inner, tile->width);
    lw_series along = inner.stride == access->size ? inner : outer,
              between = inner.stride == access->size ? outer : inner;
    int64_t bytes = along.count * access->size, pieces = between.count;
    lw_fetch fetch = {
        (uintptr_t)access->data + (uintptr_t)(access->offset + outer.offset + inner.offset + ahead),
        between.stride, lw_divide_up(bytes, LW_CACHE_LINE), 0, (uint64_t)1 << (LW_FRACTION_BITS - 1)};
    if (between.count == 1 || between.stride == bytes) {
        pieces = lw_divide_up(between.count * bytes, LW_CACHE_LINE);
        fetch.stride = LW_CACHE_LINE;
        fetch.lines_in_piece = 1;
    }
    fetch.rate = ((uint64_t)pieces << LW_FRACTION_BITS) / (uint64_t)lw_most(1, work);
    return fetch;
}

static inline void lw_prefetch_lines(uintptr_t address, int64_t stride, uint64_t count)
{
#pragma GCC unroll 4
    for (; count > 0; count--, address += (uintptr_t)stride) {
        __builtin_prefetch((const void *)address, 0, 3); /* NOLINT(performance-no-int-to-ptr) */
        __asm__ volatile("");                            /* gcc drops a loop that does nothing but prefetch */
    }
}

static inline void lw_prefetch(lw_fetch *fetch, int64_t work)
{
    fetch->owed += (uint64_t)work * fetch->rate;
    uint64_t pieces = fetch->owed >> LW_FRACTION_BITS;
    fetch->owed -= pieces << LW_FRACTION_BITS;
    if (fetch->lines_in_piece == 1)
        lw_prefetch_lines(fetch->next, fetch->stride, pieces);
    else
        for (uint64_t i = 0; i < pieces; i++)
            lw_prefetch_lines(fetch->next + i * (uintptr_t)fetch->stride, LW_CACHE_LINE,
                              (uint64_t)fetch->lines_in_piece);
    fetch->next += pieces * (uintptr_t)fetch->stride;
}
