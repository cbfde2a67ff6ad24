/* Carves one block of memory into pieces that are aligned to cache lines. Past its size it only measures, and
 * gives null. */
#pragma once
#include "base/integers.h"
#include "loops.h"

typedef struct lw_arena {
    char *base;
    size_t used, size;
} lw_arena;

static inline void *lw_arena_take(lw_arena *arena, size_t bytes)
{
    size_t start = arena->used;
    arena->used += (bytes + LW_CACHE_LINE - 1) / LW_CACHE_LINE * LW_CACHE_LINE;
    return arena->base && arena->used <= arena->size ? arena->base + start : NULL;
}
