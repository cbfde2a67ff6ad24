/* A row reduces to the same bits alone, in a batch or as a column, on any number of threads. */
#include "base/op_table.h"
#include "cpu/arrays.h"
#include "cpu/naive.h"
#include "support/evaluate.h"
#include <stdlib.h>

typedef struct matrix {
    int64_t rows, length;
} matrix;

/* Tiny, short and long rows, in groups that are whole, ragged, and few enough for threads to split rows. */
static const matrix matrices[] = {{3, 0},     {1500, 1}, {2111, 3},   {700, 7},    {300, 16},  {90, 13},
                                  {90, 27},   {67, 37},  {40, 64},    {33, 130},   {1100, 70}, {5, 1024},
                                  {70, 1031}, {3, 4099}, {600, 2100}, {2, 200003}, {1, 600011}};

typedef enum layout { AS_ROWS, AS_COLUMNS, SPACED_AND_REVERSED, LAYOUT_COUNT } layout;

/* The same matrix in memory that ends at a guard. */
static lw_array lay_out(layout how, lw_type type, matrix m, const void *x, guarded memory)
{
    int64_t count = m.rows * m.length, size = (int64_t)lw_size_of(type);
    lw_array view = lw_array_2d(type, memory.end - count * size, m.rows, m.length);
    if (how == AS_COLUMNS) {
        view.strides[0] = 1;
        view.strides[1] = m.rows;
    } else if (how == SPACED_AND_REVERSED) {
        view.data = memory.end - size;
        view.strides[0] = -2 * m.length - 1;
        view.strides[1] = -2;
    }
    for (int64_t i = 0; i < m.rows; i++)
        for (int64_t j = 0; j < m.length; j++)
            put_element(type, (char *)view.data + (i * view.strides[0] + j * view.strides[1]) * size, 0,
                        get_element(type, x, (size_t)(i * m.length + j)));
    return view;
}

static void check_op(lw_device *const *devices, lw_op op, matrix m, const char *x, const lw_array *views)
{
    lw_type type = views[0].type, result = lw_op_output_type(&lw_op_rows[op], type, 0);
    size_t rows = (size_t)m.rows, length = (size_t)m.length, bytes = rows * lw_size_of(result);
    void *expected = malloc(bytes), *got = malloc(bytes);
    for (size_t row = 0; row < rows; row++)
        put_element(result, expected, row,
                    naive_reduce(op, type, length, x + row * length * lw_size_of(type)));
    lw_array out = lw_array_1d(result, got, m.rows);
    for (int d = 0; devices[d]; d++)
        for (layout how = 0; how < LAYOUT_COUNT; how++) {
            memset(got, 0x5a, bytes);
            expect(lw_reduce(devices[d], op, &views[how], (int[]){1}, 1, false, &out, NULL) == LW_OK, "%s",
                   lw_last_error());
            expect(memcmp(got, expected, bytes) == 0, "%s of %zu x %zu %s in layout %d on device %d",
                   lw_op_rows[op].info.name, rows, length, lw_type_name(type), how, d);
        }

    /* One row by itself takes the short route, where it is small. */
    lw_array row = lw_array_1d(type, (void *)x, m.length), total = lw_scalar(result, got);
    for (int by_apply = 0; by_apply < 2 && rows > 0; by_apply++) {
        memset(got, 0x5a, bytes);
        assert_ok(by_apply ? lw_apply(devices[0], op, &row, 1, &total, 1, NULL)
                           : lw_reduce(devices[0], op, &row, NULL, 0, false, &total, NULL));
        expect(memcmp(got, expected, lw_size_of(result)) == 0, "%s of one row of %zu %s",
               lw_op_rows[op].info.name, length, lw_type_name(type));
    }
    free(expected);
    free(got);
}

static void check_matrix(lw_device *const *devices, lw_type type, matrix m, bool awkward)
{
    size_t count = (size_t)(m.rows * m.length), length = (size_t)m.length;
    char *x = new_ordinary(type, count, count);
    for (size_t row = 0; awkward && row < (size_t)m.rows; row++)
        fill_awkward(type, length, x + row * length * lw_size_of(type), row + length, row % 2);
    guarded memory[LAYOUT_COUNT];
    lw_array views[LAYOUT_COUNT];
    for (layout how = 0; how < LAYOUT_COUNT; how++) {
        memory[how] = guarded_alloc((2 * count + (size_t)m.rows) * lw_size_of(type));
        views[how] = lay_out(how, type, m, x, memory[how]);
    }
    for (lw_op op = awkward ? LW_OP_MIN : LW_OP_SUM; op <= (awkward ? LW_OP_IS_ZERO : LW_OP_ARGMAX); op++)
        if (length > 0 || op < LW_OP_MIN || op > LW_OP_ARGMAX)
            check_op(devices, op, m, x, views);
    for (layout how = 0; how < LAYOUT_COUNT; how++)
        guarded_free(memory[how]);
    free(x);
}

