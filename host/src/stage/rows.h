/* What the backends' scans and scatters agree on. */
#pragma once
#include "chain.h"
#include "stage/plan.h"

/* The bits that a sum or a product starts from: -0, or 1. */
static inline uint64_t lw_chain_start(int op, lw_lane lane)
{
    if (!lw_lane_is_float(lane))
        return op == LW_ID_prod;
    if (op == LW_ID_prod)
        return lane == LW_LANE_F32 ? 0x3f800000 : 0x3ff0000000000000;
    return (uint64_t)1 << (8 * lw_lane_size(lane) - 1);
}

/* The levels of runs that so many terms make. */
static inline int lw_chain_levels(int64_t terms)
{
    int levels = 1;
    for (; terms > LW_CHAIN_RUN; terms = (terms - 1) / LW_CHAIN_RUN + 1)
        levels++;
    return levels;
}

/* A scatter in one pass needs a byte for each destination, and then a list. That has an entry for each full
 * run, and as many for the rests, at every level. These count words of 64 bits. */
static inline int64_t lw_entry_words(size_t value_bytes) { return 1 + ((int64_t)value_bytes + 7) / 8; }

static inline int64_t lw_scatter_words(int64_t length, int64_t extent, size_t value_bytes)
{
    return (extent + 7) / 8 + length / (LW_CHAIN_RUN / 2 - 1) * lw_entry_words(value_bytes);
}

/* In elements: along its indexed axis if it has one, and else along a row. */
static inline int64_t lw_row_step(const lw_stage *stage, const lw_plan *plan, int operand)
{
    const int64_t *strides = plan->operands[operand].strides;
    if (stage->operands[operand].is_indexed)
        return strides[LW_INDEXED_AXIS];
    return plan->rank > plan->kept_rank ? strides[plan->kept_rank] : 1;
}

/* The kept axis whose rows go together: the innermost that has `least`, else the longest, or -1. */
static inline int lw_band_axis(const lw_plan *plan, int64_t least)
{
    int found = plan->kept_rank - 1;
    for (int axis = found - 1; axis >= 0 && plan->shape[found] < least; axis--)
        found = plan->shape[axis] > plan->shape[found] ? axis : found;
    return found;
}
