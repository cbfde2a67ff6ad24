/* The lane vocabulary in SVE, for any vector length. Tails are predicated. */
#pragma once
#include "common.h"
#include <arm_sve.h>

#if LW_LANE_BITS == 32
typedef svfloat32_t vfloat;
typedef svuint32_t vint;
#define V_LANES ((size_t)svcntw())
#define EVERY svptrue_b32()
#define SIGNED(x) svreinterpret_s32(x)
#else
typedef svfloat64_t vfloat;
typedef svuint64_t vint;
#define V_LANES ((size_t)svcntd())
#define EVERY svptrue_b64()
#define SIGNED(x) svreinterpret_s64(x)
#endif
typedef svbool_t vmask;
#define UNSIGNED(x) LW_BY_SIZE(svreinterpret_u32, svreinterpret_u64)(x)

LW_INLINE vint v_bits(vfloat x) { return UNSIGNED(x); }
LW_INLINE vfloat v_from_bits(vint bits) { return LW_BY_SIZE(svreinterpret_f32, svreinterpret_f64)(bits); }
LW_INLINE vfloat v_splat(lw_real c) { return LW_BY_SIZE(svdup_n_f32, svdup_n_f64)(c); }
LW_INLINE vint vi_splat(lw_word c) { return LW_BY_SIZE(svdup_n_u32, svdup_n_u64)(c); }

LW_INLINE vfloat v_add(vfloat a, vfloat b) { return svadd_x(EVERY, a, b); }
LW_INLINE vfloat v_sub(vfloat a, vfloat b) { return svsub_x(EVERY, a, b); }
LW_INLINE vfloat v_mul(vfloat a, vfloat b) { return svmul_x(EVERY, a, b); }
LW_INLINE vfloat v_div(vfloat a, vfloat b) { return svdiv_x(EVERY, a, b); }
LW_INLINE vfloat v_sqrt(vfloat x) { return svsqrt_x(EVERY, x); }
LW_INLINE vfloat v_fma(vfloat a, vfloat b, vfloat c) { return svmad_x(EVERY, a, b, c); }
LW_INLINE vfloat v_fms(vfloat a, vfloat b, vfloat c) { return svnmsb_x(EVERY, a, b, c); }
LW_INLINE vfloat v_fnma(vfloat a, vfloat b, vfloat c) { return svmsb_x(EVERY, a, b, c); }
LW_INLINE vfloat v_neg(vfloat x) { return svneg_x(EVERY, x); }
LW_INLINE vfloat v_abs(vfloat x) { return svabs_x(EVERY, x); }
LW_INLINE vfloat v_round(vfloat x) { return svrintn_x(EVERY, x); }
LW_INLINE vfloat v_floor(vfloat x) { return svrintm_x(EVERY, x); }
LW_INLINE vfloat v_ceil(vfloat x) { return svrintp_x(EVERY, x); }
LW_INLINE vfloat v_trunc(vfloat x) { return svrintz_x(EVERY, x); }
LW_INLINE vmask v_less(vfloat a, vfloat b) { return svcmplt(EVERY, a, b); }
LW_INLINE vmask v_less_equal(vfloat a, vfloat b) { return svcmple(EVERY, a, b); }
LW_INLINE vmask v_equal(vfloat a, vfloat b) { return svcmpeq(EVERY, a, b); }
LW_INLINE vmask v_is_nan(vfloat x) { return svcmpuo(EVERY, x, x); }
LW_INLINE vmask v_either_is_nan(vfloat a, vfloat b) { return svcmpuo(EVERY, a, b); }
LW_INLINE vfloat v_select(vmask m, vfloat a, vfloat b) { return svsel(m, a, b); }
LW_INLINE vfloat v_canonical(vfloat x) { return v_select(v_is_nan(x), v_splat(LW_CANONICAL_NAN), x); }
LW_INLINE vint v_to_int(vfloat x) { return UNSIGNED(LW_BY_SIZE(svcvt_s32_x, svcvt_s64_x)(EVERY, x)); }
LW_INLINE vfloat v_from_int(vint x) { return LW_BY_SIZE(svcvt_f32_x, svcvt_f64_x)(EVERY, SIGNED(x)); }

