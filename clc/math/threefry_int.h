/* Threefry-2x32 with 20 rounds (Salmon, Moraes, Dror and Shaw, 2011): a block cipher, which makes random bits
 * of a key and a counter. It is written on the 32-bit halves of both. */
#pragma once
#include "idioms_int.h"

#define LW_THREEFRY_GROUPS 5

#ifndef LW_LANES_ROTATE
LW_INLINE vint vi_rotate(vint x, int n) { return vi_or(vi_shl(x, n), vi_shr(x, 32 - n)); }
#endif

LW_INLINE void lw_threefry_round(vint *a, vint *b, int rotation)
{
    *a = vi_add(*a, *b);
    *b = vi_xor(vi_rotate(*b, rotation), *a);
}

/* The key's two words and their parity take turns. */
LW_INLINE vint lw_threefry_key_word(vint high, vint low, int turn)
{
    if (turn % 3 == 2)
        return vi_xor(vi_xor(high, low), vi_splat(0x1bd11bda));
    if (turn % 3 == 1)
        return low;
    return high;
}

/* Group 0 adds the key to the counter (a, b). Each of the others is four rounds, and adds the key again. */
LW_INLINE void lw_threefry_group(vint key_high, vint key_low, vint *a, vint *b, int group)
{
    if (group > 0) {
        lw_threefry_round(a, b, group % 2 ? 13 : 17);
        lw_threefry_round(a, b, group % 2 ? 15 : 29);
        lw_threefry_round(a, b, group % 2 ? 26 : 16);
        lw_threefry_round(a, b, group % 2 ? 6 : 24);
    }
    *a = vi_add(*a, lw_threefry_key_word(key_high, key_low, group));
    *b = vi_add(*b, vi_add(lw_threefry_key_word(key_high, key_low, group + 1), vi_splat((lw_word)group)));
}

/* Turns the counter's halves into the result's. */
LW_INLINE void lw_threefry_uint(vint key_high, vint key_low, vint *high, vint *low)
{
    LW_UNROLL
    for (int group = 0; group <= LW_THREEFRY_GROUPS; group++)
        lw_threefry_group(key_high, key_low, high, low, group);
}
