/* Each of the executor's paths against level 1. */
#include "cpu/arrays.h"
#include "support/random.h"
#include <stdio.h>
#include <stdlib.h>

static lw_array transposed(lw_type type, const void *data, int64_t rows, int64_t columns)
{
    lw_array view = lw_array_2d(type, data, columns, rows);
    assert_ok(lw_array_permute(&view, NULL, &view));
    return view;
}

START_TEST(transposes_of_every_size_are_exact_and_in_bounds)
{
    static const lw_type types[] = {LW_U8, LW_U16, LW_U32, LW_U64};
    static const size_t sides[] = {2, 3, 16, 17, 67, 300};
    lw_type type = types[_i];
    lw_device *device = open_test_cpu("cpu", 2);
    guarded from = guarded_alloc((size_t)300 * 300 * 8), to = guarded_alloc((size_t)300 * 300 * 8);
    for (size_t k = 0; k < COUNT(sides) * COUNT(sides); k++) {
        size_t rows = sides[k / COUNT(sides)], columns = sides[k % COUNT(sides)], n = rows * columns;
        void *x = against_guard(from, n * lw_size_of(type), k % 2),
             *y = against_guard(to, n * lw_size_of(type), k % 2);
        fill_ordinary(type, n, x, k);
        lw_array in = transposed(type, x, (int64_t)rows, (int64_t)columns);
        lw_array out = lw_array_2d(type, y, (int64_t)rows, (int64_t)columns);
        assert_ok(lw_apply(device, LW_OP_CAST, &in, 1, &out, 1, NULL));
        for (size_t i = 0; i < n; i++)
            expect(get_element(type, y, i) == get_element(type, x, i % columns * rows + i / columns),
                   "element %zu of %zu x %zu", i, rows, columns);
    }
    guarded_free(from);
    guarded_free(to);
    lw_device_close(device);
}
END_TEST

/* Rows and columns on each side, and one part alone. The guard is right before the arrays, or right after. */
START_TEST(complex_parts_are_moved_exactly_and_in_bounds)
{
    static const size_t sides[] = {1, 3, 8, 17, 67, 1100};
    const lw_type type = _i % 2 ? LW_C128 : LW_C64, part = _i % 2 ? LW_U64 : LW_U32;
    const size_t most = (size_t)67 * 1100, size = lw_size_of(part);
    lw_device *device = open_test_cpu(cpu_selector_at((size_t)_i / 2), 2);
    guarded from = guarded_alloc(most * 16), to = guarded_alloc(most * 16), alone = guarded_alloc(most * 8);
    lw_program *swap, *pick;
    assert_ok(lw_program_compile(device, "complex(z.imag, z.real)", &swap));
    assert_ok(lw_program_compile(device, "z.imag", &pick));
    for (size_t k = 0; k < 4 * COUNT(sides) * COUNT(sides); k++) {
        size_t rows = sides[k / 4 / COUNT(sides)], columns = sides[k / 4 % COUNT(sides)], n = rows * columns;
        if (n > most)
            continue;
        bool turns_x = k & 1, turns_y = k & 2, at_end = k % 3;
        void *x = against_guard(from, 2 * n * size, at_end), *y = against_guard(to, 2 * n * size, at_end),
             *v = against_guard(alone, n * size, at_end);
        lw_type real = _i % 2 ? LW_F64 : LW_F32;
        fill_ordinary(real, 2 * n, x, k);
        lw_binding z = {"z", (turns_x ? transposed : lw_array_2d)(type, x, (int64_t)rows, (int64_t)columns)},
                   out = {"out",
                          (turns_y ? transposed : lw_array_2d)(type, y, (int64_t)rows, (int64_t)columns)};
        assert_ok(lw_program_run(swap, &z, 1, &out, 1, NULL));
        out.array = lw_array_2d(real, v, (int64_t)rows, (int64_t)columns);
        assert_ok(lw_program_run(pick, &z, 1, &out, 1, NULL));
        for (size_t i = 0; i < n; i++) {
            size_t turned = i % columns * rows + i / columns, a = turns_x ? turned : i,
                   b = turns_y ? turned : i;
            expect(get_element(part, y, 2 * b) == get_element(part, x, 2 * a + 1) &&
                       get_element(part, y, 2 * b + 1) == get_element(part, x, 2 * a) &&
                       get_element(part, v, i) == get_element(part, x, 2 * a + 1),
                   "element %zu of %zu x %zu, layout %zu", i, rows, columns, k % 4);
        }
    }
    lw_program_release(swap);
    lw_program_release(pick);
    guarded_free(from);
    guarded_free(to);
    guarded_free(alone);
    lw_device_close(device);
}
END_TEST

