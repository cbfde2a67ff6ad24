/* One step of the backward pass: from a value's gradient to its operand's. */
#include "compiler/arguments.h"
#include "compiler/complex.h"
#include "compiler/gradient.h"
#include "compiler/infer.h"
#include <string.h>

/* derivatives.def says what each means. */
typedef enum rule { MASK, PLAIN, SMOOTH, FACTOR, POLE, QUOTIENT, POWER } rule;

static const struct {
    rule rule;
    const char *formula;
} derivatives[LW_OP_ID_LIMIT] = {
#define LW_DERIVATIVE(name, rule, formula) [LW_ID_##name] = {rule, formula},
#include "compiler/derivatives.def"
};

static lw_type held_type(const lw_typed *t, int value) { return lw_held_type(lw_type_of(t, value)); }
static int as_held(lw_typed *t, int value)
{
    return lw_is_float(lw_type_of(t, value)) ? lw_typed_promote(t, value, held_type(t, value)) : value;
}

bool lw_passes_gradient(const lw_value *value, int operand)
{
    if (value->kind == LW_VALUE_MARK && value->variant == LW_MARK_SLOPE)
        return operand == 0;
    if (value->kind == LW_VALUE_MARK)
        return value->variant == LW_MARK_OTHERS || value->variant == LW_MARK_TWIN ||
                       value->variant == LW_MARK_COMPLEX_OP
                   ? operand > 0
                   : value->variant != LW_MARK_STOP;
    bool only_checks = value->id == LW_ID_spoil || value->id == LW_ID_keep_faint ||
                       value->id == LW_ID_doubt_faint || value->id == LW_ID_doubt_range;
    return value->kind != LW_VALUE_OP || !only_checks || operand == 0;
}

static int formula_input(lw_typed *t, const void *context, const char *name)
{
    int index = *(const int *)context;
    const lw_value value = *lw_value_at(t, index);
    if (strcmp(name, "one") == 0)
        return lw_typed_constant_of(t, 1, held_type(t, index));
    if (strcmp(name, "axes") == 0) {
        int axes = lw_typed_tuple(t, NULL, 0);
        for (unsigned rest = value.axes; rest; rest &= rest - 1)
            axes = lw_tuple_append(t, axes, lw_typed_integer(t, __builtin_ctz(rest)));
        return axes;
    }
    if (name[0] <= 'c')
        return as_held(t, value.arg[name[0] - 'a']);
    bool is_other_result = value.kind == LW_VALUE_OP && value.variant != (name[0] == 'z');
    return as_held(t, is_other_result ? lw_typed_op(t, value.id, value.arg, name[0] == 'z') : index);
}

/* The derivative of an op or a reduction by one operand. */
static int local_derivative(lw_typed *t, int index, int operand)
{
    const lw_value value = *lw_value_at(t, index);
    if (value.id == LW_ID_prod)
        return lw_product_of_others(t, (int[]){as_held(t, value.arg[0])}, 1, value.axes);
    if (!derivatives[value.id].formula)
        return LW_NO_GRADIENT;
    lw_formula formula = {value.id, derivatives[value.id].formula, formula_input, &index};
    int derivative =
        lw_infer_formula(t, &formula, value.variant ? "dz" : (const char *[]){"da", "db", "dc"}[operand]);
    return derivative < 0 ? LW_NO_GRADIENT : lw_typed_promote(t, derivative, held_type(t, index));
}

/* What one step computes is shared with no other. Otherwise a sum over an axis of extent 1 would decide what
 * is shared, and with that how a gradient of this gradient groups its parts. Equal steps are still one. */
static int set_apart(lw_typed *t, lw_dependence along, int index)
{
    if (lw_kind_of(t, index) == LW_VALUE_CONSTANT)
        return index;
    lw_value mark = lw_typed_derive(t, LW_VALUE_MARK, index);
    mark.bits = (uint64_t)along.y;
    mark.id = along.value;
    mark.variant = (uint8_t)(LW_MARK_APART + along.operand);
    return lw_typed_add(t, mark);
}

static int chain(lw_typed *t, lw_dependence along, rule kind, int gradient, int derivative)
{
    int one = lw_typed_constant_of(t, 1, lw_type_of(t, gradient));
    if (derivative == one)
        return gradient;
    if (lw_kind_of(t, gradient) == LW_VALUE_CONSTANT)
        derivative = set_apart(t, along, derivative);
    int op = kind == MASK ? LW_ID_chain : kind == SMOOTH ? LW_ID_chain_smooth : LW_ID_chain_plain;
    return gradient == one ? derivative : lw_typed_op(t, op, (int[3]){gradient, derivative}, 0);
}

static int nan_where_underflowed(lw_typed *t, int value)
{
    int suspect = lw_may_underflow(t, value), x = as_held(t, value);
    if (suspect == lw_typed_literal(t, LW_BOOL, false))
        return x;
    int lost = lw_op(t, equal, x, lw_typed_integer(t, 0));
    if (suspect != lw_typed_literal(t, LW_BOOL, true))
        lost = lw_op(t, logical_and, lost, suspect);
    return lw_op(t, where, lost, lw_typed_float(t, __builtin_nan("")), x);
}

