/* The OpenCL backend, when the driver or the system fails it. */
#include "opencl/build.h"
#include "opencl/cache.h"
#include "scratch.h"
#include "shim.h"
#include "workload.h"
#include <dlfcn.h>
#include <lanewise/opencl.h>
#include <stdlib.h>
#include <string.h>

static const char *loader; /* what is opened in place of libOpenCL, if not null */

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
__typeof__(dlopen) __real_dlopen, __wrap_dlopen;
__typeof__(fopencookie) __real_fopencookie, __wrap_fopencookie;

void *__wrap_dlopen(const char *name, int flags) { return __real_dlopen(loader ? loader : name, flags); }

FILE *__wrap_fopencookie(void *cookie, const char *mode, cookie_io_functions_t functions)
{
    return fault_strikes(ALLOCATION_FAULT, "fopencookie") ? NULL
                                                          : __real_fopencookie(cookie, mode, functions);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void assert_only_the_cpu_works(const char *advice)
{
    unsetenv("LANEWISE_DEVICE");
    lw_device *device;
    assert_fails(lw_device_open("opencl", NULL, &device), LW_ERR_DEVICE, advice);
    for (size_t i = 0; lw_device_selector_at(i); i++)
        ck_assert_int_eq(strncmp(lw_device_selector_at(i), "cpu", 3), 0);
    assert_ok(lw_device_open("auto", NULL, &device));
    ck_assert_int_eq(device->info.memory, LW_MEMORY_HOST);
    lw_device_close(device);
}

START_TEST(without_a_loader_the_error_says_what_to_install)
{
    loader = "libNoSuchLoader.so.1";
    assert_only_the_cpu_works("ocl-icd-libopencl1");
}
END_TEST

START_TEST(a_loader_that_lacks_a_function_is_refused)
{
    loader = "libm.so.6";
    assert_only_the_cpu_works("has no clGetPlatformIDs");
}
END_TEST

START_TEST(without_a_platform_the_error_says_what_to_install)
{
    setenv("OCL_ICD_VENDORS", scratch, 1);
    unsetenv("OCL_ICD_FILENAMES");
    assert_only_the_cpu_works("pocl-opencl-icd");
    assert_only_the_cpu_works("nvidia.icd in /etc/OpenCL/vendors");
}
END_TEST

/* Moves to an out-of-order queue, if the driver has them. */
static lw_status adopt_out_of_order(world *w)
{
    const lw_cl_device *opened = lw_cl_device_of(w->device);
    cl_command_queue queue =
        driver.CreateCommandQueue(opened->context, opened->id, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    if (!queue)
        return LW_OK;
    lw_device *adopted;
    lw_status status = lw_opencl_adopt(queue, &adopted);
    driver.ReleaseCommandQueue(queue);
    if (status == LW_OK) {
        lw_device_close(w->device);
        w->device = adopted;
    }
    return status;
}

/* A call with nothing to do, and then one that waits for it. */
static lw_status add_between_events(world *w)
{
    cl_event ready, done;
    lw_array none;
    LW_TRY(lw_array_slice(&w->y, 0, 0, 0, 1, &none));
    lw_events first = {.size = sizeof first, .done = &ready};
    LW_TRY(lw_apply(w->device, LW_OP_ADD, (lw_array[]){none, none}, 2, &none, 1, &first));
    lw_events second = {.size = sizeof second, .wait_count = 1, .wait = &ready, .done = &done};
    lw_status status = lw_apply(w->device, LW_OP_ADD, (lw_array[]){w->x, w->x}, 2, &w->y, 1, &second);
    lw_cl.ReleaseEvent(ready);
    LW_TRY(status);
    driver.WaitForEvents(1, &done);
    lw_cl.ReleaseEvent(done);
    return fetch_y(w);
}

static lw_status get_source(world *w)
{
    const char *texts[2];
    LW_TRY(lw_opencl_source(w->device, &texts[0], &texts[1]));
    w->results.other = lw_cache_key_of(texts, 2).low;
    return LW_OK;
}

static lw_status ask_for_class(world *w)
{
    lw_exactness exactness;
    const char *reason;
    LW_TRY(lw_device_exactness(w->device, &exactness, &reason));
    w->results.other = lw_cache_key_of(&reason, 1).low;
    return LW_OK;
}

static const fault_step interop_steps[] = {
    {"open", open_device},
    {"adopt", adopt_out_of_order},
    {"upload", make_arrays},
    {"events", add_between_events},
    {"source", get_source},
    {"class", ask_for_class},
    {0},
};

/* The long array takes several trips, and the two that are added share a replica. */
static lw_status stage_by(world *w, lw_cl_host_route route)
{
    enum { LENGTH = 9000 };
    static float numbers[LENGTH] = {1, 2, [LENGTH - 1] = 4};
    lw_cl_device_of(w->device)->tuning.host_route = route;
    w->device->max_allocation = 1 << 15;
    w->results = (results){0};
    lw_array all = lw_array_1d(LW_F32, numbers, LENGTH), total = lw_scalar(LW_F32, &w->results.total);
    LW_TRY(lw_reduce(w->device, LW_OP_SUM, &all, NULL, 0, false, &total, NULL));
    lw_array pair[] = {lw_array_1d(LW_F32, numbers, ELEMENTS), lw_array_1d(LW_F32, numbers + 1, ELEMENTS)};
    lw_array sums = lw_array_1d(LW_F32, w->results.values, ELEMENTS);
    return lw_apply(w->device, LW_OP_ADD, pair, 2, &sums, 1, NULL);
}

static lw_status stage_by_mapping(world *w) { return stage_by(w, LW_CL_MAPPED); }
static lw_status stage_by_bus(world *w) { return stage_by(w, LW_CL_PINNED); }

static const fault_step staging_steps[] = {
    {"open", open_device}, {"mapped", stage_by_mapping}, {"pinned", stage_by_bus}, {0}};

static const fault_step *const workloads[] = {op_steps, program_steps, interop_steps, staging_steps};

START_TEST(each_call_and_each_allocation_may_fail)
{
    if (!install_shim(_i == 1 ? CL_OUT_OF_HOST_MEMORY : CL_OUT_OF_RESOURCES, true))
        return;
    for (int mode = 0; mode < 4; mode++) {
        fault_plan plan = {test_opencl_selector(), workloads[_i], mode & 1 ? OPENCL_FAULT : ALLOCATION_FAULT,
                           .persistent = mode & 2};
        ck_assert_int_gt(sweep_faults(plan), 20);
    }
}
END_TEST

static lw_status build_small_program(world *w)
{
    cl_program program;
    LW_TRY(lw_cl_build(lw_cl_device_of(w->device), "kernel void f(global int *x) { *x = 1; }", &program));
    size_t kernels = 0;
    driver.GetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof kernels, &kernels, NULL);
    w->results.other = kernels;
    lw_cl.ReleaseProgram(program);
    return LW_OK;
}

/* The last step, so that the faults that strike while the device is opened need no build. */
static lw_status fill_and_use_cache(world *w)
{
    char path[PATH_MAX];
    if (count_files(cache, path))
        (void)remove(path);
    LW_TRY(build_small_program(w));
    struct lw_cl_programs *none = lw_cl_programs_create();
    if (!none)
        return lw_out_of_memory();
    lw_cl_programs_destroy(lw_cl_device_of(w->device));
    lw_cl_device_of(w->device)->programs = none;
    return build_small_program(w);
}

START_TEST(each_call_and_each_allocation_of_the_disk_cache_may_fail)
{
    if (!install_shim(CL_OUT_OF_RESOURCES, false))
        return;
    static const fault_step steps[] = {{"open", open_device}, {"cache", fill_and_use_cache}, {0}};
    ck_assert_int_gt(sweep_faults((fault_plan){test_opencl_selector(), steps, OPENCL_FAULT, false}), 10);
    ck_assert_int_gt(sweep_faults((fault_plan){test_opencl_selector(), steps, ALLOCATION_FAULT, false}), 3);
}
END_TEST

static cl_int fail_to_finish(cl_command_queue queue)
{
    (void)queue;
    return CL_OUT_OF_RESOURCES;
}

START_TEST(a_queue_that_cannot_finish_is_lost_until_the_device_is_opened_again)
{
    lw_device *device = open_test_opencl();
    if (!device)
        return;
    driver = lw_cl;
    lw_cl.Finish = fail_to_finish;
    assert_fails(lw_device_finish(device), LW_ERR_DEVICE,
                 "is lost: its queue failed with CL_OUT_OF_RESOURCES");
    lw_cl = driver;
    float x = 1;
    lw_array array = lw_array_1d(LW_F32, &x, 1), allocated;
    assert_fails(lw_apply(device, LW_OP_ADD, (lw_array[]){array, array}, 2, &array, 1, NULL), LW_ERR_DEVICE,
                 "is lost");
    assert_fails(lw_array_alloc(device, LW_F32, 0, NULL, &allocated), LW_ERR_DEVICE, "is lost");
    lw_device_close(device);
    device = open_test_opencl();
    assert_ok(lw_apply(device, LW_OP_ADD, (lw_array[]){array, array}, 2, &array, 1, NULL));
    ck_assert_float_eq(x, 2);
    lw_device_close(device);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("OpenCL faults");
    TCase *tests = add_case(suite, "installation");
    tcase_add_checked_fixture(tests, make_scratch, remove_scratch);
    tcase_add_test(tests, without_a_loader_the_error_says_what_to_install);
    tcase_add_test(tests, a_loader_that_lacks_a_function_is_refused);
    tcase_add_test(tests, without_a_platform_the_error_says_what_to_install);
    tests = add_case(suite, "driver");
    tcase_add_loop_test(tests, each_call_and_each_allocation_may_fail, 0,
                        sizeof workloads / sizeof(fault_step *));
    tcase_add_test(tests, a_queue_that_cannot_finish_is_lost_until_the_device_is_opened_again);
    tests = add_case(suite, "cache");
    tcase_add_checked_fixture(tests, make_scratch, remove_scratch);
    tcase_add_test(tests, each_call_and_each_allocation_of_the_disk_cache_may_fail);
    return suite;
}
