#include "array/view.h"
#include "base/error.h"
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

int64_t lw_extent_product(int rank, const int64_t *shape)
{
    int64_t product = 1;
    bool empty = false;
    for (int axis = 0; axis < rank; axis++) {
        empty |= shape[axis] == 0;
        if (shape[axis] < 0 || (shape[axis] > 0 && __builtin_mul_overflow(product, shape[axis], &product)))
            return -1;
    }
    return empty ? 0 : product;
}

int64_t lw_array_count(const lw_array *array)
{
    return array && array->rank >= 0 && array->rank <= LW_MAX_RANK
               ? lw_extent_product(array->rank, array->shape)
               : -1;
}

lw_array lw_array_nd(lw_type type, const void *data, int rank, const int64_t *shape)
{
    lw_array array = {.data = (void *)data, .type = type, .rank = rank > 0 && !shape ? -1 : rank};
    uint64_t stride = 1; /* may wrap, for a shape that is refused later */
    for (int axis = array.rank <= LW_MAX_RANK ? array.rank : 0; axis > 0; axis--) {
        array.shape[axis - 1] = shape[axis - 1];
        array.strides[axis - 1] = (int64_t)stride;
        stride *= (uint64_t)shape[axis - 1];
    }
    return array;
}

lw_array lw_scalar(lw_type type, const void *data) { return lw_array_nd(type, data, 0, NULL); }
lw_array lw_array_1d(lw_type type, const void *data, int64_t n) { return lw_array_nd(type, data, 1, &n); }

lw_array lw_array_2d(lw_type type, const void *data, int64_t rows, int64_t columns)
{
    return lw_array_nd(type, data, 2, (const int64_t[]){rows, columns});
}

bool lw_same_shape(const lw_array *a, const lw_array *b)
{
    bool same = a->rank == b->rank;
    for (int axis = 0; same && axis < a->rank; axis++)
        same = a->shape[axis] == b->shape[axis];
    return same;
}

lw_shape_string lw_shape_text(int rank, const int64_t *shape)
{
    lw_shape_string string = {"("};
    size_t length = 1;
    for (int axis = 0; axis < rank; axis++)
        length += (size_t)snprintf(string.text + length, sizeof string.text - length, "%s%" PRId64,
                                   axis ? ", " : "", shape[axis]);
    (void)snprintf(string.text + length, sizeof string.text - length, rank == 1 ? ",)" : ")");
    return string;
}

/* Spans stay far below 2^63, so that sums of a few of them cannot overflow either. */
static const int64_t span_limit = (int64_t)1 << 58;

static bool measure(const lw_array *array, lw_span *span)
{
    int64_t size = (int64_t)lw_size_of(array->type);
    if (array->offset < -span_limit || array->offset > span_limit)
        return false;
    lw_span found = {array->offset, array->offset + size};
    for (int axis = 0; axis < array->rank; axis++) {
        int64_t reach;
        if (__builtin_mul_overflow(array->shape[axis] - 1, array->strides[axis], &reach) ||
            reach < -span_limit || reach > span_limit)
            return false;
        found.first += reach < 0 ? reach * size : 0;
        found.end += reach < 0 ? 0 : reach * size;
        if (found.first < -span_limit || found.end > span_limit)
            return false;
    }
    *span = found;
    return true;
}

static lw_status refuse_shape(const lw_array *array)
{
    const char *fault = "overflows: it has more elements than 64 bits can count";
    for (int axis = 0; axis < array->rank; axis++)
        if (array->shape[axis] < 0)
            fault = "has a negative size";
    return lw_fail(LW_ERR_SHAPE, "shape %s %s", lw_shape_text(array->rank, array->shape).text, fault);
}

lw_status lw_view_check_layout(const lw_array *array, lw_span *span)
{
    if (!lw_is_type(array->type))
        return lw_fail(LW_ERR_TYPE, "type %d is not an lw_type", (int)array->type);
    if (array->rank < 0 || array->rank > LW_MAX_RANK)
        return lw_fail(LW_ERR_SHAPE, "rank %d is not between 0 and %d", (int)array->rank, LW_MAX_RANK);
    if (array->memory != LW_MEMORY_HOST && array->memory != LW_MEMORY_OPENCL)
        return lw_fail(LW_ERR_ARGUMENT, "memory kind %d is not an lw_memory", (int)array->memory);
    if (array->flags & LW_ARRAY_UNTYPED && !lw_is_float(lw_part_type(array->type)))
        return lw_fail(LW_ERR_TYPE, "only floats can be LW_ARRAY_UNTYPED, not %s", lw_type_name(array->type));
    if (array->flags & ~(uint32_t)(LW_ARRAY_READ_ONLY | LW_ARRAY_UNTYPED) || array->reserved[0] ||
        array->reserved[1])
        return lw_fail(
            LW_ERR_ARGUMENT,
            "the view's reserved fields or flags are not zero; zero the struct before filling it in");
    int64_t count = lw_extent_product(array->rank, array->shape);
    if (count < 0)
        return refuse_shape(array);
    *span = (lw_span){0, 0};
    if (count > 0 && !measure(array, span))
        return lw_fail(LW_ERR_SHAPE, "the size in bytes overflows, for shape %s with strides %s",
                       lw_shape_text(array->rank, array->shape).text,
                       lw_shape_text(array->rank, array->strides).text);
    return LW_OK;
}

