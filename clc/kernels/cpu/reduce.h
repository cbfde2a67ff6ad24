/* The CPU's shell of a stage with reductions. It takes a band of rows through each pass, and row steps have a
 * lane for each row. Beyond what reduction.h lists, the generated text defines:
 *
 *   LW_LOOP_FOR_EACH_PASS   whether up to three passes have inner loops of their own, which are faster but
 * more to compile LW_BAND_VECTORS      the most vectors of rows in a band LW_ROW_VALUES(X)     X(name,
 * element type) for each row value that a later pass reads LW_KEPT_VALUES(X)    the same for the costly
 * element values that it reads, if the walk `keeps` LW_STREAMS(X)        X(operand, k) for the few arrays
 * that are prefetched LW_KEPT_VECTORS      the room for each of those */
#include "kernels/cpu/series.h"

/* The second byte has the passes of a walk that keeps values. */
#define LW_IN_PASSES(bits)                                                       \
    (LW_LOOP_FOR_EACH_PASS && ((bits) >> pass & 1) == ((bits) >> (pass + 8) & 1) \
         ? (bits) >> pass & 1                                                    \
         : (bits) >> (pass + keeping) & 1)
#define LW_FEED(total, kind, x) \
    lw_feed(kind, &tallies[total].lanes[at], LW_TO_HELD(lw_encode(kind, x)), &cursor, column, across)
#define LW_TOTAL(total) tallies[total].lanes[vector]

