/* The order in which a CPU visits a block of a band: a row at a time; or if the walk `goes_down`, a lane of the tree
 * at a time, with each of its vectors taken through all the rows. */
#pragma once
#include "kernels/cpu/band.h"

/* What the inner loop goes through. Only the last vector's lanes may differ from the cursor's. */
typedef struct lw_run {
    lw_cursor cursor;
    lw_offset column;
    int count, last_end;
    int at;                       /* in a tally's lanes */
    int slot, distance;           /* from one vector to the next: in the operands, */
    int column_step, totals_step; /* in the row, and in the tally */
} lw_run;

LW_INLINE int lw_chain_count(lw_layout_ref layout, const lw_band *band)
{
    return layout->walk.goes_down ? 1 << band->lane_bits : band->rows;
}

LW_INLINE lw_chain_rest lw_chain_in(lw_layout_ref layout, lw_span part, uint block, int chain)
{
    const int first = (int)block * LW_TREE_BLOCK;
    lw_chain_rest own = {first + (layout->walk.goes_down ? chain << lw_vector_bits(layout) : 0),
                    min(first + LW_TREE_BLOCK, part.count), 0};
    return own;
}

LW_INLINE lw_run lw_next_run(lw_layout_ref layout, lw_cursor first_row, const lw_band *band, lw_span part, lw_chain_rest *rest, int chain)
{
    const bool across = layout->walk.across != 0, down = layout->walk.goes_down != 0;
    const int row = down ? 0 : chain;
    lw_run run;
    run.cursor = first_row;
    run.cursor.end = LW_WIDTH;
    lw_move(&run.cursor, layout, 0, row);
    run.column = part.first + rest->column;
    run.at = ((rest->column & (LW_TREE_LANES - 1)) >> lw_vector_bits(layout) << band->track_bits) + row;
    run.count = lw_take_run(rest, &run.cursor, layout, part, down ? layout->walk.tree_bits : LW_WIDTH_BITS, down ? 1 : INT_MAX);
    run.count = down ? band->tracks : run.count;
    run.last_end = across ? band->rows - (band->tracks - 1) * LW_WIDTH : run.cursor.end;
    run.slot = down ? 0 : LW_COLUMN_SLOT;
    run.distance = down && !across ? 1 : LW_WIDTH;
    run.column_step = down ? 0 : LW_WIDTH;
    run.totals_step = down ? 1 : 1 << band->track_bits;
    return run;
}
