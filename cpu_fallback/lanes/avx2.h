/* The lane vocabulary in AVX2, FMA and F16C. Tails of whole lanes are masked, and narrower ones padded. */
#pragma once
#include "common.h"
#include <immintrin.h>

#if LW_LANE_BITS == 32
typedef __m256 vfloat;
#define FLOAT_OP(name) _mm256_##name##_ps
#define INT_OP(name) _mm256_##name##_epi32
#else
typedef __m256d vfloat;
#define FLOAT_OP(name) _mm256_##name##_pd
#define INT_OP(name) _mm256_##name##_epi64
#endif
typedef __m256i vint;
typedef vfloat vmask; /* all ones or all zeros in each lane */
#define V_LANES ((size_t)256 / LW_LANE_BITS)
#define TOP_BIT ((lw_word)1 << (LW_LANE_BITS - 1))
#define TO_INTEGER(x, how) LW_BY_SIZE(_mm256_round_ps, _mm256_round_pd)(x, (how) | _MM_FROUND_NO_EXC)
#define COMPARE(a, b, how) LW_BY_SIZE(_mm256_cmp_ps, _mm256_cmp_pd)(a, b, how)

LW_INLINE vint v_bits(vfloat x) { return (vint)x; }
LW_INLINE vfloat v_from_bits(vint bits) { return (vfloat)bits; }
LW_INLINE vfloat v_splat(lw_real c) { return FLOAT_OP(set1)(c); }
LW_INLINE vint vi_splat(lw_word c)
{
    return LW_BY_SIZE(_mm256_set1_epi32, _mm256_set1_epi64x)((lw_signed_word)c);
}

LW_INLINE vfloat v_add(vfloat a, vfloat b) { return FLOAT_OP(add)(a, b); }
LW_INLINE vfloat v_sub(vfloat a, vfloat b) { return FLOAT_OP(sub)(a, b); }
LW_INLINE vfloat v_mul(vfloat a, vfloat b) { return FLOAT_OP(mul)(a, b); }
LW_INLINE vfloat v_div(vfloat a, vfloat b) { return FLOAT_OP(div)(a, b); }
LW_INLINE vfloat v_sqrt(vfloat x) { return FLOAT_OP(sqrt)(x); }
LW_INLINE vfloat v_fma(vfloat a, vfloat b, vfloat c) { return FLOAT_OP(fmadd)(a, b, c); }
LW_INLINE vfloat v_fms(vfloat a, vfloat b, vfloat c) { return FLOAT_OP(fmsub)(a, b, c); }
LW_INLINE vfloat v_fnma(vfloat a, vfloat b, vfloat c) { return FLOAT_OP(fnmadd)(a, b, c); }
LW_INLINE vfloat v_neg(vfloat x) { return FLOAT_OP(xor)(x, v_splat(-0.0f)); }
LW_INLINE vfloat v_abs(vfloat x) { return FLOAT_OP(andnot)(v_splat(-0.0f), x); }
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
LW_INLINE vfloat v_select(vmask m, vfloat a, vfloat b) { return FLOAT_OP(blendv)(b, a, m); }
LW_INLINE vfloat v_canonical(vfloat x) { return v_select(v_is_nan(x), v_splat(LW_CANONICAL_NAN), x); }

LW_INLINE vmask vm_and(vmask a, vmask b) { return FLOAT_OP(and)(a, b); }
LW_INLINE vmask vm_or(vmask a, vmask b) { return FLOAT_OP(or)(a, b); }
LW_INLINE vmask vm_not(vmask m) { return FLOAT_OP(xor)(m, (vmask)_mm256_set1_epi32(-1)); }
LW_INLINE bool vm_any(vmask m) { return FLOAT_OP(movemask)(m) != 0; }
LW_INLINE bool vm_all(vmask m) { return FLOAT_OP(movemask)(m) == (1 << V_LANES) - 1; }

