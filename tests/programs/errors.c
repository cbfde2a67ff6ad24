/* Wrong programs and wrong bindings are refused with their cause, and limits are refused quickly. */
#include "fixture.h"
#include "repeat.h"
#include "stage/backend.h"
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *text;
    lw_status status;
    const char *message;
} wrong_programs[] = {
    {"", LW_ERR_PROGRAM, "line 1, column 1: expected an expression"},
    {"y = x +\nz = 1", LW_ERR_PROGRAM, "line 1, column 8: expected an expression before the end of the line"},
    {"y = 1\r\nz = sqtr(x)", LW_ERR_PROGRAM,
     "line 2, column 5: unknown function 'sqtr'; did you mean 'sqrt'?"},
    {"arctan3(x, x)", LW_ERR_PROGRAM, "did you mean 'arctan'?"},
    {"double(x)", LW_ERR_PROGRAM, "did you mean 'f64'?"},
    {"ln(x)", LW_ERR_PROGRAM, "did you mean 'log'?"},
    {"x * 10**20", LW_ERR_TYPE, "column 7: pow of these integers does not fit in 64 bits"},
    {"x + (1 << 64)", LW_ERR_TYPE, "does not fit in 64 bits"},
    {"x + (-9223372036854775807 - 2)", LW_ERR_TYPE, "does not fit in 64 bits"},
    {"x + 4294967296**2", LW_ERR_TYPE, "does not fit in 64 bits"},
    {"x + ou", LW_ERR_ARGUMENT, "the nearest known name is 'x'"},
    {"chain(x, x)", LW_ERR_PROGRAM, "unknown function 'chain'"},
    {"(x + 1", LW_ERR_PROGRAM, "column 7: expected ')'"},
    {"x + 1)", LW_ERR_PROGRAM, "column 6: expected an operator"},
    {"2x", LW_ERR_PROGRAM, "2x is not a number"},
    {"0x", LW_ERR_PROGRAM, "0x is not a number"},
    {"1.2.3", LW_ERR_PROGRAM, "1.2.3 is not a number"},
    {"18446744073709551616", LW_ERR_PROGRAM, "does not fit in 64 bits"},
    {"x $ 1", LW_ERR_PROGRAM, "column 3: unexpected character '$'"},
    {"x \xe2\x88\x92 1", LW_ERR_PROGRAM, "byte 0xe2"},
    {"np.tau", LW_ERR_PROGRAM, "np.tau is not a constant"},
    {"x.base", LW_ERR_PROGRAM, "expected T, mT, shape"},
    {"_update(x, (0,), 1)", LW_ERR_PROGRAM, "unknown function '_update'"},
    {"pad(x, 1, mode='mean')", LW_ERR_PROGRAM,
     "expected 'constant', 'edge', 'reflect', 'symmetric' or 'wrap', but found the string 'mean'"},
    {"pad(x, 1, mode='edge)", LW_ERR_PROGRAM, "no closing '"},
    {"pad(x, -1)", LW_ERR_SHAPE, "pad: the size -1 is negative"},
    {"pad(x[:0], 1, mode='edge')", LW_ERR_SHAPE, "empty axis"},
    {"reshape(x)", LW_ERR_PROGRAM, "reshape takes 2 arguments, not 1"},
    {"y = x\nreshape(y, (3, -1))", LW_ERR_SHAPE,
     "line 2, column 1: cannot reshape (2,), which has 2 elements, to (3, -1)"},
    {"reshape(x, (-1, -1))", LW_ERR_SHAPE, "only one size can be -1"},
    {"reshape(x[:0], (0, -1))", LW_ERR_SHAPE, "could be anything"},
    {"reshape(x, (x.size / 2, 2))", LW_ERR_TYPE, "to divide sizes, write //"},
    {"zeros(argmax(x))", LW_ERR_TYPE, "known before the program runs"},
    {"x + zeros((2**40, 2**40, 2))", LW_ERR_SHAPE, "overflows"},
    {"x[2**62 * x.size]", LW_ERR_SHAPE, "overflows i64"},
    {"x[(None,) + (None, None, None, None, None, None, None)]", LW_ERR_UNSUPPORTED,
     "more axes than the limit"},
    {"squeeze(x, 0)", LW_ERR_SHAPE, "axis 0 of shape (2,) is not 1"},
    {"broadcast_to(x, (2, 3))", LW_ERR_SHAPE, "shape (2,) does not broadcast to (2, 3)"},
    {"sliding_window_view(x, 3)", LW_ERR_SHAPE, "a window of 3 is longer than its axis of 2"},
    {"concat([x, x[None]])", LW_ERR_SHAPE, "concat: shapes (2,) and (1, 2) do not fit together"},
    {"concat(x, x)", LW_ERR_TYPE, "needs a list of arrays"},
    {"x[:1] = x", LW_ERR_SHAPE, "a value of shape (2,) cannot be assigned to a part of shape (1,)"},
    {"exp(x)[0] = 1", LW_ERR_PROGRAM, "only a name can be assigned"},
    {"a, b = x.shape", LW_ERR_SHAPE, "2 names are assigned 1 value"},
    {"x + None", LW_ERR_TYPE, "add needs an array or a number, not None"},
    {"x * ([1, 2] * 2)", LW_ERR_TYPE, "a list times an integer"},
    {"x @ [1, 2, 3]", LW_ERR_SHAPE, "matmul: shapes (2,) and (3,) do not fit together"},
    {"x @ 2", LW_ERR_SHAPE, "each needs an axis"},
    {"l = x * x\nx = x + 1\ngrad(l, x)", LW_ERR_PROGRAM,
     "line 3, column 1: grad: 'x' was assigned again on line 2"},
    {"w = x * 2; l = w * w; w = 3; w = w * x; grad(2 * l, w)", LW_ERR_PROGRAM, "'w' was assigned again"},
    {"1 + x[2]", LW_ERR_SHAPE, "line 1, column 6: index 2 is out of range for an axis of 2"},
    {"x[-3]", LW_ERR_SHAPE, "index -3 is out of range for an axis of 2"},
    {"x[::0]", LW_ERR_SHAPE, "column 2: the step of a slice cannot be 0, here along an axis of 2"},
    {"x[0, 0]", LW_ERR_SHAPE, "2 indices are too many for shape (2,)"},
    {"x[..., ...]", LW_ERR_SHAPE, "only one '...'"},
    {"x[]", LW_ERR_PROGRAM, "expected an index"},
    {"x[1", LW_ERR_PROGRAM, "expected ',' or ']'"},
    {"0 < x < 1", LW_ERR_PROGRAM, "column 7: comparisons do not chain"},
    {"x > 0 and x < 1", LW_ERR_PROGRAM, "'and' does not work on arrays"},
    {"exp(x, x)", LW_ERR_PROGRAM, "exp takes 1 argument, not 2"},
    {"max(x, 0)", LW_ERR_PROGRAM, "maximum and minimum"},
    {"exp(x, axis=0)", LW_ERR_PROGRAM, "exp has no keyword 'axis'"},
    {"sum(x, keepdim=true)", LW_ERR_PROGRAM, "it takes axis, keepdims and dtype"},
    {"sum(x, axis=0, axis=0)", LW_ERR_PROGRAM, "given twice"},
    {"sum(x, axis=0.5)", LW_ERR_PROGRAM, "expected an integer axis"},
    {"frexp(x)", LW_ERR_PROGRAM, "two results"},
    {"m, e = frexp(x) + 1", LW_ERR_PROGRAM, "two results"},
    {"a, b = x", LW_ERR_PROGRAM, "2 names are assigned 1 value"},
    {"x; x", LW_ERR_PROGRAM, "only the last statement"},
    {"pi = 3", LW_ERR_PROGRAM, "only a name can be assigned"},
    {"grad(x, x + 1)", LW_ERR_PROGRAM, "must be a name"},
    {"total = x\ntotl + 1", LW_ERR_ARGUMENT,
     "line 2, column 1: the input 'totl' is not bound; the nearest known name is 'total'"},
    {"1", LW_ERR_ARGUMENT, "no input named 'x'"},
    {"y = x\ny & 1", LW_ERR_TYPE, "line 2, column 3: bitwise_and takes integers, not f32"},
    {"(x > 0) + (x > 1)", LW_ERR_TYPE, "add does not take bool"},
    {"u64(x) + i8(x)", LW_ERR_TYPE, "u64 and a signed integer"},
    {"u8(x) + 256", LW_ERR_TYPE, "the literal 256 does not fit in u8"},
    {"maximum(i8(x), 129)", LW_ERR_TYPE, "the literal 129 does not fit in i8"},
    {"ldexp(x, x)", LW_ERR_TYPE, "the exponent must be an integer"},
    {"n = i32(x); grad(n * x, n)", LW_ERR_TYPE, "grad needs a float"},
    {"sum(x, axis=1)", LW_ERR_SHAPE, "sum: axis 1 is out of range for shape (2,)"},
    {"sum(x, axis=(0, -1))", LW_ERR_SHAPE, "repeated"},
};

