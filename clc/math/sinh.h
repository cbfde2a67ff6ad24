/* The hyperbolic sine and cosine. With |x| = k*ln2 + r, either function f has
 *
 *     f(|x|) = f(k*ln2) * cosh(r) + f'(k*ln2) * sinh(r),
 *
 * where f(k*ln2) and f'(k*ln2) are the sum and the difference of 2^(k-1) and 2^(-k-1). */
#pragma once
#include "math/coefficients/sinh.h"
#include "math/exp_core.h"
#include "math/fma_parts.h"

/* Below this |x|, both powers of 2 are normal numbers. */
#define LW_SINH_USUAL LW_BY_SIZE(86.0f, 707.0)
/* By here both functions have overflowed. */
#define LW_SINH_LIMIT LW_BY_SIZE(90.0f, 711.0)

/* f(a), with `lowered` taken from k in the powers of 2. */
LW_INLINE vfloat lw_hyperbolic(vfloat a, vint lowered, bool is_sine)
{
    vfloat shifted, k = lw_exp_round(a, LW_SIZED(LW_EXP_LOG2_E), &shifted);
    vint exponent = vi_shl(vi_sub(v_bits(shifted), lowered), LW_MANTISSA_BITS);
    vfloat up = v_from_bits(vi_add(v_bits(v_splat(0.5f)), exponent));
    vfloat down = v_from_bits(vi_sub(v_bits(v_splat(is_sine ? -0.5f : 0.5f)), exponent));
    vfloat value_low, value = v_fast_two_sum(up, down, &value_low);
    vfloat slope = v_sub(up, down), slope_low = v_sub(v_sub(up, slope), down);

    /* r = head + low; cosh(r) = 1 + even; sinh(r) = head + odd */
    vfloat head = lw_exp_remainder(a, k), low = v_mul(k, v_splat(-LW_SIZED(LW_EXP_LN2_LO)));
    vfloat r = v_add(head, low), square = v_mul(r, r);
    vfloat even = v_mul(square, v_horner(square, LW_SIZED(lw_cosh_poly)));
    vfloat odd = v_fma(v_mul(square, r), v_horner(square, LW_SIZED(lw_sinh_poly)), low);

    vfloat error, sum = lw_fma_parts(slope, head, value, &error);
    error = v_add(error, v_fma(slope_low, head, value_low));
    return v_add(sum, v_fma(value, even, v_fma(slope, odd, error)));
}

/* Far lanes compute f / 2^8; the smaller power of 2 is negligible either way. */
LW_INLINE vfloat lw_hyperbolic_far(vfloat x, bool is_sine)
{
    vfloat a = v_min(v_abs(x), v_splat(LW_SINH_LIMIT));
    vint lowered = vi_select(v_less(a, v_splat(LW_SINH_USUAL)), vi_splat(0), vi_splat(8));
    return v_mul(lw_hyperbolic(a, lowered, is_sine), v_power_of_two(lowered));
}

LW_INLINE vfloat lw_sinh_any(vfloat x)
{
    return v_select(v_is_nan(x), v_nan(), v_xor_bits(lw_hyperbolic_far(x, true), v_sign_bit(x)));
}

LW_INLINE vfloat lw_cosh_any(vfloat x) { return v_select(v_is_nan(x), v_nan(), lw_hyperbolic_far(x, false)); }

LW_INLINE vfloat lw_sinh_float(vfloat x)
{
    if (LW_UNLIKELY(!vm_all(v_less(v_abs(x), v_splat(LW_SINH_USUAL)))))
        return lw_sinh_any(x);
    return v_xor_bits(lw_hyperbolic(v_abs(x), vi_splat(0), true), v_sign_bit(x));
}

LW_INLINE vfloat lw_cosh_float(vfloat x)
{
    if (LW_UNLIKELY(!vm_all(v_less(v_abs(x), v_splat(LW_SINH_USUAL)))))
        return lw_cosh_any(x);
    return lw_hyperbolic(v_abs(x), vi_splat(0), false);
}