LW_INLINE vint vi_add(vint a, vint b) { return INT_OP(add)(a, b); }
LW_INLINE vint vi_sub(vint a, vint b) { return INT_OP(sub)(a, b); }
LW_INLINE vint vi_and(vint a, vint b) { return _mm256_and_si256(a, b); }
LW_INLINE vint vi_or(vint a, vint b) { return _mm256_or_si256(a, b); }
LW_INLINE vint vi_xor(vint a, vint b) { return _mm256_xor_si256(a, b); }
LW_INLINE vint vi_and_not(vint a, vint b) { return _mm256_andnot_si256(b, a); }
LW_INLINE vint vi_shl(vint x, int n) { return INT_OP(slli)(x, n); }
LW_INLINE vint vi_shr(vint x, int n) { return INT_OP(srli)(x, n); }
LW_INLINE vint vi_shl_by(vint x, vint n) { return INT_OP(sllv)(x, n); }
LW_INLINE vint vi_shr_by(vint x, vint n) { return INT_OP(srlv)(x, n); }
LW_INLINE vmask vi_equal(vint a, vint b) { return (vmask)INT_OP(cmpeq)(a, b); }
LW_INLINE vmask vi_less(vint a, vint b) { return (vmask)INT_OP(cmpgt)(b, a); }
LW_INLINE vint flip_top_bit(vint x) { return vi_xor(x, vi_splat(TOP_BIT)); }
LW_INLINE vmask vu_less(vint a, vint b) { return vi_less(flip_top_bit(a), flip_top_bit(b)); }
LW_INLINE vint vi_select(vmask m, vint a, vint b)
{
    return v_bits(v_select(m, v_from_bits(a), v_from_bits(b)));
}

LW_INLINE vint word_numbers(void) { return _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7); }
LW_INLINE vint vi_lane_numbers(void) { return LW_BY_SIZE(word_numbers(), _mm256_setr_epi64x(0, 1, 2, 3)); }
LW_INLINE vint first_lanes(size_t count)
{
    return INT_OP(cmpgt)(vi_splat((lw_word)count), vi_lane_numbers());
}

LW_INLINE vint vi_swap_lanes(vint x, size_t n)
{
    return _mm256_permutevar8x32_epi32(x,
                                       vi_xor(word_numbers(), _mm256_set1_epi32((int)n * LW_LANE_BITS / 32)));
}

LW_INLINE vint vi_load(const void *p, size_t count, vint fill)
{
    if (count == V_LANES)
        return _mm256_loadu_si256(p);
    return vi_or(INT_OP(maskload)(p, first_lanes(count)), vi_and_not(fill, first_lanes(count)));
}

LW_INLINE void vi_store(void *p, vint x, size_t count)
{
    if (count == V_LANES)
        _mm256_storeu_si256(p, x);
    else
        INT_OP(maskstore)(p, first_lanes(count), x);
}

LW_INLINE void vi_stream(void *p, vint x) { _mm256_stream_si256(p, x); }
LW_INLINE void v_stream_fence(void) { _mm_sfence(); }

LW_INLINE vint vi_shift_down(vint x, size_t n)
{
    switch (n * sizeof(lw_word)) {
    case 16:
        return _mm256_castsi128_si256(_mm256_extracti128_si256(x, 1));
    case 8:
        return _mm256_bsrli_epi128(x, 8);
    default:
        return _mm256_bsrli_epi128(x, 4);
    }
}

LW_INLINE __m128i load_padded(const void *p, size_t bytes)
{
    if (bytes == 8)
        return _mm_loadl_epi64(p);
    __m128i x = _mm_setzero_si128();
    memcpy(&x, p, bytes);
    return x;
}

LW_INLINE void store_first(void *p, __m128i x, size_t bytes) { memcpy(p, &x, bytes); }
LW_INLINE __m128i low_half(vint x) { return _mm256_castsi256_si128(x); }
LW_INLINE __m128i high_half(vint x) { return _mm256_extracti128_si256(x, 1); }

#if LW_LANE_BITS == 32
LW_INLINE vint v_to_int(vfloat x) { return _mm256_cvttps_epi32(x); }
LW_INLINE vfloat v_from_int(vint x) { return _mm256_cvtepi32_ps(x); }
LW_INLINE vint vi_mul(vint a, vint b) { return _mm256_mullo_epi32(a, b); }
LW_INLINE vint vu_mul_high(vint a, vint b)
{
    vint odd = _mm256_mul_epu32(_mm256_srli_epi64(a, 32), _mm256_srli_epi64(b, 32));
    return _mm256_blend_epi32(_mm256_srli_epi64(_mm256_mul_epu32(a, b), 32), odd, 0xaa);
}
LW_INLINE vint vi_sar(vint x, int n) { return _mm256_srai_epi32(x, n); }
LW_INLINE vint vi_sar_by(vint x, vint n) { return _mm256_srav_epi32(x, n); }
LW_INLINE vint vi_min(vint a, vint b) { return _mm256_min_epi32(a, b); }
LW_INLINE vint vi_max(vint a, vint b) { return _mm256_max_epi32(a, b); }
LW_INLINE vint vu_min(vint a, vint b) { return _mm256_min_epu32(a, b); }
LW_INLINE vint vu_max(vint a, vint b) { return _mm256_max_epu32(a, b); }

