/* One stage's host arrays on their way through the device. Each is either in a replica, or streams: each trip
 * brings its part into a room of device memory. */
#pragma once
#include "opencl/staging.h"
#include "opencl/staging/depot.h"

typedef struct lw_cl_staged {
    lw_cl_replica *replica; /* or null */
    lw_plan_operand in_replica;
    lw_cl_parcel written; /* an output's part of its replica */

    bool streams;
    bool goes_in_pieces; /* then the columns are the outer axes of its room */
    int64_t capacity;    /* the elements that one trip should take */
    lw_cl_spot rooms[2]; /* for alternate trips */
    int turn;
    lw_host_view view; /* of the current box, in the room's order */
    int64_t count;     /* in the view; with pieces, for each column */
} lw_cl_staged;

typedef struct lw_cl_stager {
    const lw_cl_run_state *run;
    const lw_stage *stage;
    const lw_plan *plan;
    lw_cl_depot *depot;
    lw_box tile;    /* the shape of all boxes but those at the ends */
    int piece_bits; /* log2 of the columns in a trip, or 0 if it takes whole rows */
    lw_cl_block blocks[2 * LW_MAX_OPERANDS];
    int block_count;
    lw_cl_staged arrays[]; /* by operand */
} lw_cl_stager;

/* ---- replicas.c ---- */

/* Puts in a replica each array that is in one already, or that another operand or stage needs too. */
lw_status lw_cl_assign_replicas(lw_cl_stager *self);

/* Moves a streaming input to a replica of its own, if there is room. */
lw_status lw_cl_replicate_operand(lw_cl_stager *self, int operand);

/* After the stage: drops the replicas that it has made stale, and those that no later one needs. */
void lw_cl_prune_replicas(lw_cl_stager *self);

/* ---- cutting.c ---- */

/* Sets the tile and the pieces, and takes the rooms. */
lw_status lw_cl_cut_for_streaming(lw_cl_stager *self);

/* The elements of an operand that one trip takes of a box; with pieces, for each column. */
int64_t lw_cl_streamed_count(const lw_cl_stager *self, int operand, const lw_box *box);

/* Of the axes in a set that an operand moves along, the one with the longest or shortest stride; or -1. */
int lw_cl_extreme_axis(const lw_plan_operand *operand, const lw_box *box, unsigned axes, bool longest);

/* The elements that an operand has along its indexed axis, if it has one. */
static inline int64_t lw_cl_indexed_count(const lw_plan_operand *operand)
{
    return operand->indexed_extent > 1 && operand->strides[LW_INDEXED_AXIS] ? operand->indexed_extent : 1;
}

static inline unsigned lw_axes_below(int end_axis) { return (1U << end_axis) - 1; }
