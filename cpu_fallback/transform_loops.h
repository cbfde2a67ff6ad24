/* The loops of Fourier transforms. They work on bundles: sequences with a vector of real parts and then one
 * of imaginary parts at each position. Each lane of a bundle goes through the passes by itself. */
#pragma once
#include "loops.h"
#include <stdbool.h>

/* Complex values by position and lane, with both strides in bytes. Where a loop allows it, a null part reads
 * as zeros and is not written. A view is plain if its lanes are neighbours, and it has room for whole
 * vectors. */
typedef struct lw_complex_view {
    char *re, *im;
    ptrdiff_t step, lane;
} lw_complex_view;

/* Joins each `radix` transforms of `span` positions into one. */
typedef struct lw_bundle_pass {
    size_t radix, span, blocks;
    /* For each position in the span and each leg but the first: re and im, or a vector of each. */
    const char *twiddles;
    const void *roots; /* for a radix that is not written out: re and im of each of its roots of unity */
} lw_bundle_pass;

typedef struct lw_bundle_plan {
    size_t length;
    const lw_bundle_pass *passes;
    int pass_count;
    const uint32_t *places; /* the position at which each butterfly of the first pass leaves its results */
} lw_bundle_plan;

/* One row as a matrix of head.length lines and tail.length columns. The head's passes go down the columns,
 * and leave the matrix transposed, as bundles. The tail's passes go down those, with twiddles for each lane.
 */
typedef struct lw_row_split {
    lw_bundle_plan head, tail;
    size_t bundle_pitch, twiddle_pitch; /* the bytes from one of the tail's bundles to the next */
} lw_row_split;

/* A table with a complex number for each element. */
typedef struct lw_factors {
    const void *re, *im;
} lw_factors;

/* `room` has two bundles as long as the plan's, in whole squares, and then one as long as the largest radix.
 */
typedef struct lw_transform_loops {
    size_t (*lanes)(void);

    /* A row in each lane. This and the next two take null parts, and write only the canonical NaN. */
    void (*across)(const lw_bundle_plan *plan, const lw_complex_view *x, const lw_complex_view *y,
                   size_t lanes, char *room);

    /* The bundles from `first` to `end` of one row, whose elements are `step` apart. */
    void (*head)(const lw_row_split *split, const lw_complex_view *x, char *matrix, size_t first, size_t end,
                 char *room);
    void (*tail)(const lw_row_split *split, char *matrix, const lw_complex_view *y, size_t first, size_t end,
                 char *room);

    /* To a plain view, whose other lanes become zeros; and from one, which is spoiled, with canonical NaNs.
     * The view that is not plain may have null parts. */
    void (*gather)(size_t count, size_t lanes, const lw_complex_view *x, const lw_complex_view *plain);
    void (*scatter)(size_t count, size_t lanes, const lw_complex_view *plain, const lw_complex_view *y);

    /* The rest take `count` elements of plain views: a vector each, or if `is_one_row` a lane each. Then they
     * go on to the end of a vector, also in the factors. */
    void (*multiply)(size_t count, bool is_one_row, const lw_complex_view *x, lw_factors factors);
    void (*negate)(size_t count, bool is_one_row, char *part, ptrdiff_t step);

    /* lw_untangle or lw_tangle, with lw_tangle_ends on the two parts of element 0. One row of x is also read
     * up to a vector past each end. */
    void (*untangle)(size_t count, bool is_one_row, const lw_complex_view *x, const lw_complex_view *y,
                     lw_factors factors);
    void (*tangle)(size_t count, bool is_one_row, const lw_complex_view *x, const lw_complex_view *y,
                   lw_factors factors);

    /* Untangles one row and scatters it, in one step. False, with nothing done, unless y is dense. */
    bool (*untangle_to_result)(size_t count, const lw_complex_view *x, const lw_complex_view *y,
                               lw_factors factors);
} lw_transform_loops;

#ifdef LW_LANE_BITS
#define LW_TRANSFORM_LOOP(name) LW_TABLE_NAME(transform_##name, LW_LANE_BITS)
void LW_TRANSFORM_LOOP(across)(const lw_bundle_plan *plan, const lw_complex_view *x, const lw_complex_view *y,
                               size_t lanes, char *room);
void LW_TRANSFORM_LOOP(head)(const lw_row_split *split, const lw_complex_view *x, char *matrix, size_t first,
                             size_t end, char *room);
void LW_TRANSFORM_LOOP(tail)(const lw_row_split *split, char *matrix, const lw_complex_view *y, size_t first,
                             size_t end, char *room);
void LW_TRANSFORM_LOOP(gather)(size_t count, size_t lanes, const lw_complex_view *x,
                               const lw_complex_view *plain);
void LW_TRANSFORM_LOOP(scatter)(size_t count, size_t lanes, const lw_complex_view *plain,
                                const lw_complex_view *y);
#endif
