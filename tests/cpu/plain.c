/* Level 1, and the loops under it on every instruction set. */
#include "cpu/plain.h"
#include "base/plain_forms.h"
#include "cpu/arrays.h"
#include "cpu/naive.h"
#include <fenv.h>
#include <math.h>

enum { SHORT = 130, LONG = 1031 };

static void check_reductions(lw_type type, size_t n, const void *x)
{
    for (lw_op op = LW_OP_SUM; op <= LW_OP_IS_ZERO; op++) {
        if (n == 0 && op >= LW_OP_MIN && op <= LW_OP_ARGMAX)
            continue;
        uint64_t expected = naive_reduce(op, type, n, x);
        for (size_t i = 0; lw_isa_at(i); i++) {
            uint64_t got = 0;
            lw_plain_reduce(lw_isa_at(i), op, type, n, x, &got);
            expect(got == expected, "%s of %zu %s on %s: %#llx, not %#llx", lw_op_rows[op].info.name, n,
                   lw_type_name(type), lw_isa_at(i)->name, (long long)got, (long long)expected);
        }
    }
}

START_TEST(reductions_follow_their_definitions_and_stay_in_bounds)
{
    static const size_t large[] = {255, 256, 257, 1023, 1024, 1025, 2048, 3079, 4099, 7177, 13313};
    lw_type type = (lw_type)_i;
    guarded memory = guarded_alloc(large[COUNT(large) - 1] * 8);
    for (size_t k = 0; k <= SHORT + COUNT(large); k++) {
        size_t n = k <= SHORT ? k : large[k - SHORT - 1];
        void *x = against_guard(memory, n * lw_size_of(type), true);
        fill_ordinary(type, n, x, k);
        check_reductions(type, n, x);
        x = against_guard(memory, n * lw_size_of(type), k % 2);
        fill_awkward(type, n, x, k, k % 3 == 0);
        check_reductions(type, n, x);
    }
    guarded_free(memory);
}
END_TEST

START_TEST(empty_extremes_give_their_identity)
{
    ck_assert(lw_min_f32(0, NULL) == INFINITY && lw_max_f64(0, NULL) == -INFINITY);
    ck_assert(lw_min_f16(0, NULL) == 0x7c00 && lw_max_bf16(0, NULL) == 0xff80);
    ck_assert(lw_min_i8(0, NULL) == INT8_MAX && lw_max_i16(0, NULL) == INT16_MIN);
    ck_assert(lw_min_u32(0, NULL) == UINT32_MAX && lw_max_u8(0, NULL) == 0);
    ck_assert(lw_min_u64(0, NULL) == UINT64_MAX && lw_max_i64(0, NULL) == INT64_MIN);
    ck_assert(lw_min_bool(0, NULL) && !lw_max_bool(0, NULL));
    ck_assert(lw_argmin_f32(0, NULL) == -1 && lw_argmax_u8(0, NULL) == -1);
}
END_TEST

START_TEST(is_zero_stops_soon_after_a_value_that_is_not)
{
    guarded memory = guarded_alloc(1 << 16);
    memory.start[9] = 1;
    ck_assert(!lw_is_zero_f32((size_t)1 << 30, (float *)memory.start));
    ck_assert(lw_any_i16((size_t)1 << 30, (int16_t *)memory.start));
    guarded_free(memory);
}
END_TEST

/* Inputs, then outputs. Each call takes the last n elements of each, so all end at a guard. */
typedef struct operands {
    guarded memory[5];
    size_t sizes[5];
} operands;

static void *tail(const operands *o, int i, size_t n)
{
    return against_guard(o->memory[i], n * o->sizes[i], true);
}

static void map_tail(const lw_isa *isa, int op, lw_type type, const operands *o, size_t n)
{
    memset(tail(o, 3, LONG), 0x5a, LONG * o->sizes[3]);
    lw_plain_map(isa, op, type, n, (const void *[3]){tail(o, 0, n), tail(o, 1, n), tail(o, 2, n)},
                 (void *[2]){tail(o, 3, n), tail(o, 4, n)});
}

