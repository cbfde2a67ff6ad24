/* The rounding of f32 to f16 and bf16 at every width, for moves.h. This is read like a math file. */
#pragma once
#include "math/narrow.h"

#define LW_HAS_NARROWING

/* NVIDIA's instruction is exact but for the bits of a NaN, and its compiler does not see into it. */
LW_INLINE vint lw_stored_as_f16(vfloat x)
{
#if defined(__NV_CL_C_VERSION) && LW_LANES == 1
    ushort bits;
    __asm__("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
    return v_is_nan(x) ? 0x7e00 : bits;
#else
    return lw_to_f16_bits(x);
#endif
}

#if LW_LANES == 1
_CLC_UNARY_VECTORIZE(LW_INLINE, uint, lw_stored_as_f16, float)
_CLC_UNARY_VECTORIZE(LW_INLINE, uint, lw_to_bf16_bits, float)
#endif
