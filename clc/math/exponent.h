/* frexp and ldexp. */
#pragma once
#include "idioms.h"

/* frexp of a normal number. */
LW_INLINE vfloat lw_split_normal(vfloat x, vint *exponent)
{
    *exponent = vi_sub(vi_shr(v_bits(v_abs(x)), LW_MANTISSA_BITS), vi_splat(LW_EXPONENT_BIAS - 1));
    return v_from_bits(vi_or(vi_and_not(v_bits(x), vi_splat(LW_INFINITY_BITS)), v_bits(v_splat(0.5f))));
}

LW_INLINE vfloat lw_frexp_float(vfloat x, vint *exponent)
{
    vfloat magnitude = v_abs(x);
    vmask finite = v_less(magnitude, v_infinity());
    vmask small = v_less(magnitude, v_splat(LW_MIN_NORMAL));
    if (!LW_UNLIKELY(vm_any(vm_or(small, vm_not(finite)))))
        return lw_split_normal(x, exponent);

    vfloat fraction = lw_split_normal(v_select(small, v_mul(x, v_splat(0x1p64f)), x), exponent);
    vint power = vi_sub(*exponent, vi_select(small, vi_splat(64), vi_splat(0)));
    vmask splits = vm_and(finite, v_greater(magnitude, v_splat(0.0f)));
    *exponent = vi_select(splits, power, vi_splat(0));
    return v_select(splits, fraction, v_canonical(x));
}

LW_INLINE vint lw_clamp_exponent(vint k, lw_word limit)
{
    return vi_max(vi_min(k, vi_splat(limit)), vi_neg(vi_splat(limit)));
}

/* The power is applied to x's fraction in two halves. The first product is a normal number and so exact; only
 * the second rounds. Beyond the clamps, every result is already zero or infinite. */
LW_COLD vfloat lw_ldexp_far(vfloat x, vint k)
{
    vint exponent;
    vfloat fraction = lw_frexp_float(x, &exponent);
    exponent = vi_add(exponent, lw_clamp_exponent(k, 4 * LW_EXPONENT_BIAS));
    exponent = lw_clamp_exponent(exponent, LW_EXPONENT_BIAS + 64);
    vint first = vi_sar(exponent, 1);
    return v_mul(v_mul(fraction, v_power_of_two(first)), v_power_of_two(vi_sub(exponent, first)));
}

LW_INLINE vfloat lw_ldexp_float(vfloat x, vint k)
{
    vmask is_normal_power =
        vu_less(vi_add(k, vi_splat(LW_EXPONENT_BIAS - 1)), vi_splat(2 * LW_EXPONENT_BIAS));
    if (LW_UNLIKELY(!vm_all(is_normal_power)))
        return v_canonical(lw_ldexp_far(x, k));
    return v_canonical(v_mul(x, v_power_of_two(k)));
}
