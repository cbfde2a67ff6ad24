/* Values gather in the lanes of the open block. A closed block goes on a stack of subtrees, which join as
 * the digits of a binary counter carry. Only float sums and products need the tree's own lanes and blocks;
 * the other reductions take as few lanes as fill a vector, and long blocks. */
#include "cpu/tally.h"
#include <string.h>

enum { ANY_BLOCK = 1 << 12, LONG_BLOCK = 1 << 30 };

/* The partial result of argmin and argmax. */
typedef struct candidate {
    int64_t rank, position;
} candidate;

static lw_fold_loops fold_for(const lw_loops *loops, int op, lw_lane lane)
{
    switch (op) {
    case LW_ID_sum:
        return loops->fold[lane][LW_FOLD_SUM];
    case LW_ID_prod:
        return loops->fold[lane][LW_FOLD_PROD];
    case LW_ID_min:
        return loops->fold[lane][LW_FOLD_MIN];
    case LW_ID_max:
        return loops->fold[lane][LW_FOLD_MAX];
    case LW_ID_any:
        return loops->fold[lane][LW_FOLD_OR];
    default:
        return loops->fold[lw_lane_size(lane) == 8 ? LW_LANE_I64 : LW_LANE_I32][LW_FOLD_MAX];
    }
}

void lw_tally_init(lw_tally *tally, const lw_loops *loops, int op, lw_lane lane,
                   const lw_tally_limits *limits, lw_arena *arena)
{
    bool ordered = lw_follows_tree(op, lane);
    size_t size = lw_lane_size(lane), width = limits->width;
    tally->loops = loops;
    tally->fold = fold_for(loops, op, lane);
    tally->op = op;
    tally->lane = lane;
    tally->size = size;
    tally->entry_size = lw_seeks_position(op) ? sizeof(candidate) : size;
    tally->lane_count = lw_most(1, LW_TREE_LANES / (ordered ? 1 : lw_power_of_two_within((int64_t)width)));
    tally->block = ordered ? LW_TREE_BLOCK : op == LW_ID_any ? ANY_BLOCK : LONG_BLOCK;

    size_t lane_bytes = (size_t)lw_least(tally->lane_count, limits->length) * width * size;
    size_t depth = 65 - (size_t)__builtin_clzll((uint64_t)limits->length / LW_TREE_BLOCK | 1);
    tally->lanes = lw_arena_take(arena, lane_bytes);
    tally->found = lw_arena_take(arena, lw_seeks_position(op) ? lane_bytes : 0);
    tally->ranks = lw_arena_take(arena, lw_seeks_position(op) ? limits->feed_size * size : 0);
    tally->stack = lw_arena_take(arena, depth * width * tally->entry_size);
}

static const lw_word_loops *words(const lw_tally *tally) { return tally->loops->word[tally->size == 8]; }

/* 1 for a product, and otherwise 0. Only -0 leaves every float sum as it is, but an empty one is +0. */
static const void *neutral(const lw_tally *tally, bool negative)
{
    static const float narrow[] = {0.0f, -0.0f, 1.0f};
    static const double wide[] = {0.0, -0.0, 1.0};
    static const int64_t integers[] = {0, 0, 1};
    int which = tally->op == LW_ID_prod ? 2 : negative;
    if (!lw_lane_is_float(tally->lane))
        return &integers[which];
    return tally->size == 4 ? (const void *)&narrow[which] : &wide[which];
}

static void *stack_entry(const lw_tally *tally, size_t depth)
{
    return tally->stack + depth * tally->width * tally->entry_size;
}

static int64_t signed_at(const lw_tally *tally, const void *values, size_t i)
{
    return tally->size == 8 ? ((const int64_t *)values)[i] : ((const int32_t *)values)[i];
}

static void consider(candidate *best, candidate other)
{
    if (other.rank > best->rank || (other.rank == best->rank && other.position < best->position))
        *best = other;
}

static void join_top_two(lw_tally *tally)
{
    tally->depth--;
    void *left = stack_entry(tally, tally->depth - 1), *right = stack_entry(tally, tally->depth);
    if (!lw_seeks_position(tally->op))
        tally->fold.down(1, tally->width, right, tally->width, left);
    else
        for (size_t i = 0; i < tally->width; i++)
            consider((candidate *)left + i, ((candidate *)right)[i]);
}

