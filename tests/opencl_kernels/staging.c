#include "opencl/staging.h"
#include "opencl_kernels/trial.h"

enum { SMALL_LIMIT = 32768 };

/* One device takes them all, and so builds its kernels once. An emulator takes that with the fewest launches.
 */
static void on_each_route(kernel_shape shape, void (*test)(trial *t))
{
    trial *t = open_trial(shape);
    if (!t)
        return;
    for (lw_cl_host_route route = LW_CL_PINNED; route <= LW_CL_IN_PLACE; route++) {
        lw_cl_free_depots(t->opencl);
        t->opencl->tuning.host_route = route;
        t->device->max_allocation = SMALL_LIMIT;
        if (route == LW_CL_MAPPED || !t->is_slow)
            test(t);
    }
    close_trial(t);
}

static void run_maps(trial *t)
{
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
}

START_TEST(host_maps_go_through_small_buffers) { on_each_route(CPU_SHAPE, run_maps); }
END_TEST

static void run_long_rows(trial *t)
{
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
}

START_TEST(long_host_rows_go_in_pieces_with_the_same_bits) { on_each_route(_i, run_long_rows); }
END_TEST

/* The array is read, written in part or whole, and read again. */
static void run_updates(trial *t)
{
    t->host_percent = 100;
    use_program(t, "x[1] = sum(x, axis=0); x[:, 2] = x[:, 1] - x[:, 0]; y = x - sum(x, axis=0)");
    for (int i = 0; i < 12; i += t->is_slow ? 9 : 1) {
        extents shape = i % 3 == 0 ? EXTENTS(40, 50) : i % 3 == 1 ? EXTENTS(3, 2000) : EXTENTS(130, 90);
        lw_array *x = add_input(t, "x", LW_F32, shape, (arrangement)(i / 3 % 3));
        if (i < 9)
            add_view(&t->outputs, "x", *x);
        else
            add_output(t, "x", SCATTERED);
        add_output(t, "y", SCATTERED);
        expect_same_bytes(t);
    }
}

START_TEST(a_write_to_a_host_array_reaches_later_stages) { on_each_route(CPU_SHAPE, run_updates); }
END_TEST

/* ---- What crosses the bus ---- */

static lw_cl_functions inner;
static size_t uploaded, largest_usable = SIZE_MAX;
static int copying_buffers;

/* As a driver does that allocates a buffer when it is first used. */
static cl_int count_write(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                          const void *from, cl_uint wait_count, const cl_event *wait, cl_event *event)
{
    size_t whole;
    assert_ok(LW_CL(GetMemObjectInfo, buffer, CL_MEM_SIZE, sizeof whole, &whole, NULL));
    if (whole > largest_usable)
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    uploaded += size > 1 ? size : 0; /* one byte only tries a new buffer */
    return inner.EnqueueWriteBuffer(queue, buffer, blocks, offset, size, from, wait_count, wait, event);
}

static cl_mem count_copying(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *code)
{
    copying_buffers += !(flags & CL_MEM_USE_HOST_PTR);
    return inner.CreateBuffer(context, flags, size, host, code);
}

static trial *open_counting_trial(lw_cl_host_route route)
{
    trial *t = open_trial(CPU_SHAPE);
    if (!t)
        return NULL;
    t->opencl->tuning.host_route = route;
    t->host_percent = 100;
    inner = lw_cl;
    lw_cl.EnqueueWriteBuffer = count_write;
    lw_cl.CreateBuffer = count_copying;
    return t;
}

/* Of the program's inputs x and w, counted in floats. */
static int64_t floats_uploaded(trial *t, extents x, extents w, arrangement order)
{
    add_input(t, "x", LW_F32, x, order);
    if (lw_program_input_at(t->on_cpu, 1))
        add_input(t, "w", LW_F32, w, order);
    for (size_t i = lw_program_last_statement(t->on_cpu); lw_program_output_at(t->on_cpu, i); i++)
        add_output(t, lw_program_output_at(t->on_cpu, i), order);
    uploaded = 0;
    expect_same_bytes(t);
    return (int64_t)(uploaded / sizeof(float));
}

