/* What the circular functions and the roots promise beyond their error bound, bit for bit. */
#include "cpu/plain.h"
#include "support/random.h"
#include "support/suite.h"
#include <math.h>

enum { COUNT = 4099 };

/* Each test works in f64 and runs once per type. f32 operands are rounded on the way in. */
static const lw_type types[] = {LW_F32, LW_F64};
static double a[COUNT], b[COUNT], got[2][COUNT], expected[2][COUNT];

static void map(int op, lw_type type, const double *x, const double *y, double results[2][COUNT])
{
    static double in[2][COUNT], out[2][COUNT];
    const lw_isa *isa = lw_best_isa();
    lw_plain_cast(isa, LW_F64, type, COUNT, x, in[0]);
    lw_plain_cast(isa, LW_F64, type, COUNT, y, in[1]);
    lw_plain_map(isa, op, type, COUNT, (const void *[3]){in[0], in[1]}, (void *[2]){out[0], out[1]});
    for (int i = 0; i < 2; i++)
        lw_plain_cast(isa, type, LW_F64, COUNT, out[i], results[i]);
}

static void assert_same(const double *x, const double *y)
{
    for (int i = 0; i < COUNT; i++)
        if (x[i] != y[i] || !signbit(x[i]) != !signbit(y[i]))
            ck_abort_msg("at %a, %a: %a is not %a", a[i], b[i], x[i], y[i]);
}

/* Exponents rise along the array, so that whole vectors take each path. */
static void fill_rising(double *x, int lowest, int highest, uint64_t seed)
{
    for (int i = 0; i < COUNT; i++)
        x[i] = ldexp(random_between(&seed, -1, 1), lowest + (highest - lowest) * i / COUNT);
}

START_TEST(sincos_gives_the_bits_of_sin_and_cos)
{
    fill_rising(a, -30, 100, 1);
    map(LW_OP_SINCOS, types[_i], a, a, got);
    map(LW_OP_SIN, types[_i], a, a, expected);
    assert_same(got[0], expected[0]);
    map(LW_OP_COS, types[_i], a, a, expected);
    assert_same(got[1], expected[0]);
}
END_TEST

START_TEST(negating_the_argument_changes_at_most_the_sign)
{
    static const struct {
        int op, highest;
        double parity;
    } cases[] = {{LW_OP_SIN, 100, -1}, {LW_OP_COS, 100, 1},   {LW_OP_TAN, 100, -1},
                 {LW_OP_ASIN, 1, -1},  {LW_OP_ATAN, 100, -1}, {LW_OP_CBRT, 100, -1}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        fill_rising(a, -30, cases[k].highest, 2);
        for (int i = 0; i < COUNT; i++)
            b[i] = -a[i];
        map(cases[k].op, types[_i], a, a, expected);
        map(cases[k].op, types[_i], b, b, got);
        for (int i = 0; i < COUNT; i++)
            expected[0][i] *= cases[k].parity;
        assert_same(got[0], expected[0]);
    }
}
END_TEST

START_TEST(hypot_ignores_the_order_of_its_sides)
{
    fill_rising(a, -140, 126, 3);
    fill_rising(b, -140, 126, 4);
    map(LW_OP_HYPOT, types[_i], a, b, expected);
    map(LW_OP_HYPOT, types[_i], b, a, got);
    assert_same(got[0], expected[0]);
}
END_TEST

START_TEST(the_root_of_a_cube_is_exact)
{
    for (int i = 0; i < COUNT; i++) {
        expected[0][i] = ldexp(i % 511 - 255, -49 + 83 * i / COUNT);
        a[i] = expected[0][i] * expected[0][i] * expected[0][i];
    }
    map(LW_OP_CBRT, types[_i], a, a, got);
    assert_same(got[0], expected[0]);
}
END_TEST

START_TEST(a_pythagorean_triple_is_exact)
{
    uint64_t seed = 5;
    int limit = types[_i] == LW_F32 ? 2896 : 1 << 26; /* m^2 + n^2 fits the significand */
    for (int i = 0; i < COUNT; i++) {
        double m = random_below(&seed, limit), n = random_below(&seed, limit);
        double scale = ldexp(1, -149 + 252 * i / COUNT);
        a[i] = (m * m - n * n) * scale;
        b[i] = 2 * m * n * scale;
        expected[0][i] = (m * m + n * n) * scale;
    }
    map(LW_OP_HYPOT, types[_i], a, b, got);
    assert_same(got[0], expected[0]);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("identities");
    TCase *tests = add_case(suite, "circular functions and roots");
    tcase_add_loop_test(tests, sincos_gives_the_bits_of_sin_and_cos, 0, 2);
    tcase_add_loop_test(tests, negating_the_argument_changes_at_most_the_sign, 0, 2);
    tcase_add_loop_test(tests, hypot_ignores_the_order_of_its_sides, 0, 2);
    tcase_add_loop_test(tests, the_root_of_a_cube_is_exact, 0, 2);
    tcase_add_loop_test(tests, a_pythagorean_triple_is_exact, 0, 2);
    return suite;
}
