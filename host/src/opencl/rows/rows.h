/* What the OpenCL runners of whole rows share. */
#pragma once
#include "kernels/rows/walk.h"
#include "opencl/kernel.h"
#include "stage/rows.h"

extern const lw_stage_runner lw_cl_whole_rows;

/* A box of a plan whose arrays are all on the device. */
typedef struct lw_cl_rows_job {
    const lw_cl_run_state *run;
    const lw_plan *plan;
    const lw_cl_form *form;
    lw_rows rows; /* with the operands as its first tracks, and no bands yet */
    int64_t count;
    lw_cl_partials partials;
} lw_cl_rows_job;

/* Each enqueues all the launches of a box. The caller gives the partials back. */
lw_status lw_cl_scan(lw_cl_rows_job *job);
lw_status lw_cl_sort(lw_cl_rows_job *job);
lw_status lw_cl_scatter(lw_cl_rows_job *job);
lw_status lw_cl_transform(lw_cl_rows_job *job);

/* In one box, to bound its partials. */
int64_t lw_cl_most_transform_rows(const lw_cl_run_state *run, int64_t length);

/* The strides of a track, by axis. */
static inline lw_field *lw_cl_track(lw_rows *rows, int track)
{
    return rows->strides + (ptrdiff_t)track * LW_ROW_AXES;
}

void lw_cl_set_bands(lw_rows *rows, int band_bits);

/* For the CPU shape: sets the batch so that each work-item has enough to do, and counts the work-items. */
size_t lw_cl_batch_bands(const lw_cl_rows_job *job, lw_rows *rows, int64_t work_in_band);

lw_status lw_cl_launch_rows(const lw_cl_rows_job *job, const lw_plan *plan, const void *walk, size_t groups);
