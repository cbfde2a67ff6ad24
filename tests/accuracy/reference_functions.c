/* The references of the ops that have an error bound. The formulas here neither cancel nor overflow. */
#include "accuracy/reference.h"
#include <math.h>

/* Enough to absorb the factor, below 2^11, by which exp and erfc magnify the error of an argument. */
enum { EXTRA_BITS = 16, MAX_BITS = 256 };
#define TEMPORARY(name, result)                                                      \
    MPFR_DECL_INIT(name, MAX_BITS);                                                  \
    mpfr_custom_init_set(name, MPFR_NAN_KIND, 0, mpfr_get_prec(result) + EXTRA_BITS, \
                         mpfr_custom_get_significand(name))

/* MPFR has +inf at -0, where 1 / sqrt(x) is -inf. */
static int exact_rsqrt(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return mpfr_zero_p(x) ? mpfr_ui_div(y, 1, x, rounding) : mpfr_rec_sqrt(y, x, rounding);
}

static int exact_sigmoid(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    TEMPORARY(t, y);
    mpfr_neg(t, x, rounding);
    mpfr_exp(t, t, rounding);
    mpfr_add_ui(t, t, 1, rounding);
    return mpfr_ui_div(y, 1, t, rounding);
}

/* x * gate, where the gate falls to 0 faster than x falls to -inf. */
static int gated(mpfr_ptr y, mpfr_srcptr x, mpfr_srcptr gate, mpfr_rnd_t rounding)
{
    return mpfr_zero_p(gate) ? mpfr_copysign(y, gate, x, rounding) : mpfr_mul(y, x, gate, rounding);
}

static int exact_silu(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    TEMPORARY(gate, y);
    exact_sigmoid(gate, x, rounding);
    return gated(y, x, gate, rounding);
}

static int exact_gelu(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    TEMPORARY(t, y);
    mpfr_sqrt_ui(t, 2, rounding);
    mpfr_div(t, x, t, rounding);
    mpfr_neg(t, t, rounding);
    mpfr_erfc(t, t, rounding);
    mpfr_div_2ui(t, t, 1, rounding);
    return gated(y, x, t, rounding);
}

/* (1 + tanh(u)) / 2 = sigmoid(2u). */
static int exact_gelu_tanh(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    TEMPORARY(t, y);
    TEMPORARY(scale, y);
    mpfr_const_pi(scale, rounding);
    mpfr_ui_div(scale, 8, scale, rounding);
    mpfr_sqrt(scale, scale, rounding);
    mpfr_sqr(t, x, rounding);
    mpfr_mul_ui(t, t, 44715, rounding);
    mpfr_div_ui(t, t, 1000000, rounding);
    mpfr_fma(t, t, x, x, rounding);
    mpfr_mul(scale, t, scale, rounding);
    exact_sigmoid(t, scale, rounding);
    return gated(y, x, t, rounding);
}

static int exact_logaddexp(mpfr_ptr y, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t rounding)
{
    if (mpfr_inf_p(a) && mpfr_equal_p(a, b))
        return mpfr_set(y, a, rounding);
    mpfr_srcptr high = mpfr_less_p(a, b) ? b : a, low = high == a ? b : a;
    TEMPORARY(t, y);
    mpfr_sub(t, low, high, rounding);
    mpfr_exp(t, t, rounding);
    mpfr_log1p(t, t, rounding);
    return mpfr_add(y, high, t, rounding);
}

static int exact_softplus(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    TEMPORARY(zero, y);
    mpfr_set_zero(zero, 1);
    return exact_logaddexp(y, x, zero, rounding);
}

static double libm_rsqrt(double x) { return 1 / sqrt(x); }
static double libm_sigmoid(double x) { return 1 / (1 + exp(-x)); }
static double libm_gated(double x, double gate) { return gate == 0 ? -0.0 : x * gate; }
static double libm_silu(double x) { return libm_gated(x, libm_sigmoid(x)); }
static double libm_softplus(double x) { return (x > 0 ? x : 0) + log1p(exp(-fabs(x))); }
static double logaddexp_term(double a, double b) { return log1p(exp(-fabs(a - b))); }
static double libm_gelu(double x) { return libm_gated(x, erfc(-x * M_SQRT1_2) / 2); }

static double libm_gelu_tanh(double x)
{
    return libm_gated(x, libm_sigmoid(sqrt(8 / M_PI) * (x + 0.044715 * x * x * x)));
}

#define STANDARD(name) [LW_ID_##name] = {.unary = mpfr_##name, .libm = (name)}
#define COMPOSED(name) [LW_ID_##name] = {.unary = exact_##name, .libm = libm_##name}

static const function_reference functions[LW_FIRST_INTERNAL_OP] = {
    STANDARD(exp),
    STANDARD(exp2),
    STANDARD(exp10),
    STANDARD(expm1),
    STANDARD(log),
    STANDARD(log2),
    STANDARD(log10),
    STANDARD(log1p),
    STANDARD(cbrt),
    STANDARD(sin),
    STANDARD(cos),
    STANDARD(tan),
    STANDARD(asin),
    STANDARD(acos),
    STANDARD(atan),
    STANDARD(sinh),
    STANDARD(cosh),
    STANDARD(tanh),
    STANDARD(asinh),
    STANDARD(acosh),
    STANDARD(atanh),
    STANDARD(erf),
    STANDARD(erfc),
    COMPOSED(rsqrt),
    COMPOSED(sigmoid),
    COMPOSED(silu),
    COMPOSED(softplus),
    COMPOSED(gelu),
    COMPOSED(gelu_tanh),
    [LW_ID_pow] = {.binary = mpfr_pow},
    [LW_ID_hypot] = {.binary = mpfr_hypot},
    [LW_ID_atan2] = {.binary = mpfr_atan2},
    [LW_ID_logaddexp] = {.binary = exact_logaddexp, .cancelling_term = logaddexp_term, .bound = 3},
};

const function_reference *reference_function(int op, int index)
{
    if (op == LW_ID_sincos)
        op = index == 0 ? LW_ID_sin : LW_ID_cos;
    return functions[op].unary || functions[op].binary ? &functions[op] : NULL;
}
