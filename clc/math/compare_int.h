/* Comparing integers, and choosing between them. */
#pragma once
#include "idioms_int.h"

LW_INLINE vmask lw_equal_int(vint a, vint b) { return vi_equal(a, b); }
LW_INLINE vmask lw_not_equal_int(vint a, vint b) { return vm_not(vi_equal(a, b)); }
LW_INLINE vint lw_where_int(vint condition, vint a, vint b) { return vi_select(vi_is_zero(condition), b, a); }

#define lw_equal_uint lw_equal_int
#define lw_not_equal_uint lw_not_equal_int
#define lw_where_uint lw_where_int

LW_INLINE vmask lw_less_int(vint a, vint b) { return vi_less(a, b); }
LW_INLINE vmask lw_less_equal_int(vint a, vint b) { return vm_not(vi_less(b, a)); }
LW_INLINE vmask lw_greater_int(vint a, vint b) { return vi_less(b, a); }
LW_INLINE vmask lw_greater_equal_int(vint a, vint b) { return vm_not(vi_less(a, b)); }

LW_INLINE vmask lw_less_uint(vint a, vint b) { return vu_less(a, b); }
LW_INLINE vmask lw_less_equal_uint(vint a, vint b) { return vm_not(vu_less(b, a)); }
LW_INLINE vmask lw_greater_uint(vint a, vint b) { return vu_less(b, a); }
LW_INLINE vmask lw_greater_equal_uint(vint a, vint b) { return vm_not(vu_less(a, b)); }
