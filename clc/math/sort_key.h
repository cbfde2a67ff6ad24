/* The order of sorts and searches, for floats. */
#pragma once
#include "idioms.h"
#include "math/sort_key_int.h"

/* The canonical NaN is positive, and so above infinity. */
LW_INLINE vint lw_order_key_float(vfloat x) { return lw_mirror_negatives(v_bits(v_canonical(x))); }

/* The zeros are equal here, so that a search finds either in an array that any library has sorted. */
LW_INLINE vmask lw_sorts_before_float(vfloat a, vfloat b)
{
    return vm_not(vm_or(v_is_nan(a), v_less_equal(b, a)));
}
