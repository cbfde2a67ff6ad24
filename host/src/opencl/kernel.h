/* A stage as an OpenCL kernel: the backend's compile, release and run. docs/kernels.md has the design. */
#pragma once
#include "backend.h"

lw_status lw_cl_compile(lw_device *device, const lw_stage *stage, lw_kernel **kernel);
void lw_cl_release(lw_device *device, lw_kernel *kernel);
lw_status lw_cl_run(lw_device *device, lw_kernel *kernel, const lw_plan *plan, lw_submission *submission);
