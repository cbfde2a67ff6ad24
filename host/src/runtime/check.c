/* What is checked of a call's arguments before anything is written. */
#include "base/error.h"
#include "runtime/run.h"
#include <stdio.h>

lw_operand_label lw_label(const lw_request *request, int index)
{
    bool is_output = index >= request->input_count;
    const char *const *names = is_output ? request->output_names : request->input_names;
    const char *role = is_output ? "output" : "input";
    index = is_output ? lw_named_part(request->other_outputs, index - request->input_count)
                      : lw_named_part(request->other_inputs, index);
    lw_operand_label label;
    if (names)
        (void)snprintf(label.text, sizeof label.text, "%s '%s'", role, names[index]);
    else
        (void)snprintf(label.text, sizeof label.text, "%s %d", role, index);
    return label;
}

__attribute__((cold, noinline)) static lw_status name_operand(const lw_request *request, int index,
                                                              lw_status status)
{
    return lw_fail(status, "%s: %s", lw_label(request, index).text, lw_last_error());
}

static inline lw_status blame(const lw_request *request, int index, lw_status status)
{
    return status == LW_OK ? LW_OK : name_operand(request, index, status);
}

lw_status lw_check_layouts(const lw_request *request)
{
    for (int i = 0; i < request->input_count + request->output_count; i++)
        if (lw_operand_at(request, i))
            LW_TRY(blame(request, i, lw_view_check_layout(lw_operand_at(request, i), &(lw_span){0})));
    return LW_OK;
}

static lw_status check_output_shape(const lw_execution *run, int output)
{
    const lw_array *array = run->request->outputs[output];
    const lw_shape *wanted = &run->schedule->outputs[output].shape;
    int64_t shape[LW_MAX_RANK] = {0};
    lw_shape_values(wanted, run->extents, shape);
    bool fits = array->rank == wanted->rank;
    for (int axis = 0; fits && axis < array->rank; axis++)
        fits = array->shape[axis] == shape[axis];
    if (fits)
        return LW_OK;
    return lw_fail(LW_ERR_SHAPE, "%s has shape %s, but its result has shape %s",
                   lw_label(run->request, run->request->input_count + output).text,
                   lw_shape_text(array->rank, array->shape).text, lw_shape_text(wanted->rank, shape).text);
}

lw_status lw_check_shapes(const lw_execution *run)
{
    LW_EACH (const lw_scheduled_stage, stage, run->schedule->stages) {
        int64_t shape[LW_MAX_RANK] = {0};
        lw_shape_values(&stage->space.shape, run->extents, shape);
        if (lw_extent_product(stage->space.shape.rank, shape) < 0)
            return lw_fail(LW_ERR_SHAPE,
                           "the broadcast shape %s overflows: it has more elements than 64 bits can count",
                           lw_shape_text(stage->space.shape.rank, shape).text);
    }
    for (int i = 0; i < run->request->output_count; i++)
        LW_TRY(check_output_shape(run, i));
    return LW_OK;
}

static lw_status locate(lw_device *device, const lw_array *array, bool written, lw_operand_state *state)
{
    lw_span span = lw_view_span(array);
    LW_TRY(lw_view_check_data(array, &span));
    if (written && array->flags & LW_ARRAY_READ_ONLY)
        return lw_fail(LW_ERR_ARGUMENT, "it is read-only; lw_array_upload makes a copy that can be written");
    lw_place place = {NULL, (int64_t)(intptr_t)array->data};
    if (array->memory != LW_MEMORY_HOST && !device->backend->locate)
        return lw_fail(LW_ERR_ARGUMENT, "it is in OpenCL memory, and the device %s takes host arrays only",
                       device->info.selector);
    if (array->memory != LW_MEMORY_HOST && span.first != span.end)
        LW_TRY(device->backend->locate(device, array->data, span.first, span.end, written, &place));
    state->region = (lw_region){place.allocation, {place.origin + span.first, place.origin + span.end}};
    state->origin = place.origin;
    return LW_OK;
}

lw_status lw_locate_operands(const lw_execution *run)
{
    const lw_request *request = run->request;
    for (int i = 0; i < request->input_count + request->output_count; i++) {
        const lw_array *array = lw_operand_at(request, i);
        bool is_output = i >= request->input_count;
        run->states[i] = (lw_operand_state){0};
        if (is_output && run->schedule->outputs[i - request->input_count].is_read_back)
            LW_TRY(blame(request, i, locate(run->device, array, false, &run->states[i])));
        if (array)
            LW_TRY(blame(request, i, locate(run->device, array, is_output, &run->states[i])));
    }
    return LW_OK;
}

lw_status lw_check_events(const lw_device *device, const lw_events *events)
{
    if (!events)
        return LW_OK;
    LW_TRY(lw_check_struct_size("lw_events", events, sizeof *events));
    for (uint32_t i = 0; events->wait && i < events->wait_count; i++)
        if (events->done == &events->wait[i])
            return lw_fail(LW_ERR_ARGUMENT, "lw_events.done points at wait[%u], whose event would be lost",
                           (unsigned)i);
    if (events->done)
        *events->done = NULL;
    if (events->wait_count && !events->wait)
        return lw_fail(LW_ERR_ARGUMENT, "lw_events.wait is null, and wait_count is %u",
                       (unsigned)events->wait_count);
    if (device->info.memory == LW_MEMORY_HOST && (events->wait_count || events->done))
        return lw_fail(LW_ERR_ARGUMENT, "the device %s takes no OpenCL events", device->info.selector);
    return LW_OK;
}
