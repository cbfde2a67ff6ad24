/* Common phrases in the integer words of the lane vocabulary. */
#pragma once

#define LW_SIGN_BIT ((lw_word)1 << (LW_LANE_BITS - 1))

LW_INLINE vint vi_not(vint x) { return vi_xor(x, vi_splat(~(lw_word)0)); }
LW_INLINE vint vi_neg(vint x) { return vi_sub(vi_splat(0), x); }
LW_INLINE vint vi_abs(vint x) { return vi_max(x, vi_neg(x)); }
LW_INLINE vmask vi_is_zero(vint x) { return vi_equal(x, vi_splat(0)); }
LW_INLINE vmask vi_is_negative(vint x) { return vi_less(x, vi_splat(0)); }

/* Bools are held as 0 and 1. */
LW_INLINE vint vi_from_mask(vmask m) { return vi_select(m, vi_splat(1), vi_splat(0)); }
