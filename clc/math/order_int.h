/* The order of integers. */
#pragma once
#include "idioms_int.h"

LW_INLINE vint lw_maximum_int(vint a, vint b) { return vi_max(a, b); }
LW_INLINE vint lw_minimum_int(vint a, vint b) { return vi_min(a, b); }
LW_INLINE vint lw_clip_int(vint x, vint low, vint high) { return vi_min(vi_max(x, low), high); }
LW_INLINE vint lw_relu_int(vint x) { return vi_max(x, vi_splat(0)); }

LW_INLINE vint lw_maximum_uint(vint a, vint b) { return vu_max(a, b); }
LW_INLINE vint lw_minimum_uint(vint a, vint b) { return vu_min(a, b); }
LW_INLINE vint lw_clip_uint(vint x, vint low, vint high) { return vu_min(vu_max(x, low), high); }
LW_INLINE vint lw_relu_uint(vint x) { return x; }
