/* Sums one patch of a product over one segment of its terms, which is the first two levels of chain.h. */
#pragma once
#include "cpu/product/blocking.h"

typedef struct lw_patch {
    int64_t batch;
    int64_t first_row, rows;
    int64_t first_column, columns;
} lw_patch;

/* What one thread works in. */
typedef struct lw_patch_room {
    _Alignas(LW_CACHE_LINE) char panels[LW_PANEL_BYTES];
    char slab[LW_SLAB_BYTES];
    char sums[LW_SUM_BYTES];
    lw_line_room lines;
    lw_block packed; /* what `panels` holds of the column factor; clear its matrix before each product */
} lw_patch_room;

/* `chains` is room for as many sums as the patch has in whole vectors, if a block is shorter than a run. */
void lw_sum_patch(const lw_blocking *blocking, const lw_patch *patch, int64_t first_term, int64_t terms,
                  lw_sums sums, lw_sums chains, lw_patch_room *room);
