/* The types of elementwise ops. */
#include "compiler/arguments.h"
#include "compiler/complex.h"

static bool is_literal(const lw_typed *t, int value) { return lw_kind_of(t, value) == LW_VALUE_LITERAL; }
static bool takes_its_type(const lw_typed *t, int value) { return lw_kind_of(t, value) >= LW_VALUE_LITERAL; }

/* A float among the values settles it before any two integers can clash. */
lw_type lw_common_type(lw_typed *t, const char *op, const int *values, int count, bool needs_float)
{
    lw_type floats = 0, others = 0, numbers = 0;
    bool clash = false;
    for (int i = 0; i < count; i++) {
        lw_type type = lw_type_of(t, values[i]), *common = lw_is_float(type) ? &floats : &others;
        if (type == LW_UNTYPED || takes_its_type(t, values[i])) {
            needs_float |= lw_is_float(type);
            numbers = type > numbers ? type : numbers;
        } else {
            *common = *common ? lw_promote(*common, type) : type;
            clash |= !*common;
        }
    }
    if (floats || needs_float)
        return floats ? floats : LW_UNTYPED;
    if (clash)
        lw_typed_fail(t, LW_ERR_TYPE, "%s: no type holds both u64 and a signed integer; cast one of them",
                      op);
    return clash ? LW_I64 : others > LW_BOOL || !numbers ? others : numbers;
}

static bool has_untyped(const lw_typed *t, const int *values, int count)
{
    bool found = false;
    for (int i = 0; i < count; i++)
        found |= lw_type_of(t, values[i]) == LW_UNTYPED;
    return found;
}

static lw_type computing_type(lw_typed *t, const lw_op_row *row, const int *args, bool folds)
{
    if (row->info.types == 1U << LW_BOOL)
        return LW_BOOL;
    /* A condition and an exponent take no part. */
    const int *values = args + (row->signature == LW_SELECT);
    int count = row->info.input_count - (row->signature == LW_SELECT || row->signature == LW_SCALE);
    lw_type type = lw_common_type(t, row->info.name, values, count, !lw_op_takes(row, LW_I64));
    if (type == LW_UNTYPED && row->signature == LW_TEST && !folds && !has_untyped(t, values, count))
        type = LW_F32; /* no rounding changes an integer's sign or makes it infinite */
    else if (type == LW_UNTYPED && (folds || row->signature == LW_TEST || row->signature == LW_SPLIT))
        type = LW_F64;
    else if (folds && type == LW_U64)
        type = LW_I64;
    if (type == LW_BOOL && !lw_op_takes(row, type))
        lw_typed_fail(t, LW_ERR_TYPE, "%s does not take bool; cast an operand, as in i32(x), or use & | ^ ~",
                      row->info.name);
    else if (!lw_op_takes(row, type == LW_UNTYPED ? LW_F64 : type))
        lw_typed_fail(t, LW_ERR_TYPE, "%s takes integers, not %s; cast to one, as in i64(x)", row->info.name,
                      lw_typed_type_name(type));
    return type;
}

/* Beyond the range of i32, one exponent is as good as another. */
static int saturate_exponent(lw_typed *t, const lw_op_row *row, int exponent)
{
    lw_type type = lw_type_of(t, exponent);
    if (lw_is_float(type))
        return lw_typed_fail(t, LW_ERR_TYPE, "%s: the exponent must be an integer, not %s", row->info.name,
                             lw_typed_type_name(type));
    if (type != LW_U32 && lw_size_of(type) < 8)
        return exponent;
    return lw_op(t, clip, exponent, lw_typed_integer(t, INT32_MIN), lw_typed_integer(t, INT32_MAX));
}

/* A bound that lies beyond an integer type's range changes no value, and nor does the end of that range. */
static int saturate_bound(lw_typed *t, int bound, lw_type type, bool is_upper)
{
    if (!takes_its_type(t, bound) || !lw_is_integer(type))
        return bound;
    lw_any_integer end = is_upper ? lw_highest_integer(type) : lw_lowest_integer(type);
    if (is_literal(t, bound))
        return (is_upper ? lw_literal_integer(t, bound) > end : lw_literal_integer(t, bound) < end)
                   ? lw_typed_integer(t, end)
                   : bound;
    if (end >= INT64_MAX || end == INT64_MIN)
        return bound;
    return lw_typed_extent(t, lw_extent_op(t, is_upper ? LW_TERM_MINIMUM : LW_TERM_MAXIMUM,
                                           lw_value_at(t, bound)->id, lw_extent_constant(t, (int64_t)end)));
}

static void saturate_bounds(lw_typed *t, int op, lw_type type, int *args)
{
    if (op != LW_ID_minimum && op != LW_ID_maximum && op != LW_ID_clip)
        return;
    for (int i = op == LW_ID_clip; i < lw_op_rows[op].info.input_count; i++)
        args[i] = saturate_bound(t, args[i], type, op == LW_ID_minimum || i == 2);
}

