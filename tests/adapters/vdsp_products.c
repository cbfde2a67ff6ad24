/* vDSP's filters and matrix products against programs, which have the same chain order. */
#include "support/evaluate.h"
#include "support/random.h"
#include <lanewise/vdsp.h>
#include <stdlib.h>
#include <string.h>

/* Strided elements that fill an allocation of their own, so that a sanitizer sees any step past them. */
typedef struct vector {
    lw_array view;
    void *first;
    vDSP_Stride stride;
} vector;

static vector random_vector(lw_type type, int64_t n, uint64_t *seed, bool is_contiguous)
{
    const int64_t stride = is_contiguous ? 1 : (int64_t[]){1, 1, 1, 2, -1}[random_below(seed, 5)];
    const int64_t span = n > 0 ? (n - 1) * llabs(stride) + 1 : 1;
    vector v = {lw_array_1d(type, NULL, n), NULL, stride};
    v.view.data = malloc((size_t)span * lw_type_size(type));
    for (int64_t i = 0; i < span; i++) {
        if (type == LW_F32)
            ((float *)v.view.data)[i] = (float)random_between(seed, -1, 1);
        else
            ((double *)v.view.data)[i] = random_between(seed, -1, 1);
    }
    v.view.strides[0] = stride;
    v.view.offset = stride < 0 ? (span - 1) * (int64_t)lw_type_size(type) : 0;
    v.first = (char *)v.view.data + v.view.offset;
    return v;
}

static lw_array expected_of(char *text, const vector *a, const vector *b)
{
    lw_device *cpu = open_test_cpu("cpu", 1);
    lw_array result = evaluate(cpu, text, INPUTS({"a", a->view}, {"b", b->view}));
    free(text);
    lw_device_close(cpu);
    return result;
}

static void assert_holds(const vector *y, lw_array *expected)
{
    const int64_t size = (int64_t)lw_type_size(expected->type), count = lw_array_count(expected);
    int64_t i = 0;
    while (i < count &&
           !memcmp((char *)y->first + i * y->stride * size, (char *)expected->data + i * size, size))
        i++;
    ck_assert_int_eq(i, count);
    lw_array_free(expected);
}

/* On both sides of a panel, a run and a segment. */
static int64_t term_count(int trial, uint64_t *seed)
{
    static const int64_t counts[] = {1, 7, 33, 256, 257, 1000};
    return trial % 16 < 2 ? 66000 : counts[random_below(seed, LENGTH(counts))];
}

#define CALL(name, ...) (type == LW_F32 ? vDSP_##name(__VA_ARGS__) : vDSP_##name##D(__VA_ARGS__))

START_TEST(filters_sum_in_the_chain_order)
{
    const lw_type type = _i % 2 ? LW_F64 : LW_F32;
    uint64_t seed = (uint64_t)_i;
    const int64_t taps = term_count(_i, &seed), n = 1 + (int64_t)random_below(&seed, taps > 1000 ? 70 : 400);
    const int64_t hop = _i % 3 ? 0 : 1 + (int64_t)random_below(&seed, 5), step = hop ? hop : 1;
    vector a = random_vector(type, (n - 1) * step + taps, &seed, hop),
           f = random_vector(type, taps, &seed, hop);
    vector separate = random_vector(type, n, &seed, hop), y = _i % 5 ? separate : a;
    lw_array expected =
        expected_of(formatted("sliding_window_view(a, len(b), axis=0)[::%d] @ b", (int)step), &a, &f);
    if (hop)
        CALL(desamp, a.first, hop, f.first, y.first, n, taps);
    else
        CALL(conv, a.first, a.stride, f.first, f.stride, y.first, y.stride, n, taps);
    assert_holds(&y, &expected);
    free(a.view.data), free(f.view.data), free(separate.view.data);
}
END_TEST

START_TEST(matrix_products_sum_in_the_chain_order)
{
    const lw_type type = _i % 2 ? LW_F64 : LW_F32;
    uint64_t seed = (uint64_t)_i;
    const int terms = _i % 16 == 5 ? 0 : (int)term_count(_i, &seed), rows = 1 + (int)random_below(&seed, 14);
    const int columns = 1 + (int)random_below(&seed, terms > 1000 ? 9 : 200);
    vector a = random_vector(type, (int64_t)rows * terms, &seed, false);
    vector b = random_vector(type, (int64_t)terms * columns, &seed, false);
    vector y = random_vector(type, (int64_t)rows * columns, &seed, false);
    lw_array expected =
        expected_of(formatted("a.reshape(%d, %d) @ b.reshape(%d, %d)", rows, terms, terms, columns), &a, &b);
    CALL(mmul, a.first, a.stride, b.first, b.stride, y.first, y.stride, rows, columns, terms);
    assert_holds(&y, &expected);
    free(a.view.data), free(b.view.data), free(y.view.data);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("vDSP's products");
    TCase *tests = add_case(suite, "products");
    tcase_add_loop_test(tests, filters_sum_in_the_chain_order, 0, 120);
    tcase_add_loop_test(tests, matrix_products_sum_in_the_chain_order, 0, 80);
    return suite;
}
