#include "opencl/tiling.h"

enum {
    LINE_BITS = 3, /* eight 128-bit accesses fill a cache line */
    SECTOR_BYTES = 32,
    GROUPS_PER_UNIT = 16, /* with this many, the last to end leave few units idle */
    MOST_JOINING_ROUNDS = 16,
    FREE_STRAND_BITS = 6, /* where a strand may have any length; an `any` can stop only between two */
    /* Below these, a launch for each pass costs more than idle units do. */
    LEAST_SPLIT_BITS = 16,
    LEAST_SPLIT_GROUP_BITS = 13
};

static int64_t units_of(const lw_cl_job *job) { return job->device->limits.compute_units; }

/* Groups come in powers of two, and 128 are enough for 132 units. */
static bool leaves_units_idle(const lw_cl_job *job, int64_t groups) { return 8 * groups < 7 * units_of(job); }

/* ---- Maps ---- */

size_t lw_tile_gpu_map(const lw_cl_job *job, lw_walk *walk, bool has_transposed)
{
    int group_bits = job->form->group_bits, width = 1 << job->form->width_bits;
    int64_t vectors = lw_divide_up(walk->columns, width), ahead = has_transposed ? 1 : job->form->ahead;
    while (ahead > 1 && leaves_units_idle(job, vectors * walk->rows / ahead >> group_bits))
        ahead /= 2;
    int64_t bits =
        lw_ceil_log2((uint64_t)lw_most(lw_divide_up(vectors, ahead), lw_least(vectors, 1 << LINE_BITS)));
    if (has_transposed)
        bits = lw_least(bits, lw_most(LINE_BITS, group_bits - lw_ceil_log2(walk->rows)));

    /* A tile that is mostly empty costs more than the gathers that it saves. */
    int64_t tile_rows = (1 << group_bits) / LW_TRANSPOSED_VECTORS;
    if (tile_rows < width || walk->line * 2 < tile_rows || vectors * 2 < LW_TRANSPOSED_VECTORS)
        walk->transposed = 0;
    if (walk->transposed) {
        bits = lw_floor_log2(LW_TRANSPOSED_VECTORS);
        walk->band_bits = (unsigned)(group_bits - bits);
        lw_round_up_lines(walk, width);
    }
    walk->team_bits = (unsigned)lw_least(bits, group_bits);
    walk->tile_columns = (unsigned)(width * ahead) << walk->team_bits;
    walk->tile_rows = 1U << (group_bits - (int)walk->team_bits);
    walk->tiles_along = (unsigned)lw_divide_up(walk->columns, walk->tile_columns);
    return walk->tiles_along * (size_t)lw_divide_up(walk->rows, walk->tile_rows);
}

/* ---- Reductions ---- */

static int64_t band_count(const lw_walk *walk) { return walk->rows >> walk->band_bits; }

static int64_t groups_in_part(const lw_cl_job *job, const lw_walk *walk)
{
    return lw_divide_up(band_count(walk), 1 << (job->form->group_bits - (int)walk->team_bits));
}

/* The leaves of the tree over this many columns. */
static int64_t strand_count(const lw_cl_job *job, const lw_walk *walk, int64_t columns)
{
    return lw_most(lw_divide_up(columns, LW_TREE_BLOCK), 1)
           << ((int)walk->tree_bits - lw_vector_bits(job, walk));
}

/* Across rows, a group must leave room for teams that read this many bytes side by side. */
static int64_t most_team_bits(const lw_cl_job *job, const lw_walk *walk, int64_t bytes)
{
    const lw_cl_form *form = job->form;
    int64_t vector_bytes = (form->leading_count ? job->stage->steps[form->leading[0]].size : 4)
                           << form->width_bits;
    int64_t teams = walk->across ? lw_least(lw_divide_up(bytes, vector_bytes), band_count(walk)) : 1;
    return form->group_bits - lw_least(lw_ceil_log2((uint64_t)teams), form->group_bits - 1);
}

/* A member for each strand; across rows, only while the device has idle work-items. While whole units are
 * idle the teams grow on, which gives each group fewer rows, and the new members share the passes that take
 * any order. */
