/* OpenCL gives the CPU's bits. A kernel takes a second or so to build, so each test has one type and kind. */
#include "opencl/device.h"
#include "transforms/cases.h"

/* Variant 1 has the kernels that a GPU would, and variant 2 those for less local memory. */
static lw_device *open_opencl(int variant)
{
    lw_device *device = open_test_opencl();
    if (device && variant > 0) {
        lw_cl_device *like_a_gpu = lw_cl_device_of(device);
        like_a_gpu->tuning.gpu_shape = true;
        like_a_gpu->tuning.width = 1;
        like_a_gpu->limits.local_memory = variant == 1 ? 1 << 15 : 1 << 13;
    }
    return device;
}

static void open_both(transformer subjects[2], lw_device *opencl, lw_type type, lw_transform_kind kind)
{
    open_transformer(&subjects[0], open_test_cpu("cpu", 1), type, kind);
    open_transformer(&subjects[1], opencl, type, kind);
}

/* The first six have each kind in the CPU's shape and in a GPU's, and the next twelve every other pairing. */
START_TEST(opencl_has_the_bits_of_the_cpu)
{
    static const int variants[] = {0, 1, 0, 2, 0, 1, 0, 1, 0, 2, 0, 1, 1, 2, 2, 1, 2, 2};
    const lw_type type = (_i + _i / 6) % 2 ? LW_F64 : LW_F32;
    lw_device *device = open_opencl(variants[_i]);
    if (!device)
        return;
    transformer subjects[2];
    open_both(subjects, device, type, _i % 3);
    for (uint64_t seed = 1000 * (uint64_t)_i, left = full_mode() ? 600 : 120; left > 0; seed++, left--) {
        transform t = random_transform(type, _i % 3, seed % 16 ? 9000 : 140000, seed);
        check_layouts(subjects, 2, &t, seed);
    }
    close_all(subjects, 2);
}
END_TEST

START_TEST(host_rows_go_through_small_buffers)
{
    static const int64_t shapes[][3] = {{3, 200, 64}, {1, 90, 441}, {2, 30, 422},
                                        {1, 5, 2048}, {1, 9000, 2}, {1, 9000, 1}};
    lw_device *device = open_opencl(0);
    if (!device)
        return;
    device->max_allocation = 1 << 15;
    lw_cl_device_of(device)->tuning.host_route = _i % 2 ? LW_CL_PINNED : LW_CL_MAPPED;
    transformer subjects[2];
    open_both(subjects, device, _i % 2 ? LW_F64 : LW_F32, _i % 3);
    subjects[1].keeps_to_host = true;
    for (uint64_t seed = 0; seed < 4 * COUNT(shapes); seed++) {
        const int64_t *shape = shapes[seed % COUNT(shapes)];
        const int64_t length = _i % 2 && shape[2] > 400 ? shape[2] / 4 : shape[2];
        check_layouts(subjects, 2,
                      &(transform){subjects->operands->type, _i % 3, {shape[0], shape[1], length}}, seed);
    }
    const transform too_long = {subjects->operands->type, _i % 3, {1, 1, 1 << 14}};
    static double x[2 << 14], y[2 << 14];
    const side from = dense_side(&too_long, false, x), to = dense_side(&too_long, true, y);
    assert_fails(try_transform(&subjects[1], &too_long, &from, &to), LW_ERR_UNSUPPORTED, "allocates at once");
    close_all(subjects, 2);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("transforms on OpenCL");
    tcase_add_loop_test(add_case(suite, "opencl"), opencl_has_the_bits_of_the_cpu, 0, full_mode() ? 18 : 6);
    tcase_add_loop_test(add_case(suite, "staging"), host_rows_go_through_small_buffers, full_mode() ? 0 : 1,
                        full_mode() ? 6 : 3);
    return suite;
}
