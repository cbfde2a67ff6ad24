/* How the members of a team join their totals, through local memory.
 *
 * The totals of a round are joined first, two levels of the tree for each barrier. Then the first member
 * joins the rounds', as a binary counter carries: the place of member k holds the total of 2^k rounds until
 * its sibling is ready. The host makes the team large enough for that. */
#pragma once
#include "kernels/gpu/strand.h"

/* What a team joins in one pass: strands, or the totals that an earlier launch left for the parts. */
typedef struct lw_tree {
    uint leaves;
    uint reversed_bits; /* of a member's number, those that pick a strand within a block */
    uint fold_level;    /* above this many levels, the lanes of a vector join */
} lw_tree;

LW_INLINE lw_tree lw_tree_of(lw_layout_ref layout, lw_dealing dealing, bool of_parts)
{
    const uint never = LW_LAUNCH_BITS + 1;
    lw_tree tree;
    tree.leaves = of_parts ? layout->walk.parts : dealing.strands;
    tree.reversed_bits = of_parts ? 0 : min(layout->walk.team_bits, dealing.strand_bits);
    tree.fold_level = layout->walk.across || of_parts != (dealing.is_half != 0) ? never
                      : of_parts                                                ? 1
                                                                                : dealing.strand_bits;
    return tree;
}

LW_INLINE bool lw_is_last_round(lw_layout_ref layout, lw_tree tree, uint round)
{
    return (round + 1) << layout->walk.team_bits >= tree.leaves;
}

/* Folds the lanes in half until one is left, and gives that in every lane. */
LW_INLINE lw_total lw_fold(int kind, lw_total total)
{
    lw_total other;
#define LW_FOLD_ONCE(bit, swap)                            \
    other.value = total.value.swap;                        \
    LW_IF_POSITIONS(other.position = total.position.swap;) \
    total = lw_combine(kind, total, other);
    LW_N(LW_SWAPS_)(LW_FOLD_ONCE);
    return total;
}

LW_INLINE lw_total lw_join_at(uint level, int kind, lw_tree tree, lw_total a, lw_total b)
{
    a = lw_combine(kind, a, b);
    return level + 1 == tree.fold_level ? lw_fold(kind, a) : a;
}

/* The bit in which the work-items differ whose totals join at a level. */
LW_INLINE uint lw_sibling_bit(lw_layout_ref layout, lw_tree tree, uint level)
{
    return 1U << ((level < tree.reversed_bits ? tree.reversed_bits - 1 - level : level) +
                  layout->walk.member_shift);
}

/* Gives the first member the round's total. There is always one barrier: PoCL miscompiles a loop of them that
 * may be skipped. */
LW_INLINE lw_total lw_join_members(int kind, lw_layout_ref layout, uint item, lw_tree tree,
                                   __local lw_total *exchange, lw_total total)
{
    const uint levels = min(layout->walk.team_bits, 32 - clz(tree.leaves - 1));
    uint level = 0;
    bool is_left = levels > 0;
    do {
        if (is_left)
            exchange[item] = total;
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint near = lw_sibling_bit(layout, tree, level);
        const uint far = level + 1 < levels ? lw_sibling_bit(layout, tree, level + 1) : 0;
        is_left &= (item & (near | far)) == 0;
        if (is_left) {
            total = lw_join_at(level, kind, tree, total, exchange[item | near]);
            if (far)
                total = lw_join_at(
                    level + 1, kind, tree, total,
                    lw_join_at(level, kind, tree, exchange[item | far], exchange[item | far | near]));
        }
        level += 2;
    } while (level < levels);
    return total;
}

/* Joins a round's totals with all that they complete, and gives that to every member: after the last round,
 * the whole. All of the group must call it. */
LW_INLINE lw_total lw_collect(int kind, lw_layout_ref layout, lw_team team, lw_tree tree, uint round,
                              __local lw_total *exchange, __local lw_total *held, lw_total total)
{
    if (tree.fold_level == 0)
        total = lw_fold(kind, total);
    total = lw_join_members(kind, layout, team.item, tree, exchange, total);

    const bool is_last = lw_is_last_round(layout, tree, round);
    const uint carries = is_last ? round : round & ~(round + 1), shift = layout->walk.member_shift;
    const uint place = (is_last ? 0 : 32 - clz(carries)) << shift;
    held += team.item - (team.member << shift);
    if (team.member == 0) {
        LW_NO_UNROLL
        for (uint k = 0; carries >> k; k++)
            if (carries >> k & 1)
                total = lw_join_at(layout->walk.team_bits + k, kind, tree, held[k << shift], total);
        held[place] = total;
    }
    /* Global too, since a row's output may be an input that the other members have read. */
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return held[place];
}