#define LW_DECLARE_ROWS(name, element) LW_N(element) name##_of_rows[LW_BAND_VECTORS];
#define LW_SAVE(name, element) name##_of_rows[vector] = name;
#define LW_RESTORE(name, element) name = name##_of_rows[vector];
#define LW_FOR_TRACK(name, element)                        \
    name = across ? name##_of_rows[lw_track_of(&band, at)] \
                  : (LW_N(element))(((element *)name##_of_rows)[lw_track_of(&band, at)]);
#define LW_DECLARE_FOR_TRACK(name, element) LW_N(element) LW_FOR_TRACK(name, element)

/* Of several passes the second does it, since that finds its own elements in cache. */
#define LW_PREFETCHING_PASS (LW_PASS_COUNT > 1)
#define LW_PREFETCH(operand, k) \
    LW_PREFETCH_AT(p##operand + LW_PLACE(cursor, operand, k) + series.ahead.of[k]);

#define LW_DECLARE_KEPT(name, element) LW_N(element) name##_kept[LW_KEPT_VECTORS];
#define LW_KEPT(name) name##_kept[visited]

/* The pass, the total and the kind of each reduction. */
#define LW_LIST(number, pass, total, kind) pass, total, kind,
LW_TABLE int lw_reductions[] = {LW_REDUCTIONS(LW_LIST)};

#define LW_EACH_TOTAL                                                                     \
    LW_SHORT_LOOP(number, 0, LW_REDUCTION_COUNT, 0)                                       \
    for (int total = lw_reductions[3 * number + 1], kind = lw_reductions[3 * number + 2]; \
         kind && lw_reductions[3 * number] == (int)pass; kind = 0)

#define LW_INNER_LOOP                                                        \
    lw_cursor cursor = series.cursor;                                        \
    lw_offset column = series.column;                                        \
    int at = series.at;                                                      \
    LW_ROW_VALUES(LW_DECLARE_FOR_TRACK)                                      \
    LW_NO_UNROLL                                                             \
    for (const int end = visited + series.count; visited < end; visited++) { \
        if (goes_down) {                                                     \
            LW_ROW_VALUES(LW_FOR_TRACK)                                      \
        }                                                                    \
        if (pass == LW_PREFETCHING_PASS) {                                   \
            LW_STREAMS(LW_PREFETCH)                                          \
        }                                                                    \
        LW_ELEMENT_STEPS                                                     \
        LW_EACH_VARYING cursor.at[k] += series.steps.of[k];                  \
        column += series.column_step;                                        \
        at = (at + series.totals_step) & last_total;                         \
    }

#define LW_OWN_LOOP(its_pass)                                                       \
    if ((its_pass) < LW_PASS_COUNT && (LW_PASS_COUNT == 1 || pass == (its_pass))) { \
        enum { pass = (its_pass) };                                                 \
        LW_INNER_LOOP                                                               \
    }

LW_INLINE lw_cursor lw_vector_of_rows(lw_layout_ref layout, lw_cursor cursor, const lw_band *band, int vector)
{
    lw_move(&cursor, layout, 0, vector * LW_WIDTH);
    lw_set_lane_slot(&cursor, layout, 0);
    cursor.end = min(band->rows - vector * LW_WIDTH, LW_WIDTH);
    return cursor;
}

/* Whether this part of a row has found a value, or has heard now and then that another has. */
LW_INLINE bool lw_is_found(lw_layout_ref layout, __global lw_total *partials, uint row, uint pass, uint round,
                           lw_total *total)
{
    if (layout->walk.parts != 0 && (total->value.s0 != 0 || round % 16 == 0))
        total->value |= atomic_or(lw_finds(layout, partials, row), (uint)total->value.s0 << pass) >> pass & 1;
    return total->value.s0 != 0;
}

LW_COLD void lw_work(LW_POINTERS restrict lw_layout_ref layout, __global lw_total *partials, uint group)
{
    const uint last_pass = layout->walk.last_pass, parts = layout->walk.parts,
               keeping = 8 * layout->walk.keeps;
    const bool across = layout->walk.across != 0, goes_down = layout->walk.goes_down != 0;

    uint part;
    const uint top = lw_tile_top(layout, group, &part);
    const uint bottom = min(top + layout->walk.tile_rows, layout->walk.rows);
    const lw_span span = lw_span_at(layout, part, layout->walk.tile_columns);

    lw_tally tallies[LW_TOTAL_COUNT];
    LW_ROW_VALUES(LW_DECLARE_ROWS)
    LW_KEPT_VALUES(LW_DECLARE_KEPT)
    LW_MAP_CONSTANTS();
    LW_DECLARE_BASES
    LW_UNIFORM_STEPS
    LW_NO_UNROLL
    for (uint y = top; y < bottom; y += 1U << layout->walk.band_bits) {
        int room;
        const lw_cursor first_row = lw_row_start(layout, y, LW_LANE_SLOT, &room);
        lw_band band;
        lw_measure_band(layout, room, &band);
        const int last_total = (1 << (band.lane_bits + band.track_bits)) - 1;
        LW_NO_UNROLL
        for (uint pass = 0; pass <= last_pass; pass++) {
            LW_NO_UNROLL
            for (int vector = 0; vector < band.vectors; vector++) {
                __attribute__((unused)) const lw_cursor row =
                    lw_vector_of_rows(layout, first_row, &band, vector);
                LW_ROW_DECLARATIONS
                if (pass == 0) {
                    LW_FIRST_ROW_STEPS
                } else {
                    LW_ROW_VALUES(LW_RESTORE)
                    LW_LATER_ROW_STEPS
                }
                if (pass == LW_PASS_COUNT) {
                    LW_ROW_STORES
                } else {
                    LW_ROW_VALUES(LW_SAVE)
                }
            }
            if (pass == LW_PASS_COUNT)
                break;

            const bool joins = parts != 0 && pass < last_pass;
            const bool may_stop = LW_STOPPING_PASSES >> pass & 1 && layout->walk.band_bits == 0;
            const uint rounds = joins ? parts : (uint)max(span.count - 1, 0) / LW_TREE_BLOCK + 1;
            int visited = 0;
            LW_NO_UNROLL
            for (uint round = 0; round < rounds; round++) {
                LW_EACH_TOTAL
                lw_clear(kind, tallies[total].lanes, last_total + 1);

                LW_SHORT_LOOP(strand, 0, joins ? 0 : lw_strand_count(layout, &band), 0)
                {
                    for (lw_strand_rest rest = lw_strand_in(layout, &band, span, round, strand);
                         lw_goes_on(&rest);) {
                        const lw_series series =
                            lw_next_series(layout, first_row, &band, span, &rest, strand);
#if LW_LOOP_FOR_EACH_PASS
                        LW_OWN_LOOP(0)
                        LW_OWN_LOOP(1)
                        LW_OWN_LOOP(2)
#else
                        LW_INNER_LOOP
#endif
                    }
                }

                LW_EACH_TOTAL
                {
                    lw_total *totals = tallies[total].lanes;
                    if (!joins)
                        lw_fold_block(kind, totals, &band, across);
                    LW_SHORT_LOOP(vector, 0, joins ? band.vectors : 0, 0)
                    totals[vector] = *lw_partial(layout, partials, y + vector * LW_WIDTH, round, number);
                    lw_carry(kind, &tallies[total], band.vectors, round, round + 1 == rounds);
                }
                if (may_stop && lw_is_found(layout, partials, y, pass, round, tallies[0].lanes))
                    break;
            }
            LW_EACH_TOTAL
            {
                LW_SHORT_LOOP(vector, 0, pass == last_pass ? band.vectors : 0, 0)
                *lw_partial(layout, partials, y + vector * LW_WIDTH, part, number) =
                    tallies[total].lanes[vector];
            }
        }
    }
}

LW_KERNEL void lw_stage(LW_POINTERS LW_LAYOUT_PARAMETER, __global lw_total *partials)
{
    lw_work(LW_POINTER_NAMES LW_LAYOUT, partials, (uint)get_group_id(0));
}
