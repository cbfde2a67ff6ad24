/* Arrays that are made from nothing, or put together from parts. */
#include "compiler/arguments.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A list of this many numbers is a chain of `where`, which fuses and needs no memory. */
enum { LONGEST_CHOICE = 16 };

static int leaf(lw_typed *t, lw_value_kind kind, lw_type type, lw_shape shape)
{
    lw_extent_example(t, lw_shape_count(t, shape, ~0U));
    return lw_typed_add(t, (lw_value){.kind = (uint8_t)kind,
                                      .type = (uint8_t)type,
                                      .id = lw_typed_section(t, lw_whole(shape)),
                                      .shape = shape});
}

int lw_typed_iota(lw_typed *t, lw_shape shape) { return leaf(t, LW_VALUE_INDEX, LW_I64, shape); }
int lw_typed_empty(lw_typed *t, lw_type type, lw_shape shape) { return leaf(t, LW_VALUE_EMPTY, type, shape); }

int lw_typed_update(lw_typed *t, int base, lw_section section, int part, bool was_empty)
{
    lw_value update = lw_typed_derive(t, LW_VALUE_UPDATE, base);
    lw_section whole = lw_whole(update.shape);
    if (memcmp(&section, &whole, sizeof section) == 0)
        return lw_typed_broadcast(t, part, section.shape);
    update.id = lw_typed_section(t, section);
    update.variant = was_empty;
    update.arg[update.arg_count++] =
        lw_typed_broadcast(t, lw_typed_mark(t, part, LW_MARK_PART, 0), section.shape);
    return lw_typed_add(t, update);
}

int lw_typed_extend(lw_typed *t, int value, lw_shape shape, int fill)
{
    int filled = lw_typed_broadcast(t, lw_typed_constant_of(t, fill, lw_type_of(t, value)), shape);
    return lw_typed_update(t, filled, lw_whole(lw_shape_of(t, value)), value, false);
}

int lw_typed_concat(lw_typed *t, const int *values, int count, int axis)
{
    lw_shape shape = lw_shape_of(t, values[0]);
    for (int i = 1; i < count; i++)
        shape.extent[axis] = lw_extent_add(t, shape.extent[axis], lw_shape_of(t, values[i]).extent[axis]);
    int whole = lw_typed_empty(t, lw_type_of(t, values[0]), shape);
    lw_extent start = LW_ZERO;
    for (int i = 0; i < count; i++) {
        lw_extent length = lw_shape_of(t, values[i]).extent[axis];
        whole = lw_typed_update(t, whole, lw_section_along(shape, axis, start, length), values[i], true);
        start = lw_extent_add(t, start, length);
    }
    return whole;
}

/* Gives the items one type, and requires one shape but along `free_axis`. */
static void match_items(lw_typed *t, int *items, int count, int free_axis)
{
    lw_type type = lw_common_type(t, t->function, items, count, false);
    for (int i = 0; i < count; i++) {
        items[i] = lw_typed_promote(t, items[i], type);
        lw_shape first = lw_shape_of(t, items[0]), own = lw_shape_of(t, items[i]);
        bool matches = first.rank == own.rank;
        for (int axis = 0; matches && axis < own.rank; axis++)
            matches = axis == free_axis || lw_extent_tie(t, first.extent[axis], own.extent[axis]);
        if (!matches)
            lw_typed_fail(t, LW_ERR_SHAPE, "%s: shapes %s and %s do not fit together", t->function,
                          lw_shape_example(t, first).text, lw_shape_example(t, own).text);
        items[i] = lw_typed_cast(t, items[i], type);
    }
}

static int list_of_numbers(lw_typed *t, const int *items, int count)
{
    int place = lw_typed_iota(t, (lw_shape){1, {lw_extent_constant(t, count)}}), list = items[0];
    for (int i = 1; i < count; i++)
        list = lw_op(t, where, lw_op(t, equal, place, lw_typed_integer(t, i)), items[i], list);
    return lw_typed_broadcast_like(t, list, place);
}

static int stack(lw_typed *t, int *items, int count, int64_t given_axis)
{
    match_items(t, items, count, -1);
    int axis = lw_resolve_axis(t, given_axis, lw_shape_of(t, items[0]), 1), pieces = 0;
    int step = lw_rank_of(t, items[0]) == 0 ? LONGEST_CHOICE : 1;
    for (int i = 0; i < count && lw_typed_ok(t); i += step)
        items[pieces++] = step == 1 ? lw_typed_insert_axes(t, items[i], 1U << axis)
                                    : list_of_numbers(t, items + i, count - i < step ? count - i : step);
    return lw_typed_concat(t, items, pieces, axis);
}

