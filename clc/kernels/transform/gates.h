/* Fills a tile and empties it, with all that real rows and convolutions add to the passes. */
#pragma once
#include "kernels/transform/tile.h"

/* A gate's memory, from the first row of the band. */
typedef struct lw_gate_view {
    __global lw_real *re, *im;
    lw_offset re_step, im_step, re_between, im_between;
    uint rows;
} lw_gate_view;

/* In the partials, a band's rows are side by side. */
LW_INLINE lw_gate_view lw_view_of(const lw_transform_walk *walk, const lw_transform_gate *gate,
                                  uint band_number, int track, __global lw_real *re, __global lw_real *im,
                                  __global lw_real *partials)
{
    const lw_rows *rows = &walk->rows;
    const lw_band band = lw_band_at(rows, band_number);
    if (gate->in_partials >= 0) {
        partials += 2 * (gate->in_partials + ((lw_offset)band_number * walk->period << rows->band_bits));
        const lw_gate_view view = {partials + (gate->packing == LW_SWAPPED),
                                   partials + (gate->packing == LW_PAIRED),
                                   2 << rows->band_bits,
                                   2 << rows->band_bits,
                                   2,
                                   2,
                                   band.rows};
        return view;
    }
    const lw_gate_view view = {re + band.at[track],
                               im + band.at[track + 1],
                               rows->steps[track],
                               rows->steps[track + 1],
                               lw_between_rows(rows, track),
                               lw_between_rows(rows, track + 1),
                               band.rows};
    return view;
}

#define LW_PART(view, part, row, j) (view)->part[(row) * (view)->part##_between + (j) * (view)->part##_step]

LW_INLINE lw_pair lw_fetch(const lw_gate_view *view, uint packing, uint row, uint j)
{
    if (packing == LW_PAIRED)
        return *(const __global lw_pair *)&LW_PART(view, re, row, j);
    if (packing == LW_SWAPPED)
        return (*(const __global lw_pair *)&LW_PART(view, im, row, j)).yx;
    return (lw_pair)(LW_PART(view, re, row, j), LW_PART(view, im, row, j));
}

LW_INLINE void lw_deliver(const lw_gate_view *view, uint packing, uint row, uint j, lw_pair x)
{
    x = (lw_pair)(v_canonical(x.x), v_canonical(x.y));
    if (packing == LW_PAIRED) {
        *(__global lw_pair *)&LW_PART(view, re, row, j) = x;
    } else if (packing == LW_SWAPPED) {
        *(__global lw_pair *)&LW_PART(view, im, row, j) = x.yx;
    } else {
        LW_PART(view, re, row, j) = x.x;
        LW_PART(view, im, row, j) = x.y;
    }
}

LW_INLINE lw_pair lw_times(lw_pair x, lw_pair factor)
{
    lw_real re = x.x, im = x.y;
    lw_twiddle(&re, &im, factor.x, factor.y);
    return (lw_pair)(re, im);
}

/* Element j of the other side, from element j and its mirror image. Element 0 is the mirror of the last. */
LW_INLINE lw_pair lw_tangled(const lw_transform_walk *walk, const __global lw_pair *tables, uint j, lw_pair x,
                             lw_pair mirror)
{
    lw_real re = x.x, im = LW_TO_REAL && j == 0 ? mirror.x : x.y;
    if (j == 0 || j == walk->points) {
        lw_tangle_ends(&re, &im);
        return LW_TO_REAL ? (lw_pair)(re, im) : (lw_pair)(j == 0 ? re : im, 0);
    }
    const lw_pair factor = tables[walk->untangling + j];
    if (LW_TO_REAL)
        lw_tangle(&re, &im, mirror.x, mirror.y, factor.x, factor.y);
    else
        lw_untangle(&re, &im, mirror.x, mirror.y, factor.x, factor.y);
    return (lw_pair)(re, im);
}

/* The complex transform repeats where the spectrum of real rows has its last element. */
LW_INLINE uint lw_wrapped(const lw_transform_walk *walk, uint j)
{
    return LW_FROM_REAL && j == walk->points ? 0 : j;
}

/* The way to real rows is the inverse, which swaps the parts. */
LW_INLINE lw_pair lw_treated_input(const lw_transform_walk *walk, const lw_gate_view *view,
                                   const __global lw_pair *tables, uint row, uint j)
{
    const uint packing = walk->in.packing, treatment = walk->in.treatment, opposite = walk->points - j;
    lw_pair x;
    if (LW_FROM_REAL && treatment == LW_ODD_LENGTH) {
        x = (lw_pair)(LW_PART(view, re, row, j), 0);
    } else if (LW_TO_REAL && treatment == LW_ODD_LENGTH) {
        x = lw_fetch(view, packing, row, min(j, opposite));
        x = (lw_pair)(j == 0 ? 0 : j > opposite ? v_neg(x.y) : x.y, x.x);
    } else if ((LW_FROM_REAL || LW_TO_REAL) && treatment == LW_TANGLING) {
        x = lw_tangled(walk, tables, j, lw_fetch(view, packing, row, lw_wrapped(walk, j)),
                       lw_fetch(view, packing, row, lw_wrapped(walk, opposite)));
        x = LW_TO_REAL ? x.yx : x;
    } else {
        x = lw_fetch(view, packing, row, j);
    }
    return walk->in.factors ? lw_times(x, tables[walk->in.factors + j]) : x;
}

