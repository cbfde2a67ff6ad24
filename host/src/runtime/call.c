/* Prepared calls: a schedule and all its memory, made ahead of a hot loop. */
#include "runtime/deputy.h"
#include "runtime/device.h"
#include "runtime/parts.h"
#include "runtime/program.h"
#include "runtime/repeat.h"
#include <string.h>

/* An extent that could be larger than this is in truth not bounded by the inputs' shapes. */
static const int64_t LARGEST_BOUND = (int64_t)1 << 40;

struct lw_call {
    lw_program *program;
    lw_device *device; /* the program's, or its deputy */
    /* The second is a fallback with more temporaries, for strides and overlaps that the first cannot take. It
     * is null if there are none such. */
    lw_schedule *schedules[2];
    int64_t *most_extents[2]; /* of each schedule, as memory was reserved */
    lw_workspace workspace;
    lw_bound bound;
    lw_request parts; /* the bound request, as the run sees it */
    lw_room room_for_parts;
    lw_execution run;
    lw_last_run last;
    size_t input_count;
    lw_array largest[]; /* by input */
};

/* Never a deputy, which must take every overlap that its GPU takes. */
static bool never_allocates(const lw_call *call) { return call->program->device->is_real_time; }

static int64_t row_length(const lw_scheduled_stage *stage, const int64_t *extents)
{
    bool has_rows = lw_is_row_kind(stage->stage.kind) && stage->space.reduced;
    return has_rows ? extents[stage->space.shape.extent[__builtin_ctz(stage->space.reduced)]] : 1;
}

static int64_t indexed_length(const lw_scheduled_stage *stage, const int64_t *extents)
{
    return extents[stage->sources[stage->stage.operand_count - 1].indexed_extent];
}

/* At the run's extents. */
static lw_status reserve_for_stages(lw_call *call, const lw_schedule *schedule)
{
    const int64_t *extents = call->run.extents;
    LW_EACH (const lw_scheduled_stage, stage, schedule->stages) {
        const lw_stage_runner *runner = call->device->backend->runners[stage->stage.kind];
        int64_t length = row_length(stage, extents), indexed = indexed_length(stage, extents);
        size_t size = runner->scratch_size ? runner->scratch_size(stage->kernel, length, indexed) : 0;
        lw_submission *submission = &call->workspace.submission;
        submission->scratch_size = size > submission->scratch_size ? size : submission->scratch_size;
        if (runner->reserve)
            LW_TRY(runner->reserve(stage->kernel, length));
    }
    return LW_OK;
}

/* Raises each of the run's extents to the most that it can be. One with no bound keeps its value. */
static lw_status bound_extents(const lw_execution *run)
{
    lw_interval *ranges = calloc((size_t)run->schedule->extent_count + 1, sizeof *ranges);
    if (!ranges)
        return lw_out_of_memory();
    LW_EACH (const lw_scheduled_term, term, run->schedule->terms)
        ranges[term->extent] = lw_term_range(&term->term, run->request->inputs, ranges);
    LW_EACH (const lw_guard, guard, run->schedule->guards) {
        int64_t *a = &ranges[guard->a].high, *b = &ranges[guard->b].high;
        if (guard->relation == LW_EQUAL && *a < *b)
            *b = *a;
        if (guard->relation != LW_DIFFERENT && *b < *a && !guard->is_preference && !guard->is_limit)
            *a = *b;
    }
    LW_EACH (const lw_scheduled_term, term, run->schedule->terms)
        if (ranges[term->extent].high < LARGEST_BOUND &&
            ranges[term->extent].high > run->extents[term->extent])
            run->extents[term->extent] = ranges[term->extent].high;
    free(ranges);
    return LW_OK;
}

/* Room to copy each input that a run cannot update in place. */
static lw_status reserve_copies(lw_call *call, const lw_schedule *schedule)
{
    const lw_request *request = &call->parts;
    LW_TRY(lw_workspace_list_copies(&call->workspace, request->input_count));
    for (int output = 0; output < request->output_count; output++) {
        int input = lw_namesake(request, output);
        if (input < 0 || call->workspace.copies[input].data || !lw_update_needs_copy(schedule, input, output))
            continue;
        const lw_array *largest = request->inputs[input];
        LW_TRY(lw_array_alloc(call->device, largest->type, largest->rank, largest->shape,
                              &call->workspace.copies[input]));
    }
    return LW_OK;
}

