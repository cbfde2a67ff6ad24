/* Floats with their exponents apart, so that long products leave no range on the way. */
#pragma once
#include "compiler/build.h"

/* fraction * 2^exponent */
typedef struct lw_wide_float {
    int fraction, exponent;
} lw_wide_float;

/* value * 2^exponent, with a fraction from 0.5 to 1. */
lw_wide_float lw_wide_normalize(lw_typed *t, int value, int exponent);

/* These do not normalize. Zero times anything is zero. */
lw_wide_float lw_wide_add(lw_typed *t, lw_wide_float a, lw_wide_float b);
lw_wide_float lw_wide_multiply(lw_typed *t, lw_wide_float a, lw_wide_float b);

/* How often `count` must be halved to reach 1, here and in every call that the schedule serves. */
int lw_count_levels(lw_typed *t, lw_extent count);
