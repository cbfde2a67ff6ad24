/* How one product is laid on the loops: which axes go along the lanes, and in what blocks. No choice here can
 * change a bit, since each sum is made in the one order. */
#pragma once
#include "chain.h"
#include "cpu/product/factor.h"
#include "cpu/product/levels.h"

/* The bytes of a thread's buffers. The panels and the sums are meant to share the second-level cache. */
enum { LW_PANEL_BYTES = 288 << 10, LW_SLAB_BYTES = 112 << 10, LW_SUM_BYTES = 256 << 10 };

typedef struct lw_product_types {
    lw_factor_type factors[2];
    const lw_product_tiles *tiles;
    lw_loop *add;
    bool is_integer;
    bool stores_sums; /* the stage only stores its sums as they are, to operand 1 */
} lw_product_types;

typedef enum lw_method {
    LW_OUTER,  /* rows of one factor by columns of the other */
    LW_PAIRED, /* one row, and both factors vary by column */
    LW_DOTS    /* one sum at a time, with a run in each lane */
} lw_method;

/* A patch is the rectangle of sums that a thread takes from its first term to its last. */
typedef struct lw_blocking {
    const lw_product_types *types;
    lw_method method;
    unsigned batch_axes, row_axes, column_axes;
    int64_t batches, rows, columns, terms;
    lw_factor row_factor, column_factor;

    int width;           /* of a tile, as an index of lw_product_tiles */
    int form;            /* the lw_panel_form of whole panels */
    bool reads_in_place; /* whole panels are not packed */
    bool goes_by_lines;  /* one row, by columns whose terms are contiguous */
    bool is_thin;        /* there are so few rows that fetching the columns is much of the time */
    int64_t depth;       /* of a block of the column factor; it divides a run */
    int64_t patch_rows, patch_columns;
    int64_t row_patches, column_patches;
    bool sums_in_output;     /* patches are summed where they are stored */
    lw_strided output_batch; /* for that */
    int64_t output_pitch;

    int threads;
} lw_blocking;

void lw_choose_blocking(lw_blocking *blocking, const lw_product_types *types, const lw_plan *plan,
                        int threads);

/* Whether chains must wait in memory between the blocks of a run. */
static inline bool lw_holds_chains(const lw_blocking *blocking)
{
    return blocking->depth < LW_CHAIN_RUN && blocking->depth < blocking->terms;
}

/* From four patches a thread on, an odd one out matters little. */
static inline bool lw_shares_evenly(int64_t patches, int threads)
{
    return patches >= 4 * (int64_t)threads || patches % threads == 0;
}

static inline int64_t lw_panel_width(const lw_blocking *blocking)
{
    return blocking->column_factor.type->lanes << blocking->width;
}
