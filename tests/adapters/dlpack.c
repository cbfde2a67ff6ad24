/* Against DLPack's own header, which also proves the library's restatement of its ABI. */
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
    enum { BOOL_CODE = 6 }; /* kDLBool, from DLPack 0.8 */
    static const uint8_t codes[] = {0,       BOOL_CODE, kDLInt,  kDLInt,   kDLInt,    kDLInt,   kDLUInt,
                                    kDLUInt, kDLUInt,   kDLUInt, kDLFloat, kDLBfloat, kDLFloat, kDLFloat};
    uint64_t data[4];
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
                     &(DLTensor){&data, {kDLCPU, 0}, 0, {kDLComplex, 64, 1}, ones, ones, 0}, &array),
                 LW_ERR_TYPE, "code 5");
    assert_fails(
        lw_array_from_dltensor(&(DLTensor){&data, {kDLCPU, 0}, 0, {kDLFloat, 32, 4}, ones, ones, 0}, &array),
        LW_ERR_TYPE, "4 lanes");
    assert_fails(
        lw_array_from_dltensor(&(DLTensor){&data, {kDLCPU, 0}, 9, {kDLFloat, 32, 1}, ones, ones, 0}, &array),
        LW_ERR_SHAPE, "rank 9");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("DLPack");
    TCase *tests = add_case(suite, "DLPack");
    tcase_add_test(tests, a_strided_tensor_is_viewed_in_place);
    tcase_add_loop_test(tests, every_type_goes_there_and_back, LW_BOOL, LW_F64 + 1);
    tcase_add_test(tests, opencl_memory_keeps_its_buffer_and_offset);
    tcase_add_test(tests, what_has_no_view_is_refused);
    return suite;
}
