#include "opencl_kernels/trial.h"

static const int64_t lengths[] = {2,   3,    4,    5,    15,   16,   17,   31,   33,    63,    64,    65,
                                  200, 1023, 1024, 1025, 2048, 3000, 5121, 7169, 16385, 50001, 200003};

/* Returns the programs that it built. */
static int try_reductions(trial *t, lw_type type, extents shape, arrangement order)
{
    if (!can_afford(t, shape))
        return 0;
    add_input(t, "x", type, shape, order);
    const char *name;
    for (size_t i = 0; (name = lw_program_output_at(t->on_cpu, i)); i++)
        add_output(t, name, order);
    expect_same_bytes(t);
    return seen.builds;
}

/* For a program that reduces the last two of four axes. */
static int try_every_geometry(trial *t, lw_type type)
{
    int builds = 0;
    for (int i = 0; i < COUNT_OF(lengths); i += t->is_slow && !full_mode() ? 4 : 1) {
        int64_t n = lengths[i], rows = t->is_slow ? 5 : n < 100 ? 301 : n < 8000 ? 37 : 9;
        builds += try_reductions(t, type, EXTENTS(1, 2, 1, n), ROW_MAJOR);
        builds += try_reductions(t, type, EXTENTS(1, rows, 1, n), SHIFTED);
        builds += try_reductions(t, type, EXTENTS(1, rows, n, 1), COLUMN_MAJOR);
        builds += try_reductions(t, type, EXTENTS(2, 3, n / 7 + 1, 7), SCATTERED);
        builds += try_reductions(t, type, EXTENTS(n < 8000 ? 10 : 1, 2, 3, n / 3 + 1), SCATTERED);
    }
    return builds;
}

START_TEST(float_sums_follow_the_tree)
{
    trial *t = open_trial(_i);
    if (!t)
        return;
    use_program(t, "s = sum(x, axis=(2, 3)); p = prod(x, axis=(2, 3))");
    ck_assert_int_eq(try_every_geometry(t, LW_F32), 1);
    try_reductions(t, LW_F32, EXTENTS(2, 20, 0, 3), ROW_MAJOR);
    try_reductions(t, LW_F32, EXTENTS(2, 20, 1, 1), ROW_MAJOR);
    t->contents = FEW_VALUES;
    try_reductions(t, LW_F32, EXTENTS(2, 500, 1, 2), ROW_MAJOR);
    t->contents = NEAR_ONE;

    /* One compute unit makes long parts, and many make many. */
    for (t->opencl->limits.compute_units = 1; t->opencl->limits.compute_units < 200;
         t->opencl->limits.compute_units *= 100) {
        try_reductions(t, LW_F32, EXTENTS(1, 1, 1, 3000017), SHIFTED);
        try_reductions(t, LW_F32, EXTENTS(1, 20, 1, 300007), COLUMN_MAJOR);
    }
    /* Then two parts share a block. */
    t->opencl->limits.compute_units = 500;
    try_reductions(t, LW_F32, EXTENTS(1, 1, 1, 66000), ROW_MAJOR);
    try_reductions(t, LW_F32, EXTENTS(1, 1, 9000, 9), SCATTERED);
    try_reductions(t, LW_F32, EXTENTS(1, 61, 1, 1500), COLUMN_MAJOR);
    close_trial(t);
}
END_TEST

START_TEST(extremes_keep_their_order_and_the_first_position)
{
    trial *t = open_trial(_i);
    if (!t)
        return;
    t->contents = FEW_VALUES;
    use_program(t, "low = min(x, axis=(2, 3)); first = argmax(x, axis=(2, 3)); n = sum(i8(x), axis=(2, 3))");
    try_every_geometry(t, LW_F16);
    close_trial(t);
}
END_TEST

START_TEST(wide_lanes_reduce_in_small_groups)
{
    trial *t = open_trial(_i);
    if (!t)
        return;
    t->opencl->limits.max_group_size = 32;
    if (t->opencl->limits.has_f64) {
        use_program(t, "s = sum(x, axis=(2, 3)); first = argmin(x, axis=(2, 3))");
        try_every_geometry(t, LW_F64);
    }
    use_program(t, "top = max(x, axis=(2, 3)); p = prod(x | 1, axis=(2, 3))");
    try_every_geometry(t, LW_I64);
    close_trial(t);
}
END_TEST

