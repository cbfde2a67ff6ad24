/* The bitonic network that sorts on every backend. Which elements it compares never depends on their values.
 *
 * Level k merges sorted runs of 2^(k-1) elements in pairs. It first compares each element with its mirror
 * image in the pair, which is the flip, and then with the element that differs in bit k-2 of its position,
 * and so on down to bit 0. The smaller always goes to the lower position, so positions past the end can be
 * left out, as if they held the largest value.
 *
 * The elements are in vectors. The low bits of a position choose a vector of a block, the next a lane, and up
 * to three more the block. With the lanes so high, nearly all comparisons are between whole vectors. A pass
 * takes eight vectors at a time, an octet, through up to three such bits.
 *
 * Short rows take a lane each instead, and then there are no lane bits. */
#ifndef LW_SORT_NETWORK_H
#define LW_SORT_NETWORK_H

#ifdef __OPENCL_C_VERSION__
#define LW_NETWORK LW_INLINE
#else
#define LW_NETWORK static inline
#endif

enum { LW_OCTET_BITS = 3, LW_ALL_STAGES = 7 };

/* A network, and how far it has got. */
typedef struct lw_network {
    int block_bits, lane_bits;
    int level; /* it starts at LW_OCTET_BITS */
    int top;   /* the bits that this level has yet to compare; all of them before the flip */
    int floor; /* a pass stops short of so many low bits */
} lw_network;

/* An octet is every eighth of a span of 2^bits vectors. These are done to it, in this order. */
typedef struct lw_sort_pass {
    int bits;
    int sorts;       /* whether it is the first pass, which sorts the octet outright */
    int flips;       /* whether its upper half is mirrored in the span, and vector i is compared with 7 - i */
    int lane_flip;   /* in that, lane l meets lane l ^ lane_flip */
    int high_lanes;  /* in that, the lanes with this bit are the higher positions; 0 if the upper vector is */
    int lane_stages; /* the lane bits to compare within each vector, from the highest */
    int stages;      /* of 4, 2 and 1, the distances at which its vectors are compared */
} lw_sort_pass;

LW_NETWORK lw_sort_pass lw_take_pass(lw_network *n)
{
    lw_sort_pass pass = {LW_OCTET_BITS, 0, n->top == n->level, 0, 0, 0, 0};
    const int lanes_end = n->block_bits + n->lane_bits;
    int bit = n->top, count = 0; /* the vector bits to compare are so many below `bit` */
    if (n->level == LW_OCTET_BITS) {
        pass.sorts = 1;
        pass.flips = n->top = 0;
    } else if (n->top > lanes_end) {
        bit -= n->lane_bits;
        count = n->top - lanes_end;
        pass.lane_flip = pass.flips ? (1 << n->lane_bits) - 1 : 0;
    } else if (n->top > n->block_bits) {
        pass.lane_stages = n->top - n->block_bits - pass.flips;
        pass.high_lanes = pass.flips << pass.lane_stages;
        pass.lane_flip = pass.flips ? 2 * pass.high_lanes - 1 : 0;
        bit = n->top = n->block_bits;
        count = pass.flips ? 0 : bit - n->floor;
    } else {
        count = bit - n->floor;
    }
    count = count < LW_OCTET_BITS ? count : LW_OCTET_BITS;
    pass.bits = bit > LW_OCTET_BITS ? bit : LW_OCTET_BITS;
    pass.stages =
        (LW_ALL_STAGES << (LW_OCTET_BITS - count) & LW_ALL_STAGES) >> (pass.bits - bit) & ~(4 * pass.flips);
    n->top -= count;
    if (n->top == 0)
        n->top = ++n->level;
    return pass;
}

/* The 19 comparisons that sort an octet, and those of a flip and of each stage. */
/* clang-format off */
#define LW_SORT_OCTET(X)                                                            \
    X(0, 2) X(1, 3) X(4, 6) X(5, 7) X(0, 4) X(1, 5) X(2, 6) X(3, 7) X(0, 1) X(2, 3) \
    X(4, 5) X(6, 7) X(2, 4) X(3, 5) X(1, 4) X(3, 6) X(1, 2) X(3, 4) X(5, 6)
#define LW_FLIP(X)    X(0, 7) X(1, 6) X(2, 5) X(3, 4)
#define LW_STAGE_4(X) X(0, 4) X(1, 5) X(2, 6) X(3, 7)
#define LW_STAGE_2(X) X(0, 2) X(1, 3) X(4, 6) X(5, 7)
#define LW_STAGE_1(X) X(0, 1) X(2, 3) X(4, 5) X(6, 7)
#define LW_OCTET(X)   X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
/* clang-format on */

#endif
