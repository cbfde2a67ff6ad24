/* Runs a plan that has host arrays. docs/internals/staging.md has the design, and staging/ the parts. */
#pragma once
#include "opencl/launch.h"

static inline bool lw_cl_is_staged(const lw_stage *stage, const lw_plan *plan, int operand)
{
    return plan->operands[operand].memory == LW_MEMORY_HOST && lw_has_memory(&stage->operands[operand]) &&
           !lw_cl_goes_by_value(&stage->operands[operand], &plan->operands[operand]);
}

bool lw_cl_needs_staging(const lw_stage *stage, const lw_plan *plan);

/* Blocks until the host outputs are written. */
lw_status lw_cl_run_staged(const lw_cl_run_state *run, const lw_plan *plan);

/* For a stage that only copies. Does it, if it is a contiguous upload or download, which needs no kernel. */
lw_status lw_cl_try_transfer(const lw_cl_run_state *run, const lw_plan *plan, bool *is_done);

/* Ends the staging of a call, whose stages gave this status. */
void lw_cl_end_staging(lw_cl_device *device, lw_submission *submission, lw_status status);

/* Frees what the device has kept between calls. */
void lw_cl_free_depots(lw_cl_device *device);
