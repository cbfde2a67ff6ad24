/* The loops of reductions, in the order of tree.h. */
#include "loops.h"

#include "lanes.h"
#include "tree.h"

/* A round of the tree's lanes is four quarters, with one accumulator each. A quarter is taken SPAN lanes at a
 * time. Packed lanes have no floats, and so no order to keep. */
#if LW_LANE_BITS >= 32
#include "idioms.h"
#define QUARTER ((size_t)LW_TREE_LANES / 4)
#define SPAN (V_LANES < QUARTER ? V_LANES : QUARTER)
#else
#include "idioms_int.h"
#define QUARTER V_LANES
#define SPAN V_LANES
#endif
#define ROUND (4 * QUARTER)

/* Always a constant, so that each loop keeps one case of the switches below. */
typedef enum method {
    SUM_float,
    PROD_float,
    MIN_float,
    MAX_float,
    SUM_int,
    PROD_int,
    MIN_int,
    MAX_int,
    MIN_uint,
    MAX_uint,
    OR_int
} method;

#if LW_LANE_BITS >= 32
/* Asked both ways, v_min and v_max give both zeros of a tie, and any NaN. Their union is -0, or a NaN. */
LW_INLINE vint smaller(vfloat a, vfloat b) { return vi_or(v_bits(v_min(a, b)), v_bits(v_min(b, a))); }

/* The two answers differ by +0, unless a tie must turn from -0 to +0. */
LW_INLINE vint larger(vfloat a, vfloat b)
{
    vint one = v_bits(v_max(a, b)), other = v_bits(v_max(b, a));
    return v_bits(v_sub(v_from_bits(vi_or(one, other)), v_from_bits(vi_xor(one, other))));
}
#endif

LW_INLINE vint combine(method how, vint a, vint b)
{
    switch (how) {
#if LW_LANE_BITS >= 32
    case SUM_float:
        return v_bits(v_add(v_from_bits(a), v_from_bits(b)));
    case PROD_float:
        return v_bits(v_mul(v_from_bits(a), v_from_bits(b)));
    case MIN_float:
        return smaller(v_from_bits(a), v_from_bits(b));
    case MAX_float:
        return larger(v_from_bits(a), v_from_bits(b));
#endif
    case SUM_int:
        return vi_add(a, b);
    case PROD_int:
        return vi_mul(a, b);
    case MIN_int:
        return vi_min(a, b);
    case MAX_int:
        return vi_max(a, b);
    case MIN_uint:
        return vu_min(a, b);
    case MAX_uint:
        return vu_max(a, b);
    default:
        return vi_or(a, b);
    }
}

LW_INLINE vint identity(method how)
{
    static const lw_word bits[OR_int + 1] = {
#if LW_LANE_BITS >= 32
        [SUM_float] = LW_SIGN_BIT,
        [PROD_float] = (lw_word)LW_EXPONENT_BIAS << LW_MANTISSA_BITS,
        [MIN_float] = LW_INFINITY_BITS,
        [MAX_float] = LW_INFINITY_BITS | LW_SIGN_BIT,

#endif
        [PROD_int] = 1,
        [MIN_int] = (lw_word)~LW_SIGN_BIT,
        [MAX_int] = LW_SIGN_BIT,
        [MIN_uint] = (lw_word)-1
    };
    return vi_splat(bits[how]);
}

LW_INLINE vint absorb(method how, vint total, const lw_word *x, size_t count)
{
    return combine(how, total, vi_load(x, count, identity(how)));
}

/* A row that is folded along. `term` is a constant too: an lw_term_fold, or AS_STORED. */
enum { AS_STORED = -1 };

typedef struct source {
    const lw_word *x;
    int term;
    lw_word scale, shift;
} source;

#if LW_LANE_BITS >= 32
LW_INLINE vint terms_of(source from, vint x)
{
    vfloat term =
        v_sub(v_mul(v_from_bits(x), v_from_bits(vi_splat(from.scale))), v_from_bits(vi_splat(from.shift)));
    if (from.term == LW_SUM_OF_SQUARES)
        term = v_mul(term, term);
    else if (from.term != LW_SUM_OF_TERMS)
        term = v_abs(term);
    return v_bits(term);
}
#endif

