/* asin and acos. Up to |x| = 1/2, asin(x) = x + x*s*P(s) with s = x^2. Beyond, the half-angle formula gives
 * acos(|x|) = 2*asin(sqrt(s)) = z + z*s*P(s), with s = (1 - |x|)/2, which is exact, and z = 2*sqrt(s). */
#pragma once
#include "math/arc.h"
#include "math/coefficients/asin.h"
#include "math/float_bits.h"

LW_INLINE vmask lw_asin_is_outer(vfloat x) { return v_greater(v_abs(x), v_splat(0.5f)); }

/* m*pi/4 + asin(x) up to |x| = 1/2, m*pi/4 + acos(|x|) up to 1, and some NaN beyond. */
LW_INLINE vfloat lw_asin_or_acos(vfloat m, vfloat x)
{
    vmask outer = lw_asin_is_outer(x);
    vfloat s = v_min(v_mul(x, x), v_fnma(v_abs(x), v_splat(0.5f), v_splat(0.5f)));
    vfloat z_squared = v_fnma(v_abs(x), v_splat(2.0f), v_splat(2.0f));
    vfloat root = v_sqrt(z_squared);
    vfloat z = v_select(outer, root, x);
    /* The root is short by residual / (2*root), and the slope of asin is between 1 and 1.16. */
    vfloat residual = v_select(outer, v_fnma(root, root, z_squared), v_splat(0.0f));
    vfloat weight = lw_rough_quotient(0.5f, root);
    return lw_arc_sum(m, z, residual, weight, v_mul(z, s), LW_ARC_POLY(s, LW_SIZED(lw_asin_poly)));
}

/* asin(|x|) = |acos(|x|) - pi/2|. */
LW_INLINE vfloat lw_asin_float(vfloat x)
{
    vfloat m = v_select(lw_asin_is_outer(x), v_splat(-2.0f), v_splat(0.0f));
    return v_canonical(v_copysign(lw_asin_or_acos(m, x), x));
}

/* acos(x) = |asin(x) - pi/2|, and acos(-x) = |acos(x) - pi|. */
LW_INLINE vfloat lw_acos_float(vfloat x)
{
    vfloat two = v_splat(2.0f);
    vfloat m = v_sub(v_select(lw_asin_is_outer(x), v_copysign(two, x), v_splat(0.0f)), two);
    return v_canonical(v_abs(lw_asin_or_acos(m, x)));
}
