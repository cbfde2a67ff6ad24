/* Moves complex values between a caller's arrays and plain views. */
#include "transform_views.h"

LW_INLINE bool is_bundle(const lw_complex_view *plain)
{
    return plain->step == POSITION && plain->im == plain->re + VECTOR;
}

/* Each lane has `count` words in a row, which are at least a vector. The last square overlaps the one before.
 */
static void transpose_words(bool gathers, ptrdiff_t count, char *rows, ptrdiff_t lane, char *plain,
                            ptrdiff_t step)
{
    const ptrdiff_t side = (ptrdiff_t)V_LANES;
    for (ptrdiff_t next = 0; next < count; next += side) {
        ptrdiff_t i = next + side < count ? next : count - side;
        if (gathers)
            vi_transpose_square(rows + i * WORD, lane, plain + i * step, step);
        else
            vi_transpose_square(plain + i * step, step, rows + i * WORD, lane);
    }
}

LW_INLINE bool transposes_pairs(size_t count, size_t lanes, const lw_complex_view *view,
                                const lw_complex_view *plain)
{
    packing how = packing_along(view, view->step);
    return (how == PAIRED || how == SWAPPED) && lanes == V_LANES && 2 * count >= V_LANES && is_bundle(plain);
}

/* The plain side has whole vectors: that is x for results, and else y. */
LW_INLINE void copy_lanes(size_t count, size_t lanes, packing how, lw_complex_view x, lw_complex_view y,
                          bool is_result)
{
    for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++) {
        vfloat re, im;
        if (is_result) {
            load_complex(SPLIT, x.re + i * x.step, x.im + i * x.step, &re, &im);
            store_lanes(how, y.re + i * y.step, y.im + i * y.step, lanes, v_canonical(re), v_canonical(im));
        } else {
            load_lanes(how, x.re + i * x.step, x.im + i * x.step, lanes, &re, &im);
            store_complex(SPLIT, y.re + i * y.step, y.im + i * y.step, re, im);
        }
    }
}

/* Half a vector of pairs is one whole access. */
LW_INLINE void copy_vectors(size_t count, size_t lanes, packing how, lw_complex_view x, lw_complex_view y,
                            bool is_result)
{
    if (lanes == V_LANES)
        copy_lanes(count, V_LANES, how, x, y, is_result);
    else if (how == PAIRED && 2 * lanes == V_LANES)
        copy_lanes(count, V_LANES / 2, how, x, y, is_result);
    else
        copy_lanes(count, lanes, how, x, y, is_result);
}

LW_INLINE lw_complex_view swapped(lw_complex_view x) { return (lw_complex_view){x.im, x.re, x.step, x.lane}; }

static void gather_part(size_t count, size_t lanes, char *part, const lw_complex_view *x, char *plain,
                        ptrdiff_t plain_step)
{
    const ptrdiff_t step = x->step, lane = x->lane;
    if (part && step == WORD && lanes == V_LANES && count >= V_LANES) {
        transpose_words(true, (ptrdiff_t)count, part, lane, plain, plain_step);
        return;
    }
    for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++, plain += plain_step) {
        bool is_one_load = part && lane == WORD;
        vi_store(plain, is_one_load ? vi_load(part + i * step, lanes, vi_splat(0)) : vi_splat(0), V_LANES);
        for (ptrdiff_t j = 0; part && !is_one_load && j < (ptrdiff_t)lanes; j++)
            memcpy(plain + j * WORD, part + i * step + j * lane, WORD);
    }
}

void LW_TRANSFORM_LOOP(gather)(size_t count, size_t lanes, const lw_complex_view *x,
                               const lw_complex_view *plain)
{
    packing how = packing_along(x, x->lane);
    if (how == SPLIT) {
        copy_vectors(count, lanes, SPLIT, *x, *plain, false);
    } else if (how != SCATTERED) {
        copy_vectors(count, lanes, PAIRED, how == PAIRED ? *x : swapped(*x),
                     how == PAIRED ? *plain : swapped(*plain), false);
    } else if (transposes_pairs(count, lanes, x, plain)) {
        bool is_swapped = packing_along(x, x->step) == SWAPPED;
        transpose_words(true, 2 * (ptrdiff_t)count, is_swapped ? x->im : x->re, x->lane, plain->re, VECTOR);
        if (is_swapped)
            copy_vectors(count, V_LANES, SPLIT, *plain, swapped(*plain), false);
    } else {
        gather_part(count, lanes, x->re, x, plain->re, plain->step);
        gather_part(count, lanes, x->im, x, plain->im, plain->step);
    }
}

static void scatter_part(size_t count, size_t lanes, char *plain, ptrdiff_t plain_step, char *part,
                         const lw_complex_view *y)
{
    const ptrdiff_t step = y->step, lane = y->lane;
    if (step == WORD && lanes == V_LANES && count >= V_LANES) {
        transpose_words(false, (ptrdiff_t)count, part, lane, plain, plain_step);
        return;
    }
    for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++, plain += plain_step) {
        if (lane == WORD)
            vi_store(part + i * step, v_bits(v_load_whole(plain)), lanes);
        for (ptrdiff_t j = 0; lane != WORD && j < (ptrdiff_t)lanes; j++)
            memcpy(part + i * step + j * lane, plain + j * WORD, WORD);
    }
}

void LW_TRANSFORM_LOOP(scatter)(size_t count, size_t lanes, const lw_complex_view *plain,
                                const lw_complex_view *y)
{
    packing how = packing_along(y, y->lane);
    if (how == SPLIT) {
        copy_vectors(count, lanes, SPLIT, *plain, *y, true);
    } else if (how != SCATTERED) {
        copy_vectors(count, lanes, PAIRED, how == PAIRED ? *plain : swapped(*plain),
                     how == PAIRED ? *y : swapped(*y), true);
    } else if (transposes_pairs(count, lanes, y, plain)) {
        bool is_swapped = packing_along(y, y->step) == SWAPPED;
        copy_vectors(count, V_LANES, SPLIT, *plain, is_swapped ? swapped(*plain) : *plain, true);
        transpose_words(false, 2 * (ptrdiff_t)count, is_swapped ? y->im : y->re, y->lane, plain->re, VECTOR);
    } else {
        copy_vectors(count, V_LANES, SPLIT, *plain, *plain, true);
        if (y->re)
            scatter_part(count, lanes, plain->re, plain->step, y->re, y);
        if (y->im)
            scatter_part(count, lanes, plain->im, plain->step, y->im, y);
    }
}
