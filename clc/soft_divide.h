/* Correctly rounded f32 v_div and v_sqrt, for devices that promise only 2.5 and 3 ULP.
 *
 * One Newton step from the driver's estimate gives one of the two floats around the true value, for any
 * estimate within a few hundred ULP. Exact remainders then choose between them. */
#pragma once

/* Tests spoil the estimates through this. */
#ifndef LW_ESTIMATE
#define LW_ESTIMATE(x) (x)
#endif

/* For magnitudes in [2^-62, 2^62], where no remainder underflows. A quotient is never a tie. */
LW_INLINE vfloat lw_moderate_quotient(vfloat a, vfloat b)
{
    vfloat reciprocal = LW_ESTIMATE(v_splat(1.0f) / b);
    vfloat rough = a * reciprocal;
    vfloat near = v_fma(v_fnma(b, rough, a), reciprocal, rough);
    vfloat rest = v_fnma(b, near, a);
    vfloat other = v_from_bits(v_bits(near) + (vi_sar(v_bits(rest) ^ v_bits(a), 31) | 1U));
    return v_select(v_less(v_abs(v_fnma(b, other, a)), v_abs(rest)), other, near);
}

/* Splits the bits of a positive number into a significand in [1, 2) and a biased exponent, maybe below 1. */
LW_INLINE vfloat lw_significand_of(vint magnitude, vint *exponent)
{
    vmask subnormal = vu_less(magnitude, vi_splat(1U << 23));
    vint bits = vi_select(subnormal, v_bits(v_from_int(magnitude)), magnitude);
    *exponent = (bits >> 23) - vi_select(subnormal, vi_splat(149), vi_splat(0));
    return v_from_bits((bits & 0x7fffffU) | 0x3f800000U);
}

/* The bits of a / b, from those of positive finite numbers. */
LW_INLINE vint lw_finite_quotient(vint a, vint b)
{
    vint a_exponent, b_exponent;
    vfloat top = lw_significand_of(a, &a_exponent), bottom = lw_significand_of(b, &b_exponent);
    vfloat quotient = lw_moderate_quotient(top, bottom);
    vint exponent = (v_bits(quotient) >> 23) + a_exponent - b_exponent;
    vint fraction = v_bits(quotient) & 0x7fffffU;
    vint normal = vu_min(vi_min(exponent, vi_splat(255)) << 23 | fraction, vi_splat(0x7f800000));

    /* A subnormal rounds again, so one more bit records on which side the true quotient lies. */
    vfloat rest = v_fnma(bottom, quotient, top);
    vint side = vi_select(v_equal(rest, v_splat(0.0f)), vi_splat(0), vi_sar(v_bits(rest), 31) | 1U);
    vint digits = ((fraction | 1U << 23) << 1) + side;
    vint dropped = vu_min(2U - exponent, vi_splat(27));
    vint subnormal = (digits + (vi_splat(1) << dropped >> 1) - 1U + (digits >> dropped & 1U)) >> dropped;
    return vi_select(vi_less(exponent, vi_splat(1)), subnormal, normal);
}

LW_COLD vfloat lw_extreme_quotient(vfloat a, vfloat b)
{
    vint top = v_bits(v_abs(a)), bottom = v_bits(v_abs(b)), zero = vi_splat(0), inf = vi_splat(0x7f800000);
    vmask vanishes = vi_equal(top, zero) | vi_equal(bottom, inf);
    vmask explodes = vi_equal(top, inf) | vi_equal(bottom, zero);
    vint magnitude = vi_select(vanishes, zero, vi_select(explodes, inf, lw_finite_quotient(top, bottom)));
    vfloat quotient = v_from_bits(magnitude | ((v_bits(a) ^ v_bits(b)) & 0x80000000U));
    return v_select((vanishes & explodes) | vu_less(inf, vu_max(top, bottom)), v_splat(LW_CANONICAL_NAN),
                    quotient);
}

/* The driver's divide is never asked for a zero, an infinity or a NaN: their signs are not safe with it. */
LW_INLINE vfloat v_div(vfloat a, vfloat b)
{
    vint lowest = v_bits(v_splat(0x1p-62f)), span = v_bits(v_splat(0x1p62f)) - lowest;
    if (LW_UNLIKELY(vm_any(vu_less(span, vu_max(v_bits(v_abs(a)) - lowest, v_bits(v_abs(b)) - lowest)))))
        return lw_extreme_quotient(a, b);
    return lw_moderate_quotient(a, b);
}

/* Tuckerman's test: r is the rounded root of x exactly when below(r) * r < x <= r * above(r). */
LW_INLINE vfloat v_sqrt(vfloat x)
{
    vmask tiny = v_less(x, v_splat(0x1p-64f));
    vfloat square = v_select(tiny, x * 0x1p96f, x);
    vfloat inverse = LW_ESTIMATE(rsqrt(square));
    vfloat rough = square * inverse;
    vfloat near = v_fma(v_fnma(rough, rough, square), 0.5f * inverse, rough);
    vfloat below = v_from_bits(v_bits(near) - 1U), above = v_from_bits(v_bits(near) + 1U);
    vfloat root = v_select(v_less_equal(v_fnma(below, near, square), v_splat(0.0f)), below, near);
    root = v_select(v_less(v_splat(0.0f), v_fnma(above, near, square)), above, root);
    vmask is_own_root = v_equal(x, v_splat(0.0f)) | vi_equal(v_bits(x), vi_splat(0x7f800000));
    return v_select(is_own_root, x, v_select(tiny, root * 0x1p-48f, root));
}
