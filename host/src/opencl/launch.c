#include "opencl/launch.h"
#include "opencl/submission.h"
#include <string.h>

/* The start of this is lw_layout in clc/kernels/layout.h: the bases, the indexed axes, and then the strides.
 */
typedef struct layout {
    lw_walk walk;
    lw_field fields[LW_MAX_OPERANDS * (3 + LW_STRIDE_COUNT)];
} layout;

static lw_cl_job job_of(const lw_cl_run_state *run, const lw_plan *plan)
{
    return (lw_cl_job){run->device, run->kernel->stage, &run->kernel->form, plan};
}

lw_field lw_cl_base_of(const lw_stage_operand *operand, const lw_plan_operand *place, const lw_box *box,
                       int rank)
{
    if (operand->role == LW_ROLE_INDEX)
        return place->offset + lw_box_offset(box, rank, place);
    size_t size = lw_size_of(operand->type);
    if (!lw_cl_goes_by_value(operand, place))
        return (place->offset >> lw_floor_log2(size)) + lw_box_offset(box, rank, place);
    lw_field value = 0;
    memcpy(&value, (const char *)place->data + place->offset, size);
    return value;
}

static void fill_layout(const lw_cl_kernel *kernel, const lw_plan *plan, const lw_box *box,
                        const lw_cl_geometry *geometry, layout *filled)
{
    filled->walk = geometry->walk;
    lw_field *tables = filled->fields + plan->operand_count,
             *strides = tables + (ptrdiff_t)2 * kernel->form.table_count;
    memset(strides, 0, (size_t)kernel->form.varying_count * LW_STRIDE_COUNT * sizeof *strides);
    for (int i = 0; i < plan->operand_count; i++) {
        filled->fields[i] = lw_cl_base_of(&kernel->stage->operands[i], &plan->operands[i], box, plan->rank);
        if (kernel->stage->operands[i].is_indexed) {
            *tables++ = plan->operands[i].strides[LW_INDEXED_AXIS];
            *tables++ = plan->operands[i].indexed_extent;
        }
        if (!lw_cl_has_strides(&kernel->stage->operands[i]))
            continue;
        for (int slot = 0; slot < LW_SLOT_COUNT; slot++)
            if (geometry->axes[slot] >= 0)
                strides[slot] = plan->operands[i].strides[geometry->axes[slot]];
        strides[LW_LANE_SLOT] = strides[geometry->walk.across ? 0 : LW_COLUMN_SLOT];
        strides += LW_STRIDE_COUNT;
    }
}

/* A loop seldom changes the layout, and PoCL allocates for each argument that is set. A buffer is always
 * set, since a new one may have the handle of one that is gone. */
static lw_status set_layout(lw_cl_kernel *kernel, cl_uint index, const void *given)
{
    size_t size = kernel->form.layout_in_buffer ? sizeof(cl_mem) : kernel->form.layout_size;
    if (kernel->holds_layout && memcmp(kernel->layout, given, size) == 0)
        return LW_OK;
    kernel->holds_layout = false;
    LW_TRY(LW_CL(SetKernelArg, kernel->handle, index, size, given));
    memcpy(kernel->layout, given, size);
    kernel->holds_layout = !kernel->form.layout_in_buffer;
    return LW_OK;
}

static lw_status set_and_enqueue(const lw_cl_run_state *run, const lw_plan *plan,
                                 const lw_cl_arguments *given, size_t groups)
{
    const lw_stage *stage = run->kernel->stage;
    cl_kernel handle = run->kernel->handle;
    cl_uint index = 0;
    /* Buffers are set every time: an equal handle may be a new buffer. */
    for (int i = 0; i < plan->operand_count; i++) {
        cl_mem buffer = plan->operands[i].memory == LW_MEMORY_HOST ? NULL : plan->operands[i].data;
        if (lw_has_memory(&stage->operands[i]))
            LW_TRY(LW_CL(SetKernelArg, handle, index++, sizeof(cl_mem), (const void *)&buffer));
    }
    LW_TRY(set_layout(run->kernel, index++, given->layout));
    for (int i = 0; i < given->buffer_count; i++)
        LW_TRY(LW_CL(SetKernelArg, handle, index++, sizeof(cl_mem), (const void *)&given->buffers[i]));

    size_t local = (size_t)1 << run->kernel->form.group_bits, global = groups * local;
    lw_cl_order order = lw_cl_next(run->device, run->submission);
    cl_int code = lw_cl.EnqueueNDRangeKernel(run->device->queue, handle, 1, NULL, &global, &local,
                                             order.wait_count, order.wait, order.event);
    return lw_cl_enqueued(run->device, run->submission, "clEnqueueNDRangeKernel", code);
}

lw_status lw_cl_enqueue(const lw_cl_run_state *run, const lw_plan *plan, const lw_cl_arguments *given,
                        size_t groups)
{
    lw_cl_kernel *kernel = run->kernel;
    lw_cl_arguments arguments = *given;
    cl_mem buffer = NULL;
    if (kernel->form.layout_in_buffer) {
        cl_int code;
        buffer = lw_cl.CreateBuffer(run->device->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                    kernel->form.layout_size, (void *)given->layout, &code);
        LW_TRY(lw_cl_check("clCreateBuffer", code));
        arguments.layout = (const void *)&buffer;
    }
    pthread_mutex_lock(&kernel->lock);
    lw_status status = set_and_enqueue(run, plan, &arguments, groups);
    pthread_mutex_unlock(&kernel->lock);
    if (buffer)
        lw_cl.ReleaseMemObject(buffer); /* it lasts until the launch is over */
    return status;
}