/* ---- The elements of a tile ---- */

typedef struct lw_element {
    uint lane, t; /* its column in the tile, and its place in that */
    uint row, column;
    bool exists;
} lw_element;

LW_INLINE lw_element lw_element_at(const lw_transform_walk *walk, const lw_tile *tile, uint rows, uint lane,
                                   uint t)
{
    const uint row = lane & ((1U << walk->rows.band_bits) - 1),
               column = tile->first + (lane >> walk->rows.band_bits);
    const lw_element element = {lane, t, row, column, row < rows && column < walk->columns};
    return element;
}

/* Numbered in the order of the gate's memory. */
LW_INLINE lw_element lw_element_of(const lw_transform_walk *walk, const lw_transform_gate *gate,
                                   const lw_tile *tile, uint rows, uint number)
{
    const uint outer = gate->across ? number >> walk->tile_bits : lw_quotient(number, gate->depth_reciprocal);
    return gate->across ? lw_element_at(walk, tile, rows, number - (outer << walk->tile_bits), outer)
                        : lw_element_at(walk, tile, rows, outer, number - outer * gate->depth);
}

LW_INLINE uint lw_input_index(const lw_transform_walk *walk, const lw_tile *tile, const lw_element *e)
{
    return (e->t * walk->sheets + tile->sheet) * walk->columns + e->column;
}

LW_INLINE uint lw_output_index(const lw_transform_walk *walk, const lw_tile *tile, const lw_element *e)
{
    return walk->lines == 1 ? e->column * walk->in.depth + e->t
                            : (tile->sheet * walk->in.depth + e->t) * walk->lines + e->column;
}

LW_INLINE uint lw_first_slot(const lw_transform_walk *walk, const __global lw_pair *tables,
                             const lw_element *e)
{
    return lw_slot((((const __global uint *)(tables + walk->places))[e->t] << walk->tile_bits) + e->lane);
}

LW_INLINE void lw_keep(LW_TILE_SPACE lw_real *values, uint slot, lw_pair x)
{
    values[slot] = x.x;
    values[LW_TILE_ROOM + slot] = x.y;
}

LW_INLINE lw_pair lw_kept(const lw_transform_walk *walk, const LW_TILE_SPACE lw_real *values, uint lane,
                          uint t)
{
    const uint slot = lw_slot((t << walk->tile_bits) + lane);
    return (lw_pair)(values[slot], values[LW_TILE_ROOM + slot]);
}

LW_INLINE bool lw_is_plain(const lw_transform_gate *gate)
{
    return gate->treatment == LW_AS_THEY_ARE && !gate->factors;
}

/* What is not there becomes zeros. */
LW_INLINE void lw_fill_element(const lw_transform_walk *walk, const lw_tile *tile, const lw_gate_view *view,
                               const __global lw_pair *tables, LW_TILE_SPACE lw_real *values,
                               const lw_element *e)
{
    const uint j = lw_input_index(walk, tile, e);
    lw_keep(values, lw_first_slot(walk, tables, e),
            e->exists && j < walk->in.count ? lw_treated_input(walk, view, tables, e->row, j) : (lw_pair)0);
}

/* A tile that is untangled has whole rows. */
LW_INLINE void lw_empty_element(const lw_transform_walk *walk, const lw_tile *tile, const lw_gate_view *view,
                                const __global lw_pair *tables, const LW_TILE_SPACE lw_real *values,
                                const lw_element *e)
{
    const uint j = lw_output_index(walk, tile, e), treatment = walk->out.treatment;
    if (!e->exists || j >= walk->out.count)
        return;
    lw_pair x;
    if (LW_FROM_REAL && treatment == LW_TANGLING)
        x = lw_tangled(walk, tables, j, lw_kept(walk, values, e->lane, lw_wrapped(walk, j)),
                       lw_kept(walk, values, e->lane, lw_wrapped(walk, walk->points - j)));
    else
        x = lw_kept(walk, values, e->lane, e->t);
    x = walk->swaps ? x.yx : x;
    if (walk->out.factors)
        x = lw_times(x, tables[walk->out.factors + j]);
    if (LW_FROM_REAL && treatment == LW_ODD_LENGTH && j == 0)
        x.y = 0;
    if (LW_TO_REAL && treatment == LW_ODD_LENGTH)
        LW_PART(view, im, e->row, j) = v_canonical(x.y);
    else
        lw_deliver(view, walk->out.packing, e->row, j, x);
}
