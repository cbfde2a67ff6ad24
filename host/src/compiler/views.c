/* The primitive views. */
#include "compiler/build.h"
#include <string.h>

/* A view that its shape identifies. */
static lw_value shaped_view(lw_typed *t, lw_value_kind kind, int value, lw_shape shape)
{
    lw_value view = lw_typed_derive(t, kind, value);
    view.id = lw_typed_section(t, lw_whole(shape));
    view.shape = shape;
    return view;
}

int lw_typed_broadcast_like(lw_typed *t, int value, int like)
{
    lw_value view = lw_typed_derive(t, LW_VALUE_BROADCAST, value);
    lw_shape own = lw_shape_roots(t, view.shape), wanted = lw_shape_roots(t, lw_shape_of(t, like));
    view.bits = (uint64_t)like;
    view.shape = lw_shape_of(t, like);
    return lw_same_extents(&own, &wanted) ? value : lw_typed_add(t, view);
}

int lw_typed_broadcast(lw_typed *t, int value, lw_shape shape)
{
    lw_shape own = lw_shape_of(t, value);
    return lw_same_extents(&own, &shape) ? value
                                         : lw_typed_add(t, shaped_view(t, LW_VALUE_BROADCAST, value, shape));
}

int lw_transposed_axis(const lw_value *transpose, int axis) { return (int8_t)(transpose->bits >> 8 * axis); }

int lw_typed_transpose(lw_typed *t, int value, int rank, const int *from)
{
    lw_value view = lw_typed_derive(t, LW_VALUE_TRANSPOSE, value);
    lw_shape own = view.shape;
    bool changes = rank != own.rank;
    view.id = rank;
    view.shape = (lw_shape){0};
    for (int axis = 0; axis < rank && lw_typed_ok(t); axis++) {
        lw_shape_append(t, &view.shape, from[axis] < 0 ? LW_ONE : own.extent[from[axis]]);
        view.bits |= (uint64_t)(uint8_t)from[axis] << 8 * (axis % LW_MAX_RANK);
        changes |= from[axis] != axis;
    }
    return changes ? lw_typed_add(t, view) : value;
}

int lw_typed_drop_axes(lw_typed *t, int value, unsigned axes)
{
    int from[LW_MAX_RANK], rank = 0;
    for (int axis = 0; axis < lw_rank_of(t, value); axis++)
        if (!(axes >> axis & 1))
            from[rank++] = axis;
    return lw_typed_transpose(t, value, rank, from);
}

int lw_typed_insert_axes(lw_typed *t, int value, unsigned axes)
{
    int from[2 * LW_MAX_RANK], rank = lw_rank_of(t, value) + __builtin_popcount(axes);
    for (int axis = 0, next = 0; axis < rank; axis++)
        from[axis] = axes >> axis & 1 ? -1 : next++;
    return lw_typed_transpose(t, value, rank, from);
}

int lw_typed_move_last(lw_typed *t, int value, unsigned axes, bool back)
{
    int from[LW_MAX_RANK], rank = lw_rank_of(t, value), places[] = {0, rank - __builtin_popcount(axes)};
    for (int axis = 0; axis < rank && lw_typed_ok(t); axis++) {
        int place = places[axes >> axis & 1]++;
        from[back ? axis : place] = back ? place : axis;
    }
    return lw_typed_transpose(t, value, rank, from);
}

int lw_typed_slice(lw_typed *t, int value, lw_section section)
{
    lw_value view = lw_typed_derive(t, LW_VALUE_SLICE, value);
    lw_section whole = lw_whole(view.shape);
    if (memcmp(&section, &whole, sizeof section) == 0)
        return value;
    view.id = lw_typed_section(t, section);
    view.shape = section.shape;
    return lw_typed_add(t, view);
}

int lw_typed_reshape(lw_typed *t, int value, lw_shape shape)
{
    lw_shape own = lw_shape_of(t, value);
    return lw_same_extents(&own, &shape) ? value
                                         : lw_typed_add(t, shaped_view(t, LW_VALUE_RESHAPE, value, shape));
}

int lw_typed_join_axes(lw_typed *t, int value, int first, int count)
{
    lw_shape own = lw_shape_of(t, value), joined = {0};
    for (int axis = 0; axis <= own.rank - count && lw_typed_ok(t); axis++)
        lw_shape_append(t, &joined,
                        axis == first ? lw_shape_count(t, own, lw_all_axes(count) << first)
                                      : own.extent[axis < first ? axis : axis + count - 1]);
    return lw_typed_reshape(t, value, joined);
}

int lw_typed_window(lw_typed *t, int value, int axis, lw_extent length)
{
    lw_shape shape = lw_shape_of(t, value);
    shape.extent[axis] = lw_extent_add(t, lw_extent_subtract(t, shape.extent[axis], length), LW_ONE);
    lw_shape_append(t, &shape, length);
    lw_value view = shaped_view(t, LW_VALUE_WINDOW, value, shape);
    view.variant = (uint8_t)axis;
    return lw_typed_add(t, view);
}

lw_section lw_section_along(lw_shape whole, int axis, lw_extent start, lw_extent length)
{
    lw_section section = lw_whole(whole);
    section.start[axis] = start;
    section.shape.extent[axis] = length;
    return section;
}

int lw_typed_narrow(lw_typed *t, int value, int axis, lw_extent start, lw_extent length)
{
    return lw_typed_slice(t, value, lw_section_along(lw_shape_of(t, value), axis, start, length));
}

int lw_typed_flip(lw_typed *t, int value, unsigned axes)
{
    lw_section section = lw_whole(lw_shape_of(t, value));
    for (int axis = 0; axis < section.shape.rank; axis++) {
        if (axes >> axis & 1) {
            section.start[axis] = lw_extent_subtract(t, section.shape.extent[axis], LW_ONE);
            section.step[axis] = lw_extent_constant(t, -1);
        }
    }
    return lw_typed_slice(t, value, section);
}
