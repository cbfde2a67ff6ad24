/* Wrapping integer arithmetic. */
#pragma once
#include "idioms_int.h"

LW_INLINE vint lw_add_int(vint a, vint b) { return vi_add(a, b); }
LW_INLINE vint lw_subtract_int(vint a, vint b) { return vi_sub(a, b); }
LW_INLINE vint lw_multiply_int(vint a, vint b) { return vi_mul(a, b); }
LW_INLINE vint lw_negative_int(vint x) { return vi_neg(x); }
LW_INLINE vint lw_positive_int(vint x) { return x; }
LW_INLINE vint lw_square_int(vint x) { return vi_mul(x, x); }
LW_INLINE vint lw_abs_int(vint x) { return vi_abs(x); }

#define lw_add_uint lw_add_int
#define lw_subtract_uint lw_subtract_int
#define lw_multiply_uint lw_multiply_int
#define lw_negative_uint lw_negative_int
#define lw_positive_uint lw_positive_int
#define lw_square_uint lw_square_int
#define lw_abs_uint lw_positive_int
