#include "opencl/geometry.h"
#include "opencl/tiling.h"
#include <stdlib.h>

enum {
    STEPS_PER_UNIT = 1 << 28, /* of a GPU in one launch, over all elements */
    MOST_ROWS = 1 << (LW_LAUNCH_BITS - LW_CL_LARGEST_GROUP_BITS)
};

static const int64_t launch_limit = (int64_t)1 << LW_LAUNCH_BITS;

static int64_t step_of(const lw_cl_job *job, int operand, int axis)
{
    return llabs(job->plan->operands[operand].strides[axis]);
}

/* The axis that takes an operand farthest, if its offsets would not fit 32 bits. */
static int far_axis(const lw_cl_job *job, const lw_box *box, int operand)
{
    int farthest = -1;
    int64_t reach = 0, most = 0;
    for (int axis = 0; axis < job->plan->rank; axis++) {
        int64_t distance = (box->shape[axis] - 1) * step_of(job, operand, axis);
        reach += lw_least(distance, launch_limit);
        if (distance > most) {
            most = distance;
            farthest = axis;
        }
    }
    return reach < launch_limit ? -1 : farthest;
}

/* A GPU that drives a display loses its context if one launch takes seconds. */
static bool may_outlast_watchdog(const lw_cl_job *job, const lw_box *box)
{
    int64_t budget = (int64_t)job->device->limits.compute_units * STEPS_PER_UNIT;
    return job->device->identity.is_gpu &&
           lw_box_extent(box, 0, job->plan->rank) > budget / job->stage->step_count / job->stage->pass_count;
}

int lw_cl_launch_cut(const lw_cl_job *job, const lw_box *box)
{
    int kept_rank = job->plan->kept_rank;
    if (lw_box_extent(box, 0, kept_rank) > (lw_reduces(job->stage) ? MOST_ROWS : launch_limit))
        return lw_box_outer_axis(box, kept_rank);
    if (may_outlast_watchdog(job, box) && lw_box_extent(box, 0, kept_rank) > 1)
        return lw_box_outer_axis(box, kept_rank);
    int axis = -1;
    for (int i = 0; i < job->plan->operand_count && axis < 0 && !lw_reduces(job->stage); i++)
        axis = far_axis(job, box, i);
    return axis;
}

/* ---- Slots ---- */

static lw_cl_geometry empty_geometry(void)
{
    lw_cl_geometry geometry = {.walk = {.columns = 1, .rows = 1, .line = 1}};
    for (int slot = 0; slot < LW_SLOT_COUNT; slot++) {
        geometry.axes[slot] = -1;
        geometry.walk.extents[slot] = 1;
    }
    return geometry;
}

static void add_axis(lw_cl_geometry *geometry, const lw_box *box, int axis, bool is_column)
{
    if (axis < 0 || box->shape[axis] == 1)
        return;
    lw_walk *walk = &geometry->walk;
    unsigned slot = is_column ? LW_COLUMN_SLOT - walk->column_axes++ : walk->row_axes++;
    geometry->axes[slot] = axis;
    walk->extents[slot] = box->shape[axis];
    walk->columns *= is_column ? box->shape[axis] : 1;
    walk->rows *= is_column ? 1 : (unsigned)box->shape[axis];
    walk->line = (unsigned)walk->extents[0];
}

static bool fills_vectors(const lw_cl_job *job, int64_t extent)
{
    return extent * 2 > 1 << job->form->width_bits;
}

/* ---- Maps ---- */

/* The innermost axis that is long enough for a vector, else the longest. */
static int column_axis(const lw_cl_job *job, const lw_box *box)
{
    int longest = job->plan->rank - 1;
    for (int axis = longest; axis >= 0; axis--) {
        if (fills_vectors(job, box->shape[axis]))
            return axis;
        longest = box->shape[axis] > box->shape[longest] ? axis : longest;
    }
    return longest;
}

