/* A reduction in progress, of `width` rows side by side, in the order of tree.h. */
#pragma once
#include "base/types.h"
#include "cpu/arena.h"
#include "tree.h"

enum { LW_LARGEST_PARTIAL = 16 }; /* the bound on entry_size */

typedef struct lw_tally {
    const lw_loops *loops;
    lw_fold_loops fold;
    int op; /* one of the seven of stage.h */
    lw_lane lane;
    size_t size;       /* of a value */
    size_t entry_size; /* of a row's partial result */
    int64_t lane_count, block;
    char *lanes, *found, *ranks, *stack;

    size_t width;
    int64_t block_start, filled; /* the first position of the open block, and how many it has */
    size_t open_lanes;           /* the accumulators that lw_tally_feed_at has stacked */
    uint64_t pushed;
    size_t depth;
} lw_tally;

static inline bool lw_follows_tree(int op, lw_lane lane)
{
    return lw_lane_is_float(lane) && (op == LW_ID_sum || op == LW_ID_prod);
}

static inline bool lw_seeks_position(int op) { return op == LW_ID_argmin || op == LW_ID_argmax; }

/* The most that a tally is asked for. */
typedef struct lw_tally_limits {
    size_t width;
    int64_t length;   /* 0 if it takes only whole rows */
    size_t feed_size; /* the values in one feed */
} lw_tally_limits;

void lw_tally_init(lw_tally *tally, const lw_loops *loops, int op, lw_lane lane,
                   const lw_tally_limits *limits, lw_arena *arena);

/* `position` is that of the first value to come: 0, or the start of a subtree. */
static inline void lw_tally_start(lw_tally *tally, size_t width, int64_t position)
{
    tally->width = width;
    tally->block_start = position;
    tally->filled = 0;
    tally->open_lanes = 0;
    tally->pushed = 0;
    tally->depth = 0;
}

/* Takes the next `count` positions. x has `width` values for the first, then for the second, and so on. */
void lw_tally_feed(lw_tally *tally, int64_t count, const void *x);

/* Takes up to `count` whole blocks of one row, where lw_follows_tree and no block is open. Each is `length`
 * values: its elements, or the totals of its lanes. Returns how many it took, which are a subtree. */
enum { LW_MOST_FED_BLOCKS = 4 };
size_t lw_tally_feed_blocks(lw_tally *tally, size_t count, size_t length, const void *x);

/* The lanes in the order in which the folds in half meet them: `turn` with its bits reversed. */
static inline unsigned lw_lane_at_turn(unsigned turn)
{
    unsigned lane = 0;
    for (unsigned bit = 1; bit < LW_TREE_LANES; bit *= 2)
        lane = 2 * lane + ((turn & bit) != 0);
    return lane;
}

/* Takes `count` positions of one lane, `pitch` values apart, where lw_follows_tree. A block that reaches
 * every lane may come this way, a whole lane at each turn, and then needs only a few accumulators. */
void lw_tally_feed_at(lw_tally *tally, int64_t position, size_t count, const char *x, size_t pitch);

/* Takes everything at once: x has `width` rows of 1 to LW_TREE_BLOCK values. */
void lw_tally_feed_rows(lw_tally *tally, size_t length, const void *x);

/* Whether the closed blocks already make an `any` true in every row. */
bool lw_tally_is_settled(const lw_tally *tally);

/* Ends a tally that was fed. Returns its partial result, of width * entry_size bytes. */
const void *lw_tally_close(lw_tally *tally);

/* Takes the partial result of the next subtree, in place of its values. All but the last are equally long. */
void lw_tally_feed_partial(lw_tally *tally, const void *partial);

/* Ends the tally and writes each row's result. y has room for `width` values of 8 bytes, or of 4 if no lane
 * involved is wider. */
void lw_tally_finish(lw_tally *tally, void *y);
