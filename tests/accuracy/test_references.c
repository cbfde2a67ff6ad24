/* Every op and type against its reference. */
#include "accuracy/samples.h"
#include "support/random.h"
#include "support/suite.h"

static void assert_within_bound(const subject *s, verdict v)
{
    ck_assert_msg(v.count > 0 && v.error <= bound_of(s), "%g ULP: %s", v.error,
                  trial_text(s, &v.worst).chars);
}

/* Steps through the types of an op; start with a type of 0. */
static bool next_type(subject *s)
{
    while (++s->type <= LW_F64)
        if (lw_op_takes(s->row, s->type))
            return true;
    return false;
}

static subject op_at(int index)
{
    return (subject){lw_public_op(lw_op_at((size_t)index)->op), 0, lw_best_isa()};
}

START_TEST(every_op_has_a_reference)
{
    for (subject s = op_at(_i); next_type(&s);)
        ck_assert_msg(has_reference(&s), "%s %s has no reference: see reference.h", lw_type_name(s.type),
                      s.row->info.name);
}
END_TEST

START_TEST(a_sample_is_within_bounds)
{
    for (subject s = op_at(_i); next_type(&s);) {
        places p = places_of(&s);
        assert_within_bound(&s, judge_sample(&s, &p, full_mode() ? 200000 : 4096));
    }
}
END_TEST

START_TEST(every_input_of_16_bits_is_within_bounds)
{
    for (subject s = op_at(_i); next_type(&s);)
        if (input_bits(&s) <= 16)
            assert_within_bound(&s, judge_every_input(&s));
}
END_TEST

START_TEST(every_pair_of_edge_values_is_within_bounds)
{
    for (subject s = op_at(_i); next_type(&s) && s.row->info.input_count == 2;) {
        verdict v = {0};
        size_t count = edge_count(input_type(&s, 1));
        for (size_t a = 0; a < edge_count(s.type); a++) {
            trial trials[BATCH];
            for (size_t b = 0; b < count; b++)
                trials[b] = (trial){.in = {edge_value(s.type, a), edge_value(input_type(&s, 1), b)}};
            judge_trials(&s, count, trials, &v);
        }
        assert_within_bound(&s, v);
    }
}
END_TEST

/* The hard places send vectors down cold paths, which the scalar code takes only for the lanes that need
 * them. */
START_TEST(instruction_sets_agree_at_the_hard_places)
{
    for (subject s = op_at(_i); next_type(&s);) {
        places p = places_of(&s);
        trial t;
        const lw_isa *isa = find_different_isa(&s, &p, full_mode() ? 200000 : 2048, &t);
        ck_assert_msg(!isa, "%s differs from %s: %s", isa->name, s.isa->name, trial_text(&s, &t).chars);
    }
}
END_TEST

START_TEST(sincos_has_the_bits_of_sin_and_cos)
{
    subject s = {lw_public_op(LW_ID_sincos), (lw_type)_i, lw_best_isa()};
    places p = places_of(&s);
    uint64_t random = 0;
    trial both[BATCH], one[BATCH];
    for (int batch = 0; batch < 32; batch++) {
        draw_trials(&s, &p, &random, both);
        run_trials(&s, BATCH, both);
        memcpy(one, both, sizeof one);
        for (int k = 0; k < 2; k++) {
            run_trials(&(subject){lw_public_op(k ? LW_ID_cos : LW_ID_sin), s.type, s.isa}, BATCH, one);
            int i = 0;
            while (i < BATCH && one[i].out[0] == both[i].out[k])
                i++;
            ck_assert_msg(i == BATCH, "%s", trial_text(&s, &both[i]).chars);
        }
    }
}
END_TEST

/* Inside a program, the operands of an f16 or bf16 op are any f32 values. */
static void assert_narrow_body(int op, lw_type narrow, trial trials[BATCH])
{
    subject s = {.row = &lw_op_rows[lw_op_body(op, narrow)], .type = LW_F32};
    for (size_t k = 0; (s.isa = lw_isa_at(k)); k++) {
        run_trials(&s, BATCH, trials);
        for (int i = 0; i < BATCH; i++) {
            double x[3], y[2];
            for (int j = 0; j < 3; j++)
                x[j] = rounded_to(op == LW_ID_fma ? LW_F32 : narrow, value_of(LW_F32, trials[i].in[j]));
            exact_float_result(op, narrow, x, y);
            if (trials[i].out[0] != bits_of(LW_F32, y[0]))
                ck_abort_msg("%s: %s(%a, %a, %a) = %a, not %a", s.isa->name, s.row->info.name, x[0], x[1],
                             x[2], value_of(LW_F32, trials[i].out[0]), y[0]);
        }
    }
}

