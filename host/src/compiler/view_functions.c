/* NumPy's functions that make views. */
#include "compiler/arguments.h"

/* The count of `whole` over that of `part`. Extents that both have cancel, so that a prepared call can still
 * bound the quotient. */
static lw_extent quotient_of_counts(lw_typed *t, lw_shape whole, lw_shape part)
{
    for (int i = 0; i < part.rank; i++)
        for (int j = 0; j < whole.rank; j++)
            if (whole.extent[j] == part.extent[i])
                whole.extent[j] = part.extent[i] = LW_ONE;
    return lw_extent_op(t, LW_TERM_FLOOR_DIVIDE, lw_shape_count(t, whole, ~0U), lw_shape_count(t, part, ~0U));
}

int lw_call_reshape(lw_typed *t, const int *args)
{
    int x = lw_typed_array(t, args[0]), items[LW_MAX_RANK], inferred = -1;
    lw_shape own = lw_shape_of(t, x), shape = {.rank = lw_items_argument(t, args[1], items, LW_MAX_RANK)};
    for (int axis = 0; axis < shape.rank; axis++) {
        bool is_left_open = items[axis] == lw_typed_integer(t, -1);
        if (is_left_open && inferred >= 0)
            return lw_typed_fail(t, LW_ERR_SHAPE, "%s: only one size can be -1", t->function);
        inferred = is_left_open ? axis : inferred;
        shape.extent[axis] = is_left_open ? LW_ONE : lw_size_argument(t, items[axis]);
    }
    lw_shape asked = shape;
    if (inferred >= 0) {
        asked.extent[inferred] = lw_extent_constant(t, -1);
        lw_typed_require(t, (lw_guard){.b = lw_shape_count(t, shape, ~0U),
                                       .relation = LW_BELOW,
                                       .subject = t->function,
                                       .format = ": the size -1 could be anything, since another is 0"});
        shape.extent[inferred] = quotient_of_counts(t, own, shape);
    }
    lw_extent from = lw_shape_count(t, own, ~0U), to = lw_shape_count(t, shape, ~0U);
    if (lw_extent_example(t, from) != lw_extent_example(t, to))
        return lw_typed_fail(t, LW_ERR_SHAPE, "cannot reshape %s, which has %lld elements, to %s",
                             lw_shape_example(t, own).text, (long long)lw_extent_example(t, from),
                             lw_shape_example(t, asked).text);
    lw_typed_require(t, (lw_guard){.a = from,
                                   .b = to,
                                   .relation = LW_EQUAL,
                                   .format = "cannot reshape %lld elements to %lld",
                                   .shown = {from, to}});
    return lw_typed_reshape(t, x, shape);
}

int lw_call_permute_dims(lw_typed *t, const int *args)
{
    int x = lw_typed_array(t, args[0]), rank = lw_rank_of(t, x), from[LW_MAX_RANK];
    for (int axis = 0; axis < rank; axis++)
        from[axis] = rank - 1 - axis;
    if (!lw_is_none(t, args[1]) && lw_axis_list_argument(t, args[1], lw_shape_of(t, x), 0, from) != rank)
        return lw_typed_fail(t, LW_ERR_SHAPE, "%s: name each of the %d axes of shape %s", t->function, rank,
                             lw_shape_example(t, lw_shape_of(t, x)).text);
    return lw_typed_transpose(t, x, rank, from);
}

int lw_call_moveaxis(lw_typed *t, const int *args)
{
    int x = lw_typed_array(t, args[0]), sources[LW_MAX_RANK], destinations[LW_MAX_RANK], from[LW_MAX_RANK];
    lw_shape shape = lw_shape_of(t, x);
    int count = lw_axis_list_argument(t, args[1], shape, 0, sources);
    if (lw_axis_list_argument(t, args[2], shape, 0, destinations) != count)
        return lw_typed_fail(t, LW_ERR_SHAPE, "%s needs as many destinations as sources", t->function);
    unsigned moved = 0, filled = 0;
    for (int i = 0; i < count; i++) {
        from[destinations[i]] = sources[i];
        moved |= 1U << sources[i];
        filled |= 1U << destinations[i];
    }
    for (int axis = 0; axis < shape.rank; axis++) {
        if (!(filled >> axis & 1)) {
            from[axis] = __builtin_ctz(~moved);
            moved |= 1U << from[axis];
        }
    }
    return lw_typed_transpose(t, x, shape.rank, from);
}

