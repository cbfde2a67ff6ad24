/* Whether views share bytes. The exact question is NP-hard, so a bounded search may give up, and then says
 * yes. */
#pragma once
#include "array/view.h"

/* Where a checked view lies: `allocation` is null for host memory, and `bytes` then holds addresses. */
typedef struct lw_region {
    const void *allocation;
    lw_span bytes;
} lw_region;

static inline bool lw_regions_meet(const lw_region *a, const lw_region *b)
{
    return a->allocation == b->allocation && a->bytes.first < b->bytes.end && b->bytes.first < a->bytes.end &&
           a->bytes.first != a->bytes.end && b->bytes.first != b->bytes.end;
}

bool lw_may_overlap(const lw_array *a, const lw_region *in_a, const lw_array *b, const lw_region *in_b);

/* Whether two elements of a view that is not empty are at one address. */
bool lw_may_overlap_itself(const lw_array *array);
