/* How one run of a kernel goes through its plan: the shape of its tiles, and each operand's way to them.
 *
 * The space is rows of positions. A group of rows goes through all passes together, a tile at a time. In a
 * stage without reductions, the last few axes serve as the positions. Vectors run along the lines of
 * a tile. */
#pragma once
#include "cpu/access.h"
#include "cpu/kernel.h"
#include "cpu/prefetch.h"
#include "cpu/tally.h"

typedef struct lw_cpu_walk {
    const lw_cpu_kernel *kernel;
    const lw_routine *routine;
    int64_t rows, length;
    int64_t group, tile_length; /* the rows and the positions in a whole tile */
    int64_t turn;               /* the elements in a whole turn */
    int64_t band;               /* the rows come in bands of this many, and no group is in two */
    int64_t groups_in_band, group_count;
    bool across;     /* a line is one position in each row, and not some positions of one row */
    bool by_line;    /* else lines are so short that a tile is packed, and its turns run through them */
    bool whole_rows; /* not across, and each row fits a tile and a block */
    bool by_lane;    /* across, and each block comes a lane at a time */
    bool streams;    /* outputs go around the cache where they can */
    bool works_in_place;
    bool folds_terms[LW_MAX_PASSES]; /* straight from memory, in place of the pass's list */
    lw_access *operands;
    size_t buffer_bytes[LW_CAPACITY_COUNT];

    int prefetched_count;
    bool prefetches_groups; /* all passes together fetch the next group, rather than each its next tiles */
    int64_t cost_of_passes;
    struct {
        const lw_access *access;
        int64_t ahead; /* in bytes */
    } prefetched[LW_MOST_PREFETCHED];
} lw_cpu_walk;

/* The bounds that lw_walk_plan keeps to, for any plan. */
enum { LW_KEPT_BYTES = 1 << 20, LW_TALLY_BYTES = 5 << 18, LW_WIDEST_GROUP = 4096 };

/* The bytes of one buffer of each capacity. The arguments are in elements. */
void lw_size_buffers(const lw_cpu_kernel *kernel, int64_t turn, int64_t group, int64_t tile, int64_t kept,
                     size_t *bytes);

/* Chooses the tiles so that `threads` threads can have a group each. `operands` has room for the plan's. */
void lw_walk_plan(lw_cpu_walk *walk, const lw_cpu_kernel *kernel, const lw_plan *plan, int threads,
                  lw_access *operands);

/* ---- traffic.c ---- */

/* Once the tiles are chosen: the turns, and what is prefetched, streamed and buffered. */
void lw_plan_traffic(lw_cpu_walk *walk, const lw_plan *plan, bool gathers);

static inline bool lw_is_element_array(const lw_stage *stage, int operand)
{
    return stage->operands[operand].level == LW_LEVEL_ELEMENT &&
           stage->operands[operand].role != LW_ROLE_INDEX && !stage->operands[operand].is_indexed;
}

static inline int64_t lw_distinct_elements(const lw_plan *plan, int operand)
{
    int64_t count = 1;
    for (int axis = 0; axis < plan->rank; axis++)
        count *= plan->operands[operand].strides[axis] ? plan->shape[axis] : 1;
    return count;
}

static inline int64_t lw_last_stride(const lw_merged_axes *axes) { return axes->strides[axes->rank - 1]; }

/* What a group may hold between passes. */
enum { LW_CACHED_BYTES = 1 << 19 };

static inline lw_tally_limits lw_walk_tally_limits(const lw_cpu_walk *walk)
{
    return (lw_tally_limits){(size_t)walk->group, walk->whole_rows ? 0 : walk->length,
                             walk->across ? (size_t)(walk->group * walk->tile_length) : 0, walk->by_lane};
}
