/* What the test driver measures of a launch. The counts are of PTX as it runs, one for a
 * warp's instruction. */
#pragma once
#include <stdint.h>
#include <stdio.h>

/* Accesses to global memory. */
typedef struct traffic {
    uint64_t requests;
    uint64_t bytes;          /* over all lanes */
    uint64_t wide_bytes[5];  /* of accesses with at least 2^i bytes in a lane */
    uint64_t distinct_bytes; /* lanes with one address count once */
    uint64_t sector_bytes;   /* of the 32-byte sectors that each request touches */
} traffic;

typedef struct launch_figures {
    char kernel[64], ptx_path[512];
    uint64_t groups, group_size, local_bytes;
    int registers, spill_bytes, stack_bytes; /* from ptxas */
    uint64_t busy_groups;                    /* that touch global memory */
    uint64_t instructions, fmas;
    uint64_t loop_instructions, loop_fmas; /* of those that run over half as often as any */
    uint64_t barriers;                     /* the most that one group passes */
    uint64_t varying_constant_loads;
    uint64_t local_requests, local_turns; /* a request takes more turns where lanes meet in a bank */
    uint64_t load_waits;                  /* loads that are in flight together share one */
    traffic loads, stores;
} launch_figures;

/* Of nothing, the share is whole. */
static inline double share(uint64_t part, uint64_t whole) { return whole ? (double)part / (double)whole : 1; }

void print_launch(FILE *out, const launch_figures *f);
