/* atan and atan2. Symmetry leaves atan(small/large) for 0 <= small <= large. Above a ratio of 1/2 that is
 * pi/4 + atan((small - large) / (small + large)), so one division gives a z in [-1/3, 1/2], and
 * atan(z) = z + z^3*P(z^2). */
#pragma once
#include "math/arc.h"
#include "math/coefficients/atan.h"
#include "math/float_bits.h"

/* Between these, the sum of the sides and its reciprocal are normal, and the division's remainder underflows
 * only where atan(z) rounds like z. */
#define LW_ATAN_LOW LW_BY_SIZE(0x1p-80f, 0x1p-920)
#define LW_ATAN_HIGH LW_BY_SIZE(0x1p124f, 0x1p1020)

/* m*pi/4 + atan(small/large), for an even m. */
LW_INLINE vfloat lw_atan_of_ratio(vfloat m, vfloat small, vfloat large)
{
    vfloat k = v_select(v_greater(v_add(small, small), large), v_splat(1.0f), v_splat(0.0f));
    vfloat top = v_fnma(k, large, small); /* exact, by Sterbenz's lemma */
    vfloat bottom = v_fma(k, small, large);
    vfloat bottom_low = v_fma(k, small, v_sub(large, bottom));
    vfloat z = v_div(top, bottom);
    vfloat residual = v_fnma(z, bottom_low, v_fnma(z, bottom, top));
    /* z is short by residual/bottom, and the slope of atan is between 0.8 and 1. */
    vfloat weight = lw_rough_quotient(0.84375f, bottom);
    vfloat s = v_mul(z, z);
    return lw_arc_sum(v_add(m, k), z, residual, weight, v_mul(z, s), LW_ARC_POLY(s, LW_SIZED(lw_atan_poly)));
}

LW_INLINE vfloat lw_atan_float(vfloat x)
{
    /* The result has stopped changing long before the limit. A NaN passes through both minima. */
    vfloat a = v_min(v_splat(0x1p60f), v_abs(x)), one = v_splat(1.0f);
    vfloat m = v_select(v_greater(a, one), v_splat(-2.0f), v_splat(0.0f));
    return v_canonical(v_copysign(lw_atan_of_ratio(m, v_min(one, a), v_max(a, one)), x));
}

/* atan2(y, x), given a and b in the ratio of |y| to |x|. With t = atan(small/large), its magnitude is t or
 * |t - pi| on the x axis's side of the diagonals, and |t - pi/2| or t + pi/2 on the other. */
LW_INLINE vfloat lw_atan2_of_sides(vfloat y, vfloat x, vfloat a, vfloat b)
{
    vfloat two = v_copysign(v_splat(2.0f), x);
    vfloat m = v_select(v_greater(a, b), v_neg(two), v_sub(two, v_splat(2.0f)));
    return v_copysign(lw_atan_of_ratio(m, v_min(a, b), v_max(a, b)), y);
}

LW_COLD vfloat lw_atan2_unusual(vfloat y, vfloat x)
{
    vfloat a = v_abs(y), b = v_abs(x), large = v_max(a, b);
    vfloat zero = v_splat(0.0f), one = v_splat(1.0f);
    vfloat scale = v_select(v_less(large, v_splat(LW_ATAN_HIGH)), one, v_splat(0x1p-8f));
    scale = v_select(v_less(large, v_splat(LW_ATAN_LOW)), v_splat(LW_BY_SIZE(0x1p80f, 0x1p200)), scale);
    /* Beside an infinity, a finite side counts as 0. Two zeros lie on the x axis. */
    vmask infinite = v_equal(large, v_infinity());
    a = v_select(infinite, v_select(v_equal(a, large), one, zero), v_mul(a, scale));
    b = v_select(infinite, v_select(v_equal(b, large), one, zero), v_mul(b, scale));
    b = v_select(v_equal(large, zero), one, b);
    return v_select(vm_or(v_is_nan(y), v_is_nan(x)), v_nan(), lw_atan2_of_sides(y, x, a, b));
}

LW_INLINE vfloat lw_atan2_float(vfloat y, vfloat x)
{
    vfloat a = v_abs(y), b = v_abs(x);
    /* The sum is NaN if either is, and within a factor of two of the larger side. */
    if (LW_UNLIKELY(!vm_all(lw_is_between(v_add(a, b), 2 * LW_ATAN_LOW, LW_ATAN_HIGH))))
        return lw_atan2_unusual(y, x);
    return lw_atan2_of_sides(y, x, a, b);
}
