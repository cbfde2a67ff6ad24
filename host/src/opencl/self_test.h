/* Classes a device by what it computes, since drivers' flags do not tell. */
#pragma once
#include "opencl/device.h"

/* As `exactness` in lw_backend. */
lw_status lw_cl_exactness(lw_device *device, lw_exactness *exactness, const char **reason);
