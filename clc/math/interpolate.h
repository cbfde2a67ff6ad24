/* OpenCL's step, smoothstep and mix. Each is exactly the formula in its row. */
#pragma once
#include "math/order.h"

LW_INLINE vfloat lw_step_float(vfloat edge, vfloat x)
{
    return v_select(v_less(x, edge), v_splat(0.0f), v_splat(1.0f));
}

LW_INLINE vfloat lw_smoothstep_float(vfloat low, vfloat high, vfloat x)
{
    vfloat t = lw_clip_float(v_div(v_sub(x, low), v_sub(high, low)), v_splat(0.0f), v_splat(1.0f));
    return v_canonical(v_mul(v_mul(t, t), v_fma(v_splat(-2.0f), t, v_splat(3.0f))));
}

/* Unlike a + t*(b - a), this gives b exactly at t = 1, and b - a cannot overflow. */
LW_INLINE vfloat lw_mix_float(vfloat a, vfloat b, vfloat t)
{
    return v_canonical(v_fma(t, b, v_fnma(t, a, a)));
}
