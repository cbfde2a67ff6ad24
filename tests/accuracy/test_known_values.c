/* Inputs at which other array libraries have gone wrong. Each is tried at every length up to 67, so in every
 * lane of a whole vector and of a tail, and on every instruction set. */
#include "accuracy/judge.h"
#include "support/suite.h"
#include <math.h>

typedef struct known_value {
    int op;
    lw_type type;
    double a, b, result;
    bool is_rounded; /* so the op's bound applies */
} known_value;

#define EXACTLY(op, type, a, b, result)            \
    {                                              \
        LW_ID_##op, LW_##type, a, b, result, false \
    }
#define ABOUT(op, a, result)                   \
    {                                          \
        LW_ID_##op, LW_F32, a, 0, result, true \
    }

static const known_value known_values[] = {
    ABOUT(softplus, -0.7, 0.40318605),
    EXACTLY(maximum, F32, -0.0, 0, 0),
    EXACTLY(maximum, F32, 0, -0.0, 0),
    EXACTLY(relu, F32, -0.0, 0, 0),
    /* Saturation. */
    EXACTLY(tanh, F32, 45, 0, 1),
    EXACTLY(tanh, F32, -55, 0, -1),
    EXACTLY(tanh, F32, 1e30, 0, 1),
    ABOUT(sigmoid, -95, 5.521e-42),
    EXACTLY(sigmoid, F32, -120, 0, 0),
    EXACTLY(sigmoid, F32, 120, 0, 1),
    EXACTLY(gelu, F32, INFINITY, 0, INFINITY),
    EXACTLY(gelu, F32, -INFINITY, 0, -0.0),
    ABOUT(exp, -100, 3.8e-44),
    /* Huge angles. */
    ABOUT(sin, 1e10, -0.48750603),
    ABOUT(sin, 0x1p100, -0.8721836),
    ABOUT(cos, 0x1p127, 0.78191465),
    /* Powers that are not a square root, and not computed in floats. */
    EXACTLY(pow, F32, -0.0, 0.5, 0),
    EXACTLY(pow, F32, -0.0, -0.5, INFINITY),
    EXACTLY(pow, I32, -11, 2, 121),
    EXACTLY(pow, I32, 3, 19, 1162261467),
    EXACTLY(pow, I32, 46339, 2, 2147302921),
    /* Integer operations that trap in C. */
    EXACTLY(remainder, I32, 7, 0, 0),
    EXACTLY(pow, I32, 0, -3, 0),
    EXACTLY(floor_divide, I32, INT32_MIN, -1, INT32_MIN),
    EXACTLY(floor_divide, I64, -0x1p63, -1, -0x1p63),
    /* The two remainders. */
    EXACTLY(remainder, F32, -8, 5, 2),
    EXACTLY(remainder, I32, -8, 5, 2),
    EXACTLY(fmod, F32, -8, 5, -3),
    EXACTLY(fmod, I32, -8, 5, -3),
    /* Ties. */
    EXACTLY(round, F32, 0.5, 0, 0),
    EXACTLY(round, F32, 6.5, 0, 6),
    EXACTLY(round, F32, -0.5, 0, -0.0),
    EXACTLY(round, F32, 0.49999997, 0, 0),
    EXACTLY(round, F32, 8388609, 0, 8388609),
};

enum { LONGEST = 67 };

START_TEST(the_value_holds_in_every_lane)
{
    const known_value *known = &known_values[_i];
    subject s = {lw_public_op(known->op), known->type, lw_best_isa()};
    trial first = {.in = {bits_of(s.type, known->a), bits_of(s.type, known->b)}};
    run_trials(&s, 1, &first);
    uint64_t due = bits_of(s.type, known->result);
    uint64_t steps = first.out[0] > due ? first.out[0] - due : due - first.out[0];
    ck_assert_msg((double)steps <= (known->is_rounded ? bound_of(&s) : 0), "%s",
                  trial_text(&s, &first).chars);

    for (size_t k = 0; (s.isa = lw_isa_at(k)); k++)
        for (size_t n = 1; n <= LONGEST; n++) {
            trial trials[LONGEST];
            for (size_t i = 0; i < n; i++)
                trials[i] = first;
            run_trials(&s, n, trials);
            for (size_t i = 0; i < n; i++)
                if (trials[i].out[0] != first.out[0])
                    ck_abort_msg("%s, %zu of %zu: %s", s.isa->name, i, n, trial_text(&s, &trials[i]).chars);
        }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("known values");
    tcase_add_loop_test(add_case(suite, "known values"), the_value_holds_in_every_lane, 0,
                        sizeof known_values / sizeof *known_values);
    return suite;
}
