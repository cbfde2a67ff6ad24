/* A reduction in progress, of `width` rows side by side, in the order of tree.h. */
#pragma once
#include "cpu/arena.h"
#include "stage/stage.h"
#include "tree.h"

enum { LW_LARGEST_PARTIAL = 16 }; /* the bound on entry_size */

typedef struct lw_tally_kind {
    uint8_t op; /* one of the seven of stage.h */
    uint8_t lane;
    uint8_t size; /* of a value: the lane's, or less for a packed integer where the order does not matter */
} lw_tally_kind;

typedef struct lw_tally {
    const lw_loops *loops;
    lw_fold_loops fold;
    int op;
    lw_lane lane;
    size_t size;
    size_t entry_size; /* of a row's partial result */
    int64_t lane_count, block;
    char *lanes, *found, *ranks, *stack;

    size_t width;
    int64_t block_start, filled; /* the first position of the open block, and how many it has */
    bool has_open_lane;          /* above the top of the stack */
    uint64_t first, end; /* the positions that the stack stands for, with a short block as a whole one */
    size_t depth;
} lw_tally;

static inline const lw_fold_loops *lw_fold_for(const lw_loops *loops, lw_tally_kind kind)
{
    static const uint8_t folds[LW_FIRST_INTERNAL_OP] = {
        [LW_ID_sum] = LW_FOLD_SUM,    [LW_ID_prod] = LW_FOLD_PROD, [LW_ID_min] = LW_FOLD_MIN,
        [LW_ID_argmin] = LW_FOLD_MIN, [LW_ID_max] = LW_FOLD_MAX,   [LW_ID_argmax] = LW_FOLD_MAX,
        [LW_ID_any] = LW_FOLD_OR};
    return &loops->fold[lw_size_index(kind.size)][lw_kind_index(kind.lane)][folds[kind.op]];
}

/* The most that a tally is asked for. */
typedef struct lw_tally_limits {
    size_t width;
    int64_t length;   /* 0 if it takes only whole rows */
    size_t feed_size; /* the values in one feed, if its width is more than 1 */
    bool by_lane;     /* it is only fed by lw_tally_feed_lane */
} lw_tally_limits;

void lw_tally_init(lw_tally *tally, const lw_loops *loops, lw_tally_kind kind, const lw_tally_limits *limits,
                   lw_arena *arena);

/* `position` is that of the first value to come: 0, or the start of a subtree. */
static inline void lw_tally_start(lw_tally *tally, size_t width, int64_t position)
{
    tally->width = width;
    tally->block_start = position;
    tally->filled = 0;
    tally->has_open_lane = false;
    tally->first = tally->end = (uint64_t)position;
    tally->depth = 0;
}

/* Takes the next `count` positions, which are `pitch` bytes apart in x. Each has `width` values. */
void lw_tally_feed(lw_tally *tally, int64_t count, const void *x, ptrdiff_t pitch);

/* Takes everything at once: x has `width` rows of 1 to LW_TREE_BLOCK values, `pitch` bytes apart. */
void lw_tally_feed_rows(lw_tally *tally, size_t length, const void *x, ptrdiff_t pitch);

/* Takes the terms of the next `length` values of each row, which are whole blocks or end the row. Rows are
 * `pitch` bytes apart, and if there are several, at most a block. No other feed may come before or after.
 * `squares` is null but for LW_BOTH_SUMS. */
void lw_tally_feed_terms(lw_tally *tally, lw_tally *squares, int64_t length, const char *x, ptrdiff_t pitch,
                         lw_term_fold fold, lw_term_numbers numbers);

/* A block may also come a lane at a time, which needs only a few accumulators for each row. Its lanes are
 * then subtrees, in the order in which the folds in half meet them: that of their numbers with the bits
 * reversed. A short block has fewer lanes, each of which takes in what the first folds would add to it. */
static inline int64_t lw_lanes_in_block(int64_t length)
{
    return lw_least(LW_TREE_LANES, lw_power_of_two_within(length - 1));
}

static inline int64_t lw_next_lane(int64_t lane, int64_t lanes)
{
    int64_t bit = lanes / 2;
    for (; lane & bit; bit /= 2)
        lane ^= bit;
    return lane | bit;
}

/* As lw_tally_feed, for the next positions of one lane. Not for argmin and argmax. */
void lw_tally_feed_lane(lw_tally *tally, int64_t count, const char *x, ptrdiff_t pitch);
void lw_tally_close_lane(lw_tally *tally, int64_t lanes);

/* Takes all positions at once in that way. They are at most a block. */
void lw_tally_feed_columns(lw_tally *tally, int64_t length, const char *x, ptrdiff_t pitch);

/* Whether the closed blocks already make an `any` true in every row. */
bool lw_tally_is_settled(const lw_tally *tally);

/* Ends a tally that was fed. Returns its partial result, of width * entry_size bytes. */
const void *lw_tally_close(lw_tally *tally);

/* Takes the partial result of the next subtree, in place of its values. Its `length`, were it whole, is a
 * power of two. */
void lw_tally_feed_partial(lw_tally *tally, const void *partial, uint64_t length);

/* Ends the tally and writes each row's result. */
void lw_tally_finish(lw_tally *tally, void *y);
