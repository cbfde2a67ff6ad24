#include "opencl/submission.h"
#include "base/float_modes.h"
#include <stdlib.h>

/* The command before, and two of lw_cl_follow. */
enum { OWN_WAITS = 3 };

typedef struct submission_state {
    lw_float_modes modes; /* the caller's; some drivers run kernels on the thread that waits for them */
    bool records;         /* whether commands give events */
    cl_event last;        /* owned; on an out-of-order queue it is kept for a prepared call's next run */
    cl_event next;
    struct lw_cl_depot *depot;
    cl_uint wait_count;
    size_t capacity;
    cl_event wait[]; /* for the next command; borrowed */
} submission_state;

static void forget_last(submission_state *commands)
{
    if (commands->last)
        lw_cl.ReleaseEvent(commands->last);
    commands->last = NULL;
}

static lw_status check_events(const lw_cl_device *device, const lw_events *events)
{
    for (uint32_t i = 0; i < events->wait_count; i++) {
        cl_context context = NULL;
        cl_int code =
            lw_cl.GetEventInfo(events->wait[i], CL_EVENT_CONTEXT, sizeof(cl_context), (void *)&context, NULL);
        if (code != CL_INVALID_EVENT)
            LW_TRY(lw_cl_check("clGetEventInfo", code));
        if (context != device->context)
            return lw_fail(LW_ERR_ARGUMENT, "events: wait[%u] is not an event of the device's context", i);
    }
    return LW_OK;
}

static lw_status reserve(lw_submission *submission, size_t capacity)
{
    submission_state *old = submission->state;
    if (old && old->capacity >= capacity)
        return LW_OK;
    submission_state *commands = malloc(sizeof *commands + capacity * sizeof(cl_event));
    if (!commands)
        return lw_out_of_memory();
    commands->last = old ? old->last : NULL;
    commands->capacity = capacity;
    free(old);
    submission->state = commands;
    return LW_OK;
}

/* A run that is over need not be waited for, and one that failed would fail all later ones. */
static lw_status forget_last_if_over(submission_state *commands)
{
    cl_int progress = CL_COMPLETE;
    if (commands->last)
        LW_TRY(LW_CL(GetEventInfo, commands->last, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof progress,
                     &progress, NULL));
    if (progress <= CL_COMPLETE)
        forget_last(commands);
    return LW_OK;
}

lw_status lw_cl_begin(lw_device *device, lw_submission *submission)
{
    static const lw_events no_events;
    const lw_cl_device *self = lw_cl_device_of(device);
    const lw_events *events = submission->events ? submission->events : &no_events;
    LW_TRY(lw_cl_check_device(self));
    LW_TRY(check_events(self, events));
    LW_TRY(reserve(submission, (size_t)events->wait_count + OWN_WAITS));
    submission_state *commands = submission->state;
    LW_TRY(forget_last_if_over(commands));

    commands->records = self->out_of_order || events->done;
    commands->wait_count = events->wait_count;
    for (uint32_t i = 0; i < events->wait_count; i++)
        commands->wait[i] = events->wait[i];
    if (commands->last)
        commands->wait[commands->wait_count++] = commands->last;
    commands->next = NULL;
    commands->depot = NULL;
    commands->modes = lw_float_modes_enter();
    return LW_OK;
}

lw_cl_order lw_cl_next(lw_cl_device *device, lw_submission *submission)
{
    (void)device;
    submission_state *commands = submission->state;
    return (lw_cl_order){.wait_count = commands->wait_count,
                         .wait = commands->wait_count ? commands->wait : NULL,
                         .event = commands->records ? &commands->next : NULL};
}

struct lw_cl_depot **lw_cl_depot_of(lw_submission *submission)
{
    return &((submission_state *)submission->state)->depot;
}

static lw_status lose(lw_cl_device *device, cl_int code)
{
    atomic_store(&device->lost, code);
    return lw_cl_check_device(device);
}

static void follow_last_alone(const lw_cl_device *device, submission_state *commands)
{
    commands->wait_count = 0;
    if (device->out_of_order)
        commands->wait[commands->wait_count++] = commands->last;
}

lw_status lw_cl_enqueued(lw_cl_device *device, lw_submission *submission, const char *call, cl_int code)
{
    submission_state *commands = submission->state;
    if (code != CL_SUCCESS) {
        commands->next = NULL;
        /* We hold a reference to the queue, so it is invalid only because the driver has given it up. */
        bool gone = code == CL_INVALID_COMMAND_QUEUE || code == CL_DEVICE_NOT_AVAILABLE;
        return gone ? lose(device, code) : lw_cl_failure(call, code);
    }
    if (commands->records) {
        forget_last(commands);
        commands->last = commands->next;
    }
    follow_last_alone(device, commands);
    return LW_OK;
}

