/* Logarithms in three bases. Each `_of` function takes x = 2^k * m. */
#pragma once
#include "math/log_core.h"

/* As 2s = f - s*f, log(x) = (k*ln2 + f) - s*(f - s^2 P). This is the first sum, with its rounding error. */
LW_INLINE vfloat lw_log_linear(vfloat f, vfloat k, vfloat *error)
{
    vfloat ln2 = v_splat(LW_SIZED(LW_LOG_LN2_HI)), sum = v_fma(k, ln2, f);
    *error = v_add(v_fms(k, ln2, sum), f);
#if LW_LANE_BITS == 64 /* ln2 happens to be within 0.04 ULP of an f32 */
    *error = v_fma(k, v_splat(LW_LOG_LN2_LO_f64), *error);
#endif
    return sum;
}

/* The rest, plus `low`. It is at most a fifth of the logarithm, so its four roundings cost under 0.45 ULP. */
LW_INLINE vfloat lw_log_curve(vfloat f, vfloat two_plus_f, vfloat low)
{
    vfloat s = v_div(f, two_plus_f), z = v_mul(s, s);
    return v_fnma(s, v_fnma(z, lw_log_series(z), f), low);
}

LW_INLINE vfloat lw_log_of(vfloat m, vfloat k)
{
    vfloat f = v_sub(m, v_splat(1.0f));
    vfloat error, linear = lw_log_linear(f, k, &error);
    return v_add(linear, lw_log_curve(f, v_add(m, v_splat(1.0f)), error));
}

/* whole + log(m) * (factor + factor_low) + low, where `whole` is zero or outweighs the product. */
LW_INLINE vfloat lw_log_rebase(vfloat m, vfloat whole, vfloat factor, vfloat factor_low, vfloat *low)
{
    vfloat tail, head = lw_log_near_one(v_sub(m, v_splat(1.0f)), &tail);
    vfloat sum = v_fma(head, factor, whole);
    vfloat error = v_fma(head, factor, v_sub(whole, sum));
    *low = v_fma(tail, factor, v_fma(head, factor_low, error));
    return sum;
}

LW_INLINE vfloat lw_log2_of(vfloat m, vfloat k)
{
    vfloat low, sum = lw_log_rebase(m, k, v_splat(LW_SIZED(LW_LOG_LOG2_E_HI)),
                                    v_splat(LW_SIZED(LW_LOG_LOG2_E_LO)), &low);
    return v_add(sum, low);
}

LW_INLINE vfloat lw_log10_of(vfloat m, vfloat k)
{
    vfloat whole = v_mul(k, v_splat(LW_SIZED(LW_LOG_LOG10_2_HI)));
    vfloat low, sum = lw_log_rebase(m, whole, v_splat(LW_SIZED(LW_LOG_LOG10_E_HI)),
                                    v_splat(LW_SIZED(LW_LOG_LOG10_E_LO)), &low);
    return v_add(sum, v_fma(k, v_splat(LW_SIZED(LW_LOG_LOG10_2_LO)), low));
}

#define LW_DEFINE_LOGARITHM(name)                       \
    LW_COLD vfloat lw_##name##_unusual(vfloat x)        \
    {                                                   \
        vfloat k, m = lw_log_reduce_any(x, &k);         \
        return lw_log_special(x, lw_##name##_of(m, k)); \
    }                                                   \
    LW_INLINE vfloat lw_##name##_float(vfloat x)        \
    {                                                   \
        if (LW_UNLIKELY(vm_any(lw_log_is_unusual(x))))  \
            return lw_##name##_unusual(x);              \
        vfloat k, m = lw_log_reduce(x, &k);             \
        return lw_##name##_of(m, k);                    \
    }

LW_DEFINE_LOGARITHM(log)
LW_DEFINE_LOGARITHM(log2)
LW_DEFINE_LOGARITHM(log10)
