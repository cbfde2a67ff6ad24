/* The order in which a CPU visits a block of a band: a row at a time; or if the walk `goes_down`, a lane of
 * the tree at a time, with each of its vectors taken through all the rows. */
#pragma once
#include "kernels/cpu/band.h"

/* What the inner loop goes through: vectors with the same lanes, so that each of its tests has one answer. */
typedef struct lw_series {
    lw_cursor cursor;
    lw_offset column;
    int count, at;           /* `at` is in a tally's lanes */
    lw_offsets steps, ahead; /* to the next vector, and to one that is worth prefetching */
    int column_step, totals_step;
} lw_series;

/* Across rows, a last vector with fewer lanes has strands of its own, which come after the others. */
LW_INLINE int lw_strand_count(lw_layout_ref layout, const lw_band *band)
{
    const bool has_tail = layout->walk.across && band->rows % LW_WIDTH != 0;
    return layout->walk.goes_down ? 1 << (band->lane_bits + has_tail) : band->rows;
}

LW_INLINE lw_strand_rest lw_strand_in(lw_layout_ref layout, const lw_band *band, lw_span part, uint block,
                                      int strand)
{
    const int first = (int)block * LW_TREE_BLOCK, lane = strand & ((1 << band->lane_bits) - 1);
    lw_strand_rest own = {first + (layout->walk.goes_down ? lane << lw_vector_bits(layout) : 0),
                          min(first + LW_TREE_BLOCK, part.count), 0};
    return own;
}

LW_INLINE lw_series lw_next_series(lw_layout_ref layout, lw_cursor first_row, const lw_band *band,
                                   lw_span part, lw_strand_rest *rest, int strand)
{
    const bool down = layout->walk.goes_down != 0, is_tail = down && strand >> band->lane_bits;
    const int track_rows = LW_WIDTH >> lw_vector_bits(layout),
              whole_tracks = band->rows >> (LW_WIDTH_BITS - lw_vector_bits(layout));
    const int track = is_tail ? whole_tracks : down ? 0 : strand;
    lw_series series;
    series.cursor = first_row;
    series.cursor.end = is_tail ? band->rows % LW_WIDTH : LW_WIDTH;
    lw_move(&series.cursor, layout, 0, track * track_rows);
    series.column = part.first + rest->column;
    series.at = ((rest->column & (LW_TREE_LANES - 1)) >> lw_vector_bits(layout) << band->track_bits) + track;
    series.count = lw_take_series(rest, &series.cursor, layout, part,
                                  down ? layout->walk.tree_bits : LW_WIDTH_BITS, down ? 1 : INT_MAX);
    series.count = down && !is_tail ? whole_tracks : series.count;
    series.column_step = down ? 0 : LW_WIDTH;
    series.totals_step = down ? 1 : 1 << band->track_bits;
    LW_EACH_VARYING
    {
        const lw_offset to_row = lw_stride(layout, k, 0), to_column = lw_stride(layout, k, LW_COLUMN_SLOT);
        series.steps.of[k] = down ? to_row * track_rows : to_column * LW_WIDTH;
        series.ahead.of[k] = to_row * layout->walk.rows_ahead + to_column * layout->walk.columns_ahead;
    }
    return series;
}
