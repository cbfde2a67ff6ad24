/* The reductions, written straight from their definitions with none of the library's code. */
#pragma once
#include "accuracy/elements.h"

/* The bits of the result of `op` on n contiguous elements. min, max and their arg forms need one at least. */
uint64_t naive_reduce(lw_op op, lw_type type, size_t n, const void *x);
