/* log(1 + x), as the logarithm of the rounded sum and its error. */
#pragma once
#include "math/log_core.h"

LW_INLINE vfloat lw_log1p_float(vfloat x)
{
    vfloat one = v_splat(1.0f);
    vfloat error, sum = v_fast_two_sum(v_max(one, x), v_min(one, x), &error);
    vfloat tail, head = lw_log_sum_parts(sum, error, v_splat(0.0f), &tail);
    vfloat y = v_from_bits(vi_or(v_bits(v_add(head, tail)), v_sign_bit(x))); /* keeps -0 */
    if (LW_UNLIKELY(vm_any(lw_log_is_unusual(sum))))
        return lw_log_special(sum, y);
    return y;
}