LW_INLINE vint fetch(method how, source from, size_t at, size_t count)
{
    vint x = vi_load(from.x + at, count, identity(how));
#if LW_LANE_BITS >= 32
    static const lw_word zeros[QUARTER];
    if (from.term != AS_STORED && count == V_LANES)
        return terms_of(from, x);
    if (from.term != AS_STORED)
        return vi_select(vi_is_zero(vi_load(zeros, count, vi_splat(1))), terms_of(from, x), identity(how));
#endif
    return x;
}

LW_INLINE vint absorb_within(method how, vint total, source from, size_t at, size_t n)
{
    if (at + SPAN <= n)
        return combine(how, total, fetch(how, from, at, SPAN));
    return at < n ? combine(how, total, fetch(how, from, at, n - at)) : total;
}

/* Lanes `at` to at + SPAN of a block, after the first two folds in half. */
LW_INLINE vint fold_quarters(method how, source from, size_t at, size_t n)
{
    vint first = identity(how), second = first, third = first, fourth = first;
    for (; at + 3 * QUARTER + SPAN <= n; at += ROUND) {
        first = combine(how, first, fetch(how, from, at, SPAN));
        second = combine(how, second, fetch(how, from, at + QUARTER, SPAN));
        third = combine(how, third, fetch(how, from, at + 2 * QUARTER, SPAN));
        fourth = combine(how, fourth, fetch(how, from, at + 3 * QUARTER, SPAN));
    }
    if (at < n) {
        first = absorb_within(how, first, from, at, n);
        second = absorb_within(how, second, from, at + QUARTER, n);
        third = absorb_within(how, third, from, at + 2 * QUARTER, n);
        fourth = absorb_within(how, fourth, from, at + 3 * QUARTER, n);
    }
    return combine(how, combine(how, first, third), combine(how, second, fourth));
}

/* The same for two spans side by side, in whole rounds. Then a block is read in one pass even where a vector
 * is half a cache line, and memory does not idle during a second. */
LW_INLINE void fold_two_spans(method how, source from, size_t first, size_t n, lw_word *lanes)
{
#define START(total, lane) vint total = fetch(how, from, first + (lane), SPAN);
#define ABSORB(total, lane) total = combine(how, total, fetch(how, from, first + at + (lane), SPAN));
#define BOTH(DO, total, quarter) DO(total##0, (quarter)*QUARTER) DO(total##1, (quarter)*QUARTER + SPAN)
#define ALL(DO) BOTH(DO, a, 0) BOTH(DO, b, 1) BOTH(DO, c, 2) BOTH(DO, d, 3)
    ALL(START)
    for (size_t at = ROUND; at < n; at += ROUND) {
        ALL(ABSORB)
    }
    vi_store(lanes, combine(how, combine(how, a0, c0), combine(how, b0, d0)), SPAN);
    vi_store(lanes + SPAN, combine(how, combine(how, a1, c1), combine(how, b1, d1)), SPAN);
}

LW_INLINE vint fold_quarter(method how, lw_word *lanes)
{
    for (size_t half = QUARTER / 2; half >= SPAN; half /= 2)
        for (size_t at = 0; at < half; at += SPAN) {
            vint low = vi_load(lanes + at, SPAN, identity(how));
            vi_store(lanes + at, absorb(how, low, lanes + at + half, SPAN), SPAN);
        }
    return vi_load(lanes, SPAN, identity(how));
}

/* For more than one span, and up to four. */
LW_INLINE vint fold_few_spans(method how, source from, size_t n)
{
    vint even = fetch(how, from, 0, SPAN);
    if (n <= 2 * SPAN)
        return absorb_within(how, even, from, SPAN, n);
    vint odd = absorb_within(how, fetch(how, from, SPAN, SPAN), from, 3 * SPAN, n);
    return combine(how, absorb_within(how, even, from, 2 * SPAN, n), odd);
}

LW_INLINE vint fold_to_one_vector(method how, source from, size_t n)
{
    if (n <= SPAN)
        return fetch(how, from, 0, n);
    if (n <= 4 * SPAN)
        return fold_few_spans(how, from, n);
    lw_word lanes[QUARTER];
    if (QUARTER % (2 * SPAN) == 0 && n % ROUND == 0)
        for (size_t at = 0; at < QUARTER; at += 2 * SPAN)
            fold_two_spans(how, from, at, n, lanes + at);
    else
        for (size_t at = 0; at < QUARTER; at += SPAN)
            vi_store(lanes + at, fold_quarters(how, from, at, n), SPAN);
    return fold_quarter(how, lanes);
}

