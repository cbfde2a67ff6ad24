/* What the formulas of the statistics do once for each row. A comparison would do it too, but would give a
 * float that has no type yet the type f64. */
#pragma once
#include "math/classify.h"

/* Values within so many binades of 1 can be subtracted, squared and summed with no loss of range. */
#define LW_SAFE_BINADES ((lw_word)LW_BY_SIZE(24, 256) << LW_MANTISSA_BITS)

LW_INLINE vfloat lw_safe_scale_float(vfloat x)
{
    vint one = v_bits(v_splat(1.0f)), reach = vi_splat(LW_SAFE_BINADES);
    vint binade = vi_and(v_bits(x), vi_splat(LW_INFINITY_BITS));
    vint safe = vi_min(vi_max(binade, vi_sub(one, reach)), vi_add(one, reach));
    return v_from_bits(vi_add(one, vi_sub(safe, binade)));
}

LW_INLINE vfloat lw_safe_divisor_float(vfloat x)
{
    vmask divides = vm_and(v_greater(x, v_splat(0.0f)), v_less(x, v_infinity()));
    return v_select(divides, x, v_splat(1.0f));
}

LW_INLINE vfloat lw_unless_infinite_float(vfloat a, vfloat b)
{
    return v_select(lw_isinf_float(a), a, v_canonical(b));
}
