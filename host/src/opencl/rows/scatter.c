/* Launches a scatter: once for each level if its indices are sorted, and else once. */
#include "opencl/rows/rows.h"

enum { WIDEST_BAND_BITS = 8 };

static bool rows_share_indices(lw_cl_rows_job *job)
{
    return job->rows.extents[0] >> job->form->width_bits > 0 && lw_cl_track(&job->rows, LW_INDICES)[0] == 0 &&
           lw_cl_track(&job->rows, LW_VALUES)[0] == 1 && lw_cl_track(&job->rows, LW_SUMS)[0] == 1;
}

static lw_status scatter_sorted(lw_cl_rows_job *job, lw_scatter_walk *walk)
{
    lw_rows *rows = &walk->rows;
    lw_cl_set_bands(rows, rows_share_indices(job) ? job->form->width_bits : 0);
    walk->goes_across = rows->axes > 0 && lw_cl_track(rows, LW_SUMS)[0] == 1;
    walk->room = 2 * lw_divide_up(rows->length, LW_CHAIN_RUN);
    int levels = rows->length > 0 ? lw_chain_levels(rows->length) : 0;
    if (levels > 1)
        LW_TRY(lw_cl_take_partials(job->run, (size_t)(rows->bands * walk->room) * job->form->total_size,
                                   &job->partials));
    for (walk->level = -1; walk->level < levels; walk->level++) {
        walk->items = (unsigned)(rows->bands * (walk->level < 0 ? walk->extent : rows->length));
        LW_TRY(lw_cl_launch_rows(job, job->plan, walk,
                                 (size_t)lw_divide_up(walk->items, (int64_t)1 << job->form->group_bits)));
    }
    return LW_OK;
}

static lw_status scatter_in_one_pass(lw_cl_rows_job *job, lw_scatter_walk *walk)
{
    lw_rows *rows = &walk->rows;
    lw_type type = job->run->kernel->stage->operands[0].type;
    int share_bits = lw_ceil_log2((uint64_t)lw_divide_up(job->count, job->run->device->limits.compute_units));
    int64_t band_bits = lw_least(lw_most(share_bits - 1, job->form->width_bits), WIDEST_BAND_BITS);
    lw_cl_set_bands(rows, rows_share_indices(job) ? (int)band_bits : 0);
    size_t groups = lw_cl_batch_bands(job, rows, (rows->length + walk->extent) << rows->band_bits);
    if (lw_is_float(type) && rows->length > LW_CHAIN_RUN) {
        walk->room = lw_scatter_words(rows->length, walk->extent, lw_size_of(type) << rows->band_bits);
        LW_TRY(lw_cl_take_partials(job->run, groups * (size_t)walk->room * sizeof(cl_long), &job->partials));
    }
    return lw_cl_launch_rows(job, job->plan, walk, groups);
}

lw_status lw_cl_scatter(lw_cl_rows_job *job)
{
    lw_scatter_walk walk = {.rows = job->rows, .extent = job->plan->operands[LW_SUMS].indexed_extent};
    return (job->run->kernel->stage->variant ? scatter_sorted : scatter_in_one_pass)(job, &walk);
}
