/* What a kernel must be like to be fast on a GPU. */
#pragma once
#include "gpu_shape/measure.h"

/* A limit of 0 is not checked. In every case nothing spills, no constant load differs by lane, and the
 * results have the CPU's bits. The limits from `busy_groups` on are for launches that do a tenth of the loads
 * or more. */
typedef struct shape_limits {
    int registers;
    int stack_bytes; /* here 0 is a limit too */
    int barriers;    /* that one group passes; NO_BARRIERS for none */
    int busy_groups;
    double coalesced;  /* the least share of fetched sectors that is used, in loads and in stores */
    double wide;       /* the least share of loaded bytes that come 16 to a work-item, */
    int lanes;         /* or as this many elements, if those are fewer */
    double in_flight;  /* the fewest loads that a warp has in flight when it waits, on average */
    double bank_turns; /* local memory must be used, with at most this many turns for an access */
    double inner_fma;  /* the least share of fma in the inner loop */
    double overlapped; /* for host arrays: the least share of the transfers that can overlap a kernel */
} shape_limits;

enum { NO_BARRIERS = -1 };

/* Writes a line for each rule that is broken. Host arrays must also go once each way, through pinned buffers
 * that an earlier call made. */
void judge(FILE *out, const workload *w, const measurement *m, const shape_limits *limits);
