/* An application with a context and a queue of its own, which it has given to lanewise. */
#pragma once
#include "cases.h"
#include <lanewise/opencl.h>

enum { COUNT = 256 };

typedef struct application {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    lw_device *device;
} application;

#define assert_cl(call) ck_assert_int_eq(call, CL_SUCCESS)

/* False after a visible skip. */
bool start_application(application *app, cl_command_queue_properties properties);
void stop_application(application *app);

/* COUNT floats: 0, 1, 2 and so on. */
cl_mem counting_buffer(cl_context context, cl_mem_flags flags);

lw_array floats_of(cl_mem buffer, int64_t first, int64_t count);

/* sum = a + b */
lw_status add(const application *app, lw_array a, lw_array b, lw_array sum, const lw_events *events);

/* Reads at once through a queue of its own, whatever the application's is waiting for. */
void peek(const application *app, cl_mem buffer, float values[COUNT]);

/* Element i is factor * i. */
void assert_multiples(const application *app, cl_mem buffer, float factor);
