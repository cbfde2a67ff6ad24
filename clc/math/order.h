/* The order of floats: NaN propagates, and -0 is below +0. */
#pragma once
#include "idioms.h"

/* v_max and v_min give their second operand on a tie, so asking both ways yields both zeros, and any NaN. */
LW_INLINE vfloat lw_maximum_float(vfloat a, vfloat b)
{
    vfloat larger = v_from_bits(vi_and(v_bits(v_max(a, b)), v_bits(v_max(b, a))));
    return v_select(vm_or(v_is_nan(a), v_is_nan(b)), v_nan(), larger);
}

LW_INLINE vfloat lw_minimum_float(vfloat a, vfloat b)
{
    return v_canonical(v_from_bits(vi_or(v_bits(v_min(a, b)), v_bits(v_min(b, a)))));
}

LW_INLINE vfloat lw_clip_float(vfloat x, vfloat low, vfloat high)
{
    return lw_minimum_float(lw_maximum_float(x, low), high);
}

LW_INLINE vfloat lw_relu_float(vfloat x) { return v_from_bits(vi_max(v_bits(v_canonical(x)), vi_splat(0))); }
