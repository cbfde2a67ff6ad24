/* Makes each call of some kind fail in turn, during a whole use of the library.
 *
 * Check's assertions allocate, so nothing between arming and disarming uses them. */
#pragma once
#include "support/devices.h"

typedef enum fault_kind { NO_FAULT, ALLOCATION_FAULT, OPENCL_FAULT } fault_kind;

/* Called before anything that can fail; says whether it is to. */
bool fault_strikes(fault_kind kind, const char *function);

/* Counts the library's blocks of memory and references to OpenCL objects. */
void count_holding(int change);

/* Whether a fault has struck that will keep on striking. */
bool fault_persists(void);

typedef struct world world;

/* A step can be repeated after a failure, and leaves what it computed in the world's results. */
typedef struct fault_step {
    const char *name;
    lw_status (*run)(world *w);
} fault_step;

typedef struct fault_plan {
    const char *selector;
    const fault_step *steps; /* until one without a name */
    fault_kind kind;
    bool persistent; /* every later call fails too */
} fault_plan;

/* Each step must give the results that it gives without a fault, or an error with a message. After a passing
 * fault it must succeed when repeated, and after any fault nothing may be left held. Returns how many places
 * there were to fail. */
int sweep_faults(fault_plan plan);