static lw_status add_schedule(lw_call *call, bool is_fallback)
{
    lw_device *device = call->device;
    lw_request request = call->parts;
    request.copies_reshapes = is_fallback;
    request.keeps_result_order = is_fallback && never_allocates(call);
    LW_TRY(lw_schedule_build(device, &request, &call->schedules[is_fallback]));
    const lw_schedule *schedule = call->schedules[is_fallback];
    LW_TRY(lw_run_choose(&call->run, schedule));
    (void)lw_failing_term(&call->run);
    LW_TRY(lw_check_shapes(&call->run));
    LW_TRY(bound_extents(&call->run));
    LW_TRY(lw_workspace_fit(&call->workspace, device, schedule, call->run.extents));
    LW_TRY(reserve_for_stages(call, schedule));
    size_t bytes = (size_t)schedule->extent_count * sizeof(int64_t);
    call->most_extents[is_fallback] = malloc(bytes);
    if (!call->most_extents[is_fallback])
        return lw_out_of_memory();
    memcpy(call->most_extents[is_fallback], call->run.extents, bytes);
    return never_allocates(call) ? reserve_copies(call, schedule) : LW_OK;
}

static lw_status prepare(lw_call *call, const lw_binding *inputs, const lw_binding *outputs,
                         size_t output_count)
{
    lw_request *request = &call->bound.request;
    LW_TRY(lw_bind(call->program, inputs, call->input_count, outputs, output_count, &call->bound));
    LW_TRY(lw_check_layouts(request));
    request->is_prepared = true;
    call->device = lw_device_for(call->device, request);
    LW_TRY(lw_split_complex(request, true, &call->room_for_parts, &call->parts));
    call->run =
        (lw_execution){.device = call->device, .request = &call->parts, .workspace = &call->workspace};
    for (size_t i = 0; i < call->input_count; i++)
        call->largest[call->bound.input_of_binding[i]] = inputs[i].array;
    LW_TRY(add_schedule(call, false));
    LW_TRY(lw_last_run_open(&call->last, call->schedules[0], call->input_count, output_count));
    bool may_fall_back = never_allocates(call) && call->schedules[0]->reorders_results;
    LW_EACH (const lw_reshape_guard, guard, call->schedules[0]->reshapes)
        may_fall_back |= guard->is_expressible;
    if (may_fall_back)
        LW_TRY(add_schedule(call, true));
    call->workspace.never_allocates = never_allocates(call);
    lw_submission *submission = &call->workspace.submission;
    if (submission->scratch_size == 0)
        return LW_OK;
    return lw_memory_allocate(call->device, LW_MEMORY_HOST, submission->scratch_size, &submission->scratch);
}

lw_status lw_program_prepare(lw_program *program, const lw_binding *inputs, size_t input_count,
                             const lw_binding *outputs, size_t output_count, lw_call **call)
{
    LW_REQUIRE(call);
    *call = NULL;
    LW_REQUIRE(program);
    lw_call *made = calloc(1, sizeof *made + (size_t)program->graph.inputs.count * sizeof *made->largest);
    if (!made)
        return lw_out_of_memory();
    atomic_fetch_add(&program->extra_references, 1);
    made->program = program;
    made->device = program->device;
    made->input_count = input_count;
    lw_status status = prepare(made, inputs, outputs, output_count);
    if (status == LW_OK)
        *call = made;
    else
        lw_call_release(made);
    return status;
}

static lw_status check_type(const lw_request *request, int index, lw_type prepared, uint32_t prepared_flags)
{
    const lw_array *array = lw_operand_at(request, index);
    bool is_untyped = index < request->input_count && array->flags & LW_ARRAY_UNTYPED;
    bool was_untyped = prepared_flags & LW_ARRAY_UNTYPED;
    if (array->type == prepared && is_untyped == was_untyped)
        return LW_OK;
    return lw_fail(LW_ERR_TYPE, "%s is %s%s, but the call was prepared for %s%s",
                   lw_label(request, index).text, is_untyped ? "untyped " : "", lw_type_name(array->type),
                   was_untyped ? "untyped " : "", lw_type_name(prepared));
}

static lw_status refuse_shape(const lw_call *call, int input, const char *fault)
{
    const lw_array *given = call->bound.inputs[input], *largest = &call->largest[input];
    return lw_fail(LW_ERR_SHAPE, "%s has shape %s, which %s the prepared %s",
                   lw_label(&call->bound.request, input).text, lw_shape_text(given->rank, given->shape).text,
                   fault, lw_shape_text(largest->rank, largest->shape).text);
}

static lw_status check_bounds(const lw_call *call)
{
    const lw_request *request = &call->bound.request;
    for (size_t binding = 0; binding < call->input_count; binding++) {
        int i = call->bound.input_of_binding[binding];
        const lw_array *input = request->inputs[i], *largest = &call->largest[i];
        LW_TRY(check_type(request, i, largest->type, largest->flags));
        bool within = input->rank == largest->rank;
        for (int axis = 0; within && axis < input->rank; axis++)
            within = input->shape[axis] <= largest->shape[axis];
        if (!within)
            return refuse_shape(call, i, "is not within");
    }
    for (int i = 0; i < request->output_count; i++) {
        const lw_output_slot *slot = &call->schedules[0]->outputs[i];
        LW_TRY(check_type(request, request->input_count + i,
                          slot->other_part < 0 ? slot->type : lw_complex_type(slot->type), 0));
    }
    return LW_OK;
}

