/* How much work a program is scheduled to do. */
#include "compiler/infer.h"
#include "fixture.h"
#include "repeat.h"
#include "runtime/program.h"
#include <stdlib.h>
#include <sys/mman.h>

typedef struct cost {
    int schedules, stages, passes, temporaries, buffers, steps, exps;
} cost;

/* Of one of its schedules. */
static cost cost_of(const lw_program *program)
{
    const lw_schedule *schedule = NULL;
    cost c = {0};
    for (int i = 0; i < LW_PROGRAM_CACHE_SETS * LW_CACHE_WAYS; i++) {
        const lw_schedule *kept = program->schedules[i / LW_CACHE_WAYS].entries[i % LW_CACHE_WAYS].schedule;
        c.schedules += kept != NULL;
        schedule = kept ? kept : schedule;
    }
    ck_assert_ptr_nonnull(schedule);
    c.stages = schedule->stages.count;
    c.temporaries = schedule->temporaries.count;
    c.buffers = schedule->buffer_count;
    LW_EACH (const lw_scheduled_stage, scheduled, schedule->stages) {
        const lw_stage *stage = &scheduled->stage;
        c.passes += stage->pass_count;
        c.steps += stage->step_count;
        for (int s = 0; s < stage->step_count; s++)
            c.exps += stage->steps[s].kind == LW_STEP_OP && stage->steps[s].id == LW_ID_exp;
    }
    return c;
}

/* Runs with x a matrix and w a row, and binds what the last statement assigns. */
static void run_on_matrix(lw_program *program, int64_t rows, int64_t columns)
{
    static float zeros[64], results[4][64];
    lw_binding inputs[] = {{"x", lw_array_2d(LW_F32, zeros, rows, columns)},
                           {"w", lw_array_1d(LW_F32, zeros, columns)}},
               outputs[4];
    size_t input_count = lw_program_input_at(program, 1) ? 2 : 1, count = 0;
    for (const char *name; (name = lw_program_output_at(program, lw_program_last_statement(program) + count));
         count++) {
        outputs[count].name = name;
        assert_ok(lw_program_result(program, inputs, input_count, name, &outputs[count].array));
        outputs[count].array.data = results[count];
    }
    assert_ok(lw_program_run(program, inputs, input_count, outputs, count, NULL));
}

static cost cost_on_matrix(const char *text)
{
    lw_program *program;
    assert_ok(lw_program_compile(cpu, text, &program));
    run_on_matrix(program, 3, 5);
    cost c = cost_of(program);
    lw_program_release(program);
    return c;
}

static const struct {
    const char *text;
    int stages, passes, temporaries, exps;
} fused[] = {
    {"x * w + exp(-x * x)", 1, 1, 0, 1},
    {"exp(x) + exp(x) * exp(x)", 1, 1, 0, 1},
    {"unused = exp(x); x + 1", 1, 1, 0, 0},
    {"a, b = exp(x) + 1, f16(exp(x))", 1, 1, 0, 1},
    {"sqrt(sum((x - w)**2))", 1, 1, 0, 0},
    {"e = exp(x); a, b, c = e, sum(e), max(e)", 1, 1, 0, 1},
    {"e = exp(x - max(x, axis=-1, keepdims=true)); e / sum(e, axis=-1, keepdims=true)", 1, 3, 0, 1},
    {"e = exp(x - max(x, axis=0)); e / sum(e, axis=0)", 1, 3, 0, 1},
    {"h = x + w; h, y = h, h * rsqrt(mean(h * h, axis=-1, keepdims=true) + 1e-5) * w", 1, 2, 0, 0},
    {"d = x - mean(x, axis=-1, keepdims=true); d * rsqrt(mean(d * d, axis=-1, keepdims=true) + 1e-5) * w", 1,
     3, 0, 0},
    {"y = exp(x * w); y, g = y, grad(y, x)", 1, 1, 0, 1},
    {"w - 0.1 * grad((x * w - 1)**2, w)", 1, 1, 0, 0},
    {"sum(max(x, axis=1))", 2, 2, 1, 0},
    {"exp(x).T[::-1, 1:] + 1", 1, 1, 0, 1},
    {"y = x * 2; y[1:] - y[:-1]", 1, 1, 0, 0},
    {"y = exp(x); y[0] + y[1]", 1, 1, 0, 2},
    {"y = exp(x); y[1:] - y[:-1]", 2, 2, 1, 1},
    {"x * exp(w)", 2, 2, 1, 1},
    {"sum(x * exp(x[:, :1]), axis=1)", 1, 1, 0, 1},
    {"exp(x).reshape(-1) + 1", 1, 1, 0, 1},
    {"exp(x).T.reshape(-1) + 1", 2, 2, 1, 1},
    {"exp(x).T.reshape(-1)", 1, 1, 0, 1},
    {"concat([exp(x), x])", 2, 2, 0, 1},
    {"exp(f64(x) @ f64(x).T + 1)", 1, 1, 0, 1},
    {"exp((f64(x) @ f64(x[1:]).T).T) + x[:2, :3]", 1, 1, 0, 1},
    {"(x @ x[1:].T).T.reshape(-1)", 1, 1, 0, 0},
    {"a = stop_gradient(x[:2, :3]); grad(sum(tanh(a @ x)), x)", 2, 2, 1, 0},
    {"x[0] += w", 2, 2, 0, 0},
    {"var(x, axis=1)", 1, 2, 0, 0},
    {"var(x * w)", 1, 2, 0, 0},
    {"std(x, axis=0, ddof=1)", 1, 3, 0, 0},
    {"x / vector_norm(x, axis=1, keepdims=true)", 1, 3, 0, 0},
    {"vector_norm(x, ord=3)", 1, 2, 0, 0},
    {"logsumexp(x, axis=1)", 1, 2, 0, 1},
    {"softmax(x * w, axis=1)", 1, 3, 0, 1},
    {"log_softmax(x, axis=0)", 1, 3, 0, 1},
    {"grad(logsumexp(x, axis=1), x)", 1, 3, 0, 1},
    {"where(uniform(1, x.shape) < 0.9, x, 0)", 1, 1, 0, 0},
    {"mean(exp(x * normal(fold_in(1, 2), x.shape)))", 1, 1, 0, 1},
    {"x + randint(1, x.shape, 0, len(x))", 1, 1, 0, 0},
};

