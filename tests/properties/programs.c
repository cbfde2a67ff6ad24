#include "array/view.h"
#include "properties/generator.h"
#include "properties/naive.h"
#include "properties/properties.h"
#include <inttypes.h>
#include <stdlib.h>

typedef struct subject {
    uint64_t seed;
    generated g;
    int64_t sizes[SYMBOL_COUNT];
    lw_device *cpu; /* makes the separate calls */
    lw_program *on_cpu, *programs[8];
    lw_device *const *devices;
    bool prepares;
} subject;

#define require(s, condition)                                                                             \
    expect(condition, "LANEWISE_TEST_SEED=%" PRIu64 ": %s fails (last error: %s) in\n%.1500s", (s)->seed, \
           #condition, lw_last_error(), (s)->g.text)

static void bind_inputs(const subject *s, const lw_array *arrays, lw_binding *bindings)
{
    for (int i = 0; i < s->g.recipe.input_count; i++)
        bindings[i] = (lw_binding){s->g.input_names[i], arrays[i]};
}

/* ---- One op at a time ---- */

static lw_status compute_op(const subject *s, const node *n, const lw_array *values, const lw_array *result)
{
    uint64_t literal;
    lw_array in[3], out[2] = {*result, *result};
    for (int a = 0; a < n->arg_count; a++) {
        if (n->args[a] == LITERAL) {
            double value = strtod(n->literal, NULL);
            literal = n->literal_type == LW_BOOL ? value != 0 : bits_of(n->literal_type, value);
        }
        in[a] = n->args[a] == LITERAL ? lw_scalar(n->literal_type, &literal) : values[n->args[a]];
    }
    lw_array *unwanted = &out[!n->result];
    *unwanted = new_dense(LW_U8, result->rank, result->shape);
    lw_status status = lw_apply(s->cpu, n->op->info.op, in, (size_t)n->arg_count, out,
                                (size_t)n->op->info.output_count, NULL);
    lw_array_free(unwanted);
    return status;
}

static void compute_iota(unsigned axes, const lw_array *result)
{
    int64_t at[LW_MAX_RANK] = {0}, count = lw_array_count(result), *indices = result->data;
    for (int64_t i = 0; i < count; i++, next_position(result->rank, result->shape, at))
        for (int axis = 0; axis < result->rank; axis++)
            if (axes >> axis & 1)
                indices[i] = indices[i] * result->shape[axis] + at[axis];
}

/* No call computes a gradient, so it is the only output of a run: what it fuses with must not change it. */
static lw_status compute_gradient(const subject *s, int index, const lw_array *values)
{
    char name[16];
    (void)snprintf(name, sizeof name, "v%d", index);
    lw_binding inputs[MOST_INPUTS];
    bind_inputs(s, values, inputs);
    return lw_program_run(s->on_cpu, inputs, (size_t)s->g.recipe.input_count,
                          &(lw_binding){name, values[index]}, 1, NULL);
}

static lw_status compute(const subject *s, int index, lw_array *values)
{
    const node *n = &s->g.nodes[index];
    bool is_rounded = n->kind == CAST || (n->kind == OP && rounds_narrow(n->op, n->type));
    lw_array *result = &values[index], like = sized(n->type, &n->shape, s->sizes);
    *result = new_dense(is_rounded ? n->type : held_type(n->type), like.rank, like.shape);
    switch (n->kind) {
    case OP:
        return compute_op(s, n, values, result);
    case CAST:
        return lw_apply(s->cpu, LW_OP_CAST, &values[n->args[0]], 1, result, 1, NULL);
    case REDUCTION:
        return lw_reduce(s->cpu, n->op->info.op, &values[n->args[0]],
                         n->axes.is_default ? NULL : n->axes.axes, (size_t)n->axes.count, n->axes.keeps,
                         result, NULL);
    case IOTA:
        compute_iota(n->axes.mask, result);
        return LW_OK;
    default:
        return compute_gradient(s, index, values);
    }
}

static lw_status predict_program(const trial *t, const lw_array *inputs, const lw_array *outputs)
{
    const subject *s = t->context;
    lw_array *values = calloc((size_t)s->g.node_count, sizeof *values);
    expect(values, "out of memory");
    memcpy(values, inputs, (size_t)t->input_count * sizeof *values);
    for (int i = t->input_count; i < s->g.node_count; i++)
        require(s, compute(s, i, values) == LW_OK);
    for (int i = 0; i < t->output_count; i++)
        naive_apply(NULL, &values[s->g.outputs[i]], &outputs[i]);
    for (int i = t->input_count; i < s->g.node_count; i++)
        lw_array_free(&values[i]);
    free(values);
    return LW_OK;
}

/* ---- Fused ---- */

static lw_status call_program(const trial *t, lw_device *device, const lw_array *arrays)
{
    const subject *s = t->context;
    int which = 0;
    while (s->devices[which] != device)
        which++;
    size_t input_count = (size_t)t->input_count, output_count = (size_t)t->output_count;
    lw_binding inputs[MOST_INPUTS], outputs[MOST_OUTPUTS];
    bind_inputs(s, arrays, inputs);
    for (size_t i = 0; i < output_count; i++)
        outputs[i] = (lw_binding){s->g.output_names[i], arrays[input_count + i]};
    lw_status status = LW_ERR_UNSUPPORTED;
    if (s->prepares) {
        lw_call *call;
        require(s, lw_program_prepare(s->programs[which], inputs, input_count, outputs, output_count,
                                      &call) == LW_OK);
        status = lw_call_run(call, arrays, input_count, arrays + input_count, output_count, NULL);
        lw_call_release(call);
        if (status != LW_ERR_UNSUPPORTED || !strstr(lw_last_error(), "needs a copy"))
            return status;
    }
    return lw_program_run(s->programs[which], inputs, input_count, outputs, output_count, NULL);
}

static void check_results(const subject *s, const trial *t)
{
    lw_binding inputs[MOST_INPUTS];
    bind_inputs(s, t->arrays, inputs);
    for (int i = 0; i < t->output_count; i++) {
        lw_array result;
        require(s, lw_program_result(s->on_cpu, inputs, (size_t)t->input_count, s->g.output_names[i],
                                     &result) == LW_OK);
        require(s, result.type == s->g.nodes[s->g.outputs[i]].type);
        require(s, lw_same_shape(&result, &t->arrays[t->input_count + i]));
    }
}

static bool fits(const subject *s, int64_t budget)
{
    for (const node *n = s->g.nodes; n < s->g.nodes + s->g.node_count; n++) {
        double count = 1;
        for (int axis = 0; axis < n->shape.rank; axis++)
            count *= (double)s->sizes[n->shape.symbols[axis]];
        if (count > (double)budget)
            return false;
    }
    return true;
}

static void draw_sizes(uint64_t *state, subject *s, int64_t budget)
{
    s->sizes[0] = 1;
    for (int i = 1; i < SYMBOL_COUNT; i++)
        s->sizes[i] = i > 1 && one_in(state, 6) ? s->sizes[i - 1] : draw_extent(state, budget);
    while (!fits(s, budget)) {
        int64_t *size = &s->sizes[1 + random_below(state, SYMBOL_COUNT - 1)];
        *size -= *size > 2 || one_in(state, 8) ? *size / 2 : 0;
    }
    bool empties = one_in(state, 12);
    for (const node *n = s->g.nodes; n < s->g.nodes + s->g.node_count; n++)
        empties &= !(n->op && needs_elements(n->op));
    if (empties)
        s->sizes[1 + random_below(state, SYMBOL_COUNT - 1)] = 0;
}

static void try_program(uint64_t seed, uint64_t *state, const bench *b, recipe r, int64_t most_elements)
{
    subject s = {.seed = seed,
                 .g = generate(state, r),
                 .devices = b->devices[seed % (uint64_t)b->variant_count],
                 .prepares = one_in(state, 4)};
    require(&s, lw_device_open("cpu", &(lw_device_options){.size = sizeof(lw_device_options), .threads = 1},
                               &s.cpu) == LW_OK);
    require(&s, lw_program_compile(s.cpu, s.g.text, &s.on_cpu) == LW_OK);
    for (int i = 0; i < b->device_count; i++)
        require(&s, lw_program_compile(s.devices[i], s.g.text, &s.programs[i]) == LW_OK);
    trial t = {seed,
               s.g.text,
               r.input_count,
               r.output_count,
               .is_tame = r.is_tame,
               .predict = predict_program,
               .call = call_program,
               .context = &s};
    lw_type types[MOST_OUTPUTS];
    for (int i = 0; i < r.output_count; i++)
        types[i] = one_in(state, 5) ? draw_type(state) : s.g.nodes[s.g.outputs[i]].type;
    for (int round = 0; round < b->sizes_per_signature; round++) {
        draw_sizes(state, &s, draw_budget(state, most_elements));
        for (int i = 0; i < r.input_count; i++)
            t.arrays[i] = sized(s.g.nodes[i].type, &s.g.nodes[i].shape, s.sizes);
        for (int i = 0; i < r.output_count; i++)
            t.arrays[r.input_count + i] = sized(types[i], &s.g.nodes[s.g.outputs[i]].shape, s.sizes);
        check_results(&s, &t);
        run_trial(&t, state, s.devices, b->device_count);
    }
    for (int i = 0; i < b->device_count; i++)
        lw_program_release(s.programs[i]);
    lw_program_release(s.on_cpu);
    lw_device_close(s.cpu);
    free_generated(&s.g);
}

void try_short_program(uint64_t seed, void *context)
{
    const bench *b = context;
    uint64_t state = seed;
    recipe r = {.input_count = 1 + random_below(&state, 4)};
    r.op_count = 2 + random_below(&state, one_in(&state, 4) ? 40 : 12);
    r.output_count = 1 + random_below(&state, 2 + r.op_count / 5);
    try_program(seed, &state, b, r, b->most_elements / 2);
}

void try_long_program(uint64_t seed, void *context)
{
    uint64_t state = seed;
    recipe r = {.input_count = one_in(&state, 2) ? 3 : MOST_INPUTS - random_below(&state, 50),
                .is_tame = true};
    r.op_count = 100 + random_below(&state, 200);
    r.output_count = 1 + random_below(&state, MOST_OUTPUTS);
    r.is_elementwise = one_in(&state, 4);
    try_program(seed, &state, context, r, 3000);
}

void try_huge_program(uint64_t seed, void *context)
{
    uint64_t state = seed;
    try_program(seed, &state, context, (recipe){60, 2000, 4, .is_tame = true, .is_elementwise = true}, 2000);
}
