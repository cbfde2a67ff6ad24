/* Keeps the commands of one call in order, after the caller's events. Every enqueue takes this form:
 *
 *     lw_cl_order order = lw_cl_next(device, submission);
 *     cl_int code = lw_cl.EnqueueNDRangeKernel(..., order.wait_count, order.wait, order.event);
 *     LW_TRY(lw_cl_enqueued(device, submission, "clEnqueueNDRangeKernel", code));
 *
 * On an in-order queue there are no events at all, unless the caller asked for them. From lw_cl_begin to
 * lw_cl_end the process is known not to be forked, and the thread has the default floating-point modes. */
#pragma once
#include "opencl/device.h"

typedef struct lw_cl_order {
    cl_uint wait_count;
    const cl_event *wait;
    cl_event *event;
} lw_cl_order;

lw_cl_order lw_cl_next(lw_cl_device *device, lw_submission *submission);
lw_status lw_cl_enqueued(lw_cl_device *device, lw_submission *submission, const char *call, cl_int code);

/* Blocks until the commands enqueued so far are over, even after a failure. On an out-of-order queue use
 * this, not a blocking transfer, for which PoCL finishes the whole queue. */
lw_status lw_cl_wait(lw_cl_device *device, lw_submission *submission);

/* As in lw_backend. */
lw_status lw_cl_begin(lw_device *device, lw_submission *submission);
lw_status lw_cl_end(lw_device *device, lw_submission *submission, lw_status status);
void lw_cl_dispose(lw_device *device, lw_submission *submission);
lw_status lw_cl_finish(lw_device *device);
lw_status lw_cl_catch_up(lw_device *device, lw_submission *submission);
