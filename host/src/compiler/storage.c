/* Where memory is written over or copied: updates, and reshapes that strides cannot express. */
#include "compiler/placement.h"

/* Following a path recurses once for each. */
enum { MOST_RESHAPES_IN_A_PATH = 8 };

/* ---- Updates ---- */

static bool is_last_use_of_base(const lw_placement *p, int update)
{
    int base = lw_value_at(p->t, update)->arg[0];
    while (p->values[base].last_use <= update && lw_kind_of(p->t, base) == LW_VALUE_MARK)
        base = lw_value_at(p->t, base)->arg[0];
    return p->values[base].last_use <= update;
}

static int base_of(const lw_placement *p, int update)
{
    return lw_without_marks(p->t, lw_value_at(p->t, update)->arg[0]);
}

static bool updates_namesake(const lw_placement *p, int value, int output)
{
    if (lw_kind_of(p->t, value) != LW_VALUE_UPDATE)
        return false;
    const lw_value *base = lw_value_at(p->t, base_of(p, value));
    return base->kind == LW_VALUE_INPUT && base->id == lw_namesake(p->t->request, output);
}

static int earliest_stage(const lw_placement *p, int storage)
{
    return p->values[storage].is_in_output ? p->first_output_stage : 0;
}

/* Until the outputs are known, `is_in_output` says that a later update has taken the memory. */
void lw_share_storage(lw_placement *p)
{
    for (int i = 0; i < p->t->values.count; i++) {
        if (!p->values[i].last_use || lw_kind_of(p->t, i) != LW_VALUE_UPDATE)
            continue;
        lw_placed *base = &p->values[base_of(p, i)];
        if (lw_kind_of(p->t, base_of(p, i)) == LW_VALUE_UPDATE && !base->is_in_output &&
            is_last_use_of_base(p, i)) {
            p->values[i].storage = base->storage;
            base->is_in_output = true;
        }
    }
    for (int i = 0; i < p->t->request->output_count; i++) {
        const lw_placed *value = &p->values[lw_without_marks(p->t, p->outputs[i])];
        int *output = &p->values[value->storage].output;
        bool must_wait = p->values[value->storage].precedes_check && !updates_namesake(p, value->storage, i);
        if (!value->is_in_output && !must_wait && (*output < 0 || lw_namesake(p->t->request, i) >= 0))
            *output = i;
    }
}

/* Whether the edge reads `memory` other than along `allowed`, if that is a path. */
static bool reads(lw_placement *p, lw_edge edge, int memory, int allowed)
{
    lw_leaves leaves = lw_source_leaves(p, edge);
    for (int i = 0; i < leaves.count; i++) {
        lw_leaf leaf = lw_leaf_at(p, leaves, i);
        if (p->values[leaf.value].storage == memory &&
            (allowed == LW_NO_PATH || leaf.gather ||
             lw_path_compose(&p->paths, edge.path, leaf.path) != allowed))
            return true;
    }
    return false;
}

/* What is computed from the old elements, and needed after the update, is stored before it. */
static void save_old_values(lw_placement *p, int update, int memory)
{
    int base = base_of(p, update);
    for (int i = base + 1; i < update && lw_typed_ok(p->t); i++) {
        if (p->values[i].last_use <= update || lw_is_stored(p, i))
            continue;
        if (reads(p, lw_edge_to(p, i, lw_path_identity(&p->paths, i)), memory, LW_NO_PATH))
            lw_cut(p, p->values[p->values[i].anchor].storage == memory ? i : p->values[i].anchor);
    }
}

static int closed_stage(lw_placement *p, lw_shape shape, lw_store store)
{
    int stage = lw_new_stage(p, LW_STAGE_MAP, (lw_space){.shape = lw_varying_axes(p->t, shape)},
                             lw_edge_readiness(p, store.value).leaves);
    if (lw_typed_ok(p->t))
        lw_stage_at(p, stage)->is_closed = true;
    lw_add_store(p, stage, store);
    return stage;
}

/* Returns the value whose memory the update is likely to write over, or -1. An input's copy has a stage to
 * itself, which a call skips if the output is that very array. */
static int start_storage(lw_placement *p, int update)
{
    int base = base_of(p, update), identity = lw_path_identity(&p->paths, update),
        output = p->values[update].output;
    lw_store store = {.value = lw_edge_to(p, lw_value_at(p->t, update)->arg[0], identity),
                      .storage = update,
                      .path = identity};
    store.is_fill = lw_kind_of(p->t, base) == LW_VALUE_INPUT && output >= 0 && !store.value.is_loaded;
    if (store.is_fill)
        closed_stage(p, lw_shape_of(p->t, update), store);
    else if (lw_kind_of(p->t, base) != LW_VALUE_EMPTY)
        lw_place_store(p, &store, lw_shape_of(p->t, update), earliest_stage(p, update));
    return store.is_fill && updates_namesake(p, update, output) && is_last_use_of_base(p, update) ? base : -1;
}

