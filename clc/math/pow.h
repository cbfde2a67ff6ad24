/* x^y = e^(y log x). The exponential multiplies the relative error of the logarithm by up to 104 in f32 and
 * 745 in f64, so the logarithm is a sum of two floats, good to about 2^-33 and 2^-65. */
#pragma once
#include "math/coefficients/pow.h"
#include "math/exp_core.h"
#include "math/log_core.h"

#define LW_POW_LOG_INDEX_BITS LW_BY_SIZE(4, 5)
#define LW_POW_EXP_INDEX_BITS LW_BY_SIZE(3, 4)

/* log(2^k * m) = result + *low = k*ln2 - log(inverse) + log(1 + r), where the table makes r = m*inverse - 1
 * small and exact. *estimate is the same to 11 bits in f32 and 19 in f64, and is ready long before *low. */
LW_INLINE vfloat lw_pow_log(vfloat m, vfloat k, vfloat *low, vfloat *estimate)
{
    vint i = vi_shr(vi_sub(v_bits(m), v_bits(v_splat(LW_SIZED(LW_POW_LOWEST)))),
                    LW_MANTISSA_BITS - LW_POW_LOG_INDEX_BITS);
    vfloat r = v_fms(m, v_table(LW_SIZED(lw_pow_inverse), i), v_splat(1.0f));
    vfloat base = v_fma(k, v_splat(LW_SIZED(LW_LOG_SHORT_LN2_HI)), v_table(LW_SIZED(lw_pow_log_high), i));
    vfloat rest = v_fma(k, v_splat(LW_SIZED(LW_LOG_SHORT_LN2_LO)), v_table(LW_SIZED(lw_pow_log_low), i));

    vfloat half_r = v_mul(r, v_splat(0.5f)), head = v_fnma(half_r, r, r);
    rest = v_add(rest, v_fnma(half_r, r, v_sub(r, head)));
    vfloat error, sum = v_fast_two_sum(base, head, &error);

    vfloat square = v_mul(r, r), cube = v_mul(square, r);
    *low = v_fma(cube, v_horner_split(r, square, LW_SIZED(lw_pow_log_poly)), v_add(rest, error));
    *estimate = v_fma(cube, v_splat(LW_SIZED(lw_pow_log_poly)[0]), sum);
    return sum;
}

/* e^(z + z_low) / 2^floor(n), where n is z/ln2 rounded to a step of the table. *whole holds floor(n) in its
 * low bits. z_low is what the estimate left out: below 0.036 in f32 and 0.001 in f64. */
LW_INLINE vfloat lw_pow_exp(vfloat z, vfloat z_low, vfloat *n, vfloat *whole)
{
    vfloat shift = v_splat(LW_ROUNDING_SHIFT / (1 << LW_POW_EXP_INDEX_BITS));
    vfloat shifted = v_fma(z, v_splat(LW_SIZED(LW_EXP_LOG2_E)), shift);
    vint j = v_bits(shifted);
    *n = v_sub(shifted, shift);
    *whole = v_from_bits(vi_shr(j, LW_POW_EXP_INDEX_BITS));

    vfloat r = v_add(lw_exp_remainder(z, *n), v_fnma(*n, v_splat(LW_SIZED(LW_EXP_LN2_LO)), z_low));
    vfloat square = v_mul(r, r), high = v_table(LW_SIZED(lw_pow_exp_high), j);
    vfloat p = v_horner_split(r, square, LW_SIZED(lw_pow_exp_poly));
    return v_fma(high, v_fma(square, p, v_add(r, v_table(LW_SIZED(lw_pow_exp_low), j))), high);
}

/* e^(y * (high + low)), in the form that lw_pow_exp gives. */
LW_INLINE vfloat lw_pow_raise(vfloat y, vfloat high, vfloat low, vfloat estimate, vfloat *n, vfloat *whole)
{
    vfloat z = v_mul(y, estimate);
    return lw_pow_exp(z, v_fma(y, low, v_fms(y, high, z)), n, whole);
}

/* |x|^y for any operands. An infinite logarithm or y makes n infinite, which scales to 0 or infinity. Their
 * product is NaN for 0^0, inf^0 and 1^inf, which are 1, as are NaN^0 and 1^NaN. */
LW_INLINE vfloat lw_pow_magnitude(vfloat size, vfloat y)
{
    vfloat k, m = lw_log_reduce_any_from(size, LW_SIZED(LW_POW_LOWEST), &k);
    vfloat low, estimate, high = lw_pow_log(m, k, &low, &estimate);
    vfloat n, whole, unscaled = lw_pow_raise(y, high, low, lw_log_special(size, estimate), &n, &whole);
    vfloat result = lw_exp_scale_any(unscaled, v_add(v_floor(n), v_splat(LW_ROUNDING_SHIFT)));
    vfloat one = v_splat(1.0f);
    return v_select(vm_or(v_equal(size, one), v_equal(y, v_splat(0.0f))), one, result);
}

/* An odd y keeps the sign of x, and a finite negative x has no fractional power. */
LW_COLD vfloat lw_pow_unusual(vfloat x, vfloat y)
{
    vfloat result = lw_pow_magnitude(v_abs(x), y);
    vfloat floored = v_floor(y), half_y = v_mul(floored, v_splat(0.5f));
    vmask integer = v_equal(floored, y), odd = vm_and(integer, v_less(v_floor(half_y), half_y));
    vmask finite_negative = vm_and(v_less(x, v_splat(0.0f)), v_less(v_neg(v_infinity()), x));
    result = v_select(odd, v_copysign(result, x), result);
    return v_select(vm_or(vm_and(finite_negative, vm_not(integer)), v_is_nan(result)), v_nan(), result);
}

LW_INLINE vfloat lw_pow_float(vfloat x, vfloat y)
{
    if (LW_UNLIKELY(vm_any(lw_log_is_unusual(x))))
        return lw_pow_unusual(x, y);
    vfloat k, m = lw_log_reduce_from(x, LW_SIZED(LW_POW_LOWEST), &k);
    vfloat low, estimate, high = lw_pow_log(m, k, &low, &estimate);
    vfloat n, whole, unscaled = lw_pow_raise(y, high, low, estimate, &n, &whole);
    if (LW_UNLIKELY(!vm_all(v_less(v_abs(n), v_splat(LW_EXPONENT_BIAS - 2)))))
        return lw_pow_unusual(x, y);
    return lw_exp_scale_normal(unscaled, whole);
}
