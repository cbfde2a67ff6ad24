/* Builds and runs test kernels, with the options that the library gives to users. */
#pragma once
#include "opencl/build.h"
#include "opencl/library_source.h"
#include "support/devices.h"

/* Text that grows through `out`. */
typedef struct source {
    FILE *out;
    char *text;
    size_t size;
} source;

void open_source(source *s);

/* Closes the source, and builds and frees it. */
lw_status try_build(lw_device *device, source *s, cl_program *program);
cl_program build(lw_device *device, source *s);

/* Appends a file of this folder. */
void append_file(source *s, const char *name);

typedef struct buffer {
    void *data;
    size_t size;
} buffer;

/* The kernel's arguments are an int and then the buffers, which are copied there and back. */
void run_kernel(lw_device *device, cl_program program, const char *name, size_t items, int choice,
                const buffer *buffers, int count);

/* A device with cl_khr_fp16, the tests' own for preference; or null, after a visible skip. */
lw_device *open_device_with_half(void);

/* "" for 1, as in the name of a type. */
const char *width_suffix(int width);

enum { WIDTH_COUNT = 6 };
static const int widths[WIDTH_COUNT] = {1, 2, 3, 4, 8, 16};
