/* What each element of a random array is: against published vectors, JAX 0.10.2, and plain C. */
#include "../programs/fixture.h"
#include <stdlib.h>
#include <string.h>

#define KEY 0xfedcba9876543210U
#define U64S(name, ...) VECTOR(name, LW_U64, uint64_t, __VA_ARGS__)
#define SCALAR(name, type, c_type, value) ((lw_binding){name, lw_scalar(type, &(c_type){value})})

__extension__ typedef unsigned __int128 u128;

static uint64_t plain_threefry(uint64_t key, uint64_t counter)
{
    static const int rotations[] = {13, 15, 26, 6, 17, 29, 16, 24};
    uint32_t k[] = {(uint32_t)(key >> 32), (uint32_t)key, (uint32_t)(key >> 32 ^ key) ^ 0x1bd11bda};
    uint32_t a = (uint32_t)(counter >> 32) + k[0], b = (uint32_t)counter + k[1];
    for (uint32_t round = 1; round <= 20; round++) {
        int rotation = rotations[(round - 1) % 8];
        a += b;
        b = (b << rotation | b >> (32 - rotation)) ^ a;
        if (round % 4 == 0) {
            a += k[round / 4 % 3];
            b += k[(round / 4 + 1) % 3] + round / 4;
        }
    }
    return (uint64_t)a << 32 | b;
}

static void assert_words(const char *text, const lw_binding *inputs, size_t count, const uint64_t *expected,
                         size_t length)
{
    lw_array got = evaluate(cpu, text, inputs, count);
    ck_assert(got.type == LW_U64 && (size_t)lw_array_count(&got) == length);
    assert_same_bytes(got.data, expected, length * sizeof *expected);
    lw_array_free(&got);
}

/* The known answers that come with Random123. */
START_TEST(the_cipher_gives_the_published_vectors)
{
    assert_words(
        "fold_in(k, n)",
        INPUTS(U64S("k", 0, UINT64_MAX, 0x13198a2e03707344), U64S("n", 0, UINT64_MAX, 0x243f6a8885a308d3)),
        (uint64_t[]){0x6b20015999ba4efe, 0x1cb996fcbb002be7, 0xc4923a9c483df7a0}, 3);
}
END_TEST

static const char *const recorded_from_jax[][2] = {
    {"random_bits(42, (2, 3))",
     "u32 (2, 3) 2098992034 2919706841 2646866425 2409546199 1935504149 2516274904"},
    {"random_bits(k, 4)", "u32 (4,) 563752932 1549631968 1303851332 903462504"},
    {"random_bits(k, 100001)[-2:]", "u32 (2,) 1335679954 1999822866"},
    {"random_bits(42)", "u32 () 2098992034"},
    {"random_bits(fold_in(k, arange(2)), 2)", "u32 (2, 2) 3961163300 3245077668 2146313253 83793673"},
    {"uniform(42, 3)", "f32 (3,) 0.48870956897735596 0.6797971725463867 0.6162714958190918"},
    {"uniform(k, 3, f32)", "f32 (3,) 0.13125884532928467 0.36080169677734375 0.3035764694213867"},
    {"uniform(k, 3, dtype=f64)", "f64 (3,) 0.6566712326689472 0.9154202297122731 0.0820042757198145"},
    {"uniform(k, 4, f16)", "f16 (4,) 0.1865234375 0.5068359375 0.1923828125 0.7431640625"},
    {"uniform(k, 4, bf16)", "bf16 (4,) 0.890625 0.875 0.265625 0.40625"},
    {"fold_in(42, [0, 7]) == [0x6d3e048f1022172d, 0]", "bool (2,) 1 0"},
    {"fold_in(42, 7) == 0x97d0552f51bf719f", "bool () 1"},
    {"fold_in(k, 0xffffffff) == 0x286f93224caa6cce", "bool () 1"},
    {"abs(normal(k, 3, f64) - [0.4033951764308026, 1.374909380969355, -1.3917155504835281]) < 1e-14",
     "bool (3,) 1 1 1"},
};

START_TEST(the_values_are_those_of_jax)
{
    const char *const *row = recorded_from_jax[_i];
    assert_gives(cpu, row[0], (lw_binding[]){SCALAR("k", LW_U64, uint64_t, KEY)}, strchr(row[0], 'k') != NULL,
                 row[1]);
}
END_TEST

START_TEST(every_length_gives_the_blocks_of_plain_c)
{
    uint64_t expected[200];
    for (size_t i = 0; i < LENGTH(expected); i++)
        expected[i] = plain_threefry(KEY, UINT32_MAX - 99 + (uint64_t)i);
    for (size_t isa = 0; cpu_selector_at(isa); isa++) {
        lw_device_close(cpu);
        cpu = open_test_cpu(cpu_selector_at(isa), 1);
        for (size_t n = 0; n <= LENGTH(expected); n++)
            assert_words("fold_in(k, arange(n) + (0xffffffff - 99))",
                         INPUTS(SCALAR("k", LW_U64, uint64_t, KEY), SCALAR("n", LW_I64, int64_t, (int64_t)n)),
                         expected, n);
    }
}
END_TEST

