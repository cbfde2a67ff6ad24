/* The chain order: the one order in which the terms of a matrix product, a cumulative sum or a sum at indices
 * are added, on every backend. A cumulative product multiplies in it.
 *
 * Terms are numbered from 0, row-major through the summed axes.
 *
 *   1. Each run of LW_CHAIN_RUN terms is added in order. For a product of two factors that is one chain of
 * fma, from +0. Other sums start from -0.
 *   2. The runs' results are the terms of the next level, added in order in runs of LW_CHAIN_RUN, until one
 *      is left.
 *
 * A matrix product that is zero is +0, so it does not depend on zero terms at the end. A NaN is the canonical
 * one. Integers are summed in 64 bits, and wrap. */
#ifndef LW_CHAIN_H
#define LW_CHAIN_H

#define LW_CHAIN_RUN_BITS 8
#define LW_CHAIN_RUN (1 << LW_CHAIN_RUN_BITS)

#endif
