/* Which kind of float a value is. */
#pragma once
#include "idioms.h"

LW_INLINE vmask lw_isnan_float(vfloat x) { return v_is_nan(x); }
LW_INLINE vmask lw_isinf_float(vfloat x) { return v_equal(v_abs(x), v_infinity()); }
LW_INLINE vmask lw_isfinite_float(vfloat x) { return v_less(v_abs(x), v_infinity()); }
