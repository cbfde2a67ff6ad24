/* A stage's kernel on a device. */
#pragma once
#include "opencl/launch.h"

/* Chooses its form. It is built on demand, once, by any number of threads. */
lw_status lw_cl_kernel_create(lw_cl_device *device, const lw_stage *stage, bool is_tiled,
                              lw_cl_kernel **kernel);
lw_status lw_cl_kernel_build(lw_cl_device *device, lw_cl_kernel *kernel);

/* As in lw_stage_runner, for a stage that has one kernel. */
lw_status lw_cl_kernel_compile(lw_device *device, const lw_stage *stage, void **kernel);
void lw_cl_kernel_release(lw_device *device, void *compiled);

extern const lw_stage_runner lw_cl_map_and_reduce, lw_cl_products;
