/* Each bad argument to a single op gets its own error, and no output is touched. */
#include "support/evaluate.h"
#include <stdlib.h>

static float x[8] = {1, 2, 3, 4, 5, 6, 7, 8}, y[8];
static lw_device *cpu;
static lw_array in, out;

static void set_up(void)
{
    cpu = open_test_cpu("cpu", 1);
    in = lw_array_1d(LW_F32, x, 4);
    out = lw_array_1d(LW_F32, y, 4);
}

static void assert_untouched(void)
{
    assert_same_bytes(y, (float[LENGTH(y)]){0}, sizeof y);
    lw_device_close(cpu);
}

static lw_status add(lw_array a, lw_array b, lw_array sum)
{
    return lw_apply(cpu, LW_OP_ADD, (lw_array[]){a, b}, 2, &sum, 1, NULL);
}

START_TEST(bad_arguments)
{
    assert_fails(lw_apply(NULL, LW_OP_EXP, &in, 1, &out, 1, NULL), LW_ERR_ARGUMENT,
                 "lw_apply: `device` is null");
    assert_fails(lw_apply(cpu, LW_OP_EXP, NULL, 1, &out, 1, NULL), LW_ERR_ARGUMENT, "`inputs` is null");
    assert_fails(lw_apply(cpu, (lw_op)200, &in, 1, &out, 1, NULL), LW_ERR_ARGUMENT, "unknown op 200");
    assert_fails(lw_apply(cpu, (lw_op)-1, &in, 1, &out, 1, NULL), LW_ERR_ARGUMENT, "unknown op -1");
    assert_fails(lw_apply(cpu, LW_OP_ADD, &in, 1, &out, 1, NULL), LW_ERR_ARGUMENT,
                 "add takes 2 inputs and 1 output, not 1 and 1");
    assert_fails(lw_apply(cpu, LW_OP_BITWISE_INVERT, &in, 1, &out, 1, NULL), LW_ERR_TYPE, "takes integers");
    assert_fails(lw_apply(cpu, LW_OP_EXP, &in, 1, &out, 1, &(lw_events){0}), LW_ERR_ARGUMENT,
                 "lw_events.size is 0");
    assert_fails(lw_reduce(cpu, LW_OP_EXP, &in, NULL, 0, false, &out, NULL), LW_ERR_ARGUMENT,
                 "not a reduction");
    assert_fails(lw_reduce(cpu, LW_OP_SUM, &in, (int[]){INT32_MIN}, 1, false, &out, NULL), LW_ERR_SHAPE,
                 "out of range");
}
END_TEST

START_TEST(bad_views)
{
    assert_fails(add(in, lw_array_1d(LW_F32, NULL, 4), out), LW_ERR_ARGUMENT,
                 "input 1: its data pointer is null");
    assert_fails(add(in, in, lw_array_1d(LW_F32, (char *)y + 1, 4)), LW_ERR_ARGUMENT,
                 "output 0: its first element is not aligned");
    assert_fails(add(in, (lw_array){0}, out), LW_ERR_TYPE, "type 0 is not an lw_type");
    assert_fails(add(in, lw_array_1d(LW_F32, x, -4), out), LW_ERR_SHAPE, "negative size");
    assert_fails(add(in, lw_array_nd(LW_F32, x, 9, (int64_t[9]){0}), out), LW_ERR_SHAPE, "rank 9");
    lw_array odd = in;
    odd.reserved[1] = 1;
    assert_fails(add(in, odd, out), LW_ERR_ARGUMENT, "reserved");
    odd = in;
    odd.memory = LW_MEMORY_OPENCL;
    assert_fails(add(in, odd, out), LW_ERR_ARGUMENT, "host arrays only");
    out.strides[0] = 0;
    assert_fails(add(in, in, out), LW_ERR_ARGUMENT, "may overlap itself");
}
END_TEST

START_TEST(bad_shapes)
{
    assert_fails(add(lw_array_2d(LW_F32, x, 2, 4), lw_array_1d(LW_F32, x, 5), out), LW_ERR_SHAPE,
                 "add: shapes (2, 4) and (5,) do not broadcast: axis -1 is 4 against 5");
    assert_fails(add(in, in, lw_array_2d(LW_F32, y, 2, 4)), LW_ERR_SHAPE,
                 "output 0 has shape (2, 4), but its result has shape (4,)");
    assert_fails(add(in, lw_array_2d(LW_F32, x, INT64_MAX, 4), out), LW_ERR_SHAPE, "overflows");
    assert_fails(add(in, lw_array_1d(LW_F32, x, INT64_MAX / 2), out), LW_ERR_SHAPE,
                 "size in bytes overflows");
    lw_array tall = lw_array_2d(LW_F32, x, (int64_t)1 << 40, 1),
             wide = lw_array_1d(LW_F32, x, (int64_t)1 << 40), result;
    assert_fails(try_evaluate(cpu, "sum(a * b)", INPUTS({"a", tall}, {"b", wide}), &result), LW_ERR_SHAPE,
                 "broadcast shape");
    lw_array nothing = lw_array_1d(LW_F32, NULL, 0), one = lw_scalar(LW_F32, y);
    assert_fails(lw_apply(cpu, LW_OP_ARGMAX, &nothing, 1, &one, 1, NULL), LW_ERR_SHAPE,
                 "argmax of no elements");
}
END_TEST

START_TEST(bad_devices)
{
    lw_device *device = cpu;
    assert_fails(lw_device_open("gpu", NULL, &device), LW_ERR_DEVICE, "unknown device \"gpu\"");
    ck_assert_ptr_null(device);
    assert_fails(lw_device_open("cpu", &(lw_device_options){.size = sizeof(lw_device_options), .threads = -1},
                                &device),
                 LW_ERR_ARGUMENT, "threads");
    setenv("LANEWISE_DEVICE", "cpuu", 1);
    assert_fails(lw_device_open("auto", NULL, &device), LW_ERR_DEVICE, "LANEWISE_DEVICE: unknown device");
}
END_TEST

START_TEST(options_from_a_later_header_work_unless_they_ask_for_something_new)
{
    struct {
        lw_device_options known;
        int64_t later;
    } options = {{.size = sizeof options}, 0};
    lw_device *device;
    assert_ok(lw_device_open("cpu", &options.known, &device));
    lw_device_close(device);
    options.later = 1;
    assert_fails(lw_device_open("cpu", &options.known, &device), LW_ERR_UNSUPPORTED, "does not know");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("bad calls");
    TCase *tests = add_case(suite, "bad calls");
    tcase_add_checked_fixture(tests, set_up, assert_untouched);
    tcase_add_test(tests, bad_arguments);
    tcase_add_test(tests, bad_views);
    tcase_add_test(tests, bad_shapes);
    tcase_add_test(tests, bad_devices);
    tcase_add_test(tests, options_from_a_later_header_work_unless_they_ask_for_something_new);
    return suite;
}
