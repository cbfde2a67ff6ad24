/* Where host arrays go when there is a GPU, as the simulated one sees it. */
#include "gpu_shape/measure.h"
#include "opencl/device.h"
#include "support/suite.h"
#include <lanewise/opencl.h>
#include <stdlib.h>

enum { COUNT = 1 << 20, FEW = 64 };

static float x[COUNT], y[COUNT];
static journal seen;
static int builds, parallel_runs;
static lw_cl_functions driver;

static cl_program count_build(cl_context context, cl_uint count, const char **texts, const size_t *lengths,
                              cl_int *code)
{
    builds++;
    return driver.CreateProgramWithSource(context, count, texts, lengths, code);
}

static void run_in_turn(void *scheduler, size_t count, void (*task)(void *task_data, size_t i),
                        void *task_data)
{
    ++*(int *)scheduler;
    for (size_t i = 0; i < count; i++)
        task(task_data, i);
}

static void start_watching(void)
{
    free(seen.launches);
    free(seen.transfers);
    seen = (journal){0};
    builds = 0;
    record(&seen);
    for (int i = 0; i < COUNT; i++) {
        x[i] = (float)i;
        y[i] = -1;
    }
}

/* Null after a visible skip. */
static lw_device *open_auto(void)
{
    use_test_driver();
    if (!lw_opencl_selector_at(0)) {
        skip_visibly("the simulated GPU needs NVIDIA's compiler, which scripts/fetch-nvidia gets");
        return NULL;
    }
    lw_device *device;
    const lw_device_options options = {sizeof options, 2, run_in_turn, &parallel_runs};
    assert_ok(lw_device_open("auto", &options, &device));
    ck_assert(device->info.is_gpu);
    driver = lw_cl;
    lw_cl.CreateProgramWithSource = count_build;
    start_watching();
    return device;
}

static void assert_gpu_was_idle(void)
{
    ck_assert_int_eq(builds + seen.launch_count + seen.transfer_count + seen.buffers_made, 0);
}

/* And poisons them again. */
static void assert_doubled(int count)
{
    for (int i = 0; i < count; y[i++] = -1)
        if (y[i] != 2 * (float)i)
            ck_abort_msg("element %d is %g", i, y[i]);
}

static lw_array floats(const float *values, int count) { return lw_array_1d(LW_F32, values, count); }

static void add(lw_device *device, lw_array in, lw_array out, const lw_events *events)
{
    assert_ok(lw_apply(device, LW_OP_ADD, (lw_array[]){in, in}, 2, &out, 1, events));
}

static void run_every_kind_of_call(lw_device *device, lw_program *program, lw_call *call, int count)
{
    lw_array in = floats(x, count), out = floats(y, count), two = floats((float[]){2}, 1);
    lw_array column = lw_array_2d(LW_F32, x, count, 1), twice;
    add(device, in, out, NULL);
    assert_doubled(count);
    assert_ok(lw_array_broadcast(&column, 2, (int64_t[]){count, 2}, &twice));
    assert_ok(lw_reduce(device, LW_OP_SUM, &twice, (int[]){1}, 1, false, &out, NULL));
    assert_doubled(count);
    assert_ok(lw_matmul(device, &column, &two, &out, NULL));
    assert_doubled(count);
    assert_ok(lw_program_run(program, &(lw_binding){"x", in}, 1, &(lw_binding){"out", out}, 1, NULL));
    assert_doubled(count);
    assert_ok(lw_call_run(call, &in, 1, &out, 1, NULL));
    assert_doubled(count);
}

