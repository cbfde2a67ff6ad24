/* x[...], read and assigned to, with NumPy's rules. */
#include "compiler/arguments.h"
#include <stdlib.h>
#include <string.h>

/* A slice or an index for each axis, a None for each new one, and an ellipsis. */
enum { MAX_ITEMS = 2 * LW_MAX_RANK + 1 };

/* A section of the array, and then a transposition that drops the indexed axes and adds the new ones. Then
 * arrays pick along some of the axes that this leaves. */
typedef struct selection {
    lw_section section;
    int rank, from[MAX_ITEMS + LW_MAX_RANK];
    int array_count, arrays[LW_MAX_RANK], array_axes[LW_MAX_RANK];
    int result_axis; /* where their shape goes: in their place if they and the integers stand together, else
                        first */
} selection;

/* `forward` for a step above zero and `backward` for one below, where `lowest` is 0 or -1 by that sign. */
static lw_extent by_direction(lw_typed *t, lw_extent lowest, lw_extent forward, lw_extent backward)
{
    if (lw_extent_is_constant(t, lowest))
        return lowest == LW_ZERO ? forward : backward;
    return lw_extent_add(t, forward, lw_extent_multiply(t, lowest, lw_extent_subtract(t, forward, backward)));
}

static void select_slice(lw_typed *t, lw_section *section, int axis, const lw_value *bounds)
{
    lw_extent extent = section->shape.extent[axis], ends[2];
    lw_extent step = lw_is_none(t, bounds->arg[2]) ? LW_ONE : lw_extent_argument(t, bounds->arg[2]);
    if (step == LW_ONE && lw_is_none(t, bounds->arg[0]) && lw_is_none(t, bounds->arg[1]))
        return;
    lw_typed_require(t, (lw_guard){.a = step,
                                   .relation = LW_DIFFERENT,
                                   .format = "the step of a slice cannot be 0, here along an axis of %lld",
                                   .shown = {extent}});
    lw_extent lowest = lw_extent_max(t, lw_extent_min(t, step, LW_ZERO), lw_extent_constant(t, -1));
    lw_extent highest = lw_extent_add(t, extent, lowest);
    for (int i = 0; i < 2; i++) {
        if (lw_is_none(t, bounds->arg[i])) {
            ends[i] = by_direction(t, lowest, i ? highest : lowest, i ? lowest : highest);
            continue;
        }
        lw_extent given = lw_extent_op(t, LW_TERM_FROM_END, lw_extent_argument(t, bounds->arg[i]), extent);
        ends[i] = lw_extent_min(t, lw_extent_max(t, given, lowest), highest);
    }
    section->start[axis] = ends[0];
    section->step[axis] = step;
    section->shape.extent[axis] = lw_extent_max(
        t, lw_extent_op(t, LW_TERM_CEIL_DIVIDE, lw_extent_subtract(t, ends[1], ends[0]), step), LW_ZERO);
}

static void select_index(lw_typed *t, lw_section *section, int axis, int item)
{
    lw_extent extent = section->shape.extent[axis], given = lw_extent_argument(t, item);
    lw_guard within = {.relation = LW_AT_MOST,
                       .format = "index %lld is out of range for an axis of %lld",
                       .shown = {given, extent}};
    within.b = section->start[axis] = lw_extent_op(t, LW_TERM_FROM_END, given, extent);
    lw_typed_require(t, within);
    within.a = section->start[axis];
    within.b = extent;
    within.relation = LW_BELOW;
    lw_typed_require(t, within);
    section->shape.extent[axis] = LW_ONE;
}

