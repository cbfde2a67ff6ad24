/* A device that is the host's own processor reads and writes host arrays where they are. */
#pragma once
#include "opencl/launch.h"

/* Runs the plan and waits for it, unless its arrays span more than the device takes as one buffer. */
lw_status lw_cl_try_in_place(const lw_cl_run_state *run, const lw_plan *plan, bool *is_done);
