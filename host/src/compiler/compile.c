#include "compiler/compile.h"
#include "compiler/complex.h"
#include "compiler/infer.h"
#include "compiler/lower.h"
#include <stdlib.h>

static void describe_slots(lw_typed *t, const int *outputs, lw_schedule *schedule)
{
    const lw_request *request = t->request;
    schedule->inputs = lw_typed_allocate(t, (size_t)request->input_count, sizeof *schedule->inputs);
    schedule->outputs = lw_typed_allocate(t, (size_t)request->output_count, sizeof *schedule->outputs);
    if (!schedule->inputs || !schedule->outputs)
        return;
    schedule->input_count = request->input_count;
    schedule->output_count = request->output_count;
    for (int i = 0; i < request->input_count; i++) {
        const lw_array *input = request->inputs[i];
        lw_input_slot *slot = &schedule->inputs[i];
        *slot = (lw_input_slot){.matters = t->reads_input[i],
                                .other_part = lw_other_part(request->other_inputs, i),
                                .last_stage = -1};
        if (input && slot->matters) {
            slot->type = input->type;
            slot->is_untyped = input->flags & LW_ARRAY_UNTYPED;
            slot->shape = lw_shape_roots(t, lw_shape_of(t, lw_typed_input(t, i)));
        }
    }
    for (int i = 0; i < request->output_count; i++)
        schedule->outputs[i] = (lw_output_slot){.node = request->output_nodes[i],
                                                .type = request->outputs[i]->type,
                                                .other_part = lw_other_part(request->other_outputs, i),
                                                .shape = lw_shape_roots(t, lw_shape_of(t, outputs[i])),
                                                .updated_input = -1};
}

static void need_shape(bool *is_needed, const lw_shape *shape)
{
    for (int axis = 0; axis < shape->rank; axis++)
        is_needed[shape->extent[axis]] = true;
}

static void need_path(bool *is_needed, const lw_schedule *schedule, int index)
{
    while (index > LW_MAX_RANK) {
        const lw_path *path = LW_ITEMS(lw_path, schedule->paths) + index;
        for (int axis = 0; axis < LW_MAX_RANK; axis++)
            is_needed[path->step[axis]] = is_needed[path->start[axis]] = true;
        need_shape(is_needed, &path->from);
        need_shape(is_needed, &path->to);
        index = path->next;
    }
}

static void need_source(bool *is_needed, const lw_schedule *schedule, const lw_operand_source *source)
{
    need_shape(is_needed, &source->shape);
    if (source->kind == LW_FROM_EXTENT)
        is_needed[source->index] = true;
    is_needed[source->indexed_extent] = true;
    need_path(is_needed, schedule, source->path);
    need_path(is_needed, schedule, source->indexed_path);
}

static void find_needed_terms(const lw_schedule *schedule, bool *is_needed)
{
    LW_EACH (const lw_guard, guard, schedule->guards)
        is_needed[guard->a] = is_needed[guard->b] = is_needed[guard->shown[0]] = is_needed[guard->shown[1]] =
            true;
    LW_EACH (const lw_reshape_guard, guard, schedule->reshapes)
        need_source(is_needed, schedule, &guard->source);
    LW_EACH (const lw_scheduled_stage, stage, schedule->stages) {
        need_shape(is_needed, &stage->space.shape);
        is_needed[stage->check.extent] = true;
        for (int i = 0; i < stage->stage.operand_count; i++)
            need_source(is_needed, schedule, &stage->sources[i]);
    }
    for (int i = 0; i < schedule->output_count; i++)
        need_shape(is_needed, &schedule->outputs[i].shape);
}

/* Each call evaluates only the terms that the schedule uses. */
static void list_terms(lw_typed *t, lw_schedule *schedule)
{
    const lw_term_record *records = t->terms.items;
    bool *is_needed = lw_typed_allocate(t, (size_t)t->terms.count, sizeof *is_needed);
    if (!is_needed)
        return;
    find_needed_terms(schedule, is_needed);
    for (lw_extent i = t->terms.count - 1; i >= 0; i--)
        if (is_needed[i] && lw_term_has_arguments(&records[i].term))
            is_needed[records[i].term.a] = is_needed[records[i].term.b] = true;
    schedule->terms = LW_POOL(lw_scheduled_term, 0);
    for (lw_extent i = 0; i < t->terms.count; i++) {
        if (is_needed[i]) {
            t->at = records[i].at;
            lw_extent_example(t, i);
            lw_typed_keep(t, &schedule->terms, &(lw_scheduled_term){records[i].term, i, records[i].at});
            schedule->extent_count = i + 1;
        }
    }
    free(is_needed);
}

