/* What eval and bench both make of their arguments: a program, its inputs, and room for its outputs. */
#pragma once
#include "command.h"

/* The arrays are in host memory. */
typedef struct job {
    lw_device *device, *cpu;
    lw_program *program;
    lw_binding inputs[MAX_WORDS], outputs[MAX_WORDS];
    const char *paths[MAX_WORDS]; /* by output; null if it is not to be written */
    size_t input_count, output_count;
} job;

/* Sets up the job and hands it to `work`. The outputs are those named with -o, and also the last statement's
 * if there are none, or if `always_last_statement`. */
exit_status with_job(arguments *given, bool always_last_statement,
                     exit_status (*work)(job *, const arguments *));

exit_status save_outputs(const job *finished);
