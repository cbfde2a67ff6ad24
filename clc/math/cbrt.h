/* cbrt, without a division. The bits of x give y = |x|^(-1/3) within 4%. With e = 1 - |x|*y^3, a polynomial
 * for (1 - e)^(-2/3) takes x*y^2 to cbrt(x) within well over half of its bits, and a Newton step finishes. */
#pragma once
#include "math/coefficients/cbrt.h"
#include "math/float_bits.h"

/* Below this the Newton step's residual would underflow. */
#define LW_CBRT_LOW LW_BY_SIZE(0x1p-78f, 0x1p-900)

/* A float's bits are nearly a linear function of its logarithm. The exponent and ten more bits are enough,
 * and are few enough to divide by -3 in floating point. */
LW_INLINE vfloat lw_inverse_cbrt_guess(vfloat a)
{
    vfloat top = v_from_small_int(vi_shr(v_bits(a), LW_MANTISSA_BITS - 10));
    vfloat offset = v_splat(LW_ROUNDING_SHIFT + LW_SIZED(LW_CBRT_GUESS_OFFSET));
    vfloat shifted = v_fnma(top, v_splat(LW_SIZED(LW_CBRT_THIRD)), offset);
    return v_from_bits(vi_shl(v_bits(shifted), LW_MANTISSA_BITS - 10));
}

LW_INLINE vfloat lw_cbrt_usual(vfloat x)
{
    vfloat y = lw_inverse_cbrt_guess(v_abs(x)), y_squared = v_mul(y, y);
    vfloat e = v_fnma(v_mul(v_abs(x), y), y_squared, v_splat(1.0f));
    vfloat factor = v_horner_split(e, v_mul(e, e), LW_SIZED(lw_cbrt_poly));
    vfloat root = v_mul(v_mul(x, y_squared), factor);
    vfloat inverse_slope = v_mul(v_mul(y_squared, v_splat(LW_SIZED(LW_CBRT_THIRD))), factor);
    vfloat square_low, square = v_two_product(root, root, &square_low);
    return v_fma(v_fnma(square_low, root, v_fnma(square, root, x)), inverse_slope, root);
}

/* Scales tiny values by a cube. Zeros and infinities are their own roots. */
LW_COLD vfloat lw_cbrt_unusual(vfloat x)
{
    vmask tiny = v_less(v_abs(x), v_splat(LW_CBRT_LOW));
    vfloat y = lw_cbrt_usual(v_select(tiny, v_mul(x, v_splat(LW_BY_SIZE(0x1p72f, 0x1p180))), x));
    y = v_select(tiny, v_mul(y, v_splat(LW_BY_SIZE(0x1p-24f, 0x1p-60))), y);
    vmask ordinary = vm_and(v_greater(v_abs(x), v_splat(0.0f)), v_less(v_abs(x), v_infinity()));
    return v_select(ordinary, y, v_canonical(x));
}

LW_INLINE vfloat lw_cbrt_float(vfloat x)
{
    if (LW_UNLIKELY(!vm_all(lw_is_between(v_abs(x), LW_CBRT_LOW, LW_BY_SIZE(0x1p127f, 0x1p1023)))))
        return lw_cbrt_unusual(x);
    return lw_cbrt_usual(x);
}
