/* The totals of a band of rows, in the order of tree.h.
 *
 * A track is what one vector of totals follows: a row, or if `across` a vector of rows. Within a block each
 * track has a total for each vector of the tree's lanes. At the block's end those are folded to vectors with
 * a lane for each row, and blocks join as a binary counter carries: level k holds the total of 2^k until its
 * sibling is ready. */
#pragma once
#include "kernels/cpu/zip.h"
#include "kernels/reduction.h"

typedef struct lw_band {
    int rows, vectors; /* vectors of rows */
    uint track_bits;   /* log2 of the tracks that there is room for */
    uint lane_bits;    /* log2 of a track's totals in a block */
} lw_band;

typedef struct lw_tally {
    lw_total
        lanes[LW_TREE_LANES * LW_BAND_VECTORS]; /* by lane, and then by track; at last, by vector of rows */
    lw_total levels[LW_LAUNCH_BITS * LW_BAND_VECTORS];
} lw_tally;

/* One piece of code serves all the reductions, so here `kind` is a variable. */
LW_INLINE lw_total lw_combine_as(int kind, lw_total a, lw_total b)
{
#define LW_IF_KIND(other) kind == (other) ? lw_combine(other, a, b):
    return LW_OTHER_KINDS(LW_IF_KIND) lw_combine(LW_FIRST_KIND, a, b);
}

/* It returns no struct: inlining one that stays in memory leaves a marker that Oclgrind cannot run. */
LW_INLINE void lw_measure_band(lw_layout_ref layout, int room, lw_band *band)
{
    band->rows = min(room, 1 << layout->walk.band_bits);
    band->vectors = (band->rows + LW_WIDTH - 1) / LW_WIDTH;
    band->track_bits = layout->walk.band_bits - (LW_WIDTH_BITS - lw_vector_bits(layout));
    band->lane_bits = layout->walk.tree_bits - lw_vector_bits(layout);
}

LW_INLINE int lw_track_of(const lw_band *band, int total) { return total & ((1 << band->track_bits) - 1); }

LW_COLD void lw_clear(int kind, lw_total *totals, int count)
{
    const lw_total empty = lw_empty_total(kind);
    LW_NO_UNROLL
    for (int i = 0; i < count; i++)
        totals[i] = empty;
}

LW_COLD void lw_combine_each(int kind, lw_total *totals, const lw_total *others, int count)
{
    LW_NO_UNROLL
    for (int i = 0; i < count; i++)
        totals[i] = lw_combine_as(kind, totals[i], others[i]);
}

/* Folds the lanes of both in half, and interleaves what is left. */
LW_INLINE lw_total lw_fold_pair(int kind, lw_total a, lw_total b)
{
    lw_total low, high;
    LW_ZIP(low.value, a.value, b.value, lo), LW_ZIP(high.value, a.value, b.value, hi);
    LW_IF_POSITIONS(LW_ZIP(low.position, a.position, b.position, lo);
                    LW_ZIP(high.position, a.position, b.position, hi);)
    return lw_combine_as(kind, low, high);
}

/* From a vector for each row to a lane for each. Missing rows repeat the last, which is no NaN unless it must
 * be. */
LW_INLINE void lw_fold_rows(int kind, lw_total *totals, int rows)
{
    LW_NO_UNROLL
    for (int first = 0; first < rows; first += LW_WIDTH) {
        lw_total square[LW_WIDTH];
        LW_UNROLL
        for (int i = 0; i < LW_WIDTH; i++)
            square[i] = totals[min(first + i, rows - 1)];
        LW_UNROLL
        for (int count = LW_WIDTH / 2; count > 0; count /= 2) {
            LW_UNROLL
            for (int i = 0; i < count; i++)
                square[i] = lw_fold_pair(kind, square[i], square[i + count]);
        }
        totals[first / LW_WIDTH] = square[0];
    }
}

LW_COLD void lw_fold_block(int kind, lw_total *totals, const lw_band *band, bool across)
{
    LW_NO_UNROLL
    for (int count = 1 << (band->lane_bits + band->track_bits) >> 1; count >> band->track_bits; count /= 2)
        lw_combine_each(kind, totals, totals + count, count);
    if (!across)
        lw_fold_rows(kind, totals, band->rows);
}

/* Joins a round's totals with all that they complete: after the last round, the whole. */
LW_COLD void lw_carry(int kind, lw_tally *tally, int vectors, uint round, bool is_last)
{
    const uint carries = is_last ? round : round & ~(round + 1);
    uint level = 0;
    LW_NO_UNROLL
    for (; carries >> level; level++)
        if (carries >> level & 1)
            lw_combine_each(kind, tally->lanes, tally->levels + level * vectors, vectors);
    LW_SHORT_LOOP(i, 0, is_last ? 0 : vectors, 0) { tally->levels[level * vectors + i] = tally->lanes[i]; }
}
