/* Strided views of host memory, and whether one holds the elements of another. */
#pragma once
#include "stage/plan.h"

typedef struct lw_host_view {
    char *data;
    size_t element_size;
    int rank;
    int64_t shape[LW_MAX_RANK + 1], strides[LW_MAX_RANK + 1]; /* in elements */
} lw_host_view;

/* Adds an axis inside the others, and merges it with the last where their strides allow. */
void lw_host_view_append(lw_host_view *view, int64_t extent, int64_t stride);

int64_t lw_host_view_count(const lw_host_view *view);

/* An operand as the plan walks it, which may be backwards and may repeat. An indexed axis keeps its number.
 */
lw_host_view lw_host_view_of_operand(const lw_stage *stage, const lw_plan *plan, int operand);
lw_host_view lw_host_view_of_array(const lw_array *array);

/* The same elements in order of address, on as few axes as can be, and without the repeats of a broadcast or
 * a sliding window. The functions below take such a footprint. */
lw_host_view lw_footprint(const lw_host_view *view);

/* Just past its last element. */
char *lw_footprint_end(const lw_host_view *footprint);

static inline bool lw_footprint_is_dense(const lw_host_view *footprint)
{
    return footprint->rank == 0 || (footprint->rank == 1 && footprint->strides[0] == 1);
}

/* Whether the ranges from first to last element meet. */
bool lw_footprints_meet(const lw_host_view *a, const lw_host_view *b);

/* Sets the offset and strides that `view` has in a packed copy of the footprint. False if it is not in it. */
bool lw_find_in_footprint(const lw_host_view *footprint, const lw_host_view *view, lw_plan_operand *place);
