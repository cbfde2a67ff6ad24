/* What the two shells of a stage with reductions share. Beyond what layout.h lists, the generated text
 * defines:
 *
 *   LW_PASS_COUNT, LW_REDUCTION_COUNT
 *   LW_TOTAL_COUNT       the most reductions in one pass. Those of different passes share their totals.
 *   LW_REDUCTIONS(X)     X(number, pass, which total, kind) for each
 *   LW_FIRST_KIND, LW_OTHER_KINDS(X)           the distinct kinds
 *   LW_WIDE_TOTALS, LW_TOTALS_HAVE_POSITIONS   what lw_total must hold
 *   LW_TREE_PASSES       a bit for each pass in which the order matters
 *   LW_STOPPING_PASSES   a bit for each pass that does nothing but feed one `any`
 *   LW_ROW_DECLARATIONS, LW_FIRST_ROW_STEPS, LW_LATER_ROW_STEPS, LW_ROW_STORES   for before, between and
 * after passes
 *
 * Each step stands under a test of LW_IN_PASSES.
 *
 * When rows are split into parts, each pass is a launch. It leaves a total for each row, part and reduction
 * in `partials`, and later launches join those where they would have read the elements. */
#pragma once
#include "kernels/total.h"
#include "tree.h"

#define LW_RESULT(total, kind) lw_result(kind, LW_TOTAL(total), LW_FIELD(layout->walk.columns) == 0)
#define LW_POSITION(total) LW_TOTAL(total).position

/* The first row of a work-group's tile. */
LW_INLINE uint lw_tile_top(lw_layout_ref layout, uint tile, uint *part)
{
    const uint x = layout->walk.parts ? tile / layout->walk.tiles_along : 0;
    *part = layout->walk.first_part + x;
    return (tile - x * layout->walk.tiles_along) * layout->walk.tile_rows;
}

/* A vector of the rows' totals holds one row, or those of a band up to LW_WIDTH. */
LW_INLINE uint lw_vector_of(lw_layout_ref layout, uint row)
{
    return row >> min(layout->walk.band_bits, (uint)LW_WIDTH_BITS);
}

LW_INLINE __global lw_total *lw_partial(lw_layout_ref layout, __global lw_total *partials, uint row,
                                        uint part, int number)
{
    return partials + ((size_t)lw_vector_of(layout, row) * layout->walk.parts + part) * LW_REDUCTION_COUNT +
           number;
}

/* After the partials comes a word for each row, with a bit for each pass in which some part found a value. */
LW_INLINE __global uint *lw_finds(lw_layout_ref layout, __global lw_total *partials, uint row)
{
    size_t totals = (size_t)lw_vector_of(layout, layout->walk.rows) * layout->walk.parts * LW_REDUCTION_COUNT;
    return (__global uint *)(partials + totals) + lw_vector_of(layout, row);
}

/* log2 of the columns in a vector. */
LW_INLINE uint lw_vector_bits(lw_layout_ref layout) { return layout->walk.across ? 0 : LW_WIDTH_BITS; }

/* The columns that a launch's team takes of its row. */
typedef struct lw_span {
    lw_offset first;
    int count;
} lw_span;

LW_INLINE lw_span lw_span_at(lw_layout_ref layout, uint index, uint columns)
{
    lw_offset first = (lw_offset)index * (lw_offset)columns;
    lw_span span = {first, (int)min(LW_FIELD(layout->walk.columns) - first, (lw_offset)columns)};
    return span;
}

/* What is left of a strand of evenly spaced vectors: one at `column` from lane `lane` on, and those that
 * follow it below `end`. These count from the start of a span. */
typedef struct lw_strand_rest {
    int column, end, lane;
} lw_strand_rest;

LW_INLINE bool lw_goes_on(const lw_strand_rest *strand)
{
    return strand->column + strand->lane < strand->end;
}

/* Moves a cursor from the start of the row to the strand's next series of vectors that are evenly spaced in
 * memory too, and counts them. A vector that straddles the end of the innermost axis makes a series of each
 * piece. */
LW_INLINE int lw_take_series(lw_strand_rest *strand, lw_cursor *cursor, lw_layout_ref layout, lw_span span,
                             uint spacing_bits, int most)
{
    int start = strand->column + strand->lane;
    lw_offset position = span.first + start;
    if (!LW_GPU_SHAPE && layout->walk.column_axes <= 1) {
        lw_move(cursor, layout, LW_COLUMN_SLOT, position);
    } else {
        lw_offsets offsets;
        position = lw_locate(layout, false, position, &offsets);
        LW_EACH_VARYING cursor->at[k] += offsets.of[k];
    }
    lw_offset in_line = lw_extent(layout, LW_COLUMN_SLOT) - position;
    int room = (int)min(in_line, (lw_offset)(strand->end - start)), columns = 1 << lw_vector_bits(layout);
    int count = strand->lane == 0 && room >= columns ? min(((room - columns) >> spacing_bits) + 1, most) : 1;
    int end = min(strand->lane + room, columns);
    if (!layout->walk.across) {
        cursor->first = strand->lane;
        cursor->end = end;
    }
    strand->lane = end < columns ? end : 0;
    strand->column += end < columns ? 0 : count << spacing_bits;
    return count;
}