static lw_status refuse_guard(const lw_call *call, const lw_guard *guard)
{
    LW_EACH (const lw_scheduled_term, term, call->run.schedule->terms)
        if (guard->is_tie && term->extent == guard->a && term->term.kind == LW_TERM_DIMENSION)
            return refuse_shape(call, term->term.a, "does not line up with the other inputs as did");
    return lw_guard_refuse(guard, call->run.extents);
}

/* A 0-d input can make a row longer though no array grows, and its scratch would have to be allocated. */
static lw_status check_rows(const lw_call *call, const lw_schedule *schedule)
{
    const int64_t *extents = call->run.extents, *most = call->most_extents[schedule != call->schedules[0]];
    LW_EACH (const lw_scheduled_stage, stage, schedule->stages) {
        int64_t length = row_length(stage, extents), limit = row_length(stage, most);
        if (length <= limit && lw_is_row_kind(stage->stage.kind)) {
            length = indexed_length(stage, extents);
            limit = indexed_length(stage, most);
        }
        if (length > limit)
            return lw_fail(
                LW_ERR_SHAPE,
                "a row has %lld elements, but the call was prepared for %lld: give the inputs that "
                "decide sizes their largest values when you prepare it",
                (long long)length, (long long)limit);
    }
    return LW_OK;
}

static lw_status choose(lw_call *call, const lw_schedule *schedule)
{
    const lw_request *request = &call->parts;
    LW_TRY(lw_run_choose(&call->run, schedule));
    call->run.kept_plans = schedule == call->schedules[0] ? call->last.plans : NULL;
    const lw_scheduled_term *term = lw_failing_term(&call->run);
    if (term)
        return lw_term_refuse(&term->term, request->inputs, request->input_names, term->at);
    const lw_guard *guard = lw_failing_guard(&call->run);
    LW_TRY(guard ? refuse_guard(call, guard) : lw_check_shapes(&call->run));
    return never_allocates(call) ? check_rows(call, schedule) : LW_OK;
}

/* For arrays that belong on the other of a GPU and its deputy. */
static lw_status run_unprepared(const lw_call *call, const lw_events *events)
{
    lw_request request = call->bound.request;
    request.is_prepared = false;
    return lw_run_program(call->program, &request, events);
}

/* On the arrays that were noted. */
static lw_status plan_and_run(lw_call *call, const lw_events *events)
{
    lw_bound *bound = &call->bound;
    for (size_t i = 0; i < call->input_count; i++)
        bound->inputs[bound->input_of_binding[i]] = &call->last.arrays[i];
    for (int i = 0; i < bound->request.output_count; i++)
        bound->outputs[i] = &call->last.arrays[call->input_count + (size_t)i];
    LW_TRY(lw_check_layouts(&bound->request));
    LW_TRY(check_bounds(call));
    if (call->parts.other_inputs)
        LW_TRY(lw_split_complex(&bound->request, true, &call->room_for_parts, &call->parts));
    LW_TRY(choose(call, call->schedules[0]));
    if (lw_device_for(call->program->device, &bound->request) != call->device)
        return run_unprepared(call, events);
    call->run.needs_fallback = lw_failing_reshape(&call->run);
    if (!call->run.needs_fallback)
        LW_TRY(lw_run_stages(&call->run, events));
    if (!call->run.needs_fallback) {
        lw_note_success(&call->last, &call->run);
        return LW_OK;
    }
    call->run.needs_fallback = false;
    LW_TRY(choose(call, call->schedules[1]));
    return lw_run_stages(&call->run, events);
}

lw_status lw_call_run(lw_call *call, const lw_array *inputs, size_t input_count, const lw_array *outputs,
                      size_t output_count, const lw_events *events)
{
    LW_REQUIRE(call);
    LW_REQUIRE(outputs);
    if (input_count > 0)
        LW_REQUIRE(inputs);
    lw_bound *bound = &call->bound;
    LW_TRY(lw_check_events(call->program->device, events));
    if (input_count != call->input_count || output_count != (size_t)bound->request.output_count)
        return lw_fail(LW_ERR_ARGUMENT,
                       "the call was prepared with %zu inputs and %d outputs, not %zu and %zu",
                       call->input_count, bound->request.output_count, input_count, output_count);
    if (lw_ready_to_repeat(&call->last, &bound->request, &call->run, inputs, outputs))
        return lw_repeat_stages(&call->run, events);
    lw_note_arrays(&call->last, inputs, outputs);
    return plan_and_run(call, events);
}

void lw_call_release(lw_call *call)
{
    if (call) {
        lw_workspace_free(&call->workspace, call->device);
        for (int i = 0; i < 2; i++) {
            lw_schedule_release(call->schedules[i], call->device);
            free(call->most_extents[i]);
        }
        lw_last_run_free(&call->last);
        lw_room_close(&call->bound.room);
        lw_room_close(&call->room_for_parts);
        lw_room_close(&call->run.room);
        lw_program_release(call->program);
        free(call);
    }
}
