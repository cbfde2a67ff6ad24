/* Trips to a device that has its own memory, through pinned host memory. Uploads and downloads have a queue
 * each, so they run beside the kernels and beside the host's packing. */
#pragma once
#include "opencl/staging/trip.h"

typedef struct lw_cl_bus lw_cl_bus;

/* Close it even if this fails. Closing waits for its commands, and is all that may follow any failure. */
lw_status lw_cl_bus_open(const lw_cl_device *device, lw_cl_bus **bus);
void lw_cl_bus_close(lw_cl_bus *bus);

/* Starts a trip, and reads its inputs now. Two are under way at a time, so a trip may reuse the device memory
 * of the last but one, and not that of the last. */
lw_status lw_cl_bus_travel(lw_cl_bus *bus, const lw_cl_run_state *run, const lw_cl_trip *trip);

/* Blocks until all transfers are over, and the outputs written. */
lw_status lw_cl_bus_drain(lw_cl_bus *bus, const lw_cl_run_state *run);

/* Writes a byte to a new buffer, and waits, so that the driver has to allocate it. */
cl_int lw_cl_bus_touch(const lw_cl_bus *bus, cl_mem buffer);
