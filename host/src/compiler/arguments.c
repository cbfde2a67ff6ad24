#include "compiler/arguments.h"

int lw_tuple_append(lw_typed *t, int tuple, int item)
{
    return lw_typed_add(t, (lw_value){.kind = LW_VALUE_TUPLE,
                                      .id = lw_value_at(t, tuple)->id + 1,
                                      .variant = lw_value_at(t, tuple)->variant,
                                      .arg_count = 2,
                                      .arg = {tuple, item}});
}

int lw_typed_tuple(lw_typed *t, const int *items, int count)
{
    int tuple = lw_typed_add(t, (lw_value){.kind = LW_VALUE_TUPLE});
    for (int i = 0; i < count; i++)
        tuple = lw_tuple_append(t, tuple, items[i]);
    return tuple;
}

static int item_count(const lw_typed *t, int value)
{
    return lw_kind_of(t, value) == LW_VALUE_TUPLE ? lw_value_at(t, value)->id : 1;
}

static void copy_items(const lw_typed *t, int value, int *items)
{
    if (lw_kind_of(t, value) != LW_VALUE_TUPLE)
        items[0] = value;
    else
        for (const lw_value *tuple = lw_value_at(t, value); tuple->id > 0;
             tuple = lw_value_at(t, tuple->arg[0]))
            items[tuple->id - 1] = tuple->arg[1];
}

int *lw_tuple_items(lw_typed *t, int value, int *count)
{
    lw_typed_spend(t, item_count(t, value));
    int *items = lw_typed_allocate(t, (size_t)item_count(t, value), sizeof *items);
    *count = items ? item_count(t, value) : 0;
    if (items)
        copy_items(t, value, items);
    return items;
}

int lw_items_argument(lw_typed *t, int value, int *items, int most)
{
    if (item_count(t, value) > most)
        return lw_typed_fail(t, LW_ERR_SHAPE, "%s: %d items are too many; an array has at most %d axes",
                             t->function, item_count(t, value), LW_MAX_RANK);
    copy_items(t, value, items);
    return item_count(t, value);
}

lw_extent lw_known_extent(lw_typed *t, int value)
{
    const lw_value *known = lw_value_at(t, value);
    if (known->kind == LW_VALUE_LITERAL && known->type == LW_I64)
        return lw_extent_constant(t, (int64_t)known->bits);
    return known->as_extent;
}

lw_extent lw_extent_argument(lw_typed *t, int value)
{
    lw_extent extent = lw_known_extent(t, value);
    if (extent == LW_NO_EXTENT && lw_kind_of(t, value) <= LW_VALUE_LITERAL &&
        lw_is_float(lw_type_of(t, value)))
        return lw_typed_fail(t, LW_ERR_TYPE, "%s needs an integer, not a float; to divide sizes, write //",
                             t->function);
    if (extent == LW_NO_EXTENT)
        return lw_typed_fail(
            t, LW_ERR_TYPE,
            "%s needs an integer that is known before the program runs: a literal, a size, a "
            "0-d integer input, or + - * // %% of those",
            t->function);
    lw_extent_example(t, extent);
    return extent;
}

lw_extent lw_size_argument(lw_typed *t, int value)
{
    lw_extent size = lw_extent_argument(t, value);
    lw_typed_require(t, (lw_guard){.b = size,
                                   .relation = LW_AT_MOST,
                                   .subject = t->function,
                                   .format = ": the size %lld is negative",
                                   .shown = {size}});
    return size;
}

lw_shape lw_shape_argument(lw_typed *t, int value)
{
    int items[LW_MAX_RANK];
    lw_shape shape = {.rank = lw_items_argument(t, value, items, LW_MAX_RANK)};
    for (int axis = 0; axis < shape.rank; axis++)
        shape.extent[axis] = lw_size_argument(t, items[axis]);
    return shape;
}

int64_t lw_constant_argument(lw_typed *t, int value, const char *what)
{
    if (lw_kind_of(t, value) != LW_VALUE_LITERAL || lw_type_of(t, value) != LW_I64)
        return lw_typed_fail(t, LW_ERR_PROGRAM, "%s: expected an integer %s, written in the program",
                             t->function, what);
    return (int64_t)lw_literal_integer(t, value);
}

bool lw_flag_argument(lw_typed *t, int value)
{
    if (lw_kind_of(t, value) != LW_VALUE_LITERAL || lw_type_of(t, value) == LW_F64)
        return lw_typed_fail(t, LW_ERR_PROGRAM, "%s: expected true or false", t->function);
    return lw_literal_integer(t, value) != 0;
}

