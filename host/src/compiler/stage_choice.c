/* Which stage takes a piece of work. */
#include "compiler/placement.h"

enum {
    /* Looking further back would make compile time quadratic, and keep temporaries for longer. */
    RECENT_STAGES = 8,
    /* Work that shares nothing saves only a launch by joining, and many streams slow a stage down. */
    MOST_UNRELATED_LEAVES = 16
};

static void note_readers(lw_placement *p, int stage, lw_leaves leaves)
{
    for (int i = 0; i < leaves.count; i++) {
        lw_leaf leaf = lw_leaf_at(p, leaves, i);
        if (leaf.path == LW_NO_PATH || lw_kind_of(p->t, leaf.value) != LW_VALUE_INPUT)
            continue;
        int *last = &p->last_reader[lw_value_at(p->t, leaf.value)->id];
        *last = stage > *last ? stage : *last;
    }
}

int lw_new_stage(lw_placement *p, lw_stage_kind kind, lw_space space, lw_leaves leaves)
{
    note_readers(p, p->stages.count, leaves);
    return lw_typed_keep(
        p->t, &p->stages,
        &(lw_placed_stage){.kind = kind, .space = space, .leaves = leaves, .last_store = -1});
}

int lw_path_to_rows(lw_placement *p, int stage)
{
    const lw_space *space = &lw_stage_at(p, stage)->space;
    return lw_path_to_axes(&p->paths, space->shape.rank, ~space->reduced);
}

static bool join(lw_placement *p, int stage, lw_leaves leaves, bool is_related)
{
    lw_leaves own = lw_stage_at(p, stage)->leaves, both = lw_join_leaves(p, own, leaves, LW_MAX_STAGE_LEAVES);
    if (both.count < 0 ||
        (!is_related && both.count == own.count + leaves.count && both.count > MOST_UNRELATED_LEAVES))
        return false;
    lw_stage_at(p, stage)->leaves = both;
    note_readers(p, stage, leaves);
    return true;
}

static bool has_space(const lw_placed_stage *stage, lw_stage_kind kind, const lw_space *space)
{
    return !stage->is_closed && lw_same_extents(&stage->space.shape, &space->shape) &&
           (kind == LW_STAGE_MAP || (stage->kind == kind && stage->space.reduced == space->reduced));
}

static lw_leaves with_store(lw_placement *p, lw_leaves leaves, int stored)
{
    return lw_join_leaves(p, leaves, lw_single_leaf(p, stored, LW_NO_PATH), LW_MAX_STAGE_LEAVES);
}

int lw_choose_stage(lw_placement *p, lw_stage_kind kind, lw_space space, const lw_readiness *ready,
                    int stored, int earliest)
{
    lw_leaves leaves = with_store(p, ready->leaves, stored);
    if (!lw_typed_ok(p->t))
        return 0;
    int last = p->stages.count - 1;
    if (ready->stage >= earliest && has_space(lw_stage_at(p, ready->stage), kind, &space) &&
        ready->pass < LW_MAX_PASSES && ready->row_path == lw_path_to_rows(p, ready->stage) &&
        join(p, ready->stage, leaves, true))
        return ready->stage;
    for (int stage = last; stage > ready->stage && stage >= earliest && stage > last - RECENT_STAGES; stage--)
        if (has_space(lw_stage_at(p, stage), kind, &space) && join(p, stage, leaves, false))
            return stage;
    return lw_new_stage(p, kind, space, leaves);
}

void lw_add_store(lw_placement *p, int stage, lw_store store)
{
    if (!lw_typed_ok(p->t))
        return;
    store.previous = lw_stage_at(p, stage)->last_store;
    lw_stage_at(p, stage)->last_store = lw_typed_keep(p->t, &p->stores, &store);
}

int lw_path_from_rows(lw_placement *p, const lw_readiness *ready, const lw_shape *shape)
{
    int path = ready->stage < 0 ? LW_NO_PATH : lw_path_inverse(&p->paths, ready->row_path);
    if (path == LW_NO_PATH || lw_path_at(&p->paths, path)->rank != shape->rank ||
        (path != shape->rank && p->t->request->keeps_result_order))
        return LW_NO_PATH;
    /* The steps that follow a product have no gathers. */
    for (int i = 0; lw_stage_at(p, ready->stage)->kind == LW_STAGE_PRODUCT && i < ready->leaves.count; i++)
        if (lw_leaf_at(p, ready->leaves, i).gather)
            return LW_NO_PATH;
    const lw_space *space = &lw_stage_at(p, ready->stage)->space;
    const int8_t *targets = lw_path_at(&p->paths, path)->target;
    for (int axis = 0, kept = 0; axis < space->shape.rank; axis++)
        if (!(space->reduced >> axis & 1) && space->shape.extent[axis] != shape->extent[targets[kept++]])
            return LW_NO_PATH;
    return path;
}

int lw_place_store(lw_placement *p, lw_store *store, lw_shape shape, int earliest)
{
    lw_readiness ready = lw_edge_readiness(p, store->value);
    lw_space space = {.shape = lw_varying_axes(p->t, shape)};
    int stored = store->storage >= 0 ? store->storage : -1 - store->output, stage = ready.stage;
    if (!lw_typed_ok(p->t))
        return 0;
    int from_rows = stage >= earliest ? lw_path_from_rows(p, &ready, &space.shape) : LW_NO_PATH;
    if (from_rows != LW_NO_PATH) {
        int from_space = lw_path_compose(&p->paths, lw_path_to_rows(p, stage), from_rows);
        store->per_row =
            join(p, stage, with_store(p, lw_leaves_along(p, ready.leaves, from_space), stored), true);
    }
    if (store->per_row) {
        p->reorders_results |= from_rows != space.shape.rank;
        store->value.path = lw_path_compose(&p->paths, from_rows, store->value.path);
        store->path = lw_path_compose(&p->paths, from_rows, store->path);
    } else {
        stage = lw_choose_stage(p, LW_STAGE_MAP, space, &ready, stored, earliest);
    }
    lw_add_store(p, stage, *store);
    return stage;
}
