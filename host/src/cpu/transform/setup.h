/* Fourier transforms of powers of two on plain pointers, with the bits of LW_STAGE_TRANSFORM, on the fastest
 * instruction set. Only creating a setup allocates, and threads may share one. */
#pragma once
#include <lanewise/lanewise.h>

typedef struct lw_transform_setup lw_transform_setup;

/* Element j is j * stride elements from each pointer. The stride may be negative. */
typedef struct lw_split_row {
    void *re, *im;
    ptrdiff_t stride;
} lw_split_row;

/* For f32 or f64, and every length up to 2^most_bits. Null if there is no memory, or that is above 2^30. */
lw_transform_setup *lw_transform_setup_create(lw_type type, unsigned most_bits);
void lw_transform_setup_free(lw_transform_setup *setup);
unsigned lw_transform_setup_bits(const lw_transform_setup *setup);

/* These are not normalised, and set the floating-point modes themselves. `bits` is at most the setup's, and y
 * may overlap x in any way. A setup has working memory for a thread on each processor; any more wait their
 * turn. */

/* 2^bits complex values, with the forward sign. Swap re and im in both rows for the inverse. */
void lw_setup_transform(lw_transform_setup *setup, unsigned bits, lw_split_row x, lw_split_row y);

/* Between 2^bits real values, the even ones in `re` and the odd in `im`, and half as many elements of their
 * spectrum. That has its last element, which is real, in im[0]. `bits` is at least 1. */
void lw_setup_transform_from_real(lw_transform_setup *setup, unsigned bits, lw_split_row x, lw_split_row y);
void lw_setup_transform_to_real(lw_transform_setup *setup, unsigned bits, lw_split_row x, lw_split_row y);
