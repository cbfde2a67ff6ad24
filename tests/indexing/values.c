/* Results and refusals of indexing, scans and sorts that follow from the manual alone. */
#include "cpu/arrays.h"
#include "programs/fixture.h"

static const struct {
    const char *text, *expected;
} results[] = {
    {"cumulative_sum(full(6000, 0.5, f16))[-1]", "f16 () 3000"},
    {"cumsum(full(3, 2000000000, i32))", "i64 (3,) 2000000000 4000000000 6000000000"},
    {"cumsum(u8([200, 100]))", "u64 (2,) 200 300"},
    {"cumsum([true, false, true])", "i64 (3,) 1 1 2"},
    {"cumsum(u8([200, 100]), dtype=u8)", "u8 (2,) 200 44"},
    {"cumsum([[1, 2], [3, 4]])", "i64 (4,) 1 3 6 10"},
    {"cumsum(f32([-0.0, -0.0, 0.0]))", "f32 (3,) -0 -0 0"},
    {"cumulative_prod(f32([2, 3]), include_initial=true)", "f32 (3,) 1 2 6"},
    {"cumulative_sum(zeros(0, f32), include_initial=true)", "f32 (1,) 0"},
    {"f32(cumsum([0.1, 0.2])) == cumsum(f32([0.1, 0.2]))", "bool (2,) 1 1"},
    {"y = cumsum(uniform(1, 200000)); all(y[1:] >= y[:-1])", "bool () 1"},
    {"argsort([5, 2, 5, 2, 9, 2])", "i64 (6,) 1 3 5 0 2 4"},
    {"argsort([5, 2, 5, 2, 9, 2], descending=true)", "i64 (6,) 4 0 2 1 3 5"},
    {"sort(f32([nan, 0.0, inf, -0.0, -inf]))", "f32 (5,) -inf -0 0 inf nan"},
    {"sort(bf16([3, -1, 2]), kind='stable')", "bf16 (3,) -1 2 3"},
    {"f32(1) * sort([0.3, 0.1])", "f32 (2,) 0.1 0.3"},
    {"sort([[3, 1], [2, 0]], axis=None)", "i64 (4,) 0 1 2 3"},
    {"values, indices = top_k([1, 9, 4, 9], 3)\nconcat([values, indices])", "i64 (6,) 9 9 4 1 3 2"},
    {"top_k([[1, 9], [4, 2]], 1, axis=0)[0]", "i64 (1, 2) 4 9"},
    {"searchsorted([-1.0, 0.0, 1.0], -0.0, side='right')", "i64 () 2"},
    {"searchsorted(u8([1, 200]), 300)", "i64 () 2"},
    {"searchsorted(u8([1, 200]), -1)", "i64 () 0"},
    {"searchsorted(f32([16777216, 16777218]), i32([16777217]))", "i64 (1,) 1"},
    {"searchsorted(f16([0.1, 0.2]), 0.1, side='right')", "i64 () 1"},
    {"searchsorted([30, 10, 20], [15, 30], sorter=[1, 2, 0])", "i64 (2,) 1 2"},
    {"searchsorted(zeros(0, f32), [1.0])", "i64 (1,) 0"},
    {"take([[1, 2], [3, 4]], [3, -4])", "i64 (2,) 4 1"},
    {"take(arange(300), u8([255]))", "i64 (1,) 255"},
    {"take_along_axis([[1, 2, 3]], [[2], [0]], axis=1)", "i64 (2, 1) 3 1"},
    {"index_add(zeros(3, i32), [0, 2, 0], 1)", "i64 (3,) 2 0 1"},
    {"index_add(f32([-0.0, 1]), [1], 2)", "f32 (2,) -0 3"},
    {"index_add(zeros(1, f16), zeros(6000, i64), f16(0.5))", "f16 (1,) 3000"},
    {"index_add(zeros((2, 2)), [3, 3], [1, 2], axis=None)", "f64 (2, 2) 0 0 0 3"},
    {"x = [10, 20, 30]; x = asarray(x); x[:2] = x[[2, 0]]", "i64 (3,) 30 10 30"},
    {"all(sort(permutation(5, 1000)) == arange(1000))", "bool () 1"},
    {"all(permutation([5, 6], 99)[1] == argsort(fold_in(6, arange(99))))", "bool () 1"},
    {"x = f32([1, 2, 3]); grad(x[[0, 2, 0]] * [1, 10, 100], x)", "f32 (3,) 101 0 10"},
    {"x = f32([3, 1, 2]); grad(sort(x) * [1, 10, 100], x)", "f32 (3,) 100 1 10"},
    {"x = f32([3, 1, 2]); grad(top_k(x, 2)[0] * [1, 10], x)", "f32 (3,) 1 0 10"},
    {"x = f32([3, 1, 2]); grad(cumsum(x) * [1, 10, 100], x)", "f32 (3,) 111 110 100"},
    {"x = f32([2, 0, 5, 0]); grad(cumprod(x), x)", "f32 (4,) 1 12 0 0"},
    {"x = f32([2, 0, 5, 0]); grad(grad(cumprod(x), x)[1], x)", "f32 (4,) 6 0 2 10"},
    {"x = f32([2, inf]); grad(cumprod(x)[1], x)", "f32 (2,) inf 2"},
    {"x = f32([2**-100, 1, 2.0**70, 2.0**70]); grad(cumprod(x)[3], x)[1] == 2.0**40", "bool () 1"},
    {"x = f32([-200, 0]); grad(log(sort(exp(x))), x)", "f32 (2,) nan 1"},
    {"x = f32([-200, 0]); grad(log(cumsum(exp(x)))[0], x)", "f32 (2,) nan 0"},
    {"convolve([1, 2, 3], [1, 10])", "i64 (4,) 1 12 23 30"},
};

