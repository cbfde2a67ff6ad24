/* f16 and bf16, to and from f32. Integer code rounds them, because a compiler for AMD merges a conversion
 * instruction with the fma before it and so loses a rounding. */
#pragma once
#include "idioms.h"

#if LW_LANE_BITS == 32
/* Adds what makes a later truncation of the low `dropped` bits round to nearest even. */
LW_INLINE vint lw_rounding_carry(vint bits, int dropped)
{
    vint odd = vi_and(vi_shr(bits, dropped), vi_splat(1));
    return vi_add(vi_add(bits, odd), vi_splat((1U << (dropped - 1)) - 1));
}

LW_INLINE vfloat lw_round_bf16_float(vfloat x)
{
    return v_from_bits(vi_and(lw_rounding_carry(v_bits(v_canonical(x)), 16), vi_splat(0xffff0000U)));
}

LW_INLINE vint lw_to_bf16_bits(vfloat x) { return vi_shr(lw_rounding_carry(v_bits(v_canonical(x)), 16), 16); }
LW_INLINE vfloat lw_from_bf16_bits(vint bits) { return v_from_bits(vi_shl(bits, 16)); }

#define LW_F16_REBIAS ((127U - 15U) << 23)

LW_INLINE vint lw_to_f16_bits(vfloat x)
{
    vfloat magnitude = v_abs(x);
    vint normal = vi_shr(lw_rounding_carry(vi_sub(v_bits(magnitude), vi_splat(LW_F16_REBIAS)), 13), 13);
    /* The last place of 0.5 in f32 is that of the f16 subnormals. */
    vint subnormal = vi_sub(v_bits(v_add(magnitude, v_splat(0.5f))), v_bits(v_splat(0.5f)));
    vint bits = vi_select(v_less(magnitude, v_splat(0x1p-14f)), subnormal, vu_min(normal, vi_splat(0x7c00)));
    return vi_select(v_is_nan(x), vi_splat(0x7e00), vi_or(bits, vi_shr(v_sign_bit(x), 16)));
}

LW_INLINE vfloat lw_from_f16_bits(vint bits)
{
    vint magnitude = vi_and(bits, vi_splat(0x7fff));
    vint rebias =
        vi_select(vi_less(magnitude, vi_splat(0x7c00)), vi_splat(LW_F16_REBIAS), vi_splat(2 * LW_F16_REBIAS));
    vfloat normal = v_from_bits(vi_add(vi_shl(magnitude, 13), rebias));
    vfloat subnormal = v_mul(v_from_int(magnitude), v_splat(0x1p-24f));
    vfloat value = v_select(vi_less(magnitude, vi_splat(0x400)), subnormal, normal);
    return v_xor_bits(value, vi_shl(vi_xor(bits, magnitude), 16));
}

LW_INLINE vfloat lw_round_f16_float(vfloat x) { return lw_from_f16_bits(lw_to_f16_bits(x)); }
#endif