START_TEST(a_wrong_program_gets_its_place_and_cause)
{
    lw_array result;
    assert_fails(try_evaluate(cpu, wrong_programs[_i].text, INPUTS(F32S("x", 1, 2)), &result),
                 wrong_programs[_i].status, wrong_programs[_i].message);
}
END_TEST

/* A program, words of its hint, and the program after following them. */
static const char *const hints[][3] = {
    {"sqtr(x)", "did you mean 'sqrt'", "sqrt(x)"},
    {"cat([x, x])", "did you mean 'concat'", "concat([x, x])"},
    {"x * 10**20", "such as 10.0", "x * 10.0**20"},
    {"x + 18446744073709551616", "write it as a float", "x + 18446744073709551616.0"},
    {"0 < x < 1", "(a < b) & (b < c)", "(0 < x) & (x < 1)"},
    {"x if x else 1", "where(condition, a, b)", "where(x, x, 1)"},
    {"sum(x, 0)", "write axis=", "sum(x, axis=0)"},
    {"max(x, 0)", "maximum and minimum", "maximum(x, 0)"},
    {"frexp(x) + 1", "a, b = frexp(x)", "a, b = frexp(x); a + 1"},
    {"x; x", "assign this one to a name", "y = x; x"},
    {"x + 1 = 2", "write ==", "x + 1 == 2"},
    {"grad(x, x + 1)", "assign the expression to one", "z = x + 1; grad(z, z)"},
    {"n = i32(x); grad(n * x, n)", "assign a cast of it to a name", "n = f32(i32(x)); grad(n * x, n)"},
    {"l = x * x; x = x + 1; grad(l, x)", "another name", "l = x * x; z = x + 1; grad(l, x)"},
    {"(x > 0) + (x > 1)", "as in i32(x)", "i32(x > 0) + (x > 1)"},
    {"u64(x) + i8(x)", "cast one of them", "i64(u64(x)) + i8(x)"},
    {"u8(x) + 256", "cast the other operand to a wider type", "i16(u8(x)) + 256"},
    {"u8(x) + 256", "or the literal to wrap it", "u8(x) + u8(256)"},
    {"x[x.size / 2]", "write //", "x[x.size // 2]"},
    {"x * ([1, 2] * 2)", "asarray([...])", "x * (asarray([1, 2]) * 2)"},
    {"x + arange(0, 1, 1 / x.size)", "start + step * arange(n)", "x + (0 + 1 / x.size * arange(x.size))"},
    {"sliding_window_view(x[None], 2)", "axis=", "sliding_window_view(x[None], 2, axis=1)"},
    {"concat(x)", "concat([a, b])", "concat([x, x])"},
    {"x @ 2", "write *", "x * 2"},
    {"zeros(2, x)", "f32 or x.dtype", "zeros(2, x.dtype)"},
};

