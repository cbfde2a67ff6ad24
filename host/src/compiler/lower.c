/* Turns placed values into stages. The last stage is built first, so that each earlier one knows which of its
 * results are needed. */
#include "compiler/lower.h"
#include "compiler/steps.h"
#include <stdlib.h>

/* Stages recompute what they share, so a program within the limit on values can still need too many steps. */
enum { MAX_STEPS = 4 * LW_MAX_VALUES };

/* A value along a path from the stage's space. */
typedef struct use {
    int value, path, is_loaded;
    int step;
} use;

typedef struct lowering {
    lw_placement *p;
    lw_typed *t;
    lw_schedule *schedule;
    int *temporary_of; /* by storage: its number plus 1 */
    int step_total;
    /* For the stage being built: */
    int stage;
    lw_placed_stage placed;
    lw_steps steps;
    lw_pool uses, pending, operands, sources;
} lowering;

static lw_level level_along(const lowering *l, int path)
{
    unsigned axes = lw_path_axes(lw_path_at(&l->p->paths, path));
    return !axes                                                                    ? LW_LEVEL_UNIFORM
           : l->placed.kind == LW_STAGE_REDUCE && !(axes & l->placed.space.reduced) ? LW_LEVEL_ROW
                                                                                    : LW_LEVEL_ELEMENT;
}

static int add_operand(lowering *l, lw_role role, lw_type type, lw_level level, lw_operand_source source)
{
    lw_typed_keep(l->t, &l->sources, &source);
    return lw_typed_keep(
        l->t, &l->operands,
        &(lw_stage_operand){.role = (uint8_t)role, .level = (uint8_t)level, .type = (uint8_t)type});
}

static void make_indexed(lowering *l, int operand, lw_extent extent, int path)
{
    if (!lw_typed_ok(l->t))
        return;
    LW_ITEMS(lw_stage_operand, l->operands)[operand].is_indexed = true;
    LW_ITEMS(lw_operand_source, l->sources)[operand].indexed_extent = lw_extent_root(l->t, extent);
    LW_ITEMS(lw_operand_source, l->sources)[operand].indexed_path = path;
}

static lw_type type_in_memory(const lowering *l, int index)
{
    const lw_value *value = lw_value_at(l->t, index);
    return value->is_rounded && value->kind != LW_VALUE_NUMBER ? value->type : lw_held_type(value->type);
}

/* Where a stored value is. Asking for it is what makes its stage store it. */
static lw_operand_source memory_of(lowering *l, int value, int path)
{
    lw_operand_source source = lw_source_of(l->p, value, path);
    if (source.kind == LW_FROM_OUTPUT)
        return source;
    int *temporary = &l->temporary_of[l->p->values[value].storage];
    if (!*temporary)
        *temporary =
            1 + lw_typed_keep(l->t, &l->schedule->temporaries,
                              &(lw_temporary){.type = type_in_memory(l, value), .shape = source.shape});
    source.kind = LW_FROM_TEMPORARY;
    source.index = *temporary - 1;
    return source;
}

static int add_input(lowering *l, use leaf, lw_level level)
{
    return add_operand(l, LW_ROLE_INPUT, type_in_memory(l, leaf.value), level,
                       leaf.is_loaded ? memory_of(l, leaf.value, leaf.path)
                                      : lw_source_of(l->p, leaf.value, leaf.path));
}

static int load(lowering *l, use leaf)
{
    lw_level level = level_along(l, leaf.path);
    return lw_steps_load(&l->steps, add_input(l, leaf, level), type_in_memory(l, leaf.value), level);
}

/* Backends compute positions and gather only in steps that vary. */
static lw_level varying_level(const lowering *l, int path)
{
    lw_level level = level_along(l, path);
    return level != LW_LEVEL_UNIFORM           ? level
           : l->placed.kind == LW_STAGE_REDUCE ? LW_LEVEL_ROW
                                               : LW_LEVEL_ELEMENT;
}

