/* The OpenCL C for one step. Step i's value is the variable x<i>, an unsigned vector of its size, so a copy
 * keeps every bit. */
#pragma once
#include "opencl/form.h"
#include <stdio.h>

typedef struct lw_step_writer {
    FILE *out;
    const lw_stage *stage;
    const lw_cl_form *form;
    int width;
    bool is_called[LW_OP_ID_LIMIT]; /* rather than inlined */
    struct lw_outlined *outlined;   /* for each step, or null */
    int varying[LW_MAX_OPERANDS];   /* each operand's number among those with strides */
} lw_step_writer;

const char *lw_lane_type_name(lw_lane lane);

/* The unsigned scalar type of this many bytes. */
const char *lw_bits_type_name(size_t size);

/* The type that holds a vector of such elements as one access gives it. */
void lw_write_access_type(const lw_step_writer *w, size_t size);

/* A line that defines LW_<name>. */
void lw_write_definition(const lw_step_writer *w, const char *name, int value);

/* Whether the step is an op whose code is long. */
bool lw_step_is_function(const lw_step *step);

/* Whether it is a constant zero of a float type. */
bool lw_step_is_zero(const lw_step *step);

/* Chooses the long ops that are called, and writes their functions. */
void lw_write_called_ops(lw_step_writer *w);

/* A reduction's number among those of its pass. */
int lw_total_of(const lw_stage *stage, int index);

/* A reduction's `kind`, for clc/kernels/total.h. */
void lw_write_reduction_kind(const lw_step_writer *w, const lw_step *step);

/* Each adds a line to a macro. A reduction is fed for each element, and as a step gives its result. */
void lw_write_declaration(const lw_step_writer *w, int index);
void lw_write_declarations(const lw_step_writer *w, lw_level level);
void lw_write_step(const lw_step_writer *w, int index);
void lw_write_feed(const lw_step_writer *w, int index);
