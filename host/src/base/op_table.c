#include "base/op_table.h"
#include <string.h>

#define TYPE_RANGE(first, last) ((2U << (last)) - (1U << (first)))
#define TYPES_BOOLS TYPE_RANGE(LW_BOOL, LW_BOOL)
#define TYPES_BITS TYPE_RANGE(LW_BOOL, LW_U64)
#define TYPES_INTEGERS TYPE_RANGE(LW_I8, LW_U64)
#define TYPES_NUMBERS TYPE_RANGE(LW_I8, LW_F64)
#define TYPES_FLOATS TYPE_RANGE(LW_F16, LW_F64)
#define TYPES_ALL TYPE_RANGE(LW_BOOL, LW_F64)
#define TYPES_F32 (1U << LW_F32)
#define TYPES_F64 (1U << LW_F64)
#define TYPES_INT32 (1U << LW_I32 | 1U << LW_U32)
#define TYPES_INT64 (1U << LW_I64 | 1U << LW_U64)
#define TYPES_U32 (1U << LW_U32)
#define TYPES_U64 (1U << LW_U64)

#define INPUTS(s)                                                   \
    ((s) == LW_TERNARY || (s) == LW_SELECT                      ? 3 \
     : (s) == LW_BINARY || (s) == LW_COMPARE || (s) == LW_SCALE ? 2 \
     : (s) == LW_TWO_TO_FLOAT || (s) == LW_HALVES               ? 2 \
                                                                : 1)
#define OUTPUTS(s) ((s) == LW_PAIR || (s) == LW_SPLIT ? 2 : 1)

enum { FORMULA = -LW_ACCURACY_FORMULA, STATED = -LW_ACCURACY_STATED };
#define ACCURACY(ulp) \
    ((ulp) < 0 ? -(ulp) : (ulp) > 0 ? LW_ACCURACY_ULP : LW_ACCURACY_EXACT), ((ulp) > 0 ? (ulp) : 0)
#define ROUNDS(id) ((id) == LW_ID_sum || (id) == LW_ID_prod || (id) == LW_ID_mean)

#define ROW(id, name, signature, types, ulp, file, summary)                                         \
    [id] = {{#name, summary, id, INPUTS(LW_##signature), OUTPUTS(LW_##signature), 0, TYPES_##types, \
             ACCURACY(ulp)},                                                                        \
            LW_##signature,                                                                         \
            #file},

const lw_op_row lw_op_rows[LW_OP_ID_LIMIT] = {
#define LW_OP ROW
#define LW_REDUCTION(id, name, result, summary)                                           \
    [id] = {{#name, summary, id, 1, 1, 1, TYPES_ALL, ACCURACY(ROUNDS(id) ? FORMULA : 0)}, \
            LW_REDUCE_##result,                                                           \
            NULL},
#include "ops.def"
#define LW_OP ROW
#include "internal_ops.def"
};

static const unsigned char public_ids[] = {
#define LW_OP(id, ...) id,
#define LW_REDUCTION(id, ...) id,
#include "ops.def"
};

const lw_op_row *lw_public_op(int op)
{
    return op > 0 && op < LW_FIRST_INTERNAL_OP && lw_op_rows[op].info.name ? &lw_op_rows[op] : NULL;
}

const lw_op_info *lw_op_at(size_t index)
{
    return index < sizeof public_ids ? &lw_op_rows[public_ids[index]].info : NULL;
}

const lw_op_info *lw_op_find(const char *name)
{
    for (size_t i = 0; name && i < sizeof public_ids; i++)
        if (strcmp(lw_op_at(i)->name, name) == 0)
            return lw_op_at(i);
    return NULL;
}

lw_type lw_op_input_type(const lw_op_row *row, lw_type type, int index)
{
    if (row->signature == LW_SELECT && index == 0)
        return LW_BOOL;
    return row->signature == LW_SCALE && index == 1 ? LW_I32 : type;
}

lw_type lw_op_output_type(const lw_op_row *row, lw_type type, int index)
{
    switch (row->signature) {
    case LW_TEST:
    case LW_COMPARE:
    case LW_REDUCE_BOOL:
        return LW_BOOL;
    case LW_SPLIT:
        return index == 1 ? LW_I32 : type;
    case LW_TO_INT:
        return lw_size_of(type) == 8 ? LW_I64 : LW_I32;
    case LW_TO_FLOAT:
    case LW_TWO_TO_FLOAT:
        return lw_size_of(type) == 8 ? LW_F64 : LW_F32;
    case LW_REDUCE_WIDE:
        return lw_is_float(type) ? type : lw_is_unsigned(type) ? LW_U64 : LW_I64;
    case LW_REDUCE_FLOAT:
        return lw_is_float(type) ? type : LW_F32;
    case LW_REDUCE_INDEX:
        return LW_I64;
    default:
        return type;
    }
}

int lw_op_body(int id, lw_type type)
{
    if (id == LW_ID_fma && lw_is_narrow_float(type))
        return type == LW_F16 ? LW_ID_fma_f16 : LW_ID_fma_bf16;
    if (id == LW_ID_nextafter && lw_is_narrow_float(type))
        return type == LW_F16 ? LW_ID_nextafter_f16 : LW_ID_nextafter_bf16;
    return id == LW_ID_bitwise_invert && type == LW_BOOL ? LW_ID_logical_not : id;
}