static use use_of(lowering *l, lw_edge edge, int path)
{
    return (use){.value = edge.source,
                 .path = lw_path_compose(&l->p->paths, path, edge.path),
                 .is_loaded = edge.is_loaded && l->p->values[edge.source].stage != l->stage};
}

static lw_gather_kind kind_of_gather(const lw_typed *t, const lw_value *gather)
{
    if (gather->id != LW_TAKE_ELEMENTS)
        return (lw_gather_kind)gather->id;
    lw_shape indices = lw_shape_roots(t, lw_shape_of(t, gather->arg[1]));
    for (int axis = 0; axis < indices.rank; axis++)
        if (indices.extent[axis] != LW_ONE &&
            !(gather->axes >> (axis + gather->shape.rank - indices.rank) & 1))
            return LW_TAKE_ELEMENTS;
    return lw_rank_of(t, gather->arg[0]) > 1 ? LW_TAKE_SLICES : LW_TAKE_ELEMENTS;
}

static int gather(lowering *l, use wanted, int sought)
{
    const lw_value *value = lw_value_at(l->t, wanted.value);
    const lw_edge *edges = l->p->values[wanted.value].edges;
    lw_level level = varying_level(l, wanted.path);
    int operand = add_input(l, use_of(l, edges[0], wanted.path), level);
    make_indexed(l, operand, lw_shape_of(l->t, value->arg[0]).extent[value->variant], edges[2].path);
    return lw_steps_gather(&l->steps, kind_of_gather(l->t, value), operand,
                           type_in_memory(l, edges[0].source), level, sought);
}

static int positions(lowering *l, use leaf)
{
    lw_step step = {
        .kind = LW_STEP_INDEX, .lane = LW_LANE_I64, .level = (uint8_t)varying_level(l, leaf.path)};
    if (lw_path_identity(&l->p->paths, leaf.value) == 0)
        return lw_steps_add(&l->steps, (lw_step){.kind = LW_STEP_CONSTANT, .lane = LW_LANE_I64});
    step.id = add_operand(l, LW_ROLE_INDEX, LW_I64, step.level, lw_source_of(l->p, leaf.value, leaf.path));
    return lw_steps_add(&l->steps, step);
}

static int cast(lowering *l, const lw_value *value, int step)
{
    lw_type to = value->type;
    lw_route route = {0};
    lw_route_convert(&route, lw_type_of(l->t, value->arg[0]),
                     value->variant || to == LW_BOOL ? to : lw_held_type(to));
    if (value->variant)
        lw_route_narrow(&route, to);
    return lw_steps_follow(&l->steps, step, &route);
}

/* A gradient ends by adding +0. A product's sum is never -0 and has the canonical NaN, so there that changes
 * nothing, and without it the sums can go straight to the output. */
static bool adds_zero_to_sum(const lowering *l, const lw_value *op, const int *args)
{
    if (op->id != LW_ID_add || l->placed.kind != LW_STAGE_PRODUCT || l->steps.out_of_memory)
        return false;
    const lw_step *sum = LW_ITEMS(lw_step, l->steps.steps) + args[0],
                  *zero = LW_ITEMS(lw_step, l->steps.steps) + args[1];
    return lw_is_float(op->type) && sum->kind == LW_STEP_LOAD && sum->id == 0 &&
           zero->kind == LW_STEP_CONSTANT && zero->bits == 0;
}

