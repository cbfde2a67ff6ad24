/* A compiled program, and how a caller's names become its operands. */
#pragma once
#include "runtime/run.h"

enum { LW_PROGRAM_CACHE_SETS = 4 };

struct lw_program {
    lw_device *device;
    lw_graph graph;
    const char **input_names;
    lw_cache_set schedules[LW_PROGRAM_CACHE_SETS], deputy_schedules[LW_PROGRAM_CACHE_SETS];
    atomic_long extra_references;
};

/* The pointers lead into `room`. */
typedef struct lw_bound {
    lw_request request;
    const lw_array **inputs, **outputs;
    int *input_of_binding;
    lw_room room;
} lw_bound;

/* A run that was not prepared, after its events and layouts are checked. */
lw_status lw_run_program(lw_program *program, const lw_request *request, const lw_events *events);

/* binding.c: matches names. The caller closes the room whatever the status. */
lw_status lw_bind(const lw_program *program, const lw_binding *inputs, size_t input_count,
                  const lw_binding *outputs, size_t output_count, lw_bound *bound);