START_TEST(a_program_takes_no_more_passes_than_it_must)
{
    cost c = cost_on_matrix(fused[_i].text);
    ck_assert_msg(c.stages == fused[_i].stages && c.passes == fused[_i].passes &&
                      c.temporaries == fused[_i].temporaries && c.exps == fused[_i].exps,
                  "%s: %d stages, %d passes, %d temporaries, %d exps", fused[_i].text, c.stages, c.passes,
                  c.temporaries, c.exps);
}
END_TEST

START_TEST(new_sizes_reuse_the_schedule)
{
    lw_program *program;
    assert_ok(lw_program_compile(cpu, "x * w / mean(x, axis=-1, keepdims=true)", &program));
    for (int64_t n = 0; n < 25; n++)
        run_on_matrix(program, (n + 1) % 5, (n / 5 + 1) % 5);
    ck_assert_int_eq(cost_of(program).schedules, 1);
    lw_program_release(program);
}
END_TEST

START_TEST(new_keys_and_sizes_of_a_draw_reuse_the_schedule)
{
    lw_program *program;
    assert_ok(lw_program_compile(cpu, "var(normal(key, n) * randint(fold_in(key, n), n, 0, n))", &program));
    for (int64_t n = 2; n < 25; n++) {
        uint64_t key = (uint64_t)n * 0x9e3779b97f4a7c15U;
        assert_ok(lw_program_run(program,
                                 INPUTS({"key", lw_scalar(LW_U64, &key)}, {"n", lw_scalar(LW_I64, &n)}),
                                 INPUTS({"out", lw_scalar(LW_F32, &(float){0})}), NULL));
    }
    ck_assert_int_eq(cost_of(program).schedules, 1);
    lw_program_release(program);
}
END_TEST

static const char *const links[] = {"; x = sin(x) * 1.5 + x", "; x = x - mean(x, axis=-1, keepdims=true)",
                                    "; x = x * rsqrt(mean(x * x, axis=0)) + max(x)",
                                    "; x = x - 0.1 * grad(sum(x * x)**2, x)"};

START_TEST(the_steps_of_a_chain_grow_linearly)
{
    char *shorter = repeat("x = x", links[_i], 100, ""), *longer = repeat("x = x", links[_i], 1000, "");
    ck_assert_int_le(cost_on_matrix(longer).steps, 11 * cost_on_matrix(shorter).steps);
    free(shorter);
    free(longer);
}
END_TEST

static const char *const layers[] = {"; x = sin(x); x = x[::-1] + x + x[:, ::-1]", "; x = tanh(x @ x.T @ x)",
                                     "; x = x / sum(x * x, axis=0) / sum(x * x, axis=1, keepdims=true)"};

START_TEST(temporaries_share_memory_by_lifetime)
{
    char *shorter = repeat("x = x", layers[_i], 20, ""), *longer = repeat("x = x", layers[_i], 200, "");
    ck_assert_int_gt(cost_on_matrix(longer).temporaries, 100);
    ck_assert_int_eq(cost_on_matrix(longer).buffers, cost_on_matrix(shorter).buffers);
    free(shorter);
    free(longer);
}
END_TEST

