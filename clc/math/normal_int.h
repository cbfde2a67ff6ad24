/* From 64 random bits m, of which the lowest is taken as set, to the normal quantile of m / 2^64.
 *
 * The x of normal.h and t = 1 - |x| both come from the integer, so each keeps its relative accuracy where it
 * is small: x near the median, and t in the tails. */
#pragma once
#include "math/normal.h"

/* w, as 1 - x^2 = 2t - t^2. */
LW_INLINE vfloat lw_normal_depth_of(vfloat t) { return v_neg(lw_normal_log(v_fnma(t, t, v_add(t, t)))); }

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
    vfloat ratio = lw_normal_ratio_float(lw_normal_depth_of(lw_normal_fraction(t_high, t_low)));
    vfloat size = lw_normal_fraction(vi_xor(t_high, ones), vi_xor(t_low, ones));
    return v_xor_bits(v_mul(size, ratio), vi_and_not(vi_splat(LW_SIGN_BIT), high));
}
#else
/* In f64 the whole is a chain too long for a processor to overlap, so a formula joins its parts. */
LW_INLINE vfloat lw_normal_depth_uint(vint bits)
{
    vint t = vi_or(vi_xor(bits, vi_sar(bits, 63)), vi_splat(1));
    return lw_normal_depth_of(v_mul(v_from_int(t), v_splat(0x1p-63)));
}
#endif
