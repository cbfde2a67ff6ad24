/* Counts what the library asks of the driver. */
#pragma once
#include "opencl/device.h"

typedef struct driver_calls {
    int builds, launches, buffers, maps;
    size_t largest_buffer, buffer_bytes, largest_grid, argument_bytes;
    size_t local_size; /* SIZE_MAX once launches have differed */
} driver_calls;

extern driver_calls seen;

/* Zeroes `seen`. A device must be open. */
void start_counting(void);

/* Launches are counted from now on, but not run. */
void stop_running_launches(void);

/* Programs are built from now on as an embedded-profile device without 64-bit integers builds them. */
void build_without_64_bits(void);