static void choose_team(const lw_cl_job *job, lw_walk *walk)
{
    int64_t bits = lw_ceil_log2((uint64_t)strand_count(job, walk, walk->columns));
    int64_t busy = units_of(job) * GROUPS_PER_UNIT << job->form->group_bits;
    if (walk->across)
        bits = lw_least(bits, lw_ceil_log2((uint64_t)lw_divide_up(busy, band_count(walk))));
    walk->team_bits = (unsigned)lw_least(bits, most_team_bits(job, walk, 4 * (int64_t)SECTOR_BYTES));

    int64_t vectors = walk->columns >> lw_vector_bits(job, walk);
    while (leaves_units_idle(job, groups_in_part(job, walk)) &&
           walk->team_bits < most_team_bits(job, walk, SECTOR_BYTES) &&
           vectors >> walk->team_bits > job->form->ahead)
        walk->team_bits++;
}

/* Parts of the usual size or more, as many as keep the device busy; and smaller ones if half of it would
 * idle. */
static int64_t choose_part_bits(const lw_cl_job *job, const lw_walk *walk, int piece_bits)
{
    int64_t groups = groups_in_part(job, walk), group_rows = lw_divide_up(walk->rows, groups);
    int64_t usual = lw_usual_part_bits(group_rows);
    if (piece_bits)
        return usual;
    // NOLINTNEXTLINE(*DivideZero): a launch has rows
    int64_t to_fill = units_of(job) * GROUPS_PER_UNIT / groups;
    int64_t parts = lw_least(to_fill, MOST_JOINING_ROUNDS << walk->team_bits);
    int64_t bits = parts < 4 ? LW_LAUNCH_BITS
                             : lw_most(usual, lw_ceil_log2((uint64_t)lw_divide_up(walk->columns, parts)));
    if (2 * groups >= units_of(job) && walk->columns <= (int64_t)1 << bits)
        return bits;
    int64_t columns = lw_least(walk->columns, (int64_t)1 << LW_LAUNCH_BITS);
    if (columns < LW_TREE_BLOCK || columns * walk->rows >> LEAST_SPLIT_BITS == 0 ||
        columns * group_rows >> LEAST_SPLIT_GROUP_BITS == 0)
        return bits;
    while (bits > LW_BLOCK_BITS &&
           leaves_units_idle(job, groups * lw_divide_up(walk->columns, (int64_t)1 << bits)))
        bits--;
    return bits -
           (bits == LW_BLOCK_BITS && 2 * groups * lw_divide_up(walk->columns, LW_TREE_BLOCK) < units_of(job));
}

static lw_dealing deal_strands(const lw_cl_job *job, const lw_walk *walk, bool follows_tree)
{
    unsigned vector_bits = (unsigned)lw_vector_bits(job, walk);
    lw_dealing dealing = {.spacing_bits = follows_tree ? walk->tree_bits : walk->team_bits + vector_bits,
                          .is_half = follows_tree && walk->tile_columns < LW_TREE_BLOCK};
    dealing.block_bits = follows_tree ? LW_BLOCK_BITS : dealing.spacing_bits + FREE_STRAND_BITS;
    dealing.strand_bits = dealing.spacing_bits - vector_bits - dealing.is_half;
    int64_t blocks = lw_divide_up(lw_least(walk->columns, walk->tile_columns), 1 << dealing.block_bits);
    dealing.strands = (unsigned)lw_most(blocks, 1) << dealing.strand_bits;
    return dealing;
}

void lw_tile_gpu_reduction(const lw_cl_job *job, lw_walk *walk, int piece_bits)
{
    walk->band_bits = (unsigned)(job->form->width_bits - lw_vector_bits(job, walk));
    lw_round_up_lines(walk, 1 << walk->band_bits);
    choose_team(job, walk);
    lw_split_rows(walk, choose_part_bits(job, walk, piece_bits), piece_bits);
    walk->parts += walk->tile_columns < LW_TREE_BLOCK ? walk->parts % 2 : 0; /* two share each block */

    /* Each member holds one level of the tree of rounds. */
    int64_t leaves =
        lw_most(strand_count(job, walk, lw_least(walk->columns, walk->tile_columns)), walk->parts);
    while (lw_ceil_log2((uint64_t)lw_divide_up(leaves, 1 << walk->team_bits)) > 1 << walk->team_bits)
        walk->team_bits++;
    unsigned index_bits = (unsigned)job->form->group_bits - walk->team_bits;
    walk->tile_rows = 1U << (index_bits + walk->band_bits);
    walk->member_shift = walk->across ? index_bits : 0;
    walk->dealings[0] = deal_strands(job, walk, false);
    walk->dealings[1] = deal_strands(job, walk, true);
}
