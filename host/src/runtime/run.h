/* Runs a schedule on a call's arrays. */
#pragma once
#include "array/overlap.h"
#include "runtime/cache.h"
#include "runtime/room.h"
#include "runtime/workspace.h"

/* The outputs are numbered after the inputs. An input that is not bound is null. */
static inline const lw_array *lw_operand_at(const lw_request *request, int index)
{
    return index < request->input_count ? request->inputs[index]
                                        : request->outputs[index - request->input_count];
}

/* What a run finds out about one of those. */
typedef struct lw_operand_state {
    lw_region region;
    int64_t origin;                 /* where its `data` is in the region's allocation */
    uint64_t value;                 /* of an input that goes by value */
    int64_t reach;                  /* the furthest end of the outputs up to this place in their order */
    int in_order;                   /* the output at this place, by where they start */
    bool goes_by_value, needs_copy; /* of an input */
    bool in_place, skips_fill;      /* of an output */
} lw_operand_state;

/* What a run works out for one stage. `plan.operands` and `numbers` have room for each operand. */
typedef struct lw_stage_plan {
    lw_plan plan;
    uint64_t *numbers;  /* the values of operands that are extents */
    bool is_idle;       /* it has nothing to do */
    bool peeks_at_host; /* it takes one element of a host array by value */
} lw_stage_plan;

typedef struct lw_execution {
    lw_device *device;
    const lw_request *request;
    const lw_schedule *schedule;
    int64_t *extents;
    lw_operand_state *states;
    lw_workspace *workspace;
    lw_stage_plan *kept_plans; /* by stage; or null, and each lasts only while its stage runs */
    bool repeats;              /* the kept plans are right as they are */
    bool needs_fallback; /* it stopped before it began: only a schedule with more temporaries can serve */
    lw_room room;        /* for the extents and the states */
} lw_execution;

/* ---- check.c ---- */

/* "input 'x'" or "input 0", for messages. */
typedef struct lw_operand_label {
    char text[LW_MAX_NAME + 16];
} lw_operand_label;
lw_operand_label lw_label(const lw_request *request, int index);

/* Checks the struct, and clears the event that it returns. */
lw_status lw_check_events(const lw_device *device, const lw_events *events);

/* Checks the layout of each array, and names the one at fault. */
lw_status lw_check_layouts(const lw_request *request);

/* Checks the outputs' shapes, and the sizes that the stages run over. */
lw_status lw_check_shapes(const lw_execution *run);

/* Checks each array's memory, and finds where it lies. */
lw_status lw_locate_operands(const lw_execution *run);

/* ---- fit.c ---- */

/* Makes room for a run of this schedule. */
lw_status lw_run_choose(lw_execution *run, const lw_schedule *schedule);

/* Whether the arrays have the types and ranks that it was built for. */
bool lw_types_fit(const lw_schedule *schedule, const lw_request *request);

/* These return what fails, or null. The first evaluates the extents, which the others need. */
const lw_scheduled_term *lw_failing_term(const lw_execution *run);
const lw_guard *lw_failing_guard(const lw_execution *run);
const lw_reshape_guard *lw_failing_reshape(const lw_execution *run);

/* The caller's array that an operand is in, or null. */
const lw_array *lw_array_of(const lw_request *request, const lw_operand_source *source);

/* ---- hazards.c ---- */

/* Refuses outputs that overlap, and decides which inputs must be copied before the outputs are written. */
lw_status lw_resolve_overlaps(lw_execution *run);

/* Whether an input may need that copy even if the output is the very same array. */
bool lw_update_needs_copy(const lw_schedule *schedule, int input, int output);

/* ---- indices.c ---- */

/* After a stage that checks indices has run on this plan. */
lw_status lw_check_indices(const lw_execution *run, const lw_scheduled_stage *stage, const lw_plan *plan);

/* These report what earlier calls left: the first at the start of a call, if that waits, and the second once
 * the device has been waited for. */
lw_status lw_await_deferred_checks(const lw_execution *run);
lw_status lw_report_deferred_checks(lw_device *device);

/* ---- run.c ---- */

/* For a schedule that fits. */
lw_status lw_run_stages(lw_execution *run, const lw_events *events);

/* On the plans that the last run kept. */
lw_status lw_repeat_stages(lw_execution *run, const lw_events *events);

/* ---- lookup.c ---- */

/* The schedules of one graph, or of several that `variant` tells apart. */
typedef struct lw_lookup {
    lw_cache_set *sets;
    unsigned set_count; /* a power of two */
    int64_t variant;
    lw_status (*build)(const struct lw_lookup *lookup, lw_device *device, const lw_request *request,
                       lw_schedule **schedule);
    const void *context;
} lw_lookup;

/* All of a call that was not prepared, after its layouts are checked. */
lw_status lw_run_request(const lw_lookup *lookup, lw_device *device, const lw_request *request,
                         const lw_events *events);
