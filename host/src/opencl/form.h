/* The form of a stage's kernel: what is fixed when it is built, and what its launches must know of that. */
#pragma once
#include "base/integers.h"
#include "opencl/device.h"

enum {
    LW_CL_SMALLEST_GROUP_BITS = 5, /* of the GPU shape: a team this large can hold every level of a tree */
    LW_CL_LARGEST_GROUP_BITS = 8,
    LW_CL_MOST_LEADING = 4,
    LW_CL_ARGUMENT_BYTES = 1024 /* what the full profile guarantees; drivers that offer more are less tried */
};

typedef struct lw_cl_form {
    int width_bits;    /* log2 of the lanes in a vector */
    int group_bits;    /* log2 of the work-items in a group; 0 is the CPU shape */
    int varying_count; /* of operands with strides; at least 1, since C has no empty arrays */
    int table_count;   /* of indexed operands */
    size_t layout_size;
    bool layout_in_buffer;

    /* The first loads, which the shell makes: ahead of the steps on a GPU, and transposed if need be. */
    int leading_count;
    int leading[LW_CL_MOST_LEADING]; /* steps */
    int ahead;                       /* the vectors that a GPU's work-item loads at once */

    int reduction_count, total_count; /* in all passes, and the most in one */
    bool wide_totals, has_positions, has_row_stores;
    size_t total_size; /* of lw_total in clc/kernels/total.h; in other kinds of stage, of a vector */
    unsigned tree_passes, stopping_passes;

    /* The CPU shape's private memory, in vectors: a transposed tile, a band's rows, and a kept value. */
    int tile_vectors, band_vectors, kept_vectors;

    int chunk_bits; /* log2 of the vectors that a sort takes into local memory, or of the values in a
                       transform's tile */

    bool is_tiled; /* a product's kernel for many rows; the caller sets it before the rest is chosen */
} lw_cl_form;

/* Refuses a stage that needs a type which the device lacks. */
lw_status lw_cl_choose_form(const lw_cl_device *device, const lw_stage *stage, size_t group_limit,
                            lw_cl_form *form);

static inline bool lw_cl_has_strides(const lw_stage_operand *operand)
{
    return operand->level != LW_LEVEL_UNIFORM;
}
