/* The order of sorts and searches, for integers. sort_key.h has that of floats. */
#pragma once
#include "idioms_int.h"

LW_INLINE vmask lw_sorts_before_int(vint a, vint b) { return vi_less(a, b); }
LW_INLINE vmask lw_sorts_before_uint(vint a, vint b) { return vu_less(a, b); }

/* As integers, negative floats order backwards. This is its own inverse. */
LW_INLINE vint lw_mirror_negatives(vint bits)
{
    return vi_xor(bits, vi_shr(vi_neg(vi_shr(bits, LW_LANE_BITS - 1)), 1));
}

#if LW_LANE_BITS == 32 || LW_HAS_F64
LW_INLINE vfloat lw_from_order_key_int(vint key) { return v_from_bits(lw_mirror_negatives(key)); }
LW_INLINE vfloat lw_from_order_key_uint(vint key) { return lw_from_order_key_int(key); }
#endif