START_TEST(following_a_hint_mends_the_error)
{
    lw_array result;
    ck_assert_int_ne(try_evaluate(cpu, hints[_i][0], INPUTS(F32S("x", 1, 2)), &result), LW_OK);
    ck_assert_msg(strstr(lw_last_error(), hints[_i][1]), "%s: %s", hints[_i][0], lw_last_error());
    result = evaluate(cpu, hints[_i][2], INPUTS(F32S("x", 1, 2)));
    lw_array_free(&result);
}
END_TEST

START_TEST(a_device_without_f64_names_the_cast_that_it_needs)
{
    lw_array result;
    cpu->info.types &= ~(1U << LW_F64);
    assert_fails(try_evaluate(cpu, "y = 1\nmean(x)", INPUTS(I32S("x", 1, 2)), &result), LW_ERR_UNSUPPORTED,
                 "line 2, column 1: a float that is made only from integers and literals is f64");
    assert_fails(try_evaluate(cpu, "x / 3 > 0.5", INPUTS(I32S("x", 1, 2)), &result), LW_ERR_UNSUPPORTED,
                 "write f32(...)");
    assert_gives(cpu, "f32(x / 3) > 0.5", INPUTS(I32S("x", 1, 2)), "bool (2,) 0 1");
}
END_TEST

