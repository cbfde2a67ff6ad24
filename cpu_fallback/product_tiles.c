/* The tiles of products.h: one loop, compiled for each shape and form. */
#include "product_terms.h"

/* All constants. Integers travel as the bits of a vfloat. */
typedef struct tile_kind {
    lw_panel_form form;
    int rows, vectors;
    bool is_integer, is_paired;
    bool is_doubled; /* the second row is the first again, by the next panel */
} tile_kind;

/* A tile this deep takes longer than its sums take to come from memory. */
enum { PREFETCHING_DEPTH = 64 };

/* SVE has no arrays of vectors, so the sums have names. The compiler drops those outside a tile's shape. */
#define EACH_IN_ROW(X, r) X(r, 0) X(r, 1) X(r, 2) X(r, 3)
#define EACH_SUM(X)   \
    EACH_IN_ROW(X, 0) \
    EACH_IN_ROW(X, 1) EACH_IN_ROW(X, 2) EACH_IN_ROW(X, 3) EACH_IN_ROW(X, 4) EACH_IN_ROW(X, 5)
#define IS_INSIDE(r, v) ((r) < kind.rows && (v) < kind.vectors)
#define VECTOR_BYTES (V_LANES * sizeof(lw_word))

LW_INLINE vfloat add_product(tile_kind kind, vfloat a, vfloat b, vfloat sum)
{
    return kind.is_integer ? v_from_bits(vi_add(vi_mul(v_bits(a), v_bits(b)), v_bits(sum)))
                           : v_fma(a, b, sum);
}

/* A chain can underflow to -0, and the addend, which never is -0, mends that. */
LW_INLINE vint add_sums(tile_kind kind, vfloat a, vfloat b)
{
    return kind.is_integer ? vi_add(v_bits(a), v_bits(b)) : v_bits(v_canonical(v_add(a, b)));
}

LW_INLINE vfloat row_term(tile_kind kind, const char *a, ptrdiff_t pitch, int row, int vector)
{
    if (kind.is_paired)
        return get_lanes(a + (size_t)vector * VECTOR_BYTES, V_LANES);
    lw_real value;
    memcpy(&value, a + row * pitch, sizeof value);
    return v_splat(value);
}

LW_INLINE char *sum_at(lw_sums sums, int row, int vector)
{
    return sums.first + row * sums.pitch + (size_t)vector * VECTOR_BYTES;
}

LW_INLINE lw_sums panel_sums(tile_kind kind, lw_sums sums, size_t offset)
{
    return (lw_sums){sums.first + offset,
                     kind.is_doubled ? kind.vectors * (ptrdiff_t)VECTOR_BYTES : sums.pitch};
}

/* Zeros are read like any other sums, which spares each a branch. */
LW_INLINE lw_sums sums_from(tile_kind kind, lw_sums sums, size_t offset)
{
    static const _Alignas(LW_CACHE_LINE) char zeros[4 * LW_WIDEST_VECTOR];
    return sums.first ? panel_sums(kind, sums, offset) : (lw_sums){(char *)zeros, 0};
}

