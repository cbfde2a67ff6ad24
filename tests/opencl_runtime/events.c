/* Calls wait for the caller's events and give one back. A hidden wait here would hang on the closed gate. */
#include "application.h"
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { ROUTES = LW_CL_IN_PLACE + 1 };

static const cl_command_queue_properties orders[] = {0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE};

static lw_events events_for(const cl_event *wait, cl_event *done)
{
    return (lw_events){.size = sizeof(lw_events), .wait_count = wait != NULL, .wait = wait, .done = done};
}

static void assert_held_back(cl_event event)
{
    usleep(50000); /* time for work that does not wait to show itself */
    cl_int progress;
    assert_cl(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof progress, &progress, NULL));
    ck_assert_int_gt(progress, CL_RUNNING);
}

static void open_and_await(cl_event gate, cl_event done)
{
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_cl(clWaitForEvents(1, &done));
    assert_cl(clReleaseEvent(gate));
    assert_cl(clReleaseEvent(done));
}

/* The input overlaps the output, so the call is a copy and then a kernel. */
START_TEST(every_command_of_a_call_lies_between_its_events)
{
    application app;
    if (!start_application(&app, orders[_i]))
        return;
    cl_mem buffer = counting_buffer(app.context, 0);
    lw_array low = floats_of(buffer, 0, COUNT - 1), all = floats_of(buffer, 0, COUNT);
    cl_event gate = clCreateUserEvent(app.context, NULL), doubled, done;
    lw_events first = events_for(&gate, &doubled), second = events_for(&doubled, &done);
    assert_ok(add(&app, all, all, all, &first));
    assert_ok(add(&app, low, low, floats_of(buffer, 1, COUNT - 1), &second));
    assert_held_back(doubled);
    assert_held_back(done);
    open_and_await(gate, done);

    float values[COUNT];
    peek(&app, buffer, values);
    for (int i = 1; i < COUNT; i++)
        ck_assert_float_eq(values[i], 4 * (i - 1));
    assert_cl(clReleaseEvent(doubled));
    assert_cl(clReleaseMemObject(buffer));
    stop_application(&app);
}
END_TEST

START_TEST(a_call_without_elements_still_gives_an_event_that_follows_the_waits)
{
    application app;
    if (!start_application(&app, orders[_i]))
        return;
    cl_mem buffer = counting_buffer(app.context, 0);
    lw_array none = floats_of(buffer, 0, 0);
    cl_event gate = clCreateUserEvent(app.context, NULL), done;
    lw_events events = events_for(&gate, &done);
    assert_ok(add(&app, none, none, none, &events));
    assert_held_back(done);
    open_and_await(gate, done);
    assert_cl(clReleaseMemObject(buffer));
    stop_application(&app);
}
END_TEST

START_TEST(a_prepared_call_follows_its_last_run_and_outlives_its_handles)
{
    application app;
    if (!start_application(&app, orders[_i]))
        return;
    cl_mem buffer = counting_buffer(app.context, 0), unrelated = counting_buffer(app.context, 0);
    lw_array x = floats_of(buffer, 0, COUNT), y = floats_of(unrelated, 0, COUNT);
    lw_program *program;
    lw_call *call;
    assert_ok(lw_program_compile(app.device, "c = a + b", &program));
    assert_ok(lw_program_prepare(program, (lw_binding[]){{"a", x}, {"b", x}}, 2, (lw_binding[]){{"c", x}}, 1,
                                 &call));
    cl_event gate = clCreateUserEvent(app.context, NULL), done;
    lw_events first = events_for(&gate, NULL), second = events_for(NULL, &done);
    assert_ok(lw_call_run(call, (lw_array[]){x, x}, 2, &x, 1, &first));
    assert_ok(lw_call_run(call, (lw_array[]){y, y}, 2, &y, 1, &second));
    lw_device_close(app.device);
    app.device = NULL;
    lw_program_release(program);
    lw_call_release(call);
    assert_held_back(done);
    open_and_await(gate, done);
    assert_multiples(&app, buffer, 2);
    assert_multiples(&app, unrelated, 2);
    assert_cl(clReleaseMemObject(buffer));
    assert_cl(clReleaseMemObject(unrelated));
    stop_application(&app);
}
END_TEST

