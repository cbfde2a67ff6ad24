#include "runtime/deputy.h"

lw_status lw_appoint_deputy(lw_device *gpu, const lw_device_options *options)
{
    lw_status status = lw_cpu_open("cpu", options, &gpu->deputy);
    if (status == LW_OK)
        gpu->deputy->principal = gpu;
    else
        lw_device_close(gpu);
    return status;
}

lw_status lw_run_in_turn(lw_device *gpu, const lw_events *events, lw_status (*work)(const lw_execution *run),
                         const lw_execution *run)
{
    lw_submission submission = {.events = events};
    lw_status status = gpu->backend->begin(gpu, &submission);
    if (status == LW_OK) {
        status = gpu->backend->catch_up(gpu, &submission);
        status = gpu->backend->end(gpu, &submission, status == LW_OK ? work(run) : status);
    }
    gpu->backend->dispose(gpu, &submission);
    return status;
}
