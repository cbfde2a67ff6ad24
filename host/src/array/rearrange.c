/* The public helpers that make one view from another. */
#include "array/view.h"
#include "base/error.h"
#include <inttypes.h>

#define CHECK_ARGUMENTS(array, view)                        \
    do {                                                    \
        LW_REQUIRE(array);                                  \
        LW_REQUIRE(view);                                   \
        LW_TRY(lw_view_check_layout(array, &(lw_span){0})); \
    } while (0)

static lw_status resolve_axis(const lw_array *array, int *axis)
{
    if (*axis < -array->rank || *axis >= array->rank)
        return lw_fail(LW_ERR_SHAPE, "axis %d is out of range for shape %s", *axis,
                       lw_shape_text(array->rank, array->shape).text);
    *axis += *axis < 0 ? array->rank : 0;
    return LW_OK;
}

static void advance(lw_array *array, int axis, int64_t steps)
{
    if (lw_array_count(array) > 0)
        array->offset += steps * array->strides[axis] * (int64_t)lw_size_of(array->type);
}

static int64_t slice_bound(int64_t bound, int64_t extent, int64_t step)
{
    int64_t lowest = step < 0 ? -1 : 0, highest = extent + lowest;
    bound += bound < 0 ? extent : 0;
    return bound < lowest ? lowest : bound > highest ? highest : bound;
}

lw_status lw_array_slice(const lw_array *array, int axis, int64_t start, int64_t stop, int64_t step,
                         lw_array *view)
{
    CHECK_ARGUMENTS(array, view);
    LW_TRY(resolve_axis(array, &axis));
    if (step == 0)
        return lw_fail(LW_ERR_ARGUMENT, "a slice's step cannot be 0");
    start = slice_bound(start, array->shape[axis], step);
    stop = slice_bound(stop, array->shape[axis], step);
    *view = *array;
    if (step > 0)
        view->shape[axis] = stop > start ? (stop - start - 1) / step + 1 : 0;
    else
        view->shape[axis] = stop < start ? (stop - start + 1) / step + 1 : 0;
    advance(view, axis, start);
    if (view->shape[axis] > 1 && lw_array_count(view) > 0)
        view->strides[axis] *= step;
    return LW_OK;
}

lw_status lw_array_index(const lw_array *array, int axis, int64_t index, lw_array *view)
{
    CHECK_ARGUMENTS(array, view);
    LW_TRY(resolve_axis(array, &axis));
    int64_t extent = array->shape[axis];
    if (index < -extent || index >= extent)
        return lw_fail(LW_ERR_SHAPE, "index %" PRId64 " is out of range for an axis of %" PRId64, index,
                       extent);
    *view = *array;
    advance(view, axis, index < 0 ? index + extent : index);
    for (view->rank--; axis < view->rank; axis++) {
        view->shape[axis] = view->shape[axis + 1];
        view->strides[axis] = view->strides[axis + 1];
    }
    return LW_OK;
}

lw_status lw_array_permute(const lw_array *array, const int *axes, lw_array *view)
{
    CHECK_ARGUMENTS(array, view);
    lw_array result = *array;
    unsigned seen = 0;
    for (int i = 0; i < array->rank; i++) {
        int axis = axes ? axes[i] : array->rank - 1 - i;
        LW_TRY(resolve_axis(array, &axis));
        if (seen >> axis & 1)
            return lw_fail(LW_ERR_SHAPE, "axis %d is repeated in the permutation", axis);
        seen |= 1U << axis;
        result.shape[i] = array->shape[axis];
        result.strides[i] = array->strides[axis];
    }
    *view = result;
    return LW_OK;
}

/* The same memory with another shape, row-major for now. */
static lw_array with_shape(const lw_array *array, int rank, const int64_t *shape)
{
    lw_array result = lw_array_nd(array->type, array->data, rank, shape);
    result.memory = array->memory;
    result.offset = array->offset;
    result.flags = array->flags;
    return result;
}

