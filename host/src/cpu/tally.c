/* Values gather in the lanes of the open block. A closed block goes on a stack of subtrees, which join as
 * the digits of a binary counter carry. Only float sums and products need the tree's own lanes and blocks;
 * the other reductions take as few lanes as fill a vector, and long blocks. */
#include "cpu/tally.h"
#include "cpu/seek.h"
#include <string.h>

enum { ANY_BLOCK = 1 << 12, LONG_BLOCK = 1 << 30, LANE_LEVELS = 6, MOST_BLOCKS_AT_ONCE = 16 };

void lw_tally_init(lw_tally *tally, const lw_loops *loops, lw_tally_kind kind, const lw_tally_limits *limits,
                   lw_arena *arena)
{
    bool ordered = lw_follows_tree(kind.op, kind.lane), seeks = lw_seeks_position(kind.op);
    size_t width = limits->width, lane_size = seeks ? lw_lane_size(kind.lane) : kind.size;
    tally->loops = loops;
    tally->fold = *lw_fold_for(loops, kind);
    tally->op = kind.op;
    tally->lane = kind.lane;
    tally->size = kind.size;
    tally->entry_size = seeks ? sizeof(lw_candidate) : kind.size;
    tally->lane_count = lw_most(1, LW_TREE_LANES >> (ordered ? 0 : 63 - __builtin_clzll(width)));
    tally->block = ordered ? LW_TREE_BLOCK : kind.op == LW_ID_any ? ANY_BLOCK : LONG_BLOCK;

    size_t lane_bytes =
        limits->by_lane ? 0 : (size_t)lw_least(tally->lane_count, limits->length) * width * lane_size;
    size_t depth = ordered ? 65 - (size_t)__builtin_clzll((uint64_t)limits->length / LW_TREE_BLOCK | 1) +
                                 (limits->by_lane ? LANE_LEVELS : 0)
                           : 2;
    tally->lanes = lw_arena_take(arena, lane_bytes);
    tally->found = lw_arena_take(arena, seeks ? lane_bytes : 0);
    tally->ranks = lw_arena_take(arena, seeks ? limits->feed_size * lane_size : 0);
    tally->stack = lw_arena_take(arena, depth * width * tally->entry_size);
}

static const void *empty_result(const lw_tally *tally)
{
    static const float narrow[] = {0.0f, 1.0f};
    static const double wide[] = {0.0, 1.0};
    static const int64_t integers[] = {0, 1};
    bool is_product = tally->op == LW_ID_prod;
    if (!lw_lane_is_float(tally->lane))
        return &integers[is_product];
    return tally->size == 4 ? (const void *)&narrow[is_product] : &wide[is_product];
}

static void *stack_entry(const lw_tally *tally, size_t depth)
{
    return tally->stack + depth * tally->width * tally->entry_size;
}

static void join_top_two(lw_tally *tally)
{
    tally->depth--;
    void *left = stack_entry(tally, tally->depth - 1), *right = stack_entry(tally, tally->depth);
    if (!lw_seeks_position(tally->op))
        tally->fold.down(1, tally->width, right, 0, left, left);
    else
        for (size_t i = 0; i < tally->width; i++)
            lw_consider((lw_candidate *)left + i, ((lw_candidate *)right)[i]);
}

/* Admits the subtree of `length` positions that was written above the top, and joins it with its left sibling
 * for as long as it has one. Without an order to keep, one entry is enough. */
static void push(lw_tally *tally, uint64_t length)
{
    tally->depth++;
    tally->end += length;
    if (tally->block != LW_TREE_BLOCK && tally->depth > 1)
        join_top_two(tally);
    for (; tally->depth > 1 && !(tally->end & length) && length <= (tally->end - tally->first) / 2;
         length *= 2)
        join_top_two(tally);
}

static void fold_lanes_in_half(const lw_tally *tally, size_t used, void *total)
{
    size_t pitch = tally->width * tally->size;
    for (size_t half = LW_TREE_LANES / 2; half > 0; half /= 2)
        if (used > half) {
            tally->fold.down(1, (used - half) * tally->width, tally->lanes + half * pitch, 0, tally->lanes,
                             tally->lanes);
            used = half;
        }
    memcpy(total, tally->lanes, pitch);
}

static void close_block(lw_tally *tally)
{
    size_t used = (size_t)lw_least(tally->filled, tally->lane_count);

    void *entry = stack_entry(tally, tally->depth);
    if (lw_seeks_position(tally->op))
        lw_pick_among_lanes(tally, used, entry);
    else if (tally->width == 1)
        tally->fold.along(1, used, tally->lanes, 0, entry);
    else
        fold_lanes_in_half(tally, used, entry);
    push(tally, LW_TREE_BLOCK);
    tally->block_start += tally->filled;
    tally->filled = 0;
}

