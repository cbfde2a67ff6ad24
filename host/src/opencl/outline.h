/* In the CPU shape, long stretches of arithmetic become functions of their own. A compiler's time grows
 * faster than a function's length, and this keeps it in step with a stage's. */
#pragma once
#include "opencl/step_text.h"

typedef struct lw_outlined {
    int first, end; /* the stretch that the step is in; both 0 if none */
    bool escapes;   /* a step outside the stretch reads it */
    int listed_by;  /* scratch */
} lw_outlined;

/* Sets `w->outlined`, which is null for a short stage, and writes the functions. The caller frees it. */
lw_status lw_write_outlines(lw_step_writer *w);

/* The statement that stands for the stretch that starts at this step. */
void lw_write_outline_call(const lw_step_writer *w, int first);
