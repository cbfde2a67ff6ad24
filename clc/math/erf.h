/* The error function, as a piecewise polynomial up to the point where it rounds to 1. */
#pragma once
#include "math/coefficients/erf.h"
#include "math/piecewise.h"

/* The piece is a parabola in x, rounded to an integer, so that the pieces widen as erf flattens. */
LW_INLINE vint lw_erf_piece(vfloat x)
{
    vfloat t = v_fnma(x, v_splat(LW_SIZED(LW_ERF_SCALE)), v_splat(LW_SIZED(LW_ERF_START)));
    return v_bits(v_fnma(t, t, v_splat(LW_ROUNDING_SHIFT + LW_SIZED(LW_ERF_TOP))));
}

LW_INLINE vfloat lw_erf_float(vfloat x)
{
    vfloat a = v_min(v_abs(x), v_splat(LW_SIZED(LW_ERF_LIMIT)));
    vfloat y =
        lw_odd_pieces(a, lw_erf_piece(a), LW_SIZED(lw_erf_pieces), LW_PIECE_DEGREE(LW_SIZED(lw_erf_pieces)));
    return v_select(v_is_nan(x), v_nan(), v_xor_bits(y, v_sign_bit(x)));
}