static int step_for(lowering *l, use wanted, const int *args)
{
    const lw_value *value = lw_value_at(l->t, wanted.value);
    uint8_t lane = (uint8_t)lw_lane_of(value->type);
    switch (value->kind) {
    case LW_VALUE_CONSTANT:
    case LW_VALUE_EMPTY:
        return lw_steps_add(&l->steps,
                            (lw_step){.kind = LW_STEP_CONSTANT, .lane = lane, .bits = value->bits});
    case LW_VALUE_INPUT:
    case LW_VALUE_NUMBER:
        return load(l, wanted);
    case LW_VALUE_INDEX:
        return positions(l, wanted);
    case LW_VALUE_OP:
        if (adds_zero_to_sum(l, value, args))
            return args[0];
        return lw_steps_op(&l->steps, value->id, value->type_in, args, value->variant);
    case LW_VALUE_GATHER:
        return gather(l, wanted, args[1]);
    case LW_VALUE_CAST:
        return cast(l, value, args[0]);
    case LW_VALUE_REDUCE:
        return lw_steps_add(&l->steps, (lw_step){.kind = LW_STEP_REDUCE,
                                                 .id = value->id,
                                                 .level = LW_LEVEL_ROW,
                                                 .lane = lane,
                                                 .body_lane = (uint8_t)lw_lane_of(value->type_in),
                                                 .arg_count = 1,
                                                 .arg = {args[0]}});
    case LW_VALUE_PRODUCT:
        return lw_steps_load(&l->steps, 0, lw_held_type(value->type), LW_LEVEL_ELEMENT);
    default:
        return args[0];
    }
}

static int find_step(const lowering *l, const use *wanted)
{
    int index = lw_pool_find(&l->uses, wanted);
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an empty pool finds nothing */
    return index < 0 ? -1 : LW_ITEMS(use, l->uses)[index].step;
}

/* The step for a use, or -1 after putting one of its arguments on the pending stack. */
static int try_use(lowering *l, use wanted)
{
    const lw_value *value = lw_value_at(l->t, wanted.value);
    if (wanted.is_loaded)
        return load(l, wanted);
    int args[3] = {0}, count = value->kind == LW_VALUE_PRODUCT ? 0
                               : lw_is_view(value->kind)       ? 1
                                                               : value->arg_count;
    for (int a = value->kind == LW_VALUE_GATHER; a < count; a++) {
        use argument = use_of(l, l->p->values[wanted.value].edges[a],
                              value->kind == LW_VALUE_REDUCE ? l->placed.space.shape.rank : wanted.path);
        args[a] = find_step(l, &argument);
        if (args[a] < 0) {
            lw_typed_keep(l->t, &l->pending, &argument);
            return -1;
        }
    }
    return step_for(l, wanted, args);
}

/* Depth first, on a stack of its own: a chain of values can be far deeper than the thread's stack. */
static int emit(lowering *l, use root)
{
    if (find_step(l, &root) < 0)
        lw_typed_keep(l->t, &l->pending, &root);
    while (l->pending.count > 0 && lw_typed_ok(l->t)) {
        use wanted = LW_ITEMS(use, l->pending)[l->pending.count - 1];
        wanted.step = try_use(l, wanted);
        if (wanted.step >= 0) {
            lw_typed_keep(l->t, &l->uses, &wanted);
            l->pending.count--;
        }
        if (++l->step_total > 2 * MAX_STEPS)
            lw_typed_fail(l->t, LW_ERR_UNSUPPORTED,
                          "the program's passes need more steps than the limit of %d", MAX_STEPS);
    }
    return lw_typed_ok(l->t) ? find_step(l, &root) : 0;
}

static bool is_read(const lowering *l, const lw_operand_source *written)
{
    LW_EACH (const lw_operand_source, source, l->sources)
        if (source->kind == written->kind && source->index == written->index)
            return true;
    return false;
}

static bool is_needed(const lowering *l, int storage)
{
    return l->p->values[storage].is_in_output || l->temporary_of[storage] ||
           lw_is_check(lw_value_at(l->t, storage));
}

