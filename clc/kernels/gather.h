/* The gather steps. The generated text defines LW_SEARCHES(X): X(type, unsigned type) for each that is
 * searched. An indexed operand's stride and extent along its extra axis follow the bases, from number `table`
 * on. */
#pragma once

/* A map's offsets fit 32 bits, but not those along an indexed axis. */
#if LW_HAS_I64
#define lw_far long
#define lw_unsigned_far ulong
#else
#define lw_far int
#define lw_unsigned_far uint
#endif

typedef struct lw_table {
    lw_far stride, extent;
} lw_table;

/* An index that is out of range, or in a lane that does not exist, reads the first element. */
LW_INLINE lw_far lw_place_in(lw_table table, lw_far index)
{
    index += index < 0 ? table.extent : 0;
    return (lw_unsigned_far)index < (lw_unsigned_far)table.extent ? index * table.stride : 0;
}

typedef union lw_each_index {
    LW_N(lw_far) all;
    lw_far each[LW_WIDTH];
} lw_each_index;

#define LW_TAKE_LANE(lane, p, at)                                                                   \
    p[(min(max(lane, cursor->first), cursor->end - 1) - cursor->first + cursor->skipped) * stride + \
      lw_place_in(table, at.each[lane])]

#define LW_DEFINE_TAKE(element)                                                                           \
    LW_INLINE LW_N(element) lw_take(const __global element *p, lw_offset stride, const lw_cursor *cursor, \
                                    lw_table table, LW_N(lw_far) indices, bool takes_slices)              \
    {                                                                                                     \
        if (takes_slices && stride != 0 && lw_is_whole(cursor))                                           \
            return lw_load(p + lw_place_in(table, indices.s0), stride, cursor);                           \
        const lw_each_index at = {indices};                                                               \
        return LW_OF_LANES(element, LW_TAKE_LANE, p, at);                                                 \
    }

LW_DEFINE_TAKE(uchar)
LW_DEFINE_TAKE(ushort)
LW_DEFINE_TAKE(uint)
#if LW_HAS_I64
LW_DEFINE_TAKE(ulong)
#endif

/* Each result is within `left` of its count so far, and each round halves that. */
#define LW_PROBE_LANE(lane, p, at) p[at.each[lane] * table.stride]
#define LW_DEFINE_SEARCH(type, element)                                                                     \
    LW_INLINE LW_N(ulong) lw_search(const __global element *p, lw_table table, LW_N(type) x, bool is_right) \
    {                                                                                                       \
        lw_each_index found = {0};                                                                          \
        LW_NO_UNROLL                                                                                        \
        for (long left = table.extent; left > 0; left /= 2) {                                               \
            const long reach = left - left / 2;                                                             \
            const __global element *from = p + (reach - 1) * table.stride;                                  \
            const LW_N(type) probe = LW_N(as_##type)(LW_OF_LANES(element, LW_PROBE_LANE, from, found));     \
            const LW_N(long) goes_on =                                                                      \
                LW_TO(long, is_right ? ~lw_sorts_before(x, probe) : lw_sorts_before(probe, x));             \
            found.all += goes_on & reach;                                                                   \
        }                                                                                                   \
        return LW_BITS_AS(ulong, found.all);                                                                \
    }

LW_SEARCHES(LW_DEFINE_SEARCH)

#define LW_TABLE_AT(table) ((lw_table){LW_BASE(table), LW_BASE(table + 1)})
#define LW_GATHER(cursor, operand, k, table, indices, takes_slices)                         \
    lw_take(p##operand + LW_PLACE(cursor, operand, k), (cursor).lane_strides[k], &(cursor), \
            LW_TABLE_AT(table), LW_PASTE(convert_, LW_N(lw_far))(indices), takes_slices)
#define LW_SEARCH(cursor, operand, k, table, x, is_right) \
    lw_search(p##operand + LW_BASE(operand), LW_TABLE_AT(table), x, is_right)
#define LW_GATHER_ROWS LW_GATHER
#define LW_SEARCH_ROWS LW_SEARCH
