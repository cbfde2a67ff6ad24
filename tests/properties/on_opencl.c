/* A kernel takes a second or so to build, so these draw few signatures, and many layouts for each. */
#include "opencl/device.h"
#include "properties/properties.h"

/* Odd seeds get the kernels that a GPU would, and its way with host arrays. */
static void run(int count, int sizes, void (*property)(uint64_t, void *))
{
    bench b = {.most_elements = 1 << 18, .sizes_per_signature = sizes, .device_count = 1, .variant_count = 2};
    b.devices[0][0] = open_test_opencl();
    if (!b.devices[0][0])
        return;
    b.devices[1][0] = open_test_opencl();
    lw_cl_device *like_a_gpu = lw_cl_device_of(b.devices[1][0]);
    like_a_gpu->tuning.gpu_shape = true;
    like_a_gpu->tuning.width = 1;
    like_a_gpu->tuning.host_route = LW_CL_PINNED;
    like_a_gpu->limits.compute_units = 8;
    for_each_seed(count, property, &b);
    close_bench(&b);
}

START_TEST(maps_equal_the_naive_loop) { run(10, 60, try_map); }
START_TEST(reductions_equal_the_naive_loop) { run(8, 60, try_reduction); }
START_TEST(fused_equals_op_by_op_on_the_cpu) { run(6, 30, try_short_program); }
START_TEST(cut_programs_equal_op_by_op_on_the_cpu) { run(1, 2, try_long_program); }
START_TEST(a_program_of_2000_ops_and_64_arrays_runs) { run(1, 1, try_huge_program); }

Suite *test_suite(void)
{
    Suite *suite = suite_create("properties on OpenCL");
    tcase_add_test(add_case(suite, "maps"), maps_equal_the_naive_loop);
    tcase_add_test(add_case(suite, "reductions"), reductions_equal_the_naive_loop);
    tcase_add_test(add_case(suite, "programs"), fused_equals_op_by_op_on_the_cpu);
    tcase_add_test(add_case(suite, "huge"), a_program_of_2000_ops_and_64_arrays_runs);
    if (full_mode())
        tcase_add_test(add_case(suite, "long"), cut_programs_equal_op_by_op_on_the_cpu);
    return suite;
}
