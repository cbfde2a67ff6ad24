/* OpenCL C source, put together from the embedded files of clc/. The text is the same for every device, and
 * build options adapt it. A failed write shows in the stream's error flag. docs/device-library.md lists the
 * overloads that the source defines. */
#pragma once
#include "base/op_table.h"
#include <stdio.h>

typedef struct lw_library_target {
    int native_width;  /* 2, 4, 8 or 16 to compile the bodies at that width too; else 1 */
    bool has_f64;      /* cl_khr_fp64 */
    bool has_f16;      /* cl_khr_fp16, from the device's list: Oclgrind defines the macro without it */
    bool exact_divide; /* CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT; without it both are built from fma */
    bool mends_fma;    /* for a device with neither CL_FP_FMA nor CL_FP_DENORM; see clc/lanes.h */
} lw_library_target;

enum { LW_LIBRARY_OPTIONS_SIZE = 192 };

/* All the options that clBuildProgram needs. */
void lw_library_options(const lw_library_target *target, char options[LW_LIBRARY_OPTIONS_SIZE]);

/* The overloads that a program calls. Start from zeros. */
typedef struct lw_library_needs {
    uint16_t types[LW_OP_ID_LIMIT]; /* by op id, a bit for each lw_type */
    /* A file of clc/ in the lane vocabulary, or null, for lanes of 32 and of 64 bits. It is read like a math
     * file: at the native width, then at width 1. */
    const char *lane_file[2];
    int only_width; /* if it calls no other, and this is the native one, the scalar bodies are left out */
} lw_library_needs;

static inline void lw_library_need(lw_library_needs *needs, int op, lw_lane lane)
{
    needs->types[op] |= 1U << lw_lane_type(lane);
}

/* Just those overloads, at every width. Contraction stays off for the text that follows. */
void lw_write_library_part(FILE *out, const lw_library_needs *needs);

/* Every public op in every type, to stand in front of a user's code. */
void lw_write_library(FILE *out);

/* A file of clc/, such as "kernels/map.h", with its includes resolved. One without `#pragma once` may be
 * written again. An unknown name becomes an #error. */
void lw_write_clc_file(FILE *out, const char *name);
