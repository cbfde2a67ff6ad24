/* Rounding floats to integers. */
#pragma once
#include "idioms.h"

LW_INLINE vfloat lw_round_float(vfloat x) { return v_canonical(v_round(x)); }
LW_INLINE vfloat lw_floor_float(vfloat x) { return v_canonical(v_floor(x)); }
LW_INLINE vfloat lw_ceil_float(vfloat x) { return v_canonical(v_ceil(x)); }
LW_INLINE vfloat lw_trunc_float(vfloat x) { return v_canonical(v_trunc(x)); }

/* Both parts have the sign of x, and the fraction of an infinity is a zero. */
LW_INLINE vfloat lw_modf_float(vfloat x, vfloat *whole)
{
    *whole = lw_trunc_float(x);
    vfloat fraction = v_select(v_equal(x, *whole), v_splat(0.0f), v_sub(x, *whole));
    return v_canonical(v_copysign(fraction, x));
}
