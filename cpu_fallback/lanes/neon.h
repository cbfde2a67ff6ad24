/* The lane vocabulary in AArch64 NEON. Tails are padded. */
#pragma once
#include "common.h"
#include <arm_neon.h>

#if LW_LANE_BITS == 32
typedef float32x4_t vfloat;
typedef uint32x4_t vint;
typedef int32x4_t vsigned;
#define FLOAT_OP(name) v##name##q_f32
#define INT_OP(name) v##name##q_s32
#define UINT_OP(name) v##name##q_u32
#else
typedef float64x2_t vfloat;
typedef uint64x2_t vint;
typedef int64x2_t vsigned;
#define FLOAT_OP(name) v##name##q_f64
#define INT_OP(name) v##name##q_s64
#define UINT_OP(name) v##name##q_u64
#endif
typedef vint vmask; /* all ones or all zeros in each lane */
#define V_LANES ((size_t)128 / LW_LANE_BITS)

LW_INLINE vint v_bits(vfloat x) { return (vint)x; }
LW_INLINE vfloat v_from_bits(vint bits) { return (vfloat)bits; }
LW_INLINE vfloat v_splat(lw_real c) { return LW_BY_SIZE(vdupq_n_f32, vdupq_n_f64)(c); }
LW_INLINE vint vi_splat(lw_word c) { return LW_BY_SIZE(vdupq_n_u32, vdupq_n_u64)(c); }

LW_INLINE vfloat v_add(vfloat a, vfloat b) { return FLOAT_OP(add)(a, b); }
LW_INLINE vfloat v_sub(vfloat a, vfloat b) { return FLOAT_OP(sub)(a, b); }
LW_INLINE vfloat v_mul(vfloat a, vfloat b) { return FLOAT_OP(mul)(a, b); }
LW_INLINE vfloat v_div(vfloat a, vfloat b) { return FLOAT_OP(div)(a, b); }
LW_INLINE vfloat v_sqrt(vfloat x) { return FLOAT_OP(sqrt)(x); }
LW_INLINE vfloat v_neg(vfloat x) { return FLOAT_OP(neg)(x); }
LW_INLINE vfloat v_abs(vfloat x) { return FLOAT_OP(abs)(x); }
LW_INLINE vfloat v_fma(vfloat a, vfloat b, vfloat c) { return FLOAT_OP(fma)(c, a, b); }
LW_INLINE vfloat v_fms(vfloat a, vfloat b, vfloat c) { return FLOAT_OP(fma)(v_neg(c), a, b); }
LW_INLINE vfloat v_fnma(vfloat a, vfloat b, vfloat c) { return FLOAT_OP(fms)(c, a, b); }
LW_INLINE vfloat v_round(vfloat x) { return FLOAT_OP(rndn)(x); }
LW_INLINE vfloat v_floor(vfloat x) { return FLOAT_OP(rndm)(x); }
LW_INLINE vfloat v_ceil(vfloat x) { return FLOAT_OP(rndp)(x); }
LW_INLINE vfloat v_trunc(vfloat x) { return FLOAT_OP(rnd)(x); }
LW_INLINE vmask v_less(vfloat a, vfloat b) { return FLOAT_OP(clt)(a, b); }
LW_INLINE vmask v_less_equal(vfloat a, vfloat b) { return FLOAT_OP(cle)(a, b); }
LW_INLINE vmask v_equal(vfloat a, vfloat b) { return FLOAT_OP(ceq)(a, b); }
LW_INLINE vmask v_is_nan(vfloat x) { return ~v_equal(x, x); }
LW_INLINE vmask v_either_is_nan(vfloat a, vfloat b) { return ~(v_equal(a, a) & v_equal(b, b)); }
LW_INLINE vfloat v_select(vmask m, vfloat a, vfloat b) { return FLOAT_OP(bsl)(m, a, b); }
LW_INLINE vfloat v_canonical(vfloat x) { return v_select(v_equal(x, x), x, v_splat(LW_CANONICAL_NAN)); }
LW_INLINE vint v_to_int(vfloat x) { return (vint)LW_BY_SIZE(vcvtq_s32_f32, vcvtq_s64_f64)(x); }
LW_INLINE vfloat v_from_int(vint x) { return LW_BY_SIZE(vcvtq_f32_s32, vcvtq_f64_s64)((vsigned)x); }

/* FMIN and FMAX treat NaN and opposite zeros in another way. */
LW_INLINE vfloat v_min(vfloat a, vfloat b) { return v_select(v_less(a, b), a, b); }
LW_INLINE vfloat v_max(vfloat a, vfloat b) { return v_select(v_less(b, a), a, b); }

