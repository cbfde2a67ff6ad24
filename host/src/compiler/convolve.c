/* A convolution is a product of the filter with windows of the signal. */
#include "compiler/arguments.h"

enum { FULL, SAME, VALID };

static lw_extent length_of(const lw_typed *t, int value)
{
    return lw_shape_of(t, value).extent[lw_rank_of(t, value) - 1];
}

static int signal_argument(lw_typed *t, int given)
{
    int x = lw_typed_array(t, given);
    if (lw_rank_of(t, x) == 0)
        x = lw_typed_insert_axes(t, x, 1);
    if (lw_typed_ok(t))
        lw_typed_require(t, (lw_guard){.a = LW_ZERO,
                                       .b = length_of(t, x),
                                       .relation = LW_BELOW,
                                       .subject = t->function,
                                       .format = " needs at least one element in each array"});
    return x;
}

/* As in NumPy, the shorter array is the filter. Its positions number the terms. */
static bool is_longer(lw_typed *t, int second, int first)
{
    lw_extent a = length_of(t, first), b = length_of(t, second);
    bool swaps = lw_extent_example(t, b) > lw_extent_example(t, a);
    lw_typed_require(
        t,
        (lw_guard){.a = swaps ? a : b,
                   .b = swaps ? b : a,
                   .relation = swaps ? LW_BELOW : LW_AT_MOST,
                   .subject = t->function,
                   .format = " of %lld with %lld elements was prepared with the other array as the shorter",
                   .shown = {a, b}});
    return swaps;
}

/* With `before` zeros in front, and `added` in all. */
static int with_zeros(lw_typed *t, int x, lw_extent before, lw_extent added)
{
    lw_shape shape = lw_shape_of(t, x);
    int axis = shape.rank - 1,
        zero = lw_typed_promote(t, lw_typed_literal(t, LW_BOOL, false), lw_type_of(t, x));
    lw_shape front = shape, back = shape;
    front.extent[axis] = before;
    back.extent[axis] = lw_extent_subtract(t, added, before);
    return lw_typed_concat(
        t, (int[]){lw_typed_broadcast(t, zero, front), x, lw_typed_broadcast(t, zero, back)}, 3, axis);
}

int lw_call_convolve(lw_typed *t, const int *args)
{
    int both[] = {signal_argument(t, args[0]), signal_argument(t, args[1])};
    int64_t mode = lw_constant_argument(t, args[2], "mode");
    if (!lw_typed_ok(t))
        return 0;
    bool swaps = is_longer(t, both[1], both[0]);
    int x = both[swaps], filter = both[!swaps];
    lw_extent taps = length_of(t, filter), reach = lw_extent_subtract(t, taps, LW_ONE),
              two = lw_extent_constant(t, 2);
    if (mode != VALID && lw_is_narrow_float(lw_type_of(t, x)) && !lw_value_at(t, x)->is_rounded)
        x = lw_typed_in_lanes(t, x, lw_type_of(t, x));
    if (mode == FULL)
        x = with_zeros(t, x, reach, lw_extent_multiply(t, reach, two));
    else if (mode == SAME)
        x = with_zeros(t, x, lw_extent_op(t, LW_TERM_FLOOR_DIVIDE, taps, two), reach);
    int last = lw_rank_of(t, x);
    int windows = lw_typed_flip(t, lw_typed_window(t, x, last - 1, taps), 1U << last);
    filter = lw_typed_insert_axes(t, filter, 1U << (lw_rank_of(t, filter) - 1));
    lw_type type = lw_common_type(t, t->function, both, 2, false);
    int rank = lw_shape_broadcast(t, t->function, (int[]){windows, filter}, 2).rank;
    if (!lw_typed_ok(t))
        return 0;
    int sums =
        lw_typed_drop_axes(t, lw_typed_product(t, windows, filter, 1U << (rank - 1)), 1U << (rank - 1));
    return lw_is_narrow_float(type) ? lw_typed_promote(t, sums, type) : sums;
}
