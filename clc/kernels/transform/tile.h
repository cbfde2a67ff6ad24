/* Where a group's columns are, and the memory that holds them: real parts, and then imaginary ones.
 * The generated text in front defines:
 *
 *   LW_WIDTH, LW_WIDTH_BITS, LW_GROUP_SIZE   as for a map, but a GPU's width is 1; a group has just that size
 *   LW_FROM_REAL, LW_TO_REAL                 the kind of transform
 *   LW_CHUNK_BITS                            log2 of the complex values that a tile has room for */
#pragma once
#include "kernels/rows/band.h"
#include "kernels/transform/walk.h"

enum { LW_TILE_ROOM = 1 << LW_CHUNK_BITS };

#define lw_pair LW_PASTE(lw_real, 2)

typedef struct lw_tile {
    uint band, sheet, first; /* the last is a column of the sheet */
} lw_tile;

#if LW_GPU_SHAPE
#define LW_TILE_SPACE __local

/* Strides that are powers of two would meet in a few banks. */
LW_INLINE uint lw_slot(uint i) { return i ^ ((i >> 5 ^ (i >> 5) << 2 ^ i >> 8) & 31); }
LW_INLINE void lw_meet(void) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }
#else
#define LW_TILE_SPACE __private

LW_INLINE uint lw_slot(uint i) { return i; }
LW_INLINE void lw_meet(void) {}
#endif

/* Exact while i * divisor is below 2^31. */
LW_INLINE uint lw_quotient(uint i, uint reciprocal) { return (uint)((ulong)i * reciprocal >> 31); }

LW_INLINE lw_tile lw_own_tile(const lw_transform_walk *walk)
{
    const uint group = (uint)get_group_id(0), sheet = group / walk->tiles, band = sheet / walk->sheets;
    const lw_tile tile = {band, sheet - band * walk->sheets,
                          (group - sheet * walk->tiles) << (walk->tile_bits - walk->rows.band_bits)};
    return tile;
}
