/* The pieces that the formulas of the statistics are made from, and the choice of a norm's formula. */
#include "compiler/arguments.h"
#include "compiler/infer.h"
#include <math.h>

static unsigned axes_of(lw_typed *t, int x, int axis) { return lw_axes_argument(t, axis, lw_shape_of(t, x)); }

/* Whether the rows are empty, here and in every call that the schedule serves. */
static bool has_empty_rows(lw_typed *t, int x, unsigned axes)
{
    lw_extent count = lw_shape_count(t, lw_shape_of(t, x), axes);
    bool is_empty = lw_extent_example(t, count) == 0;
    lw_typed_require(t, (lw_guard){.a = count,
                                   .b = LW_ZERO,
                                   .relation = is_empty ? LW_EQUAL : LW_DIFFERENT,
                                   .subject = t->function,
                                   .format = is_empty ? " was prepared for empty rows, and these are not"
                                                      : " was not prepared for empty rows"});
    return is_empty;
}

static int fill_rows(lw_typed *t, int x, unsigned axes, int number)
{
    return lw_typed_broadcast(t, lw_typed_promote(t, number, lw_type_of(t, x)),
                              lw_shape_with_ones(lw_shape_of(t, x), axes));
}

static int extreme(lw_typed *t, int op, const int *args)
{
    unsigned axes = axes_of(t, args[0], args[1]);
    return has_empty_rows(t, args[0], axes) ? fill_rows(t, args[0], axes, args[2])
                                            : lw_typed_reduce(t, op, args[0], axes);
}

int lw_call__max(lw_typed *t, const int *args) { return extreme(t, LW_ID_max, args); }
int lw_call__min(lw_typed *t, const int *args) { return extreme(t, LW_ID_min, args); }

int lw_call__first(lw_typed *t, const int *args)
{
    unsigned axes = axes_of(t, args[0], args[1]);
    if (has_empty_rows(t, args[0], axes))
        return fill_rows(t, args[0], axes, lw_typed_float(t, 0));
    return lw_typed_slice(t, args[0], lw_whole(lw_shape_with_ones(lw_shape_of(t, args[0]), axes)));
}

int lw_call__count(lw_typed *t, const int *args)
{
    return lw_typed_extent(t, lw_shape_count(t, lw_shape_of(t, args[0]), axes_of(t, args[0], args[1])));
}

int lw_call__keep(lw_typed *t, const int *args)
{
    return lw_flag_argument(t, args[2]) ? args[0]
                                        : lw_typed_drop_axes(t, args[0], axes_of(t, args[0], args[1]));
}

int lw_call__real(lw_typed *t, const int *args)
{
    int x = lw_typed_array(t, args[0]);
    return lw_is_float(lw_type_of(t, x)) ? x : lw_typed_untyped(t, x);
}

int lw_call__like(lw_typed *t, const int *args)
{
    return lw_typed_promote(t, lw_typed_operand(t, args[0]), lw_type_of(t, args[1]));
}

int lw_call__number(lw_typed *t, const int *args)
{
    int x = lw_typed_operand(t, args[0]);
    if (lw_rank_of(t, x) > 0)
        return lw_typed_fail(t, LW_ERR_SHAPE, "%s: expected one number, not an array of shape %s",
                             t->function, lw_shape_example(t, lw_shape_of(t, x)).text);
    return x;
}

int lw_call_vector_norm(lw_typed *t, const int *args)
{
    double order = lw_kind_of(t, args[3]) == LW_VALUE_LITERAL ? lw_literal_float(t, args[3]) : NAN;
    if (isnan(order))
        return lw_typed_fail(t, LW_ERR_PROGRAM, "%s: ord must be a number or inf, written in the program",
                             t->function);
    lw_function formula = order == 0           ? LW_FUNCTION__norm_0
                          : order == 1         ? LW_FUNCTION__norm_1
                          : order == 2         ? LW_FUNCTION__norm_2
                          : order == INFINITY  ? LW_FUNCTION__norm_inf
                          : order == -INFINITY ? LW_FUNCTION__norm_minus_inf
                          : order > 1          ? LW_FUNCTION__norm_above_1
                          : order >= 0.25      ? LW_FUNCTION__norm_below_1
                          : order > -0.5       ? LW_FUNCTION__norm_near_0
                                               : LW_FUNCTION__norm_negative;
    int norm = lw_infer_call(t, formula, (int[]){lw_call__real(t, args), args[1], lw_typed_float(t, order)});
    return lw_call__keep(t, (int[]){norm, args[1], args[2]});
}

/* NumPy's, where that is a norm of vectors. */
int lw_call_norm(lw_typed *t, const int *args)
{
    int x = lw_typed_array(t, args[0]), order = args[1];
    if (!lw_is_none(t, order) && __builtin_popcount(axes_of(t, x, args[2])) > 1)
        return lw_typed_fail(t, LW_ERR_UNSUPPORTED,
                             "%s: with ord and more than one axis it is a matrix norm, and there are none; "
                             "write vector_norm for that of all the elements",
                             t->function);
    return lw_call_vector_norm(
        t, (int[]){x, args[2], args[3], lw_is_none(t, order) ? lw_typed_integer(t, 2) : order});
}
