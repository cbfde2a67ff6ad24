/* How a box is dealt out to work-groups. No result depends on these choices. */
#pragma once
#include "kernels/walk.h"
#include "opencl/box.h"
#include "opencl/form.h"

typedef struct lw_cl_job {
    const lw_cl_device *device;
    const lw_stage *stage;
    const lw_cl_form *form;
    const lw_plan *plan;
} lw_cl_job;

typedef struct lw_cl_geometry {
    lw_walk walk;
    int axes[LW_SLOT_COUNT]; /* the plan's axis in each slot, or -1 */
    size_t groups;           /* in a reduction, for each part */
} lw_cl_geometry;

/* The lw_box_test of a job: where to cut a box that is too large for one launch. */
int lw_cl_launch_cut(const lw_cl_job *job, const lw_box *box);

lw_cl_geometry lw_cl_map_geometry(const lw_cl_job *job, const lw_box *box);

/* With `piece_bits`, rows are split into parts of at most 2^piece_bits columns. With 0, only if that pays. */
lw_cl_geometry lw_cl_reduce_geometry(const lw_cl_job *job, const lw_box *box, int piece_bits);