/* After a wait has failed, commands may still be using the caller's memory, so the queue is drained. If that
 * fails too, the device is lost. */
static lw_status check_wait(lw_cl_device *device, const char *call, cl_int code)
{
    if (code != CL_SUCCESS && code != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST &&
        lw_cl.Finish(device->queue) != CL_SUCCESS)
        return lose(device, code);
    return lw_cl_check(call, code);
}

lw_status lw_cl_wait_for(lw_cl_device *device, cl_event event)
{
    return check_wait(device, "clWaitForEvents", lw_cl.WaitForEvents(1, &event));
}

lw_status lw_cl_wait(lw_cl_device *device, lw_submission *submission)
{
    const submission_state *commands = submission->state;
    if (commands->last)
        return lw_cl_wait_for(device, commands->last);
    return commands->records ? LW_OK : check_wait(device, "clFinish", lw_cl.Finish(device->queue));
}

static lw_status enqueue_marker(lw_cl_device *device, lw_submission *submission)
{
    lw_cl_order order = lw_cl_next(device, submission);
    cl_int code = lw_cl.EnqueueMarkerWithWaitList(device->queue, order.wait_count, order.wait, order.event);
    return lw_cl_enqueued(device, submission, "clEnqueueMarkerWithWaitList", code);
}

void lw_cl_follow(lw_submission *submission, cl_event event)
{
    submission_state *commands = submission->state;
    if (event)
        commands->wait[commands->wait_count++] = event;
}

lw_status lw_cl_mark(lw_cl_device *device, lw_submission *submission, cl_event *event)
{
    submission_state *commands = submission->state;
    if (commands->records) {
        LW_TRY(LW_CL(RetainEvent, commands->last));
        *event = commands->last;
        follow_last_alone(device, commands);
    } else {
        LW_TRY(lw_cl_enqueued(device, submission, "clEnqueueMarkerWithWaitList",
                              lw_cl.EnqueueMarkerWithWaitList(device->queue, 0, NULL, event)));
    }
    return LW_CL(Flush, device->queue);
}

lw_status lw_cl_count_as_last(lw_cl_device *device, lw_submission *submission, cl_event event)
{
    submission_state *commands = submission->state;
    if (!commands->records)
        return LW_OK;
    LW_TRY(LW_CL(RetainEvent, event));
    commands->next = event;
    return lw_cl_enqueued(device, submission, "clRetainEvent", CL_SUCCESS);
}

lw_status lw_cl_catch_up(lw_device *device, lw_submission *submission)
{
    const submission_state *commands = submission->state;
    if (commands->wait_count > 0 || !lw_cl_device_of(device)->out_of_order)
        LW_TRY(enqueue_marker(lw_cl_device_of(device), submission));
    return lw_cl_wait(lw_cl_device_of(device), submission);
}

/* The flush lets other queues wait for the event, and the caller poll it. */
static lw_status give_done_event(lw_cl_device *device, lw_submission *submission, cl_event *done)
{
    const submission_state *commands = submission->state;
    if (!commands->next)
        LW_TRY(enqueue_marker(device, submission));
    LW_TRY(LW_CL(Flush, device->queue));
    LW_TRY(LW_CL(RetainEvent, commands->last));
    *done = commands->last;
    return LW_OK;
}

lw_status lw_cl_end(lw_device *device, lw_submission *submission, lw_status status)
{
    lw_cl_device *self = lw_cl_device_of(device);
    submission_state *commands = submission->state;
    if (status == LW_OK && submission->events && submission->events->done)
        status = give_done_event(self, submission, submission->events->done);
    if (!self->out_of_order)
        forget_last(commands);
    lw_float_modes_leave(commands->modes);
    return status;
}

void lw_cl_dispose(lw_device *device, lw_submission *submission)
{
    (void)device;
    if (submission->state && !lw_cl_forked())
        forget_last(submission->state);
    free(submission->state);
    submission->state = NULL;
}

lw_status lw_cl_finish(lw_device *device)
{
    lw_cl_device *self = lw_cl_device_of(device);
    LW_TRY(lw_cl_check_device(self));
    lw_float_modes modes = lw_float_modes_enter();
    lw_status status = check_wait(self, "clFinish", lw_cl.Finish(self->queue));
    lw_float_modes_leave(modes);
    return status;
}
