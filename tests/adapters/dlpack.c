#include "support/evaluate.h"
#include <lanewise/dlpack.h>

START_TEST(a_strided_tensor_is_viewed_in_place)
{
    int16_t data[] = {0, 1, 2, 3, 4, 5, 6};
    DLTensor tensor = {data,        {kDLCPU, 0}, 2, {kDLInt, 16, 1}, (int64_t[]){2, 3}, (int64_t[]){1, 2},
                       sizeof *data};
    lw_device *cpu = open_test_cpu("cpu", 1);
    lw_array array;
    assert_ok(lw_array_from_dltensor(&tensor, &array));
    ck_assert_ptr_eq(array.data, data);
    assert_gives(cpu, "x", INPUTS({"x", array}), "i16 (2, 3) 1 3 5 2 4 6");
    tensor.strides = NULL;
    assert_ok(lw_array_from_dltensor(&tensor, &array));
    assert_gives(cpu, "x", INPUTS({"x", array}), "i16 (2, 3) 1 2 3 4 5 6");
    lw_device_close(cpu);
}
END_TEST

START_TEST(every_type_goes_there_and_back)
{
    static const uint8_t codes[] = {0,        kDLBool,  kDLInt,     kDLInt,    kDLInt,   kDLInt,
                                    kDLUInt,  kDLUInt,  kDLUInt,    kDLUInt,   kDLFloat, kDLBfloat,
                                    kDLFloat, kDLFloat, kDLComplex, kDLComplex};
    uint64_t data[8];
    lw_array array = lw_array_1d(_i, data, 4), back;
    assert_ok(lw_array_slice(&array, 0, -1, INT64_MIN, -1, &array));
    DLTensor tensor;
    assert_ok(lw_array_to_dltensor(&array, &tensor));
    ck_assert(tensor.device.device_type == kDLCPU && tensor.ndim == 1 && tensor.shape[0] == 4 &&
              tensor.strides[0] == -1);
    ck_assert(tensor.dtype.code == codes[_i] && tensor.dtype.bits == 8 * lw_type_size(_i) &&
              tensor.dtype.lanes == 1);
    ck_assert_ptr_eq((char *)tensor.data + tensor.byte_offset, (char *)data + 3 * lw_type_size(_i));
    assert_ok(lw_array_from_dltensor(&tensor, &back));
    ck_assert_int_eq(back.type, _i);
}
END_TEST

START_TEST(opencl_memory_keeps_its_buffer_and_offset)
{
    lw_device *device = open_test_opencl();
    if (!device)
        return;
    lw_array host = lw_array_1d(LW_F32, (float[]){1, 2, 3}, 3), whole, tail;
    assert_ok(lw_array_upload(device, &host, &whole));
    assert_ok(lw_array_slice(&whole, 0, 1, 3, 1, &tail));
    DLTensor tensor;
    assert_ok(lw_array_to_dltensor(&tail, &tensor));
    ck_assert(tensor.device.device_type == kDLOpenCL && tensor.data == whole.data &&
              tensor.byte_offset == sizeof(float));
    assert_ok(lw_array_from_dltensor(&tensor, &tail));
    assert_gives(device, "x", INPUTS({"x", tail}), "f32 (2,) 2 3");
    lw_array_free(&whole);
    lw_device_close(device);
}
END_TEST

