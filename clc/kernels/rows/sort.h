/* The shell of a sort, for both shapes. A group takes one chunk, and on a GPU each work-item one octet of it.
 */
#include "kernels/rows/layout.h"

#define LW_CHUNK (1 << LW_OWN_BITS)
#define LW_OCTETS ((LW_CHUNK >> LW_OCTET_BITS) / LW_GROUP_SIZE)
#define LW_LARGEST ((LW_VALUE)(~(LW_VALUE_BITS)0 >> 1))

#if LW_GPU_SHAPE
#define LW_OWN_BITS LW_CHUNK_BITS
#define LW_NEAR __local
#define LW_MEET() barrier(CLK_LOCAL_MEM_FENCE)
/* A vector more after each eight spreads an octet's neighbours over the banks. */
#define LW_IN_CHUNK(i) chunk[(i) + ((i) >> LW_OCTET_BITS)]
#else
#define LW_OWN_BITS walk->chunk_bits
/* PoCL's threads would share local memory that is passed to a function which is not inlined. */
#define LW_NEAR __private
#define LW_MEET()
#define LW_IN_CHUNK(i) chunk[i]
#endif

/* ---- Passes ---- */

LW_INLINE lw_values lw_swap_lanes(lw_values x, int mask)
{
#define LW_SWAP_IF(bit, lanes) x = mask & bit ? x.lanes : x;
    LW_N(LW_SWAPS_)(LW_SWAP_IF) return x;
}

#define LW_IS_HIGHER(bit) ((LW_LANE_IDS(LW_VALUE) & (LW_VALUE)(bit)) != (LW_VALUE)0)

