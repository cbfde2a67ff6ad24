/* Shortcuts that read a positive float's bits as an integer, which grows like the float's logarithm. */
#pragma once
#include "idioms.h"

/* Whether low <= x < high, for positive bounds; false for NaN. The offset moves `low` to the most negative
 * integer, so that one comparison tests both ends. */
LW_INLINE vmask lw_is_between(vfloat x, lw_real low, lw_real high)
{
    vint offset = vi_sub(vi_splat(LW_SIGN_BIT), v_bits(v_splat(low)));
    return vi_less(vi_add(v_bits(x), offset), vi_add(v_bits(v_splat(high)), offset));
}

/* c/x, too large by up to an eighth: enough to scale a rounding error, and the same on every device.
 * c and x are positive, and c/x is normal. For c <= 1, x = 0 gives a finite result. */
LW_INLINE vfloat lw_rough_quotient(lw_real c, vfloat x)
{
    return v_from_bits(vi_sub(vi_add(v_bits(v_splat(c)), v_bits(v_splat(1.0f))), v_bits(x)));
}
