/* Payne and Hanek's reduction of a huge angle to quarter turns, in floats of the lane's own size.
 *
 * With p bits of precision, write x = m * 2^e, where m is an integer with ulp(m) = 2^k, and e is the same for
 * a group of 8 exponents in f32 or 32 in f64, so k is below that count. Whole turns drop out:
 *
 *     x * 2/pi = m * (2^e * 2/pi mod 4)   (mod 4).
 *
 * The tables hold the bracket for each group as c0 + c1 + c2 + c3, where |c0| <= 2 is a multiple of 2^(2-p)
 * and c1 a multiple of 2^(2-2p). The fraction comes out within 2^(k+2-3p), that is 2^-63 or 2^-126, and no
 * float is nearer to a quarter turn than 2^-30 or 2^-62 of one. */
#pragma once
#include "idioms.h"
#include "math/coefficients/angle.h"

#define LW_ANGLE_GROUP_SHIFT (LW_MANTISSA_BITS + LW_BY_SIZE(3, 5))

/* x * 2/pi = n + *fraction + *low (mod 4), for x >= 2. Returns n in the low bits. */
LW_INLINE vint lw_quarter_turns_far(vfloat x, vfloat *fraction, vfloat *low)
{
    vint group = vi_shr(v_bits(x), LW_ANGLE_GROUP_SHIFT);
    vint within_group = vi_and(v_bits(x), vi_splat(((lw_word)1 << LW_ANGLE_GROUP_SHIFT) - 1));
    vfloat m = v_from_bits(vi_add(within_group, v_bits(v_splat(LW_BY_SIZE(0x1p23f, 0x1p52)))));
    vfloat c0 = v_table(LW_SIZED(lw_turn_digits0), group), c1 = v_table(LW_SIZED(lw_turn_digits1), group);
    vfloat c2 = v_table(LW_SIZED(lw_turn_digits2), group), c3 = v_table(LW_SIZED(lw_turn_digits3), group);

    /* `first` stays a multiple of 2^(k+2-p) below 2^(k+2), so it is exact. */
    vfloat turns = v_round(v_mul(v_mul(m, c0), v_splat(0.25f)));
    vfloat first = v_fms(m, c0, v_mul(turns, v_splat(4.0f)));
    vfloat second = v_mul(m, c1);
    vfloat shifted = v_add(v_add(first, second), v_splat(LW_ROUNDING_SHIFT));
    first = v_sub(first, v_sub(shifted, v_splat(LW_ROUNDING_SHIFT)));

    /* Each sum's first term is a multiple of the second's ULP, so the differences are exact. */
    vfloat high = v_add(first, second);
    vfloat carry = v_fma(m, c1, v_sub(first, high));
    vfloat middle = v_add(carry, v_mul(m, c2));
    vfloat rest = v_fma(m, c3, v_fma(m, c2, v_sub(carry, middle)));

    *fraction = v_two_sum(high, middle, low);
    *low = v_add(*low, rest);
    return v_bits(shifted);
}

/* As lw_reduce_angle_near, for any finite x >= 2. */
LW_INLINE vint lw_reduce_angle_far(vfloat x, vfloat *r, vfloat *low, vfloat *square)
{
    vfloat fraction, fraction_low;
    vint n = lw_quarter_turns_far(x, &fraction, &fraction_low);
    *r = v_two_product(fraction, v_splat(LW_SIZED(LW_HALF_PI_1)), low);
    *low = v_fma(fraction, v_splat(LW_SIZED(LW_HALF_PI_2)), *low);
    *low = v_fma(fraction_low, v_splat(LW_SIZED(LW_HALF_PI_1)), *low);
    *r = v_fast_two_sum(*r, *low, low);
    *square = v_fma(*r, *r, v_mul(v_add(*r, *r), *low));
    return n;
}
