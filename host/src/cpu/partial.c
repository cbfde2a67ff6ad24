/* A partial sum holds the sums of the largest subtrees of tree.h that its blocks make up. The range of blocks
 * alone says which those are. The last block may be short, and then nothing can follow it. */
#include "base/error.h"
#include "base/float_modes.h"
#include "cpu/plain.h"
#include "tree.h"
#include <inttypes.h>
#include <lanewise/partial.h>
#include <string.h>

/* Subtrees grow and then shrink along a range, and there are fewer than 2^54 blocks. */
enum { MOST_SUBTREES = 2 * 54, SIGNATURE = 0x6c777073 };

/* The numerics version in which the arithmetic of sums last changed. Stored partial sums carry it. */
enum { SUM_NUMERICS = 1 };

typedef struct record {
    uint32_t signature;
    uint16_t numerics, type;
    uint64_t first, end; /* elements; both 0 if it is empty */
    uint64_t sums[MOST_SUBTREES];
} record;

size_t lw_partial_size(void) { return sizeof(record); }
size_t lw_partial_split(void) { return LW_TREE_BLOCK; }

static uint64_t blocks_before(uint64_t element) { return (element + LW_TREE_BLOCK - 1) / LW_TREE_BLOCK; }

/* The blocks in the largest subtree that starts at `block` and ends by `end`. */
static uint64_t subtree_at(uint64_t block, uint64_t end)
{
    uint64_t fitting = (uint64_t)1 << (63 - __builtin_clzll(end - block));
    return (block | fitting) & -(block | fitting);
}

/* A tally from element `first` on. Unlike one from 0, its subtrees also grow, so it has a deeper stack. */
typedef struct open_sum {
    lw_tally tally;
    uint64_t stack[MOST_SUBTREES];
} open_sum;

static void start(open_sum *sum, lw_type type, uint64_t first)
{
    lw_tally_init(
        &sum->tally, lw_best_isa()->loops,
        (lw_tally_kind){LW_ID_sum, (uint8_t)lw_lane_of(type), (uint8_t)lw_size_of(lw_held_type(type))},
        &(lw_tally_limits){.width = 1}, &(lw_arena){0});
    sum->tally.stack = (char *)sum->stack;
    lw_tally_start(&sum->tally, 1, (int64_t)first);
}

static void push_subtrees(open_sum *sum, const record *part)
{
    const uint64_t *next = part->sums;
    for (uint64_t block = part->first / LW_TREE_BLOCK, end = blocks_before(part->end); block < end;
         block += subtree_at(block, end))
        lw_tally_feed_partial(&sum->tally, next++, subtree_at(block, end) * LW_TREE_BLOCK);
}

static record empty(lw_type type)
{
    return (record){.signature = SIGNATURE, .numerics = SUM_NUMERICS, .type = (uint16_t)type};
}

static bool is_summable(int type) { return lw_is_type(type) && lw_is_float((lw_type)type); }

static lw_status read_partial(const char *what, const void *bytes, record *part)
{
    memcpy(part, bytes, sizeof *part);
    if (part->signature != SIGNATURE || !is_summable(part->type) || part->first % LW_TREE_BLOCK != 0 ||
        part->first > part->end || part->end > INT64_MAX)
        return lw_fail(LW_ERR_ARGUMENT, "%s is not a partial sum from a machine of this byte order", what);
    if (part->numerics != SUM_NUMERICS)
        return lw_fail(LW_ERR_ARGUMENT, "%s was summed as in numerics version %d, which lanewise %s lacks",
                       what, part->numerics, lw_version());
    return LW_OK;
}

