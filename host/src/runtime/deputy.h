/* A GPU that `auto` chose has the CPU as its deputy, for calls whose arrays are all in host memory. The bits
 * are the same, and the bus to a GPU is slower than the CPU computes. */
#pragma once
#include "runtime/run.h"

/* On failure the GPU is closed. */
lw_status lw_appoint_deputy(lw_device *gpu, const lw_device_options *options);

/* The device itself, or its deputy. */
static inline lw_device *lw_device_for(lw_device *device, const lw_request *request)
{
    if (!device->deputy)
        return device;
    for (int i = 0; i < request->input_count + request->output_count; i++)
        if (lw_operand_at(request, i) && lw_operand_at(request, i)->memory != LW_MEMORY_HOST)
            return device;
    return device->deputy;
}

/* Whether the deputy's work must be put in order with the GPU's. The library's own commands are over with a
 * host array when their call returns, so only the application's can be in the way. */
static inline bool lw_must_follow_queue(const lw_device *gpu, const lw_events *events)
{
    return (events && (events->wait_count || events->done)) ||
           atomic_load_explicit(&gpu->shares_queue, memory_order_relaxed);
}

/* Runs `work` in the place that a call on the GPU would have had, between its events. */
lw_status lw_run_in_turn(lw_device *gpu, const lw_events *events, lw_status (*work)(const lw_execution *run),
                         const lw_execution *run);
