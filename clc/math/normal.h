/* The standard normal quantile z is x * ratio(w), where x = erf(z / sqrt(2)) and w = -log(1 - x^2). The ratio
 * is smooth in w (Giles, 2011), and far out in log(w). */
#pragma once
#include "math/coefficients/normal.h"
#include "math/log.h"

/* No argument here is zero, subnormal or infinite. */
LW_INLINE vfloat lw_normal_log(vfloat x)
{
    vfloat k, m = lw_log_reduce(x, &k);
    return lw_log_of(m, k);
}

LW_INLINE vfloat lw_normal_body_ratio(vfloat w)
{
#if LW_LANE_BITS == 32
    return v_horner(w, lw_normal_body_f32);
#else
    vfloat offset = v_sub(w, v_splat(LW_NORMAL_BODY_CENTRE_f64));
    vfloat slope = v_horner_split(offset, v_mul(offset, offset), lw_normal_body_slope_f64);
    return v_fma(slope, offset, v_splat(LW_NORMAL_BODY_MIDDLE_f64));
#endif
}

LW_INLINE vfloat lw_normal_tail_ratio(vfloat w)
{
    vfloat log_w = lw_normal_log(v_max(w, v_splat(LW_SIZED(LW_NORMAL_EDGE))));
    return v_horner(v_sub(log_w, v_splat(LW_SIZED(LW_NORMAL_TAIL_CENTRE))), LW_SIZED(lw_normal_tail));
}

LW_INLINE vfloat lw_normal_ratio_float(vfloat w)
{
    vfloat ratio = lw_normal_body_ratio(w);
    vmask is_in_tail = v_greater(w, v_splat(LW_SIZED(LW_NORMAL_EDGE)));
    if (LW_UNLIKELY(vm_any(is_in_tail)))
        return v_select(is_in_tail, lw_normal_tail_ratio(w), ratio);
    return ratio;
}
