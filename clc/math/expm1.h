/* e^x - 1 = (s - 1) + s*r + s*tail, where s = 2^k and e^x = s * (1 + r + tail). */
#pragma once
#include "math/exp_core.h"

/* Below minus this, the result rounds to -1. Above it, subtracting 1 no longer matters. */
#define LW_EXPM1_LIMIT LW_BY_SIZE(80.0f, 700.0)

/* The first two terms can cancel, so they are summed with their rounding errors. */
LW_INLINE vfloat lw_expm1_moderate(vfloat x)
{
    vfloat shifted, tail, r = lw_exp_parts(x, &shifted, &tail);
    vfloat s = lw_exp_scale_normal(v_splat(1.0f), shifted);
    vfloat base_error, base = v_fast_two_sum(s, v_splat(-1.0f), &base_error);
    vfloat head = v_fma(s, r, base);
    vfloat error = v_add(v_fma(s, r, v_sub(base, head)), base_error);
    vfloat y = v_add(head, v_fma(s, tail, error));
    return v_from_bits(vi_or(v_bits(y), v_sign_bit(x))); /* keeps -0 */
}

LW_COLD vfloat lw_expm1_extreme(vfloat x)
{
    vfloat y = lw_expm1_moderate(v_max(x, v_splat(-LW_EXPM1_LIMIT)));
    vmask moderate = v_less(x, v_splat(LW_EXPM1_LIMIT));
    if (vm_all(moderate))
        return y;
    vfloat shifted, large = lw_exp_unscaled(x, &shifted);
    return v_select(moderate, y, lw_exp_scale_any(large, shifted));
}

LW_INLINE vfloat lw_expm1_float(vfloat x)
{
    if (LW_UNLIKELY(!vm_all(v_less(v_abs(x), v_splat(LW_EXPM1_LIMIT)))))
        return lw_expm1_extreme(x);
    return lw_expm1_moderate(x);
}