static lw_status enqueue(const lw_cl_run_state *run, const lw_plan *plan, const lw_box *box,
                         const lw_cl_geometry *geometry, size_t groups, cl_mem partials)
{
    layout filled;
    fill_layout(run->kernel, plan, box, geometry, &filled);
    return lw_cl_enqueue(run, plan, &(lw_cl_arguments){&filled, {partials}, lw_reduces(run->kernel->stage)},
                         groups);
}

/* ---- Rows in parts ---- */

static void swap_with_spare(lw_cl_kernel *kernel, lw_cl_partials *partials)
{
    pthread_mutex_lock(&kernel->lock);
    lw_cl_partials spare = {kernel->spare, kernel->spare_size};
    kernel->spare = partials->buffer;
    kernel->spare_size = partials->size;
    pthread_mutex_unlock(&kernel->lock);
    *partials = spare;
}

static void release_partials(lw_cl_partials *partials)
{
    if (partials->buffer)
        lw_cl.ReleaseMemObject(partials->buffer);
    *partials = (lw_cl_partials){0};
}

lw_status lw_cl_take_partials(const lw_cl_run_state *run, size_t size, lw_cl_partials *partials)
{
    swap_with_spare(run->kernel, partials);
    if (partials->size >= size)
        return LW_OK;
    release_partials(partials);
    cl_int code;
    partials->buffer = lw_cl.CreateBuffer(run->device->context, CL_MEM_READ_WRITE, size, NULL, &code);
    LW_TRY(lw_cl_check("clCreateBuffer", code));
    partials->size = size;
    return LW_OK;
}

/* On an in-order queue, whoever takes the buffer next enqueues after its last use. */
void lw_cl_return_partials(const lw_cl_run_state *run, lw_cl_partials *partials)
{
    if (!run->device->out_of_order)
        swap_with_spare(run->kernel, partials);
    release_partials(partials);
}

static lw_status take_partials(const lw_cl_run_state *run, lw_cl_split *split)
{
    const lw_cl_form *form = &run->kernel->form;
    const lw_walk *walk = &split->geometry.walk;
    size_t vectors = walk->rows >> lw_least(walk->band_bits, form->width_bits);
    size_t totals = vectors * walk->parts * (size_t)form->reduction_count * form->total_size;
    size_t finds = vectors * sizeof(cl_uint);
    LW_TRY(lw_cl_take_partials(run, totals + finds, &split->partials));
    if (!form->stopping_passes)
        return LW_OK;
    const cl_uint nothing = 0;
    lw_cl_order order = lw_cl_next(run->device, run->submission);
    cl_int code =
        lw_cl.EnqueueFillBuffer(run->device->queue, split->partials.buffer, &nothing, sizeof nothing, totals,
                                finds, order.wait_count, order.wait, order.event);
    return lw_cl_enqueued(run->device, run->submission, "clEnqueueFillBuffer", code);
}

lw_status lw_cl_split_open(const lw_cl_run_state *run, const lw_plan *plan, int piece_bits,
                           lw_cl_split *split)
{
    lw_cl_job job = job_of(run, plan);
    *split = (lw_cl_split){.box = lw_whole_box(plan)};
    split->geometry = lw_cl_reduce_geometry(&job, &split->box, piece_bits);
    return take_partials(run, split);
}

lw_status lw_cl_split_pass(const lw_cl_run_state *run, lw_cl_split *split, const lw_plan *plan, int pass,
                           int64_t first, int64_t end)
{
    lw_walk *walk = &split->geometry.walk;
    walk->last_pass = (unsigned)pass;
    walk->first_part = (unsigned)(first / walk->tile_columns);
    size_t parts = (size_t)lw_divide_up(end - first, walk->tile_columns);
    return enqueue(run, plan, &split->box, &split->geometry, split->geometry.groups * parts,
                   split->partials.buffer);
}

lw_status lw_cl_split_finish(const lw_cl_run_state *run, lw_cl_split *split, const lw_plan *plan)
{
    if (!run->kernel->form.has_row_stores)
        return LW_OK;
    return lw_cl_split_pass(run, split, plan, run->kernel->stage->pass_count, 0, 1);
}

static lw_status launch_in_parts(const lw_cl_run_state *run, const lw_plan *plan, lw_cl_split *split)
{
    LW_TRY(take_partials(run, split));
    const lw_walk *walk = &split->geometry.walk;
    for (int pass = 0; pass < run->kernel->stage->pass_count; pass++)
        LW_TRY(lw_cl_split_pass(run, split, plan, pass, 0, (int64_t)walk->parts * walk->tile_columns));
    return lw_cl_split_finish(run, split, plan);
}

/* ---- Boxes ---- */

typedef struct launcher {
    const lw_cl_run_state *run;
    lw_cl_job job;
} launcher;

static int cut(void *context, const lw_box *box)
{
    return lw_cl_launch_cut(&((launcher *)context)->job, box);
}

static lw_status launch_box(void *context, const lw_box *box)
{
    const launcher *self = context;
    const lw_cl_job *job = &self->job;
    lw_cl_geometry geometry =
        lw_reduces(job->stage) ? lw_cl_reduce_geometry(job, box, 0) : lw_cl_map_geometry(job, box);
    if (!geometry.walk.parts)
        return enqueue(self->run, job->plan, box, &geometry, geometry.groups, NULL);
    lw_cl_split split = {.box = *box, .geometry = geometry};
    lw_status status = launch_in_parts(self->run, job->plan, &split);
    lw_cl_return_partials(self->run, &split.partials);
    return status;
}

lw_status lw_cl_launch(const lw_cl_run_state *run, const lw_plan *plan)
{
    launcher self = {run, job_of(run, plan)};
    return lw_each_box(plan, cut, launch_box, &self);
}
