/* logaddexp(a, b) = max(a, b) + log1p(exp(-|a - b|)), and softplus(x) = logaddexp(x, 0). The second term has
 * a small relative error, but a negative first term can cancel it. */
#pragma once
#include "math/coefficients/logaddexp.h"
#include "math/decay.h"

/* From here down exp(x) rounds to zero. */
#define LW_LOGADDEXP_LOWEST LW_BY_SIZE(-104.0f, -746.0)

/* log1p(e) for e = 2^k * power in [0, 1], or 0 where `alive` is false. With s = e / (2 + e), it is
 * 2 atanh(s) = e * (1 - s) * (1 + s^2 P(s^2)). */
LW_INLINE vfloat lw_logaddexp_term(vfloat power, vfloat shifted, vmask alive)
{
    vfloat e = lw_scale_down(power, shifted, alive);
    vfloat bounded = v_max(e, v_splat(0x1p-60f)); /* s is negligible by then, and s^2 must not underflow */
    vfloat s = v_div(bounded, v_add(bounded, v_splat(2.0f))), z = v_mul(s, s);
    vfloat series =
        LW_BY_SIZE(v_horner(z, lw_logaddexp_poly_f32), v_horner_split(z, v_mul(z, z), lw_logaddexp_poly_f64));
    return v_fnma(e, v_fnma(v_fnma(s, z, z), series, s), e);
}

LW_INLINE vfloat lw_softplus_float(vfloat x)
{
    vfloat lowest = v_splat(LW_LOGADDEXP_LOWEST), gap = v_max(v_neg(v_abs(x)), lowest);
    vfloat shifted, power = lw_exp_unscaled(gap, &shifted);
    vfloat y = v_add(v_max(x, v_splat(0.0f)), lw_logaddexp_term(power, shifted, v_greater(gap, lowest)));
    return v_select(v_is_nan(x), v_nan(), y);
}

/* The gap between equal infinities is NaN. It is clamped like a wide one, which leaves the infinity. */
LW_INLINE vfloat lw_logaddexp_float(vfloat a, vfloat b)
{
    vfloat lowest = v_splat(LW_LOGADDEXP_LOWEST), larger = v_max(a, b);
    vfloat gap_low, gap = v_two_sum(v_min(a, b), v_neg(larger), &gap_low);
    vmask alive = v_greater(gap, lowest);
    vfloat shifted,
        power = lw_exp_sum_unscaled(v_max(gap, lowest), v_select(alive, gap_low, v_splat(0.0f)), &shifted);
    vfloat y = v_add(larger, lw_logaddexp_term(power, shifted, alive));
    return v_select(vm_or(v_is_nan(a), v_is_nan(b)), v_nan(), y);
}