/* Takes whole rounds of the lanes, or a part of one, and returns the number of positions. */
static int64_t feed_lanes(lw_tally *tally, int64_t count, const void *x)
{
    int shift = __builtin_ctzll((uint64_t)tally->lane_count);
    int64_t round = tally->filled >> shift, lane = tally->filled - (round << shift);
    int64_t lanes = lw_least(count, tally->lane_count - lane);
    size_t rounds =
        lanes < tally->lane_count ? 1 : (size_t)(lw_least(count, tally->block - tally->filled) >> shift);
    size_t length = (size_t)lanes * tally->width, first = (size_t)lane * tally->width,
           pitch = length * tally->size;
    char *totals = tally->lanes + first * tally->size;
    if (lw_seeks_position(tally->op))
        lw_seek_in_lanes(tally, (size_t)round, rounds, first, length, x);
    else if (round > 0)
        tally->fold.down(rounds, length, x, (ptrdiff_t)pitch, totals, totals);
    else
        tally->fold.down(rounds - 1, length, (const char *)x + pitch, (ptrdiff_t)pitch, x, totals);
    return lanes * (int64_t)rounds;
}

/* How many whole blocks of `count` positions make a small subtree from here. */
static size_t blocks_at_once(const lw_tally *tally, int64_t count)
{
    size_t aligned = (size_t)1 << __builtin_ctzll(tally->end / LW_TREE_BLOCK | MOST_BLOCKS_AT_ONCE);
    return (size_t)lw_least((int64_t)aligned, lw_power_of_two_within(count / LW_TREE_BLOCK));
}

/* Joins the totals of those blocks. That of a single one is above the top already. */
static int64_t push_blocks(lw_tally *tally, size_t blocks, void *totals)
{
    for (size_t pairs = blocks / 2; pairs > 0; pairs /= 2)
        tally->fold.along(pairs, 2, totals, 2 * (ptrdiff_t)tally->size,
                          pairs == 1 ? stack_entry(tally, tally->depth) : totals);
    push(tally, blocks * LW_TREE_BLOCK);
    return (int64_t)blocks * LW_TREE_BLOCK;
}

/* Takes whole blocks of one row past the lanes, and returns their length. */
static int64_t feed_blocks(lw_tally *tally, int64_t count, const void *x)
{
    size_t blocks = blocks_at_once(tally, count);
    uint64_t totals[MOST_BLOCKS_AT_ONCE];
    tally->fold.along(blocks, LW_TREE_BLOCK, x, LW_TREE_BLOCK * (ptrdiff_t)tally->size,
                      blocks == 1 ? stack_entry(tally, tally->depth) : totals);
    return push_blocks(tally, blocks, totals);
}

/* The same where the order does not matter. */
static int64_t feed_unordered(lw_tally *tally, int64_t count, const void *x)
{
    void *entry = stack_entry(tally, tally->depth);
    if (lw_seeks_position(tally->op))
        lw_seek_in_rows(tally, (size_t)count, x, 0, tally->depth > 0 ? stack_entry(tally, 0) : NULL, entry);
    else
        tally->fold.along(1, (size_t)count, x, 0, entry);
    push(tally, LW_TREE_BLOCK);
    tally->block_start += count;
    return count;
}

static void feed_packed(lw_tally *tally, int64_t count, const char *x)
{
    while (count > 0) {
        int64_t taken;
        if (tally->width == 1 && tally->block != LW_TREE_BLOCK) {
            taken = feed_unordered(tally, count, x);
        } else if (tally->width == 1 && tally->filled == 0 && count >= LW_TREE_BLOCK) {
            taken = feed_blocks(tally, count, x);
        } else {
            taken = feed_lanes(tally, count, x);
            tally->filled += taken;
            if (tally->filled == tally->block)
                close_block(tally);
        }
        count -= taken;
        x += (size_t)taken * tally->width * tally->size;
    }
}

void lw_tally_feed(lw_tally *tally, int64_t count, const void *x, ptrdiff_t pitch)
{
    int64_t together = pitch == (ptrdiff_t)(tally->width * tally->size) ? count : 1;
    for (int64_t at = 0; at < count; at += together)
        feed_packed(tally, together, (const char *)x + at * pitch);
}

