/* How the backends lay rows out for the network of clc/sort_network.h. */
#pragma once
#include "sort_network.h"
#include <stdbool.h>
#include <stdint.h>

/* A deck is what one network sorts: a row, or a row in each lane. */
typedef struct lw_sort_deck {
    lw_network network;
    int64_t vectors; /* in whole blocks and octets; what the row leaves of them holds the largest value */
    int bits;        /* log2 of those, rounded up */
} lw_sort_deck;

static inline int64_t lw_round_up_to_bits(int64_t count, int bits)
{
    return (((count - 1) >> bits) + 1) << bits;
}

/* For rows that are not empty. Blocks are as long as they can be and waste under an eighth, or else a
 * quarter. */
static inline lw_sort_deck lw_sort_deck_of(int64_t length, int lane_bits)
{
    int64_t vectors = lw_round_up_to_bits(((length - 1) >> lane_bits) + 1, LW_OCTET_BITS);
    int bits = 64 - __builtin_clzll((uint64_t)vectors - 1), block_bits = bits;
    while (lane_bits > 0 && block_bits > bits - LW_OCTET_BITS &&
           lw_round_up_to_bits(vectors, block_bits) > vectors + vectors / 8)
        block_bits--;
    return (lw_sort_deck){{block_bits, lane_bits, LW_OCTET_BITS, LW_OCTET_BITS, 0},
                          lane_bits > 0 ? lw_round_up_to_bits(vectors, block_bits) : vectors,
                          bits};
}

static inline bool lw_is_sorted(const lw_sort_deck *deck, const lw_network *network)
{
    return network->level > deck->bits + network->lane_bits;
}

/* Takes up to `most` passes that stay within spans of 2^bits vectors, and counts them. */
static inline int lw_take_passes_within(const lw_sort_deck *deck, lw_network *network, int bits, int most)
{
    int count = 0;
    for (lw_network next = *network;
         count < most && !lw_is_sorted(deck, &next) && lw_take_pass(&next).bits <= bits; count++)
        *network = next;
    return count;
}
