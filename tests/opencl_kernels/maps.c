#include "opencl_kernels/trial.h"
#include <stdio.h>
#include <stdlib.h>

static const extents no_axes = {0};

static void try_layout(trial *t, extents shape, arrangement inputs, arrangement outputs)
{
    if (!can_afford(t, shape))
        return;
    add_input(t, "a", LW_F32, shape, inputs);
    add_input(t, "b", LW_F16, shape, outputs);
    add_input(t, "c", LW_I8, shape, inputs);
    t->host_percent = 50;
    add_input(t, "k", LW_F32, no_axes, SHIFTED);
    t->host_percent = 0;
    add_output(t, "y", outputs);
    add_output(t, "i", outputs);
    expect_same_bytes(t);
}

static void try_layout_without_building(trial *t, extents shape, arrangement inputs, arrangement outputs)
{
    size_t local_size = seen.local_size;
    try_layout(t, shape, inputs, outputs);
    ck_assert_int_eq(seen.builds + seen.buffers + seen.maps, 0);
    ck_assert_int_eq(seen.launches, 1);
    ck_assert_uint_eq(seen.local_size, local_size);
}

static extents random_extents(trial *t)
{
    extents shape = {.rank = 1 + random_below(&t->random, LW_MAX_RANK)};
    for (int axis = 0; axis < shape.rank; axis++)
        shape.of[axis] = 2 + random_below(&t->random, shape.rank > 3 ? 2 : 60 / shape.rank);
    shape.of[random_below(&t->random, shape.rank)] += random_below(&t->random, 20);
    return shape;
}

START_TEST(one_kernel_serves_every_layout)
{
    trial *t = open_trial(_i);
    if (!t)
        return;
    use_program(t, "y = a * b + k * c; i = i16(iota(a, axis=0) + c)");
    try_layout(t, EXTENTS(5), ROW_MAJOR, ROW_MAJOR);
    ck_assert_int_eq(seen.builds, 1);
    for (int64_t n = 2; n <= 70; n++) {
        try_layout_without_building(t, EXTENTS(n), ROW_MAJOR, ROW_MAJOR);
        try_layout_without_building(t, EXTENTS(n), SHIFTED, SHIFTED);
    }
    const extents large[] = {EXTENTS(4099),    EXTENTS(100003),  EXTENTS(67, 131), EXTENTS(300, 1021),
                             EXTENTS(9001, 2), EXTENTS(2, 9001), EXTENTS(1200007), EXTENTS(40009, 60)};
    for (int i = 0; i < COUNT_OF(large); i++) {
        try_layout_without_building(t, large[i], ROW_MAJOR, ROW_MAJOR);
        try_layout_without_building(t, large[i], COLUMN_MAJOR, SHIFTED);
    }
    for (int i = 0; i < (t->is_slow ? 30 : 300); i++)
        try_layout_without_building(t, random_extents(t), SCATTERED, i % 3 ? SCATTERED : ROW_MAJOR);
    close_trial(t);
}
END_TEST

START_TEST(moves_match_the_cpu)
{
    static const char text[] =
        "bool_ = i32(bool); i8_ = i32(i8); u8_ = i32(u8); i16_ = i8(i16) + i64(i16); u16_ = u16 + u64(u32)\n"
        "f16_ = copysign(f32(f16), f16); bf16_ = f32(bf16); i32_ = u8(i32); u32_ = i16(u32); i64_ = "
        "f32(i64)\n"
        "u64_ = f32(u64); f32_ = f16(f32); low = i32(u64); brain = bf16(f32); same = f16\n"
        "f64_ = f32(f64); wide = f64(f32)";
    static const char *const outputs[] = {"bool_", "i8_",   "u8_",  "i16_", "u16_", "f16_",
                                          "bf16_", "i32_",  "u32_", "i64_", "u64_", "f32_",
                                          "low",   "brain", "same", "f64_", "wide"};
    trial *t = open_trial(_i);
    if (!t)
        return;
    use_program(t, text);
    t->contents = RANDOM_BITS;
    for (lw_type type = LW_BOOL; type <= LW_F64; type++)
        add_input(t, lw_type_name(type), type, EXTENTS(t->is_slow ? 1003 : 300007), SHIFTED);
    for (int i = 0; i < COUNT_OF(outputs) - (t->opencl->limits.has_f64 ? 0 : 2); i++)
        add_output(t, outputs[i], SHIFTED);
    expect_same_bytes(t);
    close_trial(t);
}
END_TEST

START_TEST(many_operands_and_thousands_of_steps_are_one_launch)
{
    enum { INPUTS = 86 };
    static char names[INPUTS][8], text[64000];
    trial *t = open_trial(CPU_SHAPE);
    if (!t)
        return;
    int length = sprintf(text, "y = x0");
    for (int i = 1; i < (t->is_slow ? INPUTS : 520); i++)
        length += sprintf(text + length, "\ny = %s(y) * x%d + %d", i % 4 ? "abs" : "tanh", i % INPUTS, i % 3);
    use_program(t, text);
    for (int i = 0; i < INPUTS; i++) {
        (void)sprintf(names[i], "x%d", i);
        t->host_percent = i % 4 ? 100 : 0;
        add_input(t, names[i], LW_F32, i % 4 ? no_axes : EXTENTS(3, 37), SCATTERED);
    }
    t->host_percent = 0;
    add_output(t, "y", SCATTERED);
    expect_same_bytes(t);
    ck_assert_int_eq(seen.launches, 1);
    ck_assert_uint_le(seen.argument_bytes, 1024);
    close_trial(t);
}
END_TEST

