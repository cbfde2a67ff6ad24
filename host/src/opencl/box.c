#include "opencl/box.h"
#include "base/error.h"
#include <string.h>

lw_box lw_whole_box(const lw_plan *plan)
{
    lw_box box = {0};
    memcpy(box.shape, plan->shape, sizeof box.shape);
    return box;
}

/* Cuts at a power of two, which keeps the second piece as aligned as the first. */
static lw_status visit(lw_box box, lw_box_test *test, lw_box_action *action, void *context)
{
    for (int axis; (axis = test(context, &box)) >= 0;) {
        lw_box first = box;
        first.shape[axis] = (int64_t)1 << (63 - __builtin_clzll((uint64_t)box.shape[axis] - 1));
        LW_TRY(visit(first, test, action, context));
        box.start[axis] += first.shape[axis];
        box.shape[axis] -= first.shape[axis];
    }
    return action(context, &box);
}

lw_status lw_each_box(const lw_plan *plan, lw_box_test *test, lw_box_action *action, void *context)
{
    return visit(lw_whole_box(plan), test, action, context);
}

int64_t lw_box_extent(const lw_box *box, int first_axis, int end_axis)
{
    int64_t count = 1;
    for (int axis = first_axis; axis < end_axis; axis++)
        count *= box->shape[axis];
    return count;
}

int64_t lw_box_offset(const lw_box *box, int rank, const lw_plan_operand *operand)
{
    int64_t offset = 0;
    for (int axis = 0; axis < rank; axis++)
        offset += box->start[axis] * operand->strides[axis];
    return offset;
}

int lw_box_outer_axis(const lw_box *box, int end_axis)
{
    for (int axis = 0; axis < end_axis; axis++)
        if (box->shape[axis] > 1)
            return axis;
    return -1;
}
