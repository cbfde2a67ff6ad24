/* The shell of a stage without reductions. layout.h lists what the generated text defines. */
#include "kernels/layout.h"

LW_KERNEL void lw_stage(LW_POINTERS LW_LAYOUT_PARAMETER)
{
    lw_layout_ref layout = LW_LAYOUT;
    uint team_bits = LW_TEAM_BITS(layout), member = LW_ITEM & ((1U << team_bits) - 1);
    uint tile = (uint)get_group_id(0), tile_y = tile / layout->walk.tiles_along;
    uint top = tile_y * layout->walk.tile_rows;
    uint left = (tile - tile_y * layout->walk.tiles_along) * layout->walk.tile_columns;
    uint bottom = min(top + layout->walk.tile_rows, layout->walk.rows);
    uint right = min(left + layout->walk.tile_columns, (uint)LW_FIELD(layout->walk.columns));
    top += LW_ITEM >> team_bits;
    left += member * LW_WIDTH;
    if (top >= bottom || left >= right)
        return;

    LW_MAP_CONSTANTS();
    LW_UNIFORM_STEPS
    for (uint y = top; y < bottom; y += LW_GROUP_ITEMS >> team_bits) {
        lw_cursor row = lw_row_start(layout, y, false);
        LW_NO_UNROLL
        for (uint x = left; x < right; x += LW_WIDTH << team_bits) {
            lw_cursor cursor = row;
            lw_move_along(&cursor, layout, (int)x);
            cursor.end = right - x < LW_WIDTH ? (int)(right - x) : LW_WIDTH;
            LW_ELEMENT_STEPS
        }
    }
}
