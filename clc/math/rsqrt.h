/* rsqrt(x) = sqrt(1/x). In this order the root halves the quotient's rounding error, to at most sqrt(2)/4 ULP
 * of the result; 1/sqrt(x) would exceed 1 ULP. */
#pragma once
#include "math/float_bits.h"

/* Needs both x and 1/x to be normal. */
LW_INLINE vfloat lw_rsqrt_usual(vfloat x) { return v_sqrt(v_div(v_splat(1.0f), x)); }

/* rsqrt(x) = c * rsqrt(c*c * x), where a power of two for c changes no rounding. rsqrt(-0) is -inf. */
LW_INLINE vfloat lw_rsqrt_unusual(vfloat x)
{
    vfloat scale = v_select(v_less(x, v_splat(1.0f)), v_splat(0x1p32f), v_splat(0x1p-32f));
    vfloat y = v_mul(lw_rsqrt_usual(v_mul(v_abs(x), v_mul(scale, scale))), scale);
    return v_select(v_greater_equal(x, v_splat(0.0f)), v_copysign(y, x), v_nan());
}

LW_INLINE vfloat lw_rsqrt_float(vfloat x)
{
    if (LW_UNLIKELY(!vm_all(lw_is_between(x, LW_MIN_NORMAL, LW_BY_SIZE(0x1p126f, 0x1p1022)))))
        return lw_rsqrt_unusual(x);
    return lw_rsqrt_usual(x);
}