/* FMIN and FMAX treat NaN and opposite zeros in another way. */
LW_INLINE vfloat v_min(vfloat a, vfloat b) { return v_select(v_less(a, b), a, b); }
LW_INLINE vfloat v_max(vfloat a, vfloat b) { return v_select(v_less(b, a), a, b); }

LW_INLINE vint vi_add(vint a, vint b) { return svadd_x(EVERY, a, b); }
LW_INLINE vint vi_sub(vint a, vint b) { return svsub_x(EVERY, a, b); }
LW_INLINE vint vi_mul(vint a, vint b) { return svmul_x(EVERY, a, b); }
LW_INLINE vint vu_mul_high(vint a, vint b) { return svmulh_x(EVERY, a, b); }
LW_INLINE vint vi_div(vint a, vint b) { return UNSIGNED(svdiv_x(EVERY, SIGNED(a), SIGNED(b))); }
LW_INLINE vint vu_div(vint a, vint b) { return svdiv_x(EVERY, a, b); }
LW_INLINE vint vi_and(vint a, vint b) { return svand_x(EVERY, a, b); }
LW_INLINE vint vi_or(vint a, vint b) { return svorr_x(EVERY, a, b); }
LW_INLINE vint vi_xor(vint a, vint b) { return sveor_x(EVERY, a, b); }
LW_INLINE vint vi_and_not(vint a, vint b) { return svbic_x(EVERY, a, b); }
LW_INLINE vint vi_shl_by(vint x, vint n) { return svlsl_x(EVERY, x, n); }
LW_INLINE vint vi_shr_by(vint x, vint n) { return svlsr_x(EVERY, x, n); }
LW_INLINE vint vi_sar_by(vint x, vint n) { return UNSIGNED(svasr_x(EVERY, SIGNED(x), n)); }
LW_INLINE vint vi_shl(vint x, int n) { return svlsl_x(EVERY, x, (lw_word)n); }
LW_INLINE vint vi_shr(vint x, int n) { return svlsr_x(EVERY, x, (lw_word)n); }
LW_INLINE vint vi_sar(vint x, int n) { return UNSIGNED(svasr_x(EVERY, SIGNED(x), (lw_word)n)); }
LW_INLINE vmask vi_equal(vint a, vint b) { return svcmpeq(EVERY, a, b); }
LW_INLINE vmask vi_less(vint a, vint b) { return svcmplt(EVERY, SIGNED(a), SIGNED(b)); }
LW_INLINE vmask vu_less(vint a, vint b) { return svcmplt(EVERY, a, b); }
LW_INLINE vint vi_select(vmask m, vint a, vint b) { return svsel(m, a, b); }
LW_INLINE vint vi_min(vint a, vint b) { return UNSIGNED(svmin_x(EVERY, SIGNED(a), SIGNED(b))); }
LW_INLINE vint vi_max(vint a, vint b) { return UNSIGNED(svmax_x(EVERY, SIGNED(a), SIGNED(b))); }
LW_INLINE vint vu_min(vint a, vint b) { return svmin_x(EVERY, a, b); }
LW_INLINE vint vu_max(vint a, vint b) { return svmax_x(EVERY, a, b); }

LW_INLINE vmask vm_and(vmask a, vmask b) { return svand_z(EVERY, a, b); }
LW_INLINE vmask vm_or(vmask a, vmask b) { return svorr_z(EVERY, a, b); }
LW_INLINE vmask vm_not(vmask m) { return svnot_z(EVERY, m); }
LW_INLINE bool vm_any(vmask m) { return svptest_any(EVERY, m); }
LW_INLINE bool vm_all(vmask m) { return !vm_any(vm_not(m)); }

/* Whether the compiler can see that a count is the whole vector; testing at run time would gain nothing. */
#define IS_WHOLE(count) (__builtin_constant_p((count) == V_LANES) && (count) == V_LANES)

LW_INLINE vmask first_lanes(size_t count)
{
    return IS_WHOLE(count) ? EVERY : LW_BY_SIZE(svwhilelt_b32_u64, svwhilelt_b64_u64)(0, count);
}