static lw_status check_not_null(const lw_array *array, const lw_span *span)
{
    return span->first != span->end && !array->data ? lw_fail(LW_ERR_ARGUMENT, "its data pointer is null")
                                                    : LW_OK;
}

lw_status lw_view_check_memory(const lw_array *array, lw_span *span)
{
    LW_TRY(lw_view_check_layout(array, span));
    return check_not_null(array, span);
}

bool lw_view_is_aligned(const lw_array *array)
{
    uintptr_t base = array->memory == LW_MEMORY_HOST ? (uintptr_t)array->data : 0;
    return !((base + (uintptr_t)array->offset) & (lw_size_of(lw_part_type(array->type)) - 1));
}

lw_status lw_view_check_data(const lw_array *array, const lw_span *span)
{
    LW_TRY(check_not_null(array, span));
    if (span->first != span->end && !lw_view_is_aligned(array))
        return lw_fail(LW_ERR_ARGUMENT, "its first element is not aligned to the %zu bytes of %s%s",
                       lw_size_of(lw_part_type(array->type)), lw_type_name(lw_part_type(array->type)),
                       array->memory == LW_MEMORY_HOST
                           ? "; lw_array_upload and lw_array_download copy from and to any address"
                           : "");
    return LW_OK;
}

/* Walks both shapes from the last axis. Each new axis must fit in a run of old axes with one even step. */
bool lw_restride(int old_rank, const int64_t *old_shape, const int64_t *old_strides, int rank,
                 const int64_t *shape, int64_t *strides)
{
    int64_t run = 1;
    uint64_t stride = 1; /* may wrap after the last axis that needs it */
    for (int axis = rank - 1, old = old_rank; axis >= 0; axis--) {
        while (run % shape[axis] != 0 && old-- > 0) {
            if (old_shape[old] == 1)
                continue;
            if (run == 1)
                stride = (uint64_t)old_strides[old];
            else if ((uint64_t)old_strides[old] != stride * (uint64_t)run)
                return false;
            run *= old_shape[old];
        }
        strides[axis] = (int64_t)stride;
        stride *= (uint64_t)shape[axis];
        run /= shape[axis];
    }
    return true;
}

static lw_array without_repeats(const lw_array *array)
{
    lw_array distinct = *array;
    for (int axis = 0; axis < array->rank; axis++)
        if (array->strides[axis] == 0)
            distinct.shape[axis] = 1;
    return distinct;
}

size_t lw_view_packed_bytes(const lw_array *array)
{
    lw_array distinct = without_repeats(array);
    size_t bytes;
    return __builtin_mul_overflow(lw_array_count(&distinct), lw_size_of(array->type), &bytes) ? SIZE_MAX
                                                                                              : bytes;
}

static char *pack_axis(const lw_array *array, int axis, const char *from, char *to)
{
    int64_t size = (int64_t)lw_size_of(array->type);
    if (axis == array->rank || (axis == array->rank - 1 && array->strides[axis] == 1))
        return mempcpy(to, from, (size_t)(axis == array->rank ? size : size * array->shape[axis]));
    for (int64_t i = 0; i < array->shape[axis]; i++)
        to = pack_axis(array, axis + 1, from + i * array->strides[axis] * size, to);
    return to;
}

lw_array lw_view_pack(const lw_array *array, void *packed)
{
    lw_array distinct = without_repeats(array);
    pack_axis(&distinct, 0, (const char *)array->data + array->offset, packed);
    lw_array copy = lw_array_nd(array->type, packed, array->rank, distinct.shape);
    for (int axis = 0; axis < array->rank; axis++) {
        copy.shape[axis] = array->shape[axis];
        if (array->strides[axis] == 0)
            copy.strides[axis] = 0;
    }
    return copy;
}
