/* Tells a zero that is an underflow from one that is exact.
 *
 * The gradient of sqrt(sum(x * x)) is 0 at the origin. At 1e-30 the sum is zero as well, but the gradient is
 * 1, and what the chain rule gives is wrong. So this follows a zero back to where it came from. */
#include "compiler/gradient.h"

/* A zero is taken as exact if it came from further back than this. */
enum { MAX_DEPTH = 6 };

static int answer(lw_typed *t, bool yes) { return lw_typed_literal(t, LW_BOOL, yes); }
static bool is_settled(const lw_typed *t, int condition)
{
    return lw_kind_of(t, condition) == LW_VALUE_LITERAL;
}

/* `decisive` is true for `or`, and false for `and`. */
static int join(lw_typed *t, bool decisive, int a, int b)
{
    if (is_settled(t, a) || is_settled(t, b))
        return a == answer(t, decisive) || b == answer(t, !decisive) ? a : b;
    return decisive ? lw_op(t, logical_or, a, b) : lw_op(t, logical_and, a, b);
}

static int suspect(lw_typed *t, int index, int depth);

static bool is_nonzero_constant(const lw_typed *t, int value)
{
    return lw_kind_of(t, value) == LW_VALUE_CONSTANT && lw_value_at(t, value)->bits != 0;
}

/* Where a value is anything but an exact zero. */
static int is_truly_nonzero(lw_typed *t, int value, int depth)
{
    if (is_nonzero_constant(t, value))
        return answer(t, true);
    return join(t, true, lw_op(t, not_equal, value, lw_typed_integer(t, 0)), suspect(t, value, depth));
}

/* Where a term of a sum that is zero has underflowed. */
static int has_underflowed(lw_typed *t, int term, int depth)
{
    int may = suspect(t, term, depth);
    return is_settled(t, may) ? may
                              : lw_op(t, logical_and, lw_op(t, equal, term, lw_typed_integer(t, 0)), may);
}

static int suspect_op(lw_typed *t, const lw_value *op, int depth)
{
    const int *arg = op->arg;
    switch (op->id) {
    case LW_ID_exp:
    case LW_ID_exp2:
    case LW_ID_exp10:
    case LW_ID_erfc:
    case LW_ID_sigmoid:
    case LW_ID_softplus:
    case LW_ID_reciprocal:
    case LW_ID_rsqrt:
        return answer(t, true);
    case LW_ID_multiply:
        return join(t, false, is_truly_nonzero(t, arg[0], depth), is_truly_nonzero(t, arg[1], depth));
    case LW_ID_square:
    case LW_ID_divide:
    case LW_ID_pow:
    case LW_ID_ldexp:
    case LW_ID_silu:
    case LW_ID_gelu:
    case LW_ID_gelu_tanh:
        return is_truly_nonzero(t, arg[0], depth);
    case LW_ID_add:
    case LW_ID_subtract:
    case LW_ID_hypot:
        if (is_nonzero_constant(t, arg[0]) || is_nonzero_constant(t, arg[1]))
            return answer(t, false);
        return join(t, true, has_underflowed(t, arg[0], depth), has_underflowed(t, arg[1], depth));
    case LW_ID_negative:
    case LW_ID_positive:
    case LW_ID_abs:
    case LW_ID_sqrt:
    case LW_ID_cbrt:
        return suspect(t, arg[0], depth);
    default:
        return answer(t, false);
    }
}

static int reduce(lw_typed *t, int op, int condition, const lw_value *like)
{
    if (is_settled(t, condition))
        return condition;
    return lw_typed_reduce(t, op, lw_typed_broadcast_like(t, condition, like->arg[0]), like->axes);
}

static int suspect_view(lw_typed *t, lw_value view, int depth)
{
    int condition = suspect(t, view.arg[0], depth);
    if (is_settled(t, condition) || view.kind == LW_VALUE_BROADCAST)
        return condition;
    view.arg[0] = lw_typed_broadcast_like(t, condition, view.arg[0]);
    view.type = LW_BOOL;
    return lw_typed_add(t, view);
}

/* Counts the terms of each result that are underflows, or its factors that are exact zeros. */
static int suspect_rows(lw_typed *t, lw_value rows, int depth)
{
    bool multiplies = rows.kind == LW_VALUE_SCAN && rows.id == LW_ID_prod;
    int condition = (multiplies ? is_truly_nonzero : has_underflowed)(t, rows.arg[0], depth);
    if (is_settled(t, condition))
        return condition;
    if (multiplies) {
        condition = lw_op(t, logical_not, condition);
        rows.id = LW_ID_sum;
    }
    rows.arg[0] = lw_typed_broadcast_like(t, lw_typed_promote(t, condition, rows.type), rows.arg[0]);
    int args[3] = {lw_typed_add(t, rows), lw_typed_integer(t, 0)};
    return lw_typed_op(t, multiplies ? LW_ID_equal : LW_ID_not_equal, args, 0);
}

static int suspect(lw_typed *t, int index, int depth)
{
    const lw_value value = *lw_value_at(t, lw_origin_of(t, index));
    if (depth++ == MAX_DEPTH || value.arg_count == 0 || !lw_is_float(lw_type_of(t, value.arg[0])))
        return answer(t, false);
    switch (value.kind) {
    case LW_VALUE_OP:
        return suspect_op(t, &value, depth);
    case LW_VALUE_CAST:
        return lw_holds(value.type, lw_type_of(t, value.arg[0])) ? suspect(t, value.arg[0], depth)
                                                                 : is_truly_nonzero(t, value.arg[0], depth);
    case LW_VALUE_REDUCE:
        return value.id == LW_ID_prod ? reduce(t, LW_ID_all, is_truly_nonzero(t, value.arg[0], depth), &value)
                                      : reduce(t, LW_ID_any, has_underflowed(t, value.arg[0], depth), &value);
    case LW_VALUE_SCAN:
    case LW_VALUE_SCATTER:
        return suspect_rows(t, value, depth);
    case LW_VALUE_GATHER:
        return suspect_view(t, value, depth);
    case LW_VALUE_PRODUCT:
        /* A sum of squares. In another product a zero is more likely a cancellation. */
        return value.arg[0] == value.arg[1]
                   ? reduce(t, LW_ID_any, is_truly_nonzero(t, value.arg[0], depth), &value)
                   : answer(t, false);
    default:
        return lw_is_view(value.kind) ? suspect_view(t, value, depth) : answer(t, false);
    }
}

int lw_may_underflow(lw_typed *t, int value) { return suspect(t, value, 0); }
