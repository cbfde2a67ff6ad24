/* Seeded random numbers that are the same on every machine (SplitMix64). */
#pragma once
#include <stdint.h>

static inline uint64_t random_bits(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return z ^ z >> 31;
}

static inline int random_below(uint64_t *state, int limit)
{
    return (int)(random_bits(state) % (uint64_t)limit);
}

static inline double random_between(uint64_t *state, double low, double high)
{
    return low + (high - low) * (double)(random_bits(state) >> 11) * 0x1p-53;
}

/* 0 to count - 1 in any order. */
static inline void random_order(uint64_t *state, int count, int *order)
{
    for (int i = 0; i < count; i++) {
        int other = random_below(state, i + 1);
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
    }
}
