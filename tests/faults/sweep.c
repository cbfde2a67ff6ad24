#include "sweep.h"
#include "base/error.h"
#include "workload.h"
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Atomic fault_kind armed;
static atomic_bool counting, persistent;
static atomic_int calls_left, held;
static const char *_Atomic struck;

bool fault_strikes(fault_kind kind, const char *function)
{
    if (kind != armed)
        return false;
    int left = calls_left--;
    if (left == 0)
        struck = function;
    return left == 0 || (left < 0 && persistent);
}

void count_holding(int change)
{
    if (counting)
        held += change;
}

bool fault_persists(void) { return struck && persistent; }

/* What is wrong with the step, or null. Sets *stop if the fault keeps it from succeeding. */
static const char *try_step(const fault_step *next, world *w, bool *stop)
{
    bool spent = struck && !persistent;
    lw_set_error("%s", "");
    lw_status status = next->run(w);
    if (status == LW_OK)
        return NULL;
    if (!struck || spent)
        return "failed without a cause";
    if (status != LW_ERR_MEMORY && (status != LW_ERR_DEVICE || armed == ALLOCATION_FAULT))
        return "gave the wrong status";
    if (!lw_last_error()[0])
        return "gave no message";
    *stop = persistent;
    return persistent || next->run(w) == LW_OK ? NULL : "failed again";
}

/* Without `compare`, it records the results after each step. */
static void run_steps(fault_plan plan, int place, results *after_step, bool compare)
{
    world *w = calloc(1, sizeof *w);
    ck_assert_ptr_nonnull(w);
    w->selector = plan.selector;
    struck = NULL;
    held = 0;
    calls_left = place;
    persistent = plan.persistent;
    counting = true;
    armed = plan.kind;

    const char *complaint = NULL, *name = "";
    bool stop = false;
    for (int i = 0; plan.steps[i].name && !complaint && !stop; i++) {
        name = plan.steps[i].name;
        complaint = try_step(&plan.steps[i], w, &stop);
        if (!compare)
            after_step[i] = w->results;
        else if (!complaint && !stop && memcmp(&after_step[i], &w->results, sizeof(results)) != 0)
            complaint = "gave a wrong result";
    }
    release_world(w);

    armed = NO_FAULT;
    counting = false;
    free(w);
    const char *where = struck ? struck : "nothing";
    ck_assert_msg(!complaint, "fault %d, in %s: %s %s: %s", place, where, name, complaint, lw_last_error());
    ck_assert_msg(held == 0, "fault %d, in %s, up to %s: %d more taken than given back", place, where, name,
                  held);
}

int sweep_faults(fault_plan plan)
{
    enum { MOST_STEPS = 32 };
    static results after_step[MOST_STEPS];
    run_steps((fault_plan){.selector = plan.selector, .steps = plan.steps, .kind = plan.kind}, -1, after_step,
              false);
    int place = 0;
    do
        run_steps(plan, place++, after_step, true);
    while (struck);
    return place - 1;
}