static double random_f32(uint64_t *random, int low, int high)
{
    int bits = 1 + random_below(random, 40);
    double significand = rint(ldexp(random_between(random, -1, 1), bits));
    return rounded_to(LW_F32, ldexp(significand, low + random_below(random, high - low + 1) - bits));
}

/* Operands whose exact sum is a tie of the narrow type or very near one. Either term may be any size. */
static trial near_a_tie(lw_type narrow, uint64_t *random)
{
    uint64_t below = random_bits(random) % bits_of(narrow, INFINITY);
    if (random_below(random, 4) == 0)
        below = random_below(random, 2) ? below % 300 : bits_of(narrow, INFINITY) - 1 - below % 300;
    double half_step = (value_of(narrow, below | 1) - value_of(narrow, below & ~(uint64_t)1)) / 2;
    double tie = (value_of(narrow, below) + half_step) * (random_below(random, 2) ? 1 : -1);
    double small = random_f32(random, -149, ilogb(tie) < -129 ? -129 : ilogb(tie) - 20);
    double a = random_f32(random, -100, 100), b = 0, c = 0;
    switch (random_below(random, 4)) {
    case 0: /* the addend is the tie */
        b = random_below(random, 2) ? small / a : random_f32(random, -149, -100);
        c = tie;
        break;
    case 1: /* the product is the tie */
        a = random_below(random, 2) ? ldexp(1, random_below(random, 9)) : a;
        b = tie / a;
        c = small;
        break;
    default: /* the addend makes up the difference, perhaps by cancelling */
        b = rounded_to(LW_F32, tie * random_f32(random, -26, 14) / a);
        c = fma(-a, b, tie);
    }
    return (trial){.in = {bits_of(LW_F32, a), bits_of(LW_F32, b), bits_of(LW_F32, c)}};
}

START_TEST(narrow_fma_rounds_once_near_ties)
{
    uint64_t random = 0;
    trial trials[BATCH];
    for (int batch = 0; batch < (full_mode() ? 3000 : 60); batch++) {
        for (int i = 0; i < BATCH; i++)
            trials[i] = near_a_tie((lw_type)_i, &random);
        /* 2^-25 + 2^-73: the product's excess over f16's lowest tie and the addend differ in its last bit. */
        trials[0] = (trial){
            .in = {bits_of(LW_F32, 7), bits_of(LW_F32, 9586981 * 0x1p-51), bits_of(LW_F32, -0x1.7ffffep-50)}};
        assert_narrow_body(LW_ID_fma, (lw_type)_i, trials);
    }
}
END_TEST

START_TEST(narrow_bodies_take_any_f32)
{
    uint64_t random = 0;
    trial trials[BATCH];
    for (int batch = 0; batch < 32; batch++) {
        subject s = {lw_public_op(batch % 2 ? LW_ID_fma : LW_ID_nextafter), LW_F32, lw_best_isa()};
        places p = places_of(&s);
        draw_trials(&s, &p, &random, trials);
        assert_narrow_body(s.row->info.op, (lw_type)_i, trials);
    }
}
END_TEST

Suite *test_suite(void)
{
    int ops = 0;
    while (!lw_op_at((size_t)ops)->is_reduction)
        ops++;
    Suite *suite = suite_create("references");
    TCase *each_op = add_case(suite, "each op");
    tcase_add_loop_test(each_op, every_op_has_a_reference, 0, ops);
    tcase_add_loop_test(each_op, a_sample_is_within_bounds, 0, ops);
    tcase_add_loop_test(each_op, every_input_of_16_bits_is_within_bounds, 0, ops);
    tcase_add_loop_test(each_op, every_pair_of_edge_values_is_within_bounds, 0, ops);
    tcase_add_loop_test(each_op, instruction_sets_agree_at_the_hard_places, 0, ops);
    TCase *particular = add_case(suite, "particular");
    tcase_add_loop_test(particular, sincos_has_the_bits_of_sin_and_cos, LW_F32, LW_F64 + 1);
    tcase_add_loop_test(particular, narrow_fma_rounds_once_near_ties, LW_F16, LW_BF16 + 1);
    tcase_add_loop_test(particular, narrow_bodies_take_any_f32, LW_F16, LW_BF16 + 1);
    return suite;
}
