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
    tcase_add_test(tests, an_update_in_place_needs_no_allocation);
    tcase_add_test(tests, a_prepared_call_refuses_what_is_outside_its_bounds);
    tcase_add_test(tests, a_call_outlives_its_program_and_device);
    tcase_add_test(tests, vdsp_calls_neither_allocate_nor_lock);
    return suite;
}
