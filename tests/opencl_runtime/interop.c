/* Working on the application's queue and buffers. */
#include "application.h"
#include <string.h>
#include <unistd.h>

typedef struct references {
    cl_uint context, queue, buffer;
} references;

static references count_references(const application *app, cl_mem buffer)
{
    references counts;
    assert_cl(
        clGetContextInfo(app->context, CL_CONTEXT_REFERENCE_COUNT, sizeof(cl_uint), &counts.context, NULL));
    assert_cl(
        clGetCommandQueueInfo(app->queue, CL_QUEUE_REFERENCE_COUNT, sizeof(cl_uint), &counts.queue, NULL));
    assert_cl(clGetMemObjectInfo(buffer, CL_MEM_REFERENCE_COUNT, sizeof(cl_uint), &counts.buffer, NULL));
    return counts;
}

/* A driver's threads drop their references a little after the work is over. */
static bool references_come_to(const application *app, cl_mem buffer, references expected, bool only_queue)
{
    for (int attempt = 0; attempt < 10000; attempt++) {
        references now = count_references(app, buffer);
        if (only_queue ? now.queue == expected.queue : memcmp(&now, &expected, sizeof now) == 0)
            return true;
        usleep(1000);
    }
    return false;
}

START_TEST(reference_counts_are_as_before_after_close)
{
    application app;
    if (!start_application(&app, 0))
        return;
    /* Only the counts of a queue that has had no work are sure to be at rest. */
    stop_application(&app);
    app.context = clCreateContext(NULL, 1, &app.id, NULL, NULL, NULL);
    app.queue = clCreateCommandQueue(app.context, app.id, 0, NULL);
    cl_mem buffer = counting_buffer(app.context, 0);
    references before = count_references(&app, buffer);

    assert_ok(lw_opencl_adopt(app.queue, &app.device));
    ck_assert(references_come_to(&app, buffer, (references){.queue = before.queue + 1}, true));
    lw_array x = floats_of(buffer, 0, COUNT);
    assert_ok(add(&app, x, x, x, NULL));
    assert_ok(lw_device_finish(app.device));
    lw_device_close(app.device);
    app.device = NULL;

    /* PoCL's buffers keep their last event, and with it the queue, until they are released. */
    assert_cl(clReleaseMemObject(buffer));
    buffer = counting_buffer(app.context, 0);
    ck_assert(references_come_to(&app, buffer, before, false));
    assert_cl(clReleaseMemObject(buffer));
    stop_application(&app);
}
END_TEST

START_TEST(the_application_may_release_its_objects_first)
{
    application app;
    if (!start_application(&app, 0))
        return;
    application seen = {0};
    assert_ok(lw_opencl_handles(app.device, &seen.context, &seen.id, &seen.queue));
    ck_assert(seen.context == app.context && seen.id == app.id && seen.queue == app.queue);
    assert_cl(clReleaseCommandQueue(app.queue));
    assert_cl(clReleaseContext(app.context));

    cl_mem buffer = counting_buffer(app.context, 0);
    lw_array x = floats_of(buffer, 0, COUNT);
    assert_ok(add(&app, x, x, x, NULL));
    assert_ok(lw_device_finish(app.device));
    assert_multiples(&app, buffer, 2);
    assert_cl(clReleaseMemObject(buffer));
    lw_device_close(app.device);
}
END_TEST

START_TEST(a_view_may_start_at_any_element_of_a_buffer_that_the_host_cannot_touch)
{
    application app;
    if (!start_application(&app, 0))
        return;
    cl_mem in = counting_buffer(app.context, CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS);
    cl_mem out = counting_buffer(app.context, CL_MEM_WRITE_ONLY);
    assert_ok(add(&app, floats_of(in, 1, 145), floats_of(in, 7, 145), floats_of(out, 3, 145), NULL));
    assert_ok(lw_device_finish(app.device));
    float values[COUNT];
    peek(&app, out, values);
    for (int i = 0; i < COUNT; i++)
        ck_assert_float_eq(values[i], i >= 3 && i < 148 ? 2 * i + 2 : i);
    assert_cl(clReleaseMemObject(in));
    assert_cl(clReleaseMemObject(out));
    stop_application(&app);
}
END_TEST

