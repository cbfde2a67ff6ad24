/* Long packed rows, at the sizes where the length of a turn changes, against level 1 and the definitions. */
#include "cpu/arrays.h"
#include "cpu/naive.h"
#include <math.h>
#include <stdlib.h>

/* In a near cache, in a far one, and streamed. */
static const size_t lengths[] = {9011, 700001, 3300007};

static void check_maps(lw_device *device, size_t n, float *a, const float *b, float *y)
{
    float *expected = malloc(n * sizeof *expected);
    lw_binding inputs[] = {{"a", lw_array_1d(LW_F32, a, (int64_t)n)},
                           {"b", lw_array_1d(LW_F32, b, (int64_t)n)}};
    lw_binding output = {"out", lw_array_1d(LW_F32, y, (int64_t)n)};
    run_program(device, "a * b - a", inputs, 2, &output, 1);
    lw_multiply_f32(n, a, b, expected);
    lw_subtract_f32(n, expected, a, expected);
    assert_same_bytes(y, expected, n * sizeof *y);

    run_program(device, "exp(a) / 3", inputs, 1, &output, 1);
    lw_exp_f32(n, a, expected);
    lw_divide_scalar_f32(n, expected, 3, expected);
    assert_same_bytes(y, expected, n * sizeof *y);

    inputs[0].array = output.array;
    run_program(device, "a + b", inputs, 2, &output, 1);
    lw_add_f32(n, expected, b, expected);
    assert_same_bytes(y, expected, n * sizeof *y);
    free(expected);
}

START_TEST(maps_have_the_bits_of_separate_calls)
{
    size_t n = lengths[_i];
    guarded memory = guarded_alloc(n * sizeof(float) + 64);
    float *a = new_ordinary(LW_F32, n, 1), *b = new_ordinary(LW_F32, n, 2);
    for (size_t i = 5; i < n; i += 3001)
        a[i] = i % 2 ? -NAN : INFINITY;
    for (size_t isa = 0; cpu_selector_at(isa); isa++) {
        lw_device *device = open_test_cpu(cpu_selector_at(isa), 1 + (int)isa);
        check_maps(device, n, a, b, against_guard(memory, n * sizeof(float), isa % 2 == 0));
        lw_device_close(device);
    }
    guarded_free(memory);
    free(a), free(b);
}
END_TEST

static void check_reduction(const char *source, lw_op op, lw_type type, size_t n, const void *a,
                            const void *b, const void *reduced)
{
    uint64_t expected = naive_reduce(op, type, n, reduced);
    lw_binding inputs[] = {{"a", lw_array_1d(type, a, (int64_t)n)}, {"b", lw_array_1d(type, b, (int64_t)n)}};
    for (size_t isa = 0; cpu_selector_at(isa); isa++) {
        lw_device *device = open_test_cpu(cpu_selector_at(isa), 1 + (int)isa);
        uint64_t result = 0;
        lw_binding output = {"out", lw_scalar(op == LW_OP_ARGMAX ? LW_I64 : type, &result)};
        run_program(device, source, inputs, b ? 2 : 1, &output, 1);
        ck_assert_msg(result == expected, "%s differs on %s", source, cpu_selector_at(isa));
        lw_device_close(device);
    }
}

START_TEST(reductions_follow_the_definition)
{
    size_t n = lengths[_i];
    float *a = new_ordinary(LW_F32, n, 1), *b = new_ordinary(LW_F32, n, 2), *product = malloc(n * sizeof *a);
    lw_multiply_f32(n, a, b, product);
    check_reduction("sum(a)", LW_OP_SUM, LW_F32, n, a, NULL, a);
    check_reduction("min(a)", LW_OP_MIN, LW_F32, n, a, NULL, a);
    check_reduction("sum(-(-a * b))", LW_OP_SUM, LW_F32, n, a, b, product);
    check_reduction("max(a * b)", LW_OP_MAX, LW_F32, n, a, b, product);
    check_reduction("argmax(a * b)", LW_OP_ARGMAX, LW_F32, n, a, b, product);
    free(a), free(b), free(product);
}
END_TEST

START_TEST(sums_of_products_follow_the_tree)
{
    size_t n = lengths[_i / 2];
    lw_type type = _i % 2 ? LW_F64 : LW_F32;
    void *a = new_ordinary(type, n, 1), *b = new_ordinary(type, n, 2), *terms = new_ordinary(type, n, 3);
#define COMPUTE(op, x, y) (type == LW_F64 ? lw_##op##_f64(n, x, y, terms) : lw_##op##_f32(n, x, y, terms))
    COMPUTE(multiply, a, b);
    check_reduction("sum(a * b)", LW_OP_SUM, type, n, a, b, terms);
    COMPUTE(multiply, a, a);
    check_reduction("sum(a * a)", LW_OP_SUM, type, n, a, NULL, terms);
    check_reduction("sum(a ** 2)", LW_OP_SUM, type, n, a, NULL, terms);
    COMPUTE(subtract, a, b);
    COMPUTE(multiply, terms, terms);
    check_reduction("sum((a - b) ** 2)", LW_OP_SUM, type, n, a, b, terms);
    free(a), free(b), free(terms);
}
END_TEST

/* The total stays f32, and the sizes differ widely, so that any other order shows. */
START_TEST(narrow_sums_follow_the_tree)
{
    size_t n = lengths[_i / 2];
    lw_type type = _i % 2 ? LW_BF16 : LW_F16;
    float *wide = new_ordinary(LW_F32, n, 1);
    uint16_t *narrow = malloc(n * sizeof *narrow);
    for (size_t i = 0; i < n; i++)
        wide[i] = ldexpf(wide[i], (int)(i * i % 23) - 11);
    (type == LW_F16 ? lw_cast_f32_f16 : lw_cast_f32_bf16)(n, wide, narrow);
    (type == LW_F16 ? lw_cast_f16_f32 : lw_cast_bf16_f32)(n, narrow, wide);
    uint64_t expected = naive_reduce(LW_OP_SUM, LW_F32, n, wide);
    for (size_t isa = 0; cpu_selector_at(isa); isa++) {
        lw_device *device = open_test_cpu(cpu_selector_at(isa), 1 + (int)isa);
        float total = 0;
        run_program(device, "sum(x)", &(lw_binding){"x", lw_array_1d(type, narrow, (int64_t)n)}, 1,
                    &(lw_binding){"out", lw_scalar(LW_F32, &total)}, 1);
        ck_assert_uint_eq(get_element(LW_F32, &total, 0), expected);
        lw_device_close(device);
    }
    free(wide), free(narrow);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cpu_long_rows");
    TCase *c = add_case(suite, "long rows");
    tcase_add_loop_test(c, maps_have_the_bits_of_separate_calls, 0, COUNT(lengths));
    tcase_add_loop_test(c, reductions_follow_the_definition, 0, COUNT(lengths));
    tcase_add_loop_test(c, sums_of_products_follow_the_tree, 0, 2 * COUNT(lengths));
    tcase_add_loop_test(c, narrow_sums_follow_the_tree, 0, 2 * COUNT(lengths));
    return suite;
}