/* Makes `part` NaN where an operand has lost its range, and the derivative its meaning with it. */
static int spoil(lw_typed *t, lw_dependence along, rule kind, int part, int gradient, int derivative)
{
    const lw_value value = *lw_value_at(t, along.value);
    if (kind == FACTOR && along.operand < 2 && lw_may_overflow(t, value.arg[along.operand]) &&
        lw_may_underflow(t, value.arg[!along.operand]) != lw_typed_literal(t, LW_BOOL, false))
        return lw_op(t, spoil, part, gradient, as_held(t, along.value));
    int singular = value.arg[value.id == LW_ID_divide];
    if (kind < POLE || !lw_is_computed(t, singular))
        return part;
    singular = nan_where_underflowed(t, singular);
    if (kind != QUOTIENT)
        part = lw_op(t, spoil, part, gradient, lw_op(t, doubt_pole, singular, derivative));
    if (kind == POLE)
        return part;
    int weight = value.id == LW_ID_divide ? lw_op(t, multiply, gradient, as_held(t, value.arg[0])) : gradient;
    return lw_op(t, spoil, part, gradient, lw_op(t, doubt_quotient, weight, singular, derivative));
}

/* At its full shape, as a sum back would leave it, so that the next order sums at the same places. */
static int at_full_shape(lw_typed *t, int gradient, int like)
{
    return lw_kind_of(t, gradient) == LW_VALUE_CONSTANT ? gradient
                                                        : lw_typed_broadcast_like(t, gradient, like);
}

static int through_derivative(lw_typed *t, lw_dependence along, int gradient, int like)
{
    int derivative = local_derivative(t, along.value, along.operand);
    if (derivative == LW_NO_GRADIENT)
        return LW_NO_GRADIENT;
    rule kind = derivatives[lw_value_at(t, along.value)->id].rule;
    int part = at_full_shape(t, chain(t, along, kind, gradient, derivative), like);
    return spoil(t, along, kind, part, gradient, derivative);
}

/* The least growth of an operand at which its gradient can underflow in this step, and that matter. */
static lw_growth risky_growth(const lw_typed *t, lw_dependence along, int gradient)
{
    const lw_value *value = lw_value_at(t, along.value);
    switch (value->id) {
    case LW_ID_multiply:
    case LW_ID_fma:
    case LW_ID_divide:
        if (value->id == LW_ID_divide && along.operand == 1)
            return LW_POLYNOMIAL;
        return lw_is_modest_constant(t, gradient) || lw_is_modest_constant(t, value->arg[!along.operand])
                   ? LW_STEEP
                   : LW_POLYNOMIAL;
    case LW_ID_reciprocal:
    case LW_ID_rsqrt:
    case LW_ID_pow:
    case LW_ID_atan:
        return LW_POLYNOMIAL;
    default:
        return LW_STEEP;
    }
}

/* About the derivative times the operand, for the ops whose derivative is tiny just because the operand is
 * huge. Else LW_NO_GRADIENT. */
static int elasticity(lw_typed *t, lw_dependence along, int gradient)
{
    const lw_value value = *lw_value_at(t, along.value);
    if (lw_growth_of(t, value.arg[along.operand]) < risky_growth(t, along, gradient))
        return LW_NO_GRADIENT;
    int y = as_held(t, along.value), a = as_held(t, value.arg[0]);
    switch (value.id) {
    case LW_ID_multiply:
    case LW_ID_divide:
    case LW_ID_reciprocal:
    case LW_ID_sqrt:
    case LW_ID_rsqrt:
    case LW_ID_cbrt:
        return y;
    case LW_ID_fma:
        return along.operand < 2 ? lw_op(t, multiply, a, as_held(t, value.arg[1])) : LW_NO_GRADIENT;
    case LW_ID_pow:
        return along.operand == 0 ? lw_op(t, multiply, y, as_held(t, value.arg[1])) : LW_NO_GRADIENT;
    case LW_ID_atan:
        return lw_op(t, reciprocal, a);
    case LW_ID_log:
    case LW_ID_log2:
    case LW_ID_log10:
    case LW_ID_log1p:
    case LW_ID_asinh:
    case LW_ID_acosh: {
        int pole = lw_typed_integer(t, value.id == LW_ID_log1p ? -1 : value.id == LW_ID_acosh);
        return lw_typed_promote(t, lw_op(t, not_equal, a, pole), held_type(t, along.value));
    }
    default:
        return LW_NO_GRADIENT;
    }
}

