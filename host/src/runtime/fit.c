/* Whether a schedule can serve a call. */
#include "runtime/run.h"

lw_status lw_run_choose(lw_execution *run, const lw_schedule *schedule)
{
    size_t operands = (size_t)schedule->input_count + (size_t)schedule->output_count;
    run->schedule = schedule;
    run->states = lw_room_take(&run->room, operands * sizeof *run->states +
                                               (size_t)schedule->extent_count * sizeof(int64_t));
    if (!run->states)
        return lw_out_of_memory();
    run->extents = (int64_t *)(run->states + operands);
    return LW_OK;
}

static bool input_fits(const lw_input_slot *slot, const lw_array *input)
{
    if (!slot->matters || !input)
        return slot->type == 0;
    return input->type == slot->type && input->rank == slot->shape.rank &&
           !(input->flags & LW_ARRAY_UNTYPED) == !slot->is_untyped;
}

bool lw_types_fit(const lw_schedule *schedule, const lw_request *request)
{
    bool fits =
        schedule->input_count == request->input_count && schedule->output_count == request->output_count;
    for (int i = 0; fits && i < request->output_count; i++)
        fits = schedule->outputs[i].type == request->outputs[i]->type &&
               schedule->outputs[i].other_part == lw_other_part(request->other_outputs, i) &&
               (!request->output_nodes || schedule->outputs[i].node == request->output_nodes[i]);
    for (int i = 0; fits && i < request->input_count; i++)
        fits = input_fits(&schedule->inputs[i], request->inputs[i]) &&
               schedule->inputs[i].other_part == lw_other_part(request->other_inputs, i);
    return fits;
}

const lw_scheduled_term *lw_failing_term(const lw_execution *run)
{
    LW_EACH (const lw_scheduled_term, term, run->schedule->terms)
        if (!lw_term_evaluate(&term->term, run->request->inputs, run->extents, &run->extents[term->extent]))
            return term;
    return NULL;
}

const lw_guard *lw_failing_guard(const lw_execution *run)
{
    LW_EACH (const lw_guard, guard, run->schedule->guards)
        if (!lw_guard_holds(guard, run->extents) && !(guard->is_preference && run->request->is_prepared))
            return guard;
    return NULL;
}

const lw_array *lw_array_of(const lw_request *request, const lw_operand_source *source)
{
    return source->kind == LW_FROM_INPUT    ? request->inputs[source->index]
           : source->kind == LW_FROM_OUTPUT ? request->outputs[source->index]
                                            : NULL;
}

const lw_reshape_guard *lw_failing_reshape(const lw_execution *run)
{
    LW_EACH (const lw_reshape_guard, guard, run->schedule->reshapes) {
        bool is_expressible = lw_source_striding(&guard->source, lw_array_of(run->request, &guard->source),
                                                 run->schedule->paths.items, run->extents, &(lw_striding){0});
        if (is_expressible != guard->is_expressible && (guard->is_expressible || !run->request->is_prepared))
            return guard;
    }
    return NULL;
}