START_TEST(what_has_no_view_is_refused)
{
    float data = 0;
    int64_t ones[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
    lw_array array;
    assert_fails(
        lw_array_from_dltensor(&(DLTensor){&data, {kDLCUDA, 0}, 0, {kDLFloat, 32, 1}, ones, ones, 0}, &array),
        LW_ERR_UNSUPPORTED, "device type 2");
    assert_fails(lw_array_from_dltensor(
                     &(DLTensor){&data, {kDLCPU, 0}, 0, {kDLComplex, 32, 1}, ones, ones, 0}, &array),
                 LW_ERR_TYPE, "code 5");
    assert_fails(
        lw_array_from_dltensor(&(DLTensor){&data, {kDLCPU, 0}, 0, {kDLFloat, 32, 4}, ones, ones, 0}, &array),
        LW_ERR_TYPE, "4 lanes");
    assert_fails(
        lw_array_from_dltensor(&(DLTensor){&data, {kDLCPU, 0}, 9, {kDLFloat, 32, 1}, ones, ones, 0}, &array),
        LW_ERR_SHAPE, "rank 9");
}
END_TEST

static void count_release(void *count) { ++*(int *)count; }

START_TEST(a_versioned_tensor_outlives_its_view_and_releases_its_owner_once)
{
    int32_t data[] = {1, 2, 3, 4, 5, 6};
    int releases = 0;
    DLManagedTensorVersioned *tensor;
    lw_array array = lw_array_2d(LW_I32, data, 2, 3);
    assert_ok(lw_array_permute(&array, NULL, &array));
    assert_ok(lw_array_to_dlpack(&array, count_release, &releases, &tensor));
    array = (lw_array){0};
    ck_assert(tensor->version.major == 1 && tensor->flags == 0 && releases == 0);
    assert_ok(lw_array_from_dlpack(tensor, &array));
    lw_device *cpu = open_test_cpu("cpu", 1);
    assert_ok(lw_apply(cpu, LW_OP_NEGATIVE, &array, 1, &array, 1, NULL));
    assert_gives(cpu, "x", INPUTS({"x", array}), "i32 (3, 2) -1 -4 -2 -5 -3 -6");
    lw_device_close(cpu);
    tensor->version.minor = 99;
    assert_ok(lw_array_from_dlpack(tensor, &array));
    tensor->version.major = 2;
    assert_fails(lw_array_from_dlpack(tensor, &array), LW_ERR_UNSUPPORTED, "DLPack 2.99");
    tensor->deleter(tensor);
    array.rank = 9;
    assert_fails(lw_array_to_dlpack(&array, count_release, &releases, &tensor), LW_ERR_SHAPE, "rank 9");
    ck_assert(!tensor && releases == 1);
}
END_TEST

static void assert_never_written(lw_device *device, lw_array view)
{
    lw_array copy;
    lw_program *program;
    lw_call *call;
    assert_ok(lw_array_upload(device, &view, &copy));
    assert_ok(lw_apply(device, LW_OP_NEGATIVE, &view, 1, &copy, 1, NULL));
    assert_fails(lw_apply(device, LW_OP_NEGATIVE, &view, 1, &view, 1, NULL), LW_ERR_ARGUMENT, "read-only");
    assert_fails(lw_reduce(device, LW_OP_SUM, &copy, (int[]){0}, 0, false, &view, NULL), LW_ERR_ARGUMENT,
                 "read-only");
    assert_fails(lw_array_download(device, &copy, &view), LW_ERR_ARGUMENT, "read-only");
    assert_ok(lw_program_compile(device, "x = -x", &program));
    assert_fails(lw_program_run(program, INPUTS({"x", view}), INPUTS({"x", view}), NULL), LW_ERR_ARGUMENT,
                 "read-only");
    assert_ok(lw_program_prepare(program, INPUTS({"x", copy}), INPUTS({"x", copy}), &call));
    assert_ok(lw_call_run(call, &copy, 1, &copy, 1, NULL));
    copy.flags = LW_ARRAY_READ_ONLY;
    assert_fails(lw_call_run(call, &copy, 1, &copy, 1, NULL), LW_ERR_ARGUMENT, "read-only");
    lw_call_release(call);
    lw_program_release(program);
    lw_array_free(&copy);
}

START_TEST(a_read_only_tensor_is_read_but_never_written_through_any_view)
{
    lw_device *device = _i ? open_test_opencl() : open_test_cpu("cpu", 1);
    if (!device)
        return;
    static const int32_t constant[] = {1, 2, 3, 4}; /* a write would crash */
    DLManagedTensorVersioned given = {
        .version = {1, 0},
        .flags = DLPACK_FLAG_BITMASK_READ_ONLY | DLPACK_FLAG_BITMASK_IS_COPIED,
        .dl_tensor = {(void *)constant, {kDLCPU, 0}, 2, {kDLInt, 32, 1}, (int64_t[]){2, 2}, NULL, 0}};
    lw_array views[7];
    assert_ok(lw_array_from_dlpack(&given, views));
    assert_ok(lw_array_slice(views, 0, 1, 2, 1, &views[1]));
    assert_ok(lw_array_index(views, 0, 1, &views[2]));
    assert_ok(lw_array_permute(views, NULL, &views[3]));
    assert_ok(lw_array_reshape(views, 1, (int64_t[]){4}, &views[4]));
    assert_ok(lw_array_broadcast(views, 2, (int64_t[]){2, 2}, &views[5]));
    assert_ok(lw_array_reinterpret(views, LW_I16, &views[6]));
    for (size_t i = 0; i < (_i ? 1 : LENGTH(views)); i++)
        assert_never_written(device, views[i]);
    lw_device_close(device);

    DLManagedTensorVersioned *again;
    assert_fails(lw_array_to_dltensor(views, &given.dl_tensor), LW_ERR_ARGUMENT, "call lw_array_to_dlpack");
    assert_ok(lw_array_to_dlpack(views, NULL, NULL, &again));
    ck_assert_uint_eq(again->flags, DLPACK_FLAG_BITMASK_READ_ONLY);
    again->deleter(again);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("DLPack");
    TCase *tests = add_case(suite, "DLPack");
    tcase_add_test(tests, a_strided_tensor_is_viewed_in_place);
    tcase_add_loop_test(tests, every_type_goes_there_and_back, LW_BOOL, LW_C128 + 1);
    tcase_add_test(tests, opencl_memory_keeps_its_buffer_and_offset);
    tcase_add_test(tests, what_has_no_view_is_refused);
    tcase_add_test(tests, a_versioned_tensor_outlives_its_view_and_releases_its_owner_once);
    tcase_add_loop_test(tests, a_read_only_tensor_is_read_but_never_written_through_any_view, 0, 2);
    return suite;
}