int lw_call_swapaxes(lw_typed *t, const int *args)
{
    int x = lw_typed_array(t, args[0]), from[LW_MAX_RANK];
    int first = lw_axis_argument(t, args[1], lw_shape_of(t, x)),
        second = lw_axis_argument(t, args[2], lw_shape_of(t, x));
    for (int axis = 0; axis < LW_MAX_RANK; axis++)
        from[axis] = axis == first ? second : axis == second ? first : axis;
    return lw_typed_transpose(t, x, lw_rank_of(t, x), from);
}

int lw_call_expand_dims(lw_typed *t, const int *args)
{
    int x = lw_typed_array(t, args[0]), axes[LW_MAX_RANK];
    int added = lw_items_argument(t, args[1], axes, LW_MAX_RANK);
    unsigned mask = 0;
    for (int count = lw_axis_list_argument(t, args[1], lw_shape_of(t, x), added, axes); count > 0; count--)
        mask |= 1U << axes[count - 1];
    return lw_typed_insert_axes(t, x, mask);
}

int lw_call_squeeze(lw_typed *t, const int *args)
{
    int x = lw_typed_array(t, args[0]);
    lw_shape shape = lw_shape_of(t, x);
    unsigned axes = lw_axes_argument(t, args[1], shape);
    for (int axis = 0; axis < shape.rank; axis++) {
        if (!(axes >> axis & 1) || lw_extent_tie(t, shape.extent[axis], LW_ONE))
            continue;
        if (!lw_is_none(t, args[1]))
            return lw_typed_fail(t, LW_ERR_SHAPE, "%s: axis %d of shape %s is not 1", t->function, axis,
                                 lw_shape_example(t, shape).text);
        axes &= ~(1U << axis);
        lw_typed_require(
            t, (lw_guard){.a = shape.extent[axis],
                          .b = LW_ONE,
                          .relation = LW_DIFFERENT,
                          .format = "squeeze would drop an axis that it kept when prepared; give axis="});
    }
    return lw_typed_drop_axes(t, x, axes);
}

int lw_call_flip(lw_typed *t, const int *args)
{
    int x = lw_typed_array(t, args[0]);
    return lw_typed_flip(t, x, lw_axes_argument(t, args[1], lw_shape_of(t, x)));
}

int lw_call_broadcast_to(lw_typed *t, const int *args)
{
    int x = lw_typed_array(t, args[0]);
    lw_shape shape = lw_shape_argument(t, args[1]);
    if (!lw_shape_stretch(t, lw_shape_of(t, x), shape))
        return lw_typed_fail(t, LW_ERR_SHAPE, "%s: shape %s does not broadcast to %s", t->function,
                             lw_shape_example(t, lw_shape_of(t, x)).text, lw_shape_example(t, shape).text);
    return lw_typed_broadcast(t, x, shape);
}

int lw_call_sliding_window_view(lw_typed *t, const int *args)
{
    int x = lw_typed_array(t, args[0]), axes[LW_MAX_RANK] = {0};
    lw_shape own = lw_shape_of(t, x), lengths = lw_shape_argument(t, args[1]);
    int count = lw_is_none(t, args[2]) ? own.rank : lw_items_argument(t, args[2], axes, LW_MAX_RANK);
    if (count != lengths.rank)
        return lw_typed_fail(t, LW_ERR_SHAPE,
                             "%s: %d window lengths do not match %d axes; choose them with axis=",
                             t->function, lengths.rank, count);
    for (int i = 0; i < count && lw_typed_ok(t); i++) {
        int axis = lw_is_none(t, args[2]) ? i : lw_axis_argument(t, axes[i], own);
        lw_extent extent = lw_shape_of(t, x).extent[axis];
        lw_typed_require(t, (lw_guard){.a = lengths.extent[i],
                                       .b = extent,
                                       .relation = LW_AT_MOST,
                                       .format = "a window of %lld is longer than its axis of %lld",
                                       .shown = {lengths.extent[i], extent}});
        x = lw_typed_window(t, x, axis, lengths.extent[i]);
    }
    return x;
}