/* How many axes an ellipsis stands for; without one, how many are left at the end. */
static int count_passed_axes(lw_typed *t, lw_shape shape, const int *items, int count)
{
    int named = 0, ellipses = 0;
    for (int i = 0; i < count; i++) {
        ellipses += lw_kind_of(t, items[i]) == LW_VALUE_ELLIPSIS;
        named += lw_kind_of(t, items[i]) != LW_VALUE_ELLIPSIS && !lw_is_none(t, items[i]);
    }
    if (ellipses > 1)
        lw_typed_fail(t, LW_ERR_SHAPE, "a subscript can have only one '...'");
    if (named > shape.rank)
        lw_typed_fail(t, LW_ERR_SHAPE, "%d indices are too many for shape %s", named,
                      lw_shape_example(t, shape).text);
    return shape.rank - named;
}

static bool is_array_index(lw_typed *t, int item)
{
    lw_value_kind kind = lw_kind_of(t, item);
    if (kind >= LW_VALUE_LITERAL)
        return kind == LW_VALUE_TUPLE;
    /* A single float is most often a size that was divided, and select_index says how to mend that. */
    bool is_one_float = lw_rank_of(t, item) == 0 && lw_is_float(lw_type_of(t, item));
    return !is_one_float && lw_known_extent(t, item) == LW_NO_EXTENT;
}

static selection select_part(lw_typed *t, lw_shape shape, int index)
{
    int items[MAX_ITEMS], count = lw_items_argument(t, index, items, MAX_ITEMS);
    if (count == 1 && lw_kind_of(t, items[0]) == LW_VALUE_TUPLE && !lw_value_at(t, items[0])->variant)
        count = lw_items_argument(t, items[0], items, MAX_ITEMS);
    int passed = count_passed_axes(t, shape, items, count), axis = 0, last_pick = -1;
    selection part = {.section = lw_whole(shape)};
    for (int i = 0; i < count && lw_typed_ok(t); i++) {
        const lw_value item = *lw_value_at(t, items[i]);
        if (item.kind == LW_VALUE_NONE) {
            part.from[part.rank++] = -1;
        } else if (item.kind == LW_VALUE_ELLIPSIS) {
            for (; passed > 0; passed--)
                part.from[part.rank++] = axis++;
        } else if (item.kind == LW_VALUE_BOUNDS) {
            select_slice(t, &part.section, axis, &item);
            part.from[part.rank++] = axis++;
        } else {
            part.result_axis = last_pick < 0 ? part.rank : last_pick == i - 1 ? part.result_axis : 0;
            last_pick = i;
            if (!is_array_index(t, items[i])) {
                select_index(t, &part.section, axis++, items[i]);
                continue;
            }
            part.arrays[part.array_count] = lw_typed_indices(t, items[i], shape.extent[axis]);
            part.array_axes[part.array_count++] = part.rank;
            part.from[part.rank++] = axis++;
        }
    }
    while (axis < shape.rank)
        part.from[part.rank++] = axis++;
    return part;
}

/* Several arrays become one, which counts row-major through their axes. */
static int pick_by_arrays(lw_typed *t, int x, const selection *part)
{
    lw_shape shape = lw_shape_of(t, x);
    lw_shape_broadcast(t, t->function, part->arrays, part->array_count);
    int from[LW_MAX_RANK], indices = part->arrays[0];
    for (int axis = 0, arrays = 0, others = 0; axis < shape.rank; axis++) {
        if (arrays == part->array_count || part->array_axes[arrays] != axis) {
            from[others + (others < part->result_axis ? 0 : part->array_count)] = axis;
            others++;
            continue;
        }
        if (part->array_count > 1) {
            int own = lw_typed_from_start(t, part->arrays[arrays], shape.extent[axis]);
            indices =
                arrays == 0
                    ? own
                    : lw_op(t, add, lw_op(t, multiply, indices, lw_typed_extent(t, shape.extent[axis])), own);
        }
        from[part->result_axis + arrays++] = axis;
    }
    x = lw_typed_join_axes(t, lw_typed_transpose(t, x, shape.rank, from), part->result_axis,
                           part->array_count);
    return lw_typed_take(t, x, part->result_axis, indices);
}