START_TEST(a_program_gives_its_result)
{
    assert_gives(cpu, results[_i].text, NO_INPUTS, results[_i].expected);
}
END_TEST

static const struct {
    const char *text;
    lw_status status;
    const char *message;
} refusals[] = {
    {"take([1, 2], [0, 2])", LW_ERR_INDEX, "column 1: take: index 2 is out of range for an axis of 2"},
    {"asarray([1, 2])[i8([-3])]", LW_ERR_INDEX, "a subscript: index -3 is out"},
    {"take([1, 2], u64([18446744073709551615]))", LW_ERR_INDEX, "index 18446744073709551615 is out"},
    {"take([1, 2], u32([4294967295]))", LW_ERR_INDEX, "index 4294967295 is out"},
    {"ones((2, 3))[[0], [3]]", LW_ERR_INDEX, "index 3 is out of range for an axis of 3"},
    {"index_add([1, 2], [5], 1)", LW_ERR_INDEX, "index_add: index 5 is out"},
    {"x = f32([1, 2]); grad(x[[7]], x)", LW_ERR_INDEX, "index 7 is out"},
    {"take(zeros(0), [0])", LW_ERR_SHAPE, "out of range for an axis of 0"},
    {"take([1, 2], [0.0])", LW_ERR_TYPE, "needs integers as indices"},
    {"x = asarray([1, 2]); x[x > 1]", LW_ERR_TYPE, "not a mask"},
    {"x = asarray([1, 2]); x[[0]] = 1", LW_ERR_UNSUPPORTED, "use index_add or where"},
    {"take_along_axis(ones((2, 2)), [0])", LW_ERR_SHAPE, "must have as many axes"},
    {"index_add(ones((2, 2)), [0], ones(3))", LW_ERR_SHAPE, "values of shape (3,) do not fit the (1, 2)"},
    {"top_k([1, 2], 3)[0]", LW_ERR_SHAPE, "k is 3, but the axis has only 2 elements"},
    {"top_k([1, 2], 1)", LW_ERR_PROGRAM, "a, b = top_k(x, k)"},
    {"sort(3)", LW_ERR_SHAPE, "axis -1 is out of range for shape ()"},
    {"searchsorted(ones((2, 2)), 1)", LW_ERR_SHAPE, "a sorted array of one axis"},
    {"permutation(1, -1)", LW_ERR_SHAPE, "the size -1 is negative"},
    {"argsort(broadcast_to(1, 2**32 + 1))[0]", LW_ERR_SHAPE, "longer than the limit of 2^32"},
};

START_TEST(a_refusal_names_its_cause)
{
    lw_array result;
    assert_fails(try_evaluate(cpu, refusals[_i].text, NO_INPUTS, &result), refusals[_i].status,
                 refusals[_i].message);
}
END_TEST

START_TEST(a_bad_index_leaves_an_update_in_place_undone)
{
    float k[3] = {1, 2, 3}, y[1] = {-1};
    const lw_binding cache = {"k", lw_array_1d(LW_F32, k, 3)};
    lw_program *program;
    assert_ok(lw_program_compile(cpu, "k[0] = 9; y = k[i]", &program));
    assert_fails(lw_program_run(program, INPUTS(cache, I32S("i", 3)),
                                INPUTS(cache, {"y", lw_array_1d(LW_F32, y, 1)}), NULL),
                 LW_ERR_INDEX, "index 3");
    ck_assert(k[0] == 1 && y[0] == -1);
    lw_program_release(program);
}
END_TEST

/* Each of the 24 orders should come 1000 times. The limit is passed once in 10^5 trials. */
START_TEST(every_permutation_is_as_likely)
{
    assert_gives(
        cpu,
        "p = permutation(fold_in(3, arange(24000)), 4); counts = index_add(zeros(256, i64), p @ [64, 16, 4, "
        "1], 1)\n"
        "(count_nonzero(counts) == 24) & (sum(where(counts > 0, (counts - 1000)**2, 0)) / 1000 < 64)",
        NO_INPUTS, "bool () 1");
}
END_TEST

/* For a large table the CPU reads indices ahead, to prefetch their rows. */
START_TEST(rows_of_a_large_table_need_no_index_past_the_last)
{
    lw_array table = evaluate(cpu, "i32(arange(2100000).reshape(-1, 700))", NO_INPUTS);
    guarded memory = guarded_alloc(99 * sizeof(int64_t));
    for (int64_t count = 1; count < 100; count += 7) {
        int64_t *indices = against_guard(memory, (size_t)count * sizeof *indices, true);
        for (int64_t i = 0; i < count; i++)
            indices[i] = i * 59 - 3000;
        lw_array rows =
            evaluate(cpu, "t[i]", INPUTS({"t", table}, {"i", lw_array_1d(LW_I64, indices, count)}));
        for (int64_t at = 0; at < count * 700; at++)
            if (((const int32_t *)rows.data)[at] != at / 700 * 59 % 3000 * 700 + at % 700)
                ck_abort_msg("element %lld of %lld rows", (long long)at, (long long)count);
        lw_array_free(&rows);
    }
    guarded_free(memory);
    lw_array_free(&table);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("indexing");
    TCase *tests = add_case_on_cpu(suite, "values");
    tcase_add_loop_test(tests, a_program_gives_its_result, 0, LENGTH(results));
    tcase_add_loop_test(tests, a_refusal_names_its_cause, 0, LENGTH(refusals));
    tcase_add_test(tests, a_bad_index_leaves_an_update_in_place_undone);
    tcase_add_test(tests, every_permutation_is_as_likely);
    tcase_add_test(tests, rows_of_a_large_table_need_no_index_past_the_last);
    return suite;
}
