#include "opencl_kernels/trial.h"

enum { SMALL_LIMIT = 32768 };

START_TEST(host_maps_go_through_small_buffers)
{
    trial *t = open_trial(CPU_SHAPE);
    if (!t)
        return;
    t->device->max_allocation = SMALL_LIMIT;
    use_program(t, "y = a * b + iota(a, axis=0)");
    const extents shapes[] = {EXTENTS(7), EXTENTS(30011), EXTENTS(3, 9001), EXTENTS(130, 131),
                              EXTENTS(5, 6, 7, 90)};
    for (int i = 0; i < COUNT_OF(shapes) * 8; i++) {
        if (!can_afford(t, shapes[i / 8]))
            continue;
        t->host_percent = i % 2 ? 100 : 60;
        add_input(t, "a", LW_F32, shapes[i / 8], i % 8 < 2 ? COLUMN_MAJOR : SCATTERED);
        add_input(t, "b", LW_U8, shapes[i / 8], i % 8 < 4 ? ROW_MAJOR : SCATTERED);
        add_output(t, "y", i % 8 < 3 ? SHIFTED : SCATTERED);
        expect_same_bytes(t);
        ck_assert_uint_le(seen.largest_buffer, SMALL_LIMIT);
        ck_assert_int_le(seen.buffers, 3);
    }

    use_program(t, "even, odd = even - odd, even + odd");
    t->host_percent = 100;
    lw_array *even = add_input(t, "even", LW_F32, EXTENTS(18000), SHIFTED), odd;
    assert_ok(lw_array_slice(even, 0, 1, INT64_MAX, 2, &odd));
    assert_ok(lw_array_slice(even, 0, 0, INT64_MAX, 2, even));
    add_view(&t->inputs, "odd", odd);
    add_view(&t->outputs, "even", *even);
    add_view(&t->outputs, "odd", odd);
    expect_same_bytes(t);
    close_trial(t);
}
END_TEST

START_TEST(long_host_rows_go_in_pieces_with_the_same_bits)
{
    trial *t = open_trial(_i);
    if (!t)
        return;
    t->device->max_allocation = SMALL_LIMIT;
    use_program(t, "s = sum(x * w, axis=(1, 2), keepdims=true) + b; y = x / s\n"
                   "top = argmax(y, axis=(1, 2), keepdims=true)");
    const extents shapes[] = {EXTENTS(2, 1, 8193), EXTENTS(40, 2, 200), EXTENTS(3, 7, 10001),
                              EXTENTS(2, 3001, 3), EXTENTS(21, 5, 1001)};
    for (int i = 0; i < COUNT_OF(shapes) * 6; i++) {
        extents shape = shapes[i / 6];
        arrangement order = i % 6 < SCATTERED ? (arrangement)(i % 6) : SCATTERED;
        if (!can_afford(t, shape))
            continue;
        t->device->max_allocation = i % 6 == COLUMN_MAJOR && shape.of[0] > 20 ? 8 * SMALL_LIMIT : SMALL_LIMIT;
        t->host_percent = i % 6 < 4 ? 100 : 60;
        add_input(t, "x", LW_F32, shape, order);
        add_input(t, "w", LW_F16, EXTENTS(shape.of[2]), order);
        add_input(t, "b", LW_F32, EXTENTS(shape.of[0], 1, 1), order);
        add_output(t, "y", order);
        add_output(t, "top", order);
        expect_same_bytes(t);
        ck_assert_uint_le(seen.largest_buffer, t->device->max_allocation);
    }
    close_trial(t);
}
END_TEST

START_TEST(a_contiguous_copy_needs_no_kernel)
{
    trial *t = open_trial(CPU_SHAPE);
    if (!t)
        return;
    const int16_t given[2][3] = {{1, 2, 3}, {4, 5, 6}};
    int16_t got[3] = {0};
    lw_array host = lw_array_2d(LW_I16, given, 2, 3), back = lw_array_1d(LW_I16, got, 3), array, row;
    start_counting();
    assert_ok(lw_array_upload(t->device, &host, &array));
    assert_ok(lw_array_index(&array, 0, 1, &row));
    assert_ok(lw_array_download(t->device, &row, &back));
    assert_same_bytes(got, given[1], sizeof got);
    ck_assert_int_eq(seen.builds + seen.launches + seen.maps, 0);
    ck_assert_int_eq(seen.buffers, 1);
    lw_array_free(&array);
    close_trial(t);
}
END_TEST

void add_staging_tests(Suite *suite)
{
    TCase *staging = add_case(suite, "staging");
    tcase_add_test(staging, host_maps_go_through_small_buffers);
    tcase_add_loop_test(staging, long_host_rows_go_in_pieces_with_the_same_bits, 0, SHAPE_COUNT);
    tcase_add_test(staging, a_contiguous_copy_needs_no_kernel);
}
