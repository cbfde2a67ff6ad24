/* One op on contiguous elements, on the calling thread, with no lock or allocation. */
#pragma once
#include "base/op_table.h"
#include "cpu/isa.h"

/* Operands have the types of lw_op_input_type and lw_op_output_type; unused ones are ignored. */
void lw_plain_map(const lw_isa *isa, int op, lw_type type, size_t n, const void *const inputs[3],
                  void *const outputs[2]);

void lw_plain_cast(const lw_isa *isa, lw_type from, lw_type to, size_t n, const void *x, void *y);
