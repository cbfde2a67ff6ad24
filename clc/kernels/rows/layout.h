/* What the kernels of whole rows share. The generated text in front defines:
 *
 *   LW_WIDTH, LW_WIDTH_BITS, LW_GROUP_SIZE   as for a map, but a group has just that size
 *   LW_VALUE, LW_VALUE_BITS                  the type of the elements, and the unsigned type of its size
 *   LW_HAS_FLOATS, LW_MULTIPLIES
 *   LW_INDEX                                 the type of a scatter's indices
 *   LW_CHUNK_BITS                            log2 of the vectors in a sort's chunk; on a CPU, the most */
#pragma once
#include "chain.h"
#include "kernels/rows/band.h"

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
