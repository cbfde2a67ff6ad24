/* What the kernels of a product share: their parameters, their units of work, and what follows a sum.
 *
 * The generated text in front defines:
 *
 *   LW_WIDTH             lanes in a vector
 *   LW_GROUP_SIZE        the most work-items in a group; 1 is the shape for CPUs
 *   LW_GROUP_SIDE        for tiles.h, the square root of that
 *   LW_SUM, LW_SUM_BITS  the type of the sums, and the unsigned type of its size
 *   LW_SUMS_FLOATS, LW_FACTORS_DIFFER, LW_LAYOUT_IN_BUFFER, LW_OPERAND_COUNT
 *   LW_POINTERS          a parameter p<operand> for each operand that has memory; LW_POINTER_NAMES passes
 * them LW_UNIFORM_STEPS, LW_ELEMENT_STEPS   the statements that follow a sum
 *
 * and for each factor, 0 and 1:
 *
 *   LW_FACTOR_0          its operand
 *   LW_ELEMENT_0         the unsigned type of its elements
 *   LW_LINE_0            a type of the size of a vector of them
 *   LW_WIDEN_0           statements that return the vector `result` as the bits of sums */
#pragma once
#include "kernels/product/walk.h"
#include "kernels/shape.h"

#if LW_HAS_I64
typedef long lw_offset;
#else
typedef int lw_offset;
#endif

typedef struct lw_cursor {
    int first, end, skipped;
} lw_cursor;

#include "kernels/vectors.h"

#define lw_sums LW_N(LW_SUM)
#define LW_AS_SUMS(bits) LW_PASTE(as_, lw_sums)(bits)
#define LW_AS_SUM_BITS(sums) LW_PASTE(as_, LW_N(LW_SUM_BITS))(sums)

typedef union lw_each_sum {
    lw_sums all;
    LW_SUM each[LW_WIDTH];
} lw_each_sum;

/* The sign of a zero is settled at the end, so no driver's fma needs mending. */
LW_INLINE lw_sums lw_add_product(lw_sums a, lw_sums b, lw_sums sum)
{
#if LW_SUMS_FLOATS
    return fma(a, b, sum);
#else
    return a * b + sum;
#endif
}

LW_INLINE LW_N(LW_SUM_BITS) lw_canonical_sums(lw_sums sums)
{
    LW_N(LW_SUM_BITS) bits = LW_AS_SUM_BITS(sums);
#if LW_SUMS_FLOATS
    const int fraction = sizeof(LW_SUM) == 4 ? 23 : 52;
    const LW_SUM_BITS most = ~(LW_SUM_BITS)0 >> 1, infinity = most >> fraction << fraction;
    bits = (bits & most) == (LW_SUM_BITS)0 ? (LW_N(LW_SUM_BITS))0 : bits;
    bits = (bits & most) > infinity ? (LW_N(LW_SUM_BITS))(infinity | infinity >> 1) : bits;
#endif
    return bits;
}

typedef struct lw_layout {
    lw_product_walk walk;
    lw_field bases[LW_OPERAND_COUNT]; /* in elements; with a null pointer, the operand's value */
    lw_field strides[LW_OPERAND_COUNT * LW_PRODUCT_SLOTS];
} lw_layout;

#include "kernels/layout_parameter.h"

/* The outer axes of the terms, innermost first, are in a buffer: a GPU cannot index an argument. */
#define LW_PARAMETERS \
    LW_POINTERS LW_LAYOUT_PARAMETER, __global lw_sums *partials, const __global lw_term_axis *term_axes

#define LW_WORK_PARAMETERS                                                 \
    LW_POINTERS restrict lw_layout_ref layout, __global lw_sums *partials, \
        const __global lw_term_axis *term_axes, uint item
#define LW_WORK_ARGUMENTS LW_POINTER_NAMES LW_LAYOUT, partials, term_axes, (uint)get_global_id(0)

typedef struct lw_unit {
    uint part, batch, row, vector;
    lw_offset first_term;
    int terms;
} lw_unit;

/* Takes the innermost digit off a row-major index. */
LW_INLINE uint lw_take_digit(uint *index, uint extent)
{
    uint outer = *index / extent, digit = *index - outer * extent;
    *index = outer;
    return digit;
}

