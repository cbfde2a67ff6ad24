/* The inputs on which devices are compared. They are the same on every machine. */
#pragma once
#include <lanewise/lanewise.h>

typedef enum sample_kind {
    SAMPLE_EDGES,    /* every pair of special values, over inputs 0 and 1 */
    SAMPLE_BITS,     /* random bit patterns */
    SAMPLE_MODERATE, /* what real work has, so that whole vectors stay on the hot paths */
    SAMPLE_NEAR_ONE, /* for the products, and for functions with a small domain */
    SAMPLE_MIXED,    /* a random one of the above for each element */
    SAMPLE_COUNTING  /* input 0 counts through all bit patterns from `first`; the others are mixed */
} sample_kind;

typedef struct sample {
    sample_kind kind;
    uint64_t first;
} sample;

/* Fills a contiguous host array that is input number `input` of an op. */
void fill_sample(const lw_array *array, sample which, int input);
