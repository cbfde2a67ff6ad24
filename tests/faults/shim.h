/* Stands between the library and the real driver, to count references and to make calls fail. */
#pragma once
#include "opencl/device.h"

/* The driver's own functions. */
extern lw_cl_functions driver;

/* An OPENCL_FAULT then gives `code`. With `reuse`, a source is compiled only once however often the device is
 * opened, which makes hundreds of runs affordable. False after a visible skip. */
bool install_shim(cl_int code, bool reuse);
