/* The rows of ops.def and internal_ops.def, as data. */
#pragma once
#include "base/types.h"

typedef enum lw_signature {
    LW_UNARY,
    LW_BINARY,
    LW_TERNARY,
    LW_TEST,
    LW_COMPARE,
    LW_SELECT,
    LW_SCALE,
    LW_PAIR,
    LW_SPLIT,
    LW_TO_INT,
    LW_TO_FLOAT,
    LW_TWO_TO_FLOAT,
    LW_HALVES,
    /* Reductions, by their result. */
    LW_REDUCE_SAME,
    LW_REDUCE_WIDE,
    LW_REDUCE_FLOAT,
    LW_REDUCE_INDEX,
    LW_REDUCE_BOOL
} lw_signature;

typedef struct lw_op_row {
    lw_op_info info;
    lw_signature signature;
    const char *file; /* in clc/math/, without "_int.h" or ".h" */
} lw_op_row;

/* By id. A name is null where there is no row. */
extern const lw_op_row lw_op_rows[LW_OP_ID_LIMIT];

/* The row of a caller's op, or null. LW_OP_CAST has none. */
const lw_op_row *lw_public_op(int op);

static inline bool lw_op_takes(const lw_op_row *row, lw_type type) { return row->info.types >> type & 1; }

/* The type of input or output `index` when the op computes in `type`. */
lw_type lw_op_input_type(const lw_op_row *row, lw_type type, int index);
lw_type lw_op_output_type(const lw_op_row *row, lw_type type, int index);

/* Up to this many integers of 32 or 64 bits, a mean is of their exact sum. More are summed as floats. */
#define LW_EXACT_MEAN_COUNT ((int64_t)1 << 31)

/* The id of the body that computes op `id` for `type`. A few ops have another for a narrow type. */
int lw_op_body(int id, lw_type type);
