/* The text of a stage's program: the ops that it calls, its steps, and a shell from clc/kernels/. */
#pragma once
#include "opencl/form.h"

#define LW_CL_KERNEL_NAME "lw_stage"

/* The caller frees *source. */
lw_status lw_cl_stage_source(const lw_stage *stage, const lw_cl_form *form, char **source);
