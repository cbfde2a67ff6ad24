/* Runs a plan that has host arrays, by taking them through device buffers of a bounded size. */
#pragma once
#include "opencl/launch.h"

bool lw_cl_needs_staging(const lw_stage *stage, const lw_plan *plan);

/* Blocks until the host outputs are written. */
lw_status lw_cl_run_staged(const lw_cl_run_state *run, const lw_plan *plan);
