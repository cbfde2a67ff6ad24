#include "compiler/placement.h"
#include <limits.h>
#include <stdlib.h>

enum {
    MAX_GENERATIONS = 3,
    /* A cut moves other work to other stages, where it may repeat in its turn. */
    MAX_ROUNDS = 3,
    FARTHEST_PRODUCT = 256 /* in values; looking further would make compile time quadratic */
};

void lw_cut(lw_placement *p, int value)
{
    lw_placed *placed = &p->values[value];
    if (lw_is_stored(p, value))
        return;
    placed->is_cut = true;
    if (lw_kind_of(p->t, value) == LW_VALUE_RESHAPE) {
        lw_copy_reshape(p, value);
        return;
    }
    int identity = lw_path_identity(&p->paths, value);
    lw_store store = {.value = lw_edge_to(p, value, identity), .storage = value, .path = identity};
    if (lw_is_view(lw_kind_of(p->t, value))) {
        placed->edges[0] = store.value;
        placed->ready = lw_edge_readiness(p, store.value);
    }
    placed->stage = lw_place_store(p, &store, lw_shape_of(p->t, value), 0);
    placed->row_path = store.per_row ? lw_path_inverse(&p->paths, store.path) : LW_NO_PATH;
}

/* A view that repeats its argument, or only reorders it, is never stored in its place. */
static void place_view(lw_placement *p, int index)
{
    const lw_value *view = lw_value_at(p->t, index);
    lw_placed *placed = &p->values[index];
    int arg = view->arg[0], path = lw_path_to_argument(&p->paths, index, arg);
    if (view->kind == LW_VALUE_SLICE || view->kind == LW_VALUE_RESHAPE) {
        placed->edges[0] = lw_edge_to(p, arg, path);
    } else {
        bool ends_at_argument = lw_is_stored(p, arg);
        placed->anchor = ends_at_argument ? arg : p->values[arg].anchor;
        placed->anchor_path =
            ends_at_argument ? path : lw_path_compose(&p->paths, path, p->values[arg].anchor_path);
    }
    if (view->kind == LW_VALUE_RESHAPE && !placed->is_cut && !lw_strides_express(p, index))
        lw_copy_reshape(p, index);
}

static void merge(lw_readiness *all, const lw_readiness *arg)
{
    if (arg->stage > all->stage) {
        *all = (lw_readiness){arg->stage, arg->pass, arg->row_path, .leaves = all->leaves};
    } else if (arg->stage == all->stage) {
        all->pass = arg->pass > all->pass ? arg->pass : all->pass;
        all->row_path = arg->row_path == all->row_path ? all->row_path : LW_NO_PATH;
    }
}

static bool is_in_memory(const lw_placement *p, lw_edge edge)
{
    return edge.is_loaded || lw_kind_of(p->t, edge.source) == LW_VALUE_INPUT;
}

static lw_edge edge_to_memory(lw_placement *p, int value, int path)
{
    if (!is_in_memory(p, lw_edge_to(p, value, path)))
        lw_cut(p, p->values[value].anchor);
    return lw_edge_to(p, value, path);
}

/* Any element of it may be read, so the stage that stores it must be over. */
static lw_readiness reach_table(lw_placement *p, int index)
{
    const lw_value *gather = lw_value_at(p->t, index);
    lw_shape shape = lw_shape_of(p->t, gather->arg[0]);
    lw_edge *edges = p->values[index].edges;
    edges[0] = edge_to_memory(p, gather->arg[0],
                              lw_path_beside_axis(&p->paths, gather->shape, shape, gather->variant));
    edges[2] = lw_edge_to(p, gather->arg[0], lw_path_along_axis(&p->paths, shape, gather->variant));
    return (lw_readiness){
        .stage = p->values[edges[0].source].stage, .row_path = LW_NO_PATH, .leaves = lw_table_leaf(p, index)};
}

