/* Reading and adding at positions that an array holds. */
#include "compiler/arguments.h"
#include "stage/index_check.h"

/* ---- Indices ---- */

/* stage/index_check.h says how the indices are shifted. */
static int add_check(lw_typed *t, int indices, lw_extent extent)
{
    lw_type type = lw_type_of(t, indices), bits = lw_size_of(type) == 8 ? LW_U64 : LW_U32;
    lw_extent shift =
        type == LW_I32 ? lw_extent_min(t, extent, lw_extent_constant(t, LW_LARGEST_I32_SHIFT)) : extent;
    indices = lw_typed_cast(t, indices, bits);
    if (lw_is_signed(type))
        indices = lw_op(t, add, indices, lw_typed_extent(t, shift));
    lw_value worst = lw_typed_derive(t, LW_VALUE_REDUCE, indices);
    worst.id = LW_ID_max;
    worst.type_in = worst.type;
    worst.variant = lw_is_signed(type) ? LW_CHECKS_SIGNED : LW_CHECKS_UNSIGNED;
    worst.bits = (uint64_t)extent;
    worst.axes = (uint8_t)lw_all_axes(worst.shape.rank);
    worst.shape = lw_shape_with_ones(worst.shape, worst.axes);
    int check = lw_typed_add(t, worst);
    lw_typed_keep(t, &t->checks, &(lw_check_origin){check, t->at, t->function});
    return check;
}

static int integer_array(lw_typed *t, int given)
{
    int indices = lw_typed_array(t, given);
    lw_type type = lw_type_of(t, indices);
    if (lw_kind_of(t, indices) == LW_VALUE_EMPTY)
        return lw_typed_empty(t, LW_I32, lw_shape_of(t, indices));
    if (type == LW_BOOL)
        return lw_typed_fail(
            t, LW_ERR_TYPE,
            "%s needs integers, not a mask, whose result would have no known shape; use where", t->function);
    if (lw_is_float(type))
        return lw_typed_fail(t, LW_ERR_TYPE, "%s needs integers as indices, not %s; cast them, as in i64(x)",
                             t->function, lw_typed_type_name(type));
    return lw_size_of(type) < 4 ? lw_typed_promote(t, indices, LW_I32) : indices;
}

int lw_typed_indices(lw_typed *t, int given, lw_extent extent)
{
    int indices = integer_array(t, given);
    if (!lw_typed_ok(t))
        return 0;
    lw_extent count = lw_shape_count(t, lw_shape_of(t, indices), ~0U);
    lw_typed_require(t, (lw_guard){.a = lw_extent_min(t, count, LW_ONE),
                                   .b = extent,
                                   .relation = LW_AT_MOST,
                                   .subject = t->function,
                                   .format = ": every index is out of range for an axis of 0"});
    int check = add_check(t, indices, extent);
    lw_value checked = lw_typed_derive(
        t, LW_VALUE_MARK, lw_is_signed(lw_type_of(t, indices)) ? indices : lw_typed_cast(t, indices, LW_I64));
    checked.variant = LW_MARK_CHECKED;
    checked.arg[checked.arg_count++] = check;
    return lw_typed_add(t, checked);
}

int lw_typed_from_start(lw_typed *t, int indices, lw_extent extent)
{
    indices = lw_typed_promote(t, indices, LW_I64);
    int sign = lw_op(t, bitwise_right_shift, indices, lw_typed_integer(t, 63));
    return lw_op(t, add, indices, lw_op(t, bitwise_and, sign, lw_typed_extent(t, extent)));
}

/* ---- Gathers ---- */

/* In the result, `count` axes of the indices stand for the one of the table. */
static int gather(lw_typed *t, int table, int axis, int indices, int count)
{
    lw_value value = lw_typed_derive(t, LW_VALUE_GATHER, table);
    lw_shape whole = value.shape, given = lw_shape_of(t, indices);
    value.variant = (uint8_t)axis;
    value.axes = (uint8_t)(lw_all_axes(count) << axis);
    value.arg[value.arg_count++] = indices;
    value.shape = (lw_shape){0};
    for (int rank = whole.rank - 1 + count, at = 0; at < rank && lw_typed_ok(t); at++)
        lw_shape_append(t, &value.shape,
                        at < axis           ? whole.extent[at]
                        : at < axis + count ? given.extent[at - rank + given.rank]
                                            : whole.extent[at - count + 1]);
    return lw_typed_add(t, value);
}

int lw_typed_take(lw_typed *t, int table, int axis, int indices)
{
    int count = lw_rank_of(t, indices), later_axes = lw_rank_of(t, table) - axis - 1;
    if (count > 0 && lw_typed_ok(t))
        indices = lw_typed_insert_axes(t, indices, lw_all_axes(later_axes) << count);
    return gather(t, table, axis, indices, count);
}

int lw_typed_take_along(lw_typed *t, int table, int axis, int indices)
{
    return gather(t, table, axis, indices, 1);
}

