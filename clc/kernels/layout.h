/* What the shells of maps and reductions share: the kernel's parameters, and where its operands are.
 *
 * The generated text in front of a shell defines:
 *
 *   LW_WIDTH                lanes in a vector; LW_WIDTH_BITS is its log2
 *   LW_GROUP_SIZE           the most work-items in a group; 1 is the shape for CPUs
 *   LW_REDUCES              whether the stage does
 *   LW_LAYOUT_IN_BUFFER     whether the layout is too large for an argument
 *   LW_OPERAND_COUNT        all operands; LW_VARYING_COUNT have strides, and LW_TABLE_COUNT are indexed
 *   LW_POINTERS             a parameter p<operand> for each that has memory; LW_POINTER_NAMES passes them
 *   LW_LEADING_INPUTS(X)    X(number, operand, k, element type, type of a whole access, passes) for the
 *                           first few loads, which the shell makes and the steps get from LW_TAKE
 *   LW_UNIFORM_STEPS, LW_ELEMENT_STEPS   statements, in which a value is the unsigned vector of its size */
#pragma once
#include "kernels/shape.h"
#include "kernels/walk.h"

/* The host splits a map until its offsets fit the 32 bits that a GPU counts in. It cannot split a row so
 * freely. */
#if (LW_REDUCES || !LW_GPU_SHAPE) && LW_HAS_I64
typedef long lw_offset;
#else
typedef int lw_offset;
#endif

#define LW_BASE_COUNT (LW_OPERAND_COUNT + 2 * LW_TABLE_COUNT)

typedef struct lw_layout {
    lw_walk walk;
    lw_field bases[LW_BASE_COUNT]; /* in elements; with a null pointer, the operand's value */
    lw_field strides[LW_VARYING_COUNT * LW_STRIDE_COUNT]; /* rusticl gets the size of nested arrays wrong */
} lw_layout;

#include "kernels/layout_parameter.h"

/* One vector of each operand. Only the lanes from `first` to `end` exist. */
typedef struct lw_cursor {
    int first, end;
    int skipped; /* lanes past `at`, so that a loop over plain operands has one thing to count */
    lw_offset at[LW_VARYING_COUNT]; /* of lane `first` */
    lw_offset lane_strides[LW_VARYING_COUNT];
} lw_cursor;

LW_INLINE bool lw_is_whole(const lw_cursor *cursor) { return cursor->end - cursor->first == LW_WIDTH; }

LW_INLINE lw_offset lw_extent(lw_layout_ref layout, int slot)
{
    return (lw_offset)LW_FIELD(layout->walk.extents[slot]);
}

LW_INLINE lw_offset lw_stride(lw_layout_ref layout, int k, int slot)
{
    return (lw_offset)LW_FIELD(layout->strides[k * LW_STRIDE_COUNT + slot]);
}

LW_INLINE lw_offset lw_quotient(lw_offset index, lw_offset extent, bool is_small)
{
    if (is_small || (index | extent) <= INT_MAX)
        return (lw_offset)((uint)index / (uint)extent);
    return index / extent;
}

typedef struct lw_offsets {
    lw_offset of[LW_VARYING_COUNT];
} lw_offsets;

/* The offsets of a row-major index through the row or column axes. Gives the innermost position. */
LW_SLOW_PATH lw_offset lw_locate(lw_layout_ref layout, bool by_rows, lw_offset index, lw_offsets *offsets)
{
    int axes = (int)(by_rows ? layout->walk.row_axes : layout->walk.column_axes);
    lw_offset innermost = 0;
    LW_SHORT_LOOP(k, 0, LW_VARYING_COUNT, LW_VARYING_COUNT) { offsets->of[k] = 0; }
    LW_SHORT_LOOP(axis, 0, axes, LW_SLOT_COUNT)
    {
        int slot = by_rows ? axis : LW_COLUMN_SLOT - axis;
        lw_offset outer = axis + 1 < axes ? lw_quotient(index, lw_extent(layout, slot), by_rows) : 0;
        lw_offset position = index - outer * lw_extent(layout, slot);
        LW_SHORT_LOOP(k, 0, LW_VARYING_COUNT, LW_VARYING_COUNT)
        {
            offsets->of[k] += position * lw_stride(layout, k, slot);
        }
        innermost = axis == 0 ? position : innermost;
        index = outer;
    }
    return innermost;
}