static lw_array repeated(lw_array array, int64_t rows, int64_t columns)
{
    assert_ok(lw_array_broadcast(&array, 2, (int64_t[]){rows, columns}, &array));
    return array;
}

/* The pages between the elements are never touched. */
START_TEST(offsets_beyond_32_bits_are_reached)
{
    enum { ROWS = 3, COLUMNS = 20 };
    const int64_t stride = ((int64_t)1 << 30) - 15;
    trial *t = open_trial(_i);
    if (!t)
        return;
    lw_array vast, apart, back;
    if (t->is_slow || lw_array_alloc(t->device, LW_U8, 1, (int64_t[]){2 * stride + 30}, &vast) != LW_OK) {
        close_trial(t);
        return;
    }
    uint8_t given[ROWS * COLUMNS], got[ROWS * COLUMNS];
    for (int i = 0; i < ROWS * COLUMNS; i++)
        given[i] = (uint8_t)(i + 1);
    lw_array host = lw_array_2d(LW_U8, given, ROWS, COLUMNS);
    apart = host;
    apart.data = vast.data;
    apart.memory = vast.memory;
    apart.offset = 10;
    apart.strides[0] = stride;
    start_counting();
    assert_ok(lw_apply(t->device, LW_OP_CAST, &host, 1, &apart, 1, NULL));
    ck_assert_int_gt(seen.launches, 1);
    for (int64_t row = 0; row < ROWS; row++)
        assert_ok(LW_CL(EnqueueReadBuffer, t->opencl->queue, vast.data, CL_TRUE, (size_t)(10 + row * stride),
                        COLUMNS, got + row * COLUMNS, 0, NULL, NULL));
    assert_same_bytes(got, given, sizeof got);

    /* Rows beyond what one grid may hold; their sums are only counted. */
    assert_ok(lw_array_slice(&vast, 0, 0, 1, 1, &back));
    back = repeated(back, 2 * stride, 64);
    assert_ok(lw_array_slice(&vast, 0, 1, 2 * stride + 1, 1, &apart));
    start_counting();
    stop_running_launches();
    assert_ok(lw_reduce(t->device, LW_OP_MAX, &back, (int[]){1}, 1, false, &apart, NULL));
    ck_assert_int_gt(seen.launches, 1);
    ck_assert_uint_le(seen.largest_grid, _i == CPU_SHAPE ? 65535 : INT32_MAX);
    lw_array_free(&vast);
    close_trial(t);
}
END_TEST

START_TEST(a_device_without_64_bits_refuses_only_those_types)
{
    trial *t = open_trial(CPU_SHAPE);
    if (!t)
        return;
    t->opencl->limits.has_f64 = t->opencl->limits.has_i64 = false;
    double x[2] = {1, 2};
    int64_t sum = 7;
    lw_array reals = lw_array_1d(LW_F64, x, 2), integers = lw_array_1d(LW_I32, x, 2);
    lw_array total = lw_scalar(LW_I64, &sum);
    assert_fails(lw_apply(t->device, LW_OP_SQRT, &reals, 1, &reals, 1, NULL), LW_ERR_UNSUPPORTED, "no f64");
    assert_fails(lw_apply(t->device, LW_OP_SUM, &integers, 1, &total, 1, NULL), LW_ERR_UNSUPPORTED,
                 "no 64-bit integers");
    ck_assert(x[1] == 2 && sum == 7);

    build_without_64_bits();
    use_program(t, "y = x * k - sum(x, axis=(0, 2), keepdims=true)");
    add_input(t, "x", LW_F32, EXTENTS(5, 7, 301), SCATTERED);
    t->host_percent = 100;
    add_input(t, "k", LW_F16, no_axes, ROW_MAJOR);
    add_output(t, "y", SCATTERED);
    expect_same_bytes(t);
    close_trial(t);
}
END_TEST

void add_map_tests(Suite *suite)
{
    TCase *maps = add_case(suite, "maps");
    tcase_add_loop_test(maps, one_kernel_serves_every_layout, 0, SHAPE_COUNT);
    tcase_add_loop_test(maps, moves_match_the_cpu, 0, SHAPE_COUNT);
    TCase *limits = add_case(suite, "limits");
    tcase_add_test(limits, many_operands_and_thousands_of_steps_are_one_launch);
    tcase_add_loop_test(limits, offsets_beyond_32_bits_are_reached, 0, SHAPE_COUNT);
    tcase_add_test(limits, a_device_without_64_bits_refuses_only_those_types);
}