void lw_place_update(lw_placement *p, int index)
{
    const lw_value *update = lw_value_at(p->t, index);
    lw_section section = lw_section_at(p->t, update->id);
    int storage = p->values[index].storage,
        overwritten = storage == index ? start_storage(p, index) : storage;
    int part = update->arg[1], identity = lw_path_identity(&p->paths, part);
    lw_store store = {.storage = storage, .path = lw_path_into_section(&p->paths, section, update->shape)};
    if (overwritten >= 0 && !update->variant) {
        save_old_values(p, index, overwritten);
        int mark = lw_kind_of(p->t, part) == LW_VALUE_MARK ? part : lw_value_at(p->t, part)->arg[0];
        if (reads(p, lw_edge_to(p, part, identity), overwritten, store.path))
            lw_cut(p, mark);
        identity = lw_path_broadcasting(&p->paths, section.shape, lw_shape_of(p->t, mark));
        part = mark;
    }
    store.value = lw_edge_to(p, part, identity);
    p->values[index].stage = closed_stage(p, section.shape, store);
}

/* ---- Reshapes ---- */

/* Whether it only splits one axis, which any strides can express. */
static bool only_splits(const lw_shape *from, const lw_shape *to)
{
    int shared = 0;
    for (int axis = 0; axis < from->rank && axis < to->rank && from->extent[axis] == to->extent[axis]; axis++)
        shared++;
    for (int back = 1; shared < from->rank && shared < to->rank &&
                       from->extent[from->rank - back] == to->extent[to->rank - back];
         back++)
        shared++;
    return from->rank - shared <= 1;
}

static bool is_always_expressible(const lw_placement *p, const lw_operand_source *source)
{
    const lw_path *path = lw_path_at(&p->paths, source->path);
    if (path->next == LW_NO_PATH || only_splits(&path->from, &path->to))
        return true;
    lw_shape whole = lw_varying_axes(p->t, source->shape);
    return source->kind >= LW_FROM_TEMPORARY && path->next <= LW_MAX_RANK &&
           lw_same_extents(&whole, &path->from);
}

static bool is_expressible_now(const lw_placement *p, const lw_operand_source *source)
{
    const lw_request *request = p->t->request;
    const lw_array *array = source->kind == LW_FROM_INPUT    ? request->inputs[source->index]
                            : source->kind == LW_FROM_OUTPUT ? request->outputs[source->index]
                                                             : NULL;
    return !request->copies_reshapes && lw_typed_ok(p->t) &&
           lw_source_striding(source, array, p->paths.paths.items, p->t->examples.items, &(lw_striding){0});
}

static int count_reshapes(const lw_placement *p, int path)
{
    int count = 0;
    while ((path = lw_path_at(&p->paths, path)->next) != LW_NO_PATH)
        count++;
    return count;
}

bool lw_strides_express(lw_placement *p, int reshape)
{
    lw_edge edge = p->values[reshape].edges[0];
    if (count_reshapes(p, edge.path) > MOST_RESHAPES_IN_A_PATH)
        return false;
    lw_leaves leaves = lw_edge_readiness(p, edge).leaves;
    int earlier_guards = p->reshapes.count;
    for (int i = 0; i < leaves.count; i++) {
        lw_leaf leaf = lw_leaf_at(p, leaves, i);
        lw_reshape_guard guard = {lw_source_of(p, leaf.value, leaf.path), true};
        if (count_reshapes(p, leaf.path) > MOST_RESHAPES_IN_A_PATH) {
            p->reshapes.count = earlier_guards;
            return false;
        }
        if (is_always_expressible(p, &guard.source))
            continue;
        guard.is_expressible = is_expressible_now(p, &guard.source);
        if (!guard.is_expressible)
            p->reshapes.count = earlier_guards;
        if (guard.is_expressible || (guard.source.kind == LW_FROM_INPUT && !p->t->request->copies_reshapes))
            lw_typed_keep(p->t, &p->reshapes, &guard);
        if (!guard.is_expressible)
            return false;
    }
    return true;
}

void lw_copy_reshape(lw_placement *p, int index)
{
    int arg = lw_value_at(p->t, index)->arg[0];
    lw_placed *placed = &p->values[index];
    lw_store store = {.value = lw_edge_to(p, arg, lw_path_identity(&p->paths, arg)),
                      .storage = index,
                      .path = lw_path_reshaping(&p->paths, lw_shape_of(p->t, arg), lw_shape_of(p->t, index))};
    if (placed->output >= 0) {
        lw_reshape_guard guard = {{.kind = LW_FROM_OUTPUT,
                                   .index = placed->output,
                                   .shape = lw_shape_roots(p->t, lw_shape_of(p->t, index)),
                                   .path = store.path},
                                  true};
        placed->is_in_output = is_expressible_now(p, &guard.source);
        if (placed->is_in_output)
            lw_typed_keep(p->t, &p->reshapes, &guard);
    }
    placed->stage = lw_place_store(p, &store, lw_shape_of(p->t, arg), earliest_stage(p, index));
}
