/* Makes each stage's plan, and hands it to the backend. */
#include "runtime/run.h"
#include "cpu/plain.h"
#include "runtime/deputy.h"
#include "runtime/device.h"
#include <string.h>

/* On a device the copy is of all the bytes that the view spans, which takes no kernel. */
static lw_status copy_input(const lw_execution *run, const lw_array *input, lw_array *copy)
{
    lw_device *device = run->device;
    lw_submission *submission = &run->workspace->submission;
    if (run->workspace->never_allocates) {
        *copy = lw_view_pack(input, copy->data);
        return LW_OK;
    }
    lw_span span;
    LW_TRY(lw_view_check_layout(input, &span));
    size_t bytes =
        input->memory == LW_MEMORY_HOST ? lw_view_packed_bytes(input) : (size_t)(span.end - span.first);
    if (input->memory == LW_MEMORY_HOST && device->backend->catch_up)
        LW_TRY(device->backend->catch_up(device, submission));
    void *data;
    LW_TRY(lw_memory_allocate(device, input->memory, bytes, &data));
    if (input->memory == LW_MEMORY_HOST) {
        *copy = lw_view_pack(input, data);
        return LW_OK;
    }
    *copy = *input;
    copy->data = data;
    copy->offset -= span.first;
    return device->backend->copy(device, input->data, span.first, bytes, data, submission);
}

typedef struct planning {
    const lw_execution *run;
    const lw_scheduled_stage *stage;
    lw_stage_plan *made;
    lw_plan *plan;
    int in_plan[LW_MAX_RANK]; /* where each axis of the space is in the plan, which has the kept ones first */
    bool has_elements;
} planning;

static void lay_out_space(planning *p)
{
    const lw_space *space = &p->stage->space;
    p->plan->rank = space->shape.rank;
    p->plan->kept_rank = space->shape.rank - __builtin_popcount(space->reduced);
    for (int axis = 0, kept = 0, reduced = p->plan->kept_rank; axis < space->shape.rank; axis++) {
        p->in_plan[axis] = space->reduced >> axis & 1 ? reduced++ : kept++;
        p->plan->shape[p->in_plan[axis]] = p->run->extents[space->shape.extent[axis]];
    }
    p->has_elements = lw_plan_row_length(p->plan) > 0;
}

/* Null for what is none of the caller's arrays, or a copy of one. */
static const lw_operand_state *state_of(const lw_execution *run, const lw_operand_source *source)
{
    if (source->kind > LW_FROM_OUTPUT)
        return NULL;
    const lw_operand_state *state =
        &run->states[source->index + (source->kind == LW_FROM_OUTPUT ? run->request->input_count : 0)];
    return state->needs_copy ? NULL : state;
}

/* OpenCL does not define a kernel that uses a buffer both whole and as a sub-buffer, so then all use the
 * whole. */
static void prefer_parent(const lw_execution *run, const lw_operand_state *state, lw_plan_operand *operand)
{
    if (!state->region.allocation || state->region.allocation == operand->data)
        return;
    for (int i = 0; i < run->request->input_count + run->request->output_count; i++) {
        if (run->states[i].region.allocation == state->region.allocation &&
            lw_operand_at(run->request, i)->data != operand->data) {
            operand->data = (void *)state->region.allocation;
            operand->offset += state->origin;
            return;
        }
    }
}

static void follow_indexed_path(const planning *p, const lw_operand_source *source, const lw_array *array,
                                lw_plan_operand *operand)
{
    lw_operand_source line = *source;
    line.path = source->indexed_path;
    lw_striding striding;
    (void)lw_source_striding(&line, array, p->run->schedule->paths.items, p->run->extents, &striding);
    operand->strides[LW_INDEXED_AXIS] = operand->indexed_extent > 1 ? striding.strides[0] : 0;
}

