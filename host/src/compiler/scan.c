/* Cumulative sums and products. */
#include "compiler/arguments.h"

int lw_typed_scan(lw_typed *t, int op, int value, int axis)
{
    lw_type type = lw_op_output_type(&lw_op_rows[op], lw_type_of(t, value), 0);
    lw_value scan = lw_typed_derive(t, LW_VALUE_SCAN, lw_typed_in_lanes(t, value, type));
    scan.id = op;
    scan.variant = (uint8_t)axis;
    return lw_typed_promote(t, lw_typed_add(t, scan), type);
}

static int accumulate(lw_typed *t, int op, const int *args)
{
    int x = args[0], axis = lw_row_axis_argument(t, &x, args[1]);
    lw_type type = lw_is_none(t, args[2]) ? 0 : lw_type_argument(t, args[2]);
    int result = lw_typed_scan(t, op, type ? lw_typed_cast(t, x, type) : x, axis);
    if (type)
        result = lw_typed_cast(t, result, type);
    if (!lw_flag_argument(t, args[3]))
        return result;
    type = lw_type_of(t, result);
    int initial = lw_typed_broadcast(t, lw_typed_promote(t, lw_typed_integer(t, op == LW_ID_prod), type),
                                     lw_shape_with_ones(lw_shape_of(t, result), 1U << axis));
    return lw_typed_concat(t, (int[]){lw_typed_cast(t, initial, type), lw_typed_cast(t, result, type)}, 2,
                           axis);
}

int lw_call_cumulative_sum(lw_typed *t, const int *args) { return accumulate(t, LW_ID_sum, args); }
int lw_call_cumulative_prod(lw_typed *t, const int *args) { return accumulate(t, LW_ID_prod, args); }