lw_status lw_partial_sum(lw_type type, uint64_t first, size_t n, const void *x, void *partial)
{
    LW_REQUIRE(partial);
    if (!is_summable(type))
        return lw_fail(LW_ERR_TYPE, "lw_partial_sum takes f16, bf16, f32 or f64; integer sums join by "
                                    "addition, and a complex sum is one for each part");
    record part = empty(type);
    if (n > 0) {
        LW_REQUIRE(x);
        if (first % LW_TREE_BLOCK != 0)
            return lw_fail(LW_ERR_ARGUMENT,
                           "lw_partial_sum: the part starts at %" PRIu64
                           ", which is not a multiple of lw_partial_split(), %d",
                           first, LW_TREE_BLOCK);
        if (first > INT64_MAX || n > INT64_MAX - first)
            return lw_fail(LW_ERR_SHAPE, "lw_partial_sum: the part ends beyond 2^63 elements");
        part.first = first;
        part.end = first + n;
    }
    uint64_t *sum = part.sums;
    for (uint64_t at = part.first, count; at < part.end; at += count) {
        count = subtree_at(at / LW_TREE_BLOCK, blocks_before(part.end)) * LW_TREE_BLOCK;
        lw_plain_sum_in_lane(lw_best_isa(), type, count < part.end - at ? count : part.end - at,
                             (const char *)x + (at - first) * lw_size_of(type), sum++);
    }
    memcpy(partial, &part, sizeof part);
    return LW_OK;
}

lw_status lw_partial_join(const void *left, const void *right, void *joined)
{
    LW_REQUIRE(left);
    LW_REQUIRE(right);
    LW_REQUIRE(joined);
    record a, b;
    LW_TRY(read_partial("lw_partial_join: `left`", left, &a));
    LW_TRY(read_partial("lw_partial_join: `right`", right, &b));
    if (a.type != b.type)
        return lw_fail(LW_ERR_TYPE, "lw_partial_join: `left` is of %s and `right` of %s",
                       lw_type_name(a.type), lw_type_name(b.type));
    if (a.first == a.end || b.first == b.end) {
        memcpy(joined, a.first == a.end ? &b : &a, sizeof a);
        return LW_OK;
    }
    if (a.end != b.first)
        return lw_fail(LW_ERR_ARGUMENT,
                       "lw_partial_join: `left` ends at %" PRIu64 " but `right` starts at %" PRIu64
                       "; join neighbours, in order",
                       a.end, b.first);
    record both = empty(a.type);
    both.first = a.first;
    both.end = b.end;
    open_sum sum;
    lw_float_modes modes = lw_float_modes_enter();
    start(&sum, a.type, a.first);
    push_subtrees(&sum, &a);
    push_subtrees(&sum, &b);
    lw_float_modes_leave(modes);
    /* This makes each NaN canonical. */
    for (size_t i = 0; i < sum.tally.depth; i++)
        lw_plain_map(lw_best_isa(), LW_ID_positive, lw_held_type(a.type), 1,
                     (const void *[3]){sum.tally.stack + i * sum.tally.size}, (void *[2]){&both.sums[i]});
    memcpy(joined, &both, sizeof both);
    return LW_OK;
}

lw_status lw_partial_total(lw_type type, uint64_t length, const void *partial, void *sum)
{
    LW_REQUIRE(partial);
    LW_REQUIRE(sum);
    record whole;
    LW_TRY(read_partial("lw_partial_total: `partial`", partial, &whole));
    if (whole.type != type && !(type == LW_F32 && lw_is_narrow_float(whole.type)))
        return lw_fail(LW_ERR_TYPE, "lw_partial_total: the partial sum is of %s", lw_type_name(whole.type));
    if (whole.first != 0 || whole.end != length)
        return lw_fail(LW_ERR_ARGUMENT,
                       "lw_partial_total: the partial sum covers elements %" PRIu64 " to %" PRIu64
                       ", not 0 to %" PRIu64,
                       whole.first, whole.end, length);
    open_sum all;
    uint64_t total;
    lw_float_modes modes = lw_float_modes_enter();
    start(&all, type, 0);
    push_subtrees(&all, &whole);
    lw_tally_finish(&all.tally, &total);
    lw_float_modes_leave(modes);
    lw_plain_cast(lw_best_isa(), lw_held_type(type), type, 1, &total, sum);
    return LW_OK;
}
