/* What the two shapes of a Fourier transform share: the kernel itself. Each shape first defines lw_fill_tile
 * and lw_empty_tile. */
#pragma once
#include "kernels/transform/passes.h"

#if LW_FROM_REAL
#define LW_OPERANDS(type) type in_re, type out_re, type out_im
#define LW_IN_PARTS in_re, in_re
#define LW_OUT_PARTS out_re, out_im
#elif LW_TO_REAL
#define LW_OPERANDS(type) type in_re, type in_im, type out_re
#define LW_IN_PARTS in_re, in_im
#define LW_OUT_PARTS out_re, out_re
#else
#define LW_OPERANDS(type) type in_re, type in_im, type out_re, type out_im
#define LW_IN_PARTS in_re, in_im
#define LW_OUT_PARTS out_re, out_im
#endif

LW_SLOW_PATH void lw_transform_tile(LW_OPERANDS(__global lw_real *), const lw_transform_walk *walk,
                                    __global lw_real *partials, const __global lw_pair *tables,
                                    LW_TILE_SPACE lw_real *values)
{
    lw_tile tile = lw_own_tile(walk);
    const lw_gate_view in = lw_view_of(walk, &walk->in, tile.band, LW_IN_RE, LW_IN_PARTS, partials);
    lw_fill_tile(walk, &tile, &in, tables, values);
    lw_meet();
    const uint start = lw_run_passes(walk, &tile, tables, values);
    /* Worked out again, it takes no registers during the passes. */
    walk += lw_fresh_zero();
    tile = lw_own_tile(walk);
    const lw_gate_view out = lw_view_of(walk, &walk->out, tile.band, LW_OUT_RE, LW_OUT_PARTS, partials);
    lw_empty_tile(walk, &tile, &out, tables, values + start);
}

LW_KERNEL void lw_stage(LW_OPERANDS(__global lw_real *), const lw_transform_walk walk,
                        __global lw_real *partials, const __global lw_pair *tables)
{
    LW_TILE_SPACE vfloat values[2 * LW_TILE_ROOM / LW_WIDTH];
    LW_MAP_CONSTANTS();
    lw_transform_tile(LW_OPERANDS(), &walk, partials, tables, (LW_TILE_SPACE lw_real *)values);
}