#define LW_LANES_ROTATE
LW_INLINE vint vi_rotate(vint x, int n)
{
    if (n % 8 != 0)
        return vi_or(vi_shl(x, n), vi_shr(x, 32 - n));
    lw_word from = 0x03020100U << n | 0x03020100U >> (32 - n);
    vint lane_start = _mm256_broadcastsi128_si256(_mm_setr_epi32(0, 0x04040404, 0x08080808, 0x0c0c0c0c));
    return _mm256_shuffle_epi8(x, vi_add(lane_start, vi_splat(from)));
}

LW_INLINE vint vi_unzip(vint a, vint b, vint *odd)
{
    *odd = v_bits(_mm256_shuffle_ps(v_from_bits(a), v_from_bits(b), 0xdd));
    return v_bits(_mm256_shuffle_ps(v_from_bits(a), v_from_bits(b), 0x88));
}

LW_INLINE vint vi_zip(vint even, vint odd, vint *b)
{
    *b = _mm256_unpackhi_epi32(even, odd);
    return _mm256_unpacklo_epi32(even, odd);
}

/* A quotient of 32-bit integers is never close enough to an integer for f64 to round across it. */
LW_INLINE __m128i divide_four(__m128i a, __m128i b)
{
    return _mm256_cvttpd_epi32(_mm256_div_pd(_mm256_cvtepi32_pd(a), _mm256_cvtepi32_pd(b)));
}

LW_INLINE vint vi_div(vint a, vint b)
{
    return _mm256_setr_m128i(divide_four(low_half(a), low_half(b)), divide_four(high_half(a), high_half(b)));
}

/* Half the dividend is a signed number; twice its quotient is short by at most 1. */
LW_INLINE vint vu_div(vint a, vint b)
{
    vint quotient = vi_and_not(vi_shl(vi_div(vi_shr(a, 1), b), 1), vi_sar(b, 31));
    return vi_sub(quotient, v_bits(vm_not(vu_less(vi_sub(a, vi_mul(quotient, b)), b))));
}

LW_INLINE vfloat lookup_8(const float *table, vint i)
{
    return _mm256_permutevar8x32_ps(_mm256_loadu_ps(table), i);
}

/* blendv reads only the top bit, so a shift makes its mask. */
LW_INLINE vfloat lookup_16(const float *table, vint i)
{
    return _mm256_blendv_ps(lookup_8(table, i), lookup_8(table + 8, i), v_from_bits(vi_shl(i, 28)));
}

LW_INLINE vfloat v_lookup(const float *table, int size, vint i)
{
    if (size == 4)
        return _mm256_permutevar_ps(_mm256_broadcast_ps((const void *)table), i);
    if (size == 8)
        return lookup_8(table, i);
    if (size == 16)
        return lookup_16(table, i);
    if (size == 32)
        return _mm256_blendv_ps(lookup_16(table, i), lookup_16(table + 16, i), v_from_bits(vi_shl(i, 27)));
    return _mm256_i32gather_ps(table, vi_and(i, vi_splat((lw_word)size - 1)), 4);
}

LW_INLINE vint vi_load_i8(const void *p, size_t count) { return _mm256_cvtepi8_epi32(load_padded(p, count)); }
LW_INLINE vint vi_load_u8(const void *p, size_t count) { return _mm256_cvtepu8_epi32(load_padded(p, count)); }
LW_INLINE vint vi_load_i16(const void *p, size_t count)
{
    return _mm256_cvtepi16_epi32(load_padded(p, 2 * count));
}
LW_INLINE vint vi_load_u16(const void *p, size_t count)
{
    return _mm256_cvtepu16_epi32(load_padded(p, 2 * count));
}

LW_INLINE void vi_store_8(void *p, vint x, size_t count)
{
    vint bytes = _mm256_shuffle_epi8(x, _mm256_set1_epi32(0x0c080400));
    store_first(p, _mm_unpacklo_epi32(low_half(bytes), high_half(bytes)), count);
}

LW_INLINE void vi_store_16(void *p, vint x, size_t count)
{
    vint halves = _mm256_shuffle_epi8(x, _mm256_set1_epi64x(0x0d0c090805040100));
    store_first(p, low_half(_mm256_permute4x64_epi64(halves, 0x08)), 2 * count);
}

#define LW_LANES_CONVERT_F16
LW_INLINE vfloat v_load_f16(const void *p, size_t count)
{
    return _mm256_cvtph_ps(load_padded(p, 2 * count));
}
LW_INLINE void v_store_f16(void *p, vfloat x, size_t count)
{
    store_first(p, _mm256_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT), 2 * count);
}
#else
LW_INLINE vint multiply_halves(vint a, vint b) { return _mm256_mul_epu32(a, b); }

LW_INLINE vint vi_mul(vint a, vint b)
{
    vint cross = vi_add(multiply_halves(vi_shr(a, 32), b), multiply_halves(a, vi_shr(b, 32)));
    return vi_add(multiply_halves(a, b), vi_shl(cross, 32));
}