START_TEST(ever_new_signatures_leave_a_bounded_number_of_schedules)
{
    static float x = 2, y;
    lw_program *program;
    assert_ok(lw_program_compile(cpu, "sum(squeeze(x))", &program));
    for (int ones = 0; ones < 256; ones++) {
        lw_array input = {.data = &x, .type = LW_F32, .rank = LW_MAX_RANK};
        for (int axis = 0; axis < LW_MAX_RANK; axis++)
            input.shape[axis] = ones >> axis & 1 ? 1 : 2;
        assert_ok(
            lw_program_run(program, INPUTS({"x", input}), INPUTS({"out", lw_scalar(LW_F32, &y)}), NULL));
        ck_assert(y == 2.0f * (float)lw_array_count(&input));
    }
    ck_assert_int_eq(cost_of(program).schedules, LW_CACHE_WAYS);
    lw_program_release(program);
}
END_TEST

/* The compiler's own count of its work, for the gradients by each of a chain's weights. */
static int64_t work_for_gradients(int count)
{
    enum { MOST = 2000 };
    char *loss = repeat("y = 1", "; y = tanh(y * w%1$d)", count, ""),
         *text = repeat(loss, "; g%1$d = grad(sum(y), w%1$d)", count, "");
    static const lw_array *inputs[MOST];
    static int nodes[MOST], values[MOST];
    lw_program *program;
    assert_ok(lw_program_compile(cpu, text, &program));
    lw_array weight = lw_array_1d(LW_F32, NULL, 3);
    for (int i = 0; i < count; i++) {
        inputs[i] = &weight;
        nodes[i] = lw_listed_name(&program->graph, &program->graph.outputs, i + 1)->node;
    }
    lw_request request = {&program->graph, inputs, .output_nodes = nodes, .input_count = count,
                          .output_count = count};
    lw_target target = lw_target_of(cpu);
    lw_typed typed;
    assert_ok(lw_typed_start(&typed, &request, &target));
    lw_infer_outputs(&typed, values);
    assert_ok(typed.status);
    lw_typed_free(&typed);
    lw_program_release(program);
    free(loss);
    free(text);
    return typed.work;
}

START_TEST(gradients_by_many_inputs_share_one_backward_pass)
{
    ck_assert_int_le(work_for_gradients(2000), 11 * work_for_gradients(200));
}
END_TEST

/* All but the row is unmapped. */
START_TEST(writing_a_row_in_place_touches_only_that_row)
{
    enum { ROWS = 1000, COLUMNS = 1 << 14 };
    float(*k)[COLUMNS] = mmap(NULL, ROWS * sizeof *k, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ck_assert_int_eq(mprotect(k[499], 2 * sizeof *k, PROT_READ | PROT_WRITE), 0);
    k[499][7] = 5;
    k[500][7] = 3;
    static float y[COLUMNS];
    lw_binding cache = {"k", lw_array_2d(LW_F32, k, ROWS, COLUMNS)};
    lw_program *program;
    assert_ok(lw_program_compile(
        cpu, "old = k[at]; k[at] = k[at - 1] * 2; k[at:at + 1] += 1; y = k[at] - old", &program));
    assert_ok(lw_program_run(program, INPUTS(cache, {"at", lw_scalar(LW_I32, &(int32_t){500})}),
                             INPUTS(cache, {"y", lw_array_1d(LW_F32, y, COLUMNS)}), NULL));
    ck_assert(k[500][7] == 11 && y[7] == 8);
    lw_program_release(program);
    munmap(k, ROWS * sizeof *k);
}
END_TEST

START_TEST(a_chain_far_deeper_than_the_stack_runs_and_differentiates)
{
    char *sum = repeat("x", "+x", 90000, ""),
         *gradient = repeat("y = x", "; y = y + x", 20000, "; grad(y, x)");
    assert_gives(cpu, sum, INPUTS(F32S("x", 1, 2)), "f32 (2,) 90001 180002");
    assert_gives(cpu, gradient, INPUTS(F32S("x", 1, 2)), "f32 (2,) 20001 20001");
    free(sum);
    free(gradient);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("fusion");
    TCase *tests = add_case_on_cpu(suite, "fusion");
    tcase_add_loop_test(tests, a_program_takes_no_more_passes_than_it_must, 0, LENGTH(fused));
    tcase_add_test(tests, new_sizes_reuse_the_schedule);
    tcase_add_test(tests, new_keys_and_sizes_of_a_draw_reuse_the_schedule);
    tcase_add_loop_test(tests, the_steps_of_a_chain_grow_linearly, 0, LENGTH(links));
    tcase_add_test(tests, a_chain_far_deeper_than_the_stack_runs_and_differentiates);
    tcase_add_loop_test(tests, temporaries_share_memory_by_lifetime, 0, LENGTH(layers));
    tcase_add_test(tests, ever_new_signatures_leave_a_bounded_number_of_schedules);
    tcase_add_test(tests, gradients_by_many_inputs_share_one_backward_pass);
    tcase_add_test(tests, writing_a_row_in_place_touches_only_that_row);
    return suite;
}
