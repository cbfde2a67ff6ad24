/* The lane vocabulary in AVX-512 F, DQ, BW and VL. Tails are masked. */
#pragma once
#include "common.h"
#include <immintrin.h>

#if LW_LANE_BITS == 32
typedef __m512 vfloat;
typedef __mmask16 vmask;
#define FLOAT_OP(name) _mm512_##name##_ps
#define INT_OP(name) _mm512_##name##_epi32
#define UINT_OP(name) _mm512_##name##_epu32
#define INT_TEST(name) _mm512_##name##_epi32_mask
#define MASK_OP(name) _##name##_mask16
#else
typedef __m512d vfloat;
typedef __mmask8 vmask;
#define FLOAT_OP(name) _mm512_##name##_pd
#define INT_OP(name) _mm512_##name##_epi64
#define UINT_OP(name) _mm512_##name##_epu64
#define INT_TEST(name) _mm512_##name##_epi64_mask
#define MASK_OP(name) _##name##_mask8
#endif
typedef __m512i vint;
#define V_LANES ((size_t)512 / LW_LANE_BITS)
#define COMPARE(a, b, how) LW_BY_SIZE(_mm512_cmp_ps_mask, _mm512_cmp_pd_mask)(a, b, how)
#define TO_INTEGER(x, how) FLOAT_OP(roundscale)(x, (how) | _MM_FROUND_NO_EXC)

LW_INLINE vint v_bits(vfloat x) { return (vint)x; }
LW_INLINE vfloat v_from_bits(vint bits) { return (vfloat)bits; }
LW_INLINE vfloat v_splat(lw_real c) { return FLOAT_OP(set1)(c); }
LW_INLINE vint vi_splat(lw_word c) { return INT_OP(set1)((lw_signed_word)c); }

LW_INLINE vfloat v_add(vfloat a, vfloat b) { return FLOAT_OP(add)(a, b); }
LW_INLINE vfloat v_sub(vfloat a, vfloat b) { return FLOAT_OP(sub)(a, b); }
LW_INLINE vfloat v_mul(vfloat a, vfloat b) { return FLOAT_OP(mul)(a, b); }
LW_INLINE vfloat v_div(vfloat a, vfloat b) { return FLOAT_OP(div)(a, b); }
LW_INLINE vfloat v_sqrt(vfloat x) { return FLOAT_OP(sqrt)(x); }
LW_INLINE vfloat v_fma(vfloat a, vfloat b, vfloat c) { return FLOAT_OP(fmadd)(a, b, c); }
LW_INLINE vfloat v_fms(vfloat a, vfloat b, vfloat c) { return FLOAT_OP(fmsub)(a, b, c); }
LW_INLINE vfloat v_fnma(vfloat a, vfloat b, vfloat c) { return FLOAT_OP(fnmadd)(a, b, c); }
LW_INLINE vfloat v_neg(vfloat x) { return FLOAT_OP(xor)(x, v_splat(-0.0f)); }
LW_INLINE vfloat v_abs(vfloat x) { return FLOAT_OP(abs)(x); }
LW_INLINE vfloat v_round(vfloat x) { return TO_INTEGER(x, _MM_FROUND_TO_NEAREST_INT); }
LW_INLINE vfloat v_floor(vfloat x) { return TO_INTEGER(x, _MM_FROUND_TO_NEG_INF); }
LW_INLINE vfloat v_ceil(vfloat x) { return TO_INTEGER(x, _MM_FROUND_TO_POS_INF); }
LW_INLINE vfloat v_trunc(vfloat x) { return TO_INTEGER(x, _MM_FROUND_TO_ZERO); }
LW_INLINE vfloat v_min(vfloat a, vfloat b) { return FLOAT_OP(min)(a, b); }
LW_INLINE vfloat v_max(vfloat a, vfloat b) { return FLOAT_OP(max)(a, b); }
LW_INLINE vmask v_less(vfloat a, vfloat b) { return COMPARE(a, b, _CMP_LT_OQ); }
LW_INLINE vmask v_less_equal(vfloat a, vfloat b) { return COMPARE(a, b, _CMP_LE_OQ); }
LW_INLINE vmask v_equal(vfloat a, vfloat b) { return COMPARE(a, b, _CMP_EQ_OQ); }
LW_INLINE vmask v_is_nan(vfloat x) { return COMPARE(x, x, _CMP_UNORD_Q); }
LW_INLINE vmask v_either_is_nan(vfloat a, vfloat b) { return COMPARE(a, b, _CMP_UNORD_Q); }
LW_INLINE vfloat v_select(vmask m, vfloat a, vfloat b) { return FLOAT_OP(mask_blend)(m, b, a); }
LW_INLINE vfloat v_canonical(vfloat x) { return v_select(v_is_nan(x), v_splat(LW_CANONICAL_NAN), x); }
LW_INLINE vint v_to_int(vfloat x) { return LW_BY_SIZE(_mm512_cvttps_epi32, _mm512_cvttpd_epi64)(x); }
LW_INLINE vfloat v_from_int(vint x) { return LW_BY_SIZE(_mm512_cvtepi32_ps, _mm512_cvtepi64_pd)(x); }