/* The op on integers as an extent, or LW_NO_EXTENT. */
static lw_extent extent_of_op(lw_typed *t, int op, const int *args)
{
    static const lw_term_kind kinds[] = {[LW_ID_add] = LW_TERM_ADD,
                                         [LW_ID_subtract] = LW_TERM_SUBTRACT,
                                         [LW_ID_multiply] = LW_TERM_MULTIPLY,
                                         [LW_ID_floor_divide] = LW_TERM_FLOOR_DIVIDE,
                                         [LW_ID_remainder] = LW_TERM_REMAINDER,
                                         [LW_ID_minimum] = LW_TERM_MINIMUM,
                                         [LW_ID_maximum] = LW_TERM_MAXIMUM};
    lw_extent x[3] = {0};
    for (int i = 0; i < lw_op_rows[op].info.input_count; i++)
        if ((x[i] = lw_known_extent(t, args[i])) == LW_NO_EXTENT)
            return LW_NO_EXTENT;
    switch (op) {
    case LW_ID_positive:
        return x[0];
    case LW_ID_negative:
        return lw_extent_subtract(t, LW_ZERO, x[0]);
    case LW_ID_abs:
        return lw_extent_max(t, x[0], lw_extent_subtract(t, LW_ZERO, x[0]));
    case LW_ID_square:
        return lw_extent_multiply(t, x[0], x[0]);
    case LW_ID_clip:
        return lw_extent_min(t, lw_extent_max(t, x[0], x[1]), x[2]);
    default:
        return op <= LW_ID_minimum && kinds[op] ? lw_extent_op(t, kinds[op], x[0], x[1]) : LW_NO_EXTENT;
    }
}

int lw_typed_op_in(lw_typed *t, int op, lw_type type, const int *args, int result)
{
    const lw_op_row *row = &lw_op_rows[op];
    lw_value value = {.kind = LW_VALUE_OP,
                      .id = op,
                      .variant = (uint8_t)result,
                      .type_in = (uint8_t)type,
                      .type = (uint8_t)lw_op_output_type(row, type, result),
                      .arg_count = (uint8_t)row->info.input_count,
                      .shape = lw_shape_broadcast(t, row->info.name, args, row->info.input_count)};
    for (int i = 0; i < value.arg_count; i++)
        value.arg[i] = args[i];
    lw_extent extent = lw_is_integer(value.type) ? extent_of_op(t, op, args) : LW_NO_EXTENT;
    return lw_typed_add_integer(t, value, extent == LW_NO_EXTENT ? extent : lw_extent_fit(t, extent, type));
}

int lw_typed_op(lw_typed *t, int op, const int *given, int result)
{
    const lw_op_row *row = &lw_op_rows[op];
    int args[3] = {0};
    bool folds = true, is_number = true;
    if (lw_any_has_complex(t, given, row->info.input_count))
        return lw_complex_op(t, op, given);
    for (int i = 0; i < row->info.input_count && i < 3; i++) {
        args[i] = lw_typed_operand(t, given[i]);
        folds &= is_literal(t, args[i]);
        is_number &= takes_its_type(t, args[i]);
    }
    if (row->signature == LW_COMPARE)
        return lw_typed_compare(t, op, args[0], args[1]);
    lw_type type = computing_type(t, row, args, folds);
    if (row->signature == LW_SCALE)
        args[1] = saturate_exponent(t, row, args[1]);
    if (!lw_typed_ok(t))
        return 0;
    if (folds)
        return lw_typed_fold(t, row, type, args, result);
    lw_extent extent = is_number && type == LW_I64 ? extent_of_op(t, op, args) : LW_NO_EXTENT;
    if (extent != LW_NO_EXTENT)
        return lw_typed_extent(t, extent);
    saturate_bounds(t, op, type, args);
    for (int i = 0; i < row->info.input_count; i++)
        args[i] = lw_typed_promote(t, args[i], lw_op_input_type(row, type, i));
    return lw_typed_op_in(t, op, type, args, result);
}

int lw_call__power(lw_typed *t, const int *args)
{
    bool squares =
        is_literal(t, args[1]) && lw_type_of(t, args[1]) == LW_I64 && lw_literal_integer(t, args[1]) == 2;
    return lw_typed_op(t, squares ? LW_ID_square : LW_ID_pow, (int[3]){args[0], args[1]}, 0);
}

int lw_call_clip(lw_typed *t, const int *args)
{
    if (lw_is_none(t, args[1]))
        return lw_is_none(t, args[2]) ? lw_typed_operand(t, args[0]) : lw_op(t, minimum, args[0], args[2]);
    return lw_is_none(t, args[2]) ? lw_op(t, maximum, args[0], args[1]) : lw_typed_op(t, LW_ID_clip, args, 0);
}

int lw_call_astype(lw_typed *t, const int *args)
{
    return lw_typed_cast(t, lw_typed_operand(t, args[0]), lw_type_argument(t, args[1]));
}

int lw_call_asarray(lw_typed *t, const int *args)
{
    return lw_is_none(t, args[1]) ? lw_typed_array(t, args[0]) : lw_call_astype(t, args);
}

int lw_call__dtype(lw_typed *t, const int *args)
{
    return lw_typed_add(t,
                        (lw_value){.kind = LW_VALUE_TYPE, .type = lw_type_of(t, lw_typed_array(t, args[0]))});
}
