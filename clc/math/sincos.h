/* sin and cos. With |x| = n*pi/2 + r, each is sin(r) or cos(r), with a sign, as n mod 4 says. The lanes of a
 * vector differ in n, so both polynomials are always evaluated, and sincos costs little more than sin. */
#pragma once
#include "math/angle.h"
#include "math/coefficients/sincos.h"

/* Returns sin(x) and cos(x), given |x| = n*pi/2 + head + low. r is that remainder rounded, and s its square:
 *
 *     sin = head + (low + r*s*P(s)),   cos = 1 + s*Q(s).
 *
 * s already accounts for `low`, which is all that the cosine needs of it. */
LW_INLINE vfloat lw_sincos_reduced(vfloat x, vint n, vfloat head, vfloat low, vfloat r, vfloat s,
                                   vfloat *cosine)
{
    vfloat cos_r = v_fma(s, v_horner(s, LW_SIZED(lw_cos_poly)), v_splat(1.0f));
    vfloat sin_r = v_add(head, v_fma(v_mul(r, s), v_horner(s, LW_SIZED(lw_sin_poly)), low));
    /* As floats, the four quadrants read 0, 2, -0 and -2: the sine's sign, and zero where n is even. The
     * cosine's sign is that of the next quadrant. */
    vint quadrant = vi_shl(n, LW_LANE_BITS - 2), sign_bit = vi_splat(LW_SIGN_BIT);
    vint next = vi_add(quadrant, vi_splat(LW_SIGN_BIT >> 1));
    vmask even = v_equal(v_from_bits(quadrant), v_splat(0.0f));
    *cosine = v_xor_bits(v_select(even, cos_r, sin_r), vi_and(next, sign_bit));
    return v_xor_bits(v_select(even, sin_r, cos_r), vi_and(vi_xor(quadrant, v_bits(x)), sign_bit));
}

/* The hot path's reduction of x >= 0, in the terms of lw_sincos_reduced. Returns the lanes where it holds. */
LW_INLINE vmask lw_sincos_reduce(vfloat x, vint *quadrant, vfloat *head, vfloat *low, vfloat *r, vfloat *s)
{
#if LW_LANE_BITS == 32
    *quadrant = lw_reduce_angle_near(x, r, low, s);
    *head = *r;
    return lw_angle_is_near(x);
#else
    /* f64 can stop at the second part of pi/2, with low = -n*P2. While 2*|low| is at most 2^-29 and at most
     * s, its square and its rounding error are negligible. That leaves out angles above 2.3e7, and those next
     * to a multiple of pi/2: about one in 10^5 at 2^20. */
    vfloat n;
    *head = lw_first_remainder(x, &n, quadrant);
    *low = v_mul(n, v_splat(-LW_HALF_PI_2_f64));
    *r = v_add(*head, *low);
    vfloat twice = v_mul(n, v_splat(2 * LW_HALF_PI_2_f64));
    *s = v_fms(*head, *head, v_mul(*head, twice));
    return v_less_equal(twice, v_min(v_splat(0x1p-29), *s));
#endif
}

LW_COLD vfloat lw_sincos_unusual(vfloat x, vfloat *cosine)
{
    vfloat head, low, r, s, full_r, full_low, full_s;
    vint n, full_n = lw_reduce_angle(v_abs(x), &full_r, &full_low, &full_s);
    vmask usual = lw_sincos_reduce(v_abs(x), &n, &head, &low, &r, &s);
    vfloat sine = lw_sincos_reduced(x, full_n, v_select(usual, head, full_r), v_select(usual, low, full_low),
                                    v_select(usual, r, full_r), v_select(usual, s, full_s), cosine);
    *cosine = lw_if_finite_angle(x, *cosine);
    return lw_if_finite_angle(x, sine);
}

LW_INLINE vfloat lw_sincos_float(vfloat x, vfloat *cosine)
{
    vint n;
    vfloat head, low, r, s;
    vmask usual = lw_sincos_reduce(v_abs(x), &n, &head, &low, &r, &s);
    /* With the polynomials ahead of the test, gcc makes a loop that is up to a fifth faster. */
    vfloat sine = lw_sincos_reduced(x, n, head, low, r, s, cosine);
    if (LW_UNLIKELY(!vm_all(usual))) {
        /* Passing `cosine` on would keep it in memory on the hot path too. */
        vfloat unusual_cosine;
        sine = lw_sincos_unusual(x, &unusual_cosine);
        *cosine = unusual_cosine;
    }
    return sine;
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
