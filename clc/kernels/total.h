/* A total: what a reduction has made of some of its elements, in each lane. One type serves all the
 * reductions of a kernel, and a constant `kind` says what to do with it. */
#pragma once
#include "kernels/layout.h"

/* A kind is one of the first five, and any of the rest. */
enum {
    LW_SUM = 1,
    LW_PROD = 2,
    LW_MIN = 4,
    LW_MAX = 8,
    LW_ANY = 16,
    LW_ARG = 32,
    LW_FLOAT = 64,
    LW_INT = 128, /* signed */
    LW_WIDE = 256 /* 64 bits */
};

#define LW_WORD uint
#define LW_REAL float
#define LW_WORD_INFINITY 0x7f800000U
#include "kernels/merge.h"

#if LW_WIDE_TOTALS
#define LW_WORD ulong
#if LW_HAS_F64
#define LW_REAL double
#endif
#define LW_WORD_INFINITY 0x7ff0000000000000UL
#include "kernels/merge.h"
#define LW_HELD ulong
#define LW_WIDE_OR_NARROW(kind, wide, narrow) ((kind)&LW_WIDE ? (wide) : (narrow))
#else
#define LW_HELD uint
#define LW_WIDE_OR_NARROW(kind, wide, narrow) (narrow)
#endif

#define lw_held LW_N(LW_HELD)
#define LW_TO_HELD(x) LW_N(LW_PASTE(convert_, LW_HELD))(x)

#if LW_TOTALS_HAVE_POSITIONS
#define LW_IF_POSITIONS(text) text
#else
#define LW_IF_POSITIONS(text)
#endif

/* A GPU would keep padding in private memory. */
typedef struct __attribute__((packed, aligned(sizeof(lw_held)))) lw_total {
    LW_IF_POSITIONS(LW_N(ulong) position;)
    lw_held value;
} lw_total;

LW_INLINE lw_total lw_empty_total(int kind)
{
    LW_HELD identity = kind & LW_PROD ? 1 : 0;
    if (kind & LW_FLOAT && kind & LW_SUM)
        identity = LW_WIDE_OR_NARROW(kind, 0x8000000000000000UL, 0x80000000U);
    if (kind & LW_FLOAT && kind & LW_PROD)
        identity = LW_WIDE_OR_NARROW(kind, 0x3ff0000000000000UL, 0x3f800000U);
    lw_total total;
    total.value = identity;
    LW_IF_POSITIONS(total.position = ULONG_MAX;)
    return total;
}

/* This commutes, but for the bits of a NaN. */
LW_INLINE lw_total lw_combine(int kind, lw_total a, lw_total b)
{
#if LW_TOTALS_HAVE_POSITIONS
    if (kind & LW_ARG) {
        LW_N(long) wins_tie = LW_TO(long, b.value == a.value) & (b.position < a.position);
        a.position = LW_TO(long, b.value > a.value) | wins_tie ? b.position : a.position;
    }
#endif
    a.value = LW_WIDE_OR_NARROW(kind, lw_merge(kind, a.value, b.value),
                                LW_TO_HELD(lw_merge(kind, LW_TO(uint, a.value), LW_TO(uint, b.value))));
    return a;
}

/* Takes in the cursor's lanes of an encoded vector. `column` is that of lane 0. */
LW_INLINE void lw_feed(int kind, lw_total *total, lw_held x, const lw_cursor *cursor, lw_offset column,
                       bool across)
{
    if (LW_UNLIKELY(!lw_is_whole(cursor))) {
        const lw_held lane = LW_LANE_IDS(LW_HELD);
        x = ((lane >= (LW_HELD)cursor->first) & (lane < (LW_HELD)cursor->end)) ? x
                                                                               : lw_empty_total(kind).value;
    }
    lw_total fed;
    fed.value = x;
    LW_IF_POSITIONS(fed.position = (ulong)column + (across ? (LW_N(ulong))0 : LW_LANE_IDS(ulong));)
    *total = lw_combine(kind, *total, fed);
}

LW_INLINE lw_held lw_result(int kind, lw_total total, bool row_is_empty)
{
    if (kind & LW_SUM && row_is_empty)
        return 0;
    return LW_WIDE_OR_NARROW(kind, lw_decode(kind, total.value),
                             LW_TO_HELD(lw_decode(kind, LW_TO(uint, total.value))));
}