LW_INLINE vint vi_add(vint a, vint b) { return a + b; }
LW_INLINE vint vi_sub(vint a, vint b) { return a - b; }
LW_INLINE vint vi_mul(vint a, vint b) { return a * b; }
#if LW_LANE_BITS == 32
LW_INLINE vint vu_mul_high(vint a, vint b)
{
    return vuzp2q_u32((vint)vmull_u32(vget_low_u32(a), vget_low_u32(b)), (vint)vmull_high_u32(a, b));
}
#endif
LW_INLINE vint vi_and(vint a, vint b) { return a & b; }
LW_INLINE vint vi_or(vint a, vint b) { return a | b; }
LW_INLINE vint vi_xor(vint a, vint b) { return a ^ b; }
LW_INLINE vint vi_and_not(vint a, vint b) { return a & ~b; }
LW_INLINE vint vi_shl(vint x, int n) { return x << n; }
LW_INLINE vint vi_shr(vint x, int n) { return x >> n; }
LW_INLINE vint vi_sar(vint x, int n) { return (vint)((vsigned)x >> n); }
LW_INLINE vint vi_shl_by(vint x, vint n) { return UINT_OP(shl)(x, (vsigned)n); }
LW_INLINE vint vi_shr_by(vint x, vint n) { return UINT_OP(shl)(x, (vsigned)-n); }
LW_INLINE vint vi_sar_by(vint x, vint n) { return (vint)INT_OP(shl)((vsigned)x, (vsigned)-n); }
LW_INLINE vmask vi_equal(vint a, vint b) { return UINT_OP(ceq)(a, b); }
LW_INLINE vmask vi_less(vint a, vint b) { return INT_OP(clt)((vsigned)a, (vsigned)b); }
LW_INLINE vmask vu_less(vint a, vint b) { return UINT_OP(clt)(a, b); }
LW_INLINE vint vi_select(vmask m, vint a, vint b) { return UINT_OP(bsl)(m, a, b); }

LW_INLINE vmask vm_and(vmask a, vmask b) { return a & b; }
LW_INLINE vmask vm_or(vmask a, vmask b) { return a | b; }
LW_INLINE vmask vm_not(vmask m) { return ~m; }

/* One pairwise step fits the answer in a general register, and is faster than a step across all lanes. */
LW_INLINE bool vm_any(vmask m) { return ((uint64x2_t)vpmaxq_u32((uint32x4_t)m, (uint32x4_t)m))[0] != 0; }
LW_INLINE bool vm_all(vmask m)
{
    return ((uint64x2_t)vpminq_u32((uint32x4_t)m, (uint32x4_t)m))[0] == UINT64_MAX;
}

LW_INLINE vint vi_load(const void *p, size_t count, vint fill)
{
    memcpy(&fill, p, count * sizeof(lw_word));
    return fill;
}

LW_INLINE void vi_store(void *p, vint x, size_t count) { memcpy(p, &x, count * sizeof(lw_word)); }

/* Arm cores notice a run of whole-line stores by themselves, and stop allocating for it. */
LW_INLINE void vi_stream(void *p, vint x) { vi_store(p, x, V_LANES); }
LW_INLINE void v_stream_fence(void) {}

LW_INLINE vint vi_lane_numbers(void) { return LW_BY_SIZE(((vint){0, 1, 2, 3}), ((vint){0, 1})); }

LW_INLINE vint vi_swap_lanes(vint x, size_t n)
{
    const uint8x16_t bytes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return (vint)vqtbl1q_u8((uint8x16_t)x, veorq_u8(bytes, vdupq_n_u8((uint8_t)(n * sizeof(lw_word)))));
}

LW_INLINE vint vi_shift_down(vint x, size_t n)
{
    uint8x16_t bytes = (uint8x16_t)x;
    return (vint)(n * sizeof(lw_word) == 8 ? vextq_u8(bytes, bytes, 8) : vextq_u8(bytes, bytes, 4));
}

/* Up to half a register of elements that are narrower than a lane. */
LW_INLINE uint64x1_t load_narrow(const void *p, size_t bytes)
{
    uint64_t packed = 0;
    memcpy(&packed, p, bytes);
    return vcreate_u64(packed);
}

LW_INLINE void store_narrow(void *p, uint64x1_t packed, size_t bytes) { memcpy(p, &packed, bytes); }

#if LW_LANE_BITS == 32
LW_INLINE vint vi_unzip(vint a, vint b, vint *odd)
{
    *odd = vuzp2q_u32(a, b);
    return vuzp1q_u32(a, b);
}

LW_INLINE vint vi_zip(vint even, vint odd, vint *b)
{
    *b = vzip2q_u32(even, odd);
    return vzip1q_u32(even, odd);
}

LW_INLINE vint vi_min(vint a, vint b) { return (vint)vminq_s32((vsigned)a, (vsigned)b); }
LW_INLINE vint vi_max(vint a, vint b) { return (vint)vmaxq_s32((vsigned)a, (vsigned)b); }
LW_INLINE vint vu_min(vint a, vint b) { return vminq_u32(a, b); }
LW_INLINE vint vu_max(vint a, vint b) { return vmaxq_u32(a, b); }

/* A quotient of 32-bit integers is never close enough to an integer for f64 to round across it. */
LW_INLINE vint divide_widened(int64x2_t a_low, int64x2_t a_high, int64x2_t b_low, int64x2_t b_high)
{
    int64x2_t low = vcvtq_s64_f64(vdivq_f64(vcvtq_f64_s64(a_low), vcvtq_f64_s64(b_low)));
    int64x2_t high = vcvtq_s64_f64(vdivq_f64(vcvtq_f64_s64(a_high), vcvtq_f64_s64(b_high)));
    return vuzp1q_u32((vint)low, (vint)high);
}