void lw_tally_feed_lane(lw_tally *tally, int64_t count, const char *x, ptrdiff_t pitch)
{
    void *lane = stack_entry(tally, tally->depth);
    if (tally->has_open_lane)
        tally->fold.down((size_t)count, tally->width, x, pitch, lane, lane);
    else
        tally->fold.down((size_t)count - 1, tally->width, count > 1 ? x + pitch : x, pitch, x, lane);
    tally->has_open_lane = true;
}

void lw_tally_close_lane(lw_tally *tally, int64_t lanes)
{
    tally->has_open_lane = false;
    push(tally, (uint64_t)LW_TREE_BLOCK >> __builtin_ctzll((uint64_t)lanes));
}

void lw_tally_feed_columns(lw_tally *tally, int64_t length, const char *x, ptrdiff_t pitch)
{
    int64_t lanes = tally->block == LW_TREE_BLOCK ? lw_lanes_in_block(length) : 1;
    for (int64_t done = 0, lane = 0; done < lanes; done++, lane = lw_next_lane(lane, lanes)) {
        lw_tally_feed_lane(tally, (length - lane + lanes - 1) >> __builtin_ctzll((uint64_t)lanes),
                           x + lane * pitch, lanes * pitch);
        lw_tally_close_lane(tally, lanes);
    }
}

void lw_tally_feed_rows(lw_tally *tally, size_t length, const void *x, ptrdiff_t pitch)
{
    tally->depth = 1;
    if (lw_seeks_position(tally->op))
        lw_seek_in_rows(tally, length, x, pitch, NULL, stack_entry(tally, 0));
    else
        tally->fold.along(tally->width, length, x, pitch, tally->stack);
}

void lw_tally_feed_terms(lw_tally *tally, lw_tally *squares, int64_t length, const char *x, ptrdiff_t pitch,
                         lw_term_fold fold, lw_term_numbers numbers)
{
    lw_term_loop *loop = tally->loops->term_fold[tally->size == 8][fold];
    if (tally->width == 1) {
        pitch = LW_TREE_BLOCK * (ptrdiff_t)tally->size;
        numbers.scale_step = numbers.shift_step = 0;
    }
    for (int64_t at = 0; at < length;) {
        size_t blocks = length - at > LW_TREE_BLOCK ? blocks_at_once(tally, length - at) : 1;
        uint64_t totals[2][MOST_BLOCKS_AT_ONCE];
        loop(blocks * tally->width, (size_t)lw_least(length - at, LW_TREE_BLOCK),
             x + at * (ptrdiff_t)tally->size, pitch, &numbers,
             blocks == 1 ? stack_entry(tally, tally->depth) : totals[0],
             blocks == 1 && squares ? stack_entry(squares, squares->depth) : totals[1]);
        at += push_blocks(tally, blocks, totals[0]);
        if (squares)
            push_blocks(squares, blocks, totals[1]);
    }
}

static bool has_true_bits(const lw_tally *tally, size_t i)
{
    uint64_t bits = (uint64_t)lw_signed_at(tally->stack, tally->size, i) << (64 - 8 * tally->size);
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

void lw_tally_feed_partial(lw_tally *tally, const void *partial, uint64_t length)
{
    memcpy(stack_entry(tally, tally->depth), partial, tally->width * tally->entry_size);
    push(tally, length);
}

static void test_for_zero(const lw_tally *tally, void *y)
{
    const lw_loops *loops = tally->loops;
    if (tally->size < 4)
        loops->move[tally->size == 1 ? LW_MOVE_load_u8 : LW_MOVE_load_u16](tally->width, tally->stack, y);
    loops->op[LW_ID_nonzero][tally->lane](tally->width, tally->size < 4 ? y : tally->stack, NULL, NULL,
                                          tally->size == 8 ? tally->stack : y, NULL);
    if (tally->size == 8)
        loops->move[LW_MOVE_low_32](tally->width, tally->stack, y);
}

void lw_tally_finish(lw_tally *tally, void *y)
{
    const void *total = lw_tally_close(tally);
    size_t width = tally->width;
    if (tally->depth == 0) {
        tally->loops->word[lw_size_index(tally->op == LW_ID_any ? 4 : tally->size)]->spread(
            1, width, empty_result(tally), 0, y);
    } else if (lw_seeks_position(tally->op)) {
        for (size_t i = 0; i < width; i++)
            ((int64_t *)y)[i] = ((const lw_candidate *)total)[i].position;
    } else if (tally->op == LW_ID_any) {
        test_for_zero(tally, y);
    } else if (lw_lane_is_float(tally->lane)) {
        /* This makes a NaN canonical. */
        tally->loops->op[LW_ID_positive][tally->lane](width, total, NULL, NULL, y, NULL);
    } else {
        memcpy(y, total, width * tally->size);
    }
}