START_TEST(every_layout_and_thread_count_follows_the_definition)
{
    static const lw_type types[] = {LW_F32, LW_F64, LW_F16, LW_I8, LW_U8, LW_I16, LW_U16, LW_U32, LW_I64};
    static const int threads[] = {3, 1, 8, 2};
    matrix m = matrices[_i];
    lw_device *devices[COUNT(threads) + 1] = {0};
    for (size_t d = 0; d < COUNT(threads); d++)
        devices[d] = open_test_cpu(cpu_selector_at(d) ? cpu_selector_at(d) : "cpu", threads[d]);
    size_t type_count = m.rows * m.length < 100000 || full_mode() ? COUNT(types) : 1;
    for (size_t t = 0; t < type_count; t++) {
        check_matrix(devices, types[t], m, false);
        check_matrix(devices, types[t], m, true);
    }
    for (size_t d = 0; devices[d]; d++)
        lw_device_close(devices[d]);
}
END_TEST

static void check_terms(lw_device *const *devices, lw_op op, const char *terms, const lw_binding *x)
{
    char *program = formatted("%s(%s, axis=1)", lw_op_rows[op].info.name, terms);
    lw_array stored = evaluate(devices[0], terms, x, 1);
    size_t rows = (size_t)stored.shape[0], length = (size_t)stored.shape[1], size = lw_size_of(stored.type);
    char *expected = malloc(rows * size);
    for (size_t row = 0; row < rows; row++)
        put_element(stored.type, expected, row,
                    naive_reduce(op, stored.type, length, (char *)stored.data + row * length * size));
    for (int d = 0; devices[d]; d++) {
        lw_array got = evaluate(devices[d], program, x, 1);
        expect(memcmp(got.data, expected, rows * size) == 0, "%s of %zu x %zu %s on device %d", program, rows,
               length, lw_type_name(stored.type), d);
        lw_array_free(&got);
    }
    lw_array_free(&stored);
    free(expected);
    free(program);
}

/* Two sums of the same terms share a fold. */
static void check_both_sums(lw_device *device, const lw_binding *x)
{
    lw_binding apart[] = {{"a", evaluate(device, "sum(x - x[:, :1], axis=1)", x, 1)},
                          {"b", evaluate(device, "sum((x - x[:, :1])**2, axis=1)", x, 1)}};
    lw_array expected = evaluate(device, "a - b", apart, 2);
    lw_array got = evaluate(device, "d = x - x[:, :1]; sum(d, axis=1) - sum(d**2, axis=1)", x, 1);
    assert_same_bytes(got.data, expected.data, (size_t)got.shape[0] * lw_size_of(got.type));
    lw_array_free(&apart[0].array);
    lw_array_free(&apart[1].array);
    lw_array_free(&expected);
    lw_array_free(&got);
}

START_TEST(terms_that_a_fold_computes_give_what_stored_ones_do)
{
    static const char *const sizes[] = {"abs(x)", "abs(0.3 * x - max(x, axis=1, keepdims=true))"};
    static const char *const others[] = {"x - 0.1",  "x * x",
                                         "x * -0.0", "(x * x[:, -1:] - x[:, :1])**2",
                                         "0.1 - x",  "(x - mean(x, axis=1, keepdims=true))**2"};
    matrix m = matrices[_i];
    static const int threads[] = {3, 1, 2, 1};
    lw_device *devices[COUNT(threads) + 1] = {0};
    for (size_t d = 0; d < COUNT(threads); d++)
        devices[d] = open_test_cpu(cpu_selector_at(d) ? cpu_selector_at(d) : "cpu", threads[d]);
    size_t count = (size_t)(m.rows * m.length), length = (size_t)m.length;
    for (int variant = 0; variant < (count < 100000 || full_mode() ? 4 : 1); variant++) {
        lw_type type = variant % 2 ? LW_F64 : LW_F32;
        char *values = new_ordinary(type, count, count);
        for (size_t row = 0; variant >= 2 && row < (size_t)m.rows; row++)
            fill_awkward(type, length, values + row * length * lw_size_of(type), row + length, row % 2);
        guarded memory = guarded_alloc(count * lw_size_of(type));
        lw_binding x = {"x", lay_out(AS_ROWS, type, m, values, memory)};
        for (size_t i = 0; i < COUNT(sizes); i++) {
            check_terms(devices, LW_OP_MAX, sizes[i], &x);
            check_terms(devices, LW_OP_SUM, sizes[i], &x);
        }
        for (size_t i = 0; i < COUNT(others); i++)
            check_terms(devices, LW_OP_SUM, others[i], &x);
        for (int d = 0; devices[d]; d++)
            check_both_sums(devices[d], &x);
        guarded_free(memory);
        free(values);
    }
    for (size_t d = 0; devices[d]; d++)
        lw_device_close(devices[d]);
}
END_TEST