START_TEST(a_buffer_that_cannot_be_used_is_refused_before_anything_is_written)
{
    application app;
    if (!start_application(&app, 0))
        return;
    cl_context other = clCreateContext(NULL, 1, &app.id, NULL, NULL, NULL);
    cl_mem buffers[] = {counting_buffer(app.context, 0), counting_buffer(app.context, CL_MEM_READ_ONLY),
                        counting_buffer(app.context, CL_MEM_WRITE_ONLY), counting_buffer(other, 0)};
    lw_array x = floats_of(buffers[0], 0, COUNT), backwards = x;
    backwards.strides[0] = -1;
    assert_fails(add(&app, x, x, floats_of(buffers[1], 0, COUNT), NULL), LW_ERR_ARGUMENT, "CL_MEM_READ_ONLY");
    assert_fails(add(&app, x, floats_of(buffers[2], 0, COUNT), x, NULL), LW_ERR_ARGUMENT,
                 "CL_MEM_WRITE_ONLY");
    assert_fails(add(&app, x, floats_of(buffers[3], 0, COUNT), x, NULL), LW_ERR_ARGUMENT, "another context");
    assert_fails(add(&app, x, floats_of(buffers[0], 1, COUNT), x, NULL), LW_ERR_ARGUMENT,
                 "bytes 4 to 1028 of 1024");
    assert_fails(add(&app, x, backwards, x, NULL), LW_ERR_ARGUMENT, "leaves its buffer");
    ck_assert_int_ne(add(&app, x, floats_of(buffers[0], -1, COUNT), x, NULL), LW_OK);
    ck_assert_int_ne(add(&app, x, floats_of(buffers[0], INT64_C(1) << 62, COUNT), x, NULL), LW_OK);
    ck_assert_int_ne(add(&app, x, lw_opencl_array(0, buffers[0], 1, 0, NULL), x, NULL), LW_OK);
    assert_ok(lw_device_finish(app.device));
    for (int i = 0; i < 3; i++)
        assert_multiples(&app, buffers[i], 1);
    for (int i = 0; i < 4; i++)
        assert_cl(clReleaseMemObject(buffers[i]));
    assert_cl(clReleaseContext(other));
    stop_application(&app);
}
END_TEST

static cl_mem forbidden;

static cl_int set_allowed_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    ck_assert(size != sizeof(cl_mem) || *(const cl_mem *)value != forbidden);
    return clSetKernelArg(kernel, index, size, value);
}

START_TEST(a_sub_buffer_overlaps_its_parent_and_never_meets_it_in_a_kernel)
{
    application app;
    if (!start_application(&app, 0))
        return;
    cl_mem parent = counting_buffer(app.context, 0);
    const cl_buffer_region upper_half = {sizeof(float[COUNT / 2]), sizeof(float[COUNT / 2])};
    cl_mem part = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &upper_half, NULL);
    if (part) {
        lw_array in = floats_of(parent, COUNT / 2 - 1, COUNT / 2), out = floats_of(part, 0, COUNT / 2);
        assert_fails(add(&app, in, in, floats_of(part, 1, COUNT / 2), NULL), LW_ERR_ARGUMENT, "of 512");
        forbidden = part;
        lw_cl.SetKernelArg = set_allowed_argument;
        assert_ok(add(&app, in, in, out, NULL));
        assert_ok(lw_device_finish(app.device));
        float values[COUNT];
        peek(&app, parent, values);
        for (int i = 0; i < COUNT; i++)
            ck_assert_float_eq(values[i], i < COUNT / 2 ? i : 2 * (i - 1));
        assert_cl(clReleaseMemObject(part));
    } else {
        skip_visibly("the device has no sub-buffers at this alignment");
    }
    assert_cl(clReleaseMemObject(parent));
    stop_application(&app);
}
END_TEST