LW_INLINE vint vi_add(vint a, vint b) { return INT_OP(add)(a, b); }
LW_INLINE vint vi_sub(vint a, vint b) { return INT_OP(sub)(a, b); }
LW_INLINE vint vi_mul(vint a, vint b) { return INT_OP(mullo)(a, b); }
#if LW_LANE_BITS == 32
LW_INLINE vint vu_mul_high(vint a, vint b)
{
    vint odd = _mm512_mul_epu32(_mm512_srli_epi64(a, 32), _mm512_srli_epi64(b, 32));
    return _mm512_mask_blend_epi32(0xaaaa, _mm512_srli_epi64(_mm512_mul_epu32(a, b), 32), odd);
}
#endif
LW_INLINE vint vi_and(vint a, vint b) { return INT_OP(and)(a, b); }
LW_INLINE vint vi_or(vint a, vint b) { return INT_OP(or)(a, b); }
LW_INLINE vint vi_xor(vint a, vint b) { return INT_OP(xor)(a, b); }
LW_INLINE vint vi_and_not(vint a, vint b) { return INT_OP(andnot)(b, a); }
LW_INLINE vint vi_shl(vint x, int n) { return INT_OP(slli)(x, (unsigned)n); }
LW_INLINE vint vi_shr(vint x, int n) { return INT_OP(srli)(x, (unsigned)n); }
LW_INLINE vint vi_sar(vint x, int n) { return INT_OP(srai)(x, (unsigned)n); }
LW_INLINE vint vi_shl_by(vint x, vint n) { return INT_OP(sllv)(x, n); }
LW_INLINE vint vi_shr_by(vint x, vint n) { return INT_OP(srlv)(x, n); }
LW_INLINE vint vi_sar_by(vint x, vint n) { return INT_OP(srav)(x, n); }
LW_INLINE vmask vi_equal(vint a, vint b) { return INT_TEST(cmpeq)(a, b); }
LW_INLINE vmask vi_less(vint a, vint b) { return INT_TEST(cmplt)(a, b); }
LW_INLINE vmask vu_less(vint a, vint b)
{
    return LW_BY_SIZE(_mm512_cmplt_epu32_mask, _mm512_cmplt_epu64_mask)(a, b);
}
LW_INLINE vint vi_select(vmask m, vint a, vint b) { return INT_OP(mask_blend)(m, b, a); }
LW_INLINE vint vi_min(vint a, vint b) { return INT_OP(min)(a, b); }
LW_INLINE vint vi_max(vint a, vint b) { return INT_OP(max)(a, b); }
LW_INLINE vint vu_min(vint a, vint b) { return UINT_OP(min)(a, b); }
LW_INLINE vint vu_max(vint a, vint b) { return UINT_OP(max)(a, b); }

LW_INLINE vmask vm_and(vmask a, vmask b) { return MASK_OP(kand)(a, b); }
LW_INLINE vmask vm_or(vmask a, vmask b) { return MASK_OP(kor)(a, b); }
LW_INLINE vmask vm_not(vmask m) { return MASK_OP(knot)(m); }
LW_INLINE bool vm_any(vmask m) { return !LW_BY_SIZE(_kortestz_mask16_u8, _kortestz_mask8_u8)(m, m); }
LW_INLINE bool vm_all(vmask m) { return LW_BY_SIZE(_kortestc_mask16_u8, _kortestc_mask8_u8)(m, m); }

