/* What the functions with an exponentially small tail share. */
#pragma once
#include "math/exp_core.h"

/* lw_exp_unscaled for x + x_low, where x_low is at most a few ULPs of x. */
LW_INLINE vfloat lw_exp_sum_unscaled(vfloat x, vfloat x_low, vfloat *shifted)
{
    vfloat k = lw_exp_round(x, LW_SIZED(LW_EXP_LOG2_E), shifted);
    vfloat r = v_add(lw_exp_remainder(x, k), v_fnma(k, v_splat(LW_SIZED(LW_EXP_LN2_LO)), x_low));
    return v_fma(lw_exp_slope(r), r, v_splat(1.0f));
}

/* y * 2^k where `alive`, else 0. It may be subnormal, but 2^96 times it must be normal. Dead lanes multiply
 * by zero because underflow is slow on Intel. */
LW_INLINE vfloat lw_scale_down(vfloat y, vfloat shifted, vmask alive)
{
    vfloat raised = lw_exp_scale_normal(y, v_add(shifted, v_splat(96.0f)));
    return v_mul(raised, v_select(alive, v_splat(0x1p-96f), v_splat(0.0f)));
}
