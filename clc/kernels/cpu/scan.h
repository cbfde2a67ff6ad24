/* The CPU's shell of a scan. The lanes of a vector are runs, and a square of them and their terms goes at
 * once. */
#include "kernels/cpu/zip.h"
#include "kernels/rows/scan.h"

enum { LW_BAND_VECTORS = 64 };

/* A square that is not whole, or is contiguous neither way. */
LW_COLD void lw_get_part(const __global LW_VALUE_BITS *p, lw_offset between, lw_offset step, int runs,
                         int count, lw_values *square)
{
    LW_SHORT_LOOP(term, 0, LW_WIDTH, 0)
    {
        square[term] = lw_get(p + min(term, count - 1) * step, between, runs);
    }
}

LW_COLD void lw_put_part(__global LW_VALUE_BITS *p, lw_offset between, lw_offset step, int runs, int count,
                         const lw_values *square)
{
    LW_SHORT_LOOP(term, 0, count, 0) { lw_put(p + term * step, between, runs, square[term]); }
}

#define LW_EACH_LINE LW_UNROLL for (int line = 0; line < LW_WIDTH; line++)

LW_INLINE void lw_scan_square(const __global LW_VALUE_BITS *x, __global LW_VALUE_BITS *y,
                              const lw_scan_walk *walk, int runs, int count, lw_each_value *state)
{
    const lw_rows *rows = &walk->rows;
    const bool is_whole = runs >= LW_WIDTH && count == LW_WIDTH;
    lw_offset between = lw_between_rows(rows, LW_TERMS), step = rows->steps[LW_TERMS];
    lw_values square[LW_WIDTH], part[LW_WIDTH], running = state[0].all;
    if (is_whole && (between == 1 || step == 1)) {
        LW_EACH_LINE square[line] = LW_AS_VALUES(lw_load_whole(x + line * (between == 1 ? step : between)));
        if (between != 1)
            LW_TRANSPOSE_SQUARE(lw_values, square)
    } else {
        lw_get_part(x, between, step, runs, count, part);
        LW_EACH_LINE square[line] = line < count ? part[line] : LW_AS_VALUE(rows->start);
    }
    LW_EACH_LINE
    {
        const lw_values next = LW_FOLD(running, square[line]);
        square[line] = walk->excludes ? running : next;
        running = next;
    }
    state[0].all = running;
    if (!walk->writes)
        return;

    LW_EACH_CARRY { LW_EACH_LINE square[line] = LW_FOLD(state[1 + k].all, square[line]); }
    LW_EACH_LINE square[line] = lw_canonical(square[line]);
    between = lw_between_rows(rows, LW_RESULTS), step = rows->steps[LW_RESULTS];
    if (is_whole && (between == 1 || step == 1)) {
        if (between != 1)
            LW_TRANSPOSE_SQUARE(lw_values, square)
        LW_EACH_LINE lw_store_whole(y + line * (between == 1 ? step : between), LW_AS_BITS(square[line]));
    } else {
        LW_EACH_LINE part[line] = square[line];
        lw_put_part(y, between, step, runs, count, part);
    }
}

LW_INLINE void lw_scan_band(LW_SCAN_PARAMETERS, const lw_scan_walk *walk, __global LW_VALUE *partials,
                            uint index)
{
    const lw_rows *rows = &walk->rows;
    const lw_band band = lw_band_at(rows, index);
    lw_each_value states[LW_BAND_VECTORS][1 + LW_MOST_CARRIES]; /* the running totals, and then the carries */
    LW_SHORT_LOOP(vector, 0, (band.rows + LW_WIDTH - 1) / LW_WIDTH, 0)
    {
        LW_SHORT_LOOP(k, 0, 1 + (int)walk->carry_count, 0)
        {
            states[vector][k].all = LW_AS_VALUE(rows->start);
        }
    }
    LW_EACH_CARRY
    {
        LW_SHORT_LOOP(run, 0, band.rows, 0)
        states[run / LW_WIDTH][1 + k].each[run % LW_WIDTH] =
            partials[lw_place_of(walk, &band, run, walk->carries[k], k)];
    }
    LW_NO_UNROLL
    for (int done = 0; done < (int)rows->length; done += LW_WIDTH) {
        const __global LW_VALUE_BITS *x = terms + band.at[LW_TERMS] + done * rows->steps[LW_TERMS];
        __global LW_VALUE_BITS *y = results + band.at[LW_RESULTS] + done * rows->steps[LW_RESULTS];
        LW_NO_UNROLL
        for (int run = 0; run < band.rows; run += LW_WIDTH)
            lw_scan_square(x + run * lw_between_rows(rows, LW_TERMS),
                           y + run * lw_between_rows(rows, LW_RESULTS), walk, band.rows - run,
                           min((int)rows->length - done, LW_WIDTH), states[run / LW_WIDTH]);
    }
    LW_SHORT_LOOP(run, 0, walk->totals.runs != 0 ? band.rows : 0, 0)
    partials[lw_place_of(walk, &band, run, walk->totals, 0)] = states[run / LW_WIDTH][0].each[run % LW_WIDTH];
}

LW_COLD void lw_work(LW_SCAN_PARAMETERS, const lw_scan_walk *restrict walk, __global LW_VALUE *partials,
                     uint group)
{
    LW_MAP_CONSTANTS();
    LW_NO_UNROLL
    for (uint index = group * walk->rows.batch; index < min((group + 1) * walk->rows.batch, walk->rows.bands);
         index++)
        lw_scan_band(terms, results, walk, partials, index);
}

LW_KERNEL void lw_stage(LW_SCAN_PARAMETERS, const lw_scan_walk given, __global LW_VALUE *partials)
{
    lw_work(terms, results, &given, partials, (uint)get_group_id(0));
}
