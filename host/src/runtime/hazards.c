/* Arrays that overlap. Every input is read as it was before the call, whatever the outputs are
 * written over. */
#include "runtime/run.h"

static lw_operand_state *output_state(const lw_execution *run, int output)
{
    return &run->states[run->request->input_count + output];
}

/* ---- The outputs in order of address, so that thousands of arrays are not compared in pairs ---- */

static bool starts_before(const lw_region *a, const void *allocation, int64_t address)
{
    return a->allocation != allocation ? (uintptr_t)a->allocation < (uintptr_t)allocation
                                       : a->bytes.first < address;
}

static const lw_region *region_in_order(const lw_execution *run, int place)
{
    return &output_state(run, output_state(run, place)->in_order)->region;
}

/* Shell's sort, since qsort may allocate. */
static void sort_outputs(const lw_execution *run)
{
    int count = run->request->output_count;
    for (int place = 0; place < count; place++)
        output_state(run, place)->in_order = place;
    for (int gap = count / 2; gap > 0; gap = gap == 2 ? 1 : gap * 5 / 11) {
        for (int next = gap; next < count; next++) {
            int output = output_state(run, next)->in_order, place = next;
            const lw_region *region = &output_state(run, output)->region;
            for (; place >= gap && starts_before(region, region_in_order(run, place - gap)->allocation,
                                                 region_in_order(run, place - gap)->bytes.first);
                 place -= gap)
                output_state(run, place)->in_order = output_state(run, place - gap)->in_order;
            output_state(run, place)->in_order = output;
        }
    }
    for (int place = 0; place < count; place++) {
        const lw_region *region = region_in_order(run, place);
        bool follows = place > 0 && region_in_order(run, place - 1)->allocation == region->allocation &&
                       output_state(run, place - 1)->reach > region->bytes.end;
        output_state(run, place)->reach = follows ? output_state(run, place - 1)->reach : region->bytes.end;
    }
}

