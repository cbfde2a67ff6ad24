/* The pieces of log(x) = k*ln2 + log(m), where x = 2^k * m and sqrt(1/2) <= m < sqrt(2).
 *
 * With f = m - 1, which is exact, and s = f / (2 + f): log(m) = 2 atanh(s) = 2s + s^3 P(s^2). */
#pragma once
#include "idioms.h"
#include "math/coefficients/log.h"

/* The lanes whose bits are not from `first` to `last`. Adding the sign bit turns the unsigned comparison,
 * which AVX2 lacks, into a signed one. */
LW_INLINE vmask lw_log_is_outside(vfloat x, lw_word first, lw_word last)
{
    return vi_less(vi_splat(LW_SIGN_BIT + last - first), vi_sub(vi_splat(LW_SIGN_BIT + last), v_bits(x)));
}

/* The lanes that are not positive normal numbers. */
LW_INLINE vmask lw_log_is_unusual(vfloat x)
{
    return lw_log_is_outside(x, LW_MANTISSA_MASK + 1, LW_INFINITY_BITS - 1);
}

/* Returns m = x / 2^k, for a positive normal x. It lies in the binade-wide range that starts at `lowest`. */
LW_INLINE vfloat lw_log_reduce_from(vfloat x, lw_real lowest, vfloat *k)
{
#if LW_LANE_BITS == 32
    vint offset = vi_sub(v_bits(x), v_bits(v_splat(lowest)));
    *k = v_from_int(vi_sar(offset, LW_MANTISSA_BITS));
#else
    /* AVX2 has neither an arithmetic shift nor a conversion, so k + 1024 becomes the mantissa of 2^52. */
    vint offset = vi_add(v_bits(x), vi_sub(v_bits(v_splat(2.0)), v_bits(v_splat(lowest))));
    vint biased = vi_or(vi_shr(offset, LW_MANTISSA_BITS), v_bits(v_splat(0x1p52)));
    *k = v_sub(v_from_bits(biased), v_splat(0x1p52 + 1024));
#endif
    return v_from_bits(vi_add(vi_and(offset, vi_splat(LW_MANTISSA_MASK)), v_bits(v_splat(lowest))));
}

/* The same for a positive x that may be subnormal. Its bits, read as an integer, are x in units of the
 * smallest subnormal; converting them avoids arithmetic on subnormals, which some devices flush. */
LW_INLINE vfloat lw_log_reduce_any_from(vfloat x, lw_real lowest, vfloat *k)
{
    vmask tiny = vi_less(v_bits(x), vi_splat(LW_MANTISSA_MASK + 1));
    vfloat unit = v_splat(LW_BY_SIZE(0x1p23f, 0x1p52));
    vfloat count = v_sub(v_from_bits(vi_or(v_bits(x), v_bits(unit))), unit);
    vfloat m = lw_log_reduce_from(v_select(tiny, count, x), lowest, k);
    *k = v_select(tiny, v_sub(*k, v_splat(LW_EXPONENT_BIAS + LW_MANTISSA_BITS - 1)), *k);
    return m;
}

LW_INLINE vfloat lw_log_reduce(vfloat x, vfloat *k)
{
    return lw_log_reduce_from(x, LW_SIZED(LW_LOG_SQRT_HALF), k);
}

LW_INLINE vfloat lw_log_reduce_any(vfloat x, vfloat *k)
{
    return lw_log_reduce_any_from(x, LW_SIZED(LW_LOG_SQRT_HALF), k);
}

/* y where x is positive and finite, and elsewhere what every logarithm of x is. */
LW_INLINE vfloat lw_log_special(vfloat x, vfloat y)
{
    vfloat zero = v_splat(0.0f);
    y = v_select(v_less(x, v_infinity()), y, x);
    return v_select(v_greater(x, zero), y, v_select(v_equal(x, zero), v_neg(v_infinity()), v_nan()));
}

/* P(z). */
LW_INLINE vfloat lw_log_series(vfloat z)
{
#if LW_LANE_BITS == 32
    return v_horner(z, lw_log_poly_f32);
#else
    return v_horner_split(z, v_mul(z, z), lw_log_poly_f64);
#endif
}

/* log(1 + f) = result + *tail, within 0.2 ULP, for 1 + f in the range of m. As 2s = f - f^2/2 + s*f^2/2, the
 * result is f - f^2/2, and the errors of s reach only the tail, which is at most a twentieth of it. */
LW_INLINE vfloat lw_log_near_one(vfloat f, vfloat *tail)
{
    vfloat s = v_div(f, v_add(f, v_splat(2.0f))), z = v_mul(s, s);
    vfloat half_f = v_mul(f, v_splat(0.5f));
    vfloat head = v_fnma(half_f, f, f);
    vfloat error = v_fnma(half_f, f, v_sub(f, head));
    *tail = v_fma(s, v_fma(z, lw_log_series(z), v_mul(half_f, f)), error);
    return head;
}

/* Adds k*ln2 to the pair (head, *tail) from lw_log_near_one, and returns the new head. */
LW_INLINE vfloat lw_log_add_exponent(vfloat k, vfloat head, vfloat *tail)
{
    vfloat error, sum = v_fast_two_sum(v_mul(k, v_splat(LW_SIZED(LW_LOG_SHORT_LN2_HI))), head, &error);
    *tail = v_add(*tail, v_fma(k, v_splat(LW_SIZED(LW_LOG_SHORT_LN2_LO)), error));
    return sum;
}

/* log(2^extra * (x + x_low)) = result + *tail, within 0.3 ULP, also near x = 1. x is positive and normal,
 * x_low is at most a few ULPs of x, and `extra` is a small integer. The tail is at most a twentieth of the
 * result. */
LW_INLINE vfloat lw_log_sum_parts(vfloat x, vfloat x_low, vfloat extra, vfloat *tail)
{
    vfloat k, m = lw_log_reduce(x, &k);
    /* 2^(1-k) has an exponent field for every k, which 2^-k has not. */
    vfloat twice_low = v_mul(x_low, v_from_bits(vi_add(vi_sub(v_bits(m), v_bits(x)), v_bits(v_splat(2.0f)))));
    vfloat f_head = v_sub(m, v_splat(1.0f)), f = v_fma(twice_low, v_splat(0.5f), f_head);
    vfloat f_low = v_fma(twice_low, v_splat(0.5f), v_sub(f_head, f));
    vfloat head = lw_log_near_one(f, tail);
    *tail = v_add(*tail, v_fnma(f_low, head, f_low)); /* f_low / (1 + f), nearly */
    return lw_log_add_exponent(v_add(k, extra), head, tail);
}