static lw_readiness reach_argument(lw_placement *p, int index, int a)
{
    const lw_value *value = lw_value_at(p->t, index);
    if (value->kind == LW_VALUE_GATHER && a == 0)
        return reach_table(p, index);
    lw_edge *edge = &p->values[index].edges[a];
    *edge = lw_edge_to(p, value->arg[a], lw_path_to_argument(&p->paths, index, value->arg[a]));
    return lw_edge_readiness(p, *edge);
}

/* Returns an argument that must be cut first, or -1. */
static int collect_arguments(lw_placement *p, int index)
{
    const lw_value *value = lw_value_at(p->t, index);
    lw_placed *placed = &p->values[index];
    lw_readiness all = {.stage = -1, .row_path = LW_NO_PATH}, args[3];
    int heaviest = 0;
    for (int a = 0; a < value->arg_count; a++) {
        args[a] = reach_argument(p, index, a);
        merge(&all, &args[a]);
        heaviest = args[a].leaves.count > args[heaviest].leaves.count ? a : heaviest;
        if (all.leaves.count >= 0)
            all.leaves = lw_join_leaves(p, all.leaves, args[a].leaves, LW_MAX_VALUE_LEAVES);
    }
    for (int a = 0; a < value->arg_count; a++) {
        int generations = args[a].generations + (args[a].stage < all.stage && !placed->edges[a].is_loaded);
        if (generations > MAX_GENERATIONS)
            return value->arg[a];
        all.generations = generations > all.generations ? generations : all.generations;
    }
    placed->ready = all;
    return all.leaves.count < 0 ? value->arg[heaviest] : -1;
}

static lw_space space_of(const lw_placement *p, lw_shape shape, unsigned reduced)
{
    return (lw_space){lw_varying_axes(p->t, shape), lw_among_varying(p->t, shape, reduced)};
}

static void store_rows(lw_placement *p, int value, int stage)
{
    int identity = lw_path_identity(&p->paths, value);
    p->values[value].stage = stage;
    p->values[value].row_path = identity;
    lw_add_store(
        p, stage,
        (lw_store){.value = {value, identity, true}, .per_row = true, .storage = value, .path = identity});
}

/* A stage that no other work over its space joins. */
static int own_stage(lw_placement *p, int owner, lw_stage_kind kind, lw_space space, lw_leaves leaves)
{
    int stage = lw_new_stage(p, kind, space, leaves);
    if (lw_typed_ok(p->t)) {
        lw_stage_at(p, stage)->is_closed = true;
        lw_stage_at(p, stage)->owner = owner;
    }
    return stage;
}

static void place_reduction(lw_placement *p, int index)
{
    const lw_value *value = lw_value_at(p->t, index);
    lw_placed *placed = &p->values[index];
    placed->edges[0] = lw_edge_to(p, value->arg[0], lw_path_identity(&p->paths, value->arg[0]));
    lw_readiness terms = lw_edge_readiness(p, placed->edges[0]);
    lw_space space = space_of(p, lw_shape_of(p->t, value->arg[0]), value->axes);
    int stage = lw_is_check(value) ? own_stage(p, index, LW_STAGE_REDUCE, space, terms.leaves)
                                   : lw_choose_stage(p, LW_STAGE_REDUCE, space, &terms, index, 0);
    if (lw_is_check(value))
        p->first_output_stage = stage + 1;
    placed->ready.pass = (stage == terms.stage ? terms.pass : 0) + 1;
    store_rows(p, index, stage);
}

static bool is_exact_cast(const lw_typed *t, int index)
{
    const lw_value *cast = lw_value_at(t, index), *from = lw_value_at(t, cast->arg[0]);
    return cast->kind == LW_VALUE_CAST && lw_holds(cast->type, from->type) &&
           (from->is_rounded || !cast->variant || !lw_is_narrow_float(cast->type));
}

/* A factor is read from memory, and widened on the way. */
static lw_edge edge_to_factor(lw_placement *p, int factor, int path)
{
    lw_edge edge = lw_edge_to(p, factor, path);
    while (!edge.is_loaded && is_exact_cast(p->t, edge.source)) {
        int outer = edge.path;
        edge = p->values[edge.source].edges[0];
        edge.path = lw_path_compose(&p->paths, outer, edge.path);
    }
    return is_in_memory(p, edge) ? edge : edge_to_memory(p, factor, path);
}