static void emit_store(lowering *l, const lw_store *store)
{
    lw_placement *p = l->p;
    if (store->storage >= 0 && !is_needed(l, store->storage))
        return;
    int from_space = store->per_row ? lw_path_to_rows(p, l->stage) : l->placed.space.shape.rank;
    int step = emit(l, use_of(l, store->value, from_space)),
        path = lw_path_compose(&p->paths, from_space, store->path);
    lw_operand_source source = store->storage >= 0
                                   ? memory_of(l, store->storage, path)
                                   : (lw_operand_source){.kind = LW_FROM_OUTPUT,
                                                         .index = store->output,
                                                         .shape = l->schedule->outputs[store->output].shape,
                                                         .path = path};
    lw_type type =
        store->storage >= 0 ? type_in_memory(l, store->storage) : l->schedule->outputs[store->output].type;
    lw_level level = store->per_row && l->placed.kind == LW_STAGE_REDUCE ? LW_LEVEL_ROW : LW_LEVEL_ELEMENT;
    source.in_place = is_read(l, &source);
    if (store->is_fill)
        l->schedule->outputs[source.index].updated_input = lw_value_at(l->t, store->value.source)->id;
    if (lw_typed_ok(l->t))
        lw_steps_store(&l->steps, step, add_operand(l, LW_ROLE_OUTPUT, type, level, source), type, level);
}

/* In the order in which they were placed. */
static void emit_stores(lowering *l)
{
    int stores[LW_MAX_OPERANDS], count = 0;
    for (int next = l->placed.last_store; next >= 0; next = LW_ITEMS(lw_store, l->p->stores)[next].previous)
        stores[count++] = next;
    while (count > 0)
        emit_store(l, &LW_ITEMS(lw_store, l->p->stores)[stores[--count]]);
}

/* The owner's first arguments. */
static void add_arguments(lowering *l, int count)
{
    for (int a = 0; a < count; a++)
        add_input(l, use_of(l, l->p->values[l->placed.owner].edges[a], l->placed.space.shape.rank),
                  LW_LEVEL_ELEMENT);
}

static void add_whole_rows(lowering *l)
{
    const lw_value *value = lw_value_at(l->t, l->placed.owner);
    bool scatters = value->kind == LW_VALUE_SCATTER;
    add_arguments(l, 1 + scatters);
    int path = scatters ? lw_path_beside_axis(&l->p->paths, lw_shape_of(l->t, value->arg[0]), value->shape,
                                              value->variant)
                        : l->placed.space.shape.rank;
    int output =
        add_operand(l, LW_ROLE_OUTPUT, value->type, LW_LEVEL_ELEMENT, memory_of(l, l->placed.owner, path));
    if (scatters)
        make_indexed(l, output, value->id, lw_path_along_axis(&l->p->paths, value->shape, value->variant));
}

/* The stage writes both parts, even if only one is needed. */
static lw_operand_source memory_of_second(lowering *l, int path)
{
    if (l->placed.second)
        return memory_of(l, l->placed.second, path);
    lw_operand_source source = lw_source_of(l->p, l->placed.owner, path);
    source.kind = LW_FROM_TEMPORARY;
    source.index =
        lw_typed_keep(l->t, &l->schedule->temporaries,
                      &(lw_temporary){.type = lw_type_of(l->t, l->placed.owner), .shape = source.shape});
    return source;
}

static void add_transform(lowering *l)
{
    const lw_value *value = lw_value_at(l->t, l->placed.owner);
    int axis = value->variant, path = l->placed.space.shape.rank;
    add_arguments(l, value->arg_count);
    for (int a = 0; a < 2 && a < value->arg_count && value->id == LW_TRANSFORM_TO_REAL; a++)
        make_indexed(l, a, lw_shape_of(l->t, value->arg[a]).extent[axis],
                     l->p->values[l->placed.owner].edges[a + 2].path);
    if (value->id == LW_TRANSFORM_FROM_REAL)
        path = lw_path_beside_axis(&l->p->paths, lw_transform_space(value), value->shape, axis);
    for (int part = 0; part < (value->id == LW_TRANSFORM_TO_REAL ? 1 : 2); part++) {
        int output = add_operand(l, LW_ROLE_OUTPUT, value->type, LW_LEVEL_ELEMENT,
                                 part ? memory_of_second(l, path) : memory_of(l, l->placed.owner, path));
        if (value->id == LW_TRANSFORM_FROM_REAL)
            make_indexed(l, output, value->shape.extent[axis],
                         lw_path_along_axis(&l->p->paths, value->shape, axis));
    }
}

