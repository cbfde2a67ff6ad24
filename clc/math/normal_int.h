/* The standard normal quantile z of m / 2^64, where m is 64 random bits with the lowest set.
 *
 * With x = erf(|z| / sqrt(2)), the ratio |z| / x is smooth in w = -log(1 - x^2) (Giles, 2011), and far out
 * in log(w). Both x and t = 1 - x come from the integer, so each keeps its relative accuracy
 * where it is small: x near the median, and t in the tails. */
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

/* The top bit of `high` is set above the median. */
LW_INLINE vfloat lw_normal_of(vfloat x, vfloat t, vint high)
{
    vfloat w = v_neg(lw_normal_log(v_fma(t, x, t))), ratio = lw_normal_body_ratio(w);
    vmask is_in_tail = v_greater(w, v_splat(LW_SIZED(LW_NORMAL_EDGE)));
    if (LW_UNLIKELY(vm_any(is_in_tail)))
        ratio = v_select(is_in_tail, lw_normal_tail_ratio(w), ratio);
    return v_xor_bits(v_mul(x, ratio), vi_and_not(vi_splat(LW_SIGN_BIT), high));
}

#if LW_LANE_BITS == 32
/* (high * 2^32 + 2 * low + 1) / 2^63, for halves of 31 bits. */
LW_INLINE vfloat lw_normal_fraction(vint high, vint low)
{
    return v_fma(v_from_int(high), v_splat(0x1p-31f),
                 v_fma(v_from_int(low), v_splat(0x1p-62f), v_splat(0x1p-63f)));
}

LW_INLINE vfloat lw_normal_f32_uint(vint high, vint low)
{
    vint mirror = vi_sar(high, 31), ones = vi_splat(~LW_SIGN_BIT);
    vint t_high = vi_xor(high, mirror), t_low = vi_shr(vi_xor(low, mirror), 1);
    return lw_normal_of(lw_normal_fraction(vi_xor(t_high, ones), vi_xor(t_low, ones)),
                        lw_normal_fraction(t_high, t_low), high);
}
#else
LW_INLINE vfloat lw_normal_f64_uint(vint bits)
{
    vint t = vi_or(vi_xor(bits, vi_sar(bits, 63)), vi_splat(1));
    vfloat unit = v_splat(0x1p-63);
    return lw_normal_of(v_mul(v_from_int(vi_sub(vi_splat(LW_SIGN_BIT), t)), unit), v_mul(v_from_int(t), unit),
                        bits);
}
#endif
