/* A use of most of the library, as steps for sweep_faults. */
#pragma once
#include "sweep.h"

enum { ROWS = 5, COLUMNS = 37, ELEMENTS = ROWS * COLUMNS };

typedef struct results {
    float values[ELEMENTS], columns[COLUMNS], total;
    uint64_t other;
} results;

struct world {
    const char *selector;
    lw_device *device;
    lw_array x, y; /* on the device */
    lw_program *program;
    lw_call *call;
    results results;
};

lw_status open_device(world *w);

/* The step that uploads x, a matrix of varied numbers, and allocates y to match. */
lw_status make_arrays(world *w);

/* Downloads y into results.values. */
lw_status fetch_y(world *w);

void release_world(world *w);

/* Single ops, on every kind of operand; and a program of several stages, with a gradient, run
 * and prepared. */
extern const fault_step op_steps[], program_steps[];