START_TEST(wrong_bindings_are_refused_before_anything_is_written)
{
    float y[2] = {7, 7};
    lw_binding a = F32S("a", 1, 2), b = F32S("b", 1, 2), out = {"y", lw_array_1d(LW_F32, y, 2)};
    lw_program *p;
    assert_ok(lw_program_compile(cpu, "y = a + b; least = min(b)", &p));
    assert_fails(lw_program_run(p, INPUTS(a), &out, 1, NULL), LW_ERR_ARGUMENT,
                 "column 9: the input 'b' is not bound");
    assert_fails(lw_program_run(p, INPUTS(a, b, a), &out, 1, NULL), LW_ERR_ARGUMENT, "'a' is bound twice");
    assert_fails(lw_program_run(p, INPUTS(a, b, F32S("c", 1)), &out, 1, NULL), LW_ERR_ARGUMENT,
                 "no input named 'c'");
    assert_fails(lw_program_run(p, INPUTS(a, b), INPUTS(out, out), NULL), LW_ERR_ARGUMENT,
                 "'y' is bound twice");
    assert_fails(lw_program_run(p, INPUTS(a, b), INPUTS(out, F32S("laest", 1)), NULL), LW_ERR_ARGUMENT,
                 "did you mean 'least'?");
    assert_fails(lw_program_run(p, INPUTS(a, b), NO_INPUTS, NULL), LW_ERR_ARGUMENT, "no output");
    assert_fails(lw_program_run(p, INPUTS(a, F32S("b", 1, 2, 3)), &out, 1, NULL), LW_ERR_SHAPE,
                 "add: shapes (2,) and (3,) do not broadcast");
    assert_fails(lw_program_run(p, INPUTS(a, b), INPUTS(out, F32S("least", 1)), NULL), LW_ERR_SHAPE,
                 "'least' has shape (1,), but its result has shape ()");
    assert_fails(lw_program_run(p, INPUTS(a, {"b", lw_array_1d(LW_F32, NULL, 2)}), &out, 1, NULL),
                 LW_ERR_ARGUMENT, "input 'b': its data pointer is null");
    assert_fails(lw_program_run(p, INPUTS(a, b), INPUTS(out, {"least", lw_scalar(LW_F32, y + 1)}), NULL),
                 LW_ERR_ARGUMENT, "outputs must be apart");
    assert_fails(lw_program_run(p, INPUTS(a, {"b", lw_array_1d(LW_F32, NULL, 0)}),
                                INPUTS({"least", lw_scalar(LW_F32, y)}), NULL),
                 LW_ERR_SHAPE, "min of no elements");
    ck_assert(y[0] == 7 && y[1] == 7);
    lw_program_release(p);
}
END_TEST