LW_INLINE vfloat lookup_two_registers(const lw_real *table, vint i)
{
    return FLOAT_OP(permutex2var)(FLOAT_OP(loadu)(table), i, FLOAT_OP(loadu)(table + V_LANES));
}

LW_INLINE vfloat v_lookup(const lw_real *table, int size, vint i)
{
    size_t bytes = (size_t)size * sizeof *table;
    if (bytes == 16)
        return FLOAT_OP(permutexvar)(i, (vfloat)_mm512_broadcast_i32x4(_mm_loadu_si128((const void *)table)));
    if (bytes == 32)
        return FLOAT_OP(permutexvar)(i,
                                     (vfloat)_mm512_broadcast_i64x4(_mm256_loadu_si256((const void *)table)));
    if (bytes == 64)
        return FLOAT_OP(permutexvar)(i, FLOAT_OP(loadu)(table));
    if (bytes == 128)
        return lookup_two_registers(table, i);
    if (bytes == 256)
        return v_select(INT_TEST(test)(i, vi_splat(2 * V_LANES)),
                        lookup_two_registers(table + 2 * V_LANES, i), lookup_two_registers(table, i));
    vint wrapped = vi_and(i, vi_splat((lw_word)size - 1));
    return LW_BY_SIZE(_mm512_i32gather_ps, _mm512_i64gather_pd)(wrapped, table, sizeof *table);
}

LW_INLINE vmask first_lanes(size_t count) { return (vmask)(((uint64_t)1 << count) - 1); }

LW_INLINE vint vi_load(const void *p, size_t count, vint fill)
{
    return count == V_LANES ? _mm512_loadu_si512(p) : INT_OP(mask_loadu)(fill, first_lanes(count), p);
}

LW_INLINE void vi_store(void *p, vint x, size_t count)
{
    if (count == V_LANES)
        _mm512_storeu_si512(p, x);
    else
        INT_OP(mask_storeu)(p, first_lanes(count), x);
}

LW_INLINE void vi_stream(void *p, vint x) { _mm512_stream_si512(p, x); }
LW_INLINE void v_stream_fence(void) { _mm_sfence(); }

LW_INLINE vint vi_lane_numbers(void)
{
    return LW_BY_SIZE(_mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0),
                      _mm512_set_epi64(7, 6, 5, 4, 3, 2, 1, 0));
}

LW_INLINE vint vi_swap_lanes(vint x, size_t n)
{
    return INT_OP(permutexvar)(vi_xor(vi_lane_numbers(), vi_splat((lw_word)n)), x);
}

LW_INLINE vint vi_shift_down(vint x, size_t n)
{
    switch (n * sizeof(lw_word)) {
    case 32:
        return _mm512_castsi256_si512(_mm512_extracti64x4_epi64(x, 1));
    case 16:
        return _mm512_castsi128_si512(_mm512_extracti32x4_epi32(x, 1));
    case 8:
        return _mm512_bsrli_epi128(x, 8);
    default:
        return _mm512_bsrli_epi128(x, 4);
    }
}

/* Half a register of elements that are half the size of a lane. */
LW_INLINE __m256i load_halves(const void *p, size_t count)
{
    if (count == V_LANES)
        return _mm256_loadu_si256(p);
    return LW_BY_SIZE(_mm256_maskz_loadu_epi16, _mm256_maskz_loadu_epi32)(first_lanes(count), p);
}

LW_INLINE void store_halves(void *p, __m256i x, size_t count)
{
    if (count == V_LANES)
        _mm256_storeu_si256(p, x);
    else
        LW_BY_SIZE(_mm256_mask_storeu_epi16, _mm256_mask_storeu_epi32)(p, first_lanes(count), x);
}

#if LW_LANE_BITS == 32
#define LW_LANES_ROTATE
LW_INLINE vint vi_rotate(vint x, int n) { return _mm512_rolv_epi32(x, vi_splat((lw_word)n)); }

LW_INLINE vint vi_unzip(vint a, vint b, vint *odd)
{
    *odd = v_bits(_mm512_shuffle_ps(v_from_bits(a), v_from_bits(b), 0xdd));
    return v_bits(_mm512_shuffle_ps(v_from_bits(a), v_from_bits(b), 0x88));
}

