/* Exponentials in three bases. Each is a power of two times a polynomial near 1. */
#pragma once
#include "math/exp_core.h"

#if LW_LANE_BITS == 32
/* lw_exp_unscaled with one multiplication fewer. LN2_LO is within 3% of -2^-29, so k is counted in units of
 * 2^-29 and simply added to r. That costs up to 0.07 ULP where k is largest. */
LW_INLINE vfloat lw_exp_float(vfloat x)
{
    const float unit = 0x1p-29f;
    vfloat shift = v_splat(LW_ROUNDING_SHIFT * unit);
    vfloat shifted = v_fma(x, v_splat(LW_EXP_LOG2_E_f32 * unit), shift), k = v_sub(shifted, shift);
    vfloat r = v_add(v_fnma(k, v_splat(LW_EXP_LN2_HI_f32 / unit), x), k);
    return lw_exp_scale_in_units(v_fma(lw_exp_slope(r), r, v_splat(1.0f)), shifted, unit);
}
#else
LW_INLINE vfloat lw_exp_float(vfloat x)
{
    vfloat shifted, y = lw_exp_unscaled(x, &shifted);
    return lw_exp_scale(y, shifted);
}
#endif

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
