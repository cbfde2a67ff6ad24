/* The loops that care only for the size of a lane. loops.h says what each does. */
#include "loops.h"

#include "lanes.h"

LW_INLINE vint get(const lw_word *p, size_t count) { return vi_load(p, count, vi_splat(0)); }

#if LW_LANE_BITS >= 32
#include "idioms.h"
#include "lanes/pairs.h"
#include "lanes/transpose.h"
#include "math/sort_key_int.h"

/* A NaN wins both argmin and argmax. */
LW_INLINE void rank_floats(size_t at, size_t count, const lw_word *x, lw_word *ranks, lw_word flip)
{
    vint bits = get(x + at, count);
    vint ordered = vi_xor(lw_mirror_negatives(bits), vi_splat(flip));
    vi_store(ranks + at, vi_select(v_is_nan(v_from_bits(bits)), vi_splat(~LW_SIGN_BIT), ordered), count);
}

LW_INLINE void rank_integers(size_t at, size_t count, const lw_word *x, lw_word *ranks, lw_word flip)
{
    vi_store(ranks + at, vi_xor(get(x + at, count), vi_splat(flip)), count);
}

static void rank(size_t n, const void *x, void *ranks, lw_lane lane, int reversed)
{
    lw_word flip = reversed ? ~(lw_word)0 : 0;
    if (lane == LW_BY_SIZE(LW_LANE_U32, LW_LANE_U64))
        flip ^= LW_SIGN_BIT;
    if (lane == LW_BY_SIZE(LW_LANE_F32, LW_LANE_F64))
        LW_EACH_VECTOR(n, rank_floats, x, ranks, flip);
    else
        LW_EACH_VECTOR(n, rank_integers, x, ranks, flip);
}

LW_INLINE void improve_vector(size_t at, size_t count, size_t rows, size_t length, const lw_word *ranks,
                              lw_word *best, lw_word *found, size_t first_row)
{
    vint top = get(best + at, count), where = get(found + at, count), now = vi_splat((lw_word)first_row);
    for (size_t row = 0; row < rows; row++) {
        vint next = get(ranks + row * length + at, count);
        where = vi_select(vi_less(top, next), now, where);
        top = vi_max(top, next);
        now = vi_add(now, vi_splat(1));
    }
    vi_store(best + at, top, count);
    vi_store(found + at, where, count);
}

static void improve(size_t rows, size_t length, const void *ranks, void *best, void *found, size_t first_row)
{
    LW_EACH_VECTOR(length, improve_vector, rows, length, ranks, best, found, first_row);
}

#if LW_ISA_IS(sve) /* whose vector can be longer than a line */
#define transpose_rows transpose_by_squares
#else
#define transpose_rows(rows, ...) vi_transpose(__VA_ARGS__)
#endif

/* Through a square in the first-level cache, since rows are often a power of two apart and evict each other:
 * so each line is read, and written, all at once. */
static void transpose(const char *x, ptrdiff_t x_pitch, char *y, ptrdiff_t y_pitch)
{
    _Alignas(LW_CACHE_LINE) lw_word square[LINE_WORDS][LINE_WORDS];
    size_t span = V_LANES < LINE_WORDS ? V_LANES : LINE_WORDS;
    for (size_t i = 0; i < LINE_WORDS; i += span)
        transpose_rows(span, x + (ptrdiff_t)i * x_pitch, x_pitch, (char *)&square[0][i], LW_CACHE_LINE);
    LW_UNROLL
    for (size_t j = 0; j < LINE_WORDS; j++)
        for (size_t i = 0; i < LINE_WORDS; i += span)
            vi_store((lw_word *)(y + (ptrdiff_t)j * y_pitch) + i, get(&square[j][i], span), span);
}

LW_INLINE void unzip_vector(size_t at, size_t count, const lw_word *pairs, lw_word *even, lw_word *odd)
{
    vfloat second, first = v_load_pairs(pairs + 2 * at, count, &second);
    vi_store(even + at, v_bits(first), count);
    if (odd)
        vi_store(odd + at, v_bits(second), count);
}

static void unzip(size_t n, const void *pairs, void *even, void *odd)
{
    LW_EACH_VECTOR(n, unzip_vector, pairs, even, odd);
}

LW_INLINE void zip_vector(size_t at, size_t count, const lw_word *even, const lw_word *odd, lw_word *pairs)
{
    v_store_pairs(pairs + 2 * at, v_from_bits(get(even + at, count)), v_from_bits(get(odd + at, count)),
                  count);
}

static void zip(size_t n, const void *even, const void *odd, void *pairs)
{
    LW_EACH_VECTOR(n, zip_vector, even, odd, pairs);
}
#endif

static size_t find(size_t n, const void *values, const void *wanted)
{
    const lw_word *x = values, bits = *(const lw_word *)wanted;
    size_t at = 0;
    while (at + V_LANES < n && !vm_any(vi_equal(get(x + at, V_LANES), vi_splat(bits))))
        at += V_LANES;
    while (x[at] != bits)
        at++;
    return at;
}

/* A row's last vector may spill into the next row, which is written after it. */
static void spread(size_t rows, size_t length, const void *x, ptrdiff_t stride, void *y)
{
    size_t total = rows * length;
    for (size_t row = 0; row < rows; row++) {
        lw_word bits;
        memcpy(&bits, (const lw_word *)x + (ptrdiff_t)row * stride, sizeof bits);
        size_t at = row * length, end = at + length;
        for (; at < end && at + V_LANES <= total; at += V_LANES)
            vi_store((lw_word *)y + at, vi_splat(bits), V_LANES);
        if (at < end)
            vi_store((lw_word *)y + at, vi_splat(bits), end - at);
    }
}

#if LW_LANE_BITS == 64
LW_INLINE void count_vector(size_t at, size_t count, vint *next, vint leap, lw_word *y)
{
    vi_store(y + at, *next, count);
    *next = vi_add(*next, leap);
}

static void count_up(size_t n, int64_t first, int64_t step, void *y)
{
    lw_word *values = y;
    size_t head = n < V_LANES ? n : V_LANES;
    for (size_t i = 0; i < head; i++)
        values[i] = (lw_word)first + i * (lw_word)step;
    if (n == head)
        return;
    vint leap = vi_splat(V_LANES * (lw_word)step), next = vi_add(get(values, V_LANES), leap);
    LW_EACH_VECTOR_UNROLLED(n - head, count_vector, &next, leap, values + head);
}
#endif

const lw_word_loops LW_TABLE_NAME(words, LW_LANE_BITS) = {
    .find = find,
    .spread = spread,
#if LW_LANE_BITS >= 32
    .rank = rank,
    .improve = improve,
    .transpose = transpose,
    .unzip = unzip,
    .zip = zip,
#endif
#if LW_LANE_BITS == 64
    .count = count_up,
#endif
};

#if LW_LANE_BITS == 64
LW_INLINE void stream_vector(size_t at, size_t count, const lw_word *x, lw_word *y)
{
    if (count == V_LANES)
        vi_stream(y + at, get(x + at, count));
    else /* a vector can be longer than a line */
        vi_store(y + at, get(x + at, count), count);
}

void LW_FOR_ISA(lw_stream)(size_t lines, const void *x, void *y)
{
    LW_EACH_VECTOR_UNROLLED(lines * (LW_CACHE_LINE / sizeof(lw_word)), stream_vector, x, y);
}

void LW_FOR_ISA(lw_stream_fence)(void) { v_stream_fence(); }
#endif
