/* What the engine may ask of a CPU device, beyond backend.h. */
#pragma once
#include "cpu/isa.h"

/* The device's instruction set, or null if it is not a CPU. */
const lw_isa *lw_cpu_isa(const lw_device *device);
