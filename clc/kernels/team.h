/* The work-items that share a row, and how they join their totals in the order of tree.h.
 *
 * Seen from its leaves, the whole order is one binary tree. A leaf is a chain: the elements of one lane of
 * one block. Folding the lanes in half joins neighbouring chains, if they are numbered with their bits
 * reversed, and the blocks carry on from there.
 *
 * A team takes one leaf for each member in a round. The members' totals are joined first, and then the
 * rounds', as a binary counter carries: level k holds the total of 2^k rounds until its sibling is ready. */
#pragma once
#include "kernels/total.h"

enum { LW_NO_FOLD = 64 };

/* The tree of one pass, and a round in it. */
typedef struct lw_tree {
    uint lane_bits;  /* log2 of the columns between a chain's elements */
    uint chain_bits; /* log2 of the chains in a block */
    uint fold_level; /* above this many levels, the lanes of a vector join */
    uint round, rounds;
} lw_tree;

typedef struct lw_team {
    uint bits, member, index;
#if LW_GPU_SHAPE
    uint member_shift;
    __local lw_total *exchange;
#endif
} lw_team;

/* The members' bits that pick a chain within a block. */
LW_INLINE uint lw_member_chain_bits(const lw_team *team, const lw_tree *tree)
{
    return team->bits < tree->chain_bits ? team->bits : tree->chain_bits;
}

#if LW_GPU_SHAPE
/* A private array would be in memory, so member k holds level k. The host makes the team large enough. */
typedef struct lw_levels {
    lw_total own;
} lw_levels;

#define LW_DECLARE_TEAM(team, layout)         \
    __local lw_total exchange[LW_GROUP_SIZE]; \
    const lw_team team = lw_join_team(layout, exchange)

/* Neighbouring work-items read neighbouring memory: they are members along a row, and teams across rows. */
LW_INLINE lw_team lw_join_team(lw_layout_ref layout, __local lw_total *exchange)
{
    lw_team team;
    team.bits = layout->walk.team_bits;
    uint teams = LW_GROUP_ITEMS >> team.bits;
    team.member_shift = layout->walk.across ? 31 - clz(teams) : 0;
    team.member = LW_ITEM >> team.member_shift & ((1U << team.bits) - 1);
    team.index = layout->walk.across ? LW_ITEM & (teams - 1) : LW_ITEM >> team.bits;
    team.exchange = exchange;
    return team;
}

/* The total that joins this member's at a level of the tree. The whole group must call it. */
LW_INLINE lw_total lw_sibling(const lw_team *team, const lw_tree *tree, const lw_levels *levels, uint level,
                              lw_total total)
{
    uint reversed = lw_member_chain_bits(team, tree), flip = team->member ^ (level - team->bits);
    if (level < team->bits)
        flip = 1U << (level < reversed ? reversed - 1 - level : level);
    else
        total = levels->own;
    team->exchange[LW_ITEM] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    total = team->exchange[LW_ITEM ^ flip << team->member_shift];
    barrier(CLK_LOCAL_MEM_FENCE);
    return total;
}

LW_INLINE void lw_hold(const lw_team *team, lw_levels *levels, uint level, lw_total total)
{
    if (team->member == level)
        levels->own = total;
}

LW_INLINE void lw_wait_for_team(void) { barrier(CLK_GLOBAL_MEM_FENCE); }
#else
typedef struct lw_levels {
    lw_total at[LW_LAUNCH_BITS];
} lw_levels;

#define LW_DECLARE_TEAM(team, layout) const lw_team team = {0, 0, 0}

LW_INLINE lw_total lw_sibling(const lw_team *team, const lw_tree *tree, const lw_levels *levels, uint level,
                              lw_total total)
{
    return levels->at[level];
}

LW_INLINE void lw_hold(const lw_team *team, lw_levels *levels, uint level, lw_total total)
{
    levels->at[level] = total;
}

LW_INLINE void lw_wait_for_team(void) {}
#endif

/* Joins a round's totals with all that they complete. After the last round, every member has the whole.
 * On a GPU a reduction of another pass goes through one idle exchange, since PoCL miscompiles a barrier that
 * may be skipped. */
LW_INLINE lw_total lw_collect(int kind, const lw_team *team, const lw_tree *tree, lw_levels *levels,
                              lw_total total, bool is_active)
{
    if (!LW_GPU_SHAPE && !is_active)
        return total;
    uint round = tree->round;
    uint carries = round + 1 == tree->rounds ? round : round & ~(round + 1);
    uint top = is_active ? team->bits + 32 - clz(carries) : 0, level = 0;
    if (tree->fold_level == 0)
        total = lw_fold(kind, total);
    do {
        lw_total sibling = lw_sibling(team, tree, levels, level < top ? level : team->bits, total);
        if (level < top && (level < team->bits || carries >> (level - team->bits) & 1)) {
            total = lw_combine(kind, sibling, total);
            if (level + 1 == tree->fold_level)
                total = lw_fold(kind, total);
        }
    } while (++level < top);
    lw_hold(team, levels, top - team->bits, total);
    return total;
}
