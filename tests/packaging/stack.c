/* The headers' bounds on the stack, by how much of a painted one a call overwrites. */
#include "support/devices.h"
#include "support/suite.h"
#include <pthread.h>
#include <string.h>

enum { PAINT = 0xa5, COUNT = 70001 };

static uint16_t x[COUNT], y[COUNT];
static lw_device *device;
static lw_call *call;

static void *do_nothing(void *unused) { return unused; }

static void *call_plain_functions(void *unused)
{
    lw_fma_bf16(COUNT, x, x, x, y);
    lw_gelu_f16(COUNT, x, y);
    lw_divide_scalar_f16(COUNT, x, x[0], y);
    lw_cast_f16_bf16(COUNT, x, y);
    y[0] = lw_mean_f16(COUNT, x) + (uint16_t)lw_argmax_bf16(COUNT, x);
    return unused;
}

static void *compile_and_run(void *unused)
{
    lw_binding input = {"x", lw_array_1d(LW_F16, x, COUNT)}, output = {"out", lw_array_1d(LW_F16, y, COUNT)};
    lw_program *program;
    assert_ok(lw_program_compile(device, "e = exp(x - max(x)); grad(e / sum(e) * x, x)", &program));
    assert_ok(lw_program_run(program, &input, 1, &output, 1, NULL));
    assert_ok(lw_program_prepare(program, &input, 1, &output, 1, &call));
    lw_program_release(program);
    return unused;
}

static void *run_prepared(void *unused)
{
    lw_array input = lw_array_1d(LW_F16, x, COUNT), output = lw_array_1d(LW_F16, y, COUNT);
    return lw_call_run(call, &input, 1, &output, 1, NULL) == LW_OK ? unused : &call;
}

static size_t depth_of(void *(*work)(void *))
{
    static _Alignas(4096) unsigned char stack[1 << 20];
    pthread_attr_t attributes;
    pthread_t thread;
    void *failure;
    memset(stack, PAINT, sizeof stack);
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stack, sizeof stack);
    ck_assert_int_eq(pthread_create(&thread, &attributes, work, NULL), 0);
    pthread_join(thread, &failure);
    ck_assert_ptr_null(failure);
    size_t untouched = 0;
    while (stack[untouched] == PAINT)
        untouched++;
    return sizeof stack - untouched;
}

START_TEST(calls_keep_to_the_stack_that_the_headers_state)
{
    device = open_test_cpu("cpu", 1);
    size_t start = depth_of(do_nothing);
    ck_assert_uint_le(depth_of(call_plain_functions) - start, 32 << 10);
    ck_assert_uint_le(depth_of(compile_and_run) - start, 128 << 10);
    ck_assert_uint_le(depth_of(run_prepared) - start, 32 << 10);
    lw_call_release(call);
    lw_device_close(device);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("packaging_stack");
    tcase_add_test(add_case(suite, "stack"), calls_keep_to_the_stack_that_the_headers_state);
    return suite;
}
