/* A matrix product on plain pointers, in the chain order, on the calling thread and its stack. */
#pragma once
#include "cpu/copy.h"
#include "cpu/isa.h"

typedef struct lw_plain_product {
    lw_type type; /* f32 or f64 */
    int64_t rows, columns, terms;
    lw_grid a, b, y;
} lw_plain_product;

/* y = a @ b. Columns are finished in order, so one row of y may overwrite those that b no longer needs. */
void lw_run_plain_product(const lw_isa *isa, const lw_plain_product *product);