/* A list's items are made into operands here. Each level of nesting adds an axis, which bounds
 * the recursion. */
static int stack_items(lw_typed *t, int tuple, int64_t axis, int depth)
{
    if (depth == LW_MAX_RANK)
        return lw_typed_fail(t, LW_ERR_UNSUPPORTED, "lists nest deeper than the limit of %d axes",
                             LW_MAX_RANK);
    int count, *items = lw_tuple_items(t, tuple, &count);
    for (int i = 0; i < count; i++)
        items[i] = lw_kind_of(t, items[i]) == LW_VALUE_TUPLE ? stack_items(t, items[i], 0, depth + 1)
                                                             : lw_typed_operand(t, items[i]);
    int stacked = count > 0 && lw_typed_ok(t) ? stack(t, items, count, axis)
                                              : lw_typed_empty(t, LW_UNTYPED, (lw_shape){1, {LW_ZERO}});
    free(items);
    return stacked;
}

int lw_typed_stack(lw_typed *t, int tuple, int axis) { return stack_items(t, tuple, axis, 0); }

static bool require_list(lw_typed *t, int value)
{
    if (lw_kind_of(t, value) != LW_VALUE_TUPLE || lw_value_at(t, value)->id == 0)
        lw_typed_fail(t, LW_ERR_TYPE, "%s needs a list of arrays, as in %s([a, b])", t->function,
                      t->function);
    return lw_typed_ok(t);
}

int lw_call_stack(lw_typed *t, const int *args)
{
    return require_list(t, args[0]) ? stack_items(t, args[0], lw_constant_argument(t, args[1], "axis"), 0)
                                    : 0;
}

static int flatten(lw_typed *t, int x) { return lw_typed_join_axes(t, x, 0, lw_rank_of(t, x)); }

int lw_call_concat(lw_typed *t, const int *args)
{
    int count, *items = require_list(t, args[0]) ? lw_tuple_items(t, args[0], &count) : NULL;
    if (!items)
        return 0;
    bool flattens = lw_is_none(t, args[1]);
    for (int i = 0; i < count; i++)
        items[i] = flattens ? flatten(t, lw_typed_array(t, items[i])) : lw_typed_array(t, items[i]);
    int axis = flattens ? 0 : lw_axis_argument(t, args[1], lw_shape_of(t, items[0]));
    match_items(t, items, count, axis);
    int whole = lw_typed_concat(t, items, count, axis);
    free(items);
    return whole;
}

static int roll_along(lw_typed *t, int x, int axis, lw_extent shift)
{
    lw_shape shape = lw_shape_of(t, x);
    lw_extent tail = lw_extent_op(t, LW_TERM_REMAINDER, shift, shape.extent[axis]);
    lw_extent head = lw_extent_subtract(t, shape.extent[axis], tail);
    int rolled = lw_typed_update(t, lw_typed_empty(t, lw_type_of(t, x), shape),
                                 lw_section_along(shape, axis, tail, head),
                                 lw_typed_narrow(t, x, axis, LW_ZERO, head), true);
    return lw_typed_update(t, rolled, lw_section_along(shape, axis, LW_ZERO, tail),
                           lw_typed_narrow(t, x, axis, head, tail), true);
}

int lw_call_roll(lw_typed *t, const int *args)
{
    int x = lw_typed_array(t, args[0]), shifts[LW_MAX_RANK], axes[LW_MAX_RANK];
    lw_shape shape = lw_shape_of(t, x);
    if (lw_is_none(t, args[2]))
        return lw_typed_reshape(t, roll_along(t, flatten(t, x), 0, lw_extent_argument(t, args[1])), shape);
    int shift_count = lw_items_argument(t, args[1], shifts, LW_MAX_RANK);
    int axis_count = lw_items_argument(t, args[2], axes, LW_MAX_RANK);
    if (shift_count != axis_count && (shift_count != 1 || axis_count == 0) &&
        (axis_count != 1 || shift_count == 0))
        return lw_typed_fail(t, LW_ERR_SHAPE, "%s: %d shifts do not match %d axes", t->function, shift_count,
                             axis_count);
    for (int i = 0; (i < shift_count || i < axis_count) && lw_typed_ok(t); i++)
        x = roll_along(t, x, lw_axis_argument(t, axes[axis_count > 1 ? i : 0], shape),
                       lw_extent_argument(t, shifts[shift_count > 1 ? i : 0]));
    return x;
}

