/* What each op should give, worked out without the library. A new op takes one row of reference_functions.c
 * if it has an error bound, or one case of reference_exact.c if its result is fixed to the bit. */
#pragma once
#include "accuracy/elements.h"
#include "base/op_table.h"
#include <mpfr.h>

typedef int unary_mpfr(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding);
typedef int binary_mpfr(mpfr_ptr y, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t rounding);

typedef struct function_reference {
    unary_mpfr *unary;
    double (*libm)(double); /* the same in double precision, to screen the types up to f32 */
    binary_mpfr *binary;
    /* For a stated bound: a result below this term is measured in the term's ULPs, against `bound`. */
    double (*cancelling_term)(double a, double b);
    double bound;
} function_reference;

/* The function that gives result `index` of an op; null if the op has no row. */
const function_reference *reference_function(int op, int index);

/* Each of these is false if the op has no case. Truth values and exponents pass as numbers. */
bool exact_float_result(int op, lw_type type, const double x[3], double y[2]);
bool exact_integer_result(int op, lw_type type, const wide_int x[3], wide_int *y);

/* exact_float_result for an array of f32 arguments of a one-argument op. */
void exact_f32_results(int op, size_t n, const float *x, double *first, double *second);

/* Rounds once to a float type. `y` has two bits more than the type at least, and was rounded towards zero
 * with the ternary value `inexact`. */
double round_truncated(lw_type type, mpfr_ptr y, int inexact);
