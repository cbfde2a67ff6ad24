/* Arithmetic on sizes and counts, which both backends use to divide their work. */
#pragma once
#include <stdint.h>

static inline int64_t lw_least(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t lw_most(int64_t a, int64_t b) { return a > b ? a : b; }
// NOLINTNEXTLINE(*DivideZero): b is positive where a is
static inline int64_t lw_divide_up(int64_t a, int64_t b) { return a <= b ? a > 0 : (a - 1) / b + 1; }
static inline int lw_floor_log2(uint64_t x) { return x ? 63 - __builtin_clzll(x) : 0; }
static inline int lw_ceil_log2(uint64_t x) { return x > 1 ? lw_floor_log2(x - 1) + 1 : 0; }

/* The largest power of two that is at most n, or 1. */
static inline int64_t lw_power_of_two_within(int64_t n)
{
    return n > 1 ? (int64_t)1 << lw_floor_log2((uint64_t)n) : 1;
}
