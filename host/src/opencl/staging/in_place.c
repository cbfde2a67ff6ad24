#include "opencl/staging/in_place.h"
#include "opencl/staging.h"
#include "opencl/staging/host_view.h"
#include "opencl/submission.h"
#include <stdlib.h>

/* A kernel takes a buffer to start as aligned as OpenCL's largest type. This never reaches another page. */
enum { BUFFER_ALIGNMENT = 128 };

/* Host memory that one buffer wraps. OpenCL forbids two buffers over the same bytes. */
typedef struct range {
    char *first, *end;
    bool is_written;
    cl_mem buffer;
} range;

typedef struct wrapping {
    range ranges[LW_MAX_OPERANDS];
    int count;
    lw_plan_operand places[LW_MAX_OPERANDS];
} wrapping;

static bool is_before(const char *a, const char *b) { return (uintptr_t)a < (uintptr_t)b; }

static void add_range(wrapping *self, range added)
{
    for (int i = 0; i < self->count;) {
        const range *other = &self->ranges[i];
        if (!is_before(other->first, added.end) || !is_before(added.first, other->end)) {
            i++;
            continue;
        }
        added.first = is_before(other->first, added.first) ? other->first : added.first;
        added.end = is_before(added.end, other->end) ? other->end : added.end;
        added.is_written |= other->is_written;
        self->ranges[i] = self->ranges[--self->count];
    }
    self->ranges[self->count++] = added;
}

static bool find_ranges(wrapping *self, const lw_cl_run_state *run, const lw_plan *plan)
{
    const lw_stage *stage = run->kernel->stage;
    for (int i = 0; i < plan->operand_count; i++) {
        if (!lw_cl_is_staged(stage, plan, i))
            continue;
        lw_host_view view = lw_host_view_of_operand(stage, plan, i), print = lw_footprint(&view);
        add_range(self, (range){.first = print.data - (uintptr_t)print.data % BUFFER_ALIGNMENT,
                                .end = lw_footprint_end(&print),
                                .is_written = stage->operands[i].role == LW_ROLE_OUTPUT});
    }
    for (int i = 0; i < self->count; i++)
        if ((uint64_t)(self->ranges[i].end - self->ranges[i].first) > run->device->base.max_allocation)
            return false;
    return true;
}

static lw_status wrap(wrapping *self, const lw_cl_run_state *run, const lw_plan *plan)
{
    for (int i = 0; i < plan->operand_count; i++)
        self->places[i] = plan->operands[i];
    for (range *r = self->ranges; r < self->ranges + self->count; r++) {
        cl_int code;
        cl_mem_flags access = r->is_written ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
        r->buffer = lw_cl.CreateBuffer(run->device->context, access | CL_MEM_USE_HOST_PTR,
                                       (size_t)(r->end - r->first), r->first, &code);
        LW_TRY(lw_cl_check("clCreateBuffer", code));
        for (int i = 0; i < plan->operand_count; i++) {
            if (!lw_cl_is_staged(run->kernel->stage, plan, i))
                continue;
            const char *start = (char *)plan->operands[i].data + plan->operands[i].offset;
            if (is_before(start, r->first) || !is_before(start, r->end))
                continue;
            self->places[i].data = r->buffer;
            self->places[i].offset = start - r->first;
            self->places[i].memory = LW_MEMORY_OPENCL;
        }
    }
    return LW_OK;
}

/* OpenCL promises that the host sees what a kernel wrote only once it is mapped. */
static lw_status show_to_host(const lw_cl_run_state *run, const range *written)
{
    cl_int code;
    cl_command_queue queue = run->device->queue;
    lw_cl_order order = lw_cl_next(run->device, run->submission);
    void *mapped = lw_cl.EnqueueMapBuffer(queue, written->buffer, CL_FALSE, CL_MAP_READ, 0,
                                          (size_t)(written->end - written->first), order.wait_count,
                                          order.wait, order.event, &code);
    LW_TRY(lw_cl_enqueued(run->device, run->submission, "clEnqueueMapBuffer", code));
    LW_TRY(lw_cl_wait(run->device, run->submission)); /* rusticl refuses to unmap any sooner */
    order = lw_cl_next(run->device, run->submission);
    code = lw_cl.EnqueueUnmapMemObject(queue, written->buffer, mapped, order.wait_count, order.wait,
                                       order.event);
    return lw_cl_enqueued(run->device, run->submission, "clEnqueueUnmapMemObject", code);
}

static lw_status enqueue(wrapping *self, const lw_cl_run_state *run, const lw_plan *plan)
{
    LW_TRY(wrap(self, run, plan));
    lw_plan wrapped = *plan;
    wrapped.operands = self->places;
    LW_TRY(run->launch(run, &wrapped));
    for (int i = 0; i < self->count; i++)
        if (self->ranges[i].is_written)
            LW_TRY(show_to_host(run, &self->ranges[i]));
    return LW_OK;
}

/* Reads a byte through the buffer, before and after the host changes it. */
static lw_status sees_change(const lw_cl_device *device, cl_mem buffer, char *wrapped, bool *answer)
{
    char seen = 0;
    LW_TRY(LW_CL(EnqueueReadBuffer, device->queue, buffer, CL_TRUE, 0, 1, &seen, 0, NULL, NULL));
    *wrapped = 1;
    LW_TRY(LW_CL(EnqueueReadBuffer, device->queue, buffer, CL_TRUE, 0, 1, &seen, 0, NULL, NULL));
    *answer = seen == 1;
    return LW_OK;
}

lw_status lw_cl_wraps_in_place(const lw_cl_device *device, bool *answer)
{
    _Alignas(2 * BUFFER_ALIGNMENT) char memory[2 * BUFFER_ALIGNMENT] = {0};
    char *least_aligned = memory + BUFFER_ALIGNMENT;
    cl_int code;
    cl_mem buffer =
        lw_cl.CreateBuffer(device->context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, 1, least_aligned, &code);
    LW_TRY(lw_cl_check("clCreateBuffer", code));
    lw_status status = sees_change(device, buffer, least_aligned, answer);
    lw_cl.ReleaseMemObject(buffer);
    return status;
}

lw_status lw_cl_try_in_place(const lw_cl_run_state *run, const lw_plan *plan, bool *is_done)
{
    wrapping *self = malloc(sizeof *self);
    if (!self)
        return lw_out_of_memory();
    self->count = 0;
    *is_done = find_ranges(self, run, plan);
    lw_status status = *is_done ? enqueue(self, run, plan) : LW_OK;
    /* Even after a failure, since the caller may free its arrays as soon as the call returns. */
    lw_status waited = *is_done ? lw_cl_wait(run->device, run->submission) : LW_OK;
    for (int i = 0; i < self->count; i++)
        if (self->ranges[i].buffer)
            lw_cl.ReleaseMemObject(self->ranges[i].buffer);
    free(self);
    return waited == LW_OK ? status : waited;
}
