/* The shell of a scatter whose indices are sorted, with a launch for each level of the chain order. The terms
 * of a destination are then neighbours, and the work-item at the head of a run sums it. A band is a vector of
 * rows with the same indices, or one row. */
#include "kernels/rows/layout.h"

enum { LW_TERMS_IN_FLIGHT = 2 };

typedef struct lw_keys {
    const __global ulong *first;
    lw_offset step, length;
} lw_keys;

/* Past either end, one that has no destination. */
LW_INLINE ulong lw_key_at(lw_keys keys, lw_offset at)
{
    return (ulong)at < (ulong)keys.length ? keys.first[at * keys.step] : ULONG_MAX;
}

LW_INLINE bool lw_goes_to(lw_keys keys, lw_offset at, uint destination)
{
    return lw_key_at(keys, at) >> 32 == destination;
}

/* Of the terms that go where the one at `within` does. */
LW_INLINE lw_offset lw_first_term(lw_keys keys, lw_offset within, uint destination)
{
    lw_offset first = 0;
    LW_NO_UNROLL
    for (lw_offset left = within; left > 0; left /= 2)
        first += lw_goes_to(keys, first + (left - 1) / 2, destination) ? 0 : left - left / 2;
    return first;
}

/* Only a destination with more than one run leaves totals. In each aligned stretch of a run's length, at most
 * one such starts, and at most one other goes on. */
LW_INLINE lw_offset lw_total_of(lw_offset head, bool is_first) { return head / LW_CHAIN_RUN * 2 + is_first; }

LW_KERNEL void lw_stage(const __global LW_VALUE_BITS *values, const __global ulong *sorted,
                        __global LW_VALUE_BITS *sums, const lw_scatter_walk walk, __global lw_values *totals)
{
    const uint item = (uint)get_global_id(0),
               positions = (uint)(walk.level < 0 ? walk.extent : walk.rows.length);
    if (item >= walk.items)
        return;
    const uint inner = walk.goes_across ? walk.rows.bands : positions, outer = item / inner;
    const uint index = walk.goes_across ? item - outer * inner : outer;
    const lw_offset head = walk.goes_across ? outer : item - outer * inner;
    const lw_band band = lw_band_at(&walk.rows, index);
    lw_values sum = LW_AS_VALUE(walk.rows.start);
    sums += band.at[LW_SUMS];
    if (walk.level < 0) {
        lw_put(sums + head * walk.rows.steps[LW_SUMS], lw_between_rows(&walk.rows, LW_SUMS), band.rows, sum);
        return;
    }

    const lw_keys keys = {sorted + band.at[LW_INDICES], walk.rows.steps[LW_INDICES], walk.rows.length};
    const lw_offset apart = (lw_offset)1 << LW_CHAIN_RUN_BITS * walk.level, run = apart * LW_CHAIN_RUN;
    const uint destination = (uint)(lw_key_at(keys, head) >> 32);
    const bool is_first = !lw_goes_to(keys, head - 1, destination);
    if (destination >= walk.extent)
        return;
    if (is_first ? walk.level > 0 && !lw_goes_to(keys, head + apart, destination)
                 : !lw_goes_to(keys, head - run, destination) ||
                       (head - lw_first_term(keys, head - run, destination)) & (run - 1))
        return;

    values += band.at[LW_VALUES];
    totals += index * walk.room;
    bool goes_on = true;
    LW_NO_UNROLL
    for (lw_offset next = head; goes_on && next < head + run; next += LW_TERMS_IN_FLIGHT * apart) {
        ulong found[LW_TERMS_IN_FLIGHT];
        lw_values terms[LW_TERMS_IN_FLIGHT];
        LW_UNROLL
        for (int i = 0; i < LW_TERMS_IN_FLIGHT; i++)
            found[i] = lw_key_at(keys, next + i * apart);
        LW_UNROLL
        for (int i = 0; i < LW_TERMS_IN_FLIGHT; i++) {
            goes_on = found[i] >> 32 == destination;
            terms[i] = !goes_on         ? (lw_values)LW_AS_VALUE(walk.rows.start)
                       : walk.level > 0 ? totals[lw_total_of(next + i * apart, is_first && next + i == head)]
                                        : lw_get(values + (uint)found[i] * walk.rows.steps[LW_VALUES],
                                                 lw_between_rows(&walk.rows, LW_VALUES), band.rows);
        }
        LW_UNROLL
        for (int i = 0; i < LW_TERMS_IN_FLIGHT; i++)
            sum += terms[i];
    }
    if (is_first && !lw_goes_to(keys, head + run, destination))
        lw_put(sums + destination * walk.rows.steps[LW_SUMS], lw_between_rows(&walk.rows, LW_SUMS), band.rows,
               sum);
    else
        totals[lw_total_of(head, is_first)] = sum;
}