LW_INLINE lw_unit lw_unit_at(lw_layout_ref layout, uint index)
{
    lw_unit unit;
    unit.vector = lw_take_digit(&index, layout->walk.tiles_across) * layout->walk.tile_vectors;
    unit.row = lw_take_digit(&index, layout->walk.tiles_down) * layout->walk.tile_rows;
    unit.batch = lw_take_digit(&index, layout->walk.batches);
    unit.part = layout->walk.first_part + index;
    unit.first_term = (lw_offset)unit.part * layout->walk.part_terms;
    unit.terms = (int)min(LW_FIELD(layout->walk.terms) - unit.first_term, (lw_offset)layout->walk.part_terms);
    return unit;
}

LW_INLINE lw_offset lw_stride(lw_layout_ref layout, int operand, int slot)
{
    return LW_FIELD(layout->strides[operand * LW_PRODUCT_SLOTS + slot]);
}

/* Where a batch starts in each operand, in elements. */
typedef struct lw_origin {
    lw_offset at[LW_OPERAND_COUNT];
} lw_origin;

LW_INLINE lw_origin lw_origin_of(lw_layout_ref layout, uint batch)
{
    lw_origin origin;
    LW_UNROLL
    for (int i = 0; i < LW_OPERAND_COUNT; i++)
        origin.at[i] = LW_FIELD(layout->bases[i]);
    LW_SHORT_LOOP(axis, 0, (int)layout->walk.batch_axes, LW_PRODUCT_SLOTS - LW_SLOT_OF_BATCH)
    {
        lw_offset position = lw_take_digit(&batch, layout->walk.extents[LW_SLOT_OF_BATCH + axis]);
        LW_UNROLL
        for (int i = 0; i < LW_OPERAND_COUNT; i++)
            origin.at[i] += position * lw_stride(layout, i, LW_SLOT_OF_BATCH + axis);
    }
    return origin;
}

LW_INLINE lw_offset lw_partial_at(lw_layout_ref layout, uint part, uint batch, uint row, uint vector)
{
    lw_offset matrix = (lw_offset)part * layout->walk.batches + batch;
    return (matrix * layout->walk.extents[LW_SLOT_OF_ROWS] + row) * layout->walk.vectors + vector;
}

/* The steps that touch operands. */
#define LW_HIDDEN_ZERO (layout->walk.batch_axes >> 8)
#define LW_ACROSS(operand) lw_stride(layout, operand, LW_SLOT_OF_COLUMNS)
#define LW_PLACE(operand) \
    (origin->at[operand] + row * lw_stride(layout, operand, LW_SLOT_OF_ROWS) + column * LW_ACROSS(operand))
#define LW_LOAD(cursor, operand, k) lw_load(p##operand + LW_PLACE(operand), LW_ACROSS(operand), &lanes)
#define LW_STORE(cursor, operand, k, x) \
    lw_store(p##operand + LW_PLACE(operand), LW_ACROSS(operand), &lanes, x)
#define LW_INDEX(cursor, operand, k) \
    ((ulong)LW_PLACE(operand) + LW_LANE_IDS(ulong) * (ulong)LW_ACROSS(operand))
#define LW_INDEX_UNIFORM(operand) ((ulong)origin->at[operand])
#define LW_LOAD_UNIFORM(operand) (p##operand ? p##operand[origin->at[operand]] : origin->at[operand])
#define LW_STORE_UNIFORM(operand, x)       \
    if ((unit->batch | row | column) == 0) \
    p##operand[origin->at[operand]] = (x).s0

/* Takes one vector of a unit's sums, which may be outside the product. */
LW_INLINE void lw_deliver(LW_POINTERS __global lw_sums *partials, lw_layout_ref layout, const lw_unit *unit,
                          const lw_origin *origin, uint down, uint across, lw_sums sums)
{
    const uint row = unit->row + down, vector = unit->vector + across, column = vector * LW_WIDTH;
    if (row >= layout->walk.extents[LW_SLOT_OF_ROWS] || vector >= layout->walk.vectors)
        return;
    if (LW_FIELD(layout->walk.to) >= 0) {
        partials[LW_FIELD(layout->walk.to) + lw_partial_at(layout, unit->part, unit->batch, row, vector)] =
            sums;
        return;
    }
    const lw_cursor lanes = {0, (int)min(layout->walk.extents[LW_SLOT_OF_COLUMNS] - column, (uint)LW_WIDTH),
                             0};
    const LW_N(LW_SUM_BITS) result = lw_canonical_sums(sums);
    LW_UNIFORM_STEPS
    LW_ELEMENT_STEPS
}

#define LW_DELIVER(down, across, sums) \
    lw_deliver(LW_POINTER_NAMES partials, layout, &unit, &origin, down, across, sums)
