/* How the loops of Fourier transforms reach the vectors of a view. */
#pragma once
#include "lanes/pairs.h"
#include "lanes/transpose.h"
#include "transform_loops.h"

#include "fourier.h"

#define WORD ((ptrdiff_t)sizeof(lw_real))
#define VECTOR ((ptrdiff_t)V_LANES * WORD)
#define POSITION (2 * VECTOR) /* of a bundle */

/* How the parts of neighbouring values lie. */
typedef enum packing { SPLIT, PAIRED, SWAPPED, SCATTERED } packing;

LW_INLINE packing packing_along(const lw_complex_view *view, ptrdiff_t stride)
{
    if (!view->re || !view->im)
        return SCATTERED;
    if (stride == WORD || V_LANES == 1)
        return SPLIT;
    ptrdiff_t apart = (ptrdiff_t)((uintptr_t)view->im - (uintptr_t)view->re);
    return stride != 2 * WORD ? SCATTERED : apart == WORD ? PAIRED : apart == -WORD ? SWAPPED : SCATTERED;
}

/* For loops that take only whole vectors. */
LW_INLINE packing packing_of(const lw_complex_view *view, size_t lanes)
{
    return lanes == V_LANES ? packing_along(view, view->lane) : SCATTERED;
}

LW_INLINE size_t least(size_t a, size_t b) { return a < b ? a : b; }

LW_INLINE lw_complex_view bundle_at(char *start)
{
    return (lw_complex_view){start, start + VECTOR, POSITION, WORD};
}

LW_INLINE void load_lanes(packing how, const char *re, const char *im, size_t lanes, LW_COMPLEX_OUT(x))
{
    if (how == PAIRED) {
        *x_re = v_load_pairs(re, lanes, x_im);
    } else if (how == SWAPPED) {
        *x_im = v_load_pairs(im, lanes, x_re);
    } else {
        *x_re = v_load_first(re, lanes);
        *x_im = v_load_first(im, lanes);
    }
}

LW_INLINE void store_lanes(packing how, char *re, char *im, size_t lanes, LW_COMPLEX(x))
{
    if (how == PAIRED) {
        v_store_pairs(re, x_re, x_im, lanes);
    } else if (how == SWAPPED) {
        v_store_pairs(im, x_im, x_re, lanes);
    } else {
        vi_store(re, v_bits(x_re), lanes);
        vi_store(im, v_bits(x_im), lanes);
    }
}

LW_INLINE void load_complex(packing how, const char *re, const char *im, LW_COMPLEX_OUT(x))
{
    load_lanes(how, re, im, V_LANES, LW_PARTS(x));
}

LW_INLINE void store_complex(packing how, char *re, char *im, LW_COMPLEX(x))
{
    store_lanes(how, re, im, V_LANES, LW_PARTS(x));
}