START_TEST(a_position_beyond_32_bits_is_the_counter)
{
    uint64_t block = plain_threefry(5, ((uint64_t)3 << 32) + 9);
    assert_words("u64(random_bits(5, (4, 1 << 32))[3, 9])", NO_INPUTS,
                 &(uint64_t){(uint32_t)(block >> 32 ^ block)}, 1);
}
END_TEST

static const char *const draws[] = {
    "random_bits(9, %s)", "uniform(9, %s)",      "uniform(9, %s, f64)",    "normal(9, %s)",
    "normal(9, %s, f64)", "normal(9, %s, bf16)", "randint(9, %s, -4, 77)", "randint(9, %s, 0, 3 << 61)"};

START_TEST(an_element_depends_on_the_key_and_its_position_alone)
{
    lw_device *threaded = open_test_cpu("cpu", 3);
    char *longer = formatted(draws[_i], "300007"), *shorter = formatted(draws[_i], "(33, 5, 7)");
    char *text = formatted("transpose(%s)", shorter),
         *back = formatted("reshape(%s[:1155], (33, 5, 7)).T", longer);
    lw_array results[] = {evaluate(threaded, longer, NO_INPUTS), evaluate(cpu, longer, NO_INPUTS),
                          evaluate(cpu, shorter, NO_INPUTS), evaluate(cpu, text, NO_INPUTS),
                          evaluate(cpu, back, NO_INPUTS)};
    size_t size = lw_type_size(results[0].type);
    assert_same_bytes(results[0].data, results[1].data, 300007 * size);
    assert_same_bytes(results[0].data, results[2].data, 1155 * size);
    assert_same_bytes(results[3].data, results[4].data, 1155 * size);
    for (size_t i = 0; i < LENGTH(results); i++)
        lw_array_free(&results[i]);
    free(longer), free(shorter), free(text), free(back);
    lw_device_close(threaded);
}
END_TEST

static uint64_t plain_share(uint64_t span, uint64_t i)
{
    u128 share = (u128)plain_threefry(KEY, i) * span;
    if (span > (uint64_t)1 << 32)
        share += (u128)plain_threefry(KEY, i | (uint64_t)1 << 63) * span >> 64;
    return (uint64_t)(share >> 64);
}

static const int64_t ranges[][2] = {{0, 1},
                                    {-3, 4},
                                    {5, 5 + (1LL << 32)},
                                    {-1, 1LL << 32},
                                    {-(3LL << 61), 3LL << 61},
                                    {INT64_MIN, INT64_MAX}};

START_TEST(randint_is_the_same_share_however_its_bounds_are_given)
{
    int64_t low = ranges[_i][0], high = ranges[_i][1];
    uint64_t expected[999];
    for (size_t i = 0; i < LENGTH(expected); i++)
        expected[i] = (uint64_t)low + plain_share((uint64_t)high - (uint64_t)low, i);
    const lw_binding inputs[] = {SCALAR("k", LW_U64, uint64_t, KEY), SCALAR("a", LW_I64, int64_t, low),
                                 SCALAR("b", LW_I64, int64_t, high)};
    char *text = formatted("u64(randint(k, 999, %lld, %lld))", (long long)low, (long long)high);
    assert_words(text, inputs, 1, expected, LENGTH(expected));
    assert_words("u64(randint(k, 999, a, full(999, b)))", inputs, 3, expected, LENGTH(expected));
    free(text);
}
END_TEST

START_TEST(a_size_as_a_bound_may_grow_past_32_bits)
{
    lw_program *program;
    assert_ok(lw_program_compile(cpu, "randint(k, 99, 0, len(x))", &program));
    for (int bits = 30; bits <= 60; bits += 30) {
        int64_t got[99] = {0}, span = (int64_t)3 << bits;
        lw_binding inputs[] = {SCALAR("k", LW_U64, uint64_t, KEY), {"x", lw_array_1d(LW_U8, got, span)}};
        inputs[1].array.strides[0] = 0;
        assert_ok(
            lw_program_run(program, inputs, 2, &(lw_binding){"out", lw_array_1d(LW_I64, got, 99)}, 1, NULL));
        for (uint64_t i = 0; i < LENGTH(got); i++)
            ck_assert_uint_eq((uint64_t)got[i], plain_share((uint64_t)span, i));
    }
    lw_program_release(program);
}
END_TEST