START_TEST(broadcasts_fill_tiles_of_every_shape)
{
    static const int64_t shapes[][3] = {{900, 2, 2}, {7, 300, 3}, {3, 5, 100}, {2, 3, 2500}, {40, 40, 17}};
    const int64_t *shape = shapes[_i];
    size_t n = (size_t)(shape[0] * shape[1] * shape[2]);
    float *a = new_ordinary(LW_F32, n, 1), *b = new_ordinary(LW_F32, n, 2), *y = new_ordinary(LW_F32, n, 3);
    lw_device *device = open_test_cpu("cpu", 2);
    for (int varying = 0; varying < 8; varying++) {
        int64_t small[3];
        for (int axis = 0; axis < 3; axis++)
            small[axis] = varying >> axis & 1 ? shape[axis] : 1;
        lw_array in[2] = {lw_array_nd(LW_F32, a, 3, shape), lw_array_nd(LW_F32, b, 3, small)};
        lw_array out = lw_array_nd(LW_F32, y, 3, shape);
        assert_ok(lw_apply(device, LW_OP_SUBTRACT, in, 2, &out, 1, NULL));
        for (int64_t i = 0; i < (int64_t)n; i++) {
            int64_t first = i / shape[2] / shape[1] % small[0], second = i / shape[2] % small[1];
            expect(y[i] == a[i] - b[(first * small[1] + second) * small[2] + i % small[2]],
                   "element %d, pattern %d", (int)i, varying);
        }
    }
    lw_device_close(device);
    free(a), free(b), free(y);
}
END_TEST

/* Large enough to go around the cache. The two outputs start at different places in a cache line. */
START_TEST(streamed_outputs_are_whole_at_any_alignment)
{
    const size_t n = 4000037;
    guarded memory[2] = {guarded_alloc(4 * n + 4), guarded_alloc(2 * n + 4)};
    float *x = new_ordinary(LW_F32, n, 1), *y = against_guard(memory[0], 4 * n, true),
          *doubled = malloc(4 * n);
    uint16_t *z = (uint16_t *)memory[1].start + 1, *narrowed = malloc(2 * n);
    lw_device *device = open_test_cpu(cpu_selector_at(1) && _i ? cpu_selector_at(1) : "cpu", 1 + 2 * _i);
    lw_binding outputs[] = {{"y", lw_array_1d(LW_F32, y, (int64_t)n)},
                            {"z", lw_array_1d(LW_F16, z, (int64_t)n)}};
    run_program(device, "y = x + x; z = x", &(lw_binding){"x", lw_array_1d(LW_F32, x, (int64_t)n)}, 1,
                outputs, 2);
    lw_add_f32(n, x, x, doubled);
    lw_cast_f32_f16(n, x, narrowed);
    ck_assert(memcmp((void *)y, (void *)doubled, 4 * n) == 0 && memcmp(z, narrowed, 2 * n) == 0);
    ck_assert(y[-1] == 0 && z[-1] == 0 && z[n] == 0);
    lw_device_close(device);
    guarded_free(memory[0]), guarded_free(memory[1]);
    free(x), free(doubled), free(narrowed);
}
END_TEST

START_TEST(outputs_in_place_wait_for_every_read)
{
    enum { N = 300007 };
    float *a = new_ordinary(LW_F32, N, 1), *b = new_ordinary(LW_F32, N, 2), t = 3;
    float *old_a = new_ordinary(LW_F32, N, 1), *old_b = new_ordinary(LW_F32, N, 2);
    lw_binding both[] = {
        {"a", lw_array_1d(LW_F32, a, N)}, {"b", lw_array_1d(LW_F32, b, N)}, {"t", lw_scalar(LW_F32, &t)}};
    lw_device *device = open_test_cpu("cpu", 3);
    run_program(device, "a, b = b, a", both, 2, both, 2);
    run_program(device, "a, b, t = a * t, a - b, t + 1", both, 3, both, 3);
    for (size_t i = 0; i < N; i++)
        expect(a[i] == old_b[i] * 3 && b[i] == old_b[i] - old_a[i], "element %zu", i);
    ck_assert(t == 4);
    lw_device_close(device);
    free(a), free(b), free(old_a), free(old_b);
}
END_TEST

static void softmax(size_t n, float *x)
{
    lw_subtract_scalar_f32(n, x, lw_max_f32(n, x), x);
    lw_exp_f32(n, x, x);
    lw_divide_scalar_f32(n, x, lw_sum_f32(n, x), x);
}

