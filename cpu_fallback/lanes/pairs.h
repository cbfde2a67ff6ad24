/* Vectors of floats to and from memory, for complex numbers. docs/internals/lanes.md defines the words. */
#pragma once
#include "loops.h"

#include "lanes.h"

LW_INLINE vfloat v_load_first(const void *p, size_t count)
{
    return v_from_bits(vi_load(p, count, vi_splat(0)));
}
LW_INLINE vfloat v_load_whole(const void *p) { return v_load_first(p, V_LANES); }
LW_INLINE void v_store_whole(void *p, vfloat x) { vi_store(p, v_bits(x), V_LANES); }

/* Both take two vectors to two others: from the order of memory to even and odd words, and back. */
#if LW_ISA_IS(avx2)
/* `a` has the first and third 128 bits. */
LW_INLINE vfloat separate_halves(vint a, vint b, vfloat *odd)
{
    const vfloat x = v_from_bits(a), y = v_from_bits(b);
    *odd = LW_BY_SIZE(_mm256_shuffle_ps(x, y, 0xdd), _mm256_unpackhi_pd(x, y));
    return LW_BY_SIZE(_mm256_shuffle_ps(x, y, 0x88), _mm256_unpacklo_pd(x, y));
}

LW_INLINE vfloat separate(vfloat a, vfloat b, vfloat *odd)
{
    return separate_halves(_mm256_permute2x128_si256(v_bits(a), v_bits(b), 0x20),
                           _mm256_permute2x128_si256(v_bits(a), v_bits(b), 0x31), odd);
}

LW_INLINE vfloat interleave(vfloat even, vfloat odd, vfloat *second)
{
    vint low = v_bits(FLOAT_OP(unpacklo)(even, odd)), high = v_bits(FLOAT_OP(unpackhi)(even, odd));
    *second = v_from_bits(_mm256_permute2x128_si256(low, high, 0x31));
    return v_from_bits(_mm256_permute2x128_si256(low, high, 0x20));
}
#elif LW_ISA_IS(avx512)
/* Lane i takes lane from[i] of a and b together. */
LW_INLINE vfloat pick_lanes(vfloat a, vfloat b, vint from)
{
    return LW_BY_SIZE(_mm512_permutex2var_ps, _mm512_permutex2var_pd)(a, from, b);
}

LW_INLINE vfloat separate(vfloat a, vfloat b, vfloat *odd)
{
    vint even = vi_shl(vi_lane_numbers(), 1);
    *odd = pick_lanes(a, b, vi_add(even, vi_splat(1)));
    return pick_lanes(a, b, even);
}

LW_INLINE vfloat interleave(vfloat even, vfloat odd, vfloat *second)
{
    vint lane = vi_lane_numbers();
    vint from = vi_or(vi_shr(lane, 1), vi_shl(vi_and(lane, vi_splat(1)), LW_BY_SIZE(4, 3)));
    *second = pick_lanes(even, odd, vi_add(from, vi_splat(V_LANES / 2)));
    return pick_lanes(even, odd, from);
}
#elif LW_ISA_IS(neon) || LW_ISA_IS(sve)
#if LW_ISA_IS(neon)
#define PERMUTE(name) FLOAT_OP(name)
#else
#define PERMUTE(name) sv##name
#endif

LW_INLINE vfloat separate(vfloat a, vfloat b, vfloat *odd)
{
    *odd = PERMUTE(uzp2)(a, b);
    return PERMUTE(uzp1)(a, b);
}

LW_INLINE vfloat interleave(vfloat even, vfloat odd, vfloat *second)
{
    *second = PERMUTE(zip2)(even, odd);
    return PERMUTE(zip1)(even, odd);
}
#else
LW_INLINE vfloat separate(vfloat a, vfloat b, vfloat *odd)
{
    *odd = b;
    return a;
}

LW_INLINE vfloat interleave(vfloat even, vfloat odd, vfloat *second) { return separate(even, odd, second); }
#endif

LW_INLINE vfloat v_load_pairs(const void *p, size_t count, vfloat *odd)
{
#if LW_ISA_IS(avx2)
    const __m128i *parts = p;
    if (count == V_LANES)
        return separate_halves(_mm256_loadu2_m128i(parts + 2, parts),
                               _mm256_loadu2_m128i(parts + 3, parts + 1), odd);
#endif
    if (2 * count <= V_LANES)
        return separate(v_load_first(p, 2 * count), v_splat(0), odd);
    return separate(v_load_whole(p), v_load_first((const lw_real *)p + V_LANES, 2 * count - V_LANES), odd);
}

LW_INLINE void v_store_pairs(void *p, vfloat even, vfloat odd, size_t count)
{
    vfloat second, first = interleave(even, odd, &second);
    if (2 * count <= V_LANES) {
        vi_store(p, v_bits(first), 2 * count);
    } else {
        v_store_whole(p, first);
        vi_store((lw_real *)p + V_LANES, v_bits(second), 2 * count - V_LANES);
    }
}

LW_INLINE vfloat v_reverse(vfloat x)
{
#if LW_ISA_IS(sve)
    return svrev(x);
#else
    return V_LANES > 1 ? v_from_bits(vi_swap_lanes(v_bits(x), V_LANES - 1)) : x;
#endif
}
