/* A trip: host elements go to the device, a kernel runs, and others come back. */
#pragma once
#include "opencl/launch.h"
#include "opencl/staging/host_view.h"

/* A place in device memory. */
typedef struct lw_cl_spot {
    cl_mem buffer;
    int64_t offset; /* in bytes */
} lw_cl_spot;

/* The `count` elements from row-major position `first` of a view, and where they lie packed. */
typedef struct lw_cl_parcel {
    lw_host_view view;
    int64_t first, count;
    lw_cl_spot spot;
} lw_cl_parcel;

typedef struct lw_cl_trip {
    const lw_cl_parcel *inputs, *outputs;
    int input_count, output_count;
    lw_status (*launch)(void *context); /* null only in the last trip of a stage */
    void *context;
} lw_cl_trip;

/* mapping.c: makes the trip by mapping the buffers, which costs nothing where they are in host memory. */
lw_status lw_cl_travel_by_mapping(const lw_cl_run_state *run, const lw_cl_trip *trip);
