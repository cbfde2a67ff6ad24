/* Runs a program on the test driver, and sums up what that saw. */
#pragma once
#include "nvidia_driver/journal.h"
#include <lanewise/lanewise.h>

/* `inputs` is words such as x=1024x768, or k= for a scalar. One may start with a type of its own, as in
 * i=i32:100, and end with ' to be in column-major order, or with +1 to start one element into its memory. The
 * outputs are what the last statement assigns. */
typedef struct workload {
    const char *text, *inputs;
    lw_type type;
    bool on_host; /* else the arrays are on the device */
} workload;

typedef struct measurement {
    journal seen; /* of the second call, for host arrays */
    size_t input_bytes, output_bytes;
    size_t uploaded, downloaded, pinned;
    size_t overlapped; /* of the transferred bytes, those that can move while a kernel runs */
    bool has_the_cpus_bits;
} measurement;

/* Makes it the only driver, if OpenCL has not been loaded yet. */
void use_test_driver(void);

/* The test driver's device, or null where NVIDIA's compiler is missing. */
lw_device *open_test_driver(void);

/* The driver adds what it does to `into`, until that is null. */
void record(journal *into);

/* Ends the process with a message if the workload is wrong. */
measurement measure(lw_device *device, const workload *w);
void print_measurement(FILE *out, const measurement *m);
void free_measurement(measurement *m);

/* 0 if there is none of that name. */
lw_type type_named(const char *name, size_t length);