#define SIGNED_HALVES(x) vmovl_s32(vget_low_s32((vsigned)(x))), vmovl_high_s32((vsigned)(x))
#define UNSIGNED_HALVES(x) (int64x2_t) vmovl_u32(vget_low_u32(x)), (int64x2_t)vmovl_high_u32(x)
LW_INLINE vint vi_div(vint a, vint b) { return divide_widened(SIGNED_HALVES(a), SIGNED_HALVES(b)); }
LW_INLINE vint vu_div(vint a, vint b) { return divide_widened(UNSIGNED_HALVES(a), UNSIGNED_HALVES(b)); }

/* TBL picks bytes from up to four registers. */
LW_INLINE vfloat v_lookup(const lw_real *table, int size, vint i)
{
    i &= vi_splat((lw_word)size - 1);
    uint8x16_t bytes = (uint8x16_t)(i * 0x04040404U + 0x03020100U);
    if (size == 4)
        return (vfloat)vqtbl1q_u8(vld1q_u8((const uint8_t *)table), bytes);
    if (size == 8)
        return (vfloat)vqtbl2q_u8(vld1q_u8_x2((const uint8_t *)table), bytes);
    if (size == 16)
        return (vfloat)vqtbl4q_u8(vld1q_u8_x4((const uint8_t *)table), bytes);
    return (vfloat){table[i[0]], table[i[1]], table[i[2]], table[i[3]]};
}

LW_INLINE vint vi_load_i8(const void *p, size_t count)
{
    return (vint)vmovl_s16(vget_low_s16(vmovl_s8((int8x8_t)load_narrow(p, count))));
}
LW_INLINE vint vi_load_u8(const void *p, size_t count)
{
    return vmovl_u16(vget_low_u16(vmovl_u8((uint8x8_t)load_narrow(p, count))));
}
LW_INLINE vint vi_load_i16(const void *p, size_t count)
{
    return (vint)vmovl_s16((int16x4_t)load_narrow(p, 2 * count));
}
LW_INLINE vint vi_load_u16(const void *p, size_t count)
{
    return vmovl_u16((uint16x4_t)load_narrow(p, 2 * count));
}
LW_INLINE void vi_store_16(void *p, vint x, size_t count)
{
    store_narrow(p, (uint64x1_t)vmovn_u32(x), 2 * count);
}
LW_INLINE void vi_store_8(void *p, vint x, size_t count)
{
    store_narrow(p, (uint64x1_t)vmovn_u16(vuzp1q_u16((uint16x8_t)x, (uint16x8_t)x)), count);
}

#define LW_LANES_CONVERT_F16
LW_INLINE vfloat v_load_f16(const void *p, size_t count)
{
    return vcvt_f32_f16((float16x4_t)load_narrow(p, 2 * count));
}
LW_INLINE void v_store_f16(void *p, vfloat x, size_t count)
{
    store_narrow(p, (uint64x1_t)vcvt_f16_f32(x), 2 * count);
}
#else
LW_INLINE vint vi_min(vint a, vint b) { return vi_select(vi_less(a, b), a, b); }
LW_INLINE vint vi_max(vint a, vint b) { return vi_select(vi_less(a, b), b, a); }
LW_INLINE vint vu_min(vint a, vint b) { return vi_select(vu_less(a, b), a, b); }
LW_INLINE vint vu_max(vint a, vint b) { return vi_select(vu_less(a, b), b, a); }

LW_INLINE vfloat v_lookup(const lw_real *table, int size, vint i)
{
    lw_word last = (lw_word)size - 1;
    return (vfloat){table[i[0] & last], table[i[1] & last]};
}

#define LW_LANES_LOOKUP_PAIR
LW_INLINE vfloat v_lookup_pair(const double *table, int size, vint i, vfloat *second)
{
    lw_word last = (lw_word)size - 1;
    vfloat low = vld1q_f64(table + 2 * (i[0] & last)), high = vld1q_f64(table + 2 * (i[1] & last));
    *second = vzip2q_f64(low, high);
    return vzip1q_f64(low, high);
}

LW_INLINE vint vi_load_i32(const void *p, size_t count)
{
    return (vint)vmovl_s32((int32x2_t)load_narrow(p, 4 * count));
}
LW_INLINE vint vi_load_u32(const void *p, size_t count)
{
    return vmovl_u32((uint32x2_t)load_narrow(p, 4 * count));
}
LW_INLINE vfloat v_load_f32(const void *p, size_t count)
{
    return vcvt_f64_f32((float32x2_t)load_narrow(p, 4 * count));
}
LW_INLINE void vi_store_32(void *p, vint x, size_t count)
{
    store_narrow(p, (uint64x1_t)vmovn_u64(x), 4 * count);
}
LW_INLINE void v_store_f32(void *p, vfloat x, size_t count)
{
    store_narrow(p, (uint64x1_t)vcvt_f32_f64(x), 4 * count);
}
#endif

#include "emulated.h"
