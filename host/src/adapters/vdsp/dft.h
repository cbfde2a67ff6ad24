/* What vDSP's transforms of one length share. */
#pragma once
#include "adapters/vdsp/formula.h"
#include "cpu/transform/setup.h"

typedef struct lw_dft {
    lw_type type;
    lw_transform_shape shape;
    int variant; /* a vDSP_DFT_Direction or a vDSP_DCT_Type */
    lw_transform_setup *setup;
    float factors[]; /* of a cosine transform */
} lw_dft;

/* Null, with the cause in lw_last_error, on failure. */
lw_dft *lw_dft_create(lw_type type, lw_transform_shape shape, int variant, size_t factor_count,
                      size_t spare_bytes);

/* Sets lw_last_error if it is not a length that a transform can have. */
bool lw_is_dft_length(const char *function, vDSP_Length length, bool must_be_even);
