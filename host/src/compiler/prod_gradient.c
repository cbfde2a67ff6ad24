/* The derivatives of prod, of every order, with no division and no overflow on the way.
 *
 * The first is the product of each element's others. It comes from a tree: pad with ones to a power of two,
 * multiply the halves until one is left, and go back down, multiplying each node's others by its sibling.
 * Exponents are kept apart from the fractions, so only the last step can leave the range.
 *
 * A derivative of that along directions v1 .. vk is the same tree over x + v1 e1 + ... + vk ek, where each e
 * squares to zero. It is symmetric, so its own gradient is one more of its kind, and no gradient ever passes
 * through the tree. */
#include "compiler/gradient.h"
#include "compiler/wide_float.h"
#include <stdlib.h>

enum { MOST_DIRECTIONS = LW_MAX_ARGUMENTS - 2, ZERO = -1 };

/* A coefficient for each set of the e's. Its fraction is ZERO if it is known to be. */
typedef struct jet {
    lw_wide_float part[1 << MOST_DIRECTIONS];
} jet;

/* `whole` is the set of all the e's. */
static void multiply(lw_typed *t, const jet *a, const jet *b, unsigned whole, jet *product)
{
    for (unsigned set = 0; set <= whole; set++) {
        lw_wide_float sum = {ZERO, 0};
        for (unsigned own = 0; own <= set; own++) {
            lw_wide_float x = a->part[own], y = b->part[set ^ own];
            if (own & ~set || x.fraction == ZERO || y.fraction == ZERO)
                continue;
            lw_wide_float term = lw_wide_multiply(t, x, y);
            sum = sum.fraction == ZERO ? term : lw_wide_add(t, sum, term);
        }
        product->part[set] = sum.fraction == ZERO ? sum : lw_wide_normalize(t, sum.fraction, sum.exponent);
    }
}

typedef enum view { FIRST_HALF, SECOND_HALF, SIBLINGS, FOR_BOTH_HALVES, JOINED } view;

/* `halves` is the shape of a level with its last axis split in two. */
static int view_of(lw_typed *t, int value, view kind, lw_shape halves)
{
    int axis = halves.rank - 2;
    if (kind == FOR_BOTH_HALVES)
        return lw_rank_of(t, value) ? lw_typed_insert_axes(t, value, 1U << axis) : value;
    if (kind == JOINED) {
        lw_shape joined = halves;
        joined.extent[axis] = lw_shape_count(t, halves, 3U << axis);
        joined.extent[--joined.rank] = LW_ZERO;
        return lw_typed_reshape(t, value, joined);
    }
    value = lw_typed_reshape(t, value, halves);
    if (kind == SIBLINGS)
        return lw_typed_flip(t, value, 1U << axis);
    return lw_typed_drop_axes(
        t, lw_typed_narrow(t, value, axis, kind == FIRST_HALF ? LW_ZERO : LW_ONE, LW_ONE), 1U << axis);
}

static void view_all(lw_typed *t, const jet *x, unsigned whole, view kind, lw_shape halves, jet *result)
{
    for (unsigned set = 0; set <= whole; set++) {
        lw_wide_float part = x->part[set];
        if (part.fraction != ZERO)
            part = (lw_wide_float){view_of(t, part.fraction, kind, halves),
                                   view_of(t, part.exponent, kind, halves)};
        result->part[set] = part;
    }
}

/* Turns `x`, whose last axis has 2^levels elements, into the product of each one's others. */
static void replace_by_others(lw_typed *t, jet *x, unsigned whole, int levels)
{
    if (levels == 0 || !lw_typed_ok(t)) {
        lw_type type = lw_type_of(t, x->part[0].fraction);
        x->part[0] = (lw_wide_float){lw_typed_constant_of(t, 1, type), lw_typed_constant_of(t, 0, LW_I64)};
        for (unsigned set = 1; set <= whole; set++)
            x->part[set].fraction = ZERO;
        return;
    }
    lw_shape halves = lw_shape_of(t, x->part[0].fraction);
    halves.extent[halves.rank - 1] = lw_extent_constant(t, 2);
    lw_shape_append(t, &halves, lw_extent_constant(t, (int64_t)1 << (levels - 1)));
    jet *work = lw_typed_allocate(t, 3, sizeof *work), *parents = work + 2;
    if (!work)
        return;
    view_all(t, x, whole, FIRST_HALF, halves, &work[0]);
    view_all(t, x, whole, SECOND_HALF, halves, &work[1]);
    multiply(t, &work[0], &work[1], whole, parents);
    replace_by_others(t, parents, whole, levels - 1);
    view_all(t, parents, whole, FOR_BOTH_HALVES, halves, &work[0]);
    view_all(t, x, whole, SIBLINGS, halves, &work[1]);
    multiply(t, &work[0], &work[1], whole, x);
    view_all(t, x, whole, JOINED, halves, x);
    free(work);
}

static int evaluate(lw_typed *t, const int *args, int count, unsigned axes)
{
    lw_shape moved = lw_shape_of(t, lw_typed_move_last(t, args[0], axes, false)), rows = moved;
    lw_extent length = lw_shape_count(t, lw_shape_of(t, args[0]), axes);
    for (int left = __builtin_popcount(axes); left > 0 && rows.rank > 0; left--)
        rows.extent[--rows.rank] = LW_ZERO;
    lw_shape_append(t, &rows, length);
    int levels = lw_count_levels(t, length), last = rows.rank - 1;
    lw_shape padded = rows;
    padded.extent[last] = lw_extent_constant(t, (int64_t)1 << levels);

    unsigned whole = lw_all_axes(count - 1);
    jet x;
    for (unsigned set = 0; set <= whole; set++)
        x.part[set] = (lw_wide_float){ZERO, 0};
    for (int i = 0; i < count; i++) {
        int row = lw_typed_reshape(t, lw_typed_move_last(t, args[i], axes, false), rows);
        x.part[(1U << i) / 2] =
            lw_wide_normalize(t, lw_typed_extend(t, row, padded, i == 0), lw_typed_integer(t, 0));
    }
    replace_by_others(t, &x, whole, levels);
    lw_wide_float wide = x.part[whole];
    int others = wide.fraction == ZERO ? lw_typed_constant_of(t, 0, lw_type_of(t, args[0]))
                                       : lw_op(t, ldexp, wide.fraction, wide.exponent);
    others = lw_typed_narrow(t, lw_typed_broadcast(t, others, padded), last, LW_ZERO, length);
    return lw_typed_move_last(t, lw_typed_reshape(t, others, moved), axes, true);
}

int lw_product_of_others(lw_typed *t, const int *args, int count, unsigned axes)
{
    lw_value others = lw_typed_derive(t, LW_VALUE_MARK, evaluate(t, args, count, axes));
    others.variant = LW_MARK_OTHERS;
    others.axes = (uint8_t)axes;
    for (int i = 0; i < count; i++)
        others.arg[others.arg_count++] = args[i];
    return lw_typed_add(t, others);
}

int lw_others_gradient(lw_typed *t, int index, int operand, int gradient)
{
    lw_value others = *lw_value_at(t, index);
    int place = operand == 1 ? others.arg_count++ : operand;
    if (place == LW_MAX_ARGUMENTS)
        return lw_typed_fail(t, LW_ERR_UNSUPPORTED,
                             "a derivative of prod has a higher order than the limit of %d",
                             MOST_DIRECTIONS + 1);
    others.arg[place] = lw_typed_broadcast_like(t, gradient, index);
    return lw_product_of_others(t, others.arg + 1, others.arg_count - 1, others.axes);
}
