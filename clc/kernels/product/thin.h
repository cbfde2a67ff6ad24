/* The kernel for products with few rows, whose time is that of reading the columns' factor once. A work-item
 * takes LW_THIN_ROWS rows by one vector of columns, straight from memory. It also joins partial sums. */
#include "kernels/product/squares.h"

#if !LW_GPU_SHAPE
#define LW_WHICH 0
#include "kernels/product/streams.h"
#if LW_FACTORS_DIFFER
#define LW_WHICH 1
#include "kernels/product/streams.h"
#endif

/* The terms that streams.h takes at a time, or 0 if it cannot take these factors. */
LW_INLINE int lw_stream_step(const lw_factor *a, const lw_factor *b)
{
    const int size = b->is_second ? sizeof(LW_ELEMENT_1) : sizeof(LW_ELEMENT_0), word = sizeof(LW_SUM);
    if (!a->has_plain_lines || !a->lies_along_terms || !b->has_plain_lines || b->side < LW_WIDTH)
        return 0;
    if (!b->lies_along_terms)
        return LW_WIDTH;
    return ((lw_offset)(size_t)b->first | b->side_stride) % word == 0 ? word / size * LW_WIDTH : 0;
}

/* Takes as many of a run's first terms as it can, and returns how many. */
LW_INLINE int lw_chain_streams(const lw_factor *a, const lw_factor *b, lw_offset first, int terms,
                               lw_sums *chains)
{
    const int step = lw_stream_step(a, b), row_count = min(a->side, (int)LW_THIN_ROWS);
    if (step == 0 || terms < step)
        return 0;
    terms &= -step;
    lw_sums rows[LW_THIN_ROWS * LW_CHAIN_RUN / LW_WIDTH];
#define LW_WIDEN_ROWS(lines)                                                                                \
    LW_NO_UNROLL for (int r = 0; r < row_count; r++) LW_NO_UNROLL for (int k = 0; k < terms; k += LW_WIDTH) \
    {                                                                                                       \
        lw_stored_square square;                                                                            \
        lw_fetch_whole_line(a->first + r * a->side_stride + (first + k) * a->term_stride, square.lines);    \
        rows[(r * LW_CHAIN_RUN + k) / LW_WIDTH] = LW_AS_SUMS(lw_widen(square.lines[0]));                    \
    }
    LW_WITH_LINES(a, LW_WIDEN_ROWS)
#if LW_FACTORS_DIFFER
    if (b->is_second) {
        lw_stream_1(b, first, terms, (const LW_SUM *)rows, row_count, chains);
        return terms;
    }
#endif
    lw_stream_0(b, first, terms, (const LW_SUM *)rows, row_count, chains);
    return terms;
}
#endif

LW_INLINE void lw_chain_outer(const lw_factor *a, const lw_factor *b, lw_offset term, int terms,
                              lw_sums *chains)
{
    lw_sums columns[LW_WIDTH];
    lw_read_square(b, 0, term, terms, false, columns, 1);
    LW_UNROLL
    for (int first = 0; first < LW_THIN_ROWS; first += LW_WIDTH) {
        lw_sums rows[LW_WIDTH];
        lw_read_square(a, first, term, terms, true, rows, 1);
        LW_UNROLL
        for (int r = first; r < first + LW_WIDTH && r < LW_THIN_ROWS; r++) {
            if (r > 0 && r >= a->side)
                break;
            const lw_each_sum row = {rows[r - first]};
            LW_UNROLL
            for (int t = 0; t < LW_WIDTH; t++)
                chains[r] = lw_add_product((lw_sums)row.each[t], columns[t], chains[r]);
        }
    }
}