START_TEST(nothing_is_uploaded_twice)
{
    const struct {
        const char *text;
        extents x, w;
        int64_t floats;
    } cases[] = {
        /* For each box, piece or pass. */
        {"x * w", EXTENTS(5, 3000), EXTENTS(3000), 18000},
        {"sum(x * w)", EXTENTS(5, 3000), EXTENTS(3000), 18000},
        {"x / sum(x, axis=1, keepdims=true)", EXTENTS(3, 6000), {0}, 18000},
        /* By operands that overlap, and no more than they need. */
        {"x[1:] - x[:-1]", EXTENTS(8000), {0}, 8000},
        {"x[1:100] - x[:99]", EXTENTS(8000), {0}, 100},
        {"sum(sliding_window_view(x, 9), axis=1)", EXTENTS(8000), {0}, 8000},
        /* By two stages, of which one may only copy. */
        {"x / sum(x, axis=0) / sum(x, axis=1, keepdims=true)", EXTENTS(80, 90), {0}, 7200},
        {"concat((x[0], sum(x, axis=0)))", EXTENTS(2, 900), {0}, 1800},
        /* An output that is read back, written whole or in parts. */
        {"t = x @ w; y, z = t, t @ w", EXTENTS(70, 40), EXTENTS(40, 40), 4400},
        {"t = concat((x, w)); y, z = t, t @ t", EXTENTS(1200), EXTENTS(800), 2000},
        /* A factor, beside one that is too large to stay. */
        {"x @ w", EXTENTS(400, 40), EXTENTS(40, 30), 17200},
    };
    trial *t = open_counting_trial(LW_CL_PINNED);
    if (!t)
        return;
    t->device->max_allocation = SMALL_LIMIT;
    for (int i = 0; i < (t->is_slow ? 1 : COUNT_OF(cases)); i++) {
        use_program(t, cases[i].text);
        for (arrangement order = ROW_MAJOR; order <= (t->is_slow ? ROW_MAJOR : SHIFTED); order++) {
            int64_t floats = floats_uploaded(t, cases[i].x, cases[i].w, order);
            ck_assert_msg(floats == cases[i].floats, "%s uploaded %d floats", cases[i].text, (int)floats);
        }
    }
    close_trial(t);
}
END_TEST

START_TEST(a_device_without_room_gets_a_long_row_once_for_each_pass)
{
    enum { COLUMNS = 6 << 20 };
    trial *t = open_counting_trial(LW_CL_PINNED);
    if (t && !t->is_slow) {
        use_program(t, "x / sum(x)");
        largest_usable = 16 << 20;
        ck_assert_int_eq(floats_uploaded(t, EXTENTS(COLUMNS), EXTENTS(1), ROW_MAJOR), 2 * COLUMNS);
        largest_usable = SIZE_MAX;
        ck_assert_int_eq(floats_uploaded(t, EXTENTS(COLUMNS), EXTENTS(1), ROW_MAJOR), COLUMNS);
        t->opencl->limits.global_memory = 32 << 20;
        ck_assert_int_eq(floats_uploaded(t, EXTENTS(COLUMNS), EXTENTS(1), ROW_MAJOR), 2 * COLUMNS);
    }
    if (t)
        close_trial(t);
}
END_TEST

static cl_mem copy_instead_of_wrapping(cl_context context, cl_mem_flags flags, size_t size, void *host,
                                       cl_int *code)
{
    return inner.CreateBuffer(context, flags & CL_MEM_USE_HOST_PTR ? CL_MEM_COPY_HOST_PTR : flags, size, host,
                              code);
}

START_TEST(a_driver_that_copies_what_a_buffer_wraps_is_found_out)
{
    trial *t = open_counting_trial(LW_CL_IN_PLACE);
    if (!t)
        return;
    close_trial(t);
    lw_cl.CreateBuffer = copy_instead_of_wrapping;
    t = open_trial(CPU_SHAPE);
    ck_assert_int_ne(t->opencl->tuning.host_route, LW_CL_IN_PLACE);
    close_trial(t);
}
END_TEST

START_TEST(a_cpu_device_copies_no_host_array)
{
    trial *t = open_trial(CPU_SHAPE);
    if (!t)
        return;
    bool is_pocl = strstr(t->device->info.driver, "Portable Computing Language");
    ck_assert(!is_pocl || t->opencl->tuning.host_route == LW_CL_IN_PLACE);
    close_trial(t);
    t = open_counting_trial(LW_CL_IN_PLACE);
    use_program(t, "x * w");
    for (arrangement order = ROW_MAJOR; order <= SCATTERED; order++)
        ck_assert_int_eq(floats_uploaded(t, EXTENTS(50, 30), EXTENTS(30), order), 0);
    ck_assert_int_eq(copying_buffers, 0);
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
    tcase_add_test(staging, a_write_to_a_host_array_reaches_later_stages);
    tcase_add_test(staging, nothing_is_uploaded_twice);
    tcase_add_test(staging, a_device_without_room_gets_a_long_row_once_for_each_pass);
    tcase_add_test(staging, a_driver_that_copies_what_a_buffer_wraps_is_found_out);
    tcase_add_test(staging, a_cpu_device_copies_no_host_array);
    tcase_add_test(staging, a_contiguous_copy_needs_no_kernel);
}