START_TEST(on_an_out_of_order_queue_a_blocking_call_waits_only_for_its_own_work)
{
    application app;
    if (!start_application(&app, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
        return;
    lw_cl_device_of(app.device)->tuning.host_route = (lw_cl_host_route)_i;
    cl_mem buffer = counting_buffer(app.context, 0);
    lw_array x = floats_of(buffer, 0, COUNT);
    cl_event gate = clCreateUserEvent(app.context, NULL), done;
    lw_events events = events_for(&gate, &done);
    assert_ok(add(&app, x, x, x, &events));

    float values[] = {1, 2, 3};
    lw_array host = lw_array_1d(LW_F32, values, 3);
    assert_ok(add(&app, host, host, host, NULL));
    assert_same_bytes(values, ((float[]){2, 4, 6}), sizeof values);
    open_and_await(gate, done);
    assert_cl(clReleaseMemObject(buffer));
    stop_application(&app);
}
END_TEST

START_TEST(an_event_of_another_context_is_refused)
{
    application app;
    if (!start_application(&app, 0))
        return;
    cl_context other = clCreateContext(NULL, 1, &app.id, NULL, NULL, NULL);
    cl_event foreign = clCreateUserEvent(other, NULL), done;
    cl_mem buffer = counting_buffer(app.context, 0);
    lw_array x = floats_of(buffer, 0, COUNT);
    lw_events events = events_for(&foreign, &done);
    assert_fails(add(&app, x, x, x, &events), LW_ERR_ARGUMENT,
                 "wait[0] is not an event of the device's context");
    assert_ok(lw_device_finish(app.device));
    assert_multiples(&app, buffer, 1);
    assert_cl(clReleaseMemObject(buffer));
    assert_cl(clReleaseEvent(foreign));
    assert_cl(clReleaseContext(other));
    stop_application(&app);
}
END_TEST

static void *open_late(void *gate)
{
    usleep(50000);
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    return NULL;
}

START_TEST(a_host_input_that_needs_a_copy_is_read_after_the_waits)
{
    application app;
    if (!start_application(&app, orders[_i]))
        return;
    cl_mem buffer = counting_buffer(app.context, 0);
    cl_event gate = clCreateUserEvent(app.context, NULL), arrived;
    float values[COUNT] = {0};
    assert_cl(clEnqueueReadBuffer(app.queue, buffer, CL_FALSE, 0, sizeof values, values, 1, &gate, &arrived));
    pthread_t opener;
    ck_assert_int_eq(pthread_create(&opener, NULL, open_late, gate), 0);
    lw_array low = lw_array_1d(LW_F32, values, COUNT - 1);
    lw_events events = events_for(&arrived, NULL);
    assert_ok(add(&app, low, low, lw_array_1d(LW_F32, values + 1, COUNT - 1), &events));
    pthread_join(opener, NULL);
    for (int i = 1; i < COUNT; i++)
        ck_assert_float_eq(values[i], 2 * (i - 1));

    events.done = &arrived;
    assert_fails(add(&app, low, low, low, &events), LW_ERR_ARGUMENT, "done points at wait[0]");
    assert_cl(clReleaseEvent(arrived));
    assert_cl(clReleaseEvent(gate));
    assert_cl(clReleaseMemObject(buffer));
    stop_application(&app);
}
END_TEST

enum { LONG = 3 << 20 }; /* floats: several trips */

static lw_array long_floats(float step)
{
    float *values = malloc(LONG * sizeof *values);
    ck_assert_ptr_nonnull(values);
    for (int i = 0; i < LONG; i++)
        values[i] = step * (float)i;
    return lw_array_1d(LW_F32, values, LONG);
}

static void assert_long_multiples(lw_array array, float step)
{
    lw_array expected = long_floats(step);
    assert_same_bytes(array.data, expected.data, LONG * sizeof(float));
    free(expected.data);
    free(array.data);
}

/* An upload, a sum of host arrays and a download each read what a command behind a gate writes. */
START_TEST(host_arrays_are_read_after_the_waits_on_every_route)
{
    application app;
    if (!start_application(&app, orders[_i % 2]))
        return;
    lw_cl_device_of(app.device)->tuning.host_route = (lw_cl_host_route)(_i / 2);
    lw_array counting = long_floats(1), source, copy;
    assert_ok(lw_array_upload(app.device, &counting, &source));
    assert_ok(lw_array_alloc(app.device, LW_F32, 1, source.shape, &copy));
    for (int way = 0; way < 3; way++) {
        lw_array late = long_floats(0), result = long_floats(0);
        cl_event gate = clCreateUserEvent(app.context, NULL), arrived, done;
        lw_events first = events_for(&gate, &arrived), second = events_for(&arrived, &done);
        if (way < 2)
            assert_cl(clEnqueueReadBuffer(app.queue, source.data, CL_FALSE, 0, LONG * sizeof(float),
                                          late.data, 1, &gate, &arrived));
        else
            assert_ok(add(&app, source, source, copy, &first));
        pthread_t opener;
        ck_assert_int_eq(pthread_create(&opener, NULL, open_late, gate), 0);
        assert_ok(way == 1 ? add(&app, late, late, result, &second)
                           : lw_apply(app.device, LW_OP_CAST, way ? &copy : &late, 1, way ? &result : &copy,
                                      1, &second));
        pthread_join(opener, NULL);
        assert_cl(clWaitForEvents(1, &done));
        if (way == 0)
            assert_ok(lw_array_download(app.device, &copy, &result));
        assert_long_multiples(result, way ? 2 : 1);
        free(late.data);
        assert_cl(clReleaseEvent(gate) | clReleaseEvent(arrived) | clReleaseEvent(done));
    }
    free(counting.data);
    lw_array_free(&source);
    lw_array_free(&copy);
    stop_application(&app);
}
END_TEST

typedef struct doubler {
    pthread_t thread;
    const application *app;
    lw_array values;
    lw_status status;
} doubler;

static void *double_twice(void *argument)
{
    doubler *self = argument;
    for (int i = 0; i < 2 && self->status == LW_OK; i++)
        self->status = add(self->app, self->values, self->values, self->values, NULL);
    return NULL;
}

START_TEST(threads_share_a_device_but_not_its_pinned_memory)
{
    enum { THREADS = LW_CL_SPARE_DEPOTS + 1 };
    application app;
    if (!start_application(&app, orders[_i]))
        return;
    lw_cl_device_of(app.device)->tuning.host_route = LW_CL_PINNED;
    doubler doublers[THREADS];
    for (int i = 0; i < THREADS; i++)
        doublers[i] = (doubler){.app = &app, .values = long_floats((float)(i + 1))};
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&doublers[i].thread, NULL, double_twice, &doublers[i]), 0);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(doublers[i].thread, NULL);
        ck_assert_int_eq(doublers[i].status, LW_OK);
        assert_long_multiples(doublers[i].values, (float)(4 * (i + 1)));
    }
    stop_application(&app);
}
END_TEST

