/* Indices that are out of range. A call that waits reports its own. One that only enqueues leaves that to the
 * next which waits. */
#include "runtime/run.h"
#include <inttypes.h>
#include <string.h>

static lw_status refuse(const lw_index_check *check, const char *when)
{
    uint64_t index = check->worst - lw_index_shift(check);
    if (check->is_signed && check->is_narrow)
        index = (uint64_t)(int32_t)index;
    bool is_negative = check->is_signed && index >> 63;
    lw_set_error_at((lw_position){check->line, check->column},
                    "%s: index %s%" PRIu64 " is out of range for an axis of %" PRId64 "%s", check->subject,
                    is_negative ? "-" : "", is_negative ? -index : index, check->extent, when);
    return LW_ERR_INDEX;
}

static bool waits(const lw_execution *run)
{
    for (int i = 0; i < run->request->input_count + run->request->output_count; i++) {
        bool is_used = i >= run->request->input_count || run->schedule->inputs[i].last_stage >= 0;
        if (is_used && lw_operand_at(run->request, i)->memory == LW_MEMORY_HOST &&
            !run->states[i].goes_by_value)
            return true;
    }
    return false;
}

lw_status lw_check_indices(const lw_execution *run, const lw_scheduled_stage *stage, const lw_plan *plan)
{
    const lw_scheduled_check *known = &stage->check;
    lw_index_check check = {.extent = run->extents[known->extent],
                            .is_signed = known->is_signed,
                            .line = known->at.line,
                            .column = known->at.column,
                            .subject = known->subject};
    const lw_plan_operand *result = &plan->operands[plan->operand_count - 1];
    size_t size = lw_size_of(stage->stage.operands[plan->operand_count - 1].type);
    check.is_narrow = size == 4;
    const lw_backend *backend = run->device->backend;
    lw_submission *submission = &run->workspace->submission;
    if (result->memory == LW_MEMORY_HOST)
        memcpy(&check.worst, result->data, size);
    else if (waits(run))
        LW_TRY(backend->read(run->device, result->data, size, &check.worst, submission));
    else
        return backend->defer_check(run->device, result->data, size, &check, submission);
    return lw_indices_fit(&check) ? LW_OK : refuse(&check, "");
}

lw_status lw_report_deferred_checks(lw_device *device)
{
    lw_index_check check;
    if (!atomic_load(&device->has_deferred_checks) || !device->backend->take_failed_check(device, &check))
        return LW_OK;
    return refuse(&check, ", in an earlier call that did not wait");
}

lw_status lw_await_deferred_checks(const lw_execution *run)
{
    if (!atomic_load(&run->device->has_deferred_checks) || !waits(run))
        return LW_OK;
    LW_TRY(run->device->backend->catch_up(run->device, &run->workspace->submission));
    return lw_report_deferred_checks(run->device);
}
