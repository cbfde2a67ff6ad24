/* The gather step, on some elements of a tile. */
#pragma once
#include "cpu/access.h"
#include "stage/stage.h"

typedef struct lw_lookup_job {
    const lw_step *step;
    const lw_loops *loops;
    const lw_access *table;
    const char *sought;
    ptrdiff_t sought_size, sought_step; /* the step is 0 if one value serves all */
    const lw_access *indices;           /* or null; if not, the values are read from there instead */
    char *results;
} lw_lookup_job;

/* For `count` elements from row-major position `first`. */
void lw_look_up(lw_lookup_job job, const lw_tile *tile, int64_t first, int64_t count);
