/* Awkward views: overlapping, reversed, offset, broadcast and empty. */
#include "edge_cases/edge_cases.h"

#define assert_floats(array, ...) assert_same_bytes(array, ((float[]){__VA_ARGS__}), sizeof(array))

static lw_array slice(lw_array array, int64_t start, int64_t stop, int64_t step)
{
    assert_ok(lw_array_slice(&array, 0, start, stop, step, &array));
    return array;
}

BACKEND_TEST(inputs_are_read_before_outputs_are_written)
{
    float b[] = {10, 20, 30};
    lw_binding bound[] = {{"b", lw_array_1d(LW_F32, b, 3)}, F32S("a", 1, 2, 3)};
    lw_program *program;
    assert_ok(lw_program_compile(device, "b = a*3 + a - b", &program));
    assert_ok(lw_program_run(program, bound, 2, bound, 1, NULL));
    assert_floats(b, -6, -12, -18);
    lw_program_release(program);

    float buffer[] = {5, 1, 4, 2, 3};
    lw_array whole = lw_array_1d(LW_F32, buffer, 5), later = slice(whole, 1, 5, 1);
    lw_array inputs[] = {slice(whole, 0, 4, 1), lw_scalar(LW_F32, &(float){0})};
    assert_ok(lw_apply(device, LW_OP_MAXIMUM, inputs, 2, &later, 1, NULL));
    assert_floats(buffer, 5, 5, 1, 4, 2);
}

BACKEND_TEST(a_reduction_sees_only_its_view)
{
    lw_array forward = VECTOR("x", LW_I64, int64_t, 3, 9, 6, 7).array;
    assert_gives(device, "min(x)", INPUTS({"x", slice(forward, INT64_MAX, INT64_MIN, -1)}), "i64 () 3");
    lw_array corners = lw_array_2d(LW_F32, (float[]){1, 99, 2, 7, 99, 3}, 2, 2);
    corners.strides[0] = 3;
    corners.strides[1] = 2;
    assert_gives(device, "argmax(x)", INPUTS({"x", corners}), "i64 () 2");
}

BACKEND_TEST(each_operand_has_its_own_offset_and_broadcast)
{
    lw_array a = F32S("a", 0, 0, 2, 3).array, b = F32S("b", 9, 5, 7, 9).array;
    assert_gives(device, "a * b", INPUTS({"a", slice(a, 2, 4, 1)}, {"b", slice(b, 1, 3, 1)}),
                 "f32 (2,) 10 21");
    a = lw_array_nd(LW_F32, (float[]){1, 1, 1, 1, 1, 1, 1, 1}, 3, (int64_t[]){2, 2, 2});
    b = lw_array_nd(LW_F32, (float[]){1, 2, 3, 4}, 3, (int64_t[]){2, 1, 2});
    assert_gives(device, "a * b", INPUTS({"a", a}, {"b", b}), "f32 (2, 2, 2) 1 2 1 2 3 4 3 4");
}

BACKEND_TEST(no_elements_are_no_error)
{
    float y[2] = {5, 5};
    lw_array none = lw_array_1d(LW_I32, NULL, 0), inputs[] = {none, none, none};
    lw_array outputs[] = {lw_array_1d(LW_F32, y, 0), lw_array_1d(LW_F32, y + 1, 0)};
    bool builds_kernels = info_of(device).memory != LW_MEMORY_HOST;
    const lw_op_info *op;
    for (size_t i = 0; (op = lw_op_at(i)) && (i == 0 || !builds_kernels || full_mode()); i++)
        if (!op->is_reduction)
            assert_ok(lw_apply(device, op->op, inputs, (size_t)op->input_count, outputs,
                               (size_t)op->output_count, NULL));
    assert_floats(y, 5, 5);

    lw_array total = lw_scalar(LW_F32, y);
    none.type = LW_F32;
    assert_ok(lw_apply(device, LW_OP_SUM, &none, 1, &total, 1, NULL));
    assert_floats(y, 0, 5);
}

void add_layout_tests(TCase *test_case)
{
    add_backend_test(test_case, inputs_are_read_before_outputs_are_written);
    add_backend_test(test_case, a_reduction_sees_only_its_view);
    add_backend_test(test_case, each_operand_has_its_own_offset_and_broadcast);
    add_backend_test(test_case, no_elements_are_no_error);
}
