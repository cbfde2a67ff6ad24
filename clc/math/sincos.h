/* sin and cos. With |x| = n*pi/2 + r, each is sin(r) or cos(r), with a sign, as n mod 4 says. The lanes of a
 * vector differ in n, so both polynomials are always evaluated, and sincos costs little more than sin. */
#pragma once
#include "math/angle.h"
#include "math/coefficients/sincos.h"

/* Returns sin(r + low) = r + (low + r*s*P(s)), and cos(r + low) = 1 + s*Q(s). The square s already accounts
 * for `low`, which is all that the cosine needs of it. */
LW_INLINE vfloat lw_sincos_reduced(vfloat r, vfloat low, vfloat s, vfloat *cosine)
{
    *cosine = v_fma(s, v_horner(s, LW_SIZED(lw_cos_poly)), v_splat(1.0f));
    return v_add(r, v_fma(v_mul(r, s), v_horner(s, LW_SIZED(lw_sin_poly)), low));
}

/* Returns sin(x) and cos(x) from the reduction of |x|. */
LW_INLINE vfloat lw_sincos_in_quadrant(vfloat x, vint n, vfloat r, vfloat low, vfloat s, vfloat *cosine)
{
    vfloat cos_r, sin_r = lw_sincos_reduced(r, low, s, &cos_r);
    vmask odd = lw_quadrant_is_odd(n);
    /* The sine is negative in quadrants 2 and 3, and the cosine in 1 and 2. */
    vint sine_sign = vi_xor(vi_shl(n, LW_LANE_BITS - 2), v_bits(x));
    vint cosine_sign = vi_shl(vi_add(n, vi_splat(1)), LW_LANE_BITS - 2);
    *cosine = v_xor_bits(v_select(odd, sin_r, cos_r), vi_and(cosine_sign, vi_splat(LW_SIGN_BIT)));
    return v_xor_bits(v_select(odd, cos_r, sin_r), vi_and(sine_sign, vi_splat(LW_SIGN_BIT)));
}

LW_COLD vfloat lw_sincos_far(vfloat x, vfloat *cosine)
{
    vfloat r, low, s;
    vint n = lw_reduce_angle(v_abs(x), &r, &low, &s);
    vfloat sine = lw_sincos_in_quadrant(x, n, r, low, s, cosine);
    *cosine = lw_if_finite_angle(x, *cosine);
    return lw_if_finite_angle(x, sine);
}

LW_INLINE vfloat lw_sincos_float(vfloat x, vfloat *cosine)
{
    if (LW_UNLIKELY(!vm_all(lw_angle_is_near(v_abs(x))))) {
        /* Passing `cosine` on would keep it in memory on the hot path too. */
        vfloat far_cosine, far_sine = lw_sincos_far(x, &far_cosine);
        *cosine = far_cosine;
        return far_sine;
    }
    vfloat r, low, s;
    vint n = lw_reduce_angle_near(v_abs(x), &r, &low, &s);
    return lw_sincos_in_quadrant(x, n, r, low, s, cosine);
}

LW_INLINE vfloat lw_sin_float(vfloat x)
{
    vfloat cosine;
    return lw_sincos_float(x, &cosine);
}

LW_INLINE vfloat lw_cos_float(vfloat x)
{
    vfloat cosine;
    lw_sincos_float(x, &cosine);
    return cosine;
}