/* Admits the entry that was written above the top. Without an order to keep, one entry is enough. */
static void push(lw_tally *tally)
{
    tally->depth++;
    uint64_t carries = tally->block == LW_TREE_BLOCK ? tally->pushed++ : tally->depth > 1;
    for (; carries & 1; carries >>= 1)
        join_top_two(tally);
}

static void pick_among_lanes(const lw_tally *tally, size_t used, candidate *best)
{
    for (size_t lane = 0, at = 0; lane < used; lane++)
        for (size_t i = 0; i < tally->width; i++, at++) {
            int64_t in_block = signed_at(tally, tally->found, at) * tally->lane_count + (int64_t)lane;
            candidate next = {signed_at(tally, tally->lanes, at), tally->block_start + in_block};
            if (lane == 0)
                best[i] = next;
            else
                consider(&best[i], next);
        }
}

static void fold_lanes_in_half(const lw_tally *tally, size_t used, void *total)
{
    size_t pitch = tally->width * tally->size;
    for (size_t half = LW_TREE_LANES / 2; half > 0; half /= 2)
        if (used > half) {
            tally->fold.down(1, (used - half) * tally->width, tally->lanes + half * pitch, tally->width,
                             tally->lanes);
            used = half;
        }
    memcpy(total, tally->lanes, pitch);
}

static char *top_lane(const lw_tally *tally)
{
    return tally->lanes + (tally->open_lanes - 1) * tally->width * tally->size;
}

static void join_open_lanes(lw_tally *tally, size_t joins)
{
    for (; joins > 0; joins--) {
        const char *right = top_lane(tally);
        tally->open_lanes--;
        tally->fold.down(1, tally->width, right, tally->width, top_lane(tally));
    }
}

static void close_block(lw_tally *tally)
{
    size_t used = (size_t)lw_least(tally->filled, tally->lane_count);
    if (tally->open_lanes > 0) {
        join_open_lanes(tally, tally->open_lanes - 1);
        tally->open_lanes = 0;
        used = 1;
    }
    void *entry = stack_entry(tally, tally->depth);
    if (lw_seeks_position(tally->op))
        pick_among_lanes(tally, used, entry);
    else if (tally->width == 1)
        tally->fold.along(1, used, tally->lanes, entry);
    else
        fold_lanes_in_half(tally, used, entry);
    push(tally);
    tally->block_start += tally->filled;
    tally->filled = 0;
}

/* Takes whole rounds of the lanes, or a part of one, and returns the number of positions. */
static int64_t feed_lanes(lw_tally *tally, int64_t count, const void *x)
{
    int shift = __builtin_ctzll((uint64_t)tally->lane_count);
    int64_t round = tally->filled >> shift, lane = tally->filled - (round << shift);
    int64_t lanes = lw_least(count, tally->lane_count - lane);
    size_t rounds = 1, length = (size_t)lanes * tally->width, at = (size_t)lane * tally->width * tally->size;
    if (round == 0) {
        memcpy(tally->lanes + at, x, length * tally->size);
        if (lw_seeks_position(tally->op))
            memset(tally->found + at, 0, length * tally->size);
        return lanes;
    }
    if (lanes == tally->lane_count)
        rounds = (size_t)(lw_least(count, tally->block - tally->filled) >> shift);
    if (lw_seeks_position(tally->op))
        words(tally)->improve(rounds, length, x, tally->lanes + at, tally->found + at, (size_t)round);
    else
        tally->fold.down(rounds, length, x, length, tally->lanes + at);
    return lanes * (int64_t)rounds;
}

size_t lw_tally_feed_blocks(lw_tally *tally, size_t count, size_t length, const void *x)
{
    size_t most = (size_t)1 << __builtin_ctzll(tally->pushed | LW_MOST_FED_BLOCKS);
    size_t blocks = count < most ? (size_t)lw_power_of_two_within((int64_t)count) : most;
    uint64_t totals[LW_MOST_FED_BLOCKS];
    void *entry = stack_entry(tally, tally->depth++);
    tally->fold.along(blocks, length, x, blocks == 1 ? entry : totals);
    for (size_t pairs = blocks / 2; pairs > 0; pairs /= 2)
        tally->fold.along(pairs, 2, totals, pairs == 1 ? entry : totals);
    for (uint64_t carry = blocks; tally->pushed & carry; carry *= 2)
        join_top_two(tally);
    tally->pushed += blocks;
    return blocks;
}

static const char *ranks_or_values(const lw_tally *tally, size_t n, const void *x)
{
    if (!lw_seeks_position(tally->op))
        return x;
    words(tally)->rank(n, x, tally->ranks, tally->lane, tally->op == LW_ID_argmin);
    return tally->ranks;
}

