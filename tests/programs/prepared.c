/* Prepared calls: no surprises in a hot loop. The linker sends the library's allocations and locks here. */
#include "fixture.h"
#include <lanewise/vdsp.h>
#include <pthread.h>
#include <string.h>

static volatile int surprises;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names. */
#define COUNT_CALLS(result, name, parameters, arguments) \
    result __real_##name parameters;                     \
    result __wrap_##name parameters;                     \
    result __wrap_##name parameters                      \
    {                                                    \
        surprises++;                                     \
        return __real_##name arguments;                  \
    }
COUNT_CALLS(void *, malloc, (size_t size), (size))
COUNT_CALLS(void *, calloc, (size_t count, size_t size), (count, size))
COUNT_CALLS(void *, realloc, (void *old, size_t size), (old, size))
COUNT_CALLS(void *, aligned_alloc, (size_t alignment, size_t size), (alignment, size))
COUNT_CALLS(int, posix_memalign, (void **memory, size_t alignment, size_t size), (memory, alignment, size))
COUNT_CALLS(int, pthread_mutex_lock, (pthread_mutex_t * mutex), (mutex))
/* NOLINTEND(bugprone-reserved-identifier) */

enum { ROWS = 300, COLUMNS = 2100 };
static float x[ROWS * COLUMNS], w[COLUMNS], y[ROWS * COLUMNS], gain = 2;

static lw_call *prepare(const char *text)
{
    lw_program *program;
    lw_call *call;
    assert_ok(lw_program_compile(cpu, text, &program));
    assert_ok(lw_program_prepare(program,
                                 INPUTS({"gain", lw_scalar(LW_F32, NULL)},
                                        {"x", lw_array_2d(LW_F32, NULL, ROWS, COLUMNS)},
                                        {"w", lw_array_1d(LW_F32, NULL, COLUMNS)}),
                                 INPUTS({"y", lw_array_2d(LW_F32, NULL, ROWS, COLUMNS)}), &call));
    lw_program_release(program);
    return call;
}

static lw_status run(lw_call *call, lw_array matrix, int64_t columns, lw_array output)
{
    return lw_call_run(call, (lw_array[]){lw_scalar(LW_F32, &gain), matrix, lw_array_1d(LW_F32, w, columns)},
                       3, &output, 1, NULL);
}

static const char *const programs[] = {
    "y = tanh(x * gain) * w",
    "e = exp(x * w * gain - max(x, axis=-1, keepdims=true)); y = e / sum(e, axis=-1, keepdims=true)",
    "y = x * w - sum(x, axis=0) * gain + max(sum(x, axis=1))",
    "y = tanh(x @ x.T * gain) @ x + w @ w",
    "y = roll(x * w, 3).reshape(x.shape); y[1:] = y[:-1] * gain",
    "y = cumsum(x * gain, axis=0) + sort(x) + cumsum(x).reshape(x.shape) + top_k(x * w, 1)[0]",
    "i = i64(w * 99) % len(w); y = index_add(x, i, x[:, i] * gain, axis=1) + searchsorted(sort(w), x)",
    "y = convolve(x, w[:9] * gain, mode='same') + convolve(x, w, mode='full')[:, :len(w)]",
    "y = irfft(rfft(x) * rfft(w), x.shape[1]) + abs(ifft(exp(1j * gain * x), axis=0))",
};

START_TEST(a_prepared_call_neither_allocates_nor_locks)
{
    static const int64_t shapes[][2] = {{ROWS, COLUMNS}, {1, 1}, {ROWS, 2}, {7, 1025}};
    for (size_t i = 0; i < LENGTH(x); i++)
        x[i] = w[i % COLUMNS] = (float)(i % 37) / 16;
    lw_call *call = prepare(programs[_i]);
    ck_assert_int_gt(surprises, 0);
    for (size_t i = 0; i < 2 * LENGTH(shapes); i++) {
        int64_t rows = shapes[i / 2][0], columns = shapes[i / 2][1];
        lw_array matrix = lw_array_2d(LW_F32, x, i % 2 ? columns : rows, i % 2 ? rows : columns);
        if (i % 2)
            assert_ok(lw_array_permute(&matrix, NULL, &matrix));
        gain += 1;
        surprises = 0;
        lw_status status = run(call, matrix, columns, lw_array_2d(LW_F32, y, rows, columns));
        int seen = surprises;
        assert_ok(status);
        ck_assert_int_eq(seen, 0);
        lw_array expected = evaluate(cpu, programs[_i],
                                     INPUTS({"x", matrix}, {"w", lw_array_1d(LW_F32, w, columns)},
                                            {"gain", lw_scalar(LW_F32, &gain)}));
        ck_assert(memcmp((void *)y, expected.data, (size_t)(rows * columns) * sizeof *y) == 0);
        lw_array_free(&expected);
    }
    lw_call_release(call);
}
END_TEST