lw_type lw_type_argument(lw_typed *t, int value)
{
    if (lw_kind_of(t, value) != LW_VALUE_TYPE)
        lw_typed_fail(t, LW_ERR_PROGRAM, "%s: expected a type, such as f32 or x.dtype", t->function);
    return lw_typed_ok(t) ? lw_type_of(t, value) : LW_F32;
}

int lw_resolve_axis(lw_typed *t, int64_t axis, lw_shape shape, int added)
{
    int rank = shape.rank + added;
    if (rank > LW_MAX_RANK)
        return lw_typed_fail(t, LW_ERR_UNSUPPORTED, "%s needs more axes than the limit of %d", t->function,
                             LW_MAX_RANK);
    if (axis < -rank || axis >= rank)
        return lw_typed_fail(t, LW_ERR_SHAPE, "%s: axis %lld is out of range for shape %s", t->function,
                             (long long)axis, lw_shape_example(t, shape).text);
    return (int)(axis < 0 ? axis + rank : axis);
}

int lw_axis_argument(lw_typed *t, int value, lw_shape shape)
{
    return lw_resolve_axis(t, lw_constant_argument(t, value, "axis"), shape, 0);
}

int lw_row_axis_argument(lw_typed *t, int *array, int axis)
{
    *array = lw_typed_array(t, *array);
    if (!lw_is_none(t, axis))
        return lw_axis_argument(t, axis, lw_shape_of(t, *array));
    *array = lw_typed_join_axes(t, *array, 0, lw_rank_of(t, *array));
    return 0;
}

int lw_axis_list_argument(lw_typed *t, int value, lw_shape shape, int added, int *axes)
{
    int count = lw_items_argument(t, value, axes, LW_MAX_RANK);
    unsigned seen = 0;
    for (int i = 0; i < count; i++) {
        int64_t given = lw_constant_argument(t, axes[i], "axis");
        axes[i] = lw_resolve_axis(t, given, shape, added);
        if (seen >> axes[i] & 1)
            lw_typed_fail(t, LW_ERR_SHAPE, "%s: axis %lld is repeated", t->function, (long long)given);
        seen |= 1U << axes[i];
    }
    return lw_typed_ok(t) ? count : 0;
}

unsigned lw_axes_argument(lw_typed *t, int value, lw_shape shape)
{
    if (lw_is_none(t, value))
        return lw_all_axes(shape.rank);
    int axes[LW_MAX_RANK];
    unsigned mask = 0;
    for (int count = lw_axis_list_argument(t, value, shape, 0, axes); count > 0; count--)
        mask |= 1U << axes[count - 1];
    return mask;
}

/* ---- Functions that give extents and tuples ---- */

int lw_call_shape(lw_typed *t, const int *args)
{
    lw_shape shape = lw_shape_of(t, lw_typed_array(t, args[0]));
    int items[LW_MAX_RANK] = {0};
    for (int axis = 0; axis < shape.rank; axis++)
        items[axis] = lw_typed_extent(t, shape.extent[axis]);
    return lw_typed_tuple(t, items, shape.rank);
}

int lw_call_size(lw_typed *t, const int *args)
{
    return lw_typed_extent(t, lw_shape_count(t, lw_shape_of(t, lw_typed_array(t, args[0])), ~0U));
}

int lw_call_len(lw_typed *t, const int *args)
{
    if (lw_kind_of(t, args[0]) == LW_VALUE_TUPLE)
        return lw_typed_integer(t, item_count(t, args[0]));
    lw_shape shape = lw_shape_of(t, lw_typed_array(t, args[0]));
    if (shape.rank == 0)
        return lw_typed_fail(t, LW_ERR_SHAPE, "%s needs an array with at least one axis", t->function);
    return lw_typed_extent(t, shape.extent[0]);
}

int lw_call__unpack(lw_typed *t, const int *args)
{
    lw_extent length = lw_known_extent(t, lw_call_len(t, args)), count = lw_known_extent(t, args[2]);
    if (lw_typed_ok(t) && !lw_extent_tie(t, length, count))
        return lw_typed_fail(t, LW_ERR_SHAPE, "%lld names are assigned %lld values",
                             (long long)lw_extent_example(t, count), (long long)lw_extent_example(t, length));
    return lw_call__subscript(t, (int[]){args[0], lw_typed_tuple(t, &args[1], 1)});
}
