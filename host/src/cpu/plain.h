/* One op on contiguous elements, on the calling thread, with no lock or allocation. */
#pragma once
#include "base/op_table.h"
#include "cpu/isa.h"

/* Operands have the types of lw_op_input_type and lw_op_output_type; unused ones are ignored. */
void lw_plain_map(const lw_isa *isa, int op, lw_type type, size_t n, const void *const inputs[3],
                  void *const outputs[2]);

void lw_plain_cast(const lw_isa *isa, lw_type from, lw_type to, size_t n, const void *x, void *y);

/* *result has the type of lw_op_output_type. */
void lw_plain_reduce(const lw_isa *isa, int op, lw_type type, size_t n, const void *x, void *result);

/* The sum of floats as their lane holds it, before a narrow type rounds it. */
void lw_plain_sum_in_lane(const lw_isa *isa, lw_type type, size_t n, const void *x, void *sum);

/* As lw_plain_map for a binary op, with the one element *b as every second operand. */
void lw_plain_map_scalar(const lw_isa *isa, int op, lw_type type, size_t n, const void *a, const void *b,
                         void *y);
