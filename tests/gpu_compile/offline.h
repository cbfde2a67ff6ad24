/* Generates kernels and compiles them with clang or ocloc, with no OpenCL device. The files stay in the build
 * tree. */
#pragma once
#include "stage/stage.h"
#include "support/suite.h"

typedef enum target { NVIDIA, AMD, INTEL, LINT_CPU_SHAPE, LINT_GPU_SHAPE, LINT_WITHOUT_64_BITS } target;

/* False after a visible skip. */
bool has_gpu_compilers(void);
bool has_intels_compiler(void);

/* Both give the assembly, or Intel's binary, which the caller frees. The program is one stage, and its inputs
 * are matrices. */
char *compile_program(const char *name, const char *text, lw_type type, target to);
char *compile_stage(const char *name, const lw_stage *stage, target to);