static int fill(lw_typed *t, lw_shape shape, int given, lw_type type)
{
    int value = lw_typed_operand(t, given);
    if (type && lw_kind_of(t, value) == LW_VALUE_LITERAL && lw_type_of(t, value) != LW_F64)
        lw_typed_require_fit(t, value, type);
    value = type ? lw_typed_cast(t, value, type) : lw_typed_array(t, value);
    if (!lw_shape_stretch(t, lw_shape_of(t, value), shape))
        return lw_typed_fail(t, LW_ERR_SHAPE, "%s: shape %s does not broadcast to %s", t->function,
                             lw_shape_example(t, lw_shape_of(t, value)).text,
                             lw_shape_example(t, shape).text);
    return lw_typed_broadcast(t, value, shape);
}

int lw_call_full(lw_typed *t, const int *args)
{
    return fill(t, lw_shape_argument(t, args[0]), args[1],
                lw_is_none(t, args[2]) ? 0 : lw_type_argument(t, args[2]));
}

int lw_call_full_like(lw_typed *t, const int *args)
{
    int x = lw_typed_array(t, args[0]);
    return fill(t, lw_shape_of(t, x), args[1],
                lw_is_none(t, args[2]) ? lw_type_of(t, x) : lw_type_argument(t, args[2]));
}

int lw_call_iota(lw_typed *t, const int *args)
{
    int like = lw_typed_array(t, args[0]);
    lw_shape shape = lw_shape_of(t, like);
    int index = lw_typed_iota(t, lw_shape_with_ones(shape, ~lw_axes_argument(t, args[1], shape)));
    return lw_typed_broadcast_like(t, lw_typed_mark(t, index, LW_MARK_STOP, like), like);
}

static lw_extent count_of_float_range(lw_typed *t, int start, int stop, int step)
{
    int count = lw_op(t, ceil, lw_op(t, divide, lw_op(t, subtract, stop, start), step));
    if (lw_kind_of(t, count) != LW_VALUE_LITERAL)
        return lw_typed_fail(t, LW_ERR_TYPE,
                             "%s takes floats only as literals; write start + step * arange(n)", t->function);
    double value = lw_literal_float(t, count);
    if (!isfinite(value) || value > 0x1p62)
        return lw_typed_fail(t, LW_ERR_SHAPE, "%s: the range has no end, or its step is 0", t->function);
    return lw_extent_constant(t, value > 0 ? (int64_t)value : 0);
}

static lw_extent count_of_integer_range(lw_typed *t, int start, int stop, int given_step)
{
    lw_extent step = lw_extent_argument(t, given_step);
    lw_extent span = lw_extent_subtract(t, lw_extent_argument(t, stop), lw_extent_argument(t, start));
    lw_typed_require(
        t,
        (lw_guard){.a = step, .relation = LW_DIFFERENT, .subject = t->function, .format = ": the step is 0"});
    return lw_extent_max(t, lw_extent_op(t, LW_TERM_CEIL_DIVIDE, span, step), LW_ZERO);
}

int lw_call_arange(lw_typed *t, const int *args)
{
    int zero = lw_typed_integer(t, 0), step = lw_typed_operand(t, args[2]);
    int start = lw_is_none(t, args[1]) ? zero : lw_typed_operand(t, args[0]);
    int stop = lw_typed_operand(t, args[!lw_is_none(t, args[1])]);
    bool has_float = lw_is_float(lw_type_of(t, start)) || lw_is_float(lw_type_of(t, stop)) ||
                     lw_is_float(lw_type_of(t, step));
    lw_extent count = (has_float ? count_of_float_range : count_of_integer_range)(t, start, stop, step);
    int range = lw_typed_iota(t, (lw_shape){1, {count}});
    if (has_float) {
        range = lw_typed_untyped(t, range);
    } else {
        start = lw_typed_extent(t, lw_extent_argument(t, start));
        step = lw_typed_extent(t, lw_extent_argument(t, step));
    }
    if (step != lw_typed_integer(t, 1))
        range = lw_op(t, multiply, range, step);
    if (start != zero)
        range = lw_op(t, add, range, start);
    return lw_is_none(t, args[3]) ? range : lw_typed_cast(t, range, lw_type_argument(t, args[3]));
}
