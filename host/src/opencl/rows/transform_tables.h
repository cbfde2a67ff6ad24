/* How the passes of one length are cut into launches, and the tables that those read. */
#pragma once
#include "opencl/launch.h"
#include "stage/shelf.h"
#include "stage/transform.h"

/* The passes of one launch. Places in the tables count complex values. */
typedef struct lw_cl_sweep {
    int first, end; /* passes */
    int room_bits;  /* log2 of the values that its tile may have */
    int64_t depth, places, roots;
} lw_cl_sweep;

typedef struct lw_cl_transform_tables {
    lw_shelved shelved;
    lw_transform_method method;
    lw_cl_sweep sweeps[LW_MOST_RADICES];
    int sweep_count;
    int64_t untangling, chirp, filter;
    int64_t no_places; /* those of a launch without passes */
    bool has_filter;   /* transformed; until then the filter is as lw_chirp_filter gives it */
    bool is_new;
    cl_mem buffer;
} lw_cl_transform_tables;

/* log2 of the columns that a tile should have where those are neighbours in memory. */
int lw_cl_least_tile_bits(const lw_cl_form *form);

/* With `is_wide`, even a tile of whole rows has that many. Give them back if this succeeds. */
lw_status lw_cl_take_transform_tables(const lw_cl_run_state *run, int64_t length, bool is_wide,
                                      lw_cl_transform_tables **tables);
void lw_cl_return_transform_tables(const lw_cl_run_state *run, lw_cl_transform_tables *tables);

/* The error for a buffer that is too large. */
lw_status lw_cl_refuse_transform(const lw_cl_run_state *run, size_t bytes);
