/* log(1 + x) = k*ln2 + log(1 + f), as in log.h. Only k comes from the rounded sum 1 + x; f = (1 + x)/2^k - 1
 * comes from x itself. */
#pragma once
#include "math/log.h"

/* Below this, 2^-k is a normal number. */
#define LW_LOG1P_LIMIT_BITS ((lw_word)(2 * LW_EXPONENT_BIAS - 2) << LW_MANTISSA_BITS)

/* f = x/2^k + (2^-k - 1) loses a bit that matters only where k = 1 and x < 1/2. There 1/(1 + f), by which
 * the lost bit counts, is within 3% of 11/8. */
LW_INLINE vfloat lw_log1p_moderate(vfloat x, vfloat sum)
{
    vfloat one = v_splat(1.0f), k, m = lw_log_reduce(sum, &k);
    vfloat scale = v_from_bits(vi_add(v_bits(m), vi_sub(v_bits(one), v_bits(sum))));
    vfloat offset = v_sub(scale, one), f = v_fma(x, scale, offset);
    vfloat lost = v_fma(x, scale, v_sub(offset, f));
    vfloat error, linear = lw_log_linear(f, k, &error);
    vfloat y = v_add(linear, lw_log_curve(f, v_add(f, v_splat(2.0f)), v_fma(lost, v_splat(1.375f), error)));
    return v_from_bits(vi_or(v_bits(y), v_sign_bit(x))); /* keeps -0 */
}

LW_INLINE vfloat lw_log1p_float(vfloat x)
{
    vfloat sum = v_add(x, v_splat(1.0f)), y = lw_log1p_moderate(x, sum);
    vmask extreme = lw_log_is_outside(sum, 1, LW_LOG1P_LIMIT_BITS);
    if (LW_UNLIKELY(vm_any(extreme)))
        return v_select(extreme, lw_log_unusual(sum), y);
    return y;
}
