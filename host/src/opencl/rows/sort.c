/* Cuts the passes of clc/sort_network.h into launches, each of which does all that it can within chunks. */
#include "stage/sort.h"
#include "opencl/rows/rows.h"
#include <limits.h>
#include <stdlib.h>

/* A chunk that is spread over a long span keeps so many vectors together, for whole cache lines. */
enum { LOW_BITS = 3 };

/* Passes of one level, on the top bits of their span. After a flip of lanes the halves no longer line up. */
static void spread_chunks(const lw_cl_rows_job *job, lw_network *network, lw_sort_walk *walk)
{
    lw_network next = *network;
    lw_sort_pass first = lw_take_pass(&next);
    int skipped = first.bits - job->form->chunk_bits;
    walk->skipped = (unsigned)skipped;
    walk->mirrors = (unsigned)first.flips;
    walk->network = (lw_network){network->block_bits - skipped, network->lane_bits, network->level - skipped,
                                 network->top - skipped, LOW_BITS};
    next = walk->network;
    do {
        (void)lw_take_pass(&next);
        walk->passes++;
    } while (next.top > LOW_BITS && !first.high_lanes);
    network->top = next.top + skipped;
}

static bool puts_rows_in_lanes(const lw_cl_rows_job *job)
{
    const lw_rows *rows = &job->rows;
    int64_t lanes = (int64_t)1 << job->form->width_bits;
    if (4 * (int64_t)rows->extents[0] < 3 * lanes)
        return false;
    return llabs(rows->strides[0]) < llabs(rows->steps[0]) ||
           rows->length <= (job->form->group_bits ? 4 * lanes : 1 << job->form->chunk_bits);
}

lw_status lw_cl_sort(lw_cl_rows_job *job)
{
    const int width_bits = job->form->width_bits, chunk_bits = job->form->chunk_bits;
    bool in_lanes = puts_rows_in_lanes(job);
    const lw_sort_panel panel = lw_sort_panel_of(job->rows.length, in_lanes ? 0 : width_bits);
    lw_cl_set_bands(&job->rows, in_lanes ? width_bits : 0);
    if (panel.bits > chunk_bits) {
        size_t bytes = (size_t)(job->rows.bands * panel.vectors) * job->form->total_size;
        if (bytes > job->run->device->base.max_allocation)
            return lw_fail(LW_ERR_UNSUPPORTED,
                           "this sort needs %zu bytes, more than \"%s\" allocates at once", bytes,
                           job->run->device->identity.name);
        LW_TRY(lw_cl_take_partials(job->run, bytes, &job->partials));
    }
    size_t groups = (size_t)lw_ceil_div((int64_t)job->rows.bands << panel.bits, (int64_t)1 << chunk_bits);
    for (lw_network network = panel.network; !lw_is_sorted(&panel, &network);) {
        lw_sort_walk walk = {.rows = job->rows,
                             .vectors = panel.vectors,
                             .network = network,
                             .block_bits = network.block_bits,
                             .panel_bits = (unsigned)panel.bits,
                             .loads = network.level == LW_OCTET_BITS};
        walk.passes = (unsigned)lw_take_passes_within(&panel, &network, chunk_bits, INT_MAX);
        if (walk.passes == 0)
            spread_chunks(job, &network, &walk);
        walk.stores = lw_is_sorted(&panel, &network);
        LW_TRY(lw_cl_launch_rows(job, job->plan, &walk, groups));
    }
    return LW_OK;
}
