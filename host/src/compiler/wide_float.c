#include "compiler/wide_float.h"

lw_wide_float lw_wide_normalize(lw_typed *t, int value, int exponent)
{
    const int args[3] = {value};
    int own = lw_typed_promote(t, lw_typed_op(t, LW_ID_frexp, args, 1), LW_I64);
    return (lw_wide_float){lw_typed_op(t, LW_ID_frexp, args, 0), lw_op(t, add, own, exponent)};
}

lw_wide_float lw_wide_add(lw_typed *t, lw_wide_float a, lw_wide_float b)
{
    int zero = lw_typed_integer(t, 0), top = lw_op(t, maximum, a.exponent, b.exponent);
    top = lw_op(t, where, lw_op(t, equal, b.fraction, zero), a.exponent, top);
    top = lw_op(t, where, lw_op(t, equal, a.fraction, zero), b.exponent, top);
    return (lw_wide_float){lw_op(t, add, lw_op(t, ldexp, a.fraction, lw_op(t, subtract, a.exponent, top)),
                                 lw_op(t, ldexp, b.fraction, lw_op(t, subtract, b.exponent, top))),
                           top};
}

lw_wide_float lw_wide_multiply(lw_typed *t, lw_wide_float a, lw_wide_float b)
{
    return (lw_wide_float){lw_op(t, chain, a.fraction, b.fraction), lw_op(t, add, a.exponent, b.exponent)};
}

/* More levels than are needed change no result, so a prepared call may have fewer elements. */
int lw_count_levels(lw_typed *t, lw_extent count)
{
    int levels = 0;
    while (levels < 62 && (int64_t)1 << levels < lw_extent_example(t, count))
        levels++;
    lw_guard guard = {.a = count,
                      .b = lw_extent_constant(t, (int64_t)1 << levels),
                      .relation = LW_AT_MOST,
                      .format = "a product of %lld elements is larger than the prepared one",
                      .shown = {count}};
    lw_typed_require(t, guard);
    guard.a = lw_extent_constant(t, ((int64_t)1 << levels) / 2 - (levels == 0));
    guard.b = count;
    guard.relation = LW_BELOW;
    guard.is_preference = true;
    lw_typed_require(t, guard);
    return levels;
}
