/* Which elements a work-item reduces: its row, its part of the row, and one chain after another. */
#pragma once
#include "kernels/team.h"
#include "tree.h"

typedef struct lw_span {
    lw_offset first, end;
} lw_span;

/* The first row of a vector of rows, with a lane for each. */
LW_INLINE lw_cursor lw_rows_start(lw_layout_ref layout, uint vector)
{
    uint row = vector, lanes = 1;
    if (layout->walk.across) {
        uint extent = (uint)lw_extent(layout, 0), vectors_in_line = (extent + LW_WIDTH - 1) / LW_WIDTH;
        uint line = vector / vectors_in_line, position = (vector - line * vectors_in_line) * LW_WIDTH;
        row = line * extent + position;
        lanes = min(extent - position, (uint)LW_WIDTH);
    }
    lw_cursor cursor = lw_row_start(layout, row, layout->walk.across != 0);
    cursor.end = (int)lanes;
    return cursor;
}

LW_INLINE lw_span lw_part_span(lw_layout_ref layout, uint part)
{
    lw_offset first = (lw_offset)part * (lw_offset)layout->walk.tile_columns;
    lw_span span = {first, min(first + (lw_offset)layout->walk.tile_columns, LW_FIELD(layout->walk.columns))};
    return span;
}

LW_INLINE uint lw_rounds(const lw_team *team, uint leaves) { return ((leaves - 1) >> team->bits) + 1; }

/* log2 of the columns in a vector. */
LW_INLINE uint lw_vector_bits(lw_layout_ref layout)
{
    return layout->walk.across ? 0 : 31 - clz((uint)LW_WIDTH);
}

/* A CPU reads straight through a block, as if it were one chain; block.h keeps the tree's lanes apart. */
LW_INLINE lw_tree lw_tree_of_elements(lw_layout_ref layout, const lw_team *team, lw_span span)
{
    uint vector_bits = lw_vector_bits(layout);
    uint blocks = max((uint)(span.end - span.first) + LW_TREE_BLOCK - 1, (uint)LW_TREE_BLOCK) / LW_TREE_BLOCK;
    lw_tree tree;
    tree.lane_bits = LW_GPU_SHAPE ? layout->walk.tree_bits : vector_bits;
    tree.chain_bits = tree.lane_bits - vector_bits;
    tree.fold_level = layout->walk.across ? LW_NO_FOLD : tree.chain_bits;
    tree.round = 0;
    tree.rounds = lw_rounds(team, blocks << tree.chain_bits);
    return tree;
}

LW_INLINE lw_tree lw_tree_of_parts(lw_layout_ref layout, const lw_team *team)
{
    lw_tree tree = {0, 0, LW_NO_FOLD, 0, lw_rounds(team, layout->walk.parts)};
    return tree;
}

LW_INLINE uint lw_leaf(const lw_team *team, const lw_tree *tree)
{
    return tree->round << team->bits | team->member;
}

/* Up to six bits, by a table: LLVM would turn shifts and masks into an intrinsic that Oclgrind lacks. */
LW_INLINE uint lw_reversed(uint x, uint bits)
{
    const uint of_three_bits = 0x73516240;
    return ((of_three_bits >> 4 * (x & 7) & 7) << 3 | (of_three_bits >> 4 * (x >> 3 & 7) & 7)) >> (6 - bits);
}

/* What is left of a chain: a vector at `column` from lane `lane` on, and those that follow it below `end`. */
typedef struct lw_chain_rest {
    lw_offset column, end;
    int lane;
} lw_chain_rest;

/* The members take their lanes in the order of memory, and lw_sibling reverses their bits instead. */
LW_INLINE lw_chain_rest lw_own_chain(const lw_team *team, const lw_tree *tree, lw_span span)
{
    uint member_bits = lw_member_chain_bits(team, tree), round_bits = tree->chain_bits - member_bits;
    uint chain =
        (team->member & ((1U << member_bits) - 1)) << round_bits | lw_reversed(tree->round, round_bits);
    lw_offset block = span.first + (lw_offset)(lw_leaf(team, tree) >> tree->chain_bits) * LW_TREE_BLOCK;
    lw_chain_rest own = {block + (lw_offset)(chain << (tree->lane_bits - tree->chain_bits)),
                         min(block + LW_TREE_BLOCK, span.end), 0};
    return own;
}

LW_INLINE bool lw_goes_on(const lw_chain_rest *chain) { return chain->column + chain->lane < chain->end; }

/* Moves a cursor from the start of the row to the chain's next run of equally spaced vectors, and counts
 * them. A vector that straddles the end of the innermost axis makes one run for each of its pieces. */
LW_INLINE int lw_take_run(lw_chain_rest *chain, lw_cursor *cursor, lw_layout_ref layout, const lw_tree *tree)
{
    lw_offset start = chain->column + chain->lane;
    lw_offset in_line = lw_extent(layout, LW_COLUMN_SLOT) - lw_advance(cursor, layout, false, start);
    int room = (int)min(in_line, chain->end - start), columns = layout->walk.across ? 1 : LW_WIDTH;
    int count = chain->lane == 0 && room >= columns ? ((room - columns) >> tree->lane_bits) + 1 : 1;
    int end = min(chain->lane + room, columns);
    if (!layout->walk.across) {
        cursor->first = chain->lane;
        cursor->end = end;
    }
    chain->lane = end < columns ? end : 0;
    chain->column += end < columns ? 0 : count << tree->lane_bits;
    return count;
}