static int launches;

static cl_int launch_without_events(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                                    const size_t *offset, const size_t *global, const size_t *local,
                                    cl_uint wait_count, const cl_event *wait, cl_event *event)
{
    ck_assert(wait_count == 0 && !wait && !event);
    launches++;
    return clEnqueueNDRangeKernel(queue, kernel, rank, offset, global, local, 0, NULL, NULL);
}

START_TEST(an_in_order_queue_gets_one_launch_and_no_events)
{
    application app;
    if (!start_application(&app, 0))
        return;
    cl_mem buffer = counting_buffer(app.context, 0);
    lw_array x = floats_of(buffer, 0, COUNT);
    const lw_cl_functions real = lw_cl;
    lw_cl.EnqueueNDRangeKernel = launch_without_events;
    lw_cl.Finish = NULL;
    lw_cl.EnqueueCopyBuffer = NULL;
    lw_cl.EnqueueMarkerWithWaitList = NULL;
    assert_ok(add(&app, x, x, x, NULL));
    lw_cl = real;
    ck_assert_int_eq(launches, 1);
    assert_cl(clReleaseMemObject(buffer));
    stop_application(&app);
}
END_TEST

void add_event_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_command_of_a_call_lies_between_its_events, 0, 2);
    tcase_add_loop_test(tests, a_call_without_elements_still_gives_an_event_that_follows_the_waits, 0, 2);
    tcase_add_loop_test(tests, a_prepared_call_follows_its_last_run_and_outlives_its_handles, 0, 2);
    tcase_add_loop_test(tests, a_host_input_that_needs_a_copy_is_read_after_the_waits, 0, 2);
    tcase_add_loop_test(tests, host_arrays_are_read_after_the_waits_on_every_route, 0, 2 * ROUTES);
    tcase_add_loop_test(tests, threads_share_a_device_but_not_its_pinned_memory, 0, 2);
    tcase_add_loop_test(tests, on_an_out_of_order_queue_a_blocking_call_waits_only_for_its_own_work, 0,
                        ROUTES);
    tcase_add_test(tests, an_event_of_another_context_is_refused);
    tcase_add_test(tests, an_in_order_queue_gets_one_launch_and_no_events);
}
