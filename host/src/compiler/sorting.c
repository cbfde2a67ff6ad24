/* Sorting and searching. A backend sorts only signed integers, so each value becomes one: its key. */
#include "compiler/arguments.h"

static int bits_of(lw_typed *t, uint64_t bits) { return lw_typed_integer(t, bits); }
static int shift_up(lw_typed *t, int x) { return lw_op(t, bitwise_left_shift, x, bits_of(t, 32)); }

static int flip_top_bit(lw_typed *t, int x)
{
    return lw_op(t, bitwise_xor, x, bits_of(t, (uint64_t)1 << (8 * lw_size_of(lw_type_of(t, x)) - 1)));
}

static lw_type key_type(lw_type type) { return lw_size_of(type) == 8 ? LW_I64 : LW_I32; }

static int key_of(lw_typed *t, int x, bool descends)
{
    lw_type type = lw_type_of(t, x);
    int key = lw_is_float(type)                  ? lw_typed_op_in(t, LW_ID_order_key, lw_held_type(type),
                                                                  (int[3]){lw_typed_in_lanes(t, x, type)}, 0)
              : type == LW_U32 || type == LW_U64 ? lw_typed_cast(t, flip_top_bit(t, x), key_type(type))
                                                 : lw_typed_promote(t, x, key_type(type));
    return descends ? lw_op(t, bitwise_invert, key) : key;
}

static int value_of(lw_typed *t, int key, lw_type type, bool descends)
{
    if (descends)
        key = lw_op(t, bitwise_invert, key);
    if (lw_is_float(type))
        return lw_typed_promote(t, lw_typed_op_in(t, LW_ID_from_order_key, key_type(type), (int[3]){key}, 0),
                                type);
    key = lw_typed_cast(t, key, type);
    return type == LW_U32 || type == LW_U64 ? flip_top_bit(t, key) : key;
}

static int sort_keys(lw_typed *t, int keys, int axis, bool descends)
{
    lw_value sorted = lw_typed_derive(t, LW_VALUE_SORT, keys);
    sorted.variant = (uint8_t)axis;
    sorted.id = descends;
    return lw_typed_add(t, sorted);
}

int lw_sort_with_positions(lw_typed *t, int keys, int axis)
{
    lw_shape shape = lw_shape_of(t, keys);
    lw_typed_require(t, (lw_guard){.a = shape.extent[axis],
                                   .b = lw_extent_constant(t, (int64_t)1 << 32),
                                   .relation = LW_AT_MOST,
                                   .is_limit = true,
                                   .subject = t->function,
                                   .format = ": a row of %lld elements is longer than the limit of 2^32",
                                   .shown = {shape.extent[axis]}});
    int positions = lw_typed_iota(t, lw_shape_with_ones(shape, ~(1U << axis)));
    return sort_keys(t, lw_op(t, bitwise_or, shift_up(t, lw_typed_promote(t, keys, LW_I64)), positions), axis,
                     false);
}

/* By the low 32 bits of each key, as a signed number. */
static int stable_order(lw_typed *t, int keys, int axis)
{
    return lw_op(t, bitwise_and, lw_sort_with_positions(t, keys, axis), bits_of(t, UINT32_MAX));
}

/* Keys of 64 bits leave no room for a position, so they are sorted by one half and then by the other. */
static int order_of(lw_typed *t, int keys, int axis)
{
    if (lw_type_of(t, keys) != LW_I64)
        return stable_order(t, keys, axis);
    int by_low = stable_order(t, lw_op(t, bitwise_xor, keys, bits_of(t, 1U << 31)), axis);
    int highs = lw_typed_cast(t, lw_op(t, bitwise_right_shift, keys, bits_of(t, 32)), LW_I32);
    return lw_typed_take_along(t, by_low, axis,
                               stable_order(t, lw_typed_take_along(t, highs, axis, by_low), axis));
}

int lw_typed_sort(lw_typed *t, int x, int axis, bool descends)
{
    lw_type type = lw_type_of(t, x);
    if (type == LW_UNTYPED)
        return sort_keys(t, x, axis, descends);
    int keys = key_of(t, x, descends), sorted = value_of(t, sort_keys(t, keys, axis, false), type, descends);
    if (!lw_is_float(type))
        return sorted;
    return lw_call__with_gradient_of(
        t, (int[]){sorted, lw_typed_take_along(t, x, axis, order_of(t, keys, axis))});
}

int lw_call_sort(lw_typed *t, const int *args)
{
    int x = args[0], axis = lw_row_axis_argument(t, &x, args[1]);
    (void)lw_flag_argument(t, args[4]);
    return lw_typed_sort(t, x, axis, lw_flag_argument(t, args[3]));
}