LW_INLINE void run_tile(tile_kind kind, lw_tiles *t, size_t panel)
{
    size_t offset = panel * (size_t)kind.vectors * VECTOR_BYTES;
    size_t lanes = kind.vectors == 1 ? t->lanes : V_LANES;
    lw_sums from = sums_from(kind, t->from, offset), to = panel_sums(kind, t->to, offset);
#define START(r, v) \
    vfloat sum##r##v = IS_INSIDE(r, v) ? get_lanes(sum_at(from, r, v), V_LANES) : v_splat(0.0f);
    EACH_SUM(START)

    if (t->depth >= PREFETCHING_DEPTH)
        for (int r = 0; r < kind.rows; r++)
            for (size_t at = 0; at < (size_t)kind.vectors * VECTOR_BYTES; at += LW_CACHE_LINE)
                __builtin_prefetch(sum_at(to, r, 0) + at, 1, 3);

    const char *a = t->rows.first + (kind.is_paired ? (ptrdiff_t)panel * t->rows.panel_step : 0);
    const char *b = t->columns.first + (ptrdiff_t)panel * t->columns.panel_step;
    const ptrdiff_t a_pitch = kind.is_doubled ? 0 : t->rows.panel_step, a_step = t->rows.term_step;
    const ptrdiff_t b_pitch = kind.is_doubled ? t->columns.panel_step : 0, b_step = t->columns.term_step;
    for (size_t left = t->depth; left > 0;) {
        size_t terms = t->ahead.rows > 0 && left > LW_TERMS_PER_FETCH ? LW_TERMS_PER_FETCH : left;
        fetch_ahead(&t->ahead, t->ahead.rate);
        left -= terms;
        do {
            LW_UNROLL
            for (int term = 0; term < terms_in_word(kind.form); term++, a += a_step) {
#define ADD(r, v)                                                                                      \
    if (IS_INSIDE(r, v))                                                                               \
        sum##r##v = add_product(kind, row_term(kind, a, a_pitch, r, v),                                \
                                (r) && kind.is_doubled                                                 \
                                    ? get_term(kind.form, b + b_pitch + (v)*bytes_in(kind.form), term) \
                                    : b##v,                                                            \
                                sum##r##v);
#define COLUMNS(r, v) \
    vfloat b##v = IS_INSIDE(r, v) ? get_term(kind.form, b + (v)*bytes_in(kind.form), term) : v_splat(0.0f);
                EACH_IN_ROW(COLUMNS, 0)
                EACH_SUM(ADD)
            }
            b += b_step;
        } while ((terms -= (size_t)terms_in_word(kind.form)) > 0);
    }

    lw_sums addend = sums_from(kind, t->addend, offset);
#define FINISH(r, v)     \
    if (IS_INSIDE(r, v)) \
        vi_store(sum_at(to, r, v), add_sums(kind, sum##r##v, get_lanes(sum_at(addend, r, v), lanes)), lanes);
    EACH_SUM(FINISH)
}

/* The four chains of one row would wait on each other's latency, so it takes two panels at a time. */
LW_INLINE void run_panels(tile_kind kind, lw_tiles *tiles)
{
    size_t panel = 0;
    if (kind.rows == 1 && kind.vectors == 4 && kind.form == LW_PANEL_LANES && !kind.is_paired &&
        !kind.is_integer)
        for (; panel + 1 < tiles->count; panel += 2)
            run_tile((tile_kind){kind.form, 2, kind.vectors, .is_doubled = true}, tiles, panel);
    for (; panel < tiles->count; panel++)
        run_tile(kind, tiles, panel);
}

#define DEFINE_LOOP(name, ...) \
    static void name(lw_tiles *tiles) { run_panels((tile_kind){__VA_ARGS__, false}, tiles); }

#define ROWS_1(X, ...) X(1, __VA_ARGS__)
#define ROWS_2(X, ...) ROWS_1(X, __VA_ARGS__) X(2, __VA_ARGS__)
#define ROWS_4(X, ...) ROWS_2(X, __VA_ARGS__) X(3, __VA_ARGS__) X(4, __VA_ARGS__)
#define ROWS_6(X, ...) ROWS_4(X, __VA_ARGS__) X(5, __VA_ARGS__) X(6, __VA_ARGS__)

/* Each is X(form, vectors, most rows). The sums, a term of the columns and one of a row must fit the
 * registers. Narrow forms are for so few rows that widening a panel once for all of them would not pay. */
#if LW_ISA_IS(avx512) || LW_ISA_IS(neon) || LW_ISA_IS(sve)
#define WIDEST_FLOAT_TILES(X) X(LANES, 4, 6)
#define NARROW_TILES(X, form) X(form, 4, 4) X(form##_WORDS, 4, 4)
#elif LW_ISA_IS(avx2)
#define WIDEST_FLOAT_TILES(X) X(LANES, 4, 2)
#define NARROW_TILES(X, form) X(form, 4, 2) X(form##_WORDS, 4, 2)
#else
#define WIDEST_FLOAT_TILES(X) X(LANES, 4, 1)
#define NARROW_TILES(X, form)
#endif
#define FLOAT_TILES(X) \
    X(LANES, 1, 6)     \
    X(LANES, 2, 6)     \
    WIDEST_FLOAT_TILES(X) LW_BY_SIZE(NARROW_TILES(X, F16) NARROW_TILES(X, BF16) NARROW_TILES(X, I8), )
#define INTEGER_TILES(X) X(LANES, 1, 2) X(LANES, 2, 2) X(LANES, 4, 2)

#define NAME(rows, number, form, vectors) number##_##form##_##rows##_by_##vectors,
#define DEFINE(rows, number, form, vectors) \
    DEFINE_LOOP(number##_##form##_##rows##_by_##vectors, LW_PANEL_##form, rows, vectors, IS_##number, false)
#define ENTRY(number, form, vectors, most) \
    .outer[LW_PANEL_##form][(vectors) / 2] = {most, {ROWS_##most(NAME, number, form, vectors)}},
#define DEFINE_PAIRED(number)                                               \
    DEFINE_LOOP(number##_paired_1, LW_PANEL_LANES, 1, 1, IS_##number, true) \
    DEFINE_LOOP(number##_paired_2, LW_PANEL_LANES, 1, 2, IS_##number, true) \
    DEFINE_LOOP(number##_paired_4, LW_PANEL_LANES, 1, 4, IS_##number, true)
#define IS_real false
#define IS_integer true

#define DEFINE_REAL(form, vectors, most) ROWS_##most(DEFINE, real, form, vectors)
#define REAL_ENTRY(...) ENTRY(real, __VA_ARGS__)
FLOAT_TILES(DEFINE_REAL)
DEFINE_PAIRED(real)
const lw_product_tiles LW_TABLE_NAME(float_tiles, LW_LANE_BITS) = {
    FLOAT_TILES(REAL_ENTRY).paired = {real_paired_1, real_paired_2, real_paired_4}};

#if LW_LANE_BITS == 64
#define DEFINE_INTEGER(form, vectors, most) ROWS_##most(DEFINE, integer, form, vectors)
#define INTEGER_ENTRY(...) ENTRY(integer, __VA_ARGS__)
INTEGER_TILES(DEFINE_INTEGER)
DEFINE_PAIRED(integer)
const lw_product_tiles LW_TABLE_NAME(integer_tiles, 64) = {
    INTEGER_TILES(INTEGER_ENTRY).paired = {integer_paired_1, integer_paired_2, integer_paired_4}};
#endif