/* How many outputs start before the region ends. */
static int places_before_end(const lw_execution *run, const lw_region *region)
{
    int low = 0, high = run->request->output_count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (starts_before(region_in_order(run, middle), region->allocation, region->bytes.end))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The next output below *place whose bytes meet the region's, or -1. */
static int next_meeting(const lw_execution *run, const lw_region *region, int *place)
{
    while (--*place >= 0 && region_in_order(run, *place)->allocation == region->allocation &&
           output_state(run, *place)->reach > region->bytes.first)
        if (lw_regions_meet(region_in_order(run, *place), region))
            return output_state(run, *place)->in_order;
    return -1;
}

static lw_status check_outputs_apart(const lw_execution *run)
{
    const lw_request *request = run->request;
    for (int own = 0; own < request->output_count; own++) {
        int output = output_state(run, own)->in_order;
        const lw_array *array = request->outputs[output];
        const lw_region *region = region_in_order(run, own);
        if (region->bytes.first != region->bytes.end && lw_may_overlap_itself(array))
            return lw_fail(
                LW_ERR_ARGUMENT,
                "%s may overlap itself: with shape %s and strides %s, two elements can share an address",
                lw_label(request, request->input_count + output).text,
                lw_shape_text(array->rank, array->shape).text,
                lw_shape_text(array->rank, array->strides).text);
        for (int place = own, other; (other = next_meeting(run, region, &place)) >= 0;)
            if (lw_may_overlap(array, region, request->outputs[other], &output_state(run, other)->region))
                return lw_fail(
                    LW_ERR_ARGUMENT, "%s may overlap %s; outputs must be apart",
                    lw_label(request, request->input_count + (other < output ? other : output)).text,
                    lw_label(request, request->input_count + (other < output ? output : other)).text);
    }
    return LW_OK;
}

/* ---- Inputs under outputs ---- */

static bool is_same_array(const lw_execution *run, int input, int output)
{
    const lw_array *a = run->request->inputs[input], *b = run->request->outputs[output];
    const lw_region *in = &run->states[input].region, *out = &output_state(run, output)->region;
    bool same = in->allocation == out->allocation && in->bytes.first == out->bytes.first;
    for (int axis = 0; same && axis < a->rank; axis++)
        same = a->shape[axis] <= 1 || a->strides[axis] == b->strides[axis];
    return same;
}

static int writing_operand(const lw_scheduled_stage *stage, int output)
{
    int i = 0;
    while (stage->stage.operands[i].role != LW_ROLE_OUTPUT || stage->sources[i].kind != LW_FROM_OUTPUT ||
           stage->sources[i].index != output)
        i++;
    return i;
}

/* Whether a stage is through with an operand's element when it writes the output's at the same position. */
static bool is_read_in_step(const lw_scheduled_stage *stage, int read, int written)
{
    const lw_stage_operand *in = &stage->stage.operands[read], *out = &stage->stage.operands[written];
    bool is_read_elsewhere =
        in->is_indexed || lw_is_row_kind(stage->stage.kind) ||
        (stage->stage.kind == LW_STAGE_PRODUCT && read >= stage->stage.operand_count - 2);
    bool levels_agree =
        in->level == out->level || stage->stage.kind != LW_STAGE_REDUCE || stage->space.shape.rank == 0;
    return !is_read_elsewhere && levels_agree && lw_size_of(in->type) == lw_size_of(out->type);
}

static bool have_same_addresses(const lw_execution *run, const lw_scheduled_stage *stage,
                                const int operands[2])
{
    lw_striding stridings[2];
    int64_t first[2];
    for (int i = 0; i < 2; i++) {
        const lw_operand_source *source = &stage->sources[operands[i]];
        const lw_array *array = lw_array_of(run->request, source);
        (void)lw_source_striding(source, array, run->schedule->paths.items, run->extents, &stridings[i]);
        first[i] = (int64_t)((uint64_t)(run->states[source->index + i * run->request->input_count].origin +
                                        array->offset) +
                             (uint64_t)stridings[i].offset * lw_size_of(array->type));
    }
    bool same = first[0] == first[1];
    for (int axis = 0; same && axis < stage->space.shape.rank; axis++)
        same = run->extents[stage->space.shape.extent[axis]] <= 1 ||
               stridings[0].strides[axis] == stridings[1].strides[axis];
    return same;
}

/* Whether each element is written by the very step that reads it. Without a run, of one array as both. */
static bool is_in_place(const lw_execution *run, const lw_scheduled_stage *stage, int input, int output)
{
    int written = writing_operand(stage, output);
    for (int read = 0; read < stage->stage.operand_count; read++) {
        const lw_operand_source *source = &stage->sources[read], *result = &stage->sources[written];
        if (source->kind != LW_FROM_INPUT || source->index != input)
            continue;
        if (!is_read_in_step(stage, read, written) ||
            !(run ? have_same_addresses(run, stage, (int[]){read, written})
                  : source->path == result->path && lw_same_extents(&source->shape, &result->shape)))
            return false;
    }
    return true;
}

bool lw_update_needs_copy(const lw_schedule *schedule, int input, int output)
{
    const lw_output_slot *slot = &schedule->outputs[output];
    int written = slot->updated_input == input ? slot->update_stage : slot->first_stage;
    int read = schedule->inputs[input].last_stage;
    return read > written ||
           (read == written &&
            !is_in_place(NULL, LW_ITEMS(lw_scheduled_stage, schedule->stages) + read, input, output));
}

/* A copy in host memory is packed, and so has other strides than the ones that a reshape was found to fit. */
static lw_status plan_copy(lw_execution *run, int input, int output)
{
    const lw_request *request = run->request;
    LW_EACH (const lw_reshape_guard, guard, run->schedule->reshapes)
        run->needs_fallback |=
            guard->is_expressible && guard->source.kind == LW_FROM_INPUT && guard->source.index == input;
    run->states[input].needs_copy = true;
    if (!run->workspace->never_allocates)
        return lw_workspace_list_copies(run->workspace, request->input_count);
    if (run->workspace->copies[input].data)
        return LW_OK;
    run->needs_fallback |= run->schedule->reorders_results;
    if (run->needs_fallback)
        return LW_OK;
    return lw_fail(
        LW_ERR_UNSUPPORTED,
        "%s overlaps %s in a way that needs a copy, and a prepared call on one thread never allocates",
        lw_label(request, input).text, lw_label(request, request->input_count + output).text);
}

static lw_status resolve(lw_execution *run, int input, int output)
{
    const lw_output_slot *slot = &run->schedule->outputs[output];
    lw_operand_state *state = output_state(run, output);
    int read = run->schedule->inputs[input].last_stage,
        written = state->skips_fill ? slot->update_stage : slot->first_stage;
    if (read < written)
        return LW_OK;
    if (read == written &&
        is_in_place(run, LW_ITEMS(lw_scheduled_stage, run->schedule->stages) + read, input, output)) {
        state->in_place = true;
        return LW_OK;
    }
    if (!lw_may_overlap(run->request->inputs[input], &run->states[input].region,
                        run->request->outputs[output], &state->region))
        return LW_OK;
    return plan_copy(run, input, output);
}

lw_status lw_resolve_overlaps(lw_execution *run)
{
    const lw_schedule *schedule = run->schedule;
    sort_outputs(run);
    LW_TRY(check_outputs_apart(run));
    for (int output = 0; output < schedule->output_count; output++) {
        int input = schedule->outputs[output].updated_input;
        output_state(run, output)->skips_fill = input >= 0 && is_same_array(run, input, output);
    }
    for (int input = 0; input < schedule->input_count; input++) {
        const lw_operand_state *state = &run->states[input];
        if (schedule->inputs[input].last_stage < 0 || state->goes_by_value)
            continue;
        for (int place = places_before_end(run, &state->region), output;
             (output = next_meeting(run, &state->region, &place)) >= 0;)
            LW_TRY(resolve(run, input, output));
    }
    return LW_OK;
}
