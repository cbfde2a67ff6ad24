/* OpenCL gives the chain order's bits too. A kernel takes a second or so to build, so each test has one pair
 * of types. */
#include "opencl/device.h"
#include "products/cases.h"

/* Variant 1 has the kernels that a GPU would, and variant 2 those for less local memory. */
static lw_device *open_opencl(int variant)
{
    lw_device *device = open_test_opencl();
    if (device && variant > 0) {
        lw_cl_device *like_a_gpu = lw_cl_device_of(device);
        like_a_gpu->tuning.gpu_shape = true;
        like_a_gpu->tuning.width = 1;
        like_a_gpu->limits.local_memory = variant == 1 ? 1 << 15 : 1 << 14;
    }
    return device;
}

START_TEST(products_follow_the_order_on_opencl)
{
    static const lw_type types[][2] = {
        {LW_F32, LW_F32}, {LW_F32, LW_BF16}, {LW_F64, LW_F64}, {LW_I8, LW_I8}, {LW_F16, LW_I8}};
    lw_device *device = open_opencl(_i % 3);
    if (device)
        check_cases(&device, 1, 3000000 + 1000 * (uint64_t)_i, 100,
                    &(case_limits){&types[_i % 5], 1, 1 << 21});
}
END_TEST

START_TEST(host_factors_go_through_small_buffers)
{
    enum { M = 150, K = 300, N = 170 };
    lw_device *devices[2] = {open_opencl(0), open_test_cpu("cpu", 1)};
    float *a = new_ordinary(LW_F32, (size_t)M * K, 1), *b = new_ordinary(LW_F32, (size_t)K * N, 2);
    static float y[2][M * N];
    if (devices[0]) {
        devices[0]->max_allocation = 1 << 15;
        lw_cl_device_of(devices[0])->tuning.host_route = (lw_cl_host_route)_i;
    }
    for (int i = 0; i < 2 && devices[0]; i++) {
        lw_binding in[] = {{"a", lw_array_2d(LW_F32, a, M, K)}, {"b", lw_array_2d(LW_F32, b, K, N)}};
        run_program(devices[i], "a @ b + 1", in, 2, &(lw_binding){"out", lw_array_2d(LW_F32, y[i], M, N)}, 1);
    }
    assert_same_bytes(y[0], y[1], sizeof *y);
    lw_device_close(devices[0]), lw_device_close(devices[1]);
    free(a), free(b);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("products on OpenCL");
    tcase_add_loop_test(add_case(suite, "opencl"), products_follow_the_order_on_opencl, 0,
                        full_mode() ? 15 : 5);
    tcase_add_loop_test(add_case(suite, "staging"), host_factors_go_through_small_buffers, LW_CL_PINNED,
                        LW_CL_MAPPED + 1);
    return suite;
}
