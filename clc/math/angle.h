/* Reduces an angle x >= 0 to x = n*pi/2 + r + low, where |r| is at most a little over pi/4.
 *
 * The reductions return n mod 4 in the low bits, and give (r + low)^2 with little more than one rounding.
 * `low` is below an ULP of r, except that next to a multiple of pi/2 it is merely tiny. */
#pragma once
#include "math/angle_far.h"

/* False for infinity and NaN too. */
LW_INLINE vmask lw_angle_is_near(vfloat x) { return v_less_equal(x, v_splat(LW_SIZED(LW_NEAR_ANGLE_LIMIT))); }

/* x - n*P1, where P1 is pi/2 rounded. This is exact: for n > 0 both terms are multiples of ulp(1/2), and they
 * differ by less than 1. Gives n as a float, and in the low bits of *quadrant. */
LW_INLINE vfloat lw_first_remainder(vfloat x, vfloat *n, vint *quadrant)
{
    vfloat shifted = v_fma(x, v_splat(LW_SIZED(LW_TWO_OVER_PI)), v_splat(LW_ROUNDING_SHIFT));
    *quadrant = v_bits(shifted);
    *n = v_sub(shifted, v_splat(LW_ROUNDING_SHIFT));
    return v_fnma(*n, v_splat(LW_SIZED(LW_HALF_PI_1)), x);
}

/* Cody and Waite's method, with pi/2 as the sum of three full floats. */
LW_INLINE vint lw_reduce_angle_near(vfloat x, vfloat *r, vfloat *low, vfloat *square)
{
    vint quadrant;
    vfloat n, first = lw_first_remainder(x, &n, &quadrant);
    vfloat second = v_mul(n, v_splat(LW_SIZED(LW_HALF_PI_2)));
    *r = v_sub(first, second);
    /* first - r is exact, as `first` is a multiple of the ULP of `second`. */
    *low = v_fnma(n, v_splat(LW_SIZED(LW_HALF_PI_2)), v_sub(first, *r));
    *low = v_fnma(n, v_splat(LW_SIZED(LW_HALF_PI_3)), *low);
    /* (first - second)^2, in a form that need not wait for `low`. */
    *square = v_fms(first, first, v_mul(second, v_add(first, *r)));
    return quadrant;
}

/* For any finite x. Near lanes get the bits of lw_reduce_angle_near. */
LW_INLINE vint lw_reduce_angle(vfloat x, vfloat *r, vfloat *low, vfloat *square)
{
    vint n = lw_reduce_angle_near(x, r, low, square);
    vmask is_near = lw_angle_is_near(x);
    if (vm_all(is_near))
        return n;
    vfloat far_r, far_low, far_square;
    vint far_n = lw_reduce_angle_far(x, &far_r, &far_low, &far_square);
    *r = v_select(is_near, *r, far_r);
    *low = v_select(is_near, *low, far_low);
    *square = v_select(is_near, *square, far_square);
    return vi_select(is_near, n, far_n);
}

/* y, or NaN where the angle x is not finite. */
LW_INLINE vfloat lw_if_finite_angle(vfloat x, vfloat y)
{
    return v_select(v_less(v_abs(x), v_infinity()), y, v_nan());
}
