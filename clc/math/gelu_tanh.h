/* As (1 + tanh(u)) / 2 = sigmoid(2u), gelu_tanh(x) = x / (1 + exp(z)), where z = x * (LINEAR + CUBIC * x^2).
 * The exponential turns an absolute error of z into a relative one, so z is kept as two floats. */
#pragma once
#include "math/coefficients/gelu_tanh.h"
#include "math/decay.h"
#include "math/fma_parts.h"
#include "math/sigmoid.h"

/* Up to this |x|, exp(z) is a normal number. */
#define LW_GELU_TANH_USUAL LW_BY_SIZE(10.0f, 21.0)
/* From here down the result rounds to zero. */
#define LW_GELU_TANH_LOWEST LW_BY_SIZE(-11.0f, -21.75)

/* exp(z) = 2^k * result. */
LW_INLINE vfloat lw_gelu_tanh_power(vfloat x, vfloat *shifted)
{
    vfloat cubic = v_splat(LW_SIZED(LW_GELU_TANH_CUBIC_HI));
    vfloat square_low, square = v_two_product(x, x, &square_low);
    /* LINEAR_HI is a multiple of the ULP of the factor, which makes their difference exact. */
    vfloat error, factor = lw_fma_parts(cubic, square, v_splat(LW_SIZED(LW_GELU_TANH_LINEAR_HI)), &error);
    vfloat factor_low =
        v_fma(square, v_splat(LW_SIZED(LW_GELU_TANH_CUBIC_LO)), v_splat(LW_SIZED(LW_GELU_TANH_LINEAR_LO)));
    factor_low = v_add(v_fma(cubic, square_low, factor_low), error);
    vfloat z_low, z = v_two_product(x, factor, &z_low);
    return lw_exp_sum_unscaled(z, v_fma(x, factor_low, z_low), shifted);
}

LW_INLINE vfloat lw_gelu_tanh_any(vfloat x)
{
    vfloat lowest = v_splat(LW_GELU_TANH_LOWEST), top = v_max(x, lowest);
    vfloat shifted, power = lw_gelu_tanh_power(v_min(top, v_splat(LW_GELU_TANH_USUAL)), &shifted);
    return v_select(v_is_nan(x), v_nan(), lw_logistic_far(top, power, shifted, v_greater(x, lowest)));
}

LW_INLINE vfloat lw_gelu_tanh_float(vfloat x)
{
    if (LW_UNLIKELY(!vm_all(v_less_equal(v_abs(x), v_splat(LW_GELU_TANH_USUAL)))))
        return lw_gelu_tanh_any(x);
    vfloat shifted, power = lw_gelu_tanh_power(x, &shifted);
    return lw_logistic(x, power, shifted);
}
