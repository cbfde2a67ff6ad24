/* A command runs as late as OpenCL allows: when the host waits for it, or for one that must follow it. A wait
 * or an event that the library forgets then gives wrong results every time. Every queue keeps its order. */
#include "nvidia_driver/icd/objects.h"
#include <stdlib.h>

/* Waiting commands keep their buffers, so their number is bounded. */
enum { MOST_PENDING = 256 };

struct _cl_command_queue { /* NOLINT(bugprone-reserved-identifier) */
    object base;
    cl_context context;
    cl_command_queue_properties properties;
    int number;
};

struct _cl_event { /* NOLINT(bugprone-reserved-identifier) */
    object base;
    cl_context context;
    int queue;
    moment when;
    task task;
    command *next;
    bool is_done;
};

static command *pending; /* oldest first */
static int pending_count;
static moment known_to_host, flushed, last_of_queue[MOST_QUEUES];
static bool is_taken[MOST_QUEUES];

static void merge(moment *into, const moment *other)
{
    for (int i = 0; i < MOST_QUEUES; i++)
        if (other->of_queue[i] > into->of_queue[i])
            into->of_queue[i] = other->of_queue[i];
}

static void run_until(moment when)
{
    for (command **link = &pending, *c; (c = *link);) {
        if (!is_no_later(&c->when, &when)) {
            link = &c->next;
            continue;
        }
        *link = c->next;
        pending_count--;
        if (c->task.run)
            c->task.run(c->task.work, &c->when);
        for (int i = 0; i < c->task.held_count; i++)
            release(c->task.held[i]);
        free((void *)c->task.held);
        free(c->task.work);
        c->is_done = true;
        release(c);
    }
}

static cl_int wait_for(moment when)
{
    LOCK;
    run_until(when);
    merge(&known_to_host, &when);
    merge(&flushed, &when);
    return CL_SUCCESS;
}

void hold(task *t, void *handle)
{
    t->held = (void **)with_room((void *)t->held, t->held_count, sizeof handle);
    t->held[t->held_count++] = retain(handle);
}

cl_int enqueue(cl_command_queue queue, task t, WAIT_PARAMETERS)
{
    LOCK;
    if (!wait_count != !wait)
        stop("a list of events that disagrees with its count");
    moment *last = &last_of_queue[queue->number];
    merge(last, &known_to_host);
    for (cl_uint i = 0; i < wait_count; i++) {
        int other = wait[i]->queue;
        if (other != queue->number && wait[i]->when.of_queue[other] > flushed.of_queue[other])
            stop("a command waits for one that another queue has not flushed, and which may never start");
        merge(last, &wait[i]->when);
    }
    last->of_queue[queue->number]++;

    command *c = new_object(sizeof *c, NULL, NULL), **end = &pending;
    c->context = queue->context;
    c->queue = queue->number;
    c->when = *last;
    c->task = t;
    while (*end)
        end = &(*end)->next;
    *end = c;
    if (event)
        *event = retain(c);
    if (++pending_count > MOST_PENDING)
        run_until(pending->when);
    return t.blocks ? wait_for(*last) : CL_SUCCESS;
}

static cl_int finish(cl_command_queue queue)
{
    LOCK;
    return wait_for(last_of_queue[queue->number]);
}

static cl_int flush(cl_command_queue queue)
{
    LOCK;
    flushed.of_queue[queue->number] = last_of_queue[queue->number].of_queue[queue->number];
    return CL_SUCCESS;
}

static void destroy_queue(void *handle)
{
    cl_command_queue queue = handle;
    finish(queue);
    is_taken[queue->number] = false;
    release(queue->context);
}

static cl_command_queue create_queue(cl_context context, cl_device_id id,
                                     cl_command_queue_properties properties, cl_int *code)
{
    LOCK;
    int number = 0;
    while (is_taken[number])
        if (++number == MOST_QUEUES)
            return refusal(code, CL_OUT_OF_RESOURCES);
    is_taken[number] = true;
    cl_command_queue queue = new_object(sizeof *queue, destroy_queue, code);
    queue->context = retain(context);
    queue->properties = properties;
    queue->number = number;
    return queue;
}

static cl_int queue_info(cl_command_queue queue, INFO_PARAMETERS)
{
    switch (name) {
        ANSWER(CL_QUEUE_CONTEXT, cl_context, queue->context);
        ANSWER(CL_QUEUE_DEVICE, cl_device_id, the_device());
        ANSWER(CL_QUEUE_PROPERTIES, cl_command_queue_properties, queue->properties);
        NO_OTHER_ANSWER;
    }
}

static cl_int enqueue_marker(cl_command_queue queue, WAIT_PARAMETERS)
{
    return enqueue(queue, (task){0}, WAITS);
}

static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
    for (cl_uint i = 0; i < count; i++)
        wait_for(events[i]->when);
    return CL_SUCCESS;
}

/* A command that is asked after is not complete yet, but it is the next time. */
static cl_int status_of(command *c)
{
    LOCK;
    if (!c->is_done) {
        run_until(c->when);
        return CL_RUNNING;
    }
    wait_for(c->when);
    return CL_COMPLETE;
}

static cl_int event_info(cl_event event, INFO_PARAMETERS)
{
    switch (name) {
        ANSWER(CL_EVENT_CONTEXT, cl_context, event->context);
        ANSWER(CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int, status_of(event));
        NO_OTHER_ANSWER;
    }
}

void add_queue_functions(void)
{
    dispatch.clCreateCommandQueue = create_queue;
    dispatch.clGetCommandQueueInfo = queue_info;
    dispatch.clFlush = flush;
    dispatch.clFinish = finish;
    dispatch.clEnqueueMarkerWithWaitList = enqueue_marker;
    dispatch.clEnqueueBarrierWithWaitList = enqueue_marker;
    dispatch.clWaitForEvents = wait_for_events;
    dispatch.clGetEventInfo = event_info;
    COUNTED(CommandQueue);
    COUNTED(Event);
}