static void follow_events(lw_device *device, lw_array resident)
{
    cl_command_queue queue = lw_cl_device_of(device)->queue;
    float late[FEW] = {0};
    cl_event arrived, done;
    assert_ok(
        LW_CL(EnqueueReadBuffer, queue, resident.data, CL_FALSE, 0, sizeof late, late, 0, NULL, &arrived));
    add(device, floats(late, FEW), floats(y, FEW), &(lw_events){sizeof(lw_events), 1, &arrived, &done});
    assert_doubled(FEW);
    assert_ok(LW_CL(WaitForEvents, 1, &done));
    lw_cl.ReleaseEvent(arrived);
    lw_cl.ReleaseEvent(done);

    float later[FEW] = {0};
    assert_ok(lw_opencl_handles(device, NULL, NULL, &queue));
    assert_ok(
        LW_CL(EnqueueReadBuffer, queue, resident.data, CL_FALSE, 0, sizeof later, later, 0, NULL, NULL));
    add(device, floats(later, FEW), floats(y, FEW), NULL);
    assert_doubled(FEW);
}

/* One test, since opening the device takes seconds. */
START_TEST(auto_gives_the_gpu_only_calls_with_device_arrays)
{
    unsetenv("LANEWISE_DEVICE");
    lw_device *device = open_auto();
    if (!device)
        return;
    lw_program *program;
    lw_call *for_host, *for_gpu;
    lw_binding in = {"x", floats(NULL, COUNT)}, out = {"out", floats(NULL, COUNT)};
    assert_ok(lw_program_compile(device, "x + x", &program));
    assert_ok(lw_program_prepare(program, &in, 1, &out, 1, &for_host));
    run_every_kind_of_call(device, program, for_host, FEW);
    run_every_kind_of_call(device, program, for_host, COUNT);
    assert_gpu_was_idle();
    ck_assert_int_gt(parallel_runs, 0);

    lw_array host = floats(x, FEW), result = floats(y, FEW);
    assert_ok(lw_array_upload(device, &host, &in.array));
    assert_ok(lw_program_prepare(program, &in, 1, &(lw_binding){"out", result}, 1, &for_gpu));
    start_watching();
    assert_ok(lw_call_run(for_gpu, &host, 1, &result, 1, NULL));
    assert_doubled(FEW);
    assert_gpu_was_idle();
    for (int way = 0; way < 3; way++) {
        if (way == 0)
            add(device, in.array, result, NULL);
        else
            assert_ok(lw_call_run(way == 1 ? for_gpu : for_host, &in.array, 1, &result, 1, NULL));
        assert_doubled(FEW);
        ck_assert_int_eq(seen.launch_count, way + 1);
    }

    follow_events(device, in.array);
    ck_assert_int_eq(seen.launch_count, 3);
    lw_device_close(device);
    lw_program_release(program);
    lw_call_release(for_host);
    lw_call_release(for_gpu);
    lw_array_free(&in.array);
}
END_TEST

START_TEST(a_gpu_that_was_named_takes_host_arrays_through_pinned_memory)
{
    setenv("LANEWISE_DEVICE", "opencl", 1);
    lw_device *device = open_auto();
    if (!device)
        return;
    add(device, floats(x, FEW), floats(y, FEW), NULL);
    assert_doubled(FEW);
    ck_assert_int_eq(seen.launch_count, 1);

    start_watching();
    lw_array host = floats(x, COUNT), back = floats(y, COUNT), resident;
    assert_ok(lw_array_upload(device, &host, &resident));
    assert_ok(lw_array_download(device, &resident, &back));
    assert_same_bytes(x, y, sizeof x);
    ck_assert_int_gt(seen.transfer_count, 2);
    for (int i = 0; i < seen.transfer_count; i++)
        ck_assert(seen.transfers[i].is_pinned);
    ck_assert_int_eq(builds + seen.launch_count + seen.pinned_buffers_made, 0);
    lw_array_free(&resident);
    lw_device_close(device);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("host arrays on a GPU");
    TCase *tests = add_case(suite, "simulated");
    tcase_add_test(tests, auto_gives_the_gpu_only_calls_with_device_arrays);
    tcase_add_test(tests, a_gpu_that_was_named_takes_host_arrays_through_pinned_memory);
    return suite;
}
