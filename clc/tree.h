/* The summation tree: the one order in which floats are summed and multiplied, on every backend.
 *
 * Elements are numbered row-major through the reduced axes. Element i is in block i / LW_TREE_BLOCK, and
 * there in lane i % LW_TREE_LANES.
 *
 *   1. Each lane combines its elements in order.
 *   2. The lanes fold in half: for w = 32, 16, ... 1, lane[j] = lane[j] + lane[j + w] for each j < w.
 *   3. Blocks 2k and 2k + 1 join, then those results likewise, up to one. An odd one out moves up unchanged.
 *
 * Missing elements are -0 in a sum and 1 in a product. These change no value, so a backend may skip them.
 * Any aligned run of 2^k blocks is a subtree, which is where threads, work-groups and ranks split.
 *
 * 64 lanes are four AVX-512 accumulators, or sixteen GPU threads that each load 128 bits. Sixteen elements
 * a lane keep the error close to that of a pairwise sum, and let a sum along an outer axis read sixteen rows
 * for each accumulator that it writes. */
#ifndef LW_TREE_H
#define LW_TREE_H

#define LW_TREE_LANES 64
#define LW_TREE_BLOCK 1024

#endif