/* A run with the layouts of the one before keeps its plans. */
START_TEST(a_repeated_run_takes_the_new_values_and_addresses)
{
    enum { FEW = 3, SHORT = 20, SIZE = FEW * SHORT };
    static const int places[][2] = {{0, 0}, {0, 0}, {7, 0}, {7, 100}, {1, 3}, {1, 3}};
    lw_call *call = prepare(programs[_i]);
    for (size_t i = 0; i < LENGTH(places); i++) {
        for (size_t j = 0; j < 200; j++)
            x[j] = w[j] = (float)((i + j * j) % 37) / 16, y[j] = -1;
        gain += 1;
        const lw_array matrix = lw_array_2d(LW_F32, x + places[i][0], FEW, SHORT);
        surprises = 0;
        lw_status status = run(call, matrix, SHORT, lw_array_2d(LW_F32, y + places[i][1], FEW, SHORT));
        int seen = surprises;
        assert_ok(status);
        ck_assert_int_eq(seen, 0);
        lw_array expected = evaluate(
            cpu, programs[_i],
            INPUTS({"x", matrix}, {"w", lw_array_1d(LW_F32, w, SHORT)}, {"gain", lw_scalar(LW_F32, &gain)}));
        ck_assert(memcmp((void *)(y + places[i][1]), expected.data, SIZE * sizeof *y) == 0);
        lw_array_free(&expected);
    }
    lw_call_release(call);
}
END_TEST

/* Each fault follows a good run. */
START_TEST(a_repeated_run_checks_the_new_addresses)
{
    lw_call *call = prepare("y = flip(x, axis=1) * gain + w");
    const lw_array from = lw_array_2d(LW_F32, x, 2, 3), to = lw_array_2d(LW_F32, y, 2, 3);
    const struct {
        void *output;
        lw_status status;
        const char *message;
    } faults[] = {{NULL, LW_ERR_ARGUMENT, "null"},
                  {(char *)y + 1, LW_ERR_ARGUMENT, "not aligned"},
                  {x + 5, LW_ERR_UNSUPPORTED, "needs a copy"}};
    for (size_t i = 0; i < LENGTH(faults); i++) {
        assert_ok(run(call, from, 3, to));
        for (int twice = 0; twice < 2; twice++)
            assert_fails(run(call, from, 3, lw_array_2d(LW_F32, faults[i].output, 2, 3)), faults[i].status,
                         faults[i].message);
    }
    lw_call_release(call);
}
END_TEST

/* In place, only one element is written. Elsewhere, the others must be copied. */
START_TEST(a_repeated_run_follows_a_position_and_an_update_that_leaves_its_place)
{
    float a[3] = {0}, b[3] = {0}, value = 0;
    int64_t at = 2;
    lw_array in[] = {lw_array_1d(LW_F32, a, 3), lw_scalar(LW_I64, &at), lw_scalar(LW_F32, &value)},
             out = in[0];
    lw_program *program;
    lw_call *call;
    assert_ok(lw_program_compile(cpu, "k[at:at + 1] = v", &program));
    assert_ok(lw_program_prepare(program, INPUTS({"k", in[0]}, {"at", in[1]}, {"v", in[2]}),
                                 INPUTS({"k", out}), &call));
    for (int i = 0; i < 6; i++) {
        at = i / 2, value = (float)i + 1;
        out.data = i < 5 ? a : b;
        assert_ok(lw_call_run(call, in, 3, &out, 1, NULL));
    }
    ck_assert(a[0] == 2 && a[1] == 4 && a[2] == 5 && b[0] == 2 && b[1] == 4 && b[2] == 6);
    lw_call_release(call);
    lw_program_release(program);
}
END_TEST

START_TEST(a_repeated_run_moves_both_parts_of_complex_arrays)
{
    float from[2][4] = {{1, 2, 3, 4}, {5, 6, 8, 10}}, to[2][4] = {{0}};
    static const float expected[2][4] = {{4, 6, -2, -2}, {13, 16, -3, -4}};
    lw_array in = lw_array_1d(LW_C64, NULL, 2), out = in;
    lw_program *program;
    lw_call *call;
    assert_ok(lw_program_compile(cpu, "y = fft(x)", &program));
    assert_ok(lw_program_prepare(program, INPUTS({"x", in}), INPUTS({"y", out}), &call));
    for (int i = 0; i < 2; i++) {
        in.data = from[i], out.data = to[i];
        assert_ok(lw_call_run(call, &in, 1, &out, 1, NULL));
    }
    ck_assert(memcmp((void *)to, (const void *)expected, sizeof to) == 0);
    lw_call_release(call);
    lw_program_release(program);
}
END_TEST