START_TEST(randint_has_a_type_and_a_result_for_every_range)
{
    assert_gives(cpu, "randint(1, 3, a, b)", INPUTS(I32S("a", 4, 7, -2), I32S("b", 4, -9, -1)),
                 "i64 (3,) 4 7 -2");
    assert_gives(cpu, "randint(1, (), 1 << 63, 0x8000000000000001)", NO_INPUTS, "u64 () 9223372036854775808");
    assert_gives(cpu, "randint([1, 2], (0, 3), 0, 5)", NO_INPUTS, "i64 (2, 0, 3)");
}
END_TEST

START_TEST(a_key_of_any_integer_type_is_its_value_modulo_2_to_the_64)
{
    assert_gives(cpu, "random_bits(k) == random_bits([42, 42])", INPUTS(I32S("k", 42, 43)), "bool (2,) 1 0");
    assert_gives(cpu, "random_bits(k) == random_bits(0xffffffffffffffff)", INPUTS(I32S("k", -1)),
                 "bool (1,) 1");
}
END_TEST

static const struct {
    const char *text;
    lw_status status;
    const char *message;
} mistakes[] = {
    {"uniform(1.5, 3)", LW_ERR_TYPE, "uniform: the key must be an integer, not a float"},
    {"fold_in(1, f32(2))", LW_ERR_TYPE, "fold_in: n must be an integer, not f32"},
    {"fold_in([1, 2], [1, 2, 3])", LW_ERR_SHAPE, "fold_in: shapes (2,) and (3,)"},
    {"normal(1, 3, i32)", LW_ERR_TYPE, "normal gives floats, not i32"},
    {"normal(1, -3)", LW_ERR_SHAPE, "normal: the size -3 is negative"},
    {"normal([1, 2], (1, 1, 1, 1, 1, 1, 1, 1))", LW_ERR_UNSUPPORTED, "normal needs more axes"},
    {"randint(1, 3, 5, 5)", LW_ERR_ARGUMENT, "randint: the range is empty"},
    {"randint(1, 3, 0, len(x) - 2)", LW_ERR_SHAPE,
     "randint: the range is empty: low, 0, must be below high, 0"},
    {"randint(1, 3, 0, 2.5)", LW_ERR_TYPE, "randint: high must be an integer"},
    {"randint(1, 3, 0, [1, 2])", LW_ERR_SHAPE, "randint: a bound of shape (2,) does not broadcast to (3,)"},
    {"randint(1, 3, -1, 1 << 63)", LW_ERR_TYPE, "the literal -1 does not fit in u64"},
    {"np.random.normal(0, 1)", LW_ERR_PROGRAM, "np.random has a hidden state"},
    {"threefry(1, 2)", LW_ERR_PROGRAM, "unknown function 'threefry'"},
};

START_TEST(a_mistake_is_named)
{
    lw_array result;
    assert_fails(try_evaluate(cpu, mistakes[_i].text, (lw_binding[]){F32S("x", 1, 2)},
                              strstr(mistakes[_i].text, "(x)") != NULL, &result),
                 mistakes[_i].status, mistakes[_i].message);
}
END_TEST

START_TEST(the_names_of_functions_stay_free_for_arrays)
{
    assert_gives(cpu, "var = normal + random; uniform = var * std; uniform + std(std) + 0 * normal(1)",
                 INPUTS(F32S("normal", 1), F32S("random", 2), F32S("std", 5)), "f32 (1,) 15");
    assert_gives(cpu, "random.sum()", INPUTS(F32S("random", 2, 3)), "f32 () 5");
}
END_TEST

START_TEST(a_gradient_passes_around_a_draw)
{
    assert_gives(cpu, "z = normal(3, 4); grad(m + s * z, s) == sum(z)", INPUTS(F32S("m", 1), F32S("s", 2)),
                 "bool (1,) 1");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("random values");
    TCase *tests = add_case_on_cpu(suite, "values");
    tcase_add_test(tests, the_cipher_gives_the_published_vectors);
    tcase_add_loop_test(tests, the_values_are_those_of_jax, 0, LENGTH(recorded_from_jax));
    tcase_add_test(tests, every_length_gives_the_blocks_of_plain_c);
    tcase_add_test(tests, a_position_beyond_32_bits_is_the_counter);
    tcase_add_loop_test(tests, an_element_depends_on_the_key_and_its_position_alone, 0, LENGTH(draws));
    tcase_add_loop_test(tests, randint_is_the_same_share_however_its_bounds_are_given, 0, LENGTH(ranges));
    tcase_add_test(tests, a_size_as_a_bound_may_grow_past_32_bits);
    tcase_add_test(tests, randint_has_a_type_and_a_result_for_every_range);
    tcase_add_test(tests, a_key_of_any_integer_type_is_its_value_modulo_2_to_the_64);
    tcase_add_loop_test(tests, a_mistake_is_named, 0, LENGTH(mistakes));
    tcase_add_test(tests, the_names_of_functions_stay_free_for_arrays);
    tcase_add_test(tests, a_gradient_passes_around_a_draw);
    return suite;
}
