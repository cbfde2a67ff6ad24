/* hypot(a, b) = sqrt(a^2 + b^2), with a Newton step that takes back the roundings. Without it the error would
 * reach 1.03 ULP. */
#pragma once
#include "math/float_bits.h"

/* For a sum of squares between these, nothing overflows and the residual keeps its bits. */
LW_INLINE vmask lw_hypot_is_usual(vfloat sum)
{
    return lw_is_between(sum, LW_BY_SIZE(0x1p-90f, 0x1p-950), LW_BY_SIZE(0x1p127f, 0x1p1023));
}

/* Orders the sides by magnitude, so that the result is symmetric. A NaN reaches one of them. */
LW_INLINE vfloat lw_sum_of_squares(vfloat a, vfloat b, vfloat *error)
{
    vfloat large = v_max(v_abs(a), v_abs(b)), small = v_min(v_abs(b), v_abs(a));
    vfloat sum = v_fma(large, large, v_mul(small, small));
    /* The inner term is about small^2, so it is rounded by at most a quarter of the sum's ULP. */
    *error = v_fma(small, small, v_fms(large, large, sum));
    return sum;
}

LW_INLINE vfloat lw_root_of_sum(vfloat sum, vfloat error)
{
    vfloat root = v_sqrt(sum);
    return v_fma(v_add(v_fnma(root, root, sum), error), lw_rough_quotient(0.46875f, root), root);
}

/* Scales by a power of two. An infinite side wins even over a NaN. */
LW_COLD vfloat lw_hypot_unusual(vfloat a, vfloat b)
{
    vfloat error, sum = lw_sum_of_squares(a, b, &error), one = v_splat(1.0f);
    vfloat up = v_splat(LW_BY_SIZE(0x1p105f, 0x1p600)), down = v_splat(LW_BY_SIZE(0x1p-105f, 0x1p-600));
    vmask usual = lw_hypot_is_usual(sum), tiny = v_less(sum, one);
    vfloat scale = v_select(usual, one, v_select(tiny, up, down));
    vfloat unscale = v_select(usual, one, v_select(tiny, down, up));
    sum = lw_sum_of_squares(v_mul(a, scale), v_mul(b, scale), &error);
    vfloat y = v_canonical(v_mul(lw_root_of_sum(sum, error), unscale));
    return v_select(vm_or(v_equal(v_abs(a), v_infinity()), v_equal(v_abs(b), v_infinity())), v_infinity(), y);
}

LW_INLINE vfloat lw_hypot_float(vfloat a, vfloat b)
{
    vfloat error, sum = lw_sum_of_squares(a, b, &error);
    if (LW_UNLIKELY(!vm_all(lw_hypot_is_usual(sum))))
        return lw_hypot_unusual(a, b);
    return lw_root_of_sum(sum, error);
}
