/* atanh(x) = log((1 + x) / (1 - x)) / 2. The quotient is kept as two floats, which also preserves its
 * distance from 1. */
#pragma once
#include "math/log_core.h"

/* Below this atanh(x) rounds to x. */
#define LW_ATANH_TINY LW_BY_SIZE(0x1p-12f, 0x1p-27)

LW_INLINE vfloat lw_atanh_float(vfloat x)
{
    vfloat one = v_splat(1.0f), a = v_abs(x);
    vfloat top_low, top = v_fast_two_sum(one, a, &top_low);
    vfloat bottom = v_sub(one, a), bottom_low = v_sub(v_sub(one, bottom), a);
    vfloat inverse = v_div(one, bottom), quotient = v_mul(top, inverse);
    vfloat residual = v_add(v_fnma(quotient, bottom, top), v_fnma(quotient, bottom_low, top_low));
    vfloat tail, head = lw_log_sum_parts(quotient, v_mul(residual, inverse), v_splat(0.0f), &tail);

    vfloat y = v_select(v_less(a, v_splat(LW_ATANH_TINY)), a, v_mul(v_add(head, tail), v_splat(0.5f)));
    y = v_select(v_less(a, one), y, v_infinity());
    return v_select(v_less_equal(a, one), v_xor_bits(y, v_sign_bit(x)), v_nan());
}
