/* What a driver says about a device. */
#pragma once
#include "opencl/device.h"

/* LW_ERR_UNSUPPORTED for a device that cannot run the library's kernels. */
lw_status lw_cl_identify(cl_device_id id, lw_cl_identity *identity);

lw_status lw_cl_read_limits(cl_device_id id, lw_cl_limits *limits);
