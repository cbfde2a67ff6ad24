#include "opencl/tiling.h"

enum {
    MOST_GROUPS = 1 << 14, /* PoCL compiles a kernel again for a grid of 65536 work-items or more */
    GROUP_ELEMENTS = 1 << 14,
    GROUPS_PER_UNIT = 8,
    NARROW_TILE_COLUMNS =
        128, /* the cache lines of an operand that is not transposed in a tile serve the next rows */
    TRANSPOSED_ROWS = 128,
    BAND_ELEMENTS = 1 << 12,   /* these stay in the first cache between passes */
    CACHED_ELEMENTS = 1 << 15, /* and two such bands in the second */
    SHORT_ROW_VECTORS = 4
};

static int64_t least_group_elements(const lw_walk *walk, int64_t columns)
{
    return lw_most(GROUP_ELEMENTS, walk->rows * columns / (MOST_GROUPS / 2));
}

size_t lw_tile_cpu_map(const lw_cl_job *job, lw_walk *walk, bool has_transposed)
{
    int64_t width = 1 << job->form->width_bits, room = job->form->tile_vectors;
    int64_t columns = lw_least(has_transposed ? NARROW_TILE_COLUMNS : GROUP_ELEMENTS, walk->columns);
    int64_t rows = lw_least(lw_divide_up(GROUP_ELEMENTS, columns), walk->line);
    if (walk->transposed) {
        rows = lw_least(lw_least(TRANSPOSED_ROWS, room / 2), walk->line);
        columns = width * lw_least(1 << lw_floor_log2((uint64_t)(room / rows - 1)),
                                   lw_divide_up(walk->columns, width));
    }
    walk->tile_columns = (unsigned)columns;
    walk->tile_rows = (unsigned)rows;
    walk->tiles_along = (unsigned)lw_divide_up(walk->columns, columns);
    lw_round_up_lines(walk, rows);
    int64_t tiles = (int64_t)walk->tiles_along * (walk->rows / rows);
    walk->group_tiles =
        (unsigned)lw_divide_up(least_group_elements(walk, walk->tiles_along * columns), rows * columns);
    return (size_t)lw_divide_up(tiles, walk->group_tiles);
}

/* Rows that are neighbours in memory are read in long stretches, as far as that leaves a band for every unit.
 */
static int choose_band_bits(const lw_cl_job *job, const lw_walk *walk, bool rows_are_neighbours)
{
    int64_t rows = BAND_ELEMENTS / lw_most(walk->columns, 1);
    if (rows_are_neighbours)
        rows = lw_most(rows, walk->columns > LW_TREE_BLOCK ? INT32_MAX
                                                           : walk->rows / job->device->limits.compute_units);
    int64_t bits =
        lw_least(lw_floor_log2((uint64_t)lw_least(rows, job->form->band_vectors << job->form->width_bits)),
                 lw_ceil_log2(walk->line));
    return (int)lw_most(bits, job->form->width_bits - lw_vector_bits(job, walk));
}

/* What this place in the loop reads later: a strand's next vector, the next band, or a page further on. */
static void choose_prefetch(const lw_cl_job *job, lw_walk *walk)
{
    bool band_is_small =
        walk->columns << walk->band_bits <= (job->stage->pass_count > 1 ? CACHED_ELEMENTS : BAND_ELEMENTS);
    if (band_is_small)
        walk->rows_ahead = 1U << walk->band_bits;
    else
        walk->columns_ahead = !walk->across                       ? LW_TREE_BLOCK
                              : walk->columns > LW_TREE_BLOCK / 4 ? LW_TREE_LANES
                                                                  : 1;
}

void lw_tile_cpu_reduction(const lw_cl_job *job, lw_walk *walk, int piece_bits)
{
    int64_t width = 1 << job->form->width_bits;
    walk->band_bits = (unsigned)choose_band_bits(job, walk, walk->across && walk->columns >= width);
    int64_t band_rows = 1 << walk->band_bits;
    lw_round_up_lines(walk, band_rows);
    walk->goes_down =
        walk->across || (walk->columns <= SHORT_ROW_VECTORS * width && band_rows > SHORT_ROW_VECTORS);

    int64_t parts = (int64_t)job->device->limits.compute_units * GROUPS_PER_UNIT / (walk->rows / band_rows);
    int64_t part_bits = lw_usual_part_bits(band_rows);
    if (!piece_bits)
        part_bits = parts < 4
                        ? LW_LAUNCH_BITS
                        : lw_most(part_bits, lw_ceil_log2((uint64_t)lw_divide_up(walk->columns, parts)));
    lw_split_rows(walk, part_bits, piece_bits);

    int64_t columns = lw_most(lw_least(walk->columns, walk->tile_columns), 1);
    walk->tile_rows =
        (unsigned)(band_rows * lw_divide_up(least_group_elements(walk, columns), band_rows * columns));
    int64_t vectors = walk->across ? band_rows / width * columns : band_rows * lw_divide_up(columns, width);
    choose_prefetch(job, walk);
    walk->keeps = !walk->parts && walk->column_axes <= 1 && vectors <= job->form->kept_vectors;
}
