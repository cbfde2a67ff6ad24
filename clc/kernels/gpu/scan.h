/* The GPU's shell of a scan. A group moves a band of runs through local memory, a tile at a time. All its
 * work-items load and store the tile, in the order of memory, and one for each run goes through the terms. */
#include "kernels/rows/scan.h"

enum { LW_TILE = LW_GROUP_SIZE * LW_TILE_VECTORS * LW_WIDTH };

/* One vector of a tile. The word after each run spreads the runs over the banks. */
typedef struct lw_share {
    lw_offset at, stride; /* in the operand, from the tile's start */
    int in_tile, apart;
    int lanes;
} lw_share;

LW_INLINE lw_share lw_share_of(const lw_scan_walk *walk, int track, int runs, int terms, int vector)
{
    const bool across = walk->across[track] != 0;
    const uint inner_bits = across ? walk->rows.band_bits : walk->term_bits;
    const int element = (vector * LW_GROUP_SIZE + (int)LW_ITEM) * LW_WIDTH,
              pitch = (1 << walk->term_bits) + 1;
    const int outer = element >> inner_bits, inner = element - (outer << inner_bits);
    const int run = across ? inner : outer, term = across ? outer : inner;
    const lw_offset between = lw_between_rows(&walk->rows, track), step = walk->rows.steps[track];
    const lw_share share = {run * between + term * step, across ? between : step, run * pitch + term,
                            across ? pitch : 1,
                            run >= runs || term >= terms ? 0
                            : across                     ? runs - run
                                                         : terms - term};
    return share;
}

#define LW_EACH_SHARE(track)                                                                           \
    LW_UNROLL for (int vector = 0; vector < LW_TILE_VECTORS;                                           \
                   vector++) for (lw_share share = lw_share_of(walk, track, band.rows, count, vector); \
                                  share.lanes > 0; share.lanes = 0)
#define LW_IN_TILE(lane, tile, share) tile[share.in_tile + (lane)*share.apart]

LW_KERNEL void lw_stage(LW_SCAN_PARAMETERS, const lw_scan_walk given, __global LW_VALUE *partials)
{
    __local LW_VALUE tile[LW_TILE + LW_GROUP_SIZE];
    const lw_scan_walk *walk = &given;
    const lw_band band = lw_band_at(&walk->rows, (uint)get_group_id(0));
    const int run = (int)LW_ITEM, length = (int)walk->rows.length;
    LW_VALUE running = LW_AS_VALUE(walk->rows.start), carries[LW_MOST_CARRIES];
    LW_UNROLL
    for (int k = 0; k < LW_MOST_CARRIES; k++)
        carries[k] = k < (int)walk->carry_count && run < band.rows
                         ? partials[lw_place_of(walk, &band, run, walk->carries[k], k)]
                         : running;
    int done = 0;
    do {
        walk += lw_fresh_zero();
        const int count = min(length - done, 1 << walk->term_bits);
        lw_each_value loaded[LW_TILE_VECTORS] = {0};
        LW_EACH_SHARE(LW_TERMS)
        loaded[vector].all = lw_get(terms + band.at[LW_TERMS] + done * walk->rows.steps[LW_TERMS] + share.at,
                                    share.stride, share.lanes);
        LW_EACH_SHARE(LW_TERMS)
        {
            LW_UNROLL
            for (int lane = 0; lane < LW_WIDTH; lane++)
                LW_IN_TILE(lane, tile, share) = loaded[vector].each[lane];
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        __local LW_VALUE *own = tile + run * ((1 << walk->term_bits) + 1);
        _Pragma("unroll 4") for (int term = 0; term < (run < band.rows ? count : 0); term++)
        {
            const LW_VALUE next = LW_FOLD(running, own[term]);
            LW_VALUE result = walk->excludes ? running : next;
            LW_EACH_CARRY result = LW_FOLD(carries[k], result);
            own[term] = result;
            running = next;
        }
        /* Global too, since the results may replace terms that other work-items have read. */
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

        if (walk->writes) {
            LW_EACH_SHARE(LW_RESULTS)
            lw_put(results + band.at[LW_RESULTS] + done * walk->rows.steps[LW_RESULTS] + share.at,
                   share.stride, share.lanes, lw_canonical(LW_OF_LANES(LW_VALUE, LW_IN_TILE, tile, share)));
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        done += count;
    } while (done < length);
    if (walk->totals.runs != 0 && run < band.rows)
        partials[lw_place_of(walk, &band, run, walk->totals, 0)] = running;
}
