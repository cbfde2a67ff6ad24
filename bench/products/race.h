/* One matrix product, timed for lanewise and a peer. */
#pragma once
#include "support/timing.h"
#include <lanewise/lanewise.h>

typedef struct product {
    lw_device *device;
    lw_array a, b, out; /* matrices, each packed by rows or by columns */
} product;

/* Filled with values in [-1, 1), and packed by columns if `is_transposed`. */
lw_array new_matrix(lw_type type, int64_t rows, int64_t columns, bool is_transposed);

/* The first two factors on the host; free_product frees them too. */
product new_product(lw_device *device, lw_array a, lw_array b);
void free_product(product *p);

void check(lw_status status);

/* Each takes a product. */
void run_lanewise(void *context);
void run_openblas(void *context);
void run_openblas_by_rows(void *context); /* for f32, with the first factor packed by rows */

/* Loads the library that LANEWISE_BENCH_OPENBLAS names, and says which kernel it chose. */
bool has_openblas(int threads);

/* Exits if the product's output is not close to a plain sum, at some of its elements. */
void verify(const product *p, const char *who);

/* Prints the row. The first contender is lanewise. */
void race(const char *bench, const char *work, const char *type, const product *p, contender *contenders,
          size_t count);

extern bool prints_json;