START_TEST(passes_are_one_launch_unless_a_row_is_huge)
{
    trial *t = open_trial(_i);
    if (!t)
        return;
    use_program(t, "y = exp(x - max(x, axis=(2, 3), keepdims=true)); s = sum(y, axis=(2, 3), keepdims=true)\n"
                   "y = y / s");
    try_every_geometry(t, LW_F32);
    for (int64_t n = 128; n <= (t->is_slow ? 2048 : 65536); n *= 2) {
        try_reductions(t, LW_F32, EXTENTS(1, 2, 1, n), ROW_MAJOR);
        /* A GPU splits long rows that would leave half of its eight units idle. */
        ck_assert_int_eq(seen.launches, _i == GPU_SHAPE && n >= 32768 ? 4 : 1);
        try_reductions(t, LW_F32, EXTENTS(1, 40, 1, n), ROW_MAJOR);
        ck_assert_int_eq(seen.launches, 1);
    }
    if (!t->is_slow) {
        const int64_t huge = 2000003;
        try_reductions(t, LW_F32, EXTENTS(1, 1, 1, huge), ROW_MAJOR);
        ck_assert_uint_ge(seen.largest_grid / seen.local_size, 16);
        ck_assert_uint_le(seen.buffer_bytes, huge * sizeof(float) / 100);
    }
    close_trial(t);
}
END_TEST

START_TEST(rows_and_elements_update_in_place)
{
    trial *t = open_trial(_i);
    if (!t)
        return;
    use_program(t, "m = m + sum(x * w * m, axis=1, keepdims=true); x = x * m + iota(x, axis=1)");
    const extents shapes[] = {EXTENTS(7, 3), EXTENTS(21, 300), EXTENTS(2, 9000), EXTENTS(2, 300007)};
    for (int i = 0; i < 2 * COUNT_OF(shapes) && can_afford(t, shapes[i / 2]); i++) {
        extents shape = shapes[i / 2];
        add_view(&t->outputs, "x", *add_input(t, "x", LW_F32, shape, i % 2 ? COLUMN_MAJOR : SHIFTED));
        add_view(&t->outputs, "m", *add_input(t, "m", LW_F32, EXTENTS(shape.of[0], 1), SHIFTED));
        add_input(t, "w", LW_BF16, EXTENTS(shape.of[1]), SCATTERED);
        expect_same_bytes(t);
    }
    close_trial(t);
}
END_TEST

/* Reading all 2^43 elements would take hours, and only the first part finds anything. */
START_TEST(any_stops_at_the_first_find)
{
    trial *t = open_trial(_i);
    if (!t)
        return;
    use_program(t, "found = any(iota(x, axis=1) == x, axis=1)");
    const int64_t places[] = {-1, 0, 1023, 17000, 70000, 299999};
    for (int i = 0; i < COUNT_OF(places) + !t->is_slow; i++) {
        lw_array *x = add_input(t, "x", LW_I64, EXTENTS(2, 1), ROW_MAJOR);
        const allocation *memory = x->data;
        const int64_t sought[2] = {i < COUNT_OF(places) ? places[i] : 5, 2000};
        memcpy(memory->expected, sought, sizeof sought);
        assert_ok(LW_CL(EnqueueWriteBuffer, t->opencl->queue, memory->buffer, CL_TRUE, 0, sizeof sought,
                        sought, 0, NULL, NULL));
        x->shape[0] = i < COUNT_OF(places) ? 2 : 1;
        x->shape[1] = t->is_slow ? 20000 : i < COUNT_OF(places) ? 300000 : (int64_t)1 << 43;
        x->strides[1] = 0;
        add_output(t, "found", ROW_MAJOR);
        expect_same_bytes(t);
    }
    close_trial(t);
}
END_TEST

START_TEST(a_row_may_have_more_than_2_to_the_32_elements)
{
    trial *t = open_trial(_i);
    if (!t)
        return;
    const uint8_t one = 1;
    uint64_t sum = 0;
    lw_array ones = lw_array_1d(LW_U8, &one, t->is_slow ? 1001 : 4294967301), total = lw_scalar(LW_U64, &sum);
    ones.strides[0] = 0;
    assert_ok(lw_apply(t->device, LW_OP_SUM, &ones, 1, &total, 1, NULL));
    ck_assert_uint_eq(sum, ones.shape[0]);
    close_trial(t);
}
END_TEST

void add_reduction_tests(Suite *suite)
{
    tcase_add_loop_test(add_case(suite, "tree"), float_sums_follow_the_tree, 0, SHAPE_COUNT);
    TCase *kinds = add_case(suite, "kinds");
    tcase_add_loop_test(kinds, extremes_keep_their_order_and_the_first_position, 0, SHAPE_COUNT);
    tcase_add_loop_test(kinds, wide_lanes_reduce_in_small_groups, 0, SHAPE_COUNT);
    tcase_add_loop_test(kinds, any_stops_at_the_first_find, 0, SHAPE_COUNT);
    tcase_add_loop_test(add_case(suite, "long"), a_row_may_have_more_than_2_to_the_32_elements, 0,
                        full_mode() ? SHAPE_COUNT : 1);
    TCase *passes = add_case(suite, "passes");
    tcase_add_loop_test(passes, passes_are_one_launch_unless_a_row_is_huge, 0, SHAPE_COUNT);
    tcase_add_loop_test(passes, rows_and_elements_update_in_place, 0, SHAPE_COUNT);
}
