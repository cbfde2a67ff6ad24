/* Comparing floats, and choosing between them. */
#pragma once
#include "idioms.h"

LW_INLINE vmask lw_equal_float(vfloat a, vfloat b) { return v_equal(a, b); }
LW_INLINE vmask lw_not_equal_float(vfloat a, vfloat b) { return vm_not(v_equal(a, b)); }
LW_INLINE vmask lw_less_float(vfloat a, vfloat b) { return v_less(a, b); }
LW_INLINE vmask lw_less_equal_float(vfloat a, vfloat b) { return v_less_equal(a, b); }
LW_INLINE vmask lw_greater_float(vfloat a, vfloat b) { return v_greater(a, b); }
LW_INLINE vmask lw_greater_equal_float(vfloat a, vfloat b) { return v_greater_equal(a, b); }

LW_INLINE vfloat lw_where_float(vint condition, vfloat a, vfloat b)
{
    return v_canonical(v_select(vi_is_zero(condition), b, a));
}
