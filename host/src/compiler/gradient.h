/* Reverse-mode gradients, as more values of the typed graph. A gradient is held in its value's lane type, and
 * may be of any shape that broadcasts to its value's. */
#pragma once
#include "compiler/build.h"

enum { LW_NO_GRADIENT = -1 };

/* ---- gradient.c ---- */

typedef struct lw_gradient {
    int target;
    int value;       /* of the target's type and shape */
    bool is_reached; /* else it is zeros */
} lw_gradient;

/* The gradient of sum(y) by each target, in one backward pass. */
void lw_typed_gradients(lw_typed *t, int y, lw_gradient *gradients, int count);

/* ---- chain_rule.c ---- */

/* From a value to one of its operands, in the gradient of y. */
typedef struct lw_dependence {
    int y, value, operand;
} lw_dependence;

bool lw_passes_gradient(const lw_value *value, int operand);

/* The operand's gradient so far, `total`, with what the value's gradient adds to it. */
int lw_pull_back(lw_typed *t, lw_dependence along, int gradient, int total);

/* ---- view_gradient.c ---- */

/* Sums a gradient over the axes along which `operand` was broadcast to `result`. */
int lw_sum_back(lw_typed *t, int gradient, int result, int operand);

/* The gradient of a transposed, windowed or reshaped value's argument. */
int lw_undo_view(lw_typed *t, int view, int gradient);

/* ---- scan_gradient.c ---- */

int lw_scan_gradient(lw_typed *t, int scan, int gradient);

/* ---- transform.c ---- */

/* Turns the gradients of a transform's results into those of its arguments. One may be LW_NO_GRADIENT. */
void lw_transform_gradient(lw_typed *t, int transform, int gradients[2]);

/* ---- growth.c ---- */

/* Without marks. A sorted array is seen as the gather that it equals. */
int lw_origin_of(const lw_typed *t, int index);

bool lw_is_computed(const lw_typed *t, int index);
bool lw_may_overflow(const lw_typed *t, int index);

/* The derivatives of a steep value can be as large as the value. */
typedef enum lw_growth { LW_LINEAR, LW_POLYNOMIAL, LW_STEEP } lw_growth;
lw_growth lw_growth_of(const lw_typed *t, int value);
/* A constant so near 1 in size that, as a factor, it takes no value far out of range. */
bool lw_is_modest_constant(const lw_typed *t, int index);

/* ---- underflow.c ---- */

/* Where a zero of the value may be an underflow, as a bool array or literal. */
int lw_may_underflow(lw_typed *t, int value);

/* ---- prod_gradient.c ---- */

/* For each element of args[0], the product of the others along the axes; differentiated along each of the
 * further arguments, which have its shape. */
int lw_product_of_others(lw_typed *t, const int *args, int count, unsigned axes);

/* The gradient of one of those arguments, from the value that it gave. */
int lw_others_gradient(lw_typed *t, int others, int operand, int gradient);
