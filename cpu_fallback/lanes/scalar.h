/* The lane vocabulary in portable C, one lane wide. */
#pragma once
#include "common.h"
#include <float.h>
#include <math.h>

_Static_assert(FLT_EVAL_METHOD == 0, "x87 arithmetic rounds twice; build with -msse2 -mfpmath=sse");

typedef lw_real vfloat;
typedef lw_word vint;
typedef bool vmask;
#define V_LANES ((size_t)1)
#define LIBM(name) LW_BY_SIZE(name##f, name)

LW_INLINE vint v_bits(vfloat x)
{
    vint bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

LW_INLINE vfloat v_from_bits(vint bits)
{
    vfloat x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

LW_INLINE vfloat v_splat(lw_real c) { return c; }
LW_INLINE vfloat v_add(vfloat a, vfloat b) { return a + b; }
LW_INLINE vfloat v_sub(vfloat a, vfloat b) { return a - b; }
LW_INLINE vfloat v_mul(vfloat a, vfloat b) { return a * b; }
LW_INLINE vfloat v_div(vfloat a, vfloat b) { return a / b; }
LW_INLINE vfloat v_sqrt(vfloat x) { return LIBM(sqrt)(x); }
LW_INLINE vfloat v_fma(vfloat a, vfloat b, vfloat c) { return LIBM(fma)(a, b, c); }
LW_INLINE vfloat v_fms(vfloat a, vfloat b, vfloat c) { return LIBM(fma)(a, b, -c); }
LW_INLINE vfloat v_fnma(vfloat a, vfloat b, vfloat c) { return LIBM(fma)(-a, b, c); }
LW_INLINE vfloat v_neg(vfloat x) { return -x; }
LW_INLINE vfloat v_abs(vfloat x) { return LIBM(fabs)(x); }
LW_INLINE vfloat v_round(vfloat x) { return LIBM(rint)(x); }
LW_INLINE vfloat v_floor(vfloat x) { return LIBM(floor)(x); }
LW_INLINE vfloat v_ceil(vfloat x) { return LIBM(ceil)(x); }
LW_INLINE vfloat v_trunc(vfloat x) { return LIBM(trunc)(x); }
LW_INLINE vfloat v_min(vfloat a, vfloat b) { return a < b ? a : b; }
LW_INLINE vfloat v_max(vfloat a, vfloat b) { return a > b ? a : b; }
LW_INLINE vmask v_less(vfloat a, vfloat b) { return a < b; }
LW_INLINE vmask v_less_equal(vfloat a, vfloat b) { return a <= b; }
LW_INLINE vmask v_equal(vfloat a, vfloat b) { return a == b; }
LW_INLINE vmask v_is_nan(vfloat x) { return isnan(x); }
LW_INLINE vmask v_either_is_nan(vfloat a, vfloat b) { return isunordered(a, b); }
LW_INLINE vfloat v_select(vmask m, vfloat a, vfloat b) { return m ? a : b; }
LW_INLINE vfloat v_canonical(vfloat x) { return isnan(x) ? LW_CANONICAL_NAN : x; }
LW_INLINE vfloat v_from_int(vint x) { return (lw_real)(lw_signed_word)x; }
LW_INLINE vfloat v_lookup(const lw_real *table, int size, vint i) { return table[i & (vint)(size - 1)]; }

/* C leaves an out-of-range conversion undefined, where the vocabulary only leaves it unspecified. */
LW_INLINE vint v_to_int(vfloat x)
{
    const vint lowest = (vint)1 << (LW_LANE_BITS - 1);
    return v_abs(x) < (lw_real)lowest ? (vint)(lw_signed_word)x : lowest;
}

LW_INLINE vint vi_splat(lw_word c) { return c; }
LW_INLINE vint vi_add(vint a, vint b) { return a + b; }
LW_INLINE vint vi_sub(vint a, vint b) { return a - b; }
LW_INLINE vint vi_mul(vint a, vint b) { return a * b; }
#if LW_LANE_BITS == 32
LW_INLINE vint vu_mul_high(vint a, vint b) { return (vint)((uint64_t)a * b >> 32); }
#endif
LW_INLINE vint vi_div(vint a, vint b) { return (vint)((lw_signed_word)a / (lw_signed_word)b); }
LW_INLINE vint vu_div(vint a, vint b) { return a / b; }
LW_INLINE vint vi_and(vint a, vint b) { return a & b; }
LW_INLINE vint vi_or(vint a, vint b) { return a | b; }
LW_INLINE vint vi_xor(vint a, vint b) { return a ^ b; }
LW_INLINE vint vi_and_not(vint a, vint b) { return a & ~b; }
LW_INLINE vint vi_shl(vint x, int n) { return x << n; }
LW_INLINE vint vi_shr(vint x, int n) { return x >> n; }
LW_INLINE vint vi_sar(vint x, int n) { return (vint)((lw_signed_word)x >> n); }
LW_INLINE vint vi_shl_by(vint x, vint n) { return vi_shl(x, (int)(n % LW_LANE_BITS)); }
LW_INLINE vint vi_shr_by(vint x, vint n) { return vi_shr(x, (int)(n % LW_LANE_BITS)); }
LW_INLINE vint vi_sar_by(vint x, vint n) { return vi_sar(x, (int)(n % LW_LANE_BITS)); }
LW_INLINE vmask vi_equal(vint a, vint b) { return a == b; }
LW_INLINE vmask vi_less(vint a, vint b) { return (lw_signed_word)a < (lw_signed_word)b; }
LW_INLINE vmask vu_less(vint a, vint b) { return a < b; }
LW_INLINE vint vi_select(vmask m, vint a, vint b) { return m ? a : b; }
LW_INLINE vint vi_min(vint a, vint b) { return vi_less(a, b) ? a : b; }
LW_INLINE vint vi_max(vint a, vint b) { return vi_less(a, b) ? b : a; }
LW_INLINE vint vu_min(vint a, vint b) { return a < b ? a : b; }
LW_INLINE vint vu_max(vint a, vint b) { return a < b ? b : a; }

LW_INLINE vmask vm_and(vmask a, vmask b) { return a && b; }
LW_INLINE vmask vm_or(vmask a, vmask b) { return a || b; }
LW_INLINE vmask vm_not(vmask m) { return !m; }
LW_INLINE bool vm_any(vmask m) { return m; }
LW_INLINE bool vm_all(vmask m) { return m; }

#define DEFINE_LOAD(name, result, stored)              \
    LW_INLINE result name(const void *p, size_t count) \
    {                                                  \
        stored x = 0;                                  \
        memcpy(&x, p, count * sizeof x);               \
        return (result)x;                              \
    }
#define DEFINE_STORE(name, value, stored)               \
    LW_INLINE void name(void *p, value x, size_t count) \
    {                                                   \
        stored narrow = (stored)x;                      \
        memcpy(p, &narrow, count * sizeof narrow);      \
    }

LW_INLINE vint vi_load(const void *p, size_t count, vint fill)
{
    memcpy(&fill, p, count * sizeof fill);
    return fill;
}

DEFINE_STORE(vi_store, vint, vint)
LW_INLINE void vi_stream(void *p, vint x) { vi_store(p, x, 1); }
LW_INLINE void v_stream_fence(void) {}
LW_INLINE vint vi_lane_numbers(void) { return 0; }
LW_INLINE vint vi_swap_lanes(vint x, size_t n) { return n ? 0 : x; }
LW_INLINE vint vi_shift_down(vint x, size_t n) { return n ? 0 : x; }

#if LW_LANE_BITS == 32
LW_INLINE vint vi_unzip(vint a, vint b, vint *odd)
{
    *odd = b;
    return a;
}

LW_INLINE vint vi_zip(vint even, vint odd, vint *b)
{
    *b = odd;
    return even;
}

DEFINE_LOAD(vi_load_i8, vint, int8_t)
DEFINE_LOAD(vi_load_u8, vint, uint8_t)
DEFINE_LOAD(vi_load_i16, vint, int16_t)
DEFINE_LOAD(vi_load_u16, vint, uint16_t)
DEFINE_STORE(vi_store_8, vint, uint8_t)
DEFINE_STORE(vi_store_16, vint, uint16_t)
#else
DEFINE_LOAD(vi_load_i32, vint, int32_t)
DEFINE_LOAD(vi_load_u32, vint, uint32_t)
DEFINE_LOAD(v_load_f32, vfloat, float)
DEFINE_STORE(vi_store_32, vint, uint32_t)
DEFINE_STORE(v_store_f32, vfloat, float)
#endif
