/* Cuts the passes of clc/sort_network.h into launches, each of which does all that it can within chunks. */
#include "stage/sort.h"
#include "opencl/rows/rows.h"
#include <limits.h>
#include <stdlib.h>

enum {
    SPREAD_BITS =
        7, /* a chunk that is spread over a long span has at most 2^7 pieces, of whole cache lines */
    CPU_CHUNK_BITS = 9 /* short rows stay in a CPU's first cache */
};

/* Passes of one level, on the top bits of their span. After a flip of lanes the halves no longer line up. */
static void spread_chunks(lw_network *network, lw_sort_walk *walk)
{
    lw_network next = *network;
    lw_sort_pass first = lw_take_pass(&next);
    int skipped = first.bits - walk->chunk_bits,
        low_bits = (int)lw_most(walk->chunk_bits - SPREAD_BITS, LW_OCTET_BITS);
    walk->skipped = (unsigned)skipped;
    walk->mirrors = (unsigned)first.flips;
    walk->network = (lw_network){network->block_bits - skipped, network->lane_bits, network->level - skipped,
                                 network->top - skipped, low_bits};
    next = walk->network;
    do {
        (void)lw_take_pass(&next);
        walk->passes++;
    } while (next.top > low_bits && !first.high_lanes);
    network->top = next.top + skipped;
}

static bool puts_rows_in_lanes(const lw_cl_rows_job *job)
{
    const lw_rows *rows = &job->rows;
    int64_t lanes = (int64_t)1 << job->form->width_bits;
    if (4 * (int64_t)rows->extents[0] < 3 * lanes)
        return false;
    return llabs(rows->strides[0]) < llabs(rows->steps[0]) ||
           rows->length <= (job->form->group_bits ? 4 * lanes : 1 << CPU_CHUNK_BITS);
}

lw_status lw_cl_sort(lw_cl_rows_job *job)
{
    const int width_bits = job->form->width_bits;
    bool in_lanes = puts_rows_in_lanes(job);
    const lw_sort_deck deck = lw_sort_deck_of(job->rows.length, in_lanes ? 0 : width_bits);
    const int most_bits = job->form->chunk_bits;
    const int chunk_bits =
        job->form->group_bits ? most_bits : (int)lw_least(lw_most(deck.bits, CPU_CHUNK_BITS), most_bits);
    lw_cl_set_bands(&job->rows, in_lanes ? width_bits : 0);
    if (deck.bits > chunk_bits) {
        size_t bytes = (size_t)(job->rows.bands * deck.vectors) * job->form->total_size;
        if (bytes > job->run->device->base.max_allocation)
            return lw_fail(LW_ERR_UNSUPPORTED,
                           "this sort needs %zu bytes, more than \"%s\" allocates at once", bytes,
                           job->run->device->identity.name);
        LW_TRY(lw_cl_take_partials(job->run, bytes, &job->partials));
    }
    size_t groups = (size_t)lw_divide_up((int64_t)job->rows.bands << deck.bits, (int64_t)1 << chunk_bits);
    for (lw_network network = deck.network; !lw_is_sorted(&deck, &network);) {
        lw_sort_walk walk = {.rows = job->rows,
                             .vectors = deck.vectors,
                             .network = network,
                             .chunk_bits = chunk_bits,
                             .block_bits = network.block_bits,
                             .deck_bits = (unsigned)deck.bits,
                             .loads = network.level == LW_OCTET_BITS};
        walk.passes = (unsigned)lw_take_passes_within(&deck, &network, chunk_bits, INT_MAX);
        if (walk.passes == 0)
            spread_chunks(&network, &walk);
        walk.stores = lw_is_sorted(&deck, &network);
        LW_TRY(lw_cl_launch_rows(job, job->plan, &walk, groups));
    }
    return LW_OK;
}
