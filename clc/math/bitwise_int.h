/* Logic on bits, and on bools held as 0 and 1. */
#pragma once
#include "idioms_int.h"

LW_INLINE vint lw_bitwise_and_int(vint a, vint b) { return vi_and(a, b); }
LW_INLINE vint lw_bitwise_or_int(vint a, vint b) { return vi_or(a, b); }
LW_INLINE vint lw_bitwise_xor_int(vint a, vint b) { return vi_xor(a, b); }
LW_INLINE vint lw_bitwise_invert_int(vint x) { return vi_not(x); }
LW_INLINE vint lw_logical_not_uint(vint x) { return vi_xor(x, vi_splat(1)); }

/* A negative count is a huge unsigned one. A narrow type needs no limit of its own: shifting its widened
 * value by its width or more already leaves only zeros or the sign in its bits. */
LW_INLINE vmask lw_shift_fits(vint count)
{
    return vi_is_zero(vi_and_not(count, vi_splat(LW_LANE_BITS - 1)));
}

LW_INLINE vint lw_bitwise_left_shift_int(vint x, vint count)
{
    return vi_select(lw_shift_fits(count), vi_shl_by(x, count), vi_splat(0));
}

LW_INLINE vint lw_bitwise_right_shift_uint(vint x, vint count)
{
    return vi_select(lw_shift_fits(count), vi_shr_by(x, count), vi_splat(0));
}

LW_INLINE vint lw_bitwise_right_shift_int(vint x, vint count)
{
    return vi_sar_by(x, vu_min(count, vi_splat(LW_LANE_BITS - 1)));
}

#define lw_bitwise_and_uint lw_bitwise_and_int
#define lw_bitwise_or_uint lw_bitwise_or_int
#define lw_bitwise_xor_uint lw_bitwise_xor_int
#define lw_bitwise_invert_uint lw_bitwise_invert_int
#define lw_bitwise_left_shift_uint lw_bitwise_left_shift_int
#define lw_logical_and_uint lw_bitwise_and_int
#define lw_logical_or_uint lw_bitwise_or_int
#define lw_logical_xor_uint lw_bitwise_xor_int