#define LW_ORDER(i, j)                           \
    {                                            \
        const lw_values least = min(x##i, x##j); \
        x##j = max(x##i, x##j);                  \
        x##i = least;                            \
    }

#define LW_FLIP_LANES(i, j)                                                                    \
    {                                                                                          \
        const lw_values other = lw_swap_lanes(x##j, pass.lane_flip), least = min(x##i, other), \
                        most = max(x##i, other);                                               \
        x##i = LW_IS_HIGHER(pass.high_lanes) ? most : least;                                   \
        x##j = lw_swap_lanes(LW_IS_HIGHER(pass.high_lanes) ? least : most, pass.lane_flip);    \
    }

LW_INLINE lw_values lw_order_lanes(lw_values x, int stages)
{
#define LW_ORDER_IF(bit, lanes) \
    if (bit < 1 << stages)      \
        x = LW_IS_HIGHER(bit) ? max(x, x.lanes) : min(x, x.lanes);
    LW_N(LW_SWAPS_)(LW_ORDER_IF) return x;
}

#define LW_ORDER_LANES(i) x##i = lw_order_lanes(x##i, pass.lane_stages);
#define LW_PLACE(i) LW_IN_CHUNK(((i) < 4 ? lower : upper) + (i)*apart)
#define LW_READ(i) lw_values x##i = LW_PLACE(i);
#define LW_WRITE(i) LW_PLACE(i) = x##i;

LW_INLINE void lw_sort_octet(LW_NEAR lw_values *chunk, lw_sort_pass pass, int octet)
{
    const int apart = 1 << (pass.bits - LW_OCTET_BITS), lower = octet + (octet & -apart) * 7;
    const int upper = pass.flips ? lower ^ (apart - 1) : lower;
    LW_OCTET(LW_READ)
    if (pass.sorts) {
        LW_SORT_OCTET(LW_ORDER)
    }
    if (pass.lane_flip) {
        LW_FLIP(LW_FLIP_LANES)
    } else if (pass.flips) {
        LW_FLIP(LW_ORDER)
    }
    if (pass.lane_stages) {
        LW_OCTET(LW_ORDER_LANES)
    }
    if (pass.stages & 4) {
        LW_STAGE_4(LW_ORDER)
    }
    if (pass.stages & 2) {
        LW_STAGE_2(LW_ORDER)
    }
    if (pass.stages & 1) {
        LW_STAGE_1(LW_ORDER)
    }
    LW_OCTET(LW_WRITE)
}

/* ---- To and from a chunk ---- */

typedef struct lw_spot {
    uint deck;
    lw_offset vector;
    bool exists;
} lw_spot;

LW_INLINE lw_spot lw_spot_of(const lw_sort_walk *walk, uint group, int i)
{
    const int low_bits = walk->network.floor;
    const uint mask = (1U << walk->skipped) - 1;
    const uint middle = (walk->mirrors && i >= LW_CHUNK / 2 ? ~group : group) & mask;
    const lw_offset upper = (lw_offset)(group >> walk->skipped) << (LW_OWN_BITS - low_bits) | i >> low_bits;
    const lw_offset number = (upper << walk->skipped | middle) << low_bits | (i & ((1 << low_bits) - 1));
    lw_spot spot;
    spot.deck = (uint)(number >> walk->deck_bits);
    spot.vector = number - ((lw_offset)spot.deck << walk->deck_bits);
    spot.exists = spot.deck < walk->rows.bands && spot.vector < walk->vectors;
    return spot;
}

/* The elements of one row may start in any order. */
LW_INLINE lw_values lw_load_keys(const __global LW_VALUE_BITS *keys, const lw_sort_walk *walk,
                                 const lw_band *band, lw_offset vector)
{
    const bool is_one_row = walk->network.lane_bits != 0;
    const lw_offset first = vector << walk->network.lane_bits, step = walk->rows.steps[0];
    if (first >= walk->rows.length)
        return LW_LARGEST;
    const int lanes = is_one_row ? (int)min(walk->rows.length - first, (lw_offset)LW_WIDTH) : band->rows;
    const lw_values x =
        lw_get(keys + band->at[0] + first * step, is_one_row ? step : lw_between_rows(&walk->rows, 0), lanes);
    return LW_LANE_IDS(LW_VALUE) < (LW_VALUE)lanes ? x : (lw_values)LW_LARGEST;
}

/* In one row, each lane holds a stretch of a block. */
LW_INLINE void lw_store_keys(__global LW_VALUE_BITS *sorted, const lw_sort_walk *walk, const lw_band *band,
                             lw_offset vector, lw_values x)
{
    const bool is_one_row = walk->network.lane_bits != 0;
    const lw_offset block = vector >> walk->block_bits << walk->block_bits, step = walk->rows.steps[1];
    const lw_offset first = (block << walk->network.lane_bits) + vector - block;
    if (first >= walk->rows.length)
        return;
    const lw_offset lanes =
        is_one_row ? ((walk->rows.length - first - 1) >> walk->block_bits) + 1 : band->rows;
    lw_put(sorted + band->at[1] + first * step,
           is_one_row ? step * ((lw_offset)1 << walk->block_bits) : lw_between_rows(&walk->rows, 1),
           (int)min(lanes, (lw_offset)LW_WIDTH), x);
}

#define LW_EACH_OF_CHUNK for (int i = (int)LW_ITEM; i < LW_CHUNK; i += LW_GROUP_SIZE)
#define LW_KEPT_AT(spot) (spot.deck * walk->vectors + spot.vector)

/* `band` is that of the deck before, which is mostly the same. */
#define LW_ENTER_DECK(spot)               \
    if (spot.exists && spot.deck != deck) \
    band = lw_band_at(&walk->rows, deck = spot.deck)

#if LW_GPU_SHAPE
LW_INLINE
#else
LW_COLD
#endif
void lw_work(const __global LW_VALUE_BITS *keys, __global LW_VALUE_BITS *sorted,
             const lw_sort_walk *restrict walk, __global lw_values *kept, LW_NEAR lw_values *chunk,
             uint group)
{
    if (walk->loads) {
        uint deck = UINT_MAX;
        lw_band band = {0};
        LW_NO_UNROLL LW_EACH_OF_CHUNK
        {
            const lw_spot spot = lw_spot_of(walk, group, i);
            LW_ENTER_DECK(spot);
            LW_IN_CHUNK(i) = spot.exists ? lw_load_keys(keys, walk, &band, spot.vector) : LW_LARGEST;
        }
    } else {
        _Pragma("unroll 4") LW_EACH_OF_CHUNK
        {
            const lw_spot spot = lw_spot_of(walk, group, i);
            const lw_values x = kept[spot.exists ? LW_KEPT_AT(spot) : 0];
            LW_IN_CHUNK(i) = spot.exists ? x : LW_LARGEST;
        }
    }

    lw_network network = walk->network;
    uint left = walk->passes;
    do {
        LW_MEET();
        const lw_sort_pass pass = lw_take_pass(&network);
        LW_SHORT_LOOP(octet, 0, LW_OCTETS, LW_OCTETS)
        lw_sort_octet(chunk, pass, octet + (int)(LW_ITEM + lw_fresh_zero()));
    } while (--left > 0);
    LW_MEET();

    walk += lw_fresh_zero();
    uint deck = UINT_MAX;
    lw_band band = {0};
    LW_NO_UNROLL LW_EACH_OF_CHUNK
    {
        const lw_spot spot = lw_spot_of(walk, group, i);
        if (spot.exists && walk->stores) {
            LW_ENTER_DECK(spot);
            lw_store_keys(sorted, walk, &band, spot.vector, LW_IN_CHUNK(i));
        } else if (spot.exists) {
            kept[LW_KEPT_AT(spot)] = LW_IN_CHUNK(i);
        }
    }
}

LW_KERNEL void lw_stage(const __global LW_VALUE_BITS *keys, __global LW_VALUE_BITS *sorted,
                        const lw_sort_walk given, __global lw_values *kept)
{
    LW_NEAR lw_values chunk[(8 + LW_GPU_SHAPE) << (LW_CHUNK_BITS - LW_OCTET_BITS)];
    lw_work(keys, sorted, &given, kept, chunk, (uint)get_group_id(0));
}
