/* The self-test's second half: a map and a reduction, in the kernels that users get. Drivers whose arithmetic
 * is right have miscompiled those. */
#pragma once
#include "opencl/device.h"

/* Sets *wrong to what first differed from the CPU's result, or to null. */
lw_status lw_cl_rehearse(lw_cl_device *device, const char **wrong);
