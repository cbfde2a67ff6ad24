/* The size of tiles, bands, teams and parts, for a walk whose axes are settled. */
#pragma once
#include "opencl/geometry.h"
#include "tree.h"

/* These count the groups. `has_transposed` is also true of an operand that goes through no tile. */
size_t lw_tile_cpu_map(const lw_cl_job *job, lw_walk *walk, bool has_transposed);
size_t lw_tile_gpu_map(const lw_cl_job *job, lw_walk *walk, bool has_transposed);

/* `piece_bits` is that of lw_cl_reduce_geometry. */
void lw_tile_cpu_reduction(const lw_cl_job *job, lw_walk *walk, int piece_bits);
void lw_tile_gpu_reduction(const lw_cl_job *job, lw_walk *walk, int piece_bits);

enum {
    LW_BLOCK_BITS = __builtin_ctz(LW_TREE_BLOCK),
    LW_USUAL_PART_BITS =
        16 /* in a group's elements: enough to be worth a group, and the totals that it leaves */
};

static inline int lw_vector_bits(const lw_cl_job *job, const lw_walk *walk)
{
    return walk->across ? 0 : job->form->width_bits;
}

static inline void lw_round_up_lines(lw_walk *walk, int64_t band_rows)
{
    walk->extents[0] = lw_divide_up(walk->line, band_rows) * band_rows;
    // NOLINTNEXTLINE(*DivideZero): a launch has rows
    walk->rows = walk->rows / walk->line * (unsigned)walk->extents[0];
}

static inline void lw_split_rows(lw_walk *walk, int64_t part_bits, int piece_bits)
{
    walk->tile_columns = 1U << lw_least(part_bits, piece_bits ? piece_bits : LW_LAUNCH_BITS);
    bool is_split = piece_bits || walk->columns > walk->tile_columns;
    walk->parts = is_split ? (unsigned)lw_divide_up(walk->columns, walk->tile_columns) : 0;
}

/* For groups of this many rows. */
static inline int64_t lw_usual_part_bits(int64_t rows)
{
    return lw_most(LW_USUAL_PART_BITS - lw_ceil_log2((uint64_t)rows), LW_BLOCK_BITS + 2);
}
