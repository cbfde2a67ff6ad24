/* sigmoid(x) = 1 / (1 + exp(-x)) and silu(x) = x / (1 + exp(-x)). Nothing cancels, so the errors of the
 * exponential, the sum and the quotient just add. */
#pragma once
#include "math/exp_core.h"

/* Below this |x|, exp(x) is a normal number. */
#define LW_SIGMOID_USUAL LW_BY_SIZE(87.0f, 708.0)
/* From here down both functions round to zero. */
#define LW_SIGMOID_LOWEST LW_BY_SIZE(-110.0f, -755.0)

/* top / (1 + 2^k * power), where 2^k * power is finite and k is above -LW_EXPONENT_BIAS. */
LW_INLINE vfloat lw_logistic(vfloat top, vfloat power, vfloat shifted)
{
    return v_div(top, v_add(lw_exp_scale_normal(power, shifted), v_splat(1.0f)));
}

/* The same for k up to 1.4 times that bias. Once the 1 is lost in the sum, the rest of 2^k can be divided out
 * afterwards. The result is a zero where `alive` is false, without an underflow, which is slow on Intel. */
LW_INLINE vfloat lw_logistic_far(vfloat top, vfloat power, vfloat shifted, vmask alive)
{
    vfloat capped = v_min(shifted, v_splat(LW_ROUNDING_SHIFT + LW_BY_SIZE(64, 512)));
    vfloat rest = v_power_of_two(vi_sub(v_bits(capped), v_bits(shifted)));
    return v_mul(lw_logistic(top, power, capped), v_select(alive, rest, v_splat(0.0f)));
}

LW_INLINE vfloat lw_sigmoid_times_any(vfloat x, vfloat top)
{
    vfloat lowest = v_splat(LW_SIGMOID_LOWEST);
    vfloat clamped = v_min(v_max(x, lowest), v_splat(64.0f));
    vfloat shifted, power = lw_exp_unscaled(v_neg(clamped), &shifted);
    vfloat y = lw_logistic_far(v_max(top, lowest), power, shifted, v_greater(x, lowest));
    return v_select(v_is_nan(x), v_nan(), y);
}

/* top * sigmoid(x), where top is 1 or x. */
LW_INLINE vfloat lw_sigmoid_times(vfloat x, vfloat top)
{
    if (LW_UNLIKELY(!vm_all(v_less(v_abs(x), v_splat(LW_SIGMOID_USUAL)))))
        return lw_sigmoid_times_any(x, top);
    vfloat shifted, power = lw_exp_unscaled(v_neg(x), &shifted);
    return lw_logistic(top, power, shifted);
}

LW_INLINE vfloat lw_sigmoid_float(vfloat x) { return lw_sigmoid_times(x, v_splat(1.0f)); }
LW_INLINE vfloat lw_silu_float(vfloat x) { return lw_sigmoid_times(x, x); }
