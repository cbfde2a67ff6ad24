/* A call that was not prepared: finds or builds its schedule, and runs it. */
#include "runtime/parts.h"
#include "runtime/run.h"

static unsigned mix(unsigned hash, uint64_t word)
{
    return (unsigned)(((hash ^ word) * 0x9e3779b97f4a7c15U) >> 32);
}

/* Never 0. */
static unsigned hash_of(const lw_request *request, int64_t variant)
{
    unsigned hash = mix(0, (uint64_t)variant);
    for (int i = 0; i < request->input_count; i++) {
        const lw_array *input = request->inputs[i];
        hash = mix(hash, input ? (unsigned)input->type << 8 | (unsigned)input->rank : 0);
    }
    for (int i = 0; i < request->output_count; i++)
        hash = mix(hash, (uint64_t)(request->output_nodes ? request->output_nodes[i] : 0) << 8 |
                             request->outputs[i]->type);
    return hash | 1U << 31;
}

static lw_status run_chosen(lw_execution *run, const lw_events *events)
{
    LW_TRY(lw_check_shapes(run));
    lw_workspace workspace = {0};
    run->workspace = &workspace;
    /* A workspace makes its runs follow each other, which a call with events did not ask for. */
    bool borrows = run->schedule->buffer_count > 0 && !events;
    if (borrows)
        lw_workspace_borrow(&workspace, run->device);
    lw_status status = lw_run_stages(run, events);
    if (borrows && status == LW_OK)
        lw_workspace_return(&workspace, run->device);
    else
        lw_workspace_free(&workspace, run->device);
    run->workspace = NULL;
    return status;
}

static lw_status choose_if_it_fits(lw_execution *run, const lw_schedule *schedule, bool *fits)
{
    *fits = lw_types_fit(schedule, run->request);
    if (*fits)
        LW_TRY(lw_run_choose(run, schedule));
    *fits = *fits && !lw_failing_term(run) && !lw_failing_guard(run) && !lw_failing_reshape(run);
    return LW_OK;
}

static lw_status run_cached_or_new(const lw_lookup *lookup, lw_execution *run, const lw_events *events)
{
    int64_t variant = lookup->variant * 2 + run->request->copies_reshapes;
    unsigned hash = hash_of(run->request, variant);
    lw_cache_set *set = &lookup->sets[hash & (lookup->set_count - 1)];
    lw_cache_entry *entry;
    for (int way = 0; (entry = lw_cache_next(set, hash, &way));) {
        bool fits = false;
        lw_status status = entry->variant == variant ? choose_if_it_fits(run, entry->schedule, &fits) : LW_OK;
        if (fits && status == LW_OK)
            status = run_chosen(run, events);
        lw_cache_leave(set, entry, fits);
        if (fits || status != LW_OK)
            return status;
    }
    lw_schedule *schedule;
    LW_TRY(lookup->build(lookup, run->device, run->request, &schedule));
    entry = lw_cache_add(set, hash, variant, schedule, run->device);
    lw_status status = lw_run_choose(run, schedule);
    if (status == LW_OK) {
        (void)lw_failing_term(run);
        status = run_chosen(run, events);
    }
    if (entry)
        lw_cache_leave(set, entry, true);
    else
        lw_schedule_release(schedule, run->device);
    return status;
}

static lw_status run_real_request(const lw_lookup *lookup, lw_device *device, const lw_request *request,
                                  const lw_events *events)
{
    lw_execution run; /* not zeroed: most of it is room that a small call leaves unused */
    run.device = device;
    run.request = request;
    run.kept_plans = NULL;
    run.needs_fallback = false;
    lw_room_open(&run.room);
    lw_status status = run_cached_or_new(lookup, &run, events);
    lw_room_close(&run.room);
    if (status != LW_OK || !run.needs_fallback)
        return status;
    lw_request copying = *request;
    copying.copies_reshapes = true;
    return run_real_request(lookup, device, &copying, events);
}

/* Apart, so that other calls do not need its stack. */
__attribute__((noinline)) static lw_status run_parts(const lw_lookup *lookup, lw_device *device,
                                                     const lw_request *request, const lw_events *events)
{
    lw_room room;
    lw_room_open(&room);
    lw_request parts;
    lw_status status = lw_split_complex(request, true, &room, &parts);
    if (status == LW_OK)
        status = run_real_request(lookup, device, &parts, events);
    lw_room_close(&room);
    return status;
}

lw_status lw_run_request(const lw_lookup *lookup, lw_device *device, const lw_request *request,
                         const lw_events *events)
{
    bool has_complex = lw_count_complex(request->inputs, request->input_count) > 0 ||
                       lw_count_complex(request->outputs, request->output_count) > 0;
    return has_complex ? run_parts(lookup, device, request, events)
                       : run_real_request(lookup, device, request, events);
}
