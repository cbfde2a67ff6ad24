/* An iteration plan: where a stage's operands are, on as few axes as possible. Both backends walk the same
 * one. */
#pragma once
#include "stage/stage.h"

/* Where an indexed operand has the stride of its extra axis. */
enum { LW_INDEXED_AXIS = LW_MAX_RANK };

typedef struct lw_plan_operand {
    void *data;                       /* a host pointer or a cl_mem; null for an index */
    int64_t offset;                   /* of the first element: in bytes, or for an index its value */
    int64_t strides[LW_MAX_RANK + 1]; /* in elements */
    int64_t indexed_extent;
    lw_memory memory;
    bool in_place; /* an output that is exactly one of the stage's inputs */
    /* For a backend that copies host arrays: whether a later stage reads this one, and all of it, or null. */
    bool is_read_later;
    const lw_array *array;
} lw_plan_operand;

/* Axes below kept_rank are kept, and the rest reduced. After lw_plan_simplify no axis has an extent of 1, so
 * either kind may be absent. The kept axes are then sorted so that the first output's strides fall and are
 * positive; in a reduction, the first element-level input's. The reduced axes keep the caller's order and
 * direction, which fix the summation tree; in a stage that takes any order they are sorted too. */
typedef struct lw_plan {
    int rank, kept_rank;
    int64_t shape[LW_MAX_RANK];
    int operand_count;
    lw_plan_operand *operands; /* in the stage's order */
} lw_plan;

void lw_plan_simplify(lw_plan *plan, const lw_stage *stage);

static inline int64_t lw_plan_extent(const lw_plan *plan, int first_axis, int end_axis)
{
    int64_t count = 1;
    for (int axis = first_axis; axis < end_axis; axis++)
        count *= plan->shape[axis];
    return count;
}

static inline int64_t lw_plan_rows(const lw_plan *plan) { return lw_plan_extent(plan, 0, plan->kept_rank); }
static inline int64_t lw_plan_row_length(const lw_plan *plan)
{
    return lw_plan_extent(plan, plan->kept_rank, plan->rank);
}
