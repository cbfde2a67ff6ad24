/* Many draws have the distribution that they should. The keys are fixed, so each outcome is too. */
#include "../programs/fixture.h"
#include <math.h>
#include <stdlib.h>

enum { BINS = 64, CHUNK = 1 << 20 };

/* In standard deviations. A right generator is further out once in a million trials. */
#define FAR 5.0

static double number(const char *text, int64_t n)
{
    lw_array result = evaluate(cpu, text, INPUTS({"n", lw_scalar(LW_I64, &n)}));
    double value = element_at(&result, 0);
    lw_array_free(&result);
    return value;
}

/* Each gives fractions of `n` draws from key k, which should fill [0, 1) evenly. */
static const char *const fractions[] = {
    "random_bits(k, n) / 2**32",
    "random_bits(k, n) % 64 / 64",
    "uniform(k, n)",
    "uniform(k, n, f16)",
    "uniform(k, n, bf16)",
    "uniform(k, n, f64) * 2**46 % 1",
    "erfc(f64(normal(k, n)) / sqrt(2)) / 2",
    "erfc(normal(k, n, f64) / sqrt(2)) / 2",
    "(randint(k, n, -5, 187) + 5) // 3 / 64",
    "u = uniform(k, (n, 2)); (f64(floor(8 * u[:, 0])) + u[:, 1]) / 8",
    "(f64(floor(8 * uniform(k, n))) + uniform(k + 1000, n)) / 8",
    "u = uniform(fold_in(k, arange(n + 1))); (f64(floor(8 * u[1:])) + u[:-1]) / 8",
};

START_TEST(a_histogram_is_as_even_as_chance_makes_it)
{
    int64_t counts[BINS] = {0}, chunks = full_mode() ? 64 : 1, n = CHUNK;
    for (int64_t k = 0; k < chunks; k++) {
        lw_array drawn =
            evaluate(cpu, fractions[_i], INPUTS({"k", lw_scalar(LW_I64, &k)}, {"n", lw_scalar(LW_I64, &n)}));
        for (int64_t i = 0; i < n; i++) {
            double fraction = element_at(&drawn, i);
            if (!(fraction >= 0 && fraction < 1))
                ck_abort_msg("%s gave %g", fractions[_i], fraction);
            counts[(int)(fraction * BINS)]++;
        }
        lw_array_free(&drawn);
    }
    double expected = (double)(chunks * n) / BINS, chi_square = 0;
    for (int bin = 0; bin < BINS; bin++)
        chi_square += pow((double)counts[bin] - expected, 2) / expected;
    ck_assert_msg(fabs(chi_square - (BINS - 1)) < FAR * sqrt(2 * (BINS - 1)), "%s: chi-square is %g",
                  fractions[_i], chi_square);
}
END_TEST

static void assert_share(const char *event, double probability)
{
    int64_t n = (int64_t)1 << (full_mode() ? 32 : 23);
    char *text = formatted("count_nonzero(%s)", event);
    double count = number(text, n), expected = (double)n * probability;
    ck_assert_msg(fabs(count - expected) < FAR * sqrt(expected * (1 - probability)),
                  "%s: %.0f times, not %.1f", event, count, expected);
    free(text);
}

START_TEST(both_tails_of_the_normal_have_their_weight)
{
    double reach = full_mode() ? 5.5 : 4;
    char *above = formatted("normal(11, n, %s) > %g", _i ? "f64" : "f32", reach);
    char *below = formatted("normal(11, n, %s) < -%g", _i ? "f64" : "f32", reach);
    assert_share(above, erfc(reach / sqrt(2)) / 2);
    assert_share(below, erfc(reach / sqrt(2)) / 2);
    free(above), free(below);
}
END_TEST

/* With too few random bits, a product gives half of these draws to one residue, and a remainder gives half to
 * the lowest third. */
START_TEST(randint_has_no_bias_where_a_short_cut_has_most)
{
    assert_share("randint(12, n, 0, 3 << 30) % 3 == 0", 1.0 / 3);
    assert_share("randint(12, n, 0, 3 << 30) < 1 << 30", 1.0 / 3);
    assert_share("randint(12, n, 0, 3 << 62) % 3 == 0", 1.0 / 3);
    assert_share("randint(12, n, 0, 3 << 62) < 1 << 62", 1.0 / 3);
}
END_TEST

START_TEST(a_fraction_stays_below_one_in_any_output)
{
    static const char *const texts[] = {"uniform(k, 1 << 16, f16)", "uniform(k, 1 << 16, bf16)",
                                        "uniform(k, 1 << 16)", "flip(uniform(k, 1 << 16, f64))"};
    static float stored[1 << 16];
    for (size_t i = 0; i < LENGTH(texts); i++) {
        lw_program *program;
        assert_ok(lw_program_compile(cpu, texts[i], &program));
        for (lw_type type = LW_F16; type <= LW_F32; type++) {
            lw_binding output = {"out", lw_array_1d(type, stored, LENGTH(stored))};
            assert_ok(
                lw_program_run(program, INPUTS({"k", lw_scalar(LW_U64, &(uint64_t){13})}), &output, 1, NULL));
            assert_gives(cpu, "(max(out) < 1) & (max(out) > 0.99)", &output, 1, "bool () 1");
        }
        lw_program_release(program);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("random distributions");
    TCase *tests = add_case_on_cpu(suite, "distributions");
    tcase_add_loop_test(tests, a_histogram_is_as_even_as_chance_makes_it, 0, LENGTH(fractions));
    tcase_add_loop_test(tests, both_tails_of_the_normal_have_their_weight, 0, 2);
    tcase_add_test(tests, randint_has_no_bias_where_a_short_cut_has_most);
    tcase_add_test(tests, a_fraction_stays_below_one_in_any_output);
    return suite;
}
