/* The generated text that only a stage with reductions has, and its element steps. clc/kernels/reduction.h
 * lists it. */
#pragma once
#include "opencl/step_text.h"

lw_status lw_write_reduction_macros(const lw_step_writer *w);