static void make_stages(lw_typed *t, const int *outputs, lw_schedule *schedule)
{
    lw_placement placement;
    lw_place_values(t, outputs, &placement);
    if (lw_typed_ok(t))
        lw_lower(&placement, schedule);
    schedule->reorders_results = placement.reorders_results;
    lw_pool_move(&schedule->paths, &placement.paths.paths);
    lw_pool_move(&schedule->reshapes, &placement.reshapes);
    lw_pool_move(&schedule->guards, &t->guards);
    lw_placement_free(&placement);
}

static int as_stored(lw_typed *t, int value, int output)
{
    const lw_request *request = t->request;
    lw_type type = request->outputs[output]->type;
    int other = lw_other_part(request->other_outputs, output);
    t->at = lw_node_at(request->graph, request->output_nodes[output])->at;
    t->function = "the output";
    if (other >= 0)
        value = lw_typed_part(t, value, other < output);
    else if (lw_has_complex(t, value))
        value = lw_complex_cast(t, value, type);
    return lw_typed_cast(t, lw_keep_below_one(t, value, type), type);
}

lw_status lw_compile(const lw_request *request, const lw_target *target, lw_schedule *schedule)
{
    lw_typed t;
    (void)lw_typed_start(&t, request, target);
    int *outputs = lw_typed_allocate(&t, (size_t)request->output_count, sizeof *outputs);
    if (outputs)
        lw_infer_outputs(&t, outputs);
    for (int i = 0; outputs && lw_typed_ok(&t) && i < request->output_count; i++)
        outputs[i] = as_stored(&t, outputs[i], i);
    if (outputs && lw_typed_ok(&t))
        describe_slots(&t, outputs, schedule);
    t.at = (lw_position){0, 0};
    if (outputs && lw_typed_ok(&t))
        make_stages(&t, outputs, schedule);
    list_terms(&t, schedule);
    free(outputs);
    lw_typed_free(&t);
    return t.status;
}

void lw_schedule_free(lw_schedule *schedule)
{
    LW_EACH (lw_scheduled_stage, stage, schedule->stages) {
        free((void *)stage->stage.steps);
        free((void *)stage->stage.operands);
        free(stage->sources);
    }
    lw_pool *pools[] = {&schedule->stages, &schedule->temporaries, &schedule->paths,
                        &schedule->terms,  &schedule->guards,      &schedule->reshapes};
    for (size_t i = 0; i < sizeof pools / sizeof(lw_pool *); i++)
        lw_pool_free(pools[i]);
    free(schedule->inputs);
    free(schedule->outputs);
}

lw_status lw_describe_outputs(const lw_request *request, const lw_target *target, lw_array *results)
{
    lw_typed t;
    (void)lw_typed_start(&t, request, target);
    int *outputs = lw_typed_allocate(&t, (size_t)request->output_count, sizeof *outputs);
    if (outputs)
        lw_infer_outputs(&t, outputs);
    for (int i = 0; outputs && lw_typed_ok(&t) && i < request->output_count; i++) {
        const lw_value *value = lw_value_at(&t, outputs[i]);
        int64_t shape[LW_MAX_RANK] = {0};
        for (int axis = 0; axis < value->shape.rank; axis++)
            shape[axis] = lw_extent_example(&t, value->shape.extent[axis]);
        lw_type type = value->type == LW_UNTYPED           ? LW_F64
                       : value->type == LW_UNTYPED_COMPLEX ? LW_C128
                                                           : value->type;
        results[i] = lw_array_nd(type, NULL, value->shape.rank, shape);
        if (lw_typed_ok(&t))
            t.status = lw_view_check_layout(&results[i], &(lw_span){0});
    }
    free(outputs);
    lw_typed_free(&t);
    return t.status;
}
