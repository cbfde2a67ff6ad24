/* Takes a tile through a launch's passes, in place. A vector is neighbouring columns. */
#pragma once
#include "kernels/transform/tile.h"

/* From here on, the lane vocabulary has the kernel's width. */
#if LW_WIDTH > 1
#undef LW_VECTOR
#define LW_VECTOR(name) LW_N(name)
#endif

typedef struct lw_pass {
    uint radix, span, span_reciprocal;
} lw_pass;

/* One of a pass's butterflies, in one vector. */
typedef struct lw_legs {
    uint first, apart; /* in the tile */
    const __global lw_pair *twiddles;
    uint twiddles_apart;
} lw_legs;

LW_INLINE uint lw_vector_bits(const lw_transform_walk *walk) { return walk->tile_bits - LW_WIDTH_BITS; }

LW_INLINE lw_legs lw_legs_of(const lw_transform_walk *walk, const lw_tile *tile,
                             const __global lw_pair *tables, const lw_pass *pass, uint number)
{
    const uint butterfly = number >> lw_vector_bits(walk),
               block = lw_quotient(butterfly, pass->span_reciprocal);
    const uint lane = (number - (butterfly << lw_vector_bits(walk))) << LW_WIDTH_BITS;
    const uint k = butterfly - block * pass->span;
    const uint line = min(tile->first + (lane >> walk->rows.band_bits), walk->lines - 1);
    const lw_legs legs = {((block * pass->radix * pass->span + k) << walk->tile_bits) + lane,
                          pass->span << walk->tile_bits, tables + (k * walk->lines + line),
                          pass->span * walk->lines};
    return legs;
}

#define LW_IN_TILE(values, i, part) (*(LW_TILE_SPACE vfloat *)((values) + LW_PLANE_##part + lw_slot(i)))
#define LW_PLANE_re 0
#define LW_PLANE_im LW_TILE_ROOM

/* The first pass of all has no twiddles. A vector's lanes are all in one column, or all in one row. */
LW_INLINE void lw_take_leg(const lw_transform_walk *walk, const LW_TILE_SPACE lw_real *values,
                           const lw_legs *legs, bool is_twiddled, uint t, LW_COMPLEX_OUT(x))
{
    *x_re = LW_IN_TILE(values, legs->first + t * legs->apart, re);
    *x_im = LW_IN_TILE(values, legs->first + t * legs->apart, im);
    if (t == 0 || !is_twiddled)
        return;
    const __global lw_pair *twiddle = legs->twiddles + t * legs->twiddles_apart;
#if LW_WIDTH > 1
    if (walk->lines > 1 && walk->rows.band_bits == 0) {
        const vfloat low = LW_N(vload)(0, (const __global lw_real *)twiddle);
        const vfloat high = LW_N(vload)(1, (const __global lw_real *)twiddle);
        lw_twiddle(LW_PARTS(x), (vfloat)(low.even, high.even), (vfloat)(low.odd, high.odd));
        return;
    }
#endif
    const lw_pair w = *twiddle;
    lw_twiddle(LW_PARTS(x), v_splat(w.x), v_splat(w.y));
}

LW_INLINE void lw_put_leg(LW_TILE_SPACE lw_real *values, const lw_legs *legs, uint t, LW_COMPLEX(x))
{
    LW_IN_TILE(values, legs->first + t * legs->apart, re) = x_re;
    LW_IN_TILE(values, legs->first + t * legs->apart, im) = x_im;
}

/* Holding eight legs' slots from the loads to the stores would take f64 past 64 registers. */
LW_INLINE void lw_forget_slots(lw_legs *legs)
{
    legs->first += lw_fresh_zero();
    legs->apart += lw_fresh_zero();
}

