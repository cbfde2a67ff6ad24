/* The hyperbolic tangent. At 1 ULP, polynomials from a table are faster than a form without one. */
#pragma once
#include "math/coefficients/tanh.h"
#include "math/fma_parts.h"
#include "math/piecewise.h"

#if LW_LANE_BITS == 32
LW_INLINE vfloat lw_tanh_positive(vfloat x)
{
    return lw_odd_pieces(x, lw_binade_piece(x, LW_TANH_SCALE_f32), lw_tanh_pieces_f32,
                         LW_PIECE_DEGREE(lw_tanh_pieces_f32));
}
#else
/* With x = k*ln2/2 + r and t = tanh(r) = r + rest, the addition formula gives tanh(x) = (a + b*t) / (b +
 * a*t), where a = 1 - 2^-k and b = 1 + 2^-k. Both sides are kept as two floats, and the quotient is corrected
 * once. */
LW_INLINE vfloat lw_tanh_positive(vfloat x)
{
    vfloat shift = v_splat(LW_ROUNDING_SHIFT + LW_EXPONENT_BIAS + 1);
    /* Rounding a little low keeps r above -1/6, so that the numerator never falls below a/2. */
    vfloat shifted = v_fnma(v_sub(x, v_splat(0x1p-7)), v_splat(LW_TANH_STEPS_PER_UNIT_f64), shift);
    vfloat minus_k = v_sub(shifted, shift);
    vfloat r = v_fma(minus_k, v_splat(LW_TANH_STEP_HI_f64), x); /* exact */
    vfloat square = v_mul(r, r);
    vfloat series = v_horner_split(square, v_mul(square, square), lw_tanh_poly_f64);
    vfloat rest = v_fma(v_mul(square, r), series, v_mul(minus_k, v_splat(LW_TANH_STEP_LO_f64)));

    /* Past k = 52, b rounds to 1 and only the gap between a and b matters. */
    vfloat gap = v_from_bits(vi_shl(v_bits(shifted), LW_MANTISSA_BITS));
    vfloat b = v_fma(gap, v_splat(0.5), v_splat(1.0));
    vfloat a = v_sub(b, gap);

    vfloat top_low, top = lw_fma_parts(b, r, a, &top_low);
    vfloat bottom_low, bottom = lw_fma_parts(a, r, b, &bottom_low);
    top_low = v_fma(b, rest, top_low);
    bottom_low = v_fma(a, rest, bottom_low);
    vfloat inverse = v_div(v_splat(1.0), v_add(bottom, bottom_low));
    vfloat quotient = v_mul(top, inverse);
    vfloat residual = v_add(v_fnma(quotient, bottom, top), v_fnma(quotient, bottom_low, top_low));
    return v_fma(residual, inverse, quotient);
}
#endif

LW_INLINE vfloat lw_tanh_float(vfloat x)
{
    vfloat y = lw_tanh_positive(v_min(v_abs(x), v_splat(LW_SIZED(LW_TANH_LIMIT))));
    return v_select(v_is_nan(x), v_nan(), v_xor_bits(y, v_sign_bit(x)));
}