/* Rows that share a tile, that keep exp between passes, that are too long to, and that threads split. */
START_TEST(softmax_in_place_has_the_bits_of_separate_calls)
{
    static const size_t shapes[][2] = {{999, 3}, {301, 10}, {130, 777}, {9, 5003}, {1, 100003}, {3, 300007}};
    size_t rows = shapes[_i][0], length = shapes[_i][1], n = rows * length;
    float *x = new_ordinary(LW_F32, n, 1), *expected = new_ordinary(LW_F32, n, 1), *y = malloc(n * sizeof *y);
    for (size_t row = 0; row < rows; row++)
        softmax(length, expected + row * length);
    for (int k = 0; k < 4; k++) {
        lw_device *device = open_test_cpu("cpu", k % 2 ? 4 : 1);
        lw_binding array = {"x",
                            (k < 2 ? lw_array_2d : transposed)(LW_F32, y, (int64_t)rows, (int64_t)length)};
        size_t row_step = k < 2 ? length : 1, step = k < 2 ? 1 : rows;
        for (size_t i = 0; i < n; i++)
            y[i / length * row_step + i % length * step] = x[i];
        run_program(device,
                    "e = exp(x - max(x, axis=1, keepdims=true)); x = e / sum(e, axis=1, keepdims=true)",
                    &array, 1, &array, 1);
        for (size_t i = 0; i < n; i++)
            expect(y[i / length * row_step + i % length * step] == expected[i], "element %zu, run %d", i, k);
        lw_device_close(device);
    }
    free(x), free(expected), free(y);
}
END_TEST

/* Each statement combines two earlier values, so many are alive at once, and some are used once. */
START_TEST(a_long_program_has_the_bits_of_separate_calls)
{
    enum { STEPS = 1500, N = 700 };
    static void (*const functions[])(size_t, const float *, const float *,
                                     float *) = {lw_add_f32, lw_subtract_f32, lw_multiply_f32, lw_divide_f32};
    static float values[STEPS + 2][N], y[N];
    static char source[STEPS * 48];
    uint64_t seed = (uint64_t)_i;
    fill_ordinary(LW_F32, (size_t)2 * N, values, seed);
    char *end = source;
    for (int i = 2; i < STEPS + 2; i++) {
        int op = random_below(&seed, 4), other = random_below(&seed, i - 1), swap = random_below(&seed, 2);
        other = i % 5 == 4 || i < 5 ? other / 5 * 5 : i / 5 * 5 - 5 + (i < 10);
        int left = swap ? other : i - 1, right = swap ? i - 1 : other;
        end += sprintf(end, i % 5 ? "v%d = v%d %c v%d\n" : "v%d = atan(v%d %c v%d)\n", i, left, "+-*/"[op],
                       right);
        functions[op](N, values[left], values[right], values[i]);
        if (i % 5 == 0)
            lw_atan_f32(N, values[i], values[i]);
    }
    (void)sprintf(end, "v%d", STEPS + 1);
    lw_binding inputs[] = {{"v0", lw_array_1d(LW_F32, values[0], N)},
                           {"v1", lw_array_1d(LW_F32, values[1], N)}};
    lw_device *device = open_test_cpu(cpu_selector_at((size_t)_i) ? cpu_selector_at((size_t)_i) : "cpu", 2);
    run_program(device, source, inputs, 2, &(lw_binding){"out", lw_array_1d(LW_F32, y, N)}, 1);
    assert_same_bytes(y, values[STEPS + 1], sizeof y);
    bool is_finite[N]; /* NaNs would agree whatever went wrong */
    lw_isfinite_f32(N, y, is_finite);
    ck_assert_int_gt(lw_sum_bool(N, is_finite), N / 2);
    lw_device_close(device);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cpu_executor");
    TCase *c = add_case(suite, "executor");
    tcase_add_loop_test(c, transposes_of_every_size_are_exact_and_in_bounds, 0, 4);
    for (int i = 0; cpu_selector_at((size_t)i); i++)
        tcase_add_loop_test(c, complex_parts_are_moved_exactly_and_in_bounds, 2 * i, 2 * i + 2);
    tcase_add_loop_test(c, broadcasts_fill_tiles_of_every_shape, 0, 5);
    tcase_add_loop_test(c, streamed_outputs_are_whole_at_any_alignment, 0, 2);
    tcase_add_test(c, outputs_in_place_wait_for_every_read);
    tcase_add_loop_test(c, softmax_in_place_has_the_bits_of_separate_calls, 0, 6);
    tcase_add_loop_test(c, a_long_program_has_the_bits_of_separate_calls, 0, 3);
    return suite;
}