#define LW_EACH_VARYING LW_UNROLL for (int k = 0; k < LW_VARYING_COUNT; k++)

LW_INLINE void lw_set_lane_slot(lw_cursor *cursor, lw_layout_ref layout, int slot)
{
    LW_EACH_VARYING cursor->lane_strides[k] = lw_stride(layout, k, slot);
}

/* The start of a row, with one lane. `*room` counts it and those that follow along slot 0, if it exists. */
LW_INLINE lw_cursor lw_row_start(lw_layout_ref layout, uint row, int lane_slot, int *room)
{
    lw_offsets offsets;
    const int position = (int)lw_locate(layout, true, (lw_offset)row, &offsets);
    *room = row < layout->walk.rows ? (int)layout->walk.line - position : 0;
    lw_cursor cursor;
    cursor.first = cursor.skipped = 0;
    cursor.end = 1;
    LW_EACH_VARYING cursor.at[k] = offsets.of[k];
    lw_set_lane_slot(&cursor, layout, lane_slot);
    return cursor;
}

LW_INLINE void lw_move(lw_cursor *cursor, lw_layout_ref layout, int slot, lw_offset distance)
{
    LW_EACH_VARYING cursor->at[k] += distance * lw_stride(layout, k, slot);
}

#include "kernels/vectors.h"

/* A zero that no compiler knows of. rusticl would turn x*0 into 0 and x + 0 into x, whatever x is. */
#define LW_HIDDEN_ZERO (layout->walk.row_axes >> 8)

/* A copy that no store can change, so that it stays out of the loops. */
#define LW_DECLARE_BASES           \
    lw_field bases[LW_BASE_COUNT]; \
    LW_UNROLL for (int i = 0; i < LW_BASE_COUNT; i++) bases[i] = layout->bases[i];

/* The steps that touch operands. `k` counts the operands that have strides. */
#define LW_BASE(operand) LW_FIELD(bases[operand])
#define LW_PLACE(cursor, operand, k) (LW_BASE(operand) + (cursor).at[k])
#define LW_LOAD(cursor, operand, k) \
    lw_load(p##operand + LW_PLACE(cursor, operand, k), (cursor).lane_strides[k], &(cursor))
#define LW_STORE(cursor, operand, k, x) \
    lw_store(p##operand + LW_PLACE(cursor, operand, k), (cursor).lane_strides[k], &(cursor), x)
#define LW_LOAD_ROWS(cursor, operand, k) \
    lw_load_seldom(p##operand + LW_PLACE(cursor, operand, k), (cursor).lane_strides[k], (cursor).end)
#define LW_STORE_ROWS(cursor, operand, k, x) \
    lw_store_seldom(p##operand + LW_PLACE(cursor, operand, k), (cursor).lane_strides[k], (cursor).end, x)
#define LW_INDEX_ROWS LW_INDEX
#define LW_INDEX(cursor, operand, k)       \
    ((ulong)LW_PLACE(cursor, operand, k) + \
     (LW_LANE_IDS(ulong) + (ulong)((cursor).skipped - (cursor).first)) * (ulong)(cursor).lane_strides[k])

#define LW_INDEX_UNIFORM(operand) ((ulong)LW_BASE(operand))
#define LW_LOAD_UNIFORM(operand) (p##operand ? p##operand[LW_BASE(operand)] : LW_BASE(operand))
#define LW_STORE_UNIFORM(operand, x) \
    if (group == 0 && LW_ITEM == 0)  \
    p##operand[LW_BASE(operand)] = (x).s0

#if LW_TABLE_COUNT > 0
#include "kernels/gather.h"
#endif
