/* One pass of clc/sort_network.h. */
#include "row_loops.h"

#include "lanes.h"

/* SVE's length need not be a power of two, and then some lanes go unused. */
#define LANE_BITS (63 - __builtin_clzll(V_LANES))
#define LANES ((size_t)1 << LANE_BITS)
#define LARGEST vi_splat(~(lw_word)0 >> 1)

int LW_TABLE_NAME(sort_lane_bits, LW_LANE_BITS)(void) { return LANE_BITS; }

LW_INLINE vmask lanes_without(int bit)
{
    return vi_equal(vi_and(vi_lane_numbers(), vi_splat((lw_word)bit)), vi_splat(0));
}

LW_INLINE void order(vint *low, vint *high)
{
    vint least = vi_min(*low, *high);
    *high = vi_max(*low, *high);
    *low = least;
}

LW_INLINE void flip_lanes(vint *low, vint *high, int lane_flip, vmask is_lower)
{
    vint least = *low, most = vi_swap_lanes(*high, (size_t)lane_flip);
    order(&least, &most);
    *low = vi_select(is_lower, least, most);
    *high = vi_swap_lanes(vi_select(is_lower, most, least), (size_t)lane_flip);
}

LW_INLINE vint order_lanes(vint x, int distance, vmask is_lower)
{
    vint most = vi_swap_lanes(x, (size_t)distance);
    order(&x, &most);
    return vi_select(is_lower, x, most);
}

#define PLACE(i) (((i) < 4 ? lower : upper) + (i)*apart)
#define IS_THERE(i) (!is_ragged || PLACE(i) < count)
#define LOAD(i) vint x##i = IS_THERE(i) ? vi_load(vectors + PLACE(i) * LANES, LANES, LARGEST) : LARGEST;
#define STORE(i)     \
    if (IS_THERE(i)) \
        vi_store(vectors + PLACE(i) * LANES, x##i, LANES);
#define ORDER(i, j) order(&x##i, &x##j);
#define FLIP_LANES(i, j) flip_lanes(&x##i, &x##j, pass.lane_flip, is_lower);
#define ORDER_LANES(i) x##i = order_lanes(x##i, distance, is_lower);

LW_INLINE void sort_octet(lw_word *vectors, size_t count, bool is_ragged, lw_sort_pass pass, size_t lower,
                          size_t upper, size_t apart)
{
    LW_OCTET(LOAD)
    if (pass.sorts) {
        LW_SORT_OCTET(ORDER)
    }
    if (pass.lane_flip) {
        vmask is_lower = lanes_without(pass.high_lanes);
        LW_FLIP(FLIP_LANES)
    } else if (pass.flips) {
        LW_FLIP(ORDER)
    }
    for (int distance = 1 << pass.lane_stages >> 1; distance > 0; distance /= 2) {
        vmask is_lower = lanes_without(distance);
        LW_OCTET(ORDER_LANES)
    }
    if (pass.stages & 4) {
        LW_STAGE_4(ORDER)
    }
    if (pass.stages & 2) {
        LW_STAGE_2(ORDER)
    }
    if (pass.stages & 1) {
        LW_STAGE_1(ORDER)
    }
    LW_OCTET(STORE)
}

LW_INLINE void sort_octets(lw_word *vectors, size_t count, bool is_ragged, lw_sort_pass pass, size_t first,
                           size_t end)
{
    const size_t apart = (size_t)1 << (pass.bits - LW_OCTET_BITS), mirror = pass.flips ? apart - 1 : 0;
    for (size_t octet = first; octet < end; octet++) {
        size_t lower = octet + (octet & -apart) * 7;
        sort_octet(vectors, count, is_ragged, pass, lower, lower ^ mirror, apart);
    }
}

/* The usual kinds of pass get loops with no tests. */
void LW_TABLE_NAME(sort, LW_LANE_BITS)(void *vectors, size_t count, const lw_sort_pass *pass, size_t first,
                                       size_t end)
{
    size_t whole = count >> pass->bits << (pass->bits - LW_OCTET_BITS);
    whole = whole < first ? first : whole < end ? whole : end;
    bool is_plain = !pass->sorts && !pass->lane_flip && !pass->lane_stages;
    if (is_plain && pass->stages == LW_ALL_STAGES)
        sort_octets(vectors, count, false, (lw_sort_pass){.bits = pass->bits, .stages = LW_ALL_STAGES}, first,
                    whole);
    else if (is_plain && pass->flips && pass->stages == 3)
        sort_octets(vectors, count, false, (lw_sort_pass){.bits = pass->bits, .flips = 1, .stages = 3}, first,
                    whole);
    else if (is_plain && pass->bits == LW_OCTET_BITS && !pass->flips)
        sort_octets(vectors, count, false, (lw_sort_pass){.bits = LW_OCTET_BITS, .stages = pass->stages & 3},
                    first, whole);
    else
        sort_octets(vectors, count, false, *pass, first, whole);
    sort_octets(vectors, count, true, *pass, whole, end);
}