/* The loss reads w in a later stage than the one that updates it. */
START_TEST(an_update_in_place_needs_no_allocation)
{
    float loss = 0, weights[2] = {1, 2}, data[2][2] = {{1, 2}, {3, 4}};
    lw_array in[] = {lw_array_2d(LW_F32, data, 2, 2), lw_array_1d(LW_F32, weights, 2)};
    lw_array out[] = {in[1], lw_scalar(LW_F32, &loss)};
    lw_program *program;
    lw_call *call;
    assert_ok(lw_program_compile(cpu, "l = (x*w)**2; w = w - grad(l, w) / 4; loss = sum(l)", &program));
    assert_ok(lw_program_prepare(program, INPUTS({"x", in[0]}, {"w", in[1]}),
                                 INPUTS({"w", out[0]}, {"loss", out[1]}), &call));
    surprises = 0;
    lw_status first = lw_call_run(call, in, 2, out, 2, NULL), second = lw_call_run(call, in, 2, out, 2, NULL);
    int seen = surprises;
    assert_ok(first);
    assert_ok(second);
    ck_assert_int_eq(seen, 0);
    ck_assert(weights[0] == 16 && weights[1] == 162 && loss == 10 * 16 + 20 * 324);
    lw_call_release(call);
    lw_program_release(program);
}
END_TEST

/* The stage that sums would store these as it reads x, so over x they need a temporary. */
static const char *const transposing[] = {"y = (x @ x * gain).T + w",
                                          "y = sum(x[:, None] * x * w, axis=2).T * gain"};

START_TEST(a_transposed_result_may_be_written_over_its_operand)
{
    enum { SIDE = 70, SIZE = SIDE * SIDE };
    const lw_array matrix = lw_array_2d(LW_F32, x, SIDE, SIDE), apart = lw_array_2d(LW_F32, y, SIDE, SIDE);
    lw_binding inputs[] = {
        {"gain", lw_scalar(LW_F32, &gain)}, {"x", matrix}, {"w", lw_array_1d(LW_F32, w, SIDE)}};
    lw_program *program;
    lw_call *call;
    assert_ok(lw_program_compile(cpu, transposing[_i], &program));
    assert_ok(lw_program_prepare(program, inputs, LENGTH(inputs), INPUTS({"y", apart}), &call));
    for (int turn = 0; turn < 2; turn++) {
        for (int i = 0; i < SIZE; i++)
            x[i] = w[i % SIDE] = (float)(i % 37 + turn);
        surprises = 0;
        lw_status first = run(call, matrix, SIDE, apart), second = run(call, matrix, SIDE, matrix);
        int seen = surprises;
        assert_ok(first);
        assert_ok(second);
        ck_assert_int_eq(seen, 0);
        ck_assert(memcmp((void *)x, (void *)y, SIZE * sizeof *y) == 0);
    }
    lw_call_release(call);
    lw_program_release(program);
}
END_TEST

START_TEST(a_prepared_call_refuses_what_is_outside_its_bounds)
{
    lw_call *call = prepare(programs[0]);
    lw_array small = lw_array_2d(LW_F32, x, 2, 3), output = lw_array_2d(LW_F32, y, 2, 3);
    assert_fails(run(call, lw_array_2d(LW_F32, x, ROWS + 1, 3), 3, output), LW_ERR_SHAPE,
                 "input 'x' has shape (301, 3), which is not within");
    assert_fails(run(call, lw_array_1d(LW_F32, x, 3), 3, output), LW_ERR_SHAPE, "is not within");
    assert_fails(run(call, small, 1, output), LW_ERR_SHAPE,
                 "input 'w' has shape (1,), which does not line up");
    assert_fails(run(call, lw_array_2d(LW_I32, x, 2, 3), 3, output), LW_ERR_TYPE,
                 "is i32, but the call was prepared for f32");
    assert_fails(run(call, small, 3, lw_array_2d(LW_F16, y, 2, 3)), LW_ERR_TYPE, "output 'y' is f16");
    assert_fails(run(call, small, 3, lw_array_2d(LW_F32, x + 1, 2, 3)), LW_ERR_UNSUPPORTED, "needs a copy");
    assert_fails(lw_call_run(call, &small, 1, &output, 1, NULL), LW_ERR_ARGUMENT, "prepared with 3 inputs");
    assert_ok(run(call, small, 3, small));
    lw_call_release(call);
}
END_TEST