/* An axis along which some operand's elements are closer together than along the columns, or -1. */
static int transposed_axis(const lw_cl_job *job, const lw_box *box, int columns)
{
    for (int i = 0; i < job->plan->operand_count && columns >= 0; i++) {
        int closest = columns;
        for (int axis = 0; axis < job->plan->rank; axis++)
            if (box->shape[axis] > 1 && step_of(job, i, axis) &&
                step_of(job, i, axis) < step_of(job, i, closest))
                closest = axis;
        if (closest != columns && job->stage->operands[i].role != LW_ROLE_INDEX)
            return closest;
    }
    return -1;
}

/* The leading inputs whose elements are closer together down the rows. */
static unsigned transposed_inputs(const lw_cl_job *job, const lw_cl_geometry *geometry)
{
    unsigned inputs = 0;
    if (!geometry->walk.row_axes || !geometry->walk.column_axes || !fills_vectors(job, geometry->walk.line))
        return 0;
    for (int i = 0; i < job->form->leading_count; i++) {
        int operand = job->stage->steps[job->form->leading[i]].id;
        int64_t down = step_of(job, operand, geometry->axes[0]);
        inputs |= (unsigned)(down && down < step_of(job, operand, geometry->axes[LW_COLUMN_SLOT])) << i;
    }
    return inputs;
}

lw_cl_geometry lw_cl_map_geometry(const lw_cl_job *job, const lw_box *box)
{
    lw_cl_geometry geometry = empty_geometry();
    lw_walk *walk = &geometry.walk;
    int columns = column_axis(job, box), transposed = transposed_axis(job, box, columns);
    add_axis(&geometry, box, columns, true);
    add_axis(&geometry, box, transposed, false);
    for (int axis = job->plan->rank - 1; axis >= 0; axis--)
        if (axis != columns && axis != transposed)
            add_axis(&geometry, box, axis, false);
    walk->transposed = transposed_inputs(job, &geometry);
    geometry.groups = (job->form->group_bits ? lw_tile_gpu_map : lw_tile_cpu_map)(job, walk, transposed >= 0);
    return geometry;
}

/* ---- Reductions ---- */

/* Vectors go across rows where those are the neighbours in memory, and on a CPU where rows are short. */
static bool goes_across(const lw_cl_job *job, const lw_cl_geometry *geometry)
{
    const lw_walk *walk = &geometry->walk;
    if (!walk->row_axes || !fills_vectors(job, walk->extents[0]))
        return false;
    if (!walk->column_axes || (!job->form->group_bits && walk->columns < 1 << job->form->width_bits))
        return true;
    for (int i = 0; i < job->stage->operand_count; i++) {
        int64_t down = step_of(job, i, geometry->axes[0]);
        int64_t along = step_of(job, i, geometry->axes[LW_COLUMN_SLOT]);
        if (job->stage->operands[i].role == LW_ROLE_INPUT && down && along)
            return down < along;
    }
    return false;
}

lw_cl_geometry lw_cl_reduce_geometry(const lw_cl_job *job, const lw_box *box, int piece_bits)
{
    lw_cl_geometry geometry = empty_geometry();
    lw_walk *walk = &geometry.walk;
    for (int axis = job->plan->rank - 1; axis >= 0; axis--)
        add_axis(&geometry, box, axis, axis >= job->plan->kept_rank);
    walk->across = goes_across(job, &geometry);
    walk->tree_bits = (unsigned)lw_most(lw_ceil_log2((uint64_t)lw_least(walk->columns, LW_TREE_LANES)),
                                        lw_vector_bits(job, walk));
    walk->last_pass = (unsigned)job->stage->pass_count;
    (job->form->group_bits ? lw_tile_gpu_reduction : lw_tile_cpu_reduction)(job, walk, piece_bits);
    walk->tiles_along = (unsigned)lw_divide_up(walk->rows, walk->tile_rows);
    geometry.groups = walk->tiles_along;
    return geometry;
}
