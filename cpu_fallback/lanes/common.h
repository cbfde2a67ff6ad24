/* What every CPU implementation of the lane vocabulary shares. docs/internals/lanes.md defines the words. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if LW_LANE_BITS == 8
typedef uint8_t lw_word;
typedef int8_t lw_signed_word;
#elif LW_LANE_BITS == 16
typedef uint16_t lw_word;
typedef int16_t lw_signed_word;
#elif LW_LANE_BITS == 32
typedef float lw_real;
typedef uint32_t lw_word;
typedef int32_t lw_signed_word;
#define LW_BY_SIZE(narrow, wide) narrow
#define LW_SIZED(name) name##_f32
#else
typedef double lw_real;
typedef uint64_t lw_word;
typedef int64_t lw_signed_word;
#define LW_BY_SIZE(narrow, wide) wide
#define LW_SIZED(name) name##_f64
#endif

#define LW_HAS_F64 1
#define LW_INLINE static inline __attribute__((always_inline))
#define LW_COLD static __attribute__((noinline, unused))
#define LW_CONSTANT const
#define LW_TABLE static const
#define LW_LOOKED_UP const
#define LW_LOOKUP_TABLE(type, name, length) \
    enum { name##_length = (length) };      \
    LW_TABLE type name[length] =
#define LW_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define LW_UNROLL _Pragma("GCC unroll 32")

#define LW_CANONICAL_NAN LW_BY_SIZE(__builtin_nanf(""), __builtin_nan(""))
