/* The tree's lanes within one block, for the reductions whose order matters, in the CPU shape. */
#pragma once
#include "kernels/chain.h"

LW_INLINE bool lw_keeps_lanes(int kind)
{
    return !LW_GPU_SHAPE && kind & LW_FLOAT && kind & (LW_SUM | LW_PROD);
}

typedef struct lw_block {
    lw_total at[LW_GPU_SHAPE ? 1 : LW_TREE_LANES];
} lw_block;

LW_INLINE uint lw_totals_in_block(lw_layout_ref layout)
{
    return 1U << (layout->walk.tree_bits - lw_vector_bits(layout));
}

LW_INLINE void lw_clear_block(int kind, lw_layout_ref layout, lw_block *block)
{
    LW_NO_UNROLL
    for (uint i = 0; i < lw_totals_in_block(layout); i++)
        block->at[i] = lw_empty_total(kind);
}

LW_INLINE lw_total *lw_total_of_column(lw_layout_ref layout, lw_block *block, lw_offset column)
{
    return &block->at[(uint)column % LW_TREE_LANES >> lw_vector_bits(layout)];
}

/* Folds in half, down to one vector. */
LW_INLINE lw_total lw_fold_block(int kind, lw_layout_ref layout, lw_block *block)
{
    for (uint count = lw_totals_in_block(layout) / 2; count > 0; count /= 2) {
        LW_NO_UNROLL
        for (uint i = 0; i < count; i++)
            block->at[i] = lw_combine(kind, block->at[i], block->at[i + count]);
    }
    return block->at[0];
}