/* Takes values of one row past the lanes, and returns the number of positions. */
static int64_t feed_directly(lw_tally *tally, int64_t count, const void *x)
{
    if (tally->block == LW_TREE_BLOCK)
        return LW_TREE_BLOCK *
               (int64_t)lw_tally_feed_blocks(tally, (size_t)count / LW_TREE_BLOCK, LW_TREE_BLOCK, x);
    tally->fold.along(1, (size_t)count, x, stack_entry(tally, tally->depth));
    push(tally);
    return count;
}

void lw_tally_feed(lw_tally *tally, int64_t count, const void *x)
{
    const char *next = ranks_or_values(tally, (size_t)count * tally->width, x);
    while (count > 0) {
        int64_t taken;
        if (tally->width == 1 && tally->filled == 0 && count >= LW_TREE_BLOCK &&
            !lw_seeks_position(tally->op)) {
            taken = feed_directly(tally, count, next);
        } else {
            taken = feed_lanes(tally, count, next);
            tally->filled += taken;
            if (tally->filled == tally->block)
                close_block(tally);
        }
        count -= taken;
        next += (size_t)taken * tally->width * tally->size;
    }
}

void lw_tally_feed_at(lw_tally *tally, int64_t position, size_t count, const char *x, size_t pitch)
{
    unsigned in_block = (unsigned)(position % LW_TREE_BLOCK);
    tally->filled += (int64_t)count;
    if (in_block < LW_TREE_LANES) {
        /* The reversal is its own inverse, so it also gives a lane's turn. */
        join_open_lanes(tally, in_block ? (size_t)__builtin_ctz(lw_lane_at_turn(in_block)) : 0);
        tally->open_lanes++;
        words(tally)->spread(1, tally->width, neutral(tally, true), 0, top_lane(tally));
    }
    tally->fold.down(count, tally->width, x, pitch, top_lane(tally));
    if (tally->filled == LW_TREE_BLOCK)
        close_block(tally);
}

void lw_tally_feed_rows(lw_tally *tally, size_t length, const void *x)
{
    const char *row = ranks_or_values(tally, tally->width * length, x);
    tally->depth = 1;
    if (!lw_seeks_position(tally->op)) {
        tally->fold.along(tally->width, length, row, tally->stack);
        return;
    }
    candidate *best = stack_entry(tally, 0);
    char *tops = stack_entry(tally, 1);
    tally->fold.along(tally->width, length, row, tops);
    for (size_t i = 0; i < tally->width; i++, row += length * tally->size) {
        size_t position = words(tally)->find(length, row, tops + i * tally->size);
        best[i] = (candidate){signed_at(tally, tops, i), (int64_t)position};
    }
}

static bool has_true_bits(const lw_tally *tally, size_t i)
{
    uint64_t bits = (uint64_t)signed_at(tally, tally->stack, i) << (64 - 8 * tally->size);
    return bits << lw_lane_is_float(tally->lane) != 0;
}

bool lw_tally_is_settled(const lw_tally *tally)
{
    for (size_t i = 0; i < tally->width; i++)
        if (tally->depth == 0 || !has_true_bits(tally, i))
            return false;
    return true;
}

const void *lw_tally_close(lw_tally *tally)
{
    if (tally->filled > 0)
        close_block(tally);
    while (tally->depth > 1)
        join_top_two(tally);
    return tally->stack;
}

void lw_tally_feed_partial(lw_tally *tally, const void *partial)
{
    memcpy(stack_entry(tally, tally->depth), partial, tally->width * tally->entry_size);
    push(tally);
}

void lw_tally_finish(lw_tally *tally, void *y)
{
    const void *total = lw_tally_close(tally);
    size_t width = tally->width;
    if (tally->depth == 0) {
        words(tally)->spread(1, width, neutral(tally, false), 0, y);
    } else if (lw_seeks_position(tally->op)) {
        for (size_t i = 0; i < width; i++)
            ((int64_t *)y)[i] = ((const candidate *)total)[i].position;
    } else if (tally->op == LW_ID_any) {
        tally->loops->op[LW_ID_nonzero][tally->lane](width, total, NULL, NULL, y, NULL);
        if (tally->size == 8)
            tally->loops->move[LW_MOVE_low_32](width, y, y);
    } else {
        /* This makes a NaN canonical. */
        tally->loops->op[LW_ID_positive][tally->lane](width, total, NULL, NULL, y, NULL);
    }
}
