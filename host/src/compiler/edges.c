/* What a value needs: its edges, and the leaves that they end at. */
#include "compiler/placement.h"
#include <string.h>

static int member(const lw_placement *p, lw_leaves leaves, int index)
{
    return LW_ITEMS(int, p->members)[leaves.first + index];
}

lw_leaf lw_leaf_at(const lw_placement *p, lw_leaves leaves, int index)
{
    return LW_ITEMS(lw_leaf, p->known_leaves)[member(p, leaves, index)];
}

static lw_leaves keep_leaves(lw_placement *p, const int *members, int count)
{
    lw_leaves leaves = {p->members.count, count};
    for (int i = 0; i < count; i++)
        lw_typed_keep(p->t, &p->members, &members[i]);
    return lw_typed_ok(p->t) ? leaves : (lw_leaves){0, 0};
}

static lw_leaves only(lw_placement *p, lw_leaf leaf)
{
    int access = lw_typed_keep(p->t, &p->known_leaves, &leaf);
    return keep_leaves(p, &access, 1);
}

lw_leaves lw_single_leaf(lw_placement *p, int value, int path) { return only(p, (lw_leaf){value, path, 0}); }

lw_leaves lw_table_leaf(lw_placement *p, int gather)
{
    lw_edge table = p->values[gather].edges[0];
    return only(p, (lw_leaf){table.source, table.path, gather});
}

lw_leaves lw_leaves_along(lw_placement *p, lw_leaves leaves, int path)
{
    if (path <= LW_MAX_RANK)
        return leaves;
    int members[LW_MAX_STAGE_LEAVES], count = 0;
    for (int i = 0; i < leaves.count; i++) {
        lw_leaf leaf = lw_leaf_at(p, leaves, i);
        leaf.path = lw_path_compose(&p->paths, path, leaf.path);
        int access = lw_typed_keep(p->t, &p->known_leaves, &leaf), at = count;
        while (at > 0 && members[at - 1] > access)
            at--;
        if (at > 0 && members[at - 1] == access)
            continue;
        memmove(&members[at + 1], &members[at], (size_t)(count++ - at) * sizeof *members);
        members[at] = access;
    }
    return keep_leaves(p, members, count);
}

lw_leaves lw_join_leaves(lw_placement *p, lw_leaves a, lw_leaves b, int limit)
{
    int members[LW_MAX_STAGE_LEAVES], count = 0;
    for (int i = 0, j = 0; i < a.count || j < b.count; count++) {
        if (count == limit)
            return (lw_leaves){0, -1};
        bool is_from_a = j == b.count || (i < a.count && member(p, a, i) < member(p, b, j));
        members[count] = is_from_a ? member(p, a, i) : member(p, b, j);
        i += i < a.count && member(p, a, i) == members[count];
        j += j < b.count && member(p, b, j) == members[count];
    }
    return count == a.count ? a : count == b.count ? b : keep_leaves(p, members, count);
}

lw_edge lw_edge_to(lw_placement *p, int value, int path)
{
    if (!lw_is_stored(p, value)) {
        path = lw_path_compose(&p->paths, path, p->values[value].anchor_path);
        value = p->values[value].anchor;
    }
    if (lw_is_stored(p, value) || !lw_is_view(lw_kind_of(p->t, value)))
        return (lw_edge){value, path, lw_is_stored(p, value)};
    lw_edge edge = p->values[value].edges[0];
    /* A reshape was found to fit the leaves that it had then, and no others. */
    edge.is_loaded |= lw_is_stored(p, edge.source) && lw_path_at(&p->paths, edge.path)->next == LW_NO_PATH;
    edge.path = lw_path_compose(&p->paths, path, edge.path);
    return edge;
}

lw_leaves lw_source_leaves(lw_placement *p, lw_edge edge)
{
    return edge.is_loaded ? lw_single_leaf(p, edge.source, lw_path_identity(&p->paths, edge.source))
                          : p->values[edge.source].ready.leaves;
}

lw_readiness lw_edge_readiness(lw_placement *p, lw_edge edge)
{
    const lw_placed *source = &p->values[edge.source];
    lw_readiness ready = source->ready;
    if (edge.is_loaded)
        ready = (lw_readiness){.stage = source->stage, .pass = ready.pass, .row_path = source->row_path};
    if (ready.row_path != LW_NO_PATH)
        ready.row_path = lw_path_compose(&p->paths, edge.path, ready.row_path);
    ready.leaves = lw_leaves_along(p, lw_source_leaves(p, edge), edge.path);
    return ready;
}

lw_operand_source lw_source_of(const lw_placement *p, int index, int path)
{
    const lw_value *value = lw_value_at(p->t, index);
    const lw_placed *storage = &p->values[p->values[index].storage];
    lw_operand_source source = {
        .kind = LW_FROM_TEMPORARY, .shape = lw_shape_roots(p->t, value->shape), .path = path};
    if (value->kind == LW_VALUE_INPUT || value->kind == LW_VALUE_NUMBER) {
        source.kind = value->kind == LW_VALUE_INPUT ? LW_FROM_INPUT : LW_FROM_EXTENT;
        source.index = value->id;
    } else if (value->kind == LW_VALUE_INDEX) {
        source.kind = LW_FROM_POSITIONS;
    } else if (storage->is_in_output) {
        source.kind = LW_FROM_OUTPUT;
        source.index = storage->output;
    }
    return source;
}
