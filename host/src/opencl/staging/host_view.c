#include "opencl/staging/host_view.h"
#include "base/types.h"
#include <stdlib.h>
#include <string.h>

void lw_host_view_append(lw_host_view *view, int64_t extent, int64_t stride)
{
    int last = view->rank - 1;
    if (last >= 0 && view->strides[last] == extent * stride) {
        extent *= view->shape[last];
        view->rank--;
    }
    view->shape[view->rank] = extent;
    view->strides[view->rank++] = stride;
}

int64_t lw_host_view_count(const lw_host_view *view)
{
    int64_t count = 1;
    for (int axis = 0; axis < view->rank; axis++)
        count *= view->strides[axis] ? view->shape[axis] : 1;
    return count;
}

static lw_host_view view_of(char *data, lw_type type, int rank, const int64_t *shape, const int64_t *strides)
{
    lw_host_view view = {.data = data, .element_size = lw_size_of(type), .rank = rank};
    for (int axis = 0; axis < rank; axis++) {
        view.shape[axis] = shape[axis];
        view.strides[axis] = shape[axis] > 1 ? strides[axis] : 0;
    }
    return view;
}

lw_host_view lw_host_view_of_operand(const lw_stage *stage, const lw_plan *plan, int operand)
{
    const lw_plan_operand *place = &plan->operands[operand];
    lw_host_view view = view_of((char *)place->data + place->offset, stage->operands[operand].type,
                                plan->rank, plan->shape, place->strides);
    while (stage->operands[operand].is_indexed && view.rank <= LW_INDEXED_AXIS)
        view.shape[view.rank++] = 1;
    if (place->indexed_extent > 1) {
        view.shape[LW_INDEXED_AXIS] = place->indexed_extent;
        view.strides[LW_INDEXED_AXIS] = place->strides[LW_INDEXED_AXIS];
    }
    return view;
}

lw_host_view lw_host_view_of_array(const lw_array *array)
{
    return view_of((char *)array->data + array->offset, array->type, array->rank, array->shape,
                   array->strides);
}

static char *lowest_address(const lw_host_view *view)
{
    int64_t below = 0;
    for (int axis = 0; axis < view->rank; axis++)
        below += view->strides[axis] < 0 ? (view->shape[axis] - 1) * view->strides[axis] : 0;
    return view->data + below * (int64_t)view->element_size;
}

/* Of the axes that have a stride, the one with the shortest; or -1. */
static int innermost_axis(const lw_host_view *view)
{
    int found = -1;
    for (int axis = 0; axis < view->rank; axis++)
        if (view->strides[axis] && (found < 0 || llabs(view->strides[axis]) < llabs(view->strides[found])))
            found = axis;
    return found;
}

lw_host_view lw_footprint(const lw_host_view *view)
{
    lw_host_view left = *view, print = {.data = lowest_address(view), .element_size = view->element_size};
    for (int axis; (axis = innermost_axis(&left)) >= 0; left.strides[axis] = 0) {
        int64_t stride = llabs(left.strides[axis]), inner = print.strides[0];
        if (print.rank > 0 && stride % inner == 0 && stride / inner <= print.shape[0]) {
            print.shape[0] += (left.shape[axis] - 1) * (stride / inner);
            continue;
        }
        memmove(print.shape + 1, print.shape, (size_t)print.rank * sizeof *print.shape);
        memmove(print.strides + 1, print.strides, (size_t)print.rank++ * sizeof *print.strides);
        print.shape[0] = left.shape[axis];
        print.strides[0] = stride;
    }
    return print;
}

char *lw_footprint_end(const lw_host_view *footprint)
{
    int64_t reach = 1;
    for (int axis = 0; axis < footprint->rank; axis++)
        reach += (footprint->shape[axis] - 1) * footprint->strides[axis];
    return footprint->data + reach * (int64_t)footprint->element_size;
}

bool lw_footprints_meet(const lw_host_view *a, const lw_host_view *b)
{
    return (uintptr_t)a->data < (uintptr_t)lw_footprint_end(b) &&
           (uintptr_t)b->data < (uintptr_t)lw_footprint_end(a);
}

/* Splits a distance in memory into steps along the footprint's axes, and takes them `times` over from
 * `position`. Gives the distance in the packed copy, or -1 if that leaves the footprint. */
static int64_t walk(const lw_host_view *footprint, int64_t distance, int64_t times, int64_t *position)
{
    int64_t packed = 0;
    for (int axis = 0; axis < footprint->rank; axis++) {
        int64_t steps = distance / footprint->strides[axis];
        distance %= footprint->strides[axis];
        position[axis] += steps * times;
        if (position[axis] >= footprint->shape[axis])
            return -1;
        packed = packed * footprint->shape[axis] + steps;
    }
    return distance == 0 ? packed : -1;
}

bool lw_find_in_footprint(const lw_host_view *footprint, const lw_host_view *view, lw_plan_operand *place)
{
    uintptr_t lowest = (uintptr_t)lowest_address(view), start = (uintptr_t)footprint->data;
    if (view->element_size != footprint->element_size || lowest < start)
        return false;
    int64_t position[LW_MAX_RANK + 1] = {0};
    int64_t first = walk(footprint, (int64_t)((lowest - start) / view->element_size), 1, position);
    for (int axis = 0; axis < view->rank && first >= 0; axis++) {
        int64_t stride = walk(footprint, llabs(view->strides[axis]), view->shape[axis] - 1, position);
        if (stride < 0)
            return false;
        place->strides[axis] = view->strides[axis] < 0 ? -stride : stride;
        first += view->strides[axis] < 0 ? (view->shape[axis] - 1) * stride : 0;
    }
    place->offset = first * (int64_t)view->element_size;
    return first >= 0;
}