static void place_product(lw_placement *p, int index)
{
    const lw_value *value = lw_value_at(p->t, index);
    lw_shape shape = lw_section_at(p->t, value->id).shape;
    lw_leaves leaves = lw_single_leaf(p, index, LW_NO_PATH);
    for (int a = 0; a < 2; a++) {
        lw_edge *edge = &p->values[index].edges[a];
        *edge = edge_to_factor(p, value->arg[a],
                               lw_path_broadcasting(&p->paths, shape, lw_shape_of(p->t, value->arg[a])));
        leaves = lw_join_leaves(p, leaves, lw_edge_readiness(p, *edge).leaves, LW_MAX_STAGE_LEAVES);
    }
    store_rows(p, index, own_stage(p, index, LW_STAGE_PRODUCT, space_of(p, shape, value->axes), leaves));
}

/* An output that has an input's name is copied later, once that input has been read. */
static bool goes_to_output(const lw_placement *p, int value)
{
    return p->values[value].output >= 0 && lw_namesake(p->t->request, p->values[value].output) < 0;
}

static void place_rows(lw_placement *p, int index)
{
    static const lw_stage_kind kinds[] = {[LW_VALUE_SCAN] = LW_STAGE_SCAN,
                                          [LW_VALUE_SORT] = LW_STAGE_SORT,
                                          [LW_VALUE_SCATTER] = LW_STAGE_SCATTER};
    const lw_value *value = lw_value_at(p->t, index);
    lw_placed *placed = &p->values[index];
    lw_shape shape = lw_shape_of(p->t, value->arg[0]);
    lw_leaves leaves = {0, 0};
    for (int a = 0; a < value->arg_count && a < 2; a++) {
        int arg = value->arg[a ? value->arg_count - 1 : 0];
        placed->edges[a] =
            edge_to_memory(p, arg, lw_path_broadcasting(&p->paths, shape, lw_shape_of(p->t, arg)));
        leaves =
            lw_join_leaves(p, leaves, lw_edge_readiness(p, placed->edges[a]).leaves, LW_MAX_STAGE_LEAVES);
    }
    placed->stage = own_stage(p, index, kinds[value->kind], space_of(p, shape, 1U << value->variant), leaves);
    placed->is_in_output = goes_to_output(p, index);
}

/* Its space has the whole length, which a spectrum of real values does not. */
static void place_transform(lw_placement *p, int index)
{
    const lw_value *value = lw_value_at(p->t, index);
    lw_placed *placed = &p->values[index];
    lw_shape space = lw_transform_space(value);
    lw_leaves leaves = {0, 0};
    for (int a = 0; a < value->arg_count; a++) {
        lw_shape own = lw_shape_of(p->t, value->arg[a]);
        bool is_indexed = value->id == LW_TRANSFORM_TO_REAL;
        placed->edges[a] =
            edge_to_memory(p, value->arg[a],
                           is_indexed ? lw_path_beside_axis(&p->paths, space, own, value->variant)
                                      : lw_path_broadcasting(&p->paths, space, own));
        if (is_indexed)
            placed->edges[a + 2] =
                lw_edge_to(p, value->arg[a], lw_path_along_axis(&p->paths, own, value->variant));
        leaves =
            lw_join_leaves(p, leaves, lw_edge_readiness(p, placed->edges[a]).leaves, LW_MAX_STAGE_LEAVES);
    }
    placed->stage = own_stage(p, index, LW_STAGE_TRANSFORM, space_of(p, space, 1U << value->variant), leaves);
    placed->is_in_output = goes_to_output(p, index);
}

static void place_second(lw_placement *p, int index)
{
    const lw_placed *first = &p->values[lw_value_at(p->t, index)->arg[0]];
    p->values[index].stage = first->stage;
    p->values[index].is_in_output = goes_to_output(p, index) && !first->precedes_check;
    lw_stage_at(p, first->stage)->second = index;
}

