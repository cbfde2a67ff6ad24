/* Builds the steps of one stage. Equal steps are shared, and a few that change no bit are left out. */
#pragma once
#include "base/pool.h"
#include "stage/cast_route.h"
#include "stage/stage.h"

/* After running out of memory the builders return step 0, and lw_steps_finish says so. */
typedef struct lw_steps {
    lw_pool steps;
    bool out_of_memory;
} lw_steps;

lw_steps lw_steps_new(void);

/* A step without arguments has the level given; others take theirs from their arguments. */
int lw_steps_add(lw_steps *s, lw_step step);

int lw_steps_follow(lw_steps *s, int step, const lw_route *route);
int lw_steps_load(lw_steps *s, int operand, lw_type type, lw_level level);

/* For a table of this type. */
int lw_steps_gather(lw_steps *s, lw_gather_kind kind, int operand, lw_type type, lw_level level, int sought);
void lw_steps_store(lw_steps *s, int value, int operand, lw_type type, lw_level level);

/* Result `result` of an op that computes in `type`, on arguments and with a result as their own lanes hold
 * them. */
int lw_steps_op(lw_steps *s, int op, lw_type type, const int *args, int result);

/* Moves the steps that the stores need into the stage, and gives each its passes. */
lw_status lw_steps_finish(lw_steps *s, lw_stage *stage);
