/* A prepared call on the CPU keeps the plans of its last run. If the next has the same layouts and extents,
 * only the addresses are checked and changed, which is most of the time of a call on small arrays. */
#pragma once
#include "runtime/run.h"

typedef struct lw_last_run {
    lw_array *arrays; /* copies of its inputs, in the caller's order, and then of its outputs */
    lw_span *spans;   /* of each */
    size_t input_count, count;
    lw_stage_plan *plans;
    bool can_repeat;
    bool can_move; /* no output's bytes met another array's, so that the plans hold at other addresses */
} lw_last_run;

/* Free it even if this fails. The plans are for that schedule. */
lw_status lw_last_run_open(lw_last_run *last, const lw_schedule *schedule, size_t input_count,
                           size_t output_count);
void lw_last_run_free(lw_last_run *last);

/* Before a run that makes plans, which must take `last->arrays`; and after it, if it succeeded. */
void lw_note_arrays(lw_last_run *last, const lw_array *inputs, const lw_array *outputs);
void lw_note_success(lw_last_run *last, const lw_execution *run);

/* Whether lw_repeat_stages will do for these arrays. If so, the run and its plans now refer to them; if
 * not, note them. `whole` is the run's request before its complex arrays were split. */
bool lw_ready_to_repeat(lw_last_run *last, const lw_request *whole, const lw_execution *run,
                        const lw_array *inputs, const lw_array *outputs);
