/* The shell of a stage with reductions. Beyond what layout.h lists, the generated text defines:
 *
 *   LW_PASS_COUNT, LW_REDUCTION_COUNT
 *   LW_REDUCTIONS(X)     X(number, pass, kind) for each
 *   LW_WIDE_TOTALS, LW_TOTALS_HAVE_POSITIONS   what lw_total must hold
 *   LW_STOPPING_PASSES   a bit for each pass that does nothing but feed one `any`
 *   LW_FIRST_ROW_STEPS, LW_LATER_ROW_STEPS, LW_ROW_STORES   statements for before, between and after passes
 *
 * The steps stand in the code once, each under a test of `pass`.
 *
 * When rows are split into parts, each pass is a launch. It leaves a total for each row, part and reduction
 * in `partials`, and later launches join those where they would have read the elements. */
#include "kernels/block.h"

#define LW_IN_PASSES(bits) ((bits) >> pass & 1)
#define LW_STOPS(its_pass) (LW_STOPPING_PASSES >> (its_pass)&1 && pass == (its_pass))

#define LW_FEED(r, kind, x)                                                                          \
    lw_feed(kind, lw_keeps_lanes(kind) ? lw_total_of_column(layout, &block##r, column) : &totals[r], \
            LW_TO_HELD(lw_encode(kind, x)), &cursor, column, across)
#define LW_RESULT(r, kind) lw_result(kind, totals[r], LW_FIELD(layout->walk.columns) == 0)
#define LW_POSITION(r) totals[r].position

#define LW_PARTIAL(r, part) \
    partials[((size_t)vector * layout->walk.parts + (part)) * LW_REDUCTION_COUNT + (r)]

#define LW_START_ROUND(r, its_pass, kind)                                          \
    totals[r] = lw_empty_total(kind);                                              \
    if (lw_keeps_lanes(kind) && !joins && pass == (its_pass))                      \
        lw_clear_block(kind, layout, &block##r);                                   \
    if (joins && pass == (its_pass) && lw_leaf(&team, &tree) < layout->walk.parts) \
        totals[r] = LW_PARTIAL(r, lw_leaf(&team, &tree));

#define LW_END_ROUND(r, its_pass, kind)                                                    \
    if (lw_keeps_lanes(kind) && !joins && pass == (its_pass))                              \
        totals[r] = lw_fold_block(kind, layout, &block##r);                                \
    if (LW_STOPS(its_pass) && shares_finds && tree.round % 16 == 0)                        \
        totals[r].value |= atomic_or(lw_finds(layout, partials, vector), 0) >> pass & 1;   \
    totals[r] = lw_collect(kind, &team, &tree, &levels##r, totals[r], pass == (its_pass)); \
    is_found |= LW_STOPS(its_pass) && may_stop && totals[r].value.s0 != 0;

#define LW_DECLARE_STATE(r, its_pass, kind) \
    lw_levels levels##r;                    \
    lw_block block##r;

#define LW_LEAVE_PARTIAL(r, its_pass, kind) \
    if (last_pass == (its_pass))            \
        LW_PARTIAL(r, part) = totals[r];

/* After the partials comes a word for each row, with a bit for each pass in which some part found a value. */
LW_INLINE __global uint *lw_finds(lw_layout_ref layout, __global lw_total *partials, uint vector)
{
    return (__global uint *)(partials + (size_t)layout->walk.rows * layout->walk.parts * LW_REDUCTION_COUNT) +
           vector;
}

LW_KERNEL void lw_stage(LW_POINTERS LW_LAYOUT_PARAMETER, __global lw_total *partials)
{
    lw_layout_ref layout = LW_LAYOUT;
    LW_DECLARE_TEAM(team, layout);
    const uint last_pass = layout->walk.last_pass, teams = LW_GROUP_ITEMS >> team.bits;
    const bool across = layout->walk.across != 0, may_stop = !across && teams == 1;
    const bool shares_finds = may_stop && layout->walk.parts != 0 && team.member == 0;

    const uint tile = (uint)get_group_id(0), tile_x = tile / layout->walk.tiles_along;
    const uint part = layout->walk.first_part + tile_x;
    const uint top = (tile - tile_x * layout->walk.tiles_along) * layout->walk.tile_rows;
    const uint bottom = min(top + layout->walk.tile_rows, layout->walk.rows);
    const lw_span span = lw_part_span(layout, part);

    LW_MAP_CONSTANTS();
    LW_UNIFORM_STEPS
    uint y = top;
    do {
        /* A team past the last row stays for the barriers. */
        const bool has_row = y + team.index < layout->walk.rows;
        const uint vector = has_row ? y + team.index : y;
        const lw_cursor row = lw_rows_start(layout, vector);
        lw_total totals[LW_REDUCTION_COUNT];
        LW_REDUCTIONS(LW_DECLARE_STATE)
        LW_FIRST_ROW_STEPS

        uint pass = 0;
        do {
            const bool joins = layout->walk.parts != 0 && pass < last_pass;
            lw_tree tree = joins ? lw_tree_of_parts(layout, &team) : lw_tree_of_elements(layout, &team, span);
            bool is_found = false;
            do {
                LW_REDUCTIONS(LW_START_ROUND)
                lw_chain_rest chain = lw_own_chain(&team, &tree, span);
                while (!joins && has_row && lw_goes_on(&chain)) {
                    lw_cursor cursor = row;
                    lw_offset column = chain.column;
                    LW_NO_UNROLL
                    for (int n = lw_take_run(&chain, &cursor, layout, &tree); n > 0; n--) {
                        LW_ELEMENT_STEPS
                        lw_move_along(&cursor, layout, 1 << tree.lane_bits);
                        column += 1 << tree.lane_bits;
                    }
                }
                LW_REDUCTIONS(LW_END_ROUND)
            } while (++tree.round < tree.rounds && !is_found);
            if (is_found && shares_finds)
                atomic_or(lw_finds(layout, partials, vector), 1U << pass);
            pass++;
            LW_LATER_ROW_STEPS
        } while (pass < LW_PASS_COUNT && pass <= last_pass);

        lw_wait_for_team(); /* an output may be an input that the others have yet to read */
        if (has_row && team.member == 0) {
            LW_REDUCTIONS(LW_LEAVE_PARTIAL)
            if (last_pass == LW_PASS_COUNT) {
                LW_ROW_STORES
            }
        }
    } while (!LW_GPU_SHAPE && ++y < bottom);
}