START_TEST(elements_do_not_depend_on_length_or_instruction_set)
{
    static const lw_op ops[] = {LW_OP_ADD, LW_OP_LESS, LW_OP_WHERE, LW_OP_CLIP, LW_OP_MODF, LW_OP_SIGNBIT};
    lw_type type = (lw_type)_i;
    operands o;
    for (int i = 0; i < 5; i++)
        o.memory[i] = guarded_alloc((size_t)LONG * 8);
    for (const lw_op *op = ops; op < ops + COUNT(ops); op++) {
        const lw_op_row *row = &lw_op_rows[*op];
        if (!lw_op_takes(row, type))
            continue;
        for (int i = 0; i < 5; i++) {
            lw_type stored = i < 3 ? lw_op_input_type(row, type, i) : lw_op_output_type(row, type, i - 3);
            o.sizes[i] = lw_size_of(stored);
            fill_ordinary(stored, LONG, tail(&o, i, LONG), (uint64_t)i);
        }
        char expected[LONG * 8];
        map_tail(lw_best_isa(), *op, type, &o, LONG);
        memcpy(expected, tail(&o, 3, LONG), LONG * o.sizes[3]);
        for (size_t i = 0; lw_isa_at(i); i++)
            for (size_t n = 0; n <= SHORT; n++) {
                map_tail(lw_isa_at(i), *op, type, &o, n);
                const char *y = tail(&o, 3, n);
                expect(memcmp(y, expected + (LONG - n) * o.sizes[3], n * o.sizes[3]) == 0 && y[-1] == 0x5a,
                       "%s of %zu %s on %s", row->info.name, n, lw_type_name(type), lw_isa_at(i)->name);
            }
    }
    for (int i = 0; i < 5; i++)
        guarded_free(o.memory[i]);
}
END_TEST

#define CHECK_SCALAR_FORM(suffix, type, T, SUM, MEAN, name)                                 \
    for (size_t n = 0; n < 5000; n = 3 * n + 1) {                                           \
        static T a[5000], b[5000], expected[5000];                                          \
        fill_ordinary(type, n + 1, a, n);                                                   \
        for (size_t i = 0; i < n; i++)                                                      \
            b[i] = a[n];                                                                    \
        lw_##name##_##suffix(n, a, b, expected);                                            \
        lw_##name##_scalar_##suffix(n, a, b[0], a);                                         \
        expect(memcmp((void *)a, (void *)expected, n * sizeof(T)) == 0, #name " " #suffix); \
    }
#define CHECK_SCALAR_FORMS(name, types) LW_EACH_##types(CHECK_SCALAR_FORM, name)

START_TEST(scalar_forms_repeat_their_operand){LW_EACH_SCALAR_FORM(CHECK_SCALAR_FORMS)} END_TEST

    START_TEST(each_kind_of_function_passes_its_arguments_in_order)
{
    float y, z;
    int32_t exponent;
    bool truth;
    int16_t sample;
    lw_subtract_f32(1, &(float){5}, &(float){3}, &y);
    ck_assert(y == 2);
    lw_fma_f32(1, &(float){2}, &(float){3}, &(float){4}, &y);
    ck_assert(y == 10);
    lw_where_f32(1, &(bool){false}, &(float){1}, &(float){7}, &y);
    ck_assert(y == 7);
    lw_less_f64(1, &(double){1}, &(double){2}, &truth);
    ck_assert(truth);
    lw_modf_f32(1, &(float){2.25f}, &y, &z);
    ck_assert(y == 0.25f && z == 2);
    lw_ldexp_f32(1, &(float){3}, &(int32_t){2}, &y);
    ck_assert(y == 12);
    lw_frexp_f32(1, &(float){12}, &y, &exponent);
    ck_assert(y == 0.75f && exponent == 4);
    lw_cast_f32_i16(1, &(float){32768}, &sample);
    ck_assert_int_eq(sample, 32767);
    lw_cast_i16_f32(1, &(int16_t){-3}, &y);
    ck_assert(y == -3);
    ck_assert(lw_mean_u8(3, (uint8_t[]){255, 255, 0}) == 170);
}
END_TEST

START_TEST(the_callers_rounding_mode_changes_nothing)
{
    float x[2] = {1, 0x1p-30f}, y;
    fesetround(FE_UPWARD);
    lw_add_f32(1, x, x + 1, &y);
    float sum = lw_sum_f32(2, x), narrowed;
    lw_cast_f64_f32(1, &(double){0x1.00000001p0}, &narrowed);
    ck_assert_int_eq(fegetround(), FE_UPWARD);
    volatile float one = 1, tiny = 0x1p-30f, rounded_up = one + tiny;
    fesetround(FE_TONEAREST);
    ck_assert(y == 1 && sum == 1 && narrowed == 1 && rounded_up > 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cpu_plain");
    TCase *c = add_case(suite, "plain");
    tcase_add_loop_test(c, reductions_follow_their_definitions_and_stay_in_bounds, LW_BOOL, LW_TYPE_LIMIT);
    tcase_add_test(c, empty_extremes_give_their_identity);
    tcase_add_test(c, is_zero_stops_soon_after_a_value_that_is_not);
    tcase_add_loop_test(c, elements_do_not_depend_on_length_or_instruction_set, LW_BOOL, LW_TYPE_LIMIT);
    tcase_add_test(c, scalar_forms_repeat_their_operand);
    tcase_add_test(c, each_kind_of_function_passes_its_arguments_in_order);
    tcase_add_test(c, the_callers_rounding_mode_changes_nothing);
    return suite;
}
