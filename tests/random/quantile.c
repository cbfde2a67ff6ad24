/* The normal quantile of chosen bits, of which the furthest are too rare to draw. */
#include "cpu/isa.h"
#include "support/evaluate.h"
#include "support/random.h"
#include <math.h>
#include <stdio.h>

enum { COUNT = 4099 };

#define ULP_BOUND 4.0

/* By one step of Newton's method from z. libm's long double has 11 bits or more beyond f64. */
static long double distance_from_quantile(uint64_t bits, long double z)
{
    uint64_t odd = bits | 1, middle = (uint64_t)1 << 63;
    long double tail = ldexpl(odd < middle ? odd : -odd, -63), y = (odd < middle ? -z : z) / sqrtl(2);
    long double excess = tail < 0.5L ? tail - erfcl(y) : erfl(y) - (1 - tail);
    return fabsl(excess) * expl(y * y) * sqrtl(acosl(-1) / 2);
}

/* Evenly, then ever closer to each end and to the median. */
static void choose_bits(uint64_t *bits, uint64_t *state)
{
    for (int i = 0; i < COUNT; i++) {
        uint64_t small = random_bits(state) >> (i % 2 ? 0 : random_below(state, i % 4 ? 16 : 64));
        bits[i] = small ^ (i % 3 ? 0 : (uint64_t)1 << 63) ^ (random_bits(state) & 1 ? UINT64_MAX : 0);
    }
    bits[0] = 0;
    bits[1] = UINT64_MAX;
    bits[2] = INT64_MAX;
    bits[3] = (uint64_t)1 << 63;
}

static void quantiles(const lw_isa *isa, bool is_wide, const uint64_t *bits, double *z)
{
    static uint32_t high[COUNT], low[COUNT];
    static float narrow[COUNT];
    if (is_wide) {
        isa->loops->op[LW_ID_normal_depth][LW_LANE_U64](COUNT, bits, NULL, NULL, z, NULL);
        isa->loops->op[LW_ID_normal_ratio][LW_LANE_F64](COUNT, z, NULL, NULL, z, NULL);
        for (int i = 0; i < COUNT; i++)
            z[i] *= (double)(int64_t)((bits[i] | 1) ^ (uint64_t)1 << 63) * 0x1p-63;
        return;
    }
    for (int i = 0; i < COUNT; i++) {
        high[i] = (uint32_t)(bits[i] >> 32);
        low[i] = (uint32_t)bits[i];
    }
    isa->loops->op[LW_ID_normal_f32][LW_LANE_U32](COUNT, high, low, NULL, narrow, NULL);
    for (int i = 0; i < COUNT; i++)
        z[i] = narrow[i];
}

START_TEST(the_quantile_is_within_its_bound)
{
    static uint64_t bits[COUNT];
    static double z[COUNT];
    uint64_t state = 1;
    double worst = 0;
    for (int turn = 0; turn < (full_mode() ? 25000 : 100); turn++) {
        choose_bits(bits, &state);
        quantiles(lw_best_isa(), _i, bits, z);
        for (int i = 0; i < COUNT; i++) {
            double error =
                (double)ldexpl(distance_from_quantile(bits[i], z[i]), (_i ? 52 : 23) - ilogb(z[i]));
            if (!(error <= ULP_BOUND))
                ck_abort_msg("bits %#llx give %a, which is off by %g ULP", (unsigned long long)bits[i], z[i],
                             error);
            worst = fmax(worst, error);
        }
    }
    printf("the worst error in %s is %.2f ULP\n", _i ? "f64" : "f32", worst);
}
END_TEST

START_TEST(opposite_bits_give_the_opposite_value_on_every_instruction_set)
{
    static uint64_t bits[COUNT];
    static double expected[COUNT], z[COUNT];
    choose_bits(bits, &(uint64_t){2});
    quantiles(lw_best_isa(), _i, bits, expected);
    for (int i = 0; i < COUNT; i++) {
        bits[i] = ~bits[i];
        expected[i] = -expected[i];
    }
    for (size_t i = 0; lw_isa_at(i); i++) {
        quantiles(lw_isa_at(i), _i, bits, z);
        assert_same_bytes(z, expected, sizeof z);
    }
}
END_TEST

START_TEST(a_draw_is_the_quantile_of_its_block)
{
    static double expected[COUNT];
    lw_device *cpu = open_test_cpu("cpu", 1);
    lw_binding n = {"n", lw_scalar(LW_I32, &(int32_t){COUNT})};
    lw_array blocks = evaluate(cpu, "fold_in(3, arange(n))", &n, 1);
    lw_array drawn = evaluate(cpu, _i ? "normal(3, n, f64)" : "f64(normal(3, n))", &n, 1);
    quantiles(lw_best_isa(), _i, blocks.data, expected);
    assert_same_bytes(drawn.data, expected, sizeof expected);
    lw_array_free(&blocks);
    lw_array_free(&drawn);
    lw_device_close(cpu);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("the normal quantile");
    TCase *tests = add_case(suite, "quantile");
    tcase_add_loop_test(tests, the_quantile_is_within_its_bound, 0, 2);
    tcase_add_loop_test(tests, opposite_bits_give_the_opposite_value_on_every_instruction_set, 0, 2);
    tcase_add_loop_test(tests, a_draw_is_the_quantile_of_its_block, 0, 2);
    return suite;
}
