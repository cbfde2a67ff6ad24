/* Walks a graph and builds its typed values, typing only what is needed. */
#pragma once
#include "compiler/typed.h"

/* The value of each of the request's outputs, before it is cast. It may be a literal, an extent
 * or untyped. */
void lw_infer_outputs(lw_typed *t, int *values);

/* A builtin or a formula of functions.def, with a real argument for each parameter. */
int lw_infer_call(lw_typed *t, lw_function function, const int *args);

enum {
    LW_COMPLEX_OP_KEYS = LW_OP_ID_LIMIT,
    LW_COMPLEX_DERIVATIVE_KEYS = LW_COMPLEX_OP_KEYS + LW_FIRST_INTERNAL_OP,
    LW_FUNCTION_KEYS = LW_COMPLEX_DERIVATIVE_KEYS + LW_FIRST_INTERNAL_OP
};

/* A program in the library's own source, which stands for a function or a derivative. */
typedef struct lw_formula {
    int key; /* an op's id, or one of the keys above plus an id */
    const char *text;
    int (*input)(lw_typed *t, const void *context, const char *name);
    const void *context;
} lw_formula;

/* The value of one of its names, or -1 if it assigns none such. Null means the last. */
int lw_infer_formula(lw_typed *t, const lw_formula *formula, const char *name);

void lw_formulas_free(struct lw_formulas *formulas);