START_TEST(blocks_run_on_through_reduced_axes_that_do_not_merge)
{
    enum { A = 37, KEPT = 5, B = 101 };
    float *x = new_ordinary(LW_F32, (size_t)A * KEPT * B, 1), row[A * B], sums[KEPT];
    lw_device *device = open_test_cpu("cpu", 2);
    lw_array in = lw_array_nd(LW_F32, x, 3, (int64_t[]){A, KEPT, B}), out = lw_array_1d(LW_F32, sums, KEPT);
    assert_ok(lw_reduce(device, LW_OP_SUM, &in, (int[]){0, 2}, 2, false, &out, NULL));
    for (size_t k = 0; k < KEPT; k++) {
        for (size_t a = 0; a < A; a++)
            memcpy(row + a * B, x + (a * KEPT + k) * B, B * sizeof *x);
        ck_assert_uint_eq(get_element(LW_F32, sums, k), naive_reduce(LW_OP_SUM, LW_F32, COUNT(row), row));
    }
    lw_device_close(device);
    free(x);
}
END_TEST

START_TEST(a_whole_transpose_reduces_in_the_order_of_its_own_rows)
{
    static const matrix shapes[] = {{3, 5000}, {700, 301}, {5000, 3}, {130, 2048}, {2, 40000}};
    static const lw_op ops[] = {LW_OP_SUM, LW_OP_MAX, LW_OP_ARGMIN};
    matrix m = shapes[_i / 2];
    lw_type type = _i % 2 ? LW_F64 : LW_F32;
    size_t count = (size_t)(m.rows * m.length);
    void *x = new_ordinary(type, count, count);
    guarded memory = guarded_alloc(count * lw_size_of(type));
    lw_array in = lay_out(AS_COLUMNS, type, m, x, memory);
    lw_device *device = open_test_cpu("cpu", 1 + _i % 3);
    for (const lw_op *op = ops; op < ops + COUNT(ops); op++) {
        uint64_t got = 0;
        lw_array out = lw_scalar(lw_op_output_type(&lw_op_rows[*op], type, 0), &got);
        assert_ok(lw_reduce(device, *op, &in, NULL, 0, false, &out, NULL));
        ck_assert_uint_eq(got, naive_reduce(*op, type, count, x));
    }
    lw_device_close(device);
    guarded_free(memory);
    free(x);
}
END_TEST

/* Most of the array is not mapped. */
START_TEST(is_zero_stops_soon_after_a_value_that_is_not)
{
    guarded memory = guarded_alloc(1 << 16);
    memory.start[9] = 1;
    lw_device *device = open_test_cpu("cpu", _i);
    bool is_zero = true;
    lw_array in = lw_array_1d(LW_F32, memory.start, 1 << 24), out = lw_scalar(LW_BOOL, &is_zero);
    assert_ok(lw_apply(device, LW_OP_IS_ZERO, &in, 1, &out, 1, NULL));
    ck_assert(!is_zero);
    lw_device_close(device);
    guarded_free(memory);
}
END_TEST

START_TEST(counts_go_beyond_32_bits)
{
    uint64_t one = 1, sum = 0;
    lw_device *device = open_test_cpu("cpu", 0);
    lw_array in = lw_array_1d(LW_U64, &one, 4294967301), out = lw_scalar(LW_U64, &sum);
    in.strides[0] = 0;
    assert_ok(lw_apply(device, LW_OP_SUM, &in, 1, &out, 1, NULL));
    ck_assert_uint_eq(sum, 4294967301);
    lw_device_close(device);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cpu_reductions");
    TCase *c = add_case(suite, "reductions");
    tcase_add_loop_test(c, every_layout_and_thread_count_follows_the_definition, 0, COUNT(matrices));
    tcase_add_loop_test(c, terms_that_a_fold_computes_give_what_stored_ones_do, 1, COUNT(matrices));
    tcase_add_test(c, blocks_run_on_through_reduced_axes_that_do_not_merge);
    tcase_add_loop_test(c, a_whole_transpose_reduces_in_the_order_of_its_own_rows, 0, 10);
    tcase_add_loop_test(c, is_zero_stops_soon_after_a_value_that_is_not, 1, 3);
    tcase_add_test(c, counts_go_beyond_32_bits);
    return suite;
}
