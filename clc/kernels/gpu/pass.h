/* The statements of one pass of gpu/reduce.h, which reads this once for each LW_PASS. */
{
    enum { pass = LW_PASS };
    const bool stops = LW_IN_PASSES(LW_STOPPING_PASSES) && layout->walk.tile_rows == 1;
    const bool shares_finds = stops && layout->walk.parts != 0;
    /* A launch still goes through the passes after its own: PoCL miscompiles barriers that may be skipped. */
    const bool is_idle = pass > layout->walk.last_pass;
    uint round = 0;
    bool is_over;
    do {
        lw_strand_rest strand;
        {
            LW_PHASE;
            const uint leaf = round << layout->walk.team_bits | team.member;
            LW_REDUCTIONS(LW_START_ROUND)
            if (shares_finds && team.member == 0)
                totals[0].value |= atomic_or(lw_finds(layout, partials, team.row), 0) >> pass & 1;
            strand = lw_own_strand(layout, team, dealing, round);
            strand.end = joins || is_idle || !team.has_row ? 0 : strand.end;
        }
        while (lw_goes_on(&strand)) {
            lw_turn turn;
            lw_offset column;
            {
                LW_PHASE;
                const lw_span span = lw_span_of(layout, dealing, team.part);
                column = span.first + strand.column;
                turn.cursor = lw_band_start(layout, team);
                turn.count =
                    lw_take_series(&strand, &turn.cursor, layout, span, dealing.spacing_bits, INT_MAX);
            }
            lw_set_lane_slot(&turn.cursor, layout, LW_LANE_SLOT); /* as arguments, which take no registers */
            LW_NO_UNROLL
            for (; turn.count > 0; turn.count -= LW_AHEAD) {
                turn.spacing =
                    1 << (layout->walk.dealings[LW_TREE_PASSES >> pass & 1].spacing_bits + lw_fresh_zero());
                turn.whole = lw_is_whole(&turn.cursor) ? turn.count : 0;
                LW_LEADING_INPUTS(LW_DECLARE_AHEAD)
                LW_LEADING_INPUTS(LW_LOAD_AHEAD)
                LW_EACH_VECTOR(turn)
                {
                    const lw_cursor cursor = turn.cursor;
                    LW_ELEMENT_STEPS
                    lw_move(&turn.cursor, layout, LW_COLUMN_SLOT, turn.spacing);
                    column += turn.spacing;
                }
            }
        }
        LW_PHASE;
        const lw_tree tree = lw_tree_of(layout, dealing, joins);
        LW_REDUCTIONS(LW_END_ROUND)
        const bool is_found = stops && totals[0].value.s0 != 0;
        is_over = is_idle || lw_is_last_round(layout, tree, round++) || is_found;
    } while (!is_over);

    if (pass == layout->walk.last_pass) {
        LW_PHASE;
        if (team.has_row && team.member == 0) {
            if (shares_finds && totals[0].value.s0 != 0)
                atomic_or(lw_finds(layout, partials, team.row), 1U << pass);
            LW_REDUCTIONS(LW_LEAVE_PARTIAL)
        }
    }
}
{
    enum { pass = LW_PASS + 1 };
    LW_LATER_ROW_STEPS
}
#undef LW_PASS
