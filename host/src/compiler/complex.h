/* Complex values, as pairs of real ones.
 *
 * The parts of an LW_VALUE_COMPLEX are two float literals, or two arrays of one shape and one type: f32, f64
 * or none yet. Only the functions here take such a pair, and they make everything of it from real values. So
 * placement, gradients and the backends never see one. */
#pragma once
#include "compiler/build.h"

enum { LW_REAL, LW_IMAGINARY };

static inline bool lw_has_complex(const lw_typed *t, int value) { return lw_value_at(t, value)->has_complex; }

static inline bool lw_any_has_complex(const lw_typed *t, const int *values, int count)
{
    bool found = false;
    for (int i = 0; i < count; i++)
        found |= lw_has_complex(t, values[i]); /* NOLINT(*.CallAndMessage): no op has more than three */
    return found;
}

/* ---- complex.c ---- */

/* Of real operands, which are promoted and broadcast together. */
int lw_typed_complex(lw_typed *t, int real, int imaginary);

/* Of any operand, complex or not; or of a type. That of a tuple is the tuple of its items' parts. */
int lw_typed_part(lw_typed *t, int value, int part);

/* lw_typed_operand, for a value that may be complex. The second makes it so. */
int lw_any_operand(lw_typed *t, int value);
int lw_complex_operand(lw_typed *t, int value);

/* An explicit cast, from or to a complex type. */
int lw_complex_cast(lw_typed *t, int value, lw_type type);

/* These fail, and say that the function takes no complex value, or that a real type cannot hold one. */
int lw_refuse_complex(lw_typed *t);
int lw_refuse_to_drop_imaginary(lw_typed *t, lw_type type);

/* ---- complex_ops.c ---- */

/* An op with a complex argument. */
int lw_complex_op(lw_typed *t, int op, const int *args);

/* These take an LW_MARK_COMPLEX_OP. The first builds it again, now that its arguments have a type. The second
 * gives its derivative by one of them. */
int lw_settle_complex_op(lw_typed *t, const lw_value *mark);
int lw_complex_partial(lw_typed *t, const lw_value *mark, int operand);

/* ---- complex_functions.c: calls with a complex argument ---- */

int lw_complex_call(lw_typed *t, lw_function function, const int *args, int count);
int lw_complex_reduction(lw_typed *t, int op, const int *args, bool takes_type);

/* ---- complex_prod.c ---- */

/* The axes become ones. */
int lw_complex_prod(lw_typed *t, int z, unsigned axes);
int lw_complex_cumulative_prod(lw_typed *t, int z, int axis, bool includes_initial);
