/* The CPU's shell of a stage without reductions. layout.h lists what the generated text defines, and it adds
 * LW_TILE_ROOM, the room for a transposed tile. */
#include "kernels/cpu/zip.h"
#include "kernels/layout.h"

#define LW_ELEMENT uchar
#include "kernels/cpu/transpose.h"
#define LW_ELEMENT ushort
#include "kernels/cpu/transpose.h"
#define LW_ELEMENT uint
#include "kernels/cpu/transpose.h"
#if LW_HAS_I64
#define LW_ELEMENT ulong
#include "kernels/cpu/transpose.h"
#endif

#define LW_IS_TRANSPOSED(number) LW_UNLIKELY(transposed >> (number)&1)
#define LW_TAKE(number, operand, k, element)                                                      \
    (LW_IS_TRANSPOSED(number) ? tile##number[y * pitch + ((uint)cursor.skipped >> LW_WIDTH_BITS)] \
                              : LW_LOAD(cursor, operand, k))

#define LW_FILL_TILE(number, operand, k, element, whole_access, passes)               \
    LW_N(element) tile##number[LW_TILE_ROOM];                                         \
    if (LW_IS_TRANSPOSED(number))                                                     \
        lw_transpose(p##operand + LW_PLACE(row, operand, k), lw_stride(layout, k, 0), \
                     lw_stride(layout, k, LW_COLUMN_SLOT), rows, columns, tile##number, pitch);

LW_COLD void lw_work(LW_POINTERS restrict lw_layout_ref layout, uint group)
{
    LW_MAP_CONSTANTS();
    LW_DECLARE_BASES
    LW_UNIFORM_STEPS
    const int pitch =
        (int)(layout->walk.tile_columns / LW_WIDTH) + 1; /* so that rows differ in their cache sets */
    const uint transposed = layout->walk.transposed;
    const uint first_tile = group * layout->walk.group_tiles;
    LW_NO_UNROLL
    for (uint tile = first_tile; tile < first_tile + layout->walk.group_tiles; tile++) {
        const uint tile_y = tile / layout->walk.tiles_along;
        const int left = (int)((tile - tile_y * layout->walk.tiles_along) * layout->walk.tile_columns);
        const int columns = min((int)layout->walk.tile_columns, (int)LW_FIELD(layout->walk.columns) - left);
        int rows;
        lw_cursor row = lw_row_start(layout, tile_y * layout->walk.tile_rows, LW_COLUMN_SLOT, &rows);
        rows = min(rows, (int)layout->walk.tile_rows);
        lw_move(&row, layout, LW_COLUMN_SLOT, left);
        LW_LEADING_INPUTS(LW_FILL_TILE)
        LW_NO_UNROLL
        for (int y = 0; y < rows; y++) {
            /* The whole vectors, and then the tail: within each, every test has one answer. */
            lw_cursor cursor = row;
            LW_NO_UNROLL
            for (int end = 0; end < columns;) {
                cursor.skipped = end;
                cursor.end = min(columns - end, LW_WIDTH);
                end = cursor.end < LW_WIDTH ? columns : columns & -LW_WIDTH;
                LW_NO_UNROLL
                for (; cursor.skipped < end; cursor.skipped += LW_WIDTH) {
                    LW_ELEMENT_STEPS
                }
            }
            lw_move(&row, layout, 0, 1);
        }
    }
}

LW_KERNEL void lw_stage(LW_POINTERS LW_LAYOUT_PARAMETER)
{
    lw_work(LW_POINTER_NAMES LW_LAYOUT, (uint)get_group_id(0));
}
