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

/* ---- For a call that has commands on other queues too, and has caught up. These use no marker on an
 * out-of-order queue, where PoCL makes one wait for all earlier commands. ---- */

/* The next command also waits for `event`, if that is not null. At most two, and only until lw_cl_mark. */
void lw_cl_follow(lw_submission *submission, cl_event event);

/* Gives the caller an event that follows the call's commands so far, of which there must be some. */
lw_status lw_cl_mark(lw_cl_device *device, lw_submission *submission, cl_event *event);

/* Takes another queue's command, which follows all of the call's so far, for the call's latest. */
lw_status lw_cl_count_as_last(lw_cl_device *device, lw_submission *submission, cl_event event);

lw_status lw_cl_wait_for(lw_cl_device *device, cl_event event);

/* Where the call holds what it stages host arrays with; null at first. */
struct lw_cl_depot **lw_cl_depot_of(lw_submission *submission);

/* ---- As in lw_backend ---- */

lw_status lw_cl_begin(lw_device *device, lw_submission *submission);
lw_status lw_cl_end(lw_device *device, lw_submission *submission, lw_status status);
void lw_cl_dispose(lw_device *device, lw_submission *submission);
lw_status lw_cl_finish(lw_device *device);
lw_status lw_cl_catch_up(lw_device *device, lw_submission *submission);
