/* Products of many complex factors. A backend's reductions and scans take one real value at a time, so these
 * multiply neighbours in pairs, a level at a time, in elementwise ops. Those bring their own gradients.
 *
 * A level that is not needed multiplies nothing, so one schedule serves every shorter row. */
#include "compiler/complex.h"
#include "compiler/wide_float.h"

static int slice(lw_typed *t, int z, lw_section section)
{
    int real = lw_typed_slice(t, lw_typed_part(t, z, LW_REAL), section);
    return lw_typed_complex(t, real, lw_typed_slice(t, lw_typed_part(t, z, LW_IMAGINARY), section));
}

static int update(lw_typed *t, int z, lw_section section, int values, bool was_empty)
{
    int parts[2];
    for (int part = 0; part < 2; part++)
        parts[part] =
            lw_typed_update(t, lw_typed_part(t, z, part), section, lw_typed_part(t, values, part), was_empty);
    return lw_typed_complex(t, parts[0], parts[1]);
}

static lw_type part_type(lw_typed *t, int z) { return lw_type_of(t, lw_typed_part(t, z, LW_REAL)); }

static int ones(lw_typed *t, lw_type type, lw_shape shape)
{
    return lw_complex_operand(t, lw_typed_broadcast(t, lw_typed_constant_of(t, 1, type), shape));
}

static lw_section every_second(lw_typed *t, int z, int axis, int start, lw_extent count)
{
    lw_section section = lw_section_along(lw_shape_of(t, z), axis, lw_extent_constant(t, start), count);
    section.step[axis] = lw_extent_constant(t, 2);
    return section;
}

static lw_extent by_two(lw_typed *t, lw_term_kind kind, lw_extent count)
{
    return lw_extent_op(t, kind, count, lw_extent_constant(t, 2));
}

static int products_of_pairs(lw_typed *t, int z, int axis)
{
    lw_extent pairs = by_two(t, LW_TERM_FLOOR_DIVIDE, lw_shape_of(t, z).extent[axis]);
    int first = slice(t, z, every_second(t, z, axis, 0, pairs));
    return lw_op(t, multiply, first, slice(t, z, every_second(t, z, axis, 1, pairs)));
}

/* A last factor with no neighbour goes up as it is: times 1, an infinity would become NaN. */
static int next_level(lw_typed *t, int z, int axis)
{
    lw_shape shape = lw_shape_of(t, z);
    lw_extent count = shape.extent[axis], pairs = by_two(t, LW_TERM_FLOOR_DIVIDE, count),
              odd = by_two(t, LW_TERM_REMAINDER, count);
    int last = slice(t, z, lw_section_along(shape, axis, lw_extent_subtract(t, count, odd), odd));
    int products = products_of_pairs(t, z, axis);
    shape.extent[axis] = by_two(t, LW_TERM_CEIL_DIVIDE, count);
    int empty = lw_typed_empty(t, part_type(t, z), shape), level = lw_typed_complex(t, empty, empty);
    level = update(t, level, lw_section_along(shape, axis, LW_ZERO, pairs), products, true);
    return update(t, level, lw_section_along(shape, axis, pairs, odd), last, true);
}

int lw_complex_prod(lw_typed *t, int z, unsigned axes)
{
    lw_shape result = lw_shape_with_ones(lw_shape_of(t, z), axes);
    int count = __builtin_popcount(axes), axis = result.rank - count, parts[2];
    if (count == 0 || !lw_typed_ok(t))
        return z;
    for (int part = 0; part < 2; part++)
        parts[part] =
            lw_typed_join_axes(t, lw_typed_move_last(t, lw_typed_part(t, z, part), axes, false), axis, count);
    z = lw_typed_complex(t, parts[0], parts[1]);
    for (int levels = lw_count_levels(t, lw_shape_of(t, z).extent[axis]); levels > 0; levels--)
        z = next_level(t, z, axis);
    /* An empty row leaves the 1. */
    lw_shape rows = lw_shape_of(t, z);
    z = update(t, ones(t, part_type(t, z), lw_shape_with_ones(rows, 1U << axis)), lw_whole(rows), z, false);
    int real = lw_typed_reshape(t, lw_typed_part(t, z, LW_REAL), result);
    return lw_typed_complex(t, real, lw_typed_reshape(t, lw_typed_part(t, z, LW_IMAGINARY), result));
}

/* The results at odd places are those of the pairs. Each other is the one before it, times its own factor. */
static int scan(lw_typed *t, int z, int axis, int levels)
{
    if (levels == 0 || !lw_typed_ok(t))
        return z;
    lw_extent count = lw_shape_of(t, z).extent[axis];
    lw_extent others =
        by_two(t, LW_TERM_FLOOR_DIVIDE, lw_extent_max(t, lw_extent_subtract(t, count, LW_ONE), LW_ZERO));
    lw_section odd = every_second(t, z, axis, 1, by_two(t, LW_TERM_FLOOR_DIVIDE, count)),
               later = every_second(t, z, axis, 2, others);
    int at_odd = scan(t, products_of_pairs(t, z, axis), axis, levels - 1);
    int before = slice(t, at_odd, lw_section_along(odd.shape, axis, LW_ZERO, others));
    int at_later = lw_op(t, multiply, before, slice(t, z, later));
    return update(t, update(t, z, odd, at_odd, false), later, at_later, false);
}

int lw_complex_cumulative_prod(lw_typed *t, int z, int axis, bool includes_initial)
{
    lw_shape shape = lw_shape_of(t, z);
    lw_extent count = shape.extent[axis];
    z = scan(t, z, axis, lw_count_levels(t, count));
    if (!includes_initial)
        return z;
    shape.extent[axis] = lw_extent_add(t, count, LW_ONE);
    return update(t, ones(t, part_type(t, z), shape), lw_section_along(shape, axis, LW_ONE, count), z, false);
}
