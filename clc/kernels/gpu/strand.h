/* Which elements each member of a team reduces.
 *
 * Seen from its leaves, the order of tree.h is one binary tree. A leaf is a strand: the elements of one lane
 * of one block, or here of a vector of lanes. Folding the lanes in half joins neighbouring strands, if they
 * are numbered with their bits reversed, and the blocks carry on from there. A team takes a leaf for each
 * member in a round. */
#pragma once
#include "kernels/reduction.h"

typedef struct lw_team {
    uint item, member; /* this work-item, in its group and in its team */
    uint part;
    uint row;     /* the first of its band */
    bool has_row; /* else it repeats the row steps of the group's first, and stays for the barriers */
} lw_team;

/* Neighbouring work-items read neighbouring memory: they are members along a row, and teams across rows. */
LW_INLINE lw_team lw_own_team(lw_layout_ref layout)
{
    lw_team team;
    team.item = LW_ITEM;
    team.member = team.item >> layout->walk.member_shift & ((1U << layout->walk.team_bits) - 1);
    const uint index = layout->walk.across ? team.item - (team.member << layout->walk.member_shift)
                                           : team.item >> layout->walk.team_bits;
    const uint top = lw_tile_top(layout, (uint)get_group_id(0), &team.part),
               row = top + (index << layout->walk.band_bits);
    team.has_row = row < layout->walk.rows;
    team.row = team.has_row ? row : top;
    return team;
}

/* With a lane for each row of the team's band. */
LW_INLINE lw_cursor lw_band_start(lw_layout_ref layout, lw_team team)
{
    int room;
    lw_cursor cursor = lw_row_start(layout, team.row, LW_LANE_SLOT, &room);
    cursor.end = min(room, 1 << layout->walk.band_bits);
    return cursor;
}

LW_INLINE lw_span lw_span_of(lw_layout_ref layout, lw_dealing dealing, uint part)
{
    return lw_span_at(layout, part >> dealing.is_half, layout->walk.tile_columns << dealing.is_half);
}

/* Up to six bits, by a table: LLVM would turn shifts and masks into an intrinsic that Oclgrind lacks. */
LW_INLINE uint lw_reversed(uint x, uint bits)
{
    const uint of_three_bits = 0x73516240;
    return ((of_three_bits >> 4 * (x & 7) & 7) << 3 | (of_three_bits >> 4 * (x >> 3 & 7) & 7)) >> (6 - bits);
}

/* The members take their lanes in the order of memory, and lw_sibling_bit reverses their bits instead. */
LW_INLINE lw_strand_rest lw_own_strand(lw_layout_ref layout, lw_team team, lw_dealing dealing, uint round)
{
    const uint team_bits = layout->walk.team_bits,
               round_bits = dealing.strand_bits - min(team_bits, dealing.strand_bits);
    uint strand =
        (team.member << round_bits | lw_reversed(round, round_bits)) & ((1U << dealing.strand_bits) - 1);
    strand = strand << dealing.is_half | (team.part & dealing.is_half);
    const int block = (int)((round << team_bits | team.member) >> dealing.strand_bits << dealing.block_bits);
    lw_strand_rest own = {
        block + (int)(strand << lw_vector_bits(layout)),
        min(block + (1 << dealing.block_bits), lw_span_of(layout, dealing, team.part).count), 0};
    return own;
}