static lw_scheduled_check check_of(const lowering *l)
{
    const lw_value *owner = lw_value_at(l->t, l->placed.owner);
    if (!lw_is_check(owner))
        return (lw_scheduled_check){0};
    const lw_check_origin *origin = LW_ITEMS(lw_check_origin, l->t->checks) +
                                    lw_pool_find(&l->t->checks, &(lw_check_origin){.value = l->placed.owner});
    return (lw_scheduled_check){origin->function, origin->at, lw_extent_root(l->t, (lw_extent)owner->bits),
                                owner->variant == LW_CHECKS_SIGNED};
}

static void keep_stage(lowering *l)
{
    const lw_value *owner = lw_value_at(l->t, l->placed.owner);
    lw_scheduled_stage stage = {
        .stage = {.kind = l->placed.kind,
                  .operands = l->operands.items,
                  .operand_count = l->operands.count,
                  .pass_count = 1,
                  .variant = owner->kind == LW_VALUE_SCAN || owner->kind == LW_VALUE_TRANSFORM
                                 ? owner->id
                                 : owner->arg_count == 3},
        .space = l->placed.space,
        .sources = l->sources.items,
        .check = check_of(l)};
    if (!lw_is_row_kind(l->placed.kind))
        l->t->status = lw_steps_finish(&l->steps, &stage.stage);
    lw_typed_keep(l->t, &l->schedule->stages, &stage);
    if (lw_typed_ok(l->t))
        l->operands.items = l->sources.items = NULL;
    else
        free((void *)stage.stage.steps);
}

static void lower_stage(lowering *l)
{
    l->placed = *lw_stage_at(l->p, l->stage);
    l->steps = lw_steps_new();
    bool is_product = l->placed.kind == LW_STAGE_PRODUCT;
    if (is_product)
        add_operand(l, LW_ROLE_RESULT, lw_held_type(lw_type_of(l->t, l->placed.owner)), LW_LEVEL_ELEMENT,
                    (lw_operand_source){.kind = LW_FROM_STAGE});
    emit_stores(l);
    if (l->operands.count > is_product && is_product)
        add_arguments(l, 2);
    if (lw_is_row_kind(l->placed.kind) &&
        (is_needed(l, l->placed.owner) || (l->placed.second && is_needed(l, l->placed.second))))
        (l->placed.kind == LW_STAGE_TRANSFORM ? add_transform : add_whole_rows)(l);
    if (l->operands.count > is_product && lw_typed_ok(l->t))
        keep_stage(l);
    lw_pool *pools[] = {&l->steps.steps, &l->uses, &l->pending, &l->operands, &l->sources};
    for (size_t i = 0; i < sizeof pools / sizeof(lw_pool *); i++)
        lw_pool_free(pools[i]);
}

void lw_lower(lw_placement *p, lw_schedule *schedule)
{
    lowering l = {.p = p,
                  .t = p->t,
                  .schedule = schedule,
                  .temporary_of = lw_typed_allocate(p->t, (size_t)p->t->values.count, sizeof(int)),
                  .uses = LW_POOL(use, offsetof(use, step)),
                  .pending = LW_POOL(use, 0),
                  .operands = LW_POOL(lw_stage_operand, 0),
                  .sources = LW_POOL(lw_operand_source, 0)};
    schedule->stages = LW_POOL(lw_scheduled_stage, 0);
    schedule->temporaries = LW_POOL(lw_temporary, 0);
    for (l.stage = p->stages.count - 1; l.stage >= 0 && l.temporary_of && lw_typed_ok(l.t); l.stage--)
        lower_stage(&l);
    free(l.temporary_of);
    lw_scheduled_stage *stages = schedule->stages.items;
    for (int early = 0, late = schedule->stages.count - 1; early < late; early++, late--) {
        lw_scheduled_stage swapped = stages[early];
        stages[early] = stages[late];
        stages[late] = swapped;
    }
    if (lw_typed_ok(l.t))
        lw_find_lifetimes(l.t, schedule);
}
