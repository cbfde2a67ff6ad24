/* A device that is the host's own processor reads and writes host arrays where they are. */
#pragma once
#include "opencl/launch.h"

/* Whether the driver uses the very memory that a buffer wraps. One that keeps a copy would read and write the
 * gaps between an array's elements too. It waits for the device's queue. */
lw_status lw_cl_wraps_in_place(const lw_cl_device *device, bool *answer);

/* Runs the plan and waits for it, unless its arrays span more than the device takes as one buffer. */
lw_status lw_cl_try_in_place(const lw_cl_run_state *run, const lw_plan *plan, bool *is_done);
