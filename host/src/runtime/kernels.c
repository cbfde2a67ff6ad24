#include "runtime/kernels.h"
#include "base/error.h"
#include "cpu/plain.h"
#include <stdlib.h>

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

static lw_status compile_stages(lw_device *device, lw_schedule *schedule, bool is_prepared)
{
    LW_EACH (lw_scheduled_stage, stage, schedule->stages) {
        stage->stage.is_prepared = is_prepared;
        LW_TRY(device->backend->runners[stage->stage.kind]->compile(device, &stage->stage, &stage->kernel));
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
        if (stage->kernel)
            device->backend->runners[stage->stage.kind]->release(device, stage->kernel);
    lw_schedule_free(schedule);
    free(schedule);
}
