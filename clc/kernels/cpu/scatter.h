/* The CPU's shell of a scatter, in one pass over the terms. Each destination counts its own. A full run moves
 * to a list, which is then summed in the same way as the terms of the next level. A band is one row, or
 * contiguous rows with the same indices. */
#include "kernels/rows/layout.h"

typedef struct lw_tally {
    __global LW_VALUE_BITS *sums;
    lw_offset step, extent;
    int rows;
    LW_VALUE start;
    __global uchar *counts;  /* which wrap at the end of a run; null if no sum has two */
    __global long *list_end; /* an entry is an index, and then a value for each row */
    int entry;
} lw_tally;

#define LW_EACH_VECTOR_OF(tally) LW_NO_UNROLL for (int row = 0; row < (tally)->rows; row += LW_WIDTH)

LW_COLD void lw_move_to_list(lw_tally *tally, long index)
{
    __global LW_VALUE_BITS *sum = tally->sums + index * tally->step,
                           *to = (__global LW_VALUE_BITS *)(tally->list_end + 1);
    *tally->list_end = index;
    tally->list_end += tally->entry;
    tally->counts[index] = 0;
    LW_EACH_VECTOR_OF(tally)
    {
        lw_put(to + row, 1, tally->rows - row, lw_get(sum + row, 1, tally->rows - row));
        lw_put(sum + row, 1, tally->rows - row, tally->start);
    }
}

#define LW_ADD_TERMS(count, index_of, value_of, add)               \
    LW_NO_UNROLL for (lw_offset i = 0; i < (count); i++)           \
    {                                                              \
        long index = index_of;                                     \
        index += index < 0 ? own.extent : 0;                       \
        if ((ulong)index >= (ulong)own.extent)                     \
            continue;                                              \
        const __global LW_VALUE_BITS *value = value_of;            \
        __global LW_VALUE_BITS *sum = own.sums + index * own.step; \
        add;                                                       \
        if (own.counts && LW_UNLIKELY(++own.counts[index] == 0))   \
            lw_move_to_list(&tally, index);                        \
    }

#define LW_ADD_ONE *(__global LW_VALUE *)sum += *(const __global LW_VALUE *)value
#define LW_ADD_VECTORS                   \
    LW_EACH_VECTOR_OF(&own)              \
    lw_put(sum + row, 1, own.rows - row, \
           lw_get(sum + row, 1, own.rows - row) + lw_get(value + row, 1, own.rows - row))

/* A destination with several full runs lists its rest as often. All but the first are -0, and change nothing.
 */
LW_INLINE void lw_scatter_band(const __global LW_VALUE_BITS *values, const __global LW_INDEX *indices,
                               __global LW_VALUE_BITS *sums, const lw_scatter_walk *walk, __global long *room,
                               uint number)
{
    const lw_band band = lw_band_at(&walk->rows, number);
    const lw_offset value_step = walk->rows.steps[LW_VALUES], index_step = walk->rows.steps[LW_INDICES];
    const lw_offset length = walk->rows.length, count_words = walk->room ? (walk->extent + 7) / 8 : 0;
    const lw_tally own = {sums + band.at[LW_SUMS],
                          walk->rows.steps[LW_SUMS],
                          walk->extent,
                          band.rows,
                          LW_AS_VALUE(walk->rows.start),
                          walk->room ? (__global uchar *)room : 0,
                          room + count_words,
                          1 + (band.rows * (int)sizeof(LW_VALUE) + 7) / 8};
    lw_tally tally = own;
    values += band.at[LW_VALUES];
    indices += band.at[LW_INDICES];
    for (lw_offset word = 0; word < count_words; word++)
        room[word] = 0;
    if (own.step == own.rows) {
        for (lw_offset at = 0; at < own.extent * own.rows; at++)
            ((__global LW_VALUE *)own.sums)[at] = own.start;
    } else {
        LW_NO_UNROLL
        for (lw_offset index = 0; index < own.extent; index++)
            LW_EACH_VECTOR_OF(&own) lw_put(own.sums + index * own.step + row, 1, own.rows - row, own.start);
    }

    if (own.rows == 1) {
        LW_ADD_TERMS(length, indices[i * index_step], values + i * value_step, LW_ADD_ONE)
    } else {
        LW_ADD_TERMS(length, indices[i * index_step], values + i * value_step, LW_ADD_VECTORS)
    }
    for (__global long *list = own.list_end, *end; list < tally.list_end; list = end) {
        end = tally.list_end;
        for (const __global long *run = list; run < end; run += own.entry)
            lw_move_to_list(&tally, *run);
        end = tally.list_end;
        LW_ADD_TERMS((end - list) / own.entry, list[i * own.entry],
                     (const __global LW_VALUE_BITS *)(list + i * own.entry + 1), LW_ADD_VECTORS)
    }
}

LW_COLD void lw_work(const __global LW_VALUE_BITS *values, const __global LW_INDEX *indices,
                     __global LW_VALUE_BITS *sums, const lw_scatter_walk *restrict walk, __global long *rooms,
                     uint group)
{
    LW_NO_UNROLL
    for (uint band = group * walk->rows.batch; band < min((group + 1) * walk->rows.batch, walk->rows.bands);
         band++)
        lw_scatter_band(values, indices, sums, walk, rooms + group * walk->room, band);
}

LW_KERNEL void lw_stage(const __global LW_VALUE_BITS *values, const __global LW_INDEX *indices,
                        __global LW_VALUE_BITS *sums, const lw_scatter_walk walk, __global long *rooms)
{
    lw_work(values, indices, sums, &walk, rooms, (uint)get_group_id(0));
}
