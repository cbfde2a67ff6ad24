/* The lane vocabulary in OpenCL C. docs/internals/lanes.md defines the words.
 *
 * This is read once per instance, with LW_LANE_BITS and the width LW_LANES set, and the instances overload
 * each other. Integer lanes are unsigned, since signed overflow is undefined. A mask is what OpenCL's
 * comparisons give: 1 for true in a scalar, and -1 in a vector. Without LW_HAS_F64, 64-bit lanes have no
 * float words. */
#pragma once

#undef LW_BY_SIZE
#undef LW_SIZED
#if LW_LANE_BITS == 32
#define LW_BY_SIZE(narrow, wide) narrow
#define LW_SIZED(name) name##_f32
#else
#define LW_BY_SIZE(narrow, wide) wide
#define LW_SIZED(name) name##_f64
#endif

#undef LW_VECTOR
#undef LW_IF_SCALAR
#undef LW_IF_VECTOR
#if LW_LANES == 1
#define LW_VECTOR(name) name
#define LW_IF_SCALAR(text) text
#define LW_IF_VECTOR(text)
#else
#define LW_VECTOR(name) LW_PASTE(name, LW_LANES)
#define LW_IF_SCALAR(text)
#define LW_IF_VECTOR(text) text
#endif

#define lw_real LW_BY_SIZE(float, double)
#define lw_word LW_BY_SIZE(uint, ulong)
#define lw_signed_word LW_BY_SIZE(int, long)
#define vfloat LW_VECTOR(lw_real)
#define vint LW_VECTOR(lw_word)
#define vmask LW_VECTOR(lw_signed_word)

#define LW_AS(type, x) LW_PASTE(as_, LW_VECTOR(type))(x)
#define LW_CONVERT(type, x) LW_PASTE(convert_, LW_VECTOR(type))(x)
#define LW_SIGNED(x) LW_AS(lw_signed_word, x)

#define vi_splat(c) ((vint)(lw_word)(c))
LW_INLINE vint vi_add(vint a, vint b) { return a + b; }
LW_INLINE vint vi_sub(vint a, vint b) { return a - b; }
LW_INLINE vint vi_mul(vint a, vint b) { return a * b; }
LW_INLINE vint vu_mul_high(vint a, vint b) { return mul_hi(a, b); }
LW_INLINE vint vi_div(vint a, vint b) { return LW_AS(lw_word, LW_SIGNED(a) / LW_SIGNED(b)); }
LW_INLINE vint vu_div(vint a, vint b) { return a / b; }
LW_INLINE vint vi_and(vint a, vint b) { return a & b; }
LW_INLINE vint vi_or(vint a, vint b) { return a | b; }
LW_INLINE vint vi_xor(vint a, vint b) { return a ^ b; }
LW_INLINE vint vi_and_not(vint a, vint b) { return a & ~b; }
LW_INLINE vint vi_shl_by(vint x, vint n) { return x << n; }
LW_INLINE vint vi_shr_by(vint x, vint n) { return x >> n; }
LW_INLINE vint vi_sar_by(vint x, vint n) { return LW_AS(lw_word, LW_SIGNED(x) >> LW_SIGNED(n)); }
LW_INLINE vint vi_shl(vint x, int n) { return vi_shl_by(x, vi_splat(n)); }
LW_INLINE vint vi_shr(vint x, int n) { return vi_shr_by(x, vi_splat(n)); }
LW_INLINE vint vi_sar(vint x, int n) { return vi_sar_by(x, vi_splat(n)); }
LW_INLINE vmask vi_equal(vint a, vint b) { return a == b; }
LW_INLINE vmask vi_less(vint a, vint b) { return LW_SIGNED(a) < LW_SIGNED(b); }
LW_INLINE vmask vu_less(vint a, vint b) { return a < b; }
LW_INLINE vint vi_select(vmask m, vint a, vint b) { return m ? a : b; }
LW_INLINE vint vi_min(vint a, vint b) { return vi_less(a, b) ? a : b; }
LW_INLINE vint vi_max(vint a, vint b) { return vi_less(a, b) ? b : a; }
LW_INLINE vint vu_min(vint a, vint b) { return a < b ? a : b; }
LW_INLINE vint vu_max(vint a, vint b) { return a < b ? b : a; }

LW_INLINE vmask vm_and(vmask a, vmask b) { return a & b; }
LW_INLINE vmask vm_or(vmask a, vmask b) { return a | b; }
LW_INLINE vmask vm_not(vmask m) { return LW_IF_SCALAR(m ^ 1) LW_IF_VECTOR(~m); }

/* PoCL's any() tests lane by lane, and can double a kernel's time. */
#define LW_OR_LANES_1(m) (m)
#define LW_OR_LANES_2(m) ((m).lo | (m).hi)
#define LW_OR_LANES_4(m) LW_OR_LANES_2((m).lo | (m).hi)
#define LW_OR_LANES_8(m) LW_OR_LANES_4((m).lo | (m).hi)
#define LW_OR_LANES_16(m) LW_OR_LANES_8((m).lo | (m).hi)
LW_INLINE bool vm_any(vmask m) { return LW_PASTE(LW_OR_LANES_, LW_LANES)(m) != 0; }
LW_INLINE bool vm_all(vmask m) { return !vm_any(vm_not(m)); }

#if LW_LANE_BITS == 32 || LW_HAS_F64
#define LW_CANONICAL_NAN LW_BY_SIZE(as_float(0x7fc00000U), as_double(0x7ff8000000000000UL))

