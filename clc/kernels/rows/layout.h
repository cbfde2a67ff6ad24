/* What the kernels of whole rows share. The generated text in front defines:
 *
 *   LW_WIDTH, LW_WIDTH_BITS, LW_GROUP_SIZE   as for a map, but a group has just that size
 *   LW_VALUE, LW_VALUE_BITS                  the type of the elements, and the unsigned type of its size
 *   LW_HAS_FLOATS, LW_MULTIPLIES
 *   LW_INDEX                                 the type of a scatter's indices
 *   LW_CHUNK_BITS                            log2 of the vectors in a sort's chunk; on a CPU, the most */
#pragma once
#include "chain.h"
#include "kernels/rows/walk.h"
#include "kernels/shape.h"

typedef long lw_offset;

typedef struct lw_cursor {
    int first, end, skipped;
} lw_cursor;

#include "kernels/vectors.h"

#define lw_values LW_N(LW_VALUE)
#define LW_AS_VALUE(bits) LW_PASTE(as_, LW_VALUE)((LW_VALUE_BITS)(bits))
#define LW_AS_VALUES(bits) LW_PASTE(as_, lw_values)(bits)
#define LW_AS_BITS(values) LW_PASTE(as_, LW_N(LW_VALUE_BITS))(values)

typedef union lw_each_value {
    lw_values all;
    LW_VALUE each[LW_WIDTH];
} lw_each_value;

/* The first `lanes` of a vector, of which there is at least one. */
LW_INLINE lw_values lw_get(const __global LW_VALUE_BITS *p, lw_offset stride, int lanes)
{
    const lw_cursor cursor = {0, min(lanes, LW_WIDTH), 0};
    return LW_AS_VALUES(lw_load(p, stride, &cursor));
}

LW_INLINE void lw_put(__global LW_VALUE_BITS *p, lw_offset stride, int lanes, lw_values x)
{
    const lw_cursor cursor = {0, min(lanes, LW_WIDTH), 0};
    lw_store(p, stride, &cursor, LW_AS_BITS(x));
}

typedef struct lw_band {
    lw_offset at[LW_TRACKS]; /* of its first row */
    int rows;
} lw_band;

LW_INLINE lw_offset lw_between_rows(const lw_rows *rows, int track)
{
    return rows->strides[track * LW_ROW_AXES];
}

LW_INLINE lw_band lw_band_at(const lw_rows *rows, uint index)
{
    lw_band band;
    uint outer = index / rows->bands_in_line;
    const uint first = (index - outer * rows->bands_in_line) << rows->band_bits;
    band.rows = (int)min(rows->extents[0] - first, 1U << rows->band_bits);
    LW_UNROLL
    for (int track = 0; track < LW_TRACKS; track++)
        band.at[track] = rows->bases[track] + first * lw_between_rows(rows, track);
    LW_SHORT_LOOP(axis, 1, (int)rows->axes, LW_ROW_AXES)
    {
        index = outer;
        outer = index / rows->extents[axis];
        LW_UNROLL
        for (int track = 0; track < LW_TRACKS; track++)
            band.at[track] +=
                (index - outer * rows->extents[axis]) * rows->strides[track * LW_ROW_AXES + axis];
    }
    return band;
}