/* For a row of that length. */
LW_INLINE lw_word fold_vector(method how, vint total, size_t length)
{
    LW_UNROLL
    for (size_t half = QUARTER / 2; half > 0; half /= 2)
        if (half < SPAN && half < length)
            total = combine(how, total, vi_shift_down(total, half));
    lw_word lanes[QUARTER];
    vi_store(lanes, total, SPAN);
    return lanes[0];
}

LW_INLINE lw_word fold_row(method how, source from, size_t length)
{
    return fold_vector(how, fold_to_one_vector(how, from, length), length);
}

LW_INLINE const lw_word *row_at(const void *x, size_t row, ptrdiff_t pitch)
{
    return (const lw_word *)((const char *)x + (ptrdiff_t)row * pitch);
}

LW_INLINE void along(method how, size_t rows, size_t length, const void *x, ptrdiff_t pitch, lw_word *y)
{
    for (size_t row = 0; row < rows; row++)
        y[row] = fold_row(how, (source){.x = row_at(x, row, pitch), .term = AS_STORED}, length);
}

LW_INLINE void down_one_vector(size_t at, size_t count, method how, size_t rows, ptrdiff_t pitch,
                               const lw_word *x, const lw_word *start, lw_word *y)
{
    vint total = vi_load(start + at, count, identity(how));
    for (size_t row = 0; row < rows; row++)
        total = absorb(how, total, row_at(x, row, pitch) + at, count);
    vi_store(y + at, total, count);
}

LW_INLINE void down_four_vectors(method how, size_t rows, ptrdiff_t pitch, const lw_word *x,
                                 const lw_word *start, lw_word *y)
{
    vint first = vi_load(start, V_LANES, identity(how)), second = vi_load(start + V_LANES, V_LANES, first);
    vint third = vi_load(start + 2 * V_LANES, V_LANES, first),
         fourth = vi_load(start + 3 * V_LANES, V_LANES, first);
    for (size_t row = 0; row < rows; row++) {
        const lw_word *next = row_at(x, row, pitch);
        first = absorb(how, first, next, V_LANES);
        second = absorb(how, second, next + V_LANES, V_LANES);
        third = absorb(how, third, next + 2 * V_LANES, V_LANES);
        fourth = absorb(how, fourth, next + 3 * V_LANES, V_LANES);
    }
    vi_store(y, first, V_LANES);
    vi_store(y + V_LANES, second, V_LANES);
    vi_store(y + 2 * V_LANES, third, V_LANES);
    vi_store(y + 3 * V_LANES, fourth, V_LANES);
}

LW_INLINE void down(method how, size_t rows, size_t length, const lw_word *x, ptrdiff_t pitch,
                    const lw_word *start, lw_word *y)
{
    size_t done = 0;
    for (; done + 4 * V_LANES <= length; done += 4 * V_LANES)
        down_four_vectors(how, rows, pitch, x + done, start + done, y + done);
    LW_EACH_VECTOR(length - done, down_one_vector, how, rows, pitch, x + done, start + done, y + done);
}

#define DEFINE(how)                                                                                       \
    static void along_##how(size_t rows, size_t length, const void *x, ptrdiff_t pitch, void *y)          \
    {                                                                                                     \
        along(how, rows, length, x, pitch, y);                                                            \
    }                                                                                                     \
    static void down_##how(size_t rows, size_t length, const void *x, ptrdiff_t pitch, const void *start, \
                           void *y)                                                                       \
    {                                                                                                     \
        down(how, rows, length, x, pitch, start, y);                                                      \
    }
#define LOOPS(fold, kind) [LW_FOLD_##fold] = {along_##fold##_##kind, down_##fold##_##kind},

/* Integers are summed and multiplied in 64 bits only. */
#if LW_LANE_BITS == 64
DEFINE(SUM_int)
DEFINE(PROD_int)
#define INTEGER_ARITHMETIC LOOPS(SUM, int) LOOPS(PROD, int)
#else
#define INTEGER_ARITHMETIC
#endif
DEFINE(MIN_int)
DEFINE(MAX_int)
DEFINE(MIN_uint)
DEFINE(MAX_uint)
DEFINE(OR_int)

#define TABLE(kind, arithmetic)                                                      \
    const lw_fold_loops LW_TABLE_NAME(folds_##kind, LW_LANE_BITS)[LW_FOLD_COUNT] = { \
        LOOPS(MIN, kind) LOOPS(MAX, kind) LOOPS(OR, int) arithmetic}
