/* Integer words that x86 and NEON lack, built from those they have. A header includes this last, after it
 * defines vu_mul_halves: the full product of the low halves of two 64-bit lanes. */
#pragma once

#if LW_LANE_BITS == 64
LW_INLINE vint vu_mul_high(vint a, vint b)
{
    vint a_high = vi_shr(a, 32), b_high = vi_shr(b, 32);
    vint first = vi_add(vu_mul_halves(a_high, b), vi_shr(vu_mul_halves(a, b), 32));
    vint second = vi_add(vu_mul_halves(a, b_high), vi_and(first, vi_splat(UINT32_MAX)));
    return vi_add(vu_mul_halves(a_high, b_high), vi_add(vi_shr(first, 32), vi_shr(second, 32)));
}

#define DEFINE_DIVISION(name, lane)                 \
    LW_INLINE vint name(vint a, vint b)             \
    {                                               \
        lane dividends[V_LANES], divisors[V_LANES]; \
        vi_store(dividends, a, V_LANES);            \
        vi_store(divisors, b, V_LANES);             \
        for (size_t i = 0; i < V_LANES; i++)        \
            dividends[i] /= divisors[i];            \
        return vi_load(dividends, V_LANES, a);      \
    }
DEFINE_DIVISION(vi_div, int64_t)
DEFINE_DIVISION(vu_div, uint64_t)
#endif