static void infer_extent(lw_array *result, int64_t count)
{
    for (int axis = 0; axis < result->rank && axis < LW_MAX_RANK; axis++) {
        if (result->shape[axis] != -1)
            continue;
        result->shape[axis] = 1;
        int64_t others = lw_array_count(result);
        result->shape[axis] = others > 0 && count % others == 0 ? count / others : -1;
    }
}

lw_status lw_array_reshape(const lw_array *array, int rank, const int64_t *shape, lw_array *view)
{
    CHECK_ARGUMENTS(array, view);
    if (rank < 0 || rank > LW_MAX_RANK || (rank > 0 && !shape))
        return lw_fail(LW_ERR_SHAPE, "a new shape needs a rank from 0 to %d, and that many sizes",
                       LW_MAX_RANK);
    int64_t count = lw_array_count(array);
    lw_array result = with_shape(array, rank, shape);
    infer_extent(&result, count);
    const char *fault = NULL;
    if (lw_array_count(&result) != count)
        fault = "the numbers of elements differ";
    else if (count > 0 &&
             !lw_restride(array->rank, array->shape, array->strides, rank, result.shape, result.strides))
        fault = "with these strides it would need a copy";
    if (fault)
        return lw_fail(LW_ERR_SHAPE, "cannot reshape %s to %s: %s",
                       lw_shape_text(array->rank, array->shape).text, lw_shape_text(rank, shape).text, fault);
    *view = result;
    return LW_OK;
}

lw_status lw_array_broadcast(const lw_array *array, int rank, const int64_t *shape, lw_array *view)
{
    CHECK_ARGUMENTS(array, view);
    lw_array result = with_shape(array, rank, shape);
    for (int axis = 0; axis < LW_MAX_RANK; axis++)
        result.strides[axis] = 0;
    LW_TRY(lw_view_check_layout(&result, &(lw_span){0}));
    for (int old = 0, axis = rank - array->rank; old < array->rank; old++, axis++) {
        if (axis < 0 || (array->shape[old] != 1 && array->shape[old] != shape[axis]))
            return lw_fail(LW_ERR_SHAPE, "shape %s does not broadcast to %s",
                           lw_shape_text(array->rank, array->shape).text, lw_shape_text(rank, shape).text);
        if (array->shape[old] != 1)
            result.strides[axis] = array->strides[old];
    }
    *view = result;
    return LW_OK;
}

/* Turns a number of elements of one size into a number of another. */
static bool rescale(int64_t *elements, int64_t from, int64_t to)
{
    int64_t bytes;
    if (__builtin_mul_overflow(*elements, from, &bytes) || bytes % to != 0)
        return false;
    *elements = bytes / to;
    return true;
}

lw_status lw_array_reinterpret(const lw_array *array, lw_type type, lw_array *view)
{
    CHECK_ARGUMENTS(array, view);
    if (!lw_is_type((int)type))
        return lw_fail(LW_ERR_TYPE, "type %d is not an lw_type", (int)type);
    lw_array result = *array;
    result.type = type;
    int64_t from = (int64_t)lw_size_of(array->type), to = (int64_t)lw_size_of(type);
    if (from != to) {
        int last = array->rank - 1;
        bool fits = last >= 0 && (array->strides[last] == 1 || array->shape[last] <= 1) &&
                    rescale(&result.shape[last], from, to);
        for (int axis = 0; fits && axis < last; axis++)
            fits = array->shape[axis] <= 1 || rescale(&result.strides[axis], from, to);
        if (!fits)
            return lw_fail(LW_ERR_SHAPE,
                           "cannot view %s as %s: that needs a contiguous last axis, whose size and whose "
                           "other strides are whole elements of %s",
                           lw_type_name(array->type), lw_type_name(type), lw_type_name(type));
        result.strides[last] = 1;
    }
    *view = result;
    return LW_OK;
}
