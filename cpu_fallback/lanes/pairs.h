/* Whole vectors of floats to and from memory, for complex numbers. docs/lanes.md defines the words. */
#pragma once
#include "loops.h"

#include "lanes.h"

LW_INLINE vfloat v_load_whole(const void *p) { return v_from_bits(vi_load(p, V_LANES, vi_splat(0))); }
LW_INLINE void v_store_whole(void *p, vfloat x) { vi_store(p, v_bits(x), V_LANES); }

#if LW_ISA_IS(avx2)
LW_INLINE vfloat v_load_pairs(const void *p, vfloat *odd)
{
    const __m128i *parts = p;
    vfloat a = v_from_bits(_mm256_loadu2_m128i(parts + 2, parts));
    vfloat b = v_from_bits(_mm256_loadu2_m128i(parts + 3, parts + 1));
    *odd = LW_BY_SIZE(_mm256_shuffle_ps(a, b, 0xdd), _mm256_unpackhi_pd(a, b));
    return LW_BY_SIZE(_mm256_shuffle_ps(a, b, 0x88), _mm256_unpacklo_pd(a, b));
}

LW_INLINE void v_store_pairs(void *p, vfloat even, vfloat odd)
{
    vint low = v_bits(FLOAT_OP(unpacklo)(even, odd)), high = v_bits(FLOAT_OP(unpackhi)(even, odd));
    vi_store(p, _mm256_permute2x128_si256(low, high, 0x20), V_LANES);
    vi_store((lw_real *)p + V_LANES, _mm256_permute2x128_si256(low, high, 0x31), V_LANES);
}
#elif LW_ISA_IS(avx512)
/* Lane i takes lane from[i] of a and b together. */
LW_INLINE vfloat pick_lanes(vfloat a, vfloat b, vint from)
{
    return LW_BY_SIZE(_mm512_permutex2var_ps, _mm512_permutex2var_pd)(a, from, b);
}

LW_INLINE vfloat v_load_pairs(const void *p, vfloat *odd)
{
    vfloat a = v_load_whole(p), b = v_load_whole((const lw_real *)p + V_LANES);
    vint even = vi_shl(vi_lane_numbers(), 1);
    *odd = pick_lanes(a, b, vi_add(even, vi_splat(1)));
    return pick_lanes(a, b, even);
}

LW_INLINE void v_store_pairs(void *p, vfloat even, vfloat odd)
{
    vint lane = vi_lane_numbers();
    vint from = vi_or(vi_shr(lane, 1), vi_shl(vi_and(lane, vi_splat(1)), LW_BY_SIZE(4, 3)));
    v_store_whole(p, pick_lanes(even, odd, from));
    v_store_whole((lw_real *)p + V_LANES, pick_lanes(even, odd, vi_add(from, vi_splat(V_LANES / 2))));
}
#elif LW_ISA_IS(neon) || LW_ISA_IS(sve)
#if LW_ISA_IS(neon)
#define PERMUTE(name) FLOAT_OP(name)
#else
#define PERMUTE(name) sv##name
#endif

LW_INLINE vfloat v_load_pairs(const void *p, vfloat *odd)
{
    vfloat a = v_load_whole(p), b = v_load_whole((const lw_real *)p + V_LANES);
    *odd = PERMUTE(uzp2)(a, b);
    return PERMUTE(uzp1)(a, b);
}

LW_INLINE void v_store_pairs(void *p, vfloat even, vfloat odd)
{
    v_store_whole(p, PERMUTE(zip1)(even, odd));
    v_store_whole((lw_real *)p + V_LANES, PERMUTE(zip2)(even, odd));
}
#else
LW_INLINE vfloat v_load_pairs(const void *p, vfloat *odd)
{
    *odd = v_load_whole((const lw_real *)p + 1);
    return v_load_whole(p);
}

LW_INLINE void v_store_pairs(void *p, vfloat even, vfloat odd)
{
    v_store_whole(p, even);
    v_store_whole((lw_real *)p + 1, odd);
}
#endif

LW_INLINE vfloat v_reverse(vfloat x)
{
#if LW_ISA_IS(sve)
    return svrev(x);
#else
    return V_LANES > 1 ? v_from_bits(vi_swap_lanes(v_bits(x), V_LANES - 1)) : x;
#endif
}
