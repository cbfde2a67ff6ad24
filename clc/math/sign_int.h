/* The sign of an integer. */
#pragma once
#include "idioms_int.h"

LW_INLINE vint lw_sign_int(vint x) { return vi_max(vi_min(x, vi_splat(1)), vi_splat(~(lw_word)0)); }
LW_INLINE vint lw_sign_uint(vint x) { return vu_min(x, vi_splat(1)); }
