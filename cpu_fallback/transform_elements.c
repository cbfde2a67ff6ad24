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

LW_INLINE void mirror(bool tangles, bool is_one_row, ptrdiff_t count, lw_complex_view x, lw_complex_view y,
                      lw_factors factors)
{
    const ptrdiff_t each = elements_in_vector(is_one_row);
    vfloat first = v_load_whole(x.re), second = v_load_whole(x.im);
    lw_tangle_ends(&first, &second);
    store_complex(SPLIT, y.re, y.im, first, second);
    for (ptrdiff_t k = 1; k < count; k += each) {
        const ptrdiff_t opposite = (count - k - (each - 1)) * x.step;
        vfloat own_re, own_im, other_re, other_im;
        vfloat w_re = factor_at(is_one_row, factors.re, k), w_im = factor_at(is_one_row, factors.im, k);
        load_complex(SPLIT, x.re + k * x.step, x.im + k * x.step, LW_PARTS_AT(own));
        load_complex(SPLIT, x.re + opposite, x.im + opposite, LW_PARTS_AT(other));
        if (is_one_row)
            other_re = v_reverse(other_re), other_im = v_reverse(other_im);
        if (tangles)
            lw_tangle(LW_PARTS_AT(own), LW_PARTS(other), LW_PARTS(w));
        else
            lw_untangle(LW_PARTS_AT(own), LW_PARTS(other), LW_PARTS(w));
        store_complex(SPLIT, y.re + k * y.step, y.im + k * y.step, LW_PARTS(own));
    }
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
                                                        .tangle = tangle};
