/* What the two shapes of a scan share. A launch takes each run through its terms in order. */
#pragma once
#include "kernels/rows/layout.h"

#if LW_MULTIPLIES
#define LW_FOLD(a, b) ((a) * (b))
#else
#define LW_FOLD(a, b) ((a) + (b))
#endif

LW_INLINE lw_values lw_canonical(lw_values x)
{
#if LW_HAS_FLOATS
    const LW_VALUE_BITS most = ~(LW_VALUE_BITS)0 >> 1,
                        unit = (LW_VALUE_BITS)1 << (sizeof most == 4 ? 23 : 52);
    const LW_N(LW_VALUE_BITS) bits = LW_AS_BITS(x), nan = most & -(unit / 2);
    return LW_AS_VALUES((bits & most) > (most & -unit) ? nan : bits);
#else
    return x;
#endif
}

/* Where a level has what belongs to one of the band's runs, which is `height` levels further down. */
LW_INLINE lw_offset lw_place_of(const lw_scan_walk *walk, const lw_band *band, int run, lw_scan_level level,
                                int height)
{
    const lw_offset row = band->at[LW_ROW_NUMBER] + run * lw_between_rows(&walk->rows, LW_ROW_NUMBER);
    const lw_offset number = band->at[LW_RUN_NUMBER] + run * lw_between_rows(&walk->rows, LW_RUN_NUMBER);
    return level.place + row * level.runs + (number >> LW_CHAIN_RUN_BITS * height);
}

#define LW_SCAN_PARAMETERS const __global LW_VALUE_BITS *terms, __global LW_VALUE_BITS *results
#define LW_EACH_CARRY LW_SHORT_LOOP(k, 0, (int)walk->carry_count, LW_MOST_CARRIES)
