/* A stage, made ready for the CPU. */
#pragma once
#include "cpu/routine.h"
#include "stage/backend.h"

typedef struct lw_cpu_kernel {
    const lw_stage *stage; /* for its operands and passes; the routines stand for its steps */
    const lw_loops *loops;
    lw_routine recomputing, keeping; /* the second is used only if it keeps something */
    const lw_reduction *reductions;
    int reduction_count;
    bool stops_early[LW_MAX_PASSES];
    bool follows_tree, seeks_position; /* some reduction does */
    bool takes_slices;
    int64_t value_size, widest_size; /* of its widest element, and of its widest value */
    int64_t strip_bytes;
    int64_t turn, tile;   /* the elements of each, where its buffers are to stay in the near caches */
    int64_t largest_tile; /* that it ever has buffers for */

    size_t scratch_size; /* for any plan on one thread */
    int64_t cost;        /* of an element, where one simple op on 32 bits is 1 */
} lw_cpu_kernel;

lw_status lw_kernel_create(const lw_loops *loops, const lw_stage *stage, lw_cpu_kernel **kernel);
void lw_kernel_free(lw_cpu_kernel *kernel);