/* A gradient that underflows at a huge operand would be scaled up again by later steps, so it is NaN. */
static int through_op(lw_typed *t, lw_dependence along, int gradient)
{
    int arg = lw_value_at(t, along.value)->arg[along.operand];
    int part = through_derivative(t, along, gradient, along.value);
    if (part == LW_NO_GRADIENT)
        return part;
    int weight = elasticity(t, along, gradient);
    int total = lw_sum_back(t, part, along.value, arg);
    if (weight == LW_NO_GRADIENT)
        return total;
    if (total == part)
        return lw_op(t, doubt_range, part, gradient, weight);
    total = lw_sum_back(t, lw_op(t, keep_faint, part, gradient, weight), along.value, arg);
    return lw_op(t, doubt_faint, total, as_held(t, arg));
}

/* Another product, along the axes that only the other factor has. */
static int through_product(lw_typed *t, lw_dependence along, int gradient)
{
    const lw_value value = *lw_value_at(t, along.value);
    lw_shape own = lw_shape_roots(t, lw_shape_of(t, value.arg[along.operand]));
    int added = value.shape.rank - own.rank;
    unsigned axes = lw_all_axes(added);
    for (int axis = added; axis < value.shape.rank; axis++)
        axes |= (unsigned)(own.extent[axis - added] == LW_ONE) << axis;
    int part = lw_typed_product(t, lw_typed_broadcast_like(t, gradient, along.value),
                                value.arg[!along.operand], axes);
    return lw_typed_drop_axes(t, part, lw_all_axes(added));
}

static int through_update(lw_typed *t, lw_dependence along, int gradient)
{
    const lw_value value = *lw_value_at(t, along.value);
    lw_section section = lw_section_at(t, value.id);
    /* The slice comes first in any case, so that the zeros can go into the gradient's own memory. */
    int whole = lw_typed_broadcast_like(t, gradient, along.value), part = lw_typed_slice(t, whole, section);
    if (along.operand == 0)
        part = value.variant ? whole
                             : lw_typed_update(t, whole, section,
                                               lw_typed_constant_of(t, 0, held_type(t, whole)), false);
    return set_apart(t, along, part);
}

/* Adds within the section only, so that many slices of an array cost no more than their own sizes. */
static int through_slice(lw_typed *t, lw_dependence along, int gradient, int total)
{
    const lw_value value = *lw_value_at(t, along.value);
    lw_section section = lw_section_at(t, value.id);
    int whole = lw_typed_broadcast_like(
        t, total == LW_NO_GRADIENT ? lw_typed_constant_of(t, 0, held_type(t, gradient)) : total,
        value.arg[0]);
    if (total != LW_NO_GRADIENT)
        gradient = lw_op(t, add, lw_typed_slice(t, whole, section), gradient);
    return lw_typed_update(t, whole, section, gradient, false);
}

static int part_for_operand(lw_typed *t, lw_dependence along, int gradient)
{
    const lw_value value = *lw_value_at(t, along.value);
    int arg = value.arg[along.operand];
    if (value.kind == LW_VALUE_UPDATE)
        return through_update(t, along, gradient);
    gradient = set_apart(t, along, gradient);
    switch (value.kind) {
    case LW_VALUE_REDUCE:
        return through_derivative(t, along, gradient, arg);
    case LW_VALUE_OP:
        return through_op(t, along, gradient);
    case LW_VALUE_PRODUCT:
        return through_product(t, along, gradient);
    case LW_VALUE_GATHER:
        return lw_typed_scatter(t, lw_typed_broadcast_like(t, gradient, along.value), value.arg[1],
                                value.variant, __builtin_popcount(value.axes),
                                lw_shape_of(t, arg).extent[value.variant]);
    case LW_VALUE_SCATTER:
        return lw_typed_take_along(t, lw_typed_broadcast_like(t, gradient, along.value), value.variant,
                                   value.arg[1]);
    case LW_VALUE_SCAN:
        return lw_scan_gradient(t, along.value, gradient);
    case LW_VALUE_TRANSPOSE:
    case LW_VALUE_WINDOW:
    case LW_VALUE_RESHAPE:
        return lw_undo_view(t, along.value, gradient);
    default:
        if (value.kind == LW_VALUE_MARK && value.variant == LW_MARK_OTHERS)
            return lw_others_gradient(t, along.value, along.operand, gradient);
        if (value.kind == LW_VALUE_MARK && value.variant == LW_MARK_COMPLEX_OP)
            gradient = lw_op(t, chain_plain, gradient, lw_complex_partial(t, &value, along.operand));
        if (value.kind == LW_VALUE_MARK && value.variant == LW_MARK_SLOPE)
            gradient = lw_op(t, chain_plain, gradient, as_held(t, value.arg[1]));
        return lw_sum_back(t, at_full_shape(t, gradient, along.value), along.value, arg);
    }
}

int lw_pull_back(lw_typed *t, lw_dependence along, int gradient, int total)
{
    if (lw_kind_of(t, along.value) == LW_VALUE_SLICE)
        return through_slice(t, along, set_apart(t, along, gradient), total);
    int part = part_for_operand(t, along, gradient);
    if (part == LW_NO_GRADIENT)
        return total;
    part = lw_typed_promote(t, part, held_type(t, lw_value_at(t, along.value)->arg[along.operand]));
    return total == LW_NO_GRADIENT ? part : lw_op(t, add, total, part);
}
