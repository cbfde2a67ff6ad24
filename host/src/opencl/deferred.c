#include "opencl/deferred.h"
#include "opencl/submission.h"
#include <stdlib.h>

typedef struct lw_cl_check_record {
    struct lw_cl_check_record *next;
    cl_event read;
    lw_index_check check;
} record;

static lw_status enqueue_read(lw_cl_device *device, cl_mem from, size_t bytes, void *to,
                              lw_submission *submission, cl_event *event)
{
    lw_cl_order order = lw_cl_next(device, submission);
    cl_int code = lw_cl.EnqueueReadBuffer(device->queue, from, CL_FALSE, 0, bytes, to, order.wait_count,
                                          order.wait, event);
    return code == CL_SUCCESS ? LW_OK : lw_cl_enqueued(device, submission, "clEnqueueReadBuffer", code);
}

lw_status lw_cl_read(lw_device *device, void *from, size_t bytes, void *to, lw_submission *submission)
{
    cl_event read;
    LW_TRY(enqueue_read(lw_cl_device_of(device), from, bytes, to, submission, &read));
    lw_status status = lw_cl_wait_for(lw_cl_device_of(device), read);
    lw_cl.ReleaseEvent(read);
    return status;
}

/* Drops the records that are over, from the oldest to the first that is not, or through all. */
static void retire(lw_cl_checks *checks, bool looks_at_all)
{
    record **link = &checks->first;
    for (record *own; (own = *link);) {
        cl_int progress = CL_QUEUED;
        (void)lw_cl.GetEventInfo(own->read, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof progress, &progress,
                                 NULL);
        if (progress > CL_COMPLETE && !looks_at_all)
            return;
        if (progress > CL_COMPLETE) {
            link = &own->next;
            continue;
        }
        if (progress == CL_COMPLETE && !checks->failed.subject && !lw_indices_fit(&own->check))
            checks->failed = own->check;
        *link = own->next;
        lw_cl.ReleaseEvent(own->read);
        free(own);
    }
    checks->end = link;
}

lw_status lw_cl_defer_check(lw_device *device, void *from, size_t bytes, const lw_index_check *check,
                            lw_submission *submission)
{
    lw_cl_device *self = lw_cl_device_of(device);
    record *own = malloc(sizeof *own);
    if (!own)
        return lw_out_of_memory();
    *own = (record){.check = *check};
    lw_status status = enqueue_read(self, from, bytes, &own->check.worst, submission, &own->read);
    if (status != LW_OK) {
        free(own);
        return status;
    }
    status = lw_cl_count_as_last(self, submission, own->read);
    pthread_mutex_lock(&self->checks.lock);
    retire(&self->checks, false);
    *self->checks.end = own;
    self->checks.end = &own->next;
    atomic_store(&device->has_deferred_checks, true);
    pthread_mutex_unlock(&self->checks.lock);
    return status;
}

bool lw_cl_take_failed_check(lw_device *device, lw_index_check *check)
{
    lw_cl_checks *checks = &lw_cl_device_of(device)->checks;
    pthread_mutex_lock(&checks->lock);
    retire(checks, true);
    *check = checks->failed;
    checks->failed.subject = NULL;
    atomic_store(&device->has_deferred_checks, checks->first != NULL);
    pthread_mutex_unlock(&checks->lock);
    return check->subject != NULL;
}

void lw_cl_free_checks(lw_cl_device *device)
{
    for (record *own = device->checks.first, *next; own; own = next) {
        next = own->next;
        if (!lw_cl_forked()) {
            (void)lw_cl_wait_for(device, own->read);
            lw_cl.ReleaseEvent(own->read);
        }
        free(own);
    }
}
