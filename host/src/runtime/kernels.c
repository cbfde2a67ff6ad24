#include "runtime/kernels.h"
#include "base/error.h"
#include "cpu/plain.h"
#include <stdlib.h>
#include <string.h>

/* How far back to look for an equal stage, which keeps the search linear. */
enum { RECENT_STAGES = 256 };

static void cast_one(lw_type from, lw_type to, const void *x, void *y)
{
    lw_plain_cast(lw_best_isa(), from, to, 1, x, y);
}

static void apply_to_one(int op, lw_type type, const void *const inputs[3], void *const outputs[2])
{
    lw_plain_map(lw_best_isa(), op, type, 1, inputs, outputs);
}

lw_target lw_target_of(const lw_device *device)
{
    return (lw_target){.has_f64 = device->info.types >> LW_F64 & 1,
                       .compiles_stages = device->info.memory != LW_MEMORY_HOST,
                       .sorts_to_scatter =
                           device->backend->sorts_to_scatter && device->backend->sorts_to_scatter(device),
                       .cast = cast_one,
                       .apply = apply_to_one};
}

/* A kernel of whole rows remembers the length that it last had, and so serves one stage. */
static bool can_share_kernel(const lw_stage *a, const lw_stage *b)
{
    return a->kind == b->kind && !lw_is_row_kind(a->kind) && a->step_count == b->step_count &&
           a->operand_count == b->operand_count && a->pass_count == b->pass_count &&
           a->variant == b->variant && a->takes_any_order == b->takes_any_order &&
           memcmp(a->steps, b->steps, (size_t)a->step_count * sizeof *a->steps) == 0 &&
           memcmp(a->operands, b->operands, (size_t)a->operand_count * sizeof *a->operands) == 0;
}

/* The layers of a model are equal stages. With one kernel they compile once, and find it in the cache. */
static lw_status compile_stages(lw_device *device, lw_schedule *schedule, bool is_prepared)
{
    lw_scheduled_stage *stages = schedule->stages.items;
    for (int i = 0; i < schedule->stages.count; i++) {
        lw_scheduled_stage *own = &stages[i];
        own->stage.is_prepared = is_prepared;
        for (int j = i - 1; j >= 0 && j >= i - RECENT_STAGES && !own->shares_kernel; j--) {
            own->shares_kernel = can_share_kernel(&own->stage, &stages[j].stage);
            own->kernel = own->shares_kernel ? stages[j].kernel : NULL;
        }
        if (!own->shares_kernel)
            LW_TRY(device->backend->runners[own->stage.kind]->compile(device, &own->stage, &own->kernel));
    }
    return LW_OK;
}

lw_status lw_schedule_build(lw_device *device, const lw_request *request, lw_schedule **schedule)
{
    lw_schedule *built = calloc(1, sizeof *built);
    if (!built)
        return lw_out_of_memory();
    lw_target target = lw_target_of(device);
    lw_status status = lw_compile(request, &target, built);
    if (status == LW_OK)
        status = compile_stages(device, built, request->is_prepared);
    if (status == LW_OK)
        *schedule = built;
    else
        lw_schedule_release(built, device);
    return status;
}

void lw_schedule_release(lw_schedule *schedule, lw_device *device)
{
    if (!schedule)
        return;
    LW_EACH (lw_scheduled_stage, stage, schedule->stages)
        if (stage->kernel && !stage->shares_kernel)
            device->backend->runners[stage->stage.kind]->release(device, stage->kernel);
    lw_schedule_free(schedule);
    free(schedule);
}
