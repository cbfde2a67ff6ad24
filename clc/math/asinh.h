/* asinh(x) = log(x + sqrt(x^2 + 1)) and acosh(x) = log(x + sqrt(x^2 - 1)). The argument of the logarithm is
 * kept as two floats, which also preserves its distance from 1. */
#pragma once
#include "math/fma_parts.h"
#include "math/log_core.h"

/* Below TINY asinh(x) rounds to x. From HUGE on both functions are log(2x), and x is not squared. */
#define LW_ASINH_TINY LW_BY_SIZE(0x1p-12f, 0x1p-27)
#define LW_ASINH_HUGE 0x1p30f

/* log(a + sqrt(radicand + radicand_low)), for a finite a. The radicand is ignored where a is huge. */
LW_INLINE vfloat lw_log_plus_root(vfloat a, vfloat radicand, vfloat radicand_low)
{
    vfloat zero = v_splat(0.0f), root = v_sqrt(radicand);
    vfloat residual = v_add(v_fnma(root, root, radicand), radicand_low);
    vfloat root_low = v_div(residual, v_fma(root, v_splat(2.0f), v_splat(LW_MIN_NORMAL))); /* never 0 / 0 */

    vmask huge = v_greater_equal(a, v_splat(LW_ASINH_HUGE));
    vfloat low, sum = v_two_sum(a, root, &low);
    low = v_select(huge, zero, v_add(low, root_low));
    vfloat tail,
        head = lw_log_sum_parts(v_select(huge, a, sum), low, v_select(huge, v_splat(1.0f), zero), &tail);
    return v_add(head, tail);
}

LW_INLINE vfloat lw_asinh_float(vfloat x)
{
    vfloat a = v_abs(x), tiny = v_splat(LW_ASINH_TINY);
    vfloat bounded = v_min(a, v_splat(LW_ASINH_HUGE));
    /* Where 1 - radicand is not exact, the result is large enough to hide the error. */
    vfloat low, radicand = lw_fma_parts(bounded, bounded, v_splat(1.0f), &low);
    vfloat y = v_xor_bits(lw_log_plus_root(a, radicand, low), v_sign_bit(x));
    return v_select(vm_and(v_greater(a, tiny), v_less(a, v_infinity())), y, v_canonical(x));
}

LW_INLINE vfloat lw_acosh_float(vfloat x)
{
    vfloat one = v_splat(1.0f), bounded = v_min(x, v_splat(LW_ASINH_HUGE));
    vfloat low, square = v_two_product(bounded, bounded, &low);
    vfloat y = lw_log_plus_root(x, v_sub(square, one), low);
    return v_select(v_greater_equal(x, one), v_select(v_less(x, v_infinity()), y, x), v_nan());
}