bool lw_picks_from_tuple(const lw_typed *t, int value, int index)
{
    if (lw_kind_of(t, value) != LW_VALUE_TUPLE)
        return false;
    const lw_value *items = lw_value_at(t, index), *item = lw_value_at(t, items->arg[1]);
    bool is_plain = items->id == 1 && (item->kind == LW_VALUE_LITERAL || item->kind == LW_VALUE_BOUNDS);
    for (int a = 0; is_plain && a < item->arg_count; a++)
        is_plain = lw_is_none(t, item->arg[a]) || lw_kind_of(t, item->arg[a]) == LW_VALUE_LITERAL;
    return is_plain;
}

static int pick_from_tuple(lw_typed *t, int tuple, int index)
{
    int count, *items = lw_tuple_items(t, tuple, &count);
    int picked =
        lw_typed_add(t, (lw_value){.kind = LW_VALUE_TUPLE, .variant = lw_value_at(t, tuple)->variant});
    selection part = select_part(t, (lw_shape){1, {lw_extent_constant(t, count)}}, index);
    int64_t start = lw_extent_example(t, part.section.start[0]),
            step = lw_extent_example(t, part.section.step[0]);
    for (int64_t i = 0; items && i < lw_extent_example(t, part.section.shape.extent[0]); i++)
        picked = part.rank ? lw_tuple_append(t, picked, items[start + i * step]) : items[start];
    free(items);
    return picked;
}

int lw_call__subscript(lw_typed *t, const int *args)
{
    if (lw_picks_from_tuple(t, args[0], args[1]))
        return pick_from_tuple(t, args[0], args[1]);
    int x = lw_typed_array(t, args[0]);
    selection part = select_part(t, lw_shape_of(t, x), args[1]);
    x = lw_typed_transpose(t, lw_typed_slice(t, x, part.section), part.rank, part.from);
    return part.array_count > 0 && lw_typed_ok(t) ? pick_by_arrays(t, x, &part) : x;
}

/* The value that is assigned, with its axes where the section has them. */
static int line_up(lw_typed *t, int value, const selection *part)
{
    lw_shape given = lw_shape_of(t, value), wanted = {0};
    int from[LW_MAX_RANK];
    memset(from, -1, sizeof from);
    for (int i = part->rank; i < given.rank; i++)
        lw_shape_append(t, &wanted, LW_ONE);
    for (int i = 0; i < part->rank; i++) {
        lw_shape_append(t, &wanted, part->from[i] < 0 ? LW_ONE : part->section.shape.extent[part->from[i]]);
        if (part->from[i] >= 0 && i + given.rank >= part->rank)
            from[part->from[i]] = i + given.rank - part->rank;
    }
    if (!lw_shape_stretch(t, given, wanted))
        return lw_typed_fail(t, LW_ERR_SHAPE, "a value of shape %s cannot be assigned to a part of shape %s",
                             lw_shape_example(t, given).text, lw_shape_example(t, wanted).text);
    return lw_typed_transpose(t, value, part->section.shape.rank, from);
}

int lw_call__update(lw_typed *t, const int *args)
{
    int x = lw_typed_array(t, args[0]), value = lw_typed_operand(t, args[2]);
    lw_type type = lw_type_of(t, x);
    if (type == LW_UNTYPED)
        type = lw_common_type(t, t->function, &value, 1, true);
    if (lw_kind_of(t, value) == LW_VALUE_LITERAL && lw_type_of(t, value) != LW_F64)
        lw_typed_require_fit(t, value, type);
    selection part = select_part(t, lw_shape_of(t, x), args[1]);
    if (part.array_count > 0)
        lw_typed_fail(t, LW_ERR_UNSUPPORTED,
                      "an array cannot pick the elements to assign to, since it may name one twice; use "
                      "index_add or where");
    if (!lw_typed_ok(t))
        return 0;
    return lw_typed_update(t, lw_typed_promote(t, x, type), part.section,
                           line_up(t, lw_typed_cast(t, value, type), &part), false);
}
