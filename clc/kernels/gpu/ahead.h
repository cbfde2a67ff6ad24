/* Loads that start before any of them is needed, so that several are in flight. A work-item takes up to
 * LW_AHEAD vectors in one turn, and first loads the leading inputs of all. They stay as stored until LW_TAKE.
 */
#pragma once
#include "kernels/layout.h"

/* `count` vectors, `spacing` columns apart. The first `whole` have all their lanes, and the rest the
 * cursor's. */
typedef struct lw_turn {
    lw_cursor cursor;
    int count, whole, spacing;
} lw_turn;

LW_INLINE lw_cursor lw_vector_in(const lw_turn *turn, lw_layout_ref layout, int vector)
{
    lw_cursor cursor = turn->cursor;
    lw_move(&cursor, layout, LW_COLUMN_SLOT, vector * turn->spacing);
    cursor.end = vector < turn->whole ? LW_WIDTH : cursor.end;
    return cursor;
}

#define LW_ALL_VECTORS LW_UNROLL for (int vector = 0; vector < LW_AHEAD; vector++)
#define LW_EACH_VECTOR(turn) LW_ALL_VECTORS if (vector < (turn).count)

#define LW_DECLARE_AHEAD(number, operand, k, element, whole_access, passes) \
    whole_access ahead##number[LW_AHEAD] = {0};

#define LW_LOAD_AHEAD(number, operand, k, element, whole_access, passes)                                \
    if (LW_LOADS_AHEAD(number, passes)) {                                                               \
        const __global element *p = p##operand + LW_PLACE(turn.cursor, operand, k);                     \
        const lw_offset step = turn.spacing * lw_stride(layout, k, LW_COLUMN_SLOT);                     \
        const lw_offset stride = turn.cursor.lane_strides[k];                                           \
        const bool is_aligned = ((size_t)p | (size_t)step * sizeof *p) % sizeof(whole_access) == 0;     \
        const int plain = stride == 1 && is_aligned ? turn.whole : 0;                                   \
        if (LW_UNLIKELY(plain < LW_AHEAD)) {                                                            \
            LW_EACH_VECTOR(turn)                                                                        \
            {                                                                                           \
                const lw_cursor lanes = lw_vector_in(&turn, layout, vector);                            \
                const __global element *at = p + (vector + (int)lw_fresh_zero()) * step;                \
                ahead##number[vector] = vector < plain                                                  \
                                            ? *(const __global whole_access *)at                        \
                                            : as_##whole_access(lw_load_lanes(at, stride, &lanes));     \
            }                                                                                           \
        } else {                                                                                        \
            LW_ALL_VECTORS ahead##number[vector] = *(const __global whole_access *)(p + vector * step); \
        }                                                                                               \
    }

#define LW_TAKE(number, operand, k, element) LW_N(as_##element)(ahead##number[vector])
