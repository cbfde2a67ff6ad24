/* The measurement itself: it gives the errors that are known by hand, and finds faults that are planted. */
#include "accuracy/every_f32.h"
#include "support/suite.h"
#include <math.h>

static const struct known_error {
    int op;
    lw_type type;
    double x, result, error;
} known_errors[] = {
    {LW_ID_cbrt, LW_F32, 27, 3 + 0x1p-22, 1},
    {LW_ID_cbrt, LW_F64, 27, 3 - 0x1p-50, 2},
    {LW_ID_cbrt, LW_F16, 27, 3 + 0x1p-9, 1},
    {LW_ID_cbrt, LW_BF16, 27, 3 + 0x1p-6, 1},
    /* A power of two has the ULP of the numbers below it. */
    {LW_ID_exp2, LW_F32, 1, 2 - 0x1p-23, 1},
    {LW_ID_exp2, LW_F32, 1, 2 + 0x1p-22, 2},
    {LW_ID_exp2, LW_F32, -150, 0, 0.5},
    {LW_ID_exp2, LW_F32, -140, 0x1p-140 + 0x1p-149, 1},
    {LW_ID_exp2, LW_F64, -1076, 0x1p-1074, 0.75},
    {LW_ID_exp2, LW_F32, 128, INFINITY, 0},
    {LW_ID_exp2, LW_F32, 128, 0x1.fffffep127, 1},
    {LW_ID_exp2, LW_F32, 127, INFINITY, 0x1p24},
    {LW_ID_exp2, LW_F32, INFINITY, 0x1.fffffep127, INFINITY},
    {LW_ID_exp2, LW_F32, -200, -0.0, INFINITY},
    {LW_ID_sin, LW_F64, -0.0, 0, INFINITY},
    {LW_ID_sin, LW_F32, 1, NAN, INFINITY},
    {LW_ID_log, LW_F32, -1, 0, INFINITY},
    {LW_ID_log, LW_F32, -1, NAN, 0},
    {LW_ID_sqrt, LW_F32, 4, 2 - 0x1p-23, INFINITY},
};

START_TEST(errors_are_measured_as_defined)
{
    const struct known_error *known = &known_errors[_i];
    subject s = {.row = lw_public_op(known->op), .type = known->type};
    trial t = {{bits_of(s.type, known->x)}, {bits_of(s.type, known->result)}};
    ck_assert_msg(error_of(&s, &t) == known->error, "%g: %s", error_of(&s, &t), trial_text(&s, &t).chars);
}
END_TEST

/* Bits to flip in the result at one input. */
static const struct fault {
    int op;
    float x;
    uint32_t flipped;
} faults[] = {
    {LW_ID_exp, 1.2345f, 2},       {LW_ID_exp, -100.3f, 2},  {LW_ID_exp, -300.3f, 0x80000000U},
    {LW_ID_exp, 300.3f, 0xffffff}, {LW_ID_log, -1.2345f, 1}, {LW_ID_log, -1.2345f, 0x80000000U},
    {LW_ID_log, 1.00001f, 2},      {LW_ID_sin, 3e38f, 2},    {LW_ID_sin, 1e-41f, 2},
    {LW_ID_asin, 0.99999f, 2},     {LW_ID_sqrt, 1.2345f, 1}, {LW_ID_isnan, 1.2345f, 1},
};
static const struct fault *planted;

static void faulty_loop(size_t n, const void *a, const void *b, const void *c, void *y, void *z)
{
    lw_best_isa()->loops->op[planted->op][LW_LANE_F32](n, a, b, c, y, z);
    for (size_t i = 0; i < n; i++)
        if (((const float *)a)[i] == planted->x)
            ((uint32_t *)y)[i] ^= planted->flipped;
}

START_TEST(one_wrong_result_among_many_is_found)
{
    static lw_loops loops;
    planted = &faults[_i];
    loops = *lw_best_isa()->loops;
    loops.op[planted->op][LW_LANE_F32] = faulty_loop;
    subject s = {lw_public_op(planted->op), LW_F32, &(lw_isa){.name = "faulty", .loops = &loops}};
    uint32_t bits = (uint32_t)bits_of(LW_F32, planted->x);

    verdict screened = {0}, sampled = {0};
    judge_every_f32(&s, bits - 5000, bits + 5000, &screened);
    trial trials[] = {{.in = {bits - 1}}, {.in = {bits}}, {.in = {bits + 1}}};
    judge_trials(&s, 3, trials, &sampled);
    ck_assert(screened.error > bound_of(&s) || screened.error == 1);
    ck_assert_uint_eq(screened.worst.in[0], bits);
    ck_assert_uint_eq(screened.count, 10001);
    ck_assert(sampled.error == screened.error);
    ck_assert_uint_eq(sampled.worst.in[0], bits);
}
END_TEST

START_TEST(the_screen_finds_the_worst_error_that_mpfr_finds)
{
    subject s = {lw_public_op(_i), LW_F32, lw_best_isa()};
    if (!s.row || s.row->info.input_count > 1 || bound_of(&s) == 0)
        return;
    const double starts[] = {1e-40, 0.01, -0.7, 1, -9, 80, 1e20};
    for (size_t k = 0; k < sizeof starts / sizeof *starts; k++) {
        enum { COUNT = 256 };
        uint32_t first = (uint32_t)bits_of(LW_F32, starts[k]);
        verdict screened = {0}, measured = {0};
        trial trials[COUNT];
        for (uint32_t i = 0; i < COUNT; i++)
            trials[i] = (trial){.in = {first + i}};
        run_trials(&s, COUNT, trials);
        for (int i = 0; i < COUNT; i++)
            weigh(&s, &trials[i], &measured);
        judge_every_f32(&s, first, first + COUNT - 1, &screened);
        ck_assert_msg(fabs(screened.error - measured.error) < 1e-4, "%g, not %g: %s", screened.error,
                      measured.error, trial_text(&s, &measured.worst).chars);
    }
}
END_TEST

static double defining_formula(int op, double x)
{
    switch (op) {
    case LW_ID_sigmoid:
        return (1 + tanh(x / 2)) / 2;
    case LW_ID_silu:
        return x * (1 + tanh(x / 2)) / 2;
    case LW_ID_softplus:
        return log(1 + exp(x));
    case LW_ID_gelu:
        return x / 2 * (1 + erf(x / sqrt(2)));
    default:
        return x / 2 * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
    }
}

/* Their references are rearranged so as not to cancel. Where nothing cancels, the definition must agree. */
START_TEST(the_activations_references_meet_their_definitions)
{
    MPFR_DECL_INIT(y, 53);
    for (int eighths = -16; eighths <= 40; eighths++) {
        double x = eighths / 8.0;
        mpfr_set_d(y, x, MPFR_RNDN);
        MPFR_DECL_INIT(exact, 64);
        reference_function(_i, 0)->unary(exact, y, MPFR_RNDN);
        ck_assert_double_eq_tol(mpfr_get_d(exact, MPFR_RNDN), defining_formula(_i, x), 1e-14);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("judge");
    TCase *judge = add_case(suite, "judge");
    tcase_add_loop_test(judge, errors_are_measured_as_defined, 0, sizeof known_errors / sizeof *known_errors);
    tcase_add_loop_test(judge, one_wrong_result_among_many_is_found, 0, sizeof faults / sizeof *faults);
    tcase_add_loop_test(judge, the_screen_finds_the_worst_error_that_mpfr_finds, 1, LW_ID_sum);
    tcase_add_loop_test(judge, the_activations_references_meet_their_definitions, LW_ID_sigmoid,
                        LW_ID_gelu_tanh + 1);
    return suite;
}