START_TEST(the_value_of_a_named_literal_is_never_code)
{
    lw_program *p;
    assert_fails(lw_program_compile_with(cpu, "k", WITH_LITERAL("k", "1 + 1"), &p), LW_ERR_ARGUMENT,
                 "is not a number");
    assert_fails(lw_program_compile_with(cpu, "k", WITH_LITERAL("k = 2; j", "1"), &p), LW_ERR_ARGUMENT,
                 "cannot be the name");
    assert_fails(lw_program_compile_with(cpu, "k", WITH_LITERAL("j", "1"), &p), LW_ERR_ARGUMENT,
                 "no input named 'j'; did you mean 'k'?");
    ck_assert_ptr_null(p);
}
END_TEST

static const struct {
    const char *start, *middle;
    int count;
    const char *end, *message;
} huge_programs[] = {
    {"", "sin(", 201, "x", "nest deeper than the limit"},
    {"", "(", 500000, "x", "nest deeper than the limit"},
    {"", "-", 500000, "x", "nest deeper than the limit"},
    {"", "exp(", 100000, "x", "nest deeper than the limit"},
    {"", "x ** ", 100000, "x", "nest deeper than the limit"},
    {"x", " ", 1 << 20, "", "longer than the limit"},
    {"x", "+x", 200000, "", "more values than the limit"},
    {"x", "+a%1$d", 4096, "", "more inputs than the limit"},
    {"y = tan(x) * exp(x)", "; y = grad(y * y, x)", 40, "", "gradients expanded"},
};

static void *refuse_huge_program(void *index)
{
    int i = *(int *)index;
    char *text =
        repeat(huge_programs[i].start, huge_programs[i].middle, huge_programs[i].count, huge_programs[i].end);
    lw_array result;
    assert_fails(try_evaluate(cpu, text, INPUTS(F32S("x", 1)), &result), LW_ERR_UNSUPPORTED,
                 huge_programs[i].message);
    free(text);
    return NULL;
}

START_TEST(a_program_beyond_a_limit_is_refused_even_on_a_small_stack)
{
    pthread_attr_t small;
    pthread_t thread;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 512 << 10);
    ck_assert_int_eq(pthread_create(&thread, &small, refuse_huge_program, &_i), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&small);
}
END_TEST

START_TEST(a_program_may_nest_as_deep_as_the_limit)
{
    char *opening = repeat("", "abs(", 200, "x"), *text = repeat(opening, ")", 200, "");
    assert_gives(cpu, text, INPUTS(F32S("x", -2)), "f32 (1,) 2");
    free(opening), free(text);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("program errors");
    TCase *tests = add_case_on_cpu(suite, "errors");
    tcase_add_loop_test(tests, a_wrong_program_gets_its_place_and_cause, 0, LENGTH(wrong_programs));
    tcase_add_loop_test(tests, following_a_hint_mends_the_error, 0, LENGTH(hints));
    tcase_add_test(tests, a_device_without_f64_names_the_cast_that_it_needs);
    tcase_add_test(tests, a_program_may_nest_as_deep_as_the_limit);
    tcase_add_test(tests, wrong_bindings_are_refused_before_anything_is_written);
    tcase_add_test(tests, the_value_of_a_named_literal_is_never_code);
    tcase_add_loop_test(tests, a_program_beyond_a_limit_is_refused_even_on_a_small_stack, 0,
                        LENGTH(huge_programs));
    return suite;
}
