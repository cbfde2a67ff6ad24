/* Runs special_cases.def in every float type and on every instruction set. It uses no reference. */
#include "accuracy/judge.h"
#include "support/suite.h"
#include <math.h>

/* Classes of magnitudes. FRACTION is below 1; ODD, EVEN and MIXED (not an integer) are above it. */
enum { ZERO = 1, FRACTION = 2, ONE = 4, ODD = 8, EVEN = 16, MIXED = 32, INF = 64, NAN_ = 128 };
enum {
    BELOW_ONE = ZERO | FRACTION,
    ABOVE_ONE = ODD | EVEN | MIXED | INF,
    WHOLE = ZERO | ONE | ODD | EVEN,
    NOT_ODD = FRACTION | EVEN | MIXED | INF,
    NUMBER = BELOW_ONE | ONE | ABOVE_ONE,
    FINITE = NUMBER & ~INF,
    NONZERO = NUMBER & ~ZERO
};
#define PLUS(classes) (classes)
#define MINUS(classes) ((classes) << 8)
#define BOTH(classes) (PLUS(classes) | MINUS(classes))
#define ANY BOTH(NUMBER | NAN_)

/* A constant or an operand, perhaps with another sign. */
typedef struct result {
    double value;
    int operand; /* from 1; 0 for the constant */
    enum { OWN, POSITIVE, NEGATIVE, OF_A, OF_B, OF_PRODUCT } sign;
} result;
#define is(constant) .value = (constant)
#define A .operand = 1
#define B .operand = 2
#define C .operand = 3
#define positive(magnitude) magnitude, .sign = POSITIVE
#define negative(magnitude) magnitude, .sign = NEGATIVE
#define signed_as_a(magnitude) magnitude, .sign = OF_A
#define signed_as_b(magnitude) magnitude, .sign = OF_B
#define signed_as_product(magnitude) magnitude, .sign = OF_PRODUCT

typedef struct special_case {
    int op, line;
    int classes[3];
    result results[2];
} special_case;

#define LIST(...) __VA_ARGS__
#define CASE(op, classes, ...) {LW_ID_##op, __LINE__, {LIST classes}, {{__VA_ARGS__}}},
#define PAIR(op, classes, first, second) {LW_ID_##op, __LINE__, {LIST classes}, {{first}, {second}}},
static const special_case cases[] = {
#include "special_cases.def"
};
enum { CASES = sizeof cases / sizeof *cases, MAX_MEMBERS = 48 };

/* The ends of each class, and a value inside it. An exponent or a condition has only the whole numbers. */
static int members(lw_type type, int classes, uint64_t out[MAX_MEMBERS])
{
    lw_type shape = lw_is_float(type) ? type : LW_F16;
    double whole = ldexp(1, format_of(shape).precision);
    uint64_t one = bits_of(shape, 1), infinity = bits_of(shape, INFINITY), sign = all_bits(shape) / 2 + 1;
    const struct {
        int class;
        uint64_t bits;
    } all[] = {{ZERO, 0},
               {FRACTION, 1},
               {FRACTION, bits_of(shape, 0.5)},
               {FRACTION, one - 1},
               {ONE, one},
               {ODD, bits_of(shape, 3)},
               {ODD, bits_of(shape, whole - 1)},
               {EVEN, bits_of(shape, 2)},
               {EVEN, bits_of(shape, whole + 2)},
               {EVEN, infinity - 1},
               {MIXED, one + 1},
               {MIXED, bits_of(shape, 2.5)},
               {MIXED, bits_of(shape, whole / 2 - 0.5)},
               {INF, infinity},
               {NAN_, infinity + 1},
               {NAN_, bits_of(shape, NAN)},
               {NAN_, sign - 1}};
    int count = 0;
    for (size_t i = 0; i < 2 * sizeof all / sizeof *all; i++) {
        uint64_t bits = all[i / 2].bits | (i % 2 ? sign : 0);
        if (classes & (i % 2 ? MINUS(all[i / 2].class) : PLUS(all[i / 2].class)))
            out[count++] = type == shape ? bits : bits_of(type, value_of(shape, bits));
    }
    return count;
}

static double due_value(const subject *s, const trial *t, result r)
{
    double x[3];
    for (int i = 0; i < 3; i++)
        x[i] = value_of(input_type(s, i), t->in[i]);
    double value = r.operand ? x[r.operand - 1] : r.value;
    const double signs[] = {value, 1, -1, x[0], x[1], copysign(1, x[0]) * copysign(1, x[1])};
    return copysign(value, signs[r.sign]);
}

static void assert_results(const subject *s, const special_case *c, trial t)
{
    run_trials(s, 1, &t);
    for (int k = 0; k < s->row->info.output_count; k++) {
        uint64_t due = bits_of(output_type(s, k), due_value(s, &t, c->results[k]));
        if (t.out[k] != due)
            ck_abort_msg("special_cases.def:%d: %s gives %s, not %s: %s", c->line, s->isa->name,
                         element_text(output_type(s, k), t.out[k]).chars,
                         element_text(output_type(s, k), due).chars, trial_text(s, &t).chars);
    }
}

static void assert_case(const special_case *c)
{
    subject s = {.row = lw_public_op(c->op)};
    for (s.type = LW_F16; s.type <= LW_F64; s.type++) {
        uint64_t x[3][MAX_MEMBERS] = {{0}};
        int counts[3] = {1, 1, 1};
        for (int i = 0; i < s.row->info.input_count; i++)
            counts[i] = members(input_type(&s, i), c->classes[i], x[i]);
        int total = counts[0] * counts[1] * counts[2];
        ck_assert_int_gt(total, 0);
        for (size_t k = 0; (s.isa = lw_isa_at(k)); k++)
            for (int i = 0; i < total; i++)
                assert_results(&s, c,
                               (trial){.in = {x[0][i % counts[0]], x[1][i / counts[0] % counts[1]],
                                              x[2][i / counts[0] / counts[1]]}});
    }
}

START_TEST(the_row_holds) { assert_case(&cases[_i]); }
END_TEST

START_TEST(nan_propagates_unless_a_row_says_otherwise)
{
    const lw_op_row *row = lw_public_op(_i);
    if (!row || row->info.is_reduction || !lw_op_takes(row, LW_F32))
        return;
    int mentioned = 0;
    for (int i = 0; i < CASES; i++)
        mentioned |= cases[i].op == _i ? cases[i].classes[0] | cases[i].classes[1] | cases[i].classes[2] : 0;
    ck_assert_msg(mentioned, "%s has no row in special_cases.def", row->info.name);
    for (int i = 0; i < row->info.input_count && !(mentioned & BOTH(NAN_)); i++) {
        special_case c = {_i, 0, {ANY, ANY, ANY}, {{is(NAN)}, {is(NAN)}}};
        c.classes[i] = BOTH(NAN_);
        assert_case(&c);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("special cases");
    TCase *table = add_case(suite, "table");
    tcase_add_loop_test(table, the_row_holds, 0, CASES);
    tcase_add_loop_test(table, nan_propagates_unless_a_row_says_otherwise, 1, LW_ID_sum);
    return suite;
}
