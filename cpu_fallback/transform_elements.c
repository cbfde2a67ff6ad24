/* The steps of Fourier transforms that go element by element, and the table of all their loops. */
#include "transform_views.h"

static size_t lanes(void) { return V_LANES; }

LW_INLINE ptrdiff_t elements_in_vector(bool is_one_row) { return is_one_row ? (ptrdiff_t)V_LANES : 1; }

LW_INLINE vfloat factor_at(bool is_one_row, const lw_real *table, ptrdiff_t i)
{
    return is_one_row ? v_load_whole(table + i) : v_splat(table[i]);
}

static void multiply(size_t count, bool is_one_row, const lw_complex_view *view, lw_factors factors)
{
    const lw_complex_view x = *view;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i += elements_in_vector(is_one_row)) {
        vfloat re, im;
        load_complex(SPLIT, x.re + i * x.step, x.im + i * x.step, &re, &im);
        lw_twiddle(&re, &im, factor_at(is_one_row, factors.re, i), factor_at(is_one_row, factors.im, i));
        store_complex(SPLIT, x.re + i * x.step, x.im + i * x.step, re, im);
    }
}

static void negate(size_t count, bool is_one_row, char *part, ptrdiff_t step)
{
    for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i += elements_in_vector(is_one_row))
        v_store_whole(part + i * step, v_neg(v_load_whole(part + i * step)));
}

/* The other side's elements from k on. In one row the first lane of all is junk, which the ends replace. */
LW_INLINE void mirrored(bool tangles, bool is_one_row, ptrdiff_t count, lw_complex_view x, lw_factors factors,
                        ptrdiff_t k, LW_COMPLEX_OUT(y))
{
    const ptrdiff_t opposite = (count - k - (elements_in_vector(is_one_row) - 1)) * x.step;
    vfloat other_re, other_im;
    vfloat w_re = factor_at(is_one_row, factors.re, k), w_im = factor_at(is_one_row, factors.im, k);
    load_complex(SPLIT, x.re + k * x.step, x.im + k * x.step, LW_PARTS(y));
    load_complex(SPLIT, x.re + opposite, x.im + opposite, LW_PARTS_AT(other));
    if (is_one_row)
        other_re = v_reverse(other_re), other_im = v_reverse(other_im);
    if (tangles)
        lw_tangle(LW_PARTS(y), LW_PARTS(other), LW_PARTS(w));
    else
        lw_untangle(LW_PARTS(y), LW_PARTS(other), LW_PARTS(w));
}

LW_INLINE void set_ends(bool is_one_row, packing how, lw_complex_view x, lw_complex_view y)
{
    vfloat first = v_load_whole(x.re), second = v_load_whole(x.im);
    lw_tangle_ends(&first, &second);
    store_lanes(how, y.re, y.im, is_one_row ? 1 : V_LANES, v_canonical(first), v_canonical(second));
}

LW_INLINE void mirror(bool tangles, bool is_one_row, ptrdiff_t count, lw_complex_view x, lw_complex_view y,
                      lw_factors factors)
{
    for (ptrdiff_t k = !is_one_row; k < count; k += elements_in_vector(is_one_row)) {
        vfloat re, im;
        mirrored(tangles, is_one_row, count, x, factors, k, &re, &im);
        store_complex(SPLIT, y.re + k * y.step, y.im + k * y.step, re, im);
    }
    set_ends(is_one_row, SPLIT, x, y);
}

static void untangle(size_t count, bool is_one_row, const lw_complex_view *x, const lw_complex_view *y,
                     lw_factors factors)
{
    if (is_one_row)
        mirror(false, true, (ptrdiff_t)count, *x, *y, factors);
    else
        mirror(false, false, (ptrdiff_t)count, *x, *y, factors);
}

static void tangle(size_t count, bool is_one_row, const lw_complex_view *x, const lw_complex_view *y,
                   lw_factors factors)
{
    if (is_one_row)
        mirror(true, true, (ptrdiff_t)count, *x, *y, factors);
    else
        mirror(true, false, (ptrdiff_t)count, *x, *y, factors);
}

LW_INLINE void untangle_lanes(packing how, size_t count, size_t k, size_t lanes, lw_complex_view x,
                              lw_complex_view y, lw_factors factors)
{
    const ptrdiff_t at = (ptrdiff_t)k * y.step;
    vfloat re, im;
    mirrored(false, true, (ptrdiff_t)count, x, factors, (ptrdiff_t)k, &re, &im);
    store_lanes(how, y.re + at, y.im + at, lanes, v_canonical(re), v_canonical(im));
}

LW_INLINE void untangle_packed(packing how, size_t count, lw_complex_view x, lw_complex_view y,
                               lw_factors factors)
{
    size_t k = 0;
    for (; k + V_LANES <= count; k += V_LANES)
        untangle_lanes(how, count, k, V_LANES, x, y, factors);
    if (k < count)
        untangle_lanes(how, count, k, count - k, x, y, factors);
    set_ends(true, how, x, y);
}

static bool untangle_to_result(size_t count, const lw_complex_view *x, const lw_complex_view *y,
                               lw_factors factors)
{
    const packing how = packing_along(y, y->step);
    if (how == SPLIT)
        untangle_packed(SPLIT, count, *x, *y, factors);
    if (how == PAIRED)
        untangle_packed(PAIRED, count, *x, *y, factors);
    return how == SPLIT || how == PAIRED;
}

const lw_transform_loops LW_TABLE_NAME(transform_loops,
                                       LW_LANE_BITS) = {.lanes = lanes,
                                                        .across = LW_TRANSFORM_LOOP(across),
                                                        .head = LW_TRANSFORM_LOOP(head),
                                                        .tail = LW_TRANSFORM_LOOP(tail),
                                                        .gather = LW_TRANSFORM_LOOP(gather),
                                                        .scatter = LW_TRANSFORM_LOOP(scatter),
                                                        .multiply = multiply,
                                                        .negate = negate,
                                                        .untangle = untangle,
                                                        .tangle = tangle,
                                                        .untangle_to_result = untangle_to_result};