#if LW_LANE_BITS >= 32
DEFINE(SUM_float)
DEFINE(PROD_float)
DEFINE(MIN_float)
DEFINE(MAX_float)
TABLE(float, LOOPS(SUM, float) LOOPS(PROD, float));

/* The sums of the terms and of their squares, in whole rounds. The registers hold one span of each, so the
 * next block is fetched meanwhile. */
LW_INLINE void fold_moments(source from, size_t n, lw_word *sum, lw_word *squares)
{
#define FIRST_TERMS(total, quarter)                                                     \
    vfloat total = v_from_bits(fetch(SUM_float, from, span + (quarter)*QUARTER, SPAN)), \
           total##2 = v_mul(total, total);
#define NEXT_TERMS(total, quarter)                                                   \
    term = v_from_bits(fetch(SUM_float, from, span + at + (quarter)*QUARTER, SPAN)); \
    total = v_add(total, term);                                                      \
    total##2 = v_add(total##2, v_mul(term, term));
#define EACH_QUARTER(DO) DO(a, 0) DO(b, 1) DO(c, 2) DO(d, 3)
    lw_word lanes[2][QUARTER];
    for (size_t span = 0; span < QUARTER; span += SPAN) {
        EACH_QUARTER(FIRST_TERMS)
        for (size_t at = ROUND; at < n; at += ROUND) {
            vfloat term;
            EACH_QUARTER(NEXT_TERMS)
            for (size_t line = 0; line < 4 * SPAN; line += LW_CACHE_LINE / sizeof(lw_word))
                __builtin_prefetch(from.x + n + at + 4 * span + line);
        }
        vi_store(lanes[0] + span, v_bits(v_add(v_add(a, c), v_add(b, d))), SPAN);
        vi_store(lanes[1] + span, v_bits(v_add(v_add(a2, c2), v_add(b2, d2))), SPAN);
    }
    *sum = fold_vector(SUM_float, fold_quarter(SUM_float, lanes[0]), n);
    *squares = fold_vector(SUM_float, fold_quarter(SUM_float, lanes[1]), n);
}

LW_INLINE void along_terms(method how, int term, size_t rows, size_t length, const void *x, ptrdiff_t pitch,
                           lw_term_numbers numbers, lw_word *y, lw_word *z)
{
    for (size_t row = 0; row < rows; row++) {
        source from = {.x = row_at(x, row, pitch), .term = term == LW_BOTH_SUMS ? LW_SUM_OF_TERMS : term};
        memcpy(&from.scale, row_at(numbers.scale, row, numbers.scale_step), sizeof from.scale);
        memcpy(&from.shift, row_at(numbers.shift, row, numbers.shift_step), sizeof from.shift);
        if (term == LW_BOTH_SUMS && length % ROUND == 0) {
            fold_moments(from, length, y + row, z + row);
            continue;
        }
        y[row] = fold_row(how, from, length);
        from.term = LW_SUM_OF_SQUARES;
        if (term == LW_BOTH_SUMS)
            z[row] = fold_row(how, from, length);
    }
}

/* Without their signs, floats order as integers do, with every NaN on top. */
#define EACH_TERM_FOLD(X)      \
    X(SUM_OF_TERMS, SUM_float) \
    X(SUM_OF_SQUARES, SUM_float) X(SUM_OF_SIZES, SUM_float) X(LARGEST_SIZE, MAX_int) X(BOTH_SUMS, SUM_float)
#define DEFINE_TERM_FOLD(name, how)                                                      \
    static void along_##name(size_t rows, size_t length, const void *x, ptrdiff_t pitch, \
                             const lw_term_numbers *numbers, void *y, void *z)           \
    {                                                                                    \
        along_terms(how, LW_##name, rows, length, x, pitch, *numbers, y, z);             \
    }
#define LIST_TERM_FOLD(name, how) [LW_##name] = along_##name,
EACH_TERM_FOLD(DEFINE_TERM_FOLD)
lw_term_loop *const LW_TABLE_NAME(term_folds,
                                  LW_LANE_BITS)[LW_TERM_FOLD_COUNT] = {EACH_TERM_FOLD(LIST_TERM_FOLD)};
#endif
TABLE(int, INTEGER_ARITHMETIC);
TABLE(uint, INTEGER_ARITHMETIC);
