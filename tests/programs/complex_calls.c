/* Complex arrays in the C calls: each either works on them or says why not. */
#include "fixture.h"
#include <lanewise/partial.h>
#include <stdlib.h>
#include <string.h>

#define C64S(...) lw_array_1d(LW_C64, (float[]){__VA_ARGS__}, LENGTH(((float[]){__VA_ARGS__})) / 2)

#define assert_floats(got, ...)                                   \
    for (size_t i = 0; i < LENGTH(((float[]){__VA_ARGS__})); i++) \
    ck_assert_double_eq((got)[i], ((float[]){__VA_ARGS__})[i])

START_TEST(every_op_works_or_is_refused)
{
    static const char *const defined =
        " abs acos acosh add all any asin asinh atan atanh cos cosh count_nonzero divide equal exp expm1"
        " is_zero isfinite isinf isnan log log10 log1p log2 logical_and logical_not logical_or logical_xor"
        " mean multiply negative not_equal positive pow prod reciprocal round sign sin sinh sqrt square"
        " subtract sum tan tanh where ";
    lw_array z = C64S(1, 2, 3, -4), inputs[] = {z, z, z};
    for (size_t i = 0; lw_op_at(i); i++) {
        const lw_op_info *op = lw_op_at(i);
        lw_array outputs[] = {C64S(77, 77, 77, 77), C64S(77, 77, 77, 77)};
        outputs[0].rank = !op->is_reduction;
        lw_status status = op->is_reduction ? lw_reduce(cpu, op->op, &z, NULL, 0, false, outputs, NULL)
                                            : lw_apply(cpu, op->op, inputs, (size_t)op->input_count, outputs,
                                                       (size_t)op->output_count, NULL);
        char *name = formatted(" %s ", op->name);
        const float *written = outputs[0].data;
        if (strstr(defined, name))
            ck_assert_msg(status == LW_OK && written[0] != 77 && written[1] != 77, "%s", op->name);
        else
            ck_assert_msg(status == LW_ERR_TYPE && strstr(lw_last_error(), "does not take complex") &&
                              written[0] == 77,
                          "%s: %s", op->name, lw_last_error());
        free(name);
    }
}
END_TEST

START_TEST(ops_and_products_give_their_values)
{
    float y[4] = {0};
    lw_array z = C64S(1, 2, 3, -4), w = C64S(0, 1, 2, 1), row = lw_array_1d(LW_C64, y, 2),
             one = lw_scalar(LW_C64, y), reals = lw_array_1d(LW_F32, y, 2);
    assert_ok(lw_apply(cpu, LW_OP_MULTIPLY, (lw_array[]){z, w}, 2, &row, 1, NULL));
    assert_floats(y, -2, 1, 10, -5);
    assert_ok(lw_reduce(cpu, LW_OP_SUM, &z, NULL, 0, false, &one, NULL));
    assert_floats(y, 4, -2);
    assert_ok(lw_matmul(cpu, &z, &w, &one, NULL));
    assert_floats(y, 8, -4);
    assert_ok(lw_vecdot(cpu, &z, &w, &one, NULL));
    assert_floats(y, 4, 12);
    assert_ok(lw_apply(cpu, LW_OP_ABS, (lw_array[]){C64S(3, 4, -5, 12)}, 1, &reals, 1, NULL));
    assert_floats(y, 5, 13);
    assert_fails(lw_apply(cpu, LW_OP_NEGATIVE, &z, 1, &reals, 1, NULL), LW_ERR_TYPE, "imaginary part");
}
END_TEST

START_TEST(copies_keep_every_bit_and_casts_keep_both_parts)
{
    lw_device *device = _i ? open_test_opencl() : open_test_cpu("cpu", 1);
    if (!device)
        return;
    uint32_t bits[] = {0x7fc00123, 0xff800001, 0x80000000, 1}, back[4] = {0};
    for (int64_t count = 1; count <= 2; count++) {
        lw_array resident = {0}, host = lw_array_1d(LW_C64, bits, count),
                 into = lw_array_1d(LW_C64, back, count);
        assert_ok(lw_array_upload(device, &host, &resident));
        assert_ok(lw_array_download(device, &resident, &into));
        ck_assert(memcmp(back, bits, (size_t)count * 8) == 0);
        lw_array_free(&resident);
    }
    double wide[4] = {0};
    lw_array z = C64S(1, 2, 3, -4), y = lw_array_1d(LW_C128, wide, 2), x = I32S("", 5, -6).array;
    assert_ok(lw_apply(device, LW_OP_CAST, &z, 1, &y, 1, NULL));
    assert_floats(wide, 1, 2, 3, -4);
    assert_ok(lw_apply(device, LW_OP_CAST, &x, 1, &y, 1, NULL));
    assert_floats(wide, 5, 0, -6, 0);
    assert_fails(lw_apply(device, LW_OP_CAST, &z, 1, &x, 1, NULL), LW_ERR_TYPE, "imaginary part");
    lw_device_close(device);
}
END_TEST

START_TEST(an_output_may_overlap_its_input_by_half_an_element)
{
    float data[] = {1, 2, 3, 4, 5};
    lw_array z = lw_array_1d(LW_C64, data, 2), shifted = lw_array_1d(LW_C64, data + 1, 2), parts;
    assert_ok(lw_apply(cpu, LW_OP_SQUARE, &z, 1, &shifted, 1, NULL));
    assert_floats(data, 1, -3, 4, -7, 24);
    assert_ok(lw_array_reinterpret(&shifted, LW_F32, &parts));
    assert_gives(cpu, "x", INPUTS({"x", parts}), "f32 (4,) -3 4 -7 24");
}
END_TEST

