#include "runtime/repeat.h"
#include "array/view.h"
#include <stddef.h>
#include <string.h>

enum { MOST_MOVING_PAIRS = 256 }; /* of an output and another array; past this, sorting them is faster */

lw_status lw_last_run_open(lw_last_run *last, const lw_schedule *schedule, size_t input_count,
                           size_t output_count)
{
    const size_t count = input_count + output_count, stages = (size_t)schedule->stages.count;
    size_t operand_count = 0;
    LW_EACH (const lw_scheduled_stage, stage, schedule->stages)
        operand_count += (size_t)stage->stage.operand_count;
    *last = (lw_last_run){.input_count = input_count, .count = count};
    last->arrays = malloc(count * (sizeof(lw_array) + sizeof(lw_span)) + stages * sizeof(lw_stage_plan) +
                          operand_count * (sizeof(lw_plan_operand) + sizeof(uint64_t)));
    if (!last->arrays)
        return lw_out_of_memory();
    last->spans = (lw_span *)(last->arrays + count);
    lw_stage_plan *plan = last->plans = (lw_stage_plan *)(last->spans + count);
    lw_plan_operand *operands = (lw_plan_operand *)(last->plans + stages);
    uint64_t *numbers = (uint64_t *)(operands + operand_count);
    LW_EACH (const lw_scheduled_stage, stage, schedule->stages) {
        *plan++ = (lw_stage_plan){.plan.operands = operands, .numbers = numbers};
        operands += stage->stage.operand_count;
        numbers += stage->stage.operand_count;
    }
    return LW_OK;
}

void lw_last_run_free(lw_last_run *last) { free(last->arrays); }

static const lw_array *given_at(const lw_last_run *last, const lw_array *inputs, const lw_array *outputs,
                                size_t i)
{
    return i < last->input_count ? &inputs[i] : &outputs[i - last->input_count];
}

void lw_note_arrays(lw_last_run *last, const lw_array *inputs, const lw_array *outputs)
{
    last->can_repeat = false;
    for (size_t i = 0; i < last->count; i++)
        last->arrays[i] = *given_at(last, inputs, outputs, i);
}

static uintptr_t address_in(const lw_array *array, int64_t bytes)
{
    return (uintptr_t)array->data + (uintptr_t)bytes;
}

static bool outputs_lie_apart(const lw_last_run *last)
{
    const lw_array *arrays = last->arrays;
    const lw_span *spans = last->spans;
    for (size_t i = last->input_count; i < last->count; i++)
        for (size_t j = 0; j < i; j++)
            if (address_in(&arrays[i], spans[i].first) < address_in(&arrays[j], spans[j].end) &&
                address_in(&arrays[j], spans[j].first) < address_in(&arrays[i], spans[i].end))
                return false;
    return true;
}

/* A handle of device memory can come to name another buffer, and an input's copy may not outlast its run. */
void lw_note_success(lw_last_run *last, const lw_execution *run)
{
    last->can_repeat = run->device->info.memory == LW_MEMORY_HOST;
    for (int i = 0; i < run->request->input_count; i++)
        last->can_repeat &= !run->states[i].needs_copy || run->workspace->never_allocates;
    last->can_move = last->can_repeat && (last->count - last->input_count) * last->count <= MOST_MOVING_PAIRS;
    for (size_t i = 0; last->can_move && i < last->count; i++) {
        last->spans[i] = lw_view_span(&last->arrays[i]);
        last->can_move = last->spans[i].first != last->spans[i].end;
    }
    last->can_move = last->can_move && outputs_lie_apart(last);
}

/* ---- The next run ---- */

static bool have_same_layout(const lw_array *a, const lw_array *b)
{
    _Static_assert(offsetof(lw_array, offset) == sizeof a->data, "the layout is all that follows `data`");
    return memcmp((const char *)a + sizeof a->data, (const char *)b + sizeof b->data,
                  sizeof *a - sizeof a->data) == 0;
}

/* The parts of a complex array are views of their own, which start in step with it. */
static void move_parts(const lw_array *const *parts, const lw_array *const *wholes, const int *others,
                       int count)
{
    for (int i = 0; others && i < count; i++)
        if (others[i] >= 0)
            ((lw_array *)parts[i])->data = wholes[lw_named_part(others, i)]->data;
}

static void move_plans(const lw_last_run *last, const lw_request *whole, const lw_execution *run)
{
    const lw_request *parts = run->request;
    move_parts(parts->inputs, whole->inputs, parts->other_inputs, parts->input_count);
    move_parts(parts->outputs, whole->outputs, parts->other_outputs, parts->output_count);
    for (const lw_stage_plan *made = last->plans; made < last->plans + run->schedule->stages.count; made++)
        for (int i = 0; !made->is_idle && i < made->plan.operand_count; i++)
            if (made->plan.operands[i].array)
                made->plan.operands[i].data = made->plan.operands[i].array->data;
}

static bool have_same_extents(const lw_execution *run)
{
    int64_t value;
    LW_EACH (const lw_scheduled_term, term, run->schedule->terms)
        if (term->term.kind == LW_TERM_INPUT &&
            (!lw_term_evaluate(&term->term, run->request->inputs, run->extents, &value) ||
             value != run->extents[term->extent]))
            return false;
    return true;
}

bool lw_ready_to_repeat(lw_last_run *last, const lw_request *whole, const lw_execution *run,
                        const lw_array *inputs, const lw_array *outputs)
{
    bool has_moved = false;
    if (!last->can_repeat)
        return false;
    for (size_t i = 0; i < last->count; i++) {
        const lw_array *given = given_at(last, inputs, outputs, i);
        if (!have_same_layout(given, &last->arrays[i]))
            return false;
        if (given->data == last->arrays[i].data)
            continue;
        if (!last->can_move || !given->data || !lw_view_is_aligned(given))
            return false;
        last->arrays[i].data = given->data;
        has_moved = true;
    }
    if (has_moved && !outputs_lie_apart(last))
        return false;
    if (has_moved)
        move_plans(last, whole, run);
    return have_same_extents(run);
}
