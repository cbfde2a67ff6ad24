/* Transposes a tile of one input. This is read once for each LW_ELEMENT. */

/* The elements at `p` have the first stride from row to row, and the second from column to column. Row y goes
 * to the vectors from y * pitch on. */
LW_COLD void lw_transpose(const __global LW_ELEMENT *p, int down, int along, int rows, int columns,
                          LW_N(LW_ELEMENT) * tile, int pitch)
{
    LW_NO_UNROLL
    for (int x = 0; x < columns; x += LW_WIDTH) {
        LW_NO_UNROLL
        for (int y = 0; y < rows; y += LW_WIDTH) {
            LW_N(LW_ELEMENT) square[LW_WIDTH];
            if (down != 1 || y + LW_WIDTH > rows || x + LW_WIDTH > columns) {
                LW_SHORT_LOOP(i, y, min(y + LW_WIDTH, rows), 0)
                tile[i * pitch + x / LW_WIDTH] =
                    lw_gather(p + i * down + x * along, along, 0, 0, min(columns - x, LW_WIDTH));
                continue;
            }
            LW_UNROLL
            for (int i = 0; i < LW_WIDTH; i++)
                square[i] = lw_load_whole(p + y + (x + i) * along);
            LW_TRANSPOSE_SQUARE(LW_N(LW_ELEMENT), square)
            LW_UNROLL
            for (int i = 0; i < LW_WIDTH; i++)
                tile[(y + i) * pitch + x / LW_WIDTH] = square[i];
        }
    }
}

#undef LW_ELEMENT