/* Whether a product comes between a value and its last use, which then is in a later stage. */
static bool outlives_a_product(const lw_placement *p, int index)
{
    int end = p->values[index].last_use;
    for (int i = index + 1; end != INT_MAX && i < end && i < index + FARTHEST_PRODUCT; i++)
        if (lw_kind_of(p->t, i) == LW_VALUE_PRODUCT && p->values[i].last_use)
            return true;
    return false;
}

/* A product's stage must store something. That is best the first value that several stages need, such as a
 * residual stream, which each would otherwise make again from more operands. */
static void follow_sums(lw_placement *p, int index)
{
    const lw_value *value = lw_value_at(p->t, index);
    lw_placed *placed = &p->values[index];
    bool is_step = value->kind == LW_VALUE_OP || value->kind == LW_VALUE_CAST;
    placed->carries_sums = value->kind == LW_VALUE_PRODUCT;
    for (int a = 0; (is_step || lw_is_view(value->kind)) && a < lw_needed_arguments(value); a++) {
        const lw_placed *arg = &p->values[value->arg[a]];
        placed->carries_sums |= arg->carries_sums && !arg->is_shared && !arg->is_cut;
    }
    if (!is_step || !placed->carries_sums || !placed->is_shared || !outlives_a_product(p, index))
        return;
    lw_shape shape = lw_varying_axes(p->t, lw_shape_of(p->t, index));
    placed->is_cut |= lw_path_from_rows(p, &placed->ready, &shape) != LW_NO_PATH &&
                      lw_stage_at(p, placed->ready.stage)->kind == LW_STAGE_PRODUCT;
}

static void place_value(lw_placement *p, int index)
{
    lw_value_kind kind = lw_kind_of(p->t, index);
    lw_placed *placed = &p->values[index];
    placed->anchor = index;
    placed->anchor_path = lw_path_identity(&p->paths, index);
    placed->ready = (lw_readiness){.stage = -1, .row_path = LW_NO_PATH};
    if (kind == LW_VALUE_INPUT || kind == LW_VALUE_INDEX || kind == LW_VALUE_NUMBER)
        placed->ready.leaves = lw_single_leaf(p, index, placed->anchor_path);
    else if (kind == LW_VALUE_REDUCE)
        place_reduction(p, index);
    else if (kind == LW_VALUE_PRODUCT)
        place_product(p, index);
    else if (kind == LW_VALUE_TRANSFORM)
        place_transform(p, index);
    else if (kind == LW_VALUE_SECOND)
        place_second(p, index);
    else if (lw_takes_rows(kind))
        place_rows(p, index);
    else if (kind == LW_VALUE_UPDATE)
        lw_place_update(p, index);
    else if (lw_is_view(kind))
        place_view(p, index);
    else
        for (int argument; lw_typed_ok(p->t) && (argument = collect_arguments(p, index)) >= 0;)
            lw_cut(p, p->values[argument].anchor);
    if (lw_typed_ok(p->t))
        follow_sums(p, index);
    if (placed->is_cut && lw_typed_ok(p->t))
        lw_cut(p, index);
}

/* An output that was cut is stored a second time in the same stage, if that has room. */
static bool store_beside_cut(lw_placement *p, lw_store store, int earliest)
{
    int value = store.value.source, stage = p->values[value].stage;
    lw_value_kind kind = lw_kind_of(p->t, value);
    if (stage < earliest || value != p->outputs[store.output] || p->values[value].row_path != LW_NO_PATH ||
        (kind != LW_VALUE_OP && kind != LW_VALUE_CAST && kind != LW_VALUE_GATHER))
        return false;
    lw_leaves more = lw_join_leaves(p, lw_stage_at(p, stage)->leaves,
                                    lw_single_leaf(p, -1 - store.output, LW_NO_PATH), LW_MAX_STAGE_LEAVES);
    if (more.count < 0)
        return false;
    lw_stage_at(p, stage)->leaves = more;
    lw_add_store(p, stage, store);
    return true;
}

