#include "opencl/staging/packing.h"
#include "opencl/staging/trip.h"
#include "opencl/submission.h"

/* Mapping waits for the call's events and earlier commands, which may be writing the host array. */
static lw_status carry(const lw_cl_run_state *run, const lw_cl_parcel *parcel, lw_role role)
{
    if (parcel->count == 0)
        return LW_OK;
    cl_int code;
    cl_command_queue queue = run->device->queue;
    cl_mem buffer = parcel->spot.buffer;
    cl_map_flags access = role == LW_ROLE_INPUT ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ;
    cl_bool blocks = !run->device->out_of_order; /* see lw_cl_wait */
    lw_cl_order order = lw_cl_next(run->device, run->submission);
    void *mapped = lw_cl.EnqueueMapBuffer(queue, buffer, blocks, access, (size_t)parcel->spot.offset,
                                          (size_t)parcel->count * parcel->view.element_size, order.wait_count,
                                          order.wait, order.event, &code);
    LW_TRY(lw_cl_enqueued(run->device, run->submission, "clEnqueueMapBuffer", code));
    lw_status status = blocks ? LW_OK : lw_cl_wait(run->device, run->submission);
    if (status == LW_OK && role == LW_ROLE_INPUT)
        lw_pack(&parcel->view, parcel->first, parcel->count, mapped);
    else if (status == LW_OK)
        lw_unpack(&parcel->view, parcel->first, parcel->count, mapped);
    order = lw_cl_next(run->device, run->submission);
    code = lw_cl.EnqueueUnmapMemObject(queue, buffer, mapped, order.wait_count, order.wait, order.event);
    LW_TRY(lw_cl_enqueued(run->device, run->submission, "clEnqueueUnmapMemObject", code));
    return status;
}

lw_status lw_cl_travel_by_mapping(const lw_cl_run_state *run, const lw_cl_trip *trip)
{
    for (int i = 0; i < trip->input_count; i++)
        LW_TRY(carry(run, &trip->inputs[i], LW_ROLE_INPUT));
    if (trip->launch)
        LW_TRY(trip->launch(trip->context));
    for (int i = 0; i < trip->output_count; i++)
        LW_TRY(carry(run, &trip->outputs[i], LW_ROLE_OUTPUT));
    return LW_OK;
}