#define LW_EACH_OF(count) LW_NO_UNROLL for (uint number = LW_ITEM; number < (count); number += LW_GROUP_SIZE)
#define LW_TAKE_LEG(t)           \
    vfloat x##t##_re, x##t##_im; \
    lw_take_leg(walk, values, &legs, is_twiddled, t, LW_PARTS_AT(x##t));
#define LW_PUT_LEG(t) lw_put_leg(values, &legs, t, LW_PARTS(x##t));
#define LW_BUTTERFLIES(size)                                             \
    if (pass->radix == (size)) {                                         \
        LW_EACH_OF(walk->in.depth / (size) << lw_vector_bits(walk))      \
        {                                                                \
            lw_legs legs = lw_legs_of(walk, tile, tables, pass, number); \
            LW_LEGS(size, LW_TAKE_LEG)                                   \
            LW_BUTTERFLY(size);                                          \
            lw_forget_slots(&legs);                                      \
            LW_LEGS(size, LW_PUT_LEG)                                    \
        }                                                                \
    }

LW_INLINE void lw_run_butterflies(const lw_transform_walk *walk, const lw_tile *tile,
                                  const __global lw_pair *tables, LW_TILE_SPACE lw_real *values,
                                  const lw_pass *pass)
{
    const bool is_twiddled = pass->span * walk->lines > 1;
    LW_EACH_RADIX(LW_BUTTERFLIES)
}

/* ---- A large prime takes two steps, and a work-item for each pair of legs. ---- */

LW_INLINE void lw_pair_legs(const lw_transform_walk *walk, const lw_tile *tile,
                            const __global lw_pair *tables, LW_TILE_SPACE lw_real *values,
                            const lw_pass *pass)
{
    const uint butterflies = walk->in.depth / pass->radix << lw_vector_bits(walk);
    const bool is_twiddled = pass->span * walk->lines > 1;
    LW_EACH_OF(pass->radix / 2 * butterflies)
    {
        const lw_legs legs = lw_legs_of(walk, tile, tables, pass, number % butterflies);
        const uint t = number / butterflies + 1;
        vfloat a_re, a_im, b_re, b_im;
        lw_take_leg(walk, values, &legs, is_twiddled, t, LW_PARTS_AT(a));
        lw_take_leg(walk, values, &legs, is_twiddled, pass->radix - t, LW_PARTS_AT(b));
        lw_butterfly_2(LW_PARTS_AT(a), LW_PARTS_AT(b));
        lw_put_leg(values, &legs, t, LW_PARTS(a));
        lw_put_leg(values, &legs, pass->radix - t, LW_PARTS(b));
    }
}

#define LW_PAIRED_LEG(t, part) LW_IN_TILE(from, legs.first + (t)*legs.apart, part)
#define LW_ROOT(j, part) v_splat(roots[j].LW_ROOT_##part)
#define LW_ROOT_re x
#define LW_ROOT_im y

LW_INLINE void lw_sum_legs(const lw_transform_walk *walk, const lw_tile *tile, const __global lw_pair *roots,
                           const LW_TILE_SPACE lw_real *from, LW_TILE_SPACE lw_real *to, const lw_pass *pass)
{
    const uint prime = pass->radix, butterflies = walk->in.depth / prime << lw_vector_bits(walk);
    LW_EACH_OF((prime / 2 + 1) * butterflies)
    {
        const lw_legs legs = lw_legs_of(walk, tile, roots, pass, number % butterflies);
        const uint q = number / butterflies;
        LW_PRIME_OUTPUTS(prime, q, LW_PAIRED_LEG, LW_ROOT);
        lw_put_leg(to, &legs, q, LW_PARTS(low));
        lw_put_leg(to, &legs, q ? prime - q : 0, LW_PARTS(high));
    }
}

/* Gives where the results start. A tile with large primes takes half the room, and each moves it to the
 * other. */
LW_INLINE uint lw_run_passes(const lw_transform_walk *walk, const lw_tile *tile,
                             const __global lw_pair *tables, LW_TILE_SPACE lw_real *values)
{
    uint start = 0, span = 1, roots = 0;
    bool are_paired = false;
    LW_NO_UNROLL
    for (ulong radices = (ulong)walk->radices; radices != 0; radices >>= are_paired ? 0 : 8) {
        walk += lw_fresh_zero();
        const lw_pass pass = {(uint)radices & 255, span, 0x7fffffffU / span + 1};
        if (pass.radix <= 8) {
            lw_run_butterflies(walk, tile, tables, values, &pass);
        } else if (!are_paired) {
            lw_pair_legs(walk, tile, tables, values + start, &pass);
            are_paired = true;
        } else {
            lw_sum_legs(walk, tile, tables + walk->roots + roots, values + start,
                        values + (start ^ LW_TILE_ROOM / 2), &pass);
            start ^= LW_TILE_ROOM / 2;
            roots += pass.radix;
            are_paired = false;
        }
        span *= are_paired ? 1 : pass.radix;
        lw_meet();
    }
    return start;
}
