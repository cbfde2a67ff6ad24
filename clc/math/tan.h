/* tan. With |x| = n*pi/2 + r and s = r^2, tan(r) = N/D for N = r + r*s*A(s) and D = 1 + s*B(s). An odd n
 * needs -D/N instead, so one division serves both. N and D are each carried as two floats. */
#pragma once
#include "math/angle.h"
#include "math/coefficients/tan.h"

LW_INLINE vfloat lw_tan_numerator(vfloat r, vfloat low, vfloat s, vfloat *error)
{
    return v_fast_two_sum(r, v_fma(v_mul(r, s), v_horner(s, LW_SIZED(lw_tan_numerator_poly)), low), error);
}

/* B's first term takes up to a third off the 1, so it gets the rounding error of s too. */
LW_INLINE vfloat lw_tan_denominator(vfloat r, vfloat low, vfloat s, vfloat *error)
{
    vfloat slope = v_splat(LW_SIZED(LW_TAN_DENOMINATOR_SLOPE));
    vfloat s_low = v_fma(v_add(r, r), low, v_fms(r, r, s));
    vfloat head = v_fma(s, slope, v_splat(1.0f));
    vfloat tail = v_fma(s_low, slope, v_fma(s, slope, v_sub(v_splat(1.0f), head)));
    tail = v_fma(v_mul(s, s), v_horner(s, LW_SIZED(lw_tan_denominator_poly)), tail);
    return v_fast_two_sum(head, tail, error);
}

/* Returns tan(x) from the reduction of |x|. */
LW_INLINE vfloat lw_tan_in_quadrant(vfloat x, vint n, vfloat r, vfloat low, vfloat s)
{
    vfloat sine_low, sine = lw_tan_numerator(r, low, s, &sine_low);
    vfloat cosine_low, cosine = lw_tan_denominator(r, low, s, &cosine_low);
    vint odd_bit = vi_shl(n, LW_LANE_BITS - 1);
    vmask odd = vi_is_negative(odd_bit);
    vfloat top = v_select(odd, cosine, sine), top_low = v_select(odd, cosine_low, sine_low);
    vfloat bottom = v_select(odd, sine, cosine), bottom_low = v_select(odd, sine_low, cosine_low);

    vfloat inverse = v_div(v_splat(1.0f), bottom);
    vfloat quotient = v_mul(top, inverse);
    vfloat residual = v_add(v_fnma(quotient, bottom, top), v_fnma(quotient, bottom_low, top_low));
    return v_xor_bits(v_fma(residual, inverse, quotient), vi_xor(odd_bit, v_sign_bit(x)));
}

LW_COLD vfloat lw_tan_far(vfloat x)
{
    vfloat r, low, s;
    vint n = lw_reduce_angle(v_abs(x), &r, &low, &s);
    return lw_if_finite_angle(x, lw_tan_in_quadrant(x, n, r, low, s));
}

LW_INLINE vfloat lw_tan_float(vfloat x)
{
    if (LW_UNLIKELY(!vm_all(lw_angle_is_near(v_abs(x)))))
        return lw_tan_far(x);
    vfloat r, low, s;
    vint n = lw_reduce_angle_near(v_abs(x), &r, &low, &s);
    return lw_tan_in_quadrant(x, n, r, low, s);
}