#define v_splat(c) ((vfloat)(lw_real)(c))
LW_INLINE vint v_bits(vfloat x) { return LW_AS(lw_word, x); }
LW_INLINE vfloat v_from_bits(vint bits) { return LW_AS(lw_real, bits); }
LW_INLINE vint v_to_int(vfloat x) { return LW_AS(lw_word, LW_CONVERT(lw_signed_word, x)); }
LW_INLINE vfloat v_from_int(vint x) { return LW_CONVERT(lw_real, LW_SIGNED(x)); }

/* By bits, because rusticl does not keep the sign of a zero through arithmetic. */
LW_INLINE vfloat v_neg(vfloat x) { return v_from_bits(v_bits(x) ^ ~(~(lw_word)0 >> 1)); }
LW_INLINE vfloat v_abs(vfloat x) { return v_from_bits(v_bits(x) & ~(lw_word)0 >> 1); }

LW_INLINE vfloat v_add(vfloat a, vfloat b) { return a + b; }
LW_INLINE vfloat v_sub(vfloat a, vfloat b) { return a - b; }
LW_INLINE vfloat v_mul(vfloat a, vfloat b) { return a * b; }
LW_INLINE vfloat v_round(vfloat x) { return rint(x); }
LW_INLINE vfloat v_floor(vfloat x) { return floor(x); }
LW_INLINE vfloat v_ceil(vfloat x) { return ceil(x); }
LW_INLINE vfloat v_trunc(vfloat x) { return trunc(x); }
LW_INLINE vmask v_less(vfloat a, vfloat b) { return a < b; }
LW_INLINE vmask v_less_equal(vfloat a, vfloat b) { return a <= b; }
LW_INLINE vmask v_equal(vfloat a, vfloat b) { return a == b; }
LW_INLINE vmask v_is_nan(vfloat x) { return x != x; }
LW_INLINE vfloat v_select(vmask m, vfloat a, vfloat b) { return m ? a : b; }
LW_INLINE vfloat v_canonical(vfloat x) { return v_select(v_is_nan(x), v_splat(LW_CANONICAL_NAN), x); }

LW_INLINE vfloat v_fma(vfloat a, vfloat b, vfloat c)
{
#if LW_LANE_BITS == 32 && defined(LW_MEND_FMA)
    /* rusticl's software fma gives a*b where c is zero, but -0 + +0 is +0. */
    vmask is_plus_zero = vi_equal(v_bits(c) | vu_min(v_bits(a) << 1, v_bits(b) << 1), vi_splat(0));
    vint bits = v_bits(fma(a, b, c));
    return v_from_bits(vi_select(is_plus_zero, bits & 0x7fffffffU, bits));
#else
    return fma(a, b, c);
#endif
}

LW_INLINE vfloat v_fms(vfloat a, vfloat b, vfloat c) { return v_fma(a, b, -c); }
LW_INLINE vfloat v_fnma(vfloat a, vfloat b, vfloat c) { return v_fma(-a, b, c); }

/* Drivers disagree on fmin and fmax of opposite zeros. */
LW_INLINE vfloat v_min(vfloat a, vfloat b) { return a < b ? a : b; }
LW_INLINE vfloat v_max(vfloat a, vfloat b) { return a > b ? a : b; }

/* On PoCL, a load per lane beats shuffle(). */
#define LW_GATHER_1(table, i) table[i]
#define LW_GATHER_2(table, i) table[i.lo], table[i.hi]
#define LW_GATHER_4(table, i) LW_GATHER_2(table, i.lo), LW_GATHER_2(table, i.hi)
#define LW_GATHER_8(table, i) LW_GATHER_4(table, i.lo), LW_GATHER_4(table, i.hi)
#define LW_GATHER_16(table, i) LW_GATHER_8(table, i.lo), LW_GATHER_8(table, i.hi)
LW_INLINE vfloat v_lookup(LW_LOOKED_UP lw_real *table, int size, vint i)
{
    /* Where the compiler targets x86 itself, one instruction does it. */
#if LW_LANE_BITS == 32 && LW_LANES == 16 && defined(__AVX512F__)
    if (size == 8)
        return __builtin_ia32_permvarsf512((float16)(vload8(0, table), vload8(0, table)), as_int16(i));
    if (size == 16)
        return __builtin_ia32_permvarsf512(vload16(0, table), as_int16(i));
#elif LW_LANE_BITS == 32 && LW_LANES == 8 && defined(__AVX2__)
    if (size == 8)
        return __builtin_ia32_permvarsf256(vload8(0, table), as_int8(i));
#endif
    i &= vi_splat(size - 1);
    return (vfloat)(LW_PASTE(LW_GATHER_, LW_LANES)(table, i));
}

#if LW_LANE_BITS == 32 && LW_SOFT_DIVIDE
#include "soft_divide.h"
#else
LW_INLINE vfloat v_div(vfloat a, vfloat b)
{
#ifdef __NV_CL_C_VERSION
    /* NVIDIA's compiler turns x/4 into a product that may be fused with an add, despite the pragma. */
    LW_UNROLL
    for (int lane = 0; lane < LW_LANES; lane++)
        __asm__("" : LW_BY_SIZE("+f", "+d")(((lw_real *)&b)[lane]));
#endif
    return a / b;
}

/* The sign changes no number. It hides the root from LLVM, which would drop a v_canonical that follows it. */
LW_INLINE vfloat v_sqrt(vfloat x) { return v_from_bits(v_bits(sqrt(x)) | (v_bits(x) & ~(~(lw_word)0 >> 1))); }
#endif
#endif
