/* Finds a band of rows by its number. */
#pragma once
#include "kernels/rows/walk.h"
#include "kernels/shape.h"

typedef long lw_offset;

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