/* Both factors vary by column. */
LW_INLINE void lw_chain_paired(const lw_factor *a, const lw_factor *b, lw_offset term, int terms,
                               lw_sums *chain)
{
    lw_sums x[LW_WIDTH], y[LW_WIDTH];
    lw_read_square(a, 0, term, terms, false, x, 1);
    lw_read_square(b, 0, term, terms, false, y, 1);
    LW_UNROLL
    for (int t = 0; t < LW_WIDTH; t++)
        *chain = lw_add_product(x[t], y[t], *chain);
}

LW_INLINE void lw_sum_thin(const lw_factor *a, const lw_factor *b, const lw_unit *unit, bool is_paired,
                           lw_sums *totals)
{
    LW_NO_UNROLL
    for (int run = 0; run < unit->terms; run += LW_CHAIN_RUN) {
        lw_sums chains[LW_THIN_ROWS];
        LW_UNROLL
        for (int r = 0; r < LW_THIN_ROWS; r++)
            chains[r] = 0;
        int k = run, end = min(run + LW_CHAIN_RUN, unit->terms);
#if !LW_GPU_SHAPE
        k += is_paired ? 0 : lw_chain_streams(a, b, unit->first_term + run, end - run, chains);
#endif
        LW_NO_UNROLL
        for (; k < end; k += LW_WIDTH)
            if (is_paired)
                lw_chain_paired(a, b, unit->first_term + k, end - k, chains);
            else
                lw_chain_outer(a, b, unit->first_term + k, end - k, chains);
        LW_UNROLL
        for (int r = 0; r < LW_THIN_ROWS; r++)
            totals[r] += chains[r];
    }
}

/* One run of a level, whose terms are the parts of the launch before. */
LW_INLINE lw_sums lw_sum_partials(const __global lw_sums *partials, lw_layout_ref layout, const lw_unit *unit)
{
    const lw_offset pitch = lw_partial_at(layout, 1, 0, 0, 0);
    partials += LW_FIELD(layout->walk.from) +
                lw_partial_at(layout, (uint)unit->first_term, unit->batch, unit->row, unit->vector);
    lw_sums total = 0;
    for (int i = 0; i < unit->terms; i++)
        total += partials[i * pitch];
    return total;
}

LW_SLOW_PATH void lw_work(LW_WORK_PARAMETERS)
{
    const uint each = LW_GPU_SHAPE ? 1 : layout->walk.units_per_item, first = item * each;
    const uint rows = layout->walk.extents[LW_SLOT_OF_ROWS],
               columns = layout->walk.extents[LW_SLOT_OF_COLUMNS];
    LW_MAP_CONSTANTS();
    for (uint index = first; index - first < each && index < layout->walk.units; index++) {
        const lw_unit unit = lw_unit_at(layout, index);
        const lw_origin origin = lw_origin_of(layout, unit.batch);
        lw_sums totals[LW_THIN_ROWS];
        LW_UNROLL
        for (int r = 0; r < LW_THIN_ROWS; r++)
            totals[r] = 0;
        if (layout->walk.method == LW_SUM_PARTIALS) {
            totals[0] = lw_sum_partials(partials, layout, &unit);
        } else {
            const bool is_paired = layout->walk.method == LW_SUM_PAIRED;
            const uint column = unit.vector * LW_WIDTH;
            const lw_factor a =
                LW_FACTOR_AT(false, is_paired ? column : unit.row, is_paired ? columns : rows);
            const lw_factor b = LW_FACTOR_AT(true, column, columns);
            lw_sum_thin(&a, &b, &unit, is_paired, totals);
        }
        /* The steps stand here once, and registers have no index, so the sums come to them in turn. */
        LW_NO_UNROLL
        for (uint down = 0; down < layout->walk.tile_rows; down++) {
            LW_DELIVER(down, 0, totals[0]);
            LW_UNROLL
            for (int r = 1; r < LW_THIN_ROWS; r++)
                totals[r - 1] = totals[r];
        }
    }
}

LW_KERNEL void lw_stage(LW_PARAMETERS) { lw_work(LW_WORK_ARGUMENTS); }
