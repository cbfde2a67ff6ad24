/* The gradients of cumulative sums and products.
 *
 * That of a product's x[i] is y[i - 1] * r[i], where r[i] = g[i] + x[i + 1] * r[i + 1]. Dividing by x[i]
 * would be shorter, and wrong at zeros. The recurrence is solved for every second element first, in
 * elementwise ops, so it has gradients of its own. */
#include "compiler/gradient.h"
#include "compiler/wide_float.h"

static lw_section every_second(lw_typed *t, int value, int axis, int start, lw_extent count)
{
    lw_section section = lw_section_along(lw_shape_of(t, value), axis, lw_extent_constant(t, start), count);
    section.step[axis] = lw_extent_constant(t, 2);
    return section;
}

static lw_wide_float part_of(lw_typed *t, lw_wide_float x, lw_section section)
{
    return (lw_wide_float){lw_typed_slice(t, x.fraction, section), lw_typed_slice(t, x.exponent, section)};
}

static lw_wide_float with_part(lw_typed *t, lw_wide_float x, lw_section section, lw_wide_float part)
{
    return (lw_wide_float){lw_typed_update(t, x.fraction, section, part.fraction, false),
                           lw_typed_update(t, x.exponent, section, part.exponent, false)};
}

static lw_wide_float normalized(lw_typed *t, lw_wide_float x)
{
    return lw_wide_normalize(t, x.fraction, x.exponent);
}

static lw_wide_float advance(lw_typed *t, lw_wide_float a, lw_wide_float g, lw_section at,
                             lw_wide_float before)
{
    return normalized(t, lw_wide_add(t, part_of(t, g, at), lw_wide_multiply(t, part_of(t, a, at), before)));
}

/* r[k] = g[k] + a[k] * r[k - 1], from r[0] = g[0]. */
static lw_wide_float solve(lw_typed *t, lw_wide_float a, lw_wide_float g, int axis, int levels)
{
    if (levels == 0 || !lw_typed_ok(t))
        return g;
    lw_extent count = lw_shape_of(t, g.fraction).extent[axis], two = lw_extent_constant(t, 2);
    lw_extent pairs = lw_extent_op(t, LW_TERM_FLOOR_DIVIDE, count, two);
    lw_extent others =
        lw_extent_max(t, lw_extent_subtract(t, lw_extent_subtract(t, count, pairs), LW_ONE), LW_ZERO);
    lw_section even = every_second(t, g.fraction, axis, 0, pairs),
               odd = every_second(t, g.fraction, axis, 1, pairs);
    lw_section later = every_second(t, g.fraction, axis, 2, others);
    lw_wide_float both = normalized(t, lw_wide_multiply(t, part_of(t, a, odd), part_of(t, a, even)));
    lw_wide_float at_odd = solve(t, both, advance(t, a, g, odd, part_of(t, g, even)), axis, levels - 1);
    lw_wide_float before = part_of(t, at_odd, lw_section_along(odd.shape, axis, LW_ZERO, others));
    lw_wide_float at_later = advance(t, a, g, later, before);
    return with_part(t, with_part(t, g, odd, at_odd), later, at_later);
}

/* Each element's predecessor, and 1 for the first. */
static int predecessors(lw_typed *t, int x, int axis)
{
    lw_shape shape = lw_shape_of(t, x);
    lw_extent count = lw_extent_max(t, lw_extent_subtract(t, shape.extent[axis], LW_ONE), LW_ZERO);
    int ones = lw_typed_broadcast(t, lw_typed_constant_of(t, 1, lw_type_of(t, x)), shape);
    return lw_typed_update(t, ones, lw_section_along(shape, axis, LW_ONE, count),
                           lw_typed_narrow(t, x, axis, LW_ZERO, count), false);
}

static lw_wide_float widened(lw_typed *t, int x) { return lw_wide_normalize(t, x, lw_typed_integer(t, 0)); }

int lw_scan_gradient(lw_typed *t, int index, int gradient)
{
    const lw_value scan = *lw_value_at(t, index);
    int axis = scan.variant;
    unsigned along = 1U << axis;
    gradient = lw_typed_flip(t, lw_typed_broadcast(t, gradient, scan.shape), along);
    if (scan.id == LW_ID_sum)
        return lw_typed_flip(t, lw_typed_scan(t, LW_ID_sum, gradient, axis), along);
    lw_wide_float factors = widened(t, predecessors(t, lw_typed_flip(t, scan.arg[0], along), axis));
    lw_wide_float r =
        solve(t, factors, widened(t, gradient), axis, lw_count_levels(t, scan.shape.extent[axis]));
    r = (lw_wide_float){lw_typed_flip(t, r.fraction, along), lw_typed_flip(t, r.exponent, along)};
    lw_wide_float product = lw_wide_multiply(t, r, widened(t, predecessors(t, index, axis)));
    return lw_op(t, ldexp, product.fraction, product.exponent);
}
