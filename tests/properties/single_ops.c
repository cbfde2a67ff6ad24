#include "properties/naive.h"
#include "properties/properties.h"
#include <stdio.h>

typedef struct signature {
    const lw_op_row *op; /* null for a cast */
    int rank;
    unsigned stretched[3]; /* the axes along which each input has one element, or none at all */
    axis_choice axes;
} signature;

static int draw_rank(uint64_t *state) { return random_below(state, one_in(state, 3) ? LW_MAX_RANK + 1 : 4); }

/* The extents share out the budget. A large one is spent, to reach the thresholds that it is there for. */
static void draw_shape(uint64_t *state, int rank, int64_t budget, int64_t *shape)
{
    int order[LW_MAX_RANK];
    random_order(state, rank, order);
    int64_t left = budget;
    for (int i = 0; i < rank; i++) {
        int64_t extent = draw_extent(state, rank - i > 3 && left > 3 ? 3 : left);
        if (i == rank - 1 && budget > 10000)
            extent = left - random_below(state, (int)(left + 1) / 2);
        shape[order[i]] = extent;
        left /= extent;
    }
    if (rank > 0 && one_in(state, 25))
        shape[order[0]] = 0;
}

static lw_type draw_output_type(uint64_t *state, lw_type natural)
{
    return !natural || natural == UNTYPED || one_in(state, 3) ? draw_type(state) : natural;
}

/* ---- Elementwise ops and casts ---- */

static lw_status predict_map(const trial *t, const lw_array *inputs, const lw_array *outputs)
{
    const lw_op_row *op = ((const signature *)t->context)->op;
    lw_type types[3] = {0};
    for (int i = 0; i < t->input_count; i++)
        types[i] = inputs[i].type;
    if (op && !computing_type(op, types))
        return LW_ERR_TYPE;
    naive_apply(op, inputs, outputs);
    return LW_OK;
}

static lw_status call_map(const trial *t, lw_device *device, const lw_array *arrays)
{
    const lw_op_row *op = ((const signature *)t->context)->op;
    return lw_apply(device, op ? (lw_op)op->info.op : LW_OP_CAST, arrays, (size_t)t->input_count,
                    arrays + t->input_count, (size_t)t->output_count, NULL);
}

/* Now and then these are types that the op must refuse. */
static void draw_map_types(uint64_t *state, const lw_op_row *op, trial *t)
{
    lw_type types[3] = {0}, type;
    bool mixes = one_in(state, 2);
    do {
        for (int i = 0; i < t->input_count; i++)
            types[i] = i == 0 || mixes || !is_promoted(op, i) ? draw_type(state) : types[0];
        type = op ? computing_type(op, types) : types[0];
    } while (!type && !one_in(state, 8));
    for (int i = 0; i < t->input_count; i++) /* only the narrow type itself has a loop to compare with */
        t->arrays[i].type = op && rounds_narrow(op, type) && lw_size_of(types[i]) > 1 ? type : types[i];
    for (int i = 0; i < t->output_count; i++)
        t->arrays[t->input_count + i].type =
            draw_output_type(state, op && type ? result_type(op, type, i) : 0);
}

static void shape_map(uint64_t *state, const signature *s, int64_t budget, trial *t)
{
    int64_t shape[LW_MAX_RANK] = {0}, result[LW_MAX_RANK];
    draw_shape(state, s->rank, budget, shape);
    for (int axis = 0; axis < s->rank; axis++)
        result[axis] = 1;
    for (int i = 0; i < t->input_count; i++) {
        lw_array *input = &t->arrays[i];
        for (int own = 0, axis = s->rank - input->rank; axis < s->rank; own++, axis++)
            input->shape[own] = s->stretched[i] >> axis & 1 ? 1 : (result[axis] = shape[axis]);
    }
    for (int i = t->input_count; i < t->input_count + t->output_count; i++)
        t->arrays[i] = lw_array_nd(t->arrays[i].type, NULL, s->rank, result);
}