/* One that has an input's name waits for that input's readers, since the two are likely one array. */
static void place_output(lw_placement *p, int output)
{
    int value = p->outputs[output], identity = lw_path_identity(&p->paths, value);
    const lw_placed *storage = &p->values[p->values[lw_without_marks(p->t, value)].storage];
    if (storage->is_in_output && storage->output == output)
        return;
    lw_store store = {
        .value = lw_edge_to(p, value, identity), .storage = -1, .output = output, .path = identity};
    int input = lw_namesake(p->t->request, output), earliest = p->first_output_stage;
    if (input >= 0 && p->last_reader[input] > earliest)
        earliest = p->last_reader[input];
    if (!store_beside_cut(p, store, earliest))
        lw_place_store(p, &store, lw_shape_of(p->t, value), earliest);
}

/* Outputs come last, and those of more axes first, so that one updated in place is seldom read afterwards. */
static void place_all(lw_placement *p)
{
    lw_typed *t = p->t;
    p->stages.count = p->stores.count = p->reshapes.count = p->members.count = p->first_output_stage = 0;
    p->reorders_results = false;
    for (int i = 0; i < t->request->input_count; i++)
        p->last_reader[i] = 0;
    for (int i = 0; i < t->values.count; i++) {
        p->values[i].stage = -1;
        p->values[i].row_path = LW_NO_PATH;
        p->values[i].is_in_output = lw_kind_of(t, i) == LW_VALUE_UPDATE && p->values[i].output >= 0;
    }
    for (int early = 1; early >= 0; early--)
        for (int i = 0; i < t->values.count && lw_typed_ok(t); i++)
            if (p->values[i].last_use && p->values[i].is_early == early)
                place_value(p, i);
    for (int rank = LW_MAX_RANK; rank >= 0; rank--)
        for (int i = 0; i < t->request->output_count && lw_typed_ok(t); i++)
            if (lw_path_identity(&p->paths, p->outputs[i]) == rank)
                place_output(p, i);
}

static void find_last_uses(lw_placement *p)
{
    for (int i = 0; i < p->t->request->output_count; i++)
        p->values[p->outputs[i]].last_use = INT_MAX;
    for (int i = p->t->values.count - 1; i >= 0; i--) {
        const lw_value *value = lw_value_at(p->t, i);
        p->values[i].storage = i;
        p->values[i].output = -1;
        for (int a = 0; p->values[i].last_use && a < lw_needed_arguments(value); a++) {
            lw_placed *arg = &p->values[value->arg[a]];
            arg->last_use = arg->last_use ? arg->last_use : i;
            arg->is_shared |= arg->last_use != i;
        }
    }
}

void lw_place_values(lw_typed *t, const int *outputs, lw_placement *p)
{
    *p = (lw_placement){.t = t,
                        .outputs = outputs,
                        .paths = lw_path_table_new(t),
                        .values = lw_typed_allocate(t, (size_t)t->values.count, sizeof *p->values),
                        .last_reader =
                            lw_typed_allocate(t, (size_t)t->request->input_count, sizeof *p->last_reader),
                        .stages = LW_POOL(lw_placed_stage, 0),
                        .stores = LW_POOL(lw_store, 0),
                        .reshapes = LW_POOL(lw_reshape_guard, 0),
                        .known_leaves = LW_POOL(lw_leaf, sizeof(lw_leaf)),
                        .members = LW_POOL(int, 0)};
    if (!p->values || !p->last_reader || !lw_typed_ok(t))
        return;
    find_last_uses(p);
    lw_order_checks(p);
    lw_share_storage(p);
    for (int round = 1;; round++) {
        place_all(p);
        if (round == MAX_ROUNDS || !lw_typed_ok(t) || !lw_cut_repeats(p))
            return;
    }
}

void lw_placement_free(lw_placement *p)
{
    lw_path_table_free(&p->paths);
    lw_pool *pools[] = {&p->stages, &p->stores, &p->reshapes, &p->known_leaves, &p->members};
    for (size_t i = 0; i < sizeof pools / sizeof(lw_pool *); i++)
        lw_pool_free(pools[i]);
    free(p->values);
    free(p->last_reader);
}
