/* Products of random shapes and layouts, between guard pages, and their check against the chain order. */
#pragma once
#include "cpu/arrays.h"

/* A view, and the memory that just holds it. */
typedef struct placed {
    lw_array view;
    guarded memory;
    size_t bytes;
} placed;

/* Both factors have every axis, the kept ones first, with strides of zero where they do not vary. */
typedef struct product_case {
    uint64_t seed;
    int kept_rank;
    int first_own;  /* with other than one reduced axis, the first factor has these and the second the rest */
    bool has_steps; /* then out = product + bias, and twin = product */
    placed a, b, bias, out, twin;
} product_case;

typedef struct case_limits {
    const lw_type (*types)[2];
    size_t type_count;
    int64_t work; /* the most multiplications */
} case_limits;

/* Runs the cases of consecutive seeds on each device in turn. Every element must be the chain order's, and no
 * other byte written. Closes the devices. */
void check_cases(lw_device **devices, size_t count, uint64_t first, uint64_t cases,
                 const case_limits *limits);

void run_case(lw_device *device, const product_case *c);