void try_map(uint64_t seed, void *context)
{
    const bench *b = context;
    uint64_t state = seed;
    signature s = {.rank = draw_rank(&state)};
    for (bool casts = one_in(&state, 6); !casts && (!s.op || s.op->info.is_reduction);)
        s.op = lw_public_op(random_below(&state, LW_OP_CAST));
    trial t = {.seed = seed,
               .title = s.op ? s.op->info.name : "cast",
               .input_count = s.op ? s.op->info.input_count : 1,
               .output_count = s.op ? s.op->info.output_count : 1,
               .predict = predict_map,
               .call = call_map,
               .context = &s};
    draw_map_types(&state, s.op, &t);
    for (int i = 0, fullest = random_below(&state, t.input_count); i < t.input_count; i++) {
        t.arrays[i].rank = i == fullest || one_in(&state, 2) ? s.rank : random_below(&state, s.rank + 1);
        s.stretched[i] = t.input_count > 1 && one_in(&state, 3) ? (unsigned)random_bits(&state) : 0;
    }
    for (int round = 0; round < b->sizes_per_signature; round++) {
        shape_map(&state, &s, draw_budget(&state, b->most_elements), &t);
        run_trial(&t, &state, b->devices[seed % (uint64_t)b->variant_count], b->device_count);
    }
}

/* ---- Reductions ---- */

static lw_status predict_reduction(const trial *t, const lw_array *input, const lw_array *output)
{
    const signature *s = t->context;
    for (int axis = 0; axis < input->rank; axis++)
        if (needs_elements(s->op) && s->axes.mask >> axis & 1 && input->shape[axis] == 0)
            return LW_ERR_SHAPE;
    naive_reduce(s->op, input, s->axes.mask, output);
    return LW_OK;
}

static lw_status call_reduction(const trial *t, lw_device *device, const lw_array *arrays)
{
    const signature *s = t->context;
    if (s->axes.is_default && !s->axes.keeps)
        return call_map(t, device, arrays);
    return lw_reduce(device, s->op->info.op, arrays, s->axes.is_default ? NULL : s->axes.axes,
                     (size_t)s->axes.count, s->axes.keeps, arrays + 1, NULL);
}

void try_reduction(uint64_t seed, void *context)
{
    const bench *b = context;
    uint64_t state = seed;
    int op = one_in(&state, 4) ? LW_OP_SUM : LW_OP_SUM + random_below(&state, LW_OP_IS_ZERO - LW_OP_SUM + 1);
    signature s = {.op = lw_public_op(op), .rank = draw_rank(&state)};
    s.axes = draw_axes(&state, s.rank);
    char title[80];
    (void)snprintf(title, sizeof title, "%s along the axes of mask %#x", s.op->info.name, s.axes.mask);
    trial t = {.seed = seed,
               .title = title,
               .input_count = 1,
               .output_count = 1,
               .predict = predict_reduction,
               .call = call_reduction,
               .context = &s};
    lw_type from = draw_type(&state), to = draw_output_type(&state, result_type(s.op, from, 0));
    for (int round = 0; round < b->sizes_per_signature; round++) {
        int64_t shape[LW_MAX_RANK] = {0}, result[LW_MAX_RANK];
        draw_shape(&state, s.rank, draw_budget(&state, 2 * b->most_elements), shape);
        int rank = 0;
        for (int axis = 0; axis < s.rank; axis++)
            if (!(s.axes.mask >> axis & 1) || s.axes.keeps)
                result[rank++] = s.axes.mask >> axis & 1 ? 1 : shape[axis];
        t.arrays[0] = lw_array_nd(from, NULL, s.rank, shape);
        t.arrays[1] = lw_array_nd(to, NULL, rank, result);
        run_trial(&t, &state, b->devices[seed % (uint64_t)b->variant_count], b->device_count);
    }
}
