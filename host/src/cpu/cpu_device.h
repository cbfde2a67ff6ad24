/* What the engine may ask of a CPU device, beyond backend.h. */
#pragma once
#include "cpu/isa.h"
#include "cpu/run.h"
#include "stage/shelf.h"

/* The device's instruction set, or null if it is not a CPU. */
const lw_isa *lw_cpu_isa(const lw_device *device);

/* The threads and spare memory of a CPU device. */
lw_runner *lw_cpu_runner(lw_device *device);

lw_shelf *lw_cpu_transform_plans(lw_device *device);