int lw_call_take(lw_typed *t, const int *args)
{
    int x = args[0], axis = lw_row_axis_argument(t, &x, args[2]);
    return lw_typed_take(t, x, axis, lw_typed_indices(t, args[1], lw_shape_of(t, x).extent[axis]));
}

/* A stand-in for a value whose axis takes no part in broadcasting. */
static int across(lw_typed *t, int value, int axis)
{
    return lw_typed_empty(t, LW_BOOL, lw_shape_with_ones(lw_shape_of(t, value), 1U << axis));
}

int lw_call_take_along_axis(lw_typed *t, const int *args)
{
    int x = args[0], axis = lw_row_axis_argument(t, &x, args[2]);
    lw_extent extent = lw_shape_of(t, x).extent[axis];
    int indices = lw_typed_indices(t, args[1], extent);
    if (lw_rank_of(t, indices) != lw_rank_of(t, x))
        return lw_typed_fail(t, LW_ERR_SHAPE, "%s: indices of shape %s must have as many axes as shape %s",
                             t->function, lw_shape_example(t, lw_shape_of(t, indices)).text,
                             lw_shape_example(t, lw_shape_of(t, x)).text);
    lw_shape shape =
        lw_shape_broadcast(t, t->function, (int[]){across(t, x, axis), across(t, indices, axis)}, 2);
    shape.extent[axis] = extent;
    return lw_typed_take_along(t, lw_typed_broadcast(t, x, shape), axis, indices);
}

int lw_call__pick(lw_typed *t, const int *args)
{
    return lw_typed_take_along(t, args[0], lw_rank_of(t, args[0]) - 1, args[1]);
}

/* ---- Scatters ---- */

/* Each index with its position, in order of the two. One that is out of range becomes `extent`. */
static int sorted_by_destination(lw_typed *t, int indices, int axis, lw_extent extent)
{
    lw_shape shape = lw_shape_of(t, indices);
    lw_extent longest = lw_extent_max(t, extent, shape.extent[axis]);
    lw_typed_require(
        t, (lw_guard){.a = longest,
                      .b = lw_extent_constant(t, INT32_MAX),
                      .relation = LW_AT_MOST,
                      .is_limit = true,
                      .format = "a GPU adds at indices along axes of fewer than 2^31 elements, not %lld",
                      .shown = {longest}});
    int destination = lw_op(t, minimum, lw_typed_cast(t, lw_typed_from_start(t, indices, extent), LW_U64),
                            lw_typed_extent(t, extent));
    return lw_sort_with_positions(t, lw_typed_cast(t, destination, LW_I64), axis);
}

int lw_typed_scatter(lw_typed *t, int values, int indices, int axis, int count, lw_extent extent)
{
    lw_shape shape = lw_shape_of(t, values);
    indices = lw_typed_insert_axes(t, indices, lw_all_axes(shape.rank - lw_rank_of(t, indices)));
    lw_value value = lw_typed_derive(t, LW_VALUE_SCATTER, lw_typed_join_axes(t, values, axis, count));
    indices = lw_typed_join_axes(t, indices, axis, count);
    value.id = extent;
    value.variant = (uint8_t)axis;
    value.shape.extent[axis] = extent;
    value.arg[value.arg_count++] = indices;
    if (t->target->sorts_to_scatter)
        value.arg[value.arg_count++] = sorted_by_destination(t, indices, axis, extent);
    return lw_typed_add(t, value);
}

int lw_call_index_add(lw_typed *t, const int *args)
{
    int x = args[0], axis = lw_row_axis_argument(t, &x, args[3]), values = lw_typed_operand(t, args[2]);
    lw_extent extent = lw_shape_of(t, x).extent[axis];
    int indices = lw_typed_indices(t, args[1], extent), taken = lw_typed_take(t, x, axis, indices);
    lw_type type = lw_common_type(t, t->function, (int[]){x, values}, 2, false);
    if (!lw_typed_ok(t))
        return 0;
    type = lw_op_output_type(&lw_op_rows[LW_ID_sum], type, 0);
    lw_shape shape = lw_shape_of(t, taken), given = lw_shape_of(t, values);
    if (!lw_shape_stretch(t, given, shape))
        return lw_typed_fail(t, LW_ERR_SHAPE,
                             "%s: values of shape %s do not fit the %s that the indices pick", t->function,
                             lw_shape_example(t, given).text, lw_shape_example(t, shape).text);
    values = lw_typed_broadcast(t, lw_typed_in_lanes(t, values, type), shape);
    int sums =
        lw_typed_scatter(t, values, lw_value_at(t, taken)->arg[1], axis, lw_rank_of(t, indices), extent);
    int total = lw_op(t, add, lw_typed_promote(t, x, type), lw_typed_promote(t, sums, type));
    return lw_typed_reshape(t, total, lw_shape_of(t, lw_typed_array(t, args[0])));
}