/* Sets the strides, and moves the offset on by `unit` for each element. */
static void follow_path(const planning *p, int index, const lw_array *array, size_t unit,
                        lw_plan_operand *operand)
{
    const lw_operand_source *source = &p->stage->sources[index];
    bool is_indexed = p->stage->stage.operands[index].is_indexed;
    if ((is_indexed && operand->indexed_extent == 0) ||
        (!p->has_elements &&
         lw_path_axes(LW_ITEMS(lw_path, p->run->schedule->paths) + source->path) & p->stage->space.reduced)) {
        /* Its place and strides were not checked, and C forbids even adding 0 to a null pointer. */
        static uint64_t nothing;
        operand->offset = 0;
        if (operand->memory == LW_MEMORY_HOST && source->kind != LW_FROM_POSITIONS)
            operand->data = &nothing;
        return;
    }
    lw_striding striding;
    (void)lw_source_striding(source, array, p->run->schedule->paths.items, p->run->extents, &striding);
    operand->offset += striding.offset * (int64_t)unit;
    for (int axis = 0; axis < p->plan->rank; axis++)
        operand->strides[p->in_plan[axis]] = striding.strides[axis];
    if (is_indexed)
        follow_indexed_path(p, source, array, operand);
}

static bool is_read_later(const planning *p, const lw_operand_source *source)
{
    const lw_schedule *schedule = p->run->schedule;
    if (source->kind == LW_FROM_OUTPUT)
        return schedule->outputs[source->index].is_read_back;
    return schedule->inputs[source->index].last_stage >
           p->stage - LW_ITEMS(lw_scheduled_stage, schedule->stages);
}

static void bind_array(planning *p, int index, lw_plan_operand *operand)
{
    const lw_execution *run = p->run;
    const lw_operand_source *source = &p->stage->sources[index];
    const lw_stage_operand *kind = &p->stage->stage.operands[index];
    const lw_operand_state *state = state_of(run, source);
    if (state && state->goes_by_value) {
        operand->data = (void *)&state->value;
        return;
    }
    const lw_array *array =
        state ? lw_array_of(run->request, source) : &run->workspace->copies[source->index];
    operand->data = array->data;
    operand->offset = array->offset;
    operand->memory = array->memory;
    operand->array = array;
    operand->is_read_later = is_read_later(p, source);
    operand->in_place |= state && state->in_place && kind->role == LW_ROLE_OUTPUT;
    p->made->peeks_at_host |= array->memory == LW_MEMORY_HOST && kind->level == LW_LEVEL_UNIFORM;
    follow_path(p, index, array, lw_size_of(array->type), operand);
    if (state)
        prefer_parent(run, state, operand);
}

static void bind(planning *p, int index, lw_plan_operand *operand)
{
    const lw_execution *run = p->run;
    const lw_operand_source *source = &p->stage->sources[index];
    lw_type type = p->stage->stage.operands[index].type;
    *operand = (lw_plan_operand){.in_place = source->in_place,
                                 .indexed_extent = run->extents[source->indexed_extent]};
    if (source->kind == LW_FROM_INPUT || source->kind == LW_FROM_OUTPUT) {
        bind_array(p, index, operand);
    } else if (source->kind == LW_FROM_TEMPORARY) {
        const lw_buffer *buffer =
            &run->workspace
                 ->buffers[LW_ITEMS(lw_temporary, run->schedule->temporaries)[source->index].buffer];
        operand->data = buffer->data;
        operand->memory = buffer->memory;
        follow_path(p, index, NULL, lw_size_of(type), operand);
    } else if (source->kind == LW_FROM_POSITIONS) {
        follow_path(p, index, NULL, 1, operand);
    } else if (source->kind == LW_FROM_EXTENT) {
        operand->data = &p->made->numbers[index];
        lw_plain_cast(lw_best_isa(), LW_I64, type, 1, &run->extents[source->index], operand->data);
    }
}

static bool is_skipped_fill(const lw_execution *run, int index)
{
    const lw_scheduled_stage *stage = LW_ITEMS(lw_scheduled_stage, run->schedule->stages) + index;
    const lw_operand_source *written = &stage->sources[stage->stage.operand_count - 1];
    return written->kind == LW_FROM_OUTPUT && state_of(run, written)->skips_fill &&
           run->schedule->outputs[written->index].first_stage == index;
}

