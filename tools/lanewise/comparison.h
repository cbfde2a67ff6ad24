/* Runs a batch on two devices, and compares the results bit for bit. */
#pragma once
#include "batch.h"
#include "samples.h"
#include <stdio.h>

typedef struct tally {
    uint64_t compared, mismatches;
    uint64_t free_of_subnormals; /* mismatches that flushing cannot explain */
    /* Sums of a hash of each output, so that they do not depend on how ops are batched. */
    uint64_t digest, reference_digest;
} tally;

/* Set the first five fields, and zero the rest. */
typedef struct comparison {
    const batch *batch;
    lw_device *reference, *device;
    FILE *report; /* gets the first few mismatches of each result */
    tally *tally;
    lw_program *expected_program, *program;

    int shown[MAX_BATCH_RESULTS][2]; /* near subnormals, and free of them */
} comparison;

/* On a matrix of inputs that starts `offset` elements into its memory, as each output does. A write to the
 * elements around an output is a mismatch too. Fails only if a device does. */
exit_status compare_on(comparison *c, sample which, int64_t rows, int64_t columns, int offset);

void comparison_free(comparison *c);
