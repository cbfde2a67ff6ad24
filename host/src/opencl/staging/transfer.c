/* Contiguous copies between the host and a buffer. */
#include "opencl/staging.h"
#include "opencl/staging/depot.h"
#include "opencl/submission.h"

/* A driver takes pageable memory through pinned memory of its own, so less than this gains nothing. */
enum { LEAST_PINNED_BYTES = 256 << 10 };

static lw_status copy_directly(const lw_cl_run_state *run, const lw_cl_parcel *parcel, bool is_upload)
{
    size_t offset = (size_t)parcel->spot.offset, bytes = (size_t)parcel->count * parcel->view.element_size;
    cl_command_queue queue = run->device->queue;
    lw_cl_order order = lw_cl_next(run->device, run->submission);
    cl_bool blocks = !run->device->out_of_order; /* see lw_cl_wait */
    cl_int code = is_upload
                      ? lw_cl.EnqueueWriteBuffer(queue, parcel->spot.buffer, blocks, offset, bytes,
                                                 parcel->view.data, order.wait_count, order.wait, order.event)
                      : lw_cl.EnqueueReadBuffer(queue, parcel->spot.buffer, blocks, offset, bytes,
                                                parcel->view.data, order.wait_count, order.wait, order.event);
    LW_TRY(lw_cl_enqueued(run->device, run->submission,
                          is_upload ? "clEnqueueWriteBuffer" : "clEnqueueReadBuffer", code));
    return lw_cl_wait(run->device, run->submission);
}

/* No kernel comes between, so the bus must follow the call's earlier stages by itself. */
static lw_status copy_by_bus(const lw_cl_run_state *run, const lw_cl_parcel *parcel, bool is_upload)
{
    lw_cl_depot *depot;
    LW_TRY(lw_cl_enter_depot(run, &depot));
    LW_TRY(lw_cl_wait(run->device, run->submission));
    lw_cl_trip trip = {
        .inputs = parcel, .outputs = parcel, .input_count = is_upload, .output_count = !is_upload};
    LW_TRY(lw_cl_travel(depot, run, &trip));
    return lw_cl_await_trips(depot, run);
}

lw_status lw_cl_try_transfer(const lw_cl_run_state *run, const lw_plan *plan, bool *is_done)
{
    const lw_stage *stage = run->kernel->stage;
    int from = stage->steps[0].id, to = stage->steps[1].id;
    bool is_upload = plan->operands[from].memory == LW_MEMORY_HOST;
    bool has_bus = run->device->tuning.host_route == LW_CL_PINNED;
    const lw_plan_operand *host = &plan->operands[is_upload ? from : to],
                          *buffer = &plan->operands[is_upload ? to : from];
    *is_done = false;
    if (plan->rank > 1 || host->memory == buffer->memory || !lw_cl_needs_staging(stage, plan) ||
        (plan->rank == 1 && (host->strides[0] != 1 || buffer->strides[0] != 1)))
        return LW_OK;
    /* Only a kernel's trips fill and use replicas. */
    if (lw_cl_has_replicas(run) || (has_bus && host->is_read_later))
        return LW_OK;
    cl_mem_flags flags;
    LW_TRY(LW_CL(GetMemObjectInfo, buffer->data, CL_MEM_FLAGS, sizeof flags, &flags, NULL));
    if (flags & (CL_MEM_HOST_NO_ACCESS | (is_upload ? CL_MEM_HOST_READ_ONLY : CL_MEM_HOST_WRITE_ONLY)))
        return LW_OK;

    *is_done = true;
    lw_cl_parcel parcel = {lw_host_view_of_operand(stage, plan, is_upload ? from : to),
                           0,
                           lw_plan_rows(plan),
                           {buffer->data, buffer->offset}};
    return has_bus && (size_t)parcel.count * parcel.view.element_size >= LEAST_PINNED_BYTES
               ? copy_by_bus(run, &parcel, is_upload)
               : copy_directly(run, &parcel, is_upload);
}
