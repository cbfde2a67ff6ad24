/* The rounding of f32 to f16 and bf16 at every width, for moves.h. This is read like a math file. */
#pragma once
#include "math/narrow.h"

#define LW_HAS_NARROWING

#if LW_LANES == 1
_CLC_UNARY_VECTORIZE(LW_INLINE, uint, lw_to_f16_bits, float)
_CLC_UNARY_VECTORIZE(LW_INLINE, uint, lw_to_bf16_bits, float)
#endif