int lw_typed_argsort(lw_typed *t, int x, int axis, bool descends)
{
    if (lw_type_of(t, x) == LW_UNTYPED)
        x = lw_typed_settle(t, x, LW_F64);
    return order_of(t, key_of(t, x, descends), axis);
}

int lw_call_argsort(lw_typed *t, const int *args)
{
    int x = args[0], axis = lw_row_axis_argument(t, &x, args[1]);
    (void)lw_flag_argument(t, args[4]);
    return lw_typed_argsort(t, x, axis, lw_flag_argument(t, args[3]));
}

int lw_call__kept_count(lw_typed *t, const int *args)
{
    lw_shape shape = lw_shape_of(t, args[0]);
    lw_extent count = lw_size_argument(t, args[1]),
              length = shape.extent[lw_typed_ok(t) ? shape.rank - 1 : 0];
    lw_typed_require(t, (lw_guard){.a = count,
                                   .b = length,
                                   .relation = LW_AT_MOST,
                                   .subject = t->function,
                                   .format = ": k is %lld, but the axis has only %lld elements",
                                   .shown = {count, length}});
    return lw_typed_extent(t, count);
}

/* ---- Searching ---- */

static int table_argument(lw_typed *t, int given, int sorter)
{
    int table = lw_typed_array(t, given);
    if (lw_rank_of(t, table) != 1)
        return lw_typed_fail(t, LW_ERR_SHAPE, "%s needs a sorted array of one axis, not of shape %s",
                             t->function, lw_shape_example(t, lw_shape_of(t, table)).text);
    if (lw_is_none(t, sorter))
        return table;
    lw_extent length = lw_shape_of(t, table).extent[0];
    int order = lw_typed_indices(t, sorter, length);
    if (lw_rank_of(t, order) != 1 || !lw_extent_tie(t, lw_shape_of(t, order).extent[0], length))
        return lw_typed_fail(t, LW_ERR_SHAPE, "%s: the sorter has shape %s, and the array %s", t->function,
                             lw_shape_example(t, lw_shape_of(t, order)).text,
                             lw_shape_example(t, lw_shape_of(t, table)).text);
    return lw_typed_take(t, table, 0, order);
}

static bool is_exact_in(const lw_typed *t, int value, lw_type type)
{
    return lw_is_float(lw_type_of(t, value)) || lw_kind_of(t, value) == LW_VALUE_LITERAL ||
           lw_holds(lw_held_type(type), lw_type_of(t, value));
}

/* As in comparisons, an integer is not rounded to meet a narrow float, nor wrapped to meet a narrow integer.
 */
static lw_type search_type(lw_typed *t, int table, int sought)
{
    lw_type own = lw_type_of(t, table), other = lw_type_of(t, sought);
    if (lw_is_integer(other) && lw_kind_of(t, sought) >= LW_VALUE_LITERAL && !lw_is_float(own)) {
        bool fits = lw_kind_of(t, sought) == LW_VALUE_LITERAL &&
                    lw_literal_integer(t, sought) >= lw_lowest_integer(own) &&
                    lw_literal_integer(t, sought) <= lw_highest_integer(own);
        return fits || own == LW_U64 ? own : other;
    }
    lw_type type = lw_common_type(t, t->function, (int[]){table, sought}, 2, false);
    if (type == LW_UNTYPED ||
        (lw_is_float(type) && !(is_exact_in(t, table, type) && is_exact_in(t, sought, type))))
        return LW_F64;
    return type;
}

static int comparable(lw_typed *t, int value, lw_type type)
{
    bool has_no_type = lw_type_of(t, value) == LW_UNTYPED ||
                       (lw_kind_of(t, value) == LW_VALUE_LITERAL && lw_type_of(t, value) == LW_F64);
    return lw_typed_in_lanes(t, has_no_type ? lw_typed_cast(t, value, type) : value, type);
}

int lw_call_searchsorted(lw_typed *t, const int *args)
{
    int table = table_argument(t, args[0], args[3]), sought = lw_typed_operand(t, args[1]);
    lw_type type = search_type(t, table, sought);
    if (!lw_typed_ok(t))
        return 0;
    table = comparable(t, table, type);
    lw_value value = lw_typed_derive(t, LW_VALUE_GATHER, comparable(t, sought, type));
    value.id = lw_flag_argument(t, args[2]) ? LW_SEARCH_RIGHT : LW_SEARCH_LEFT;
    value.type = LW_I64;
    value.axes = (uint8_t)lw_all_axes(value.shape.rank);
    value.arg[value.arg_count++] = value.arg[0];
    value.arg[0] = table;
    return lw_typed_add(t, value);
}