LW_INLINE vfloat v_lookup(const lw_real *table, int size, vint i)
{
    vint wrapped = vi_and(i, vi_splat((lw_word)size - 1));
    if ((size_t)size <= V_LANES)
        return svtbl(svld1(first_lanes((size_t)size), table), wrapped);
    return svld1_gather_index(EVERY, table, wrapped);
}

/* Whole lanes move as bytes, since gcc applies the aliasing rules to these intrinsics. */
LW_INLINE vmask first_lanes_as_bytes(size_t count)
{
    return IS_WHOLE(count) ? svptrue_b8() : svwhilelt_b8_u64(0, count * sizeof(lw_word));
}

LW_INLINE vint vi_load(const void *p, size_t count, vint fill)
{
    vint x = UNSIGNED(svld1_u8(first_lanes_as_bytes(count), p));
    return IS_WHOLE(count) ? x : vi_select(first_lanes_as_bytes(count), x, fill);
}

LW_INLINE void vi_store(void *p, vint x, size_t count)
{
    svst1_u8(first_lanes_as_bytes(count), p, svreinterpret_u8(x));
}

LW_INLINE void vi_stream(void *p, vint x) { svstnt1_u8(svptrue_b8(), p, svreinterpret_u8(x)); }
LW_INLINE void v_stream_fence(void) {} /* on Arm such stores are ordered like any other */

LW_INLINE vint vi_lane_numbers(void) { return LW_BY_SIZE(svindex_u32, svindex_u64)(0, 1); }
LW_INLINE vint vi_swap_lanes(vint x, size_t n)
{
    return svtbl(x, vi_xor(vi_lane_numbers(), vi_splat((lw_word)n)));
}

LW_INLINE vint vi_shift_down(vint x, size_t n)
{
    return svtbl(x, LW_BY_SIZE(svindex_u32, svindex_u64)((lw_word)n, 1));
}

#if LW_LANE_BITS == 32
LW_INLINE vint vi_unzip(vint a, vint b, vint *odd)
{
    *odd = svuzp2(a, b);
    return svuzp1(a, b);
}

LW_INLINE vint vi_zip(vint even, vint odd, vint *b)
{
    *b = svzip2(even, odd);
    return svzip1(even, odd);
}

LW_INLINE vint vi_load_i8(const void *p, size_t count) { return svld1sb_u32(first_lanes(count), p); }
LW_INLINE vint vi_load_u8(const void *p, size_t count) { return svld1ub_u32(first_lanes(count), p); }
LW_INLINE vint vi_load_i16(const void *p, size_t count) { return svld1sh_u32(first_lanes(count), p); }
LW_INLINE vint vi_load_u16(const void *p, size_t count) { return svld1uh_u32(first_lanes(count), p); }
LW_INLINE void vi_store_8(void *p, vint x, size_t count) { svst1b_u32(first_lanes(count), p, x); }
LW_INLINE void vi_store_16(void *p, vint x, size_t count) { svst1h_u32(first_lanes(count), p, x); }

/* Conversions take and leave the narrow value in the low half of each lane. */
#define LW_LANES_CONVERT_F16
LW_INLINE vfloat v_load_f16(const void *p, size_t count)
{
    return svcvt_f32_x(EVERY, svreinterpret_f16(vi_load_u16(p, count)));
}
LW_INLINE void v_store_f16(void *p, vfloat x, size_t count)
{
    vi_store_16(p, UNSIGNED(svcvt_f16_x(EVERY, x)), count);
}
#else
LW_INLINE vint vi_load_i32(const void *p, size_t count) { return svld1sw_u64(first_lanes(count), p); }
LW_INLINE vint vi_load_u32(const void *p, size_t count) { return svld1uw_u64(first_lanes(count), p); }
LW_INLINE void vi_store_32(void *p, vint x, size_t count) { svst1w_u64(first_lanes(count), p, x); }

/* Conversions take and leave the narrow value in the low half of each lane. */
LW_INLINE vfloat v_load_f32(const void *p, size_t count)
{
    return svcvt_f64_x(EVERY, svreinterpret_f32(vi_load_u32(p, count)));
}
LW_INLINE void v_store_f32(void *p, vfloat x, size_t count)
{
    vi_store_32(p, UNSIGNED(svcvt_f32_x(EVERY, x)), count);
}
#endif
