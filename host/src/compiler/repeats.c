/* Finds the values that fusing would compute many times over: under a broadcast or a window, or along several
 * paths in one stage, as under a stencil. */
#include "compiler/placement.h"
#include <stdlib.h>

/* Costs are in additions. */
enum { DIVISION = 4, FUNCTION = 12, HIGHEST_COST = 1000 };

/* What loading a stored value costs more than an operand does. An interpreter pays as much for any one op. */
static int cost_of_storing(const lw_placement *p) { return p->t->target->compiles_stages ? 4 : 1; }

/* A value along a path from the space of a stage; or of a value that has just been cut, numbered
 * after those. */
typedef struct sighting {
    int value, stage, path;
    int previous; /* of the same value, plus 1 */
} sighting;

typedef struct branching {
    int value, stage, count;
} branching;

typedef struct review {
    lw_placement *p;
    int *costs, *last_uses; /* by value; a use's number plus 1 */
    lw_pool uses, branchings;
} review;

static int cost_of_op(int op)
{
    const lw_op_info *info = &lw_op_rows[op].info;
    if (info->accuracy == LW_ACCURACY_ULP || info->accuracy == LW_ACCURACY_STATED || op == LW_ID_threefry)
        return FUNCTION;
    bool divides = op == LW_ID_divide || op == LW_ID_reciprocal || op == LW_ID_sqrt ||
                   op == LW_ID_smoothstep || op == LW_ID_floor_divide || op == LW_ID_remainder ||
                   op == LW_ID_fmod;
    return divides || op == LW_ID_frexp || op == LW_ID_ldexp ? DIVISION : 1;
}

static int own_cost(const lw_value *value)
{
    if (value->kind == LW_VALUE_GATHER)
        return value->id == LW_TAKE_ELEMENTS ? DIVISION : 4 * FUNCTION;
    return value->kind == LW_VALUE_OP ? cost_of_op(value->id) : value->kind == LW_VALUE_CAST;
}

static int operand_count(const lw_value *value) { return lw_is_view(value->kind) ? 1 : value->arg_count; }

/* Of a value that is the same everywhere, nothing: a stage computes that once. */
static void find_costs(review *r)
{
    for (int i = 0; i < r->p->t->values.count; i++) {
        const lw_value *value = lw_value_at(r->p->t, i);
        if (!r->p->values[i].last_use || lw_is_stored(r->p, i) || lw_path_identity(&r->p->paths, i) == 0)
            continue;
        int cost = own_cost(value);
        for (int a = 0; a < operand_count(value); a++)
            cost += a > 0 && value->arg[a] == value->arg[0] ? 0 : r->costs[value->arg[a]];
        r->costs[i] = cost < HIGHEST_COST ? cost : HIGHEST_COST;
    }
}

static void add_use(review *r, int value, int stage, int path)
{
    int count = r->uses.count;
    if (r->costs[value] > 0 &&
        lw_typed_keep(r->p->t, &r->uses, &(sighting){value, stage, path, r->last_uses[value]}) == count)
        r->last_uses[value] = r->uses.count;
}

static void use_arguments(review *r, int index, int stage, int path)
{
    const lw_value *value = lw_value_at(r->p->t, index);
    for (int a = 0; a < operand_count(value); a++)
        if (r->costs[value->arg[a]] > 0)
            add_use(
                r, value->arg[a], stage,
                lw_path_compose(&r->p->paths, path, lw_path_to_argument(&r->p->paths, index, value->arg[a])));
}

/* The source axes that the path moves along. Sets *repeats if it comes to an element twice within `axes`. */
static unsigned axes_reached(const lw_placement *p, int index, unsigned axes, bool *repeats)
{
    const lw_path *path = lw_path_at(&p->paths, index);
    unsigned reached = 0;
    for (int axis = 0; axis < path->rank; axis++) {
        unsigned target = path->target[axis] < 0 ? 0 : 1U << path->target[axis];
        *repeats |= axes >> axis & 1 && (target == 0 || reached & target);
        reached |= target;
    }
    return path->next == LW_NO_PATH || reached == 0 ? reached : axes_reached(p, path->next, ~0U, repeats);
}

static bool is_repeated(review *r, sighting u)
{
    const lw_placement *p = r->p;
    unsigned axes = lw_path_axes(lw_path_at(&p->paths, u.path));
    unsigned reduced = u.stage < p->stages.count ? lw_stage_at(p, u.stage)->space.reduced : 0;
    bool repeats = false;
    unsigned reached = axes_reached(p, u.path, axes & reduced ? ~0U : ~reduced, &repeats);
    if (reached != 0 && repeats && r->costs[u.value] >= cost_of_storing(p))
        return true;
    /* A few rows of a value cost less than all of it. */
    if (reached != lw_all_axes(lw_path_identity(&p->paths, u.value)))
        return false;
    int known = lw_typed_keep(p->t, &r->branchings, &(branching){u.value, u.stage, 0});
    return lw_typed_ok(p->t) &&
           LW_ITEMS(branching, r->branchings)[known].count++ * r->costs[u.value] >= 2 * cost_of_storing(p);
}

static bool should_cut(review *r, int value)
{
    if (r->p->values[value].anchor != value)
        return false;
    for (int next = r->last_uses[value]; next; next = LW_ITEMS(sighting, r->uses)[next - 1].previous)
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a last use is one of the uses */
        if (is_repeated(r, LW_ITEMS(sighting, r->uses)[next - 1]))
            return true;
    return false;
}

/* A store's own value is computed by its stage, though others load it. */
static void use_stores(review *r)
{
    lw_placement *p = r->p;
    for (int stage = 0; stage < p->stages.count; stage++) {
        for (int next = lw_stage_at(p, stage)->last_store; next >= 0;) {
            const lw_store store = LW_ITEMS(lw_store, p->stores)[next];
            int source = store.value.source;
            int path =
                lw_path_compose(&p->paths, store.per_row ? lw_path_to_rows(p, stage) : 0, store.value.path);
            if (lw_kind_of(p->t, source) == LW_VALUE_REDUCE && source == store.storage)
                add_use(r, lw_value_at(p->t, source)->arg[0], stage, lw_stage_at(p, stage)->space.shape.rank);
            else if (!store.value.is_loaded && source == store.storage)
                use_arguments(r, source, stage, path);
            else if (!store.value.is_loaded)
                add_use(r, source, stage, path);
            next = store.previous;
        }
    }
}

bool lw_cut_repeats(lw_placement *p)
{
    size_t count = (size_t)p->t->values.count;
    review r = {p, lw_typed_allocate(p->t, 2 * count, sizeof(int)), NULL,
                LW_POOL(sighting, offsetof(sighting, previous)),
                LW_POOL(branching, offsetof(branching, count))};
    if (!r.costs)
        return false;
    r.last_uses = r.costs + count;
    find_costs(&r);
    use_stores(&r);
    int cuts = 0;
    for (int i = (int)count - 1; i >= 0 && lw_typed_ok(p->t); i--) {
        if (should_cut(&r, i)) {
            p->values[i].is_cut = true;
            use_arguments(&r, i, p->stages.count + cuts++, lw_path_identity(&p->paths, i));
            continue;
        }
        for (int next = r.last_uses[i]; next;) {
            /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a last use is one of the uses */
            const sighting u = LW_ITEMS(sighting, r.uses)[next - 1];
            use_arguments(&r, i, u.stage, u.path);
            next = u.previous;
        }
    }
    free(r.costs);
    lw_pool_free(&r.uses);
    lw_pool_free(&r.branchings);
    return cuts > 0;
}
