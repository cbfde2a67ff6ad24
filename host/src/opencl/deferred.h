/* Small reads of device memory, and the checks of indices that calls which only enqueue leave behind. These
 * are as in lw_backend. */
#pragma once
#include "opencl/device.h"

lw_status lw_cl_read(lw_device *device, void *from, size_t bytes, void *to, lw_submission *submission);
lw_status lw_cl_defer_check(lw_device *device, void *from, size_t bytes, const lw_index_check *check,
                            lw_submission *submission);
bool lw_cl_take_failed_check(lw_device *device, lw_index_check *check);

/* Waits for those that are under way, since the driver has yet to write to them. */
void lw_cl_free_checks(lw_cl_device *device);
