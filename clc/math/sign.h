/* The sign of a float. */
#pragma once
#include "idioms.h"

/* Either zero gives +0, as in NumPy. */
LW_INLINE vfloat lw_sign_float(vfloat x)
{
    vfloat unit = v_select(vi_is_zero(v_bits(v_abs(x))), v_splat(0.0f), v_copysign(v_splat(1.0f), x));
    return v_select(v_is_nan(x), v_nan(), unit);
}

LW_INLINE vfloat lw_copysign_float(vfloat a, vfloat b) { return v_canonical(v_copysign(a, b)); }
LW_INLINE vmask lw_signbit_float(vfloat x) { return vi_is_negative(v_bits(x)); }