START_TEST(the_transforms_take_lengths_axes_and_norms)
{
    float y[8] = {0};
    lw_array z = C64S(8, 3, 0, 0, 4, -5), x = F32S("", 3, 1, 3, 1).array, four = lw_array_1d(LW_C64, y, 4),
             three = lw_array_1d(LW_C64, y, 3), reals = lw_array_1d(LW_F32, y, 4);
    for (int64_t n = 0; n <= 4; n += 4) {
        assert_ok(lw_irfft(cpu, &z, n, -1, LW_FFT_BACKWARD, &reals, NULL));
        assert_floats(y, 3, 1, 3, 1);
    }
    assert_ok(lw_rfft(cpu, &x, 0, 0, LW_FFT_ORTHO, &three, NULL));
    assert_floats(y, 4, 0, 0, 0, 2, 0);
    assert_ok(lw_fft(cpu, &z, 4, 0, LW_FFT_FORWARD, &four, NULL));
    assert_floats(y, 3, -0.5F, 1, 2, 3, -0.5F, 1, 2);
    assert_ok(lw_ifft(cpu, &four, 0, 0, LW_FFT_FORWARD, &four, NULL));
    assert_floats(y, 8, 3, 0, 0, 4, -5, 0, 0);
    assert_ok(lw_fft(cpu, &x, 3, 0, LW_FFT_BACKWARD, &three, NULL));
    assert_floats(y, 7, 0);

    assert_fails(lw_fft(cpu, &z, -1, 0, LW_FFT_BACKWARD, &three, NULL), LW_ERR_SHAPE, "at least 1");
    assert_fails(lw_fft(cpu, &z, 4, 0, LW_FFT_BACKWARD, &three, NULL), LW_ERR_SHAPE, "(4,)");
    assert_fails(lw_fft(cpu, &z, 0, INT32_MIN, LW_FFT_BACKWARD, &three, NULL), LW_ERR_SHAPE, "out of range");
    assert_fails(lw_fft(cpu, &z, 0, 0, 3, &three, NULL), LW_ERR_ARGUMENT, "lw_fft_norm");
    assert_fails(lw_fft(cpu, &x, 0, 0, LW_FFT_BACKWARD, &reals, NULL), LW_ERR_TYPE, "imaginary part");
    assert_fails(lw_rfft(cpu, &z, 4, 0, LW_FFT_BACKWARD, &three, NULL), LW_ERR_TYPE, "does not take complex");
}
END_TEST

START_TEST(a_prepared_call_holds_to_complex_types)
{
    float y[4] = {0};
    lw_array z = C64S(1, 2, 3, -4), out = lw_array_1d(LW_C64, y, 2), reals = lw_array_1d(LW_F32, y, 2);
    lw_program *program;
    lw_call *call;
    assert_ok(lw_program_compile(cpu, "fft(z) * 1j", &program));
    assert_ok(lw_program_prepare(program, INPUTS({"z", lw_array_1d(LW_C64, NULL, 64)}),
                                 INPUTS({"out", lw_array_1d(LW_C64, NULL, 64)}), &call));
    assert_ok(lw_call_run(call, &z, 1, &out, 1, NULL));
    assert_floats(y, 2, 4, -6, -2);
    assert_fails(lw_call_run(call, &z, 1, &reals, 1, NULL), LW_ERR_TYPE, "c64");
    assert_fails(lw_call_run(call, &reals, 1, &out, 1, NULL), LW_ERR_TYPE, "c64");
    lw_call_release(call);
    lw_program_release(program);
}
END_TEST

/* The spectra of these lengths have one size, so only the transform itself can tell. */
START_TEST(a_transform_longer_than_prepared_is_still_right)
{
    enum { PREPARED = 1008 };
    static float y[PREPARED + 1];
    int64_t n = PREPARED;
    lw_array inputs[] = {C64S(PREPARED + 1, 0), lw_scalar(LW_I64, &n)}, out = lw_array_1d(LW_F32, y, n);
    lw_program *program;
    lw_call *call;
    lw_device *threaded; /* on one thread the call may not allocate, and so refuses */
    assert_ok(lw_device_open("cpu", &(lw_device_options){.size = sizeof(lw_device_options), .threads = 2},
                             &threaded));
    assert_ok(lw_program_compile(threaded, "irfft(s, n, norm='forward')", &program));
    assert_ok(
        lw_program_prepare(program, INPUTS({"s", inputs[0]}, {"n", inputs[1]}), INPUTS({"out", out}), &call));
    out.shape[0] = ++n;
    assert_ok(lw_call_run(call, inputs, 2, &out, 1, NULL));
    for (int i = 0; i < n; i++)
        ck_assert_float_eq_tol(y[i], PREPARED + 1, 0.01F);
    lw_call_release(call);
    lw_program_release(program);
    lw_device_close(threaded);
}
END_TEST

START_TEST(a_partial_sum_is_refused)
{
    void *partial = malloc(lw_partial_size());
    assert_fails(lw_partial_sum(LW_C64, 0, 1, (float[]){1, 2}, partial), LW_ERR_TYPE, "each part");
    free(partial);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("complex arrays in C");
    TCase *tests = add_case_on_cpu(suite, "calls");
    tcase_add_test(tests, every_op_works_or_is_refused);
    tcase_add_test(tests, ops_and_products_give_their_values);
    tcase_add_loop_test(tests, copies_keep_every_bit_and_casts_keep_both_parts, 0, 2);
    tcase_add_test(tests, an_output_may_overlap_its_input_by_half_an_element);
    tcase_add_test(tests, the_transforms_take_lengths_axes_and_norms);
    tcase_add_test(tests, a_prepared_call_holds_to_complex_types);
    tcase_add_test(tests, a_transform_longer_than_prepared_is_still_right);
    tcase_add_test(tests, a_partial_sum_is_refused);
    return suite;
}
