#include "compiler/path_table.h"
#include <string.h>

typedef struct composition {
    int first, second, result;
} composition;

static lw_path blank(int rank, int source_rank)
{
    lw_path path = {.rank = rank, .source_rank = source_rank, .next = LW_NO_PATH};
    memset(path.target, -1, sizeof path.target);
    return path;
}

static int add(lw_path_table *table, const lw_path *path)
{
    return lw_typed_keep(table->t, &table->paths, path);
}

int lw_path_to_axes(lw_path_table *table, int rank, unsigned axes)
{
    lw_path path = blank(rank, 0);
    for (int axis = 0; axis < rank && axis < LW_MAX_RANK; axis++) {
        if (axes >> axis & 1) {
            path.target[axis] = (int8_t)path.source_rank++;
            path.step[axis] = LW_ONE;
        }
    }
    return add(table, &path);
}

lw_path_table lw_path_table_new(lw_typed *t)
{
    lw_path_table table = {t, LW_POOL(lw_path, sizeof(lw_path)),
                           LW_POOL(composition, offsetof(composition, result))};
    for (int rank = 0; rank <= LW_MAX_RANK; rank++)
        lw_path_to_axes(&table, rank, ~0U);
    return table;
}

void lw_path_table_free(lw_path_table *table)
{
    lw_pool_free(&table->paths);
    lw_pool_free(&table->compositions);
}

lw_shape lw_varying_axes(const lw_typed *t, lw_shape shape)
{
    lw_shape varying = {0};
    for (int axis = 0; axis < shape.rank; axis++)
        if (lw_extent_root(t, shape.extent[axis]) != LW_ONE)
            varying.extent[varying.rank++] = lw_extent_root(t, shape.extent[axis]);
    return varying;
}

unsigned lw_among_varying(const lw_typed *t, lw_shape shape, unsigned axes)
{
    unsigned packed = 0;
    for (int axis = shape.rank - 1; axis >= 0; axis--)
        if (lw_extent_root(t, shape.extent[axis]) != LW_ONE)
            packed = packed << 1 | (axes >> axis & 1);
    return packed;
}

int lw_path_identity(const lw_path_table *table, int value)
{
    return lw_varying_axes(table->t, lw_shape_of(table->t, value)).rank;
}

/* `targets` and the section's steps are by axis of the section's shape, and its starts by axis of
 * the source. */
static int add_without_ones(lw_path_table *table, const lw_section *section, const int *targets,
                            lw_shape source)
{
    lw_typed *t = table->t;
    lw_path path = blank(0, 0);
    int places[LW_MAX_RANK];
    for (int axis = 0; axis < source.rank; axis++) {
        places[axis] = lw_extent_root(t, source.extent[axis]) == LW_ONE ? -1 : path.source_rank++;
        if (places[axis] >= 0)
            path.start[places[axis]] = lw_extent_root(t, section->start[axis]);
    }
    for (int axis = 0; axis < section->shape.rank; axis++) {
        if (lw_extent_root(t, section->shape.extent[axis]) == LW_ONE)
            continue;
        if (targets[axis] >= 0 && targets[axis] < source.rank && places[targets[axis]] >= 0) {
            path.target[path.rank] = (int8_t)places[targets[axis]];
            path.step[path.rank] = lw_extent_root(t, section->step[axis]);
        }
        path.rank++;
    }
    return add(table, &path);
}

int lw_path_into_section(lw_path_table *table, lw_section section, lw_shape whole)
{
    int targets[LW_MAX_RANK];
    for (int axis = 0; axis < LW_MAX_RANK; axis++)
        targets[axis] = axis - (section.shape.rank - whole.rank);
    return add_without_ones(table, &section, targets, whole);
}

int lw_path_broadcasting(lw_path_table *table, lw_shape wide, lw_shape narrow)
{
    if (lw_same_extents(&wide, &narrow))
        return lw_varying_axes(table->t, wide).rank;
    return lw_path_into_section(table, lw_whole(wide), narrow);
}

int lw_path_reshaping(lw_path_table *table, lw_shape view, lw_shape source)
{
    lw_shape to = lw_varying_axes(table->t, view), from = lw_varying_axes(table->t, source);
    if (lw_same_extents(&from, &to) || !lw_typed_ok(table->t))
        return to.rank;
    lw_path path = *lw_path_at(table, to.rank);
    path.next = from.rank;
    path.from = from;
    path.to = to;
    return add(table, &path);
}

