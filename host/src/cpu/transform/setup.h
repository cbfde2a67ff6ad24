/* Fourier transforms on plain pointers, with the bits of LW_STAGE_TRANSFORM, on the fastest instruction set.
 * Only creating a setup allocates, and threads may share one. */
#pragma once
#include "stage/stage.h"

typedef struct lw_transform_setup lw_transform_setup;

/* The length of real rows is even. */
typedef struct lw_transform_shape {
    int64_t length;
    bool is_real;
} lw_transform_shape;

/* Element j is j * stride elements from each pointer. The stride may be negative. */
typedef struct lw_split_row {
    void *re, *im;
    ptrdiff_t stride;
} lw_split_row;

/* For f32 or f64. Null, with the cause in lw_last_error, if a length is too long or there is no memory. */
lw_transform_setup *lw_transform_setup_create(lw_type type, const lw_transform_shape *shapes, size_t count,
                                              size_t spare_bytes);
void lw_transform_setup_free(lw_transform_setup *setup);

/* One thread's working memory, whose first `spare_bytes` are the caller's. A setup has several for each
 * processor; any more threads wait their turn. */
char *lw_take_workspace(lw_transform_setup *setup);
void lw_return_workspace(lw_transform_setup *setup, const char *workspace);

/* Not normalised, and y may overlap x in any way. A complex transform has the forward sign: swap re and im in
 * both rows for the inverse. A real row has its even elements in `re` and its odd ones in `im`. Its spectrum
 * has half its length, with the last element, which is real, in im[0]. */
void lw_setup_transform(const lw_transform_setup *setup, size_t shape, lw_transform_kind kind,
                        char *workspace, lw_split_row x, lw_split_row y);
