/* Integer words that x86 and NEON lack, built from those they have. A header includes this last. */
#pragma once

#if LW_LANE_BITS == 64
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