int lw_path_to_argument(lw_path_table *table, int index, int argument)
{
    const lw_value *value = lw_value_at(table->t, index);
    lw_shape source = lw_shape_of(table->t, argument);
    lw_section section = lw_whole(value->shape);
    int targets[LW_MAX_RANK];
    switch (value->kind) {
    case LW_VALUE_SLICE:
        return lw_path_into_section(table, lw_section_at(table->t, value->id), source);
    case LW_VALUE_RESHAPE:
        return lw_path_reshaping(table, value->shape, source);
    case LW_VALUE_TRANSPOSE:
    case LW_VALUE_WINDOW:
        for (int axis = 0; axis < LW_MAX_RANK; axis++)
            targets[axis] = value->kind == LW_VALUE_TRANSPOSE ? lw_transposed_axis(value, axis)
                            : axis < source.rank              ? axis
                                                              : value->variant;
        return add_without_ones(table, &section, targets, source);
    default:
        return lw_path_broadcasting(table, value->shape, source);
    }
}

int lw_path_beside_axis(lw_path_table *table, lw_shape shape, lw_shape array, int axis)
{
    lw_section section = lw_whole(shape);
    int targets[LW_MAX_RANK], added = shape.rank - array.rank;
    for (int own = 0; own < LW_MAX_RANK; own++)
        targets[own] = own < axis ? own : own <= axis + added ? -1 : own - added;
    return add_without_ones(table, &section, targets, array);
}

int lw_path_along_axis(lw_path_table *table, lw_shape array, int axis)
{
    lw_section line = lw_whole((lw_shape){1, {array.extent[axis]}});
    return add_without_ones(table, &line, (int[LW_MAX_RANK]){axis}, array);
}

int lw_path_inverse(lw_path_table *table, int index)
{
    if (index <= LW_MAX_RANK)
        return index;
    const lw_path path = *lw_path_at(table, index);
    if (path.next != LW_NO_PATH || path.rank != path.source_rank)
        return LW_NO_PATH;
    lw_path back = blank(path.rank, path.rank);
    for (int axis = 0; axis < path.rank; axis++) {
        int8_t target = path.target[axis];
        if (target < 0 || back.target[target] >= 0 || path.step[axis] != LW_ONE ||
            path.start[target] != LW_ZERO)
            return LW_NO_PATH;
        back.target[target] = (int8_t)axis;
        back.step[target] = LW_ONE;
    }
    return add(table, &back);
}

/* A reshape of what is the same everywhere is no longer one. */
static int compose_past_reshape(lw_path_table *table, lw_path path, int second)
{
    path.next = lw_path_compose(table, path.next, second);
    const lw_path *next = lw_path_at(table, path.next);
    if (lw_path_axes(next) == 0) {
        int rank = path.rank;
        path = *next;
        path.rank = rank;
    }
    return add(table, &path);
}

static int compose(lw_path_table *table, lw_path first, lw_path second)
{
    lw_typed *t = table->t;
    lw_path path = second;
    path.rank = first.rank;
    for (int axis = 0; axis < LW_MAX_RANK; axis++) {
        int8_t between = first.target[axis];
        path.target[axis] = (int8_t)(between < 0 ? -1 : second.target[between]);
        path.step[axis] =
            between < 0 ? LW_ZERO
                        : lw_extent_op(t, LW_TERM_OFFSET_MULTIPLY, first.step[axis], second.step[between]);
    }
    for (int between = 0; between < second.rank; between++) {
        if (second.target[between] < 0)
            continue;
        lw_extent *start = &path.start[second.target[between]];
        *start = lw_extent_op(
            t, LW_TERM_OFFSET_ADD, *start,
            lw_extent_op(t, LW_TERM_OFFSET_MULTIPLY, first.start[between], second.step[between]));
    }
    return add(table, &path);
}

int lw_path_compose(lw_path_table *table, int first, int second)
{
    if (first <= LW_MAX_RANK || second <= LW_MAX_RANK)
        return first <= LW_MAX_RANK ? second : first;
    composition both = {first, second, 0};
    int known = lw_pool_find(&table->compositions, &both);
    if (known >= 0)
        return LW_ITEMS(composition, table->compositions)[known].result;
    lw_path path = *lw_path_at(table, first);
    both.result = path.next != LW_NO_PATH ? compose_past_reshape(table, path, second)
                                          : compose(table, path, *lw_path_at(table, second));
    lw_typed_keep(table->t, &table->compositions, &both);
    return both.result;
}