/* The longest row that can be sorted would take 32 GiB. */
START_TEST(a_sort_has_room_for_the_length_it_was_prepared_with)
{
    int64_t n = 100, first = -1;
    lw_binding length = {"n", lw_scalar(LW_I64, &n)}, result = {"out", lw_scalar(LW_I64, &first)};
    lw_program *program;
    lw_call *call;
    assert_ok(lw_program_compile(cpu, "argsort(-f32(arange(n)))[0]", &program));
    assert_ok(lw_program_prepare(program, &length, 1, &result, 1, &call));
    assert_ok(lw_call_run(call, &length.array, 1, &result.array, 1, NULL));
    ck_assert_int_eq(first, 99);
    n++;
    assert_fails(lw_call_run(call, &length.array, 1, &result.array, 1, NULL), LW_ERR_SHAPE, "prepared for");
    lw_call_release(call);
    lw_program_release(program);
}
END_TEST

/* No array grows with n, so only the transform's own memory is too small. */
START_TEST(a_transform_longer_than_it_was_prepared_for_is_refused)
{
    int64_t n = 64;
    lw_binding inputs[] = {{"n", lw_scalar(LW_I64, &n)}, {"x", lw_array_1d(LW_F32, x, 100)}};
    lw_array arrays[] = {inputs[0].array, inputs[1].array}, result = lw_array_1d(LW_F32, y, 64);
    lw_program *program;
    lw_call *call;
    assert_ok(lw_program_compile(cpu, "irfft(x, n)", &program));
    assert_ok(lw_program_prepare(program, inputs, 2, &(lw_binding){"out", result}, 1, &call));
    assert_ok(lw_call_run(call, arrays, 2, &result, 1, NULL));
    result.shape[0] = n = 65;
    assert_fails(lw_call_run(call, arrays, 2, &result, 1, NULL), LW_ERR_SHAPE, "a row has 65 elements");
    lw_call_release(call);
    lw_program_release(program);
}
END_TEST

START_TEST(a_call_outlives_its_program_and_device)
{
    lw_call *call = prepare("y = x + w + gain");
    lw_device_close(cpu);
    cpu = NULL;
    x[0] = w[0] = gain = 1;
    assert_ok(run(call, lw_array_2d(LW_F32, x, 1, 1), 1, lw_array_2d(LW_F32, y, 1, 1)));
    ck_assert(y[0] == 3);
    lw_call_release(call);
}
END_TEST

START_TEST(vdsp_calls_neither_allocate_nor_lock)
{
    FFTSetup powers = vDSP_create_fftsetup(16, kFFTRadix2);
    vDSP_DFT_Setup prime = vDSP_DFT_zop_CreateSetup(NULL, 10007, vDSP_DFT_FORWARD);
    vDSP_DFT_Setup cosines = vDSP_DCT_CreateSetup(NULL, 480, vDSP_DCT_II);
    ck_assert(powers && prime && cosines);
    surprises = 0;
    vDSP_fft_zrip(powers, &(DSPSplitComplex){x, x + 1}, 2, 16, kFFTDirection_Forward);
    vDSP_DFT_Execute(prime, x, y, x, y);
    vDSP_DCT_Execute(cosines, x, y);
    vDSP_conv(x, 2, w, 1, y, 1, 1000, COLUMNS);
    vDSP_vclip(x, 1, w, w, y, 2, 5000);
    vDSP_rmsqv(x, 3, y, 5000);
    int seen = surprises;
    ck_assert_int_eq(seen, 0);
    vDSP_destroy_fftsetup(powers);
    vDSP_DFT_DestroySetup(prime);
    vDSP_DFT_DestroySetup(cosines);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("prepared calls");
    TCase *tests = add_case_on_cpu(suite, "prepared");
    tcase_add_loop_test(tests, a_prepared_call_neither_allocates_nor_locks, 0, LENGTH(programs));
    tcase_add_loop_test(tests, a_repeated_run_takes_the_new_values_and_addresses, 0, LENGTH(programs));
    tcase_add_test(tests, a_repeated_run_checks_the_new_addresses);
    tcase_add_test(tests, a_repeated_run_follows_a_position_and_an_update_that_leaves_its_place);
    tcase_add_test(tests, a_repeated_run_moves_both_parts_of_complex_arrays);
    tcase_add_test(tests, an_update_in_place_needs_no_allocation);
    tcase_add_loop_test(tests, a_transposed_result_may_be_written_over_its_operand, 0, LENGTH(transposing));
    tcase_add_test(tests, a_prepared_call_refuses_what_is_outside_its_bounds);
    tcase_add_test(tests, a_sort_has_room_for_the_length_it_was_prepared_with);
    tcase_add_test(tests, a_transform_longer_than_it_was_prepared_for_is_refused);
    tcase_add_test(tests, a_call_outlives_its_program_and_device);
    tcase_add_test(tests, vdsp_calls_neither_allocate_nor_lock);
    return suite;
}
