/* Devices that allow less than PoCL does. */
#include "opencl_kernels/trial.h"
#include <string.h>

static size_t group_limit;

static cl_int give_group_limit(cl_kernel kernel, cl_device_id id, cl_kernel_work_group_info property,
                               size_t size, void *value, size_t *needed)
{
    (void)kernel, (void)id, (void)needed;
    ck_assert(property == CL_KERNEL_WORK_GROUP_SIZE && size == sizeof group_limit);
    *(size_t *)value = group_limit;
    return CL_SUCCESS;
}

static void scale_rows(trial *t)
{
    use_program(t, "y = x * sum(x, axis=1, keepdims=true)");
    add_input(t, "x", LW_F32, EXTENTS(5, 3000), SHIFTED);
    add_output(t, "y", ROW_MAJOR);
    expect_same_bytes(t);
}

START_TEST(a_kernel_keeps_to_its_own_group_limit)
{
    trial *t = open_trial(GPU_SHAPE);
    if (!t)
        return;
    /* The smaller limit takes the CPU shape, which llvmpipe miscompiles and never asks for. */
    group_limit = _i && !strstr(t->device->info.name, "llvmpipe") ? 16 : 96;
    lw_cl.GetKernelWorkGroupInfo = give_group_limit;
    scale_rows(t);
    ck_assert_uint_eq(seen.local_size, group_limit == 16 ? 1 : 64);
    close_trial(t);
}
END_TEST

START_TEST(arguments_keep_to_the_limit_of_the_embedded_profile)
{
    trial *t = open_trial(GPU_SHAPE);
    if (!t)
        return;
    t->opencl->limits.argument_bytes = 256;
    scale_rows(t);
    ck_assert_uint_le(seen.argument_bytes, 256);
    t->opencl->limits.argument_bytes = 24;
    float x[2] = {1, 2};
    lw_array a = lw_array_1d(LW_F32, x, 2);
    assert_fails(lw_apply(t->device, LW_OP_ADD, (lw_array[]){a, a}, 2, &a, 1, NULL), LW_ERR_UNSUPPORTED,
                 "arrays in one kernel");
    close_trial(t);
}
END_TEST

START_TEST(a_long_job_is_cut_up_for_the_watchdog_of_a_gpu)
{
    trial *t = open_trial(GPU_SHAPE);
    if (!t)
        return;
    t->opencl->identity.is_gpu = true;
    const int64_t side = 1 << 19;
    lw_array x, totals;
    assert_ok(lw_array_alloc(t->device, LW_F32, 1, &side, &totals));
    assert_ok(lw_array_alloc(t->device, LW_F32, 1, &side, &x));
    assert_ok(lw_array_broadcast(&x, 2, (int64_t[]){side, side}, &x));
    start_counting();
    stop_running_launches();
    assert_ok(lw_reduce(t->device, LW_OP_SUM, &x, (int[]){1}, 1, false, &totals, NULL));
    ck_assert_int_ge(seen.launches, 128);
    lw_array_free(&x);
    lw_array_free(&totals);
    close_trial(t);
}
END_TEST

void add_limit_tests(Suite *suite)
{
    TCase *limits = add_case(suite, "limits");
    tcase_add_loop_test(limits, a_kernel_keeps_to_its_own_group_limit, 0, 2);
    tcase_add_test(limits, arguments_keep_to_the_limit_of_the_embedded_profile);
    tcase_add_test(limits, a_long_job_is_cut_up_for_the_watchdog_of_a_gpu);
}