LW_INLINE vint vi_zip(vint even, vint odd, vint *b)
{
    *b = _mm512_unpackhi_epi32(even, odd);
    return _mm512_unpacklo_epi32(even, odd);
}

LW_INLINE __m128i load_bytes(const void *p, size_t count)
{
    return count == V_LANES ? _mm_loadu_si128(p) : _mm_maskz_loadu_epi8(first_lanes(count), p);
}

LW_INLINE void vi_store_8(void *p, vint x, size_t count)
{
    if (count == V_LANES)
        _mm_storeu_si128(p, _mm512_cvtepi32_epi8(x));
    else
        _mm_mask_storeu_epi8(p, first_lanes(count), _mm512_cvtepi32_epi8(x));
}

LW_INLINE vint vi_load_i8(const void *p, size_t count) { return _mm512_cvtepi8_epi32(load_bytes(p, count)); }
LW_INLINE vint vi_load_u8(const void *p, size_t count) { return _mm512_cvtepu8_epi32(load_bytes(p, count)); }
LW_INLINE vint vi_load_i16(const void *p, size_t count)
{
    return _mm512_cvtepi16_epi32(load_halves(p, count));
}
LW_INLINE vint vi_load_u16(const void *p, size_t count)
{
    return _mm512_cvtepu16_epi32(load_halves(p, count));
}
LW_INLINE void vi_store_16(void *p, vint x, size_t count)
{
    store_halves(p, _mm512_cvtepi32_epi16(x), count);
}

#define LW_LANES_CONVERT_F16
LW_INLINE vfloat v_load_f16(const void *p, size_t count) { return _mm512_cvtph_ps(load_halves(p, count)); }
LW_INLINE void v_store_f16(void *p, vfloat x, size_t count)
{
    store_halves(p, _mm512_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT), count);
}

/* A quotient of 32-bit integers is never close enough to an integer for f64 to round across it. */
#define DEFINE_DIVISION(name, widen, narrow)                                                               \
    LW_INLINE vint name(vint a, vint b)                                                                    \
    {                                                                                                      \
        __m512d low = _mm512_div_pd(widen(_mm512_castsi512_si256(a)), widen(_mm512_castsi512_si256(b)));   \
        __m512d high =                                                                                     \
            _mm512_div_pd(widen(_mm512_extracti64x4_epi64(a, 1)), widen(_mm512_extracti64x4_epi64(b, 1))); \
        return _mm512_inserti64x4(_mm512_castsi256_si512(narrow(low)), narrow(high), 1);                   \
    }
DEFINE_DIVISION(vi_div, _mm512_cvtepi32_pd, _mm512_cvttpd_epi32)
DEFINE_DIVISION(vu_div, _mm512_cvtepu32_pd, _mm512_cvttpd_epu32)
#else
/* The table is constant, so the compiler separates its columns while it compiles. */
#define LW_LANES_LOOKUP_PAIR
LW_INLINE vfloat v_lookup_pair(const double *table, int size, vint i, vfloat *second)
{
    double firsts[32], seconds[32];
    LW_UNROLL
    for (size_t k = 0; k < (size_t)size; k++) {
        firsts[k] = table[2 * k];
        seconds[k] = table[2 * k + 1];
    }
    *second = v_lookup(seconds, size, i);
    return v_lookup(firsts, size, i);
}

LW_INLINE vint vi_load_i32(const void *p, size_t count)
{
    return _mm512_cvtepi32_epi64(load_halves(p, count));
}
LW_INLINE vint vi_load_u32(const void *p, size_t count)
{
    return _mm512_cvtepu32_epi64(load_halves(p, count));
}
LW_INLINE vfloat v_load_f32(const void *p, size_t count)
{
    return _mm512_cvtps_pd((__m256)load_halves(p, count));
}
LW_INLINE void vi_store_32(void *p, vint x, size_t count)
{
    store_halves(p, _mm512_cvtepi64_epi32(x), count);
}
LW_INLINE void v_store_f32(void *p, vfloat x, size_t count)
{
    store_halves(p, (__m256i)_mm512_cvtpd_ps(x), count);
}
#endif

#include "emulated.h"
