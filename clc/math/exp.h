/* Exponentials in three bases. Each is a power of two times a polynomial near 1. */
#pragma once
#include "math/exp_core.h"

LW_INLINE vfloat lw_exp_float(vfloat x)
{
    vfloat shifted, y = lw_exp_unscaled(x, &shifted);
    return lw_exp_scale(y, shifted);
}

/* 2^x = 2^k * 2^r, where r = x - k is exact. */
LW_INLINE vfloat lw_exp2_float(vfloat x)
{
    vfloat shifted = v_add(x, v_splat(LW_ROUNDING_SHIFT));
    vfloat r = v_sub(x, v_sub(shifted, v_splat(LW_ROUNDING_SHIFT)));
    vfloat slope = v_horner(r, LW_SIZED(lw_exp2_poly));
    return lw_exp_scale(v_fma(slope, r, v_splat(1.0f)), shifted);
}

/* 10^x = 2^k * e^r, where r = (x - k*LOG10_2) * ln10 - k*LN2_REST. The difference is exact for the reason
 * that lw_exp_remainder gives, so r is rounded only once. */
LW_INLINE vfloat lw_exp10_float(vfloat x)
{
    vfloat shifted, k = lw_exp_round(x, LW_SIZED(LW_EXP_LOG2_10), &shifted);
    vfloat head = v_fnma(k, v_splat(LW_SIZED(LW_EXP_LOG10_2)), x);
    vfloat low = v_fms(head, v_splat(LW_SIZED(LW_EXP_LN10_LO)), v_mul(k, v_splat(LW_SIZED(LW_EXP_LN2_REST))));
    vfloat r = v_fma(head, v_splat(LW_SIZED(LW_EXP_LN10_HI)), low);
    return lw_exp_scale(v_fma(lw_exp_slope(r), r, v_splat(1.0f)), shifted);
}
