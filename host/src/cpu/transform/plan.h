/* All that the CPU works out ahead for the Fourier transforms of one length, in one block of memory. */
#pragma once
#include "cpu/arena.h"
#include "stage/shelf.h"
#include "stage/transform.h"
#include "transform_loops.h"

/* The vectors that plans are for. */
typedef struct lw_transform_unit {
    const lw_transform_loops *loops;
    int64_t lanes, size; /* that of a real number */
} lw_transform_unit;

static inline lw_transform_unit lw_transform_unit_of(const lw_loops *loops, lw_type type)
{
    const lw_transform_loops *own = loops->transforms[type == LW_F64];
    return (lw_transform_unit){own, (int64_t)own->lanes(), type == LW_F64 ? 8 : 4};
}

/* The bytes that a way of running takes, in this order: what one thread needs for bundles, then what threads
 * share if they work on one row. Real rows have two sequences. */
typedef struct lw_transform_needs {
    size_t room, matrix, convolution, sequence, total;
} lw_transform_needs;

typedef struct lw_transform_plan {
    lw_shelved shelved;
    lw_transform_unit unit;
    lw_transform_method method;
    bool is_real;
    bool goes_across,
        goes_along;              /* whether it can take a row in each lane, and one row in all; one is true */
    bool fills_lanes;            /* whether the latter wastes few of them */
    lw_transform_needs needs[2]; /* across, and along */
    lw_bundle_plan whole;
    lw_row_split split;
    size_t head_bundles, tail_bundles;
    lw_factors untangling, chirp, filter; /* the last is transformed */
    lw_bundle_pass passes[2 * LW_MOST_RADICES];
} lw_transform_plan;

/* The bytes of a plan, and of the memory that it needs to be made or to run on one thread. */
typedef struct lw_transform_sizes {
    size_t plan, work;
} lw_transform_sizes;

lw_transform_sizes lw_transform_sizes_of(const lw_transform_unit *unit, int64_t length, bool is_real);

/* No length up to this one takes more. */
lw_transform_sizes lw_transform_size_limits(const lw_transform_unit *unit, int64_t length, bool is_real);

/* Both blocks are aligned to cache lines. The plan is at the start of the first, with `shelved` zeroed. */
lw_transform_plan *lw_make_transform_plan(const lw_transform_unit *unit, int64_t length, bool is_real,
                                          void *memory, void *work);