LW_INLINE vint vi_sar(vint x, int n) { return vi_sub(vi_shr(flip_top_bit(x), n), vi_splat(TOP_BIT >> n)); }
LW_INLINE vint vi_sar_by(vint x, vint n)
{
    return vi_sub(vi_shr_by(flip_top_bit(x), n), vi_shr_by(vi_splat(TOP_BIT), n));
}
LW_INLINE vint vi_min(vint a, vint b) { return vi_select(vi_less(a, b), a, b); }
LW_INLINE vint vi_max(vint a, vint b) { return vi_select(vi_less(a, b), b, a); }
LW_INLINE vint vu_min(vint a, vint b) { return vi_select(vu_less(a, b), a, b); }
LW_INLINE vint vu_max(vint a, vint b) { return vi_select(vu_less(a, b), b, a); }

/* Shifts the significand into place. A negative count is huge as an unsigned one, and gives 0. */
LW_INLINE vint v_to_int(vfloat x)
{
    vint significand = vi_or(vi_shl(v_bits(x), 11), vi_splat(TOP_BIT));
    vint magnitude = vi_shr_by(significand, vi_sub(vi_splat(1023 + 63), vi_shr(v_bits(v_abs(x)), 52)));
    vint negative = v_bits(vi_less(v_bits(x), vi_splat(0)));
    return vi_sub(vi_xor(magnitude, negative), negative);
}

/* Each half goes into the mantissa of a large constant. Only the last addition rounds. */
LW_INLINE vfloat v_from_int(vint x)
{
    vfloat low = v_from_bits(_mm256_blend_epi32(x, v_bits(v_splat(0x1p52)), 0xaa));
    vfloat high = v_from_bits(vi_xor(vi_shr(x, 32), v_bits(v_splat(0x1p84 + 0x1p63))));
    return v_add(v_sub(high, v_splat(0x1p84 + 0x1p63 + 0x1p52)), low);
}

LW_INLINE vfloat lookup_4(const double *table, vint i)
{
    vint pairs = vi_add(_mm256_shuffle_epi32(vi_add(i, i), 0xa0), vi_splat((lw_word)1 << 32));
    return v_from_bits(_mm256_permutevar8x32_epi32(_mm256_loadu_si256((const void *)table), pairs));
}

/* A load per lane is faster than the gather instruction on AMD, and on Intel with current microcode. */
LW_INLINE vfloat v_lookup(const double *table, int size, vint i)
{
    if (size == 4)
        return lookup_4(table, i);
    if (size == 8)
        return _mm256_blendv_pd(lookup_4(table, i), lookup_4(table + 4, i), v_from_bits(vi_shl(i, 61)));
    vint at = vi_and(i, vi_splat((lw_word)size - 1));
    vfloat low = _mm256_blend_pd(_mm256_broadcast_sd(table + at[0]), _mm256_broadcast_sd(table + at[1]), 2);
    vfloat high = _mm256_blend_pd(_mm256_broadcast_sd(table + at[2]), _mm256_broadcast_sd(table + at[3]), 8);
    return _mm256_blend_pd(low, high, 12);
}

#define LW_LANES_LOOKUP_PAIR
LW_INLINE vfloat v_lookup_pair(const double *table, int size, vint i, vfloat *second)
{
    vint at = vi_and(vi_add(i, i), vi_splat(2 * (lw_word)size - 1));
    vfloat even = _mm256_loadu2_m128d(table + at[2], table + at[0]);
    vfloat odd = _mm256_loadu2_m128d(table + at[3], table + at[1]);
    *second = _mm256_unpackhi_pd(even, odd);
    return _mm256_unpacklo_pd(even, odd);
}

LW_INLINE vint vi_load_i32(const void *p, size_t count)
{
    return _mm256_cvtepi32_epi64(load_padded(p, 4 * count));
}
LW_INLINE vint vi_load_u32(const void *p, size_t count)
{
    return _mm256_cvtepu32_epi64(load_padded(p, 4 * count));
}
LW_INLINE vfloat v_load_f32(const void *p, size_t count)
{
    return _mm256_cvtps_pd((__m128)load_padded(p, 4 * count));
}
LW_INLINE void v_store_f32(void *p, vfloat x, size_t count)
{
    store_first(p, (__m128i)_mm256_cvtpd_ps(x), 4 * count);
}
LW_INLINE void vi_store_32(void *p, vint x, size_t count)
{
    store_first(p, (__m128i)_mm_shuffle_ps((__m128)low_half(x), (__m128)high_half(x), 0x88), 4 * count);
}
#endif

#include "emulated.h"