START_TEST(a_buffer_may_use_host_memory_of_any_alignment)
{
    application app;
    if (!start_application(&app, 0))
        return;
    _Alignas(64) float memory[COUNT + 1];
    for (int i = 0; i < COUNT; i++)
        memory[i + 1] = (float)i;
    cl_mem buffer = clCreateBuffer(app.context, CL_MEM_USE_HOST_PTR, sizeof(float[COUNT]), memory + 1, NULL);
    lw_array x = floats_of(buffer, 0, COUNT);
    assert_ok(add(&app, x, x, x, NULL));
    assert_ok(lw_device_finish(app.device));
    assert_multiples(&app, buffer, 2);
    assert_cl(clReleaseMemObject(buffer));
    stop_application(&app);
}
END_TEST

static cl_int fail_to_allocate(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset,
                               const size_t *global, const size_t *local, cl_uint wait_count,
                               const cl_event *wait, cl_event *event)
{
    (void)queue, (void)kernel, (void)rank, (void)offset, (void)global, (void)local;
    (void)wait_count, (void)wait, (void)event;
    return CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

START_TEST(memory_may_first_run_out_at_an_enqueue)
{
    application app;
    if (!start_application(&app, 0))
        return;
    cl_mem buffer = counting_buffer(app.context, 0);
    lw_array x = floats_of(buffer, 0, COUNT);
    lw_cl.EnqueueNDRangeKernel = fail_to_allocate;
    assert_fails(add(&app, x, x, x, NULL), LW_ERR_MEMORY, "CL_MEM_OBJECT_ALLOCATION_FAILURE");
    lw_cl.EnqueueNDRangeKernel = clEnqueueNDRangeKernel;
    assert_ok(add(&app, x, x, x, NULL));
    assert_ok(lw_device_finish(app.device));
    assert_multiples(&app, buffer, 2);
    assert_cl(clReleaseMemObject(buffer));
    stop_application(&app);
}
END_TEST

START_TEST(arrays_may_be_empty_but_not_beyond_the_allocation_limit)
{
    lw_device *device = open_test_opencl();
    if (!device)
        return;
    lw_array array, nothing = lw_array_1d(LW_F32, &array, 0);
    assert_fails(lw_array_alloc(device, LW_U8, 1, (int64_t[]){(int64_t)device->max_allocation + 1}, &array),
                 LW_ERR_MEMORY, "bytes");
    assert_ok(lw_array_upload(device, &nothing, &array));
    assert_ok(lw_array_download(device, &array, &nothing));
    lw_device_close(device);
    lw_array_free(&array);
    ck_assert_ptr_null(array.data);
}
END_TEST

START_TEST(bad_arguments_are_named)
{
    lw_device *cpu = open_test_cpu("cpu", 1), *device = cpu;
    const char *text;
    assert_fails(lw_opencl_adopt(NULL, &device), LW_ERR_ARGUMENT, "`queue` is null");
    ck_assert_ptr_null(device);
    assert_fails(lw_opencl_handles(NULL, NULL, NULL, NULL), LW_ERR_ARGUMENT, "`device` is null");
    assert_fails(lw_opencl_handles(cpu, NULL, NULL, NULL), LW_ERR_ARGUMENT, "not an OpenCL device");
    assert_fails(lw_opencl_source(cpu, &text, &text), LW_ERR_ARGUMENT, "not an OpenCL device");
    assert_fails(lw_opencl_source(cpu, &text, NULL), LW_ERR_ARGUMENT, "`options` is null");
    lw_device_close(cpu);
}
END_TEST

void add_interop_tests(TCase *tests)
{
    tcase_add_test(tests, reference_counts_are_as_before_after_close);
    tcase_add_test(tests, the_application_may_release_its_objects_first);
    tcase_add_test(tests, a_view_may_start_at_any_element_of_a_buffer_that_the_host_cannot_touch);
    tcase_add_test(tests, a_buffer_that_cannot_be_used_is_refused_before_anything_is_written);
    tcase_add_test(tests, a_sub_buffer_overlaps_its_parent_and_never_meets_it_in_a_kernel);
    tcase_add_test(tests, a_buffer_may_use_host_memory_of_any_alignment);
    tcase_add_test(tests, memory_may_first_run_out_at_an_enqueue);
    tcase_add_test(tests, arrays_may_be_empty_but_not_beyond_the_allocation_limit);
    tcase_add_test(tests, bad_arguments_are_named);
}
