/* What compilers for NVIDIA, AMD and Intel make of the GPU shape. Nothing here is run. */
#include "gpu_compile/offline.h"
#include "transforms/cases.h"
#include <regex.h>
#include <stdlib.h>

typedef struct example {
    const char *name, *text;
    lw_type type;
    bool stores_elements;
    bool has_fma; /* of its own */
} example;

static const example examples[] = {
    {"multiply_add", "a * b + c", LW_F32, true, false},
    {"multiply_add_f16", "a * b + c", LW_F16, true, false},
    {"multiply_add_f64", "a * b + c", LW_F64, true, false},
    {"gaussian", "a * b + exp(-c * c)", LW_F32, true, true},
    {"distance", "sum((a - b) ** 2, axis=-1)", LW_F32, false, false},
    {"argmax", "argmax(x, axis=0)", LW_F32, false, false},
    {"softmax", "e = exp(x - max(x, axis=-1, keepdims=true)); e / sum(e, axis=-1, keepdims=true)", LW_F32,
     true, true},
    {"layer_norm",
     "d = x - mean(x, axis=-1, keepdims=true); d * rsqrt(mean(d**2, axis=-1, keepdims=true) + 1e-5) * w + b",
     LW_F32, true, true},
};

static bool matches(const char *code, const char *pattern)
{
    regex_t compiled;
    ck_assert_int_eq(regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB | REG_NEWLINE), 0);
    bool found = regexec(&compiled, code, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

#define assert_has(pattern) ck_assert_msg(matches(code, pattern), "%s lacks %s", kernel->name, pattern)
#define assert_lacks(pattern) ck_assert_msg(!matches(code, pattern), "%s has %s", kernel->name, pattern)

START_TEST(nvidia_code_is_wide_in_registers_and_uncontracted)
{
    if (!has_gpu_compilers())
        return;
    const example *kernel = &examples[_i];
    char *code = compile_program(kernel->name, kernel->text, kernel->type, NVIDIA);
    assert_has("ld\\.global(\\.nc)?\\.(v4\\..32|v2\\..64)");
    if (kernel->stores_elements)
        assert_has("st\\.global\\.(v4\\..32|v2\\..64)");
    assert_lacks("__local_depot");
    /* Without a rounding mode, the assembler is free to fuse these. */
    assert_lacks("\t(add|sub|mul|mad)(\\.ftz)?\\.f(32|64)");
    if (!kernel->has_fma)
        assert_lacks("\tfma\\.");
    free(code);
}
END_TEST

START_TEST(amd_code_is_wide_in_registers_and_uncontracted)
{
    if (!has_gpu_compilers())
        return;
    const example *kernel = &examples[_i];
    char *code = compile_program(kernel->name, kernel->text, kernel->type, AMD);
    assert_has("global_load_dwordx4");
    if (kernel->stores_elements)
        assert_has("global_store_dwordx4");
    assert_has("; ScratchSize: 0$");
    assert_lacks("; ScratchSize: [1-9]");
    assert_lacks("; Occupancy: [12]$"); /* waves that fit beside each other, with these registers */
    assert_lacks("v_fma_mix(lo|hi)_f16");
    /* Maps only: integer division, which a reduction's shell does in 64 bits, is made of
     * such instructions. */
    if (!kernel->has_fma && kernel->stores_elements)
        assert_lacks("v_(fma|fmac|mad|mac)(_mix)?_f(32|64)");
    free(code);
}
END_TEST

START_TEST(intel_code_is_in_registers)
{
    const example *kernel = &examples[_i];
    if (kernel->type == LW_F64 || !has_intels_compiler())
        return;
    char *code = compile_program(kernel->name, kernel->text, kernel->type, INTEL);
    assert_has("name: *lw_stage");
    assert_has("simd_size: *(8|16|32)");
    assert_lacks("per_thread_memory_buffers"); /* for spills and private arrays */
    free(code);
}
END_TEST

/* Each kind of transform in f32, and then in f64. */
START_TEST(transforms_are_in_registers_and_uncontracted)
{
    static const char *const names[] = {"fft", "rfft", "irfft", "fft_f64", "rfft_f64", "irfft_f64"};
    if (!has_gpu_compilers())
        return;
    const example *kernel = &(example){.name = names[_i], .type = _i < 3 ? LW_F32 : LW_F64};
    lw_stage_operand operands[4];
    const lw_stage stage = transform_stage(kernel->type, _i % 3, operands);
    char *code = compile_stage(kernel->name, &stage, NVIDIA);
    assert_has(_i < 3 ? "ld\\.global(\\.nc)?\\.v2\\.f32" : "ld\\.global(\\.nc)?\\.v2\\.f64");
    assert_lacks("__local_depot");
    assert_lacks("\t(add|sub|mul|mad)(\\.ftz)?\\.f(32|64)");
    free(code);
    code = compile_stage(kernel->name, &stage, AMD);
    assert_has("; ScratchSize: 0$");
    assert_lacks("; ScratchSize: [1-9]");
    free(code);
    compile_stage(kernel->name, &stage, LINT_CPU_SHAPE);
    compile_stage(kernel->name, &stage, LINT_GPU_SHAPE);
#ifdef __x86_64__
    if (kernel->type == LW_F64 || !has_intels_compiler())
        return;
    code = compile_stage(kernel->name, &stage, INTEL);
    assert_has("simd_size: *(8|16|32)");
    assert_lacks("per_thread_memory_buffers");
    free(code);
#endif
}
END_TEST

static void add_every_op(lw_step *steps, int *count, lw_lane lane, int argument)
{
    for (int id = 0; id < LW_OP_ID_LIMIT; id++) {
        const lw_op_row *row = &lw_op_rows[id];
        if (row->file && lw_op_takes(row, lw_lane_type(lane)))
            steps[(*count)++] = (lw_step){.kind = LW_STEP_OP,
                                          .id = id,
                                          .level = LW_LEVEL_ELEMENT,
                                          .lane = (uint8_t)lane,
                                          .body_lane = (uint8_t)lane,
                                          .size = 4,
                                          .needed_in = 1,
                                          .arg_count = (uint8_t)row->info.input_count,
                                          .arg = {argument, argument, argument}};
    }
}

/* Among other things, no name of a shell may be an op's. */
START_TEST(the_shells_compile_cleanly_beside_every_op)
{
    if (!has_gpu_compilers())
        return;
    static lw_step steps[2 * LW_OP_ID_LIMIT];
    const lw_stage_operand operands[] = {{LW_ROLE_INPUT, LW_LEVEL_ELEMENT, LW_F32, false}};
    int count = 0;
    steps[count++] = (lw_step){.kind = LW_STEP_LOAD, .level = LW_LEVEL_ELEMENT, .size = 4, .needed_in = 1};
    add_every_op(steps, &count, LW_LANE_F32, 0);
    add_every_op(steps, &count, LW_LANE_I32, 0);
    lw_stage stage = {
        .steps = steps, .step_count = count, .operands = operands, .operand_count = 1, .pass_count = 1};
    compile_stage("every_op", &stage, _i);
    steps[stage.step_count++] =
        (lw_step){.kind = LW_STEP_REDUCE, .id = LW_ID_sum, .level = LW_LEVEL_ROW, .size = 4, .arg_count = 1};
    stage.kind = LW_STAGE_REDUCE;
    compile_stage("every_op_summed", &stage, _i);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("gpu_compile");
    const int count = (int)(sizeof examples / sizeof *examples);
    tcase_add_loop_test(add_case(suite, "nvidia"), nvidia_code_is_wide_in_registers_and_uncontracted, 0,
                        count);
    tcase_add_loop_test(add_case(suite, "amd"), amd_code_is_wide_in_registers_and_uncontracted, 0, count);
#ifdef __x86_64__
    tcase_add_loop_test(add_case(suite, "intel"), intel_code_is_in_registers, 0, count);
#endif
    tcase_add_loop_test(add_case(suite, "lint"), the_shells_compile_cleanly_beside_every_op, LINT_CPU_SHAPE,
                        LINT_WITHOUT_64_BITS + 1);
    tcase_add_loop_test(add_case(suite, "transforms"), transforms_are_in_registers_and_uncontracted,
                        full_mode() ? 0 : 1, full_mode() ? 6 : 2);
    return suite;
}