static void make_plan(const lw_execution *run, int index, lw_stage_plan *made)
{
    const lw_scheduled_stage *stage = LW_ITEMS(lw_scheduled_stage, run->schedule->stages) + index;
    planning p = {.run = run, .stage = stage, .made = made, .plan = &made->plan};
    made->plan = (lw_plan){.operands = made->plan.operands, .operand_count = stage->stage.operand_count};
    made->peeks_at_host = false;
    lay_out_space(&p);
    made->is_idle =
        is_skipped_fill(run, index) || lw_plan_rows(p.plan) == 0 || (stage->check.subject && !p.has_elements);
    if (made->is_idle)
        return;
    for (int i = 0; i < p.plan->operand_count; i++)
        bind(&p, i, &p.plan->operands[i]);
    lw_plan_simplify(p.plan, &stage->stage);
}

static lw_status run_plan(const lw_execution *run, int index, const lw_stage_plan *made)
{
    const lw_scheduled_stage *stage = LW_ITEMS(lw_scheduled_stage, run->schedule->stages) + index;
    const lw_backend *backend = run->device->backend;
    if (made->is_idle)
        return LW_OK;
    if (made->peeks_at_host && backend->catch_up)
        LW_TRY(backend->catch_up(run->device, &run->workspace->submission));
    LW_TRY(backend->runners[stage->stage.kind]->run(run->device, stage->kernel, &made->plan,
                                                    &run->workspace->submission));
    return stage->check.subject ? lw_check_indices(run, stage, &made->plan) : LW_OK;
}

static lw_status run_stage(const lw_execution *run, int index)
{
    lw_plan_operand operands[LW_MAX_OPERANDS];
    uint64_t numbers[LW_MAX_OPERANDS];
    lw_stage_plan brief, *made = run->kept_plans ? &run->kept_plans[index] : &brief;
    brief.plan.operands = operands;
    brief.numbers = numbers;
    make_plan(run, index, made);
    return run_plan(run, index, made);
}

static lw_status run_all(const lw_execution *run)
{
    LW_TRY(lw_await_deferred_checks(run));
    for (int i = 0; run->workspace->copies && i < run->request->input_count; i++)
        if (run->states[i].needs_copy)
            LW_TRY(copy_input(run, run->request->inputs[i], &run->workspace->copies[i]));
    for (int i = 0; i < run->schedule->stages.count; i++)
        LW_TRY(run->repeats ? run_plan(run, i, &run->kept_plans[i]) : run_stage(run, i));
    return LW_OK;
}

static lw_status submit(const lw_execution *run, const lw_events *events)
{
    const lw_backend *backend = run->device->backend;
    lw_submission *submission = &run->workspace->submission;
    if (run->schedule->buffer_count > 0 && !run->repeats)
        LW_TRY(lw_workspace_fit(run->workspace, run->device, run->schedule, run->extents));
    if (run->device->principal && lw_must_follow_queue(run->device->principal, events))
        return lw_run_in_turn(run->device->principal, events, run_all, run);
    submission->events = events;
    if (!backend->begin)
        return run_all(run);
    LW_TRY(backend->begin(run->device, submission));
    return backend->end(run->device, submission, run_all(run));
}

/* A single host value is read before anything runs, so it may overlap anything. */
static void read_single_values(const lw_execution *run)
{
    for (int i = 0; i < run->request->input_count; i++) {
        const lw_input_slot *slot = &run->schedule->inputs[i];
        const lw_array *input = run->request->inputs[i];
        bool is_single = slot->last_stage >= 0 && input->memory == LW_MEMORY_HOST;
        for (int axis = 0; is_single && axis < slot->shape.rank; axis++)
            is_single = slot->shape.extent[axis] == LW_ONE;
        run->states[i].goes_by_value = is_single;
        if (is_single)
            memcpy(&run->states[i].value, (const char *)input->data + input->offset, lw_size_of(input->type));
    }
}

lw_status lw_run_stages(lw_execution *run, const lw_events *events)
{
    run->repeats = false;
    LW_TRY(lw_locate_operands(run));
    read_single_values(run);
    lw_status status = lw_resolve_overlaps(run);
    if (status == LW_OK && !run->needs_fallback)
        status = submit(run, events);
    if (!run->workspace->never_allocates)
        lw_workspace_free_copies(run->workspace);
    return status;
}

lw_status lw_repeat_stages(lw_execution *run, const lw_events *events)
{
    run->repeats = true;
    read_single_values(run);
    return submit(run, events);
}
