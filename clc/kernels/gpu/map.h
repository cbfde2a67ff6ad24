/* The GPU's shell of a stage without reductions. layout.h lists what the generated text defines. A work-item
 * takes one turn. */
#include "kernels/gpu/ahead.h"

/* A transposed input goes through local memory, a column after a column. Its tile is LW_TRANSPOSED_VECTORS
 * wide, and the word after each column spreads a row over the banks. */
#define LW_PITCH(element) (LW_GROUP_SIZE / LW_TRANSPOSED_VECTORS + (3 + sizeof(element)) / sizeof(element))
#define LW_IS_TRANSPOSED(number) (layout->walk.transposed >> (number)&1)
#define LW_LOADS_AHEAD(number, passes) !LW_IS_TRANSPOSED(number)

#define LW_DECLARE_TILE(number, operand, k, element, whole_access, passes) \
    __local element tile##number[LW_TRANSPOSED_VECTORS * LW_WIDTH * LW_PITCH(element)];

#define LW_LOAD_DOWN(number, operand, k, element, whole_access, passes) \
    if (LW_IS_TRANSPOSED(number) && down.end > 0)                       \
        ahead##number[0] = as_##whole_access(LW_LOAD(down, operand, k));

#define LW_WRITE_TILE(number, operand, k, element, whole_access, passes)             \
    if (LW_IS_TRANSPOSED(number) && down.end > 0) {                                  \
        const lw_lanes_##element x = {LW_N(as_##element)(ahead##number[0])};         \
        LW_UNROLL                                                                    \
        for (int lane = 0; lane < LW_WIDTH; lane++)                                  \
            tile##number[down_x * LW_PITCH(element) + down_y + lane] = x.each[lane]; \
    }

#define LW_AT(lane, p, pitch) (p)[(lane) * (pitch)]
#define LW_READ_TILE(number, operand, k, element, whole_access, passes) \
    if (LW_IS_TRANSPOSED(number))                                       \
        ahead##number[0] = as_##whole_access(                           \
            LW_OF_LANES(element, LW_AT, tile##number + x * LW_PITCH(element) + y, LW_PITCH(element)));

/* The vectors of a row from column `x` to `right`, `spacing` apart. */
LW_INLINE lw_turn lw_turn_at(lw_layout_ref layout, uint row, int x, int right, int spacing_bits)
{
    int room;
    lw_turn turn;
    turn.cursor = lw_row_start(layout, row, LW_COLUMN_SLOT, &room);
    lw_move(&turn.cursor, layout, LW_COLUMN_SLOT, x);
    int columns = room > 0 ? right - x : 0;
    turn.spacing = 1 << spacing_bits;
    turn.count = max(columns + turn.spacing - 1, 0) >> spacing_bits;
    turn.whole = max(columns + turn.spacing - LW_WIDTH, 0) >> spacing_bits;
    turn.cursor.end = columns & (LW_WIDTH - 1);
    return turn;
}

LW_KERNEL void lw_stage(LW_POINTERS LW_LAYOUT_PARAMETER)
{
    LW_LEADING_INPUTS(LW_DECLARE_TILE)
    lw_layout_ref layout = LW_LAYOUT;
    const uint group = (uint)get_group_id(0), tile_y = group / layout->walk.tiles_along;
    const uint top = tile_y * layout->walk.tile_rows;
    const int left = (int)((group - tile_y * layout->walk.tiles_along) * layout->walk.tile_columns);
    const int right = min(left + (int)layout->walk.tile_columns, (int)LW_FIELD(layout->walk.columns));
    const uint team_bits = layout->walk.team_bits;
    const uint y = LW_ITEM >> team_bits, x = (LW_ITEM - (y << team_bits)) * LW_WIDTH;
    const lw_turn turn = lw_turn_at(layout, top + y, left + (int)x, right, (int)team_bits + LW_WIDTH_BITS);

    LW_DECLARE_BASES
    LW_LEADING_INPUTS(LW_DECLARE_AHEAD)
    LW_LEADING_INPUTS(LW_LOAD_AHEAD)
    if (layout->walk.transposed) {
        const uint down_x = LW_ITEM * LW_WIDTH >> layout->walk.band_bits;
        const uint down_y = LW_ITEM * LW_WIDTH - (down_x << layout->walk.band_bits);
        int room;
        lw_cursor down = lw_row_start(layout, top + down_y, 0, &room);
        lw_move(&down, layout, LW_COLUMN_SLOT, left + (int)down_x);
        down.end = left + (int)down_x < right ? min(room, LW_WIDTH) : 0;
        LW_LEADING_INPUTS(LW_LOAD_DOWN)
        LW_LEADING_INPUTS(LW_WRITE_TILE)
        barrier(CLK_LOCAL_MEM_FENCE);
        LW_LEADING_INPUTS(LW_READ_TILE)
    }
    if (turn.count == 0)
        return;

    LW_UNIFORM_STEPS
    LW_EACH_VECTOR(turn)
    {
        __attribute__((unused)) const lw_cursor cursor = lw_vector_in(&turn, layout, vector);
        LW_ELEMENT_STEPS
    }
}
