/* The application's process is as it was: its signals, its floating-point modes, and its forks. */
#include "cases.h"
#include <fenv.h>
#include <lanewise/opencl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __x86_64__
#include <xmmintrin.h>
enum { FLUSH_TO_ZERO = 0x8040 };
static void flush_subnormals(void) { _mm_setcsr(_mm_getcsr() | FLUSH_TO_ZERO); }
#elif defined(__aarch64__)
enum { FLUSH_TO_ZERO = 1 << 24 };
static void flush_subnormals(void)
{
    uint64_t modes;
    __asm__ volatile("mrs %0, fpcr" : "=r"(modes));
    __asm__ volatile("msr fpcr, %0" : : "r"(modes | FLUSH_TO_ZERO));
}
#else
static void flush_subnormals(void) {}
#endif

static lw_status add_on(lw_device *device, const float a[2], const float b[2], float sum[2])
{
    lw_array inputs[] = {lw_array_1d(LW_F32, a, 2), lw_array_1d(LW_F32, b, 2)},
             output = lw_array_1d(LW_F32, sum, 2);
    return lw_apply(device, LW_OP_ADD, inputs, 2, &output, 1, NULL);
}

/* Rounding up changes the first sum, and flushing the second. */
static void assert_adds(lw_device *device)
{
    static const float a[] = {1, 0x1p-140F}, b[] = {0x1p-30F, 0x1p-140F}, expected[] = {1, 0x1p-139F};
    float sum[2];
    assert_ok(add_on(device, a, b, sum));
    assert_same_bytes(sum, expected, sizeof sum);
}

static volatile sig_atomic_t caught;
static void catch_signal(int number) { caught = number; }

static cl_int build_and_take_a_signal(cl_program program, cl_uint count, const cl_device_id *devices,
                                      const char *options, void (*notify)(cl_program, void *), void *data)
{
    (void)signal(SIGHUP, catch_signal);
    return clBuildProgram(program, count, devices, options, notify, data);
}

START_TEST(signal_handlers_are_as_the_application_left_them)
{
    enum { SIGNALS = 32 };
    (void)signal(SIGUSR1, catch_signal);
    struct sigaction before[SIGNALS], after;
    stack_t stack_before, stack_after;
    sigaltstack(NULL, &stack_before);
    for (int number = 1; number < SIGNALS; number++)
        sigaction(number, NULL, &before[number]);

    lw_device *device = open_test_opencl();
    if (!device)
        return;
    lw_cl.BuildProgram = build_and_take_a_signal;
    assert_adds(device);
    for (int number = 1; number < SIGNALS; number++) {
        sigaction(number, NULL, &after);
        ck_assert_msg(after.sa_handler == before[number].sa_handler, "signal %d has another handler", number);
    }
    sigaltstack(NULL, &stack_after);
    ck_assert_ptr_eq(stack_after.ss_sp, stack_before.ss_sp);
    (void)raise(SIGUSR1);
    ck_assert_int_eq(caught, SIGUSR1);
    lw_device_close(device);
}
END_TEST

static cl_command_queue create_queue_in_default_modes(cl_context context, cl_device_id id,
                                                      cl_command_queue_properties properties, cl_int *code)
{
    ck_assert_int_eq(fegetround(), FE_TONEAREST);
    return clCreateCommandQueue(context, id, properties, code);
}

/* The sums in assert_adds, as this thread computes them. */
static void add_here(float sum[2])
{
    static const volatile float one = 1, small = 0x1p-30F, subnormal = 0x1p-140F;
    sum[0] = one + small;
    sum[1] = subnormal + subnormal;
}

START_TEST(the_callers_modes_neither_reach_the_driver_nor_change)
{
    if (lw_cl_load() == LW_OK)
        lw_cl.CreateCommandQueue = create_queue_in_default_modes;
    fesetround(FE_UPWARD);
    flush_subnormals();
    float before[2], after[2];
    add_here(before);
    lw_device *device = open_test_opencl();
    if (!device)
        return;
    assert_adds(device);
    assert_ok(lw_device_finish(device));
    lw_device_close(device);
    add_here(after);
    ck_assert_float_gt(before[0], 1);
    assert_same_bytes(after, before, sizeof after);
}
END_TEST

static bool says_forked(lw_status status)
{
    return status == LW_ERR_DEVICE && strstr(lw_last_error(), "forked");
}

/* The number of the first check that fails, or 0. With the table empty, any OpenCL call crashes. */
static int use_in_child(lw_device *device, lw_program *program, lw_call *call, lw_array *array)
{
    memset(&lw_cl, 0, sizeof lw_cl);
    float x[] = {1, 2};
    lw_device *other;
    lw_array fresh;
    lw_exactness exactness;
    const bool passed[] = {
        says_forked(add_on(device, x, x, x)),
        says_forked(lw_apply(device, LW_OP_EXP, array, 1, array, 1, NULL)),
        says_forked(lw_call_run(call, (lw_array[]){*array, *array}, 2, array, 1, NULL)),
        says_forked(lw_array_alloc(device, LW_F32, 0, NULL, &fresh)),
        says_forked(lw_device_exactness(device, &exactness, NULL)),
        says_forked(lw_device_finish(device)),
        says_forked(lw_opencl_adopt(lw_cl_device_of(device)->queue, &other)),
        says_forked(lw_device_open("opencl", NULL, &other)),
    };
    lw_array_free(array);
    lw_call_release(call);
    lw_program_release(program);
    lw_device_close(device);
    int count = sizeof passed / sizeof *passed;
    for (int i = 0; i < count; i++)
        if (!passed[i])
            return i + 1;
    return lw_device_open("auto", NULL, &other) == LW_OK && add_on(other, x, x, x) == LW_OK && x[1] == 4
               ? 0
               : count + 1;
}

START_TEST(in_a_forked_child_opencl_is_an_error_and_handles_can_be_released)
{
    lw_device *device = open_test_opencl();
    if (!device)
        return;
    unsetenv("LANEWISE_DEVICE");
    lw_array x;
    lw_program *program;
    lw_call *call;
    assert_adds(device);
    assert_ok(lw_array_alloc(device, LW_F32, 1, (int64_t[]){2}, &x));
    assert_ok(lw_program_compile(device, "c = a + b", &program));
    assert_ok(lw_program_prepare(program, (lw_binding[]){{"a", x}, {"b", x}}, 2, (lw_binding[]){{"c", x}}, 1,
                                 &call));
    pid_t child = fork();
    if (child == 0)
        _exit(use_in_child(device, program, call, &x));
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_msg(status == 0, "check %d, signal %d", WEXITSTATUS(status), WTERMSIG(status));
    assert_adds(device);
    lw_array_free(&x);
    lw_call_release(call);
    lw_program_release(program);
    lw_device_close(device);
}
END_TEST

void add_process_tests(TCase *tests)
{
    tcase_add_test(tests, signal_handlers_are_as_the_application_left_them);
    tcase_add_test(tests, the_callers_modes_neither_reach_the_driver_nor_change);
    tcase_add_test(tests, in_a_forked_child_opencl_is_an_error_and_handles_can_be_released);
}
