/* Copies a rectangle of elements between any two layouts. */
#pragma once
#include "loops.h"
#include <stdbool.h>

/* Element (i, j) is i * row_stride + j * column_stride bytes from `first`. */
typedef struct lw_grid {
    char *first;
    ptrdiff_t row_stride, column_stride;
} lw_grid;

void lw_copy_grid(const lw_loops *loops, size_t size, ptrdiff_t rows, ptrdiff_t columns, const lw_grid *from,
                  const lw_grid *to);

/* Splits pairs of words of 4 or 8 bytes into two grids with contiguous rows, or joins those. The second grid
 * is `to_second` bytes after `parts`. */
void lw_copy_pairs(const lw_loops *loops, size_t size, ptrdiff_t rows, ptrdiff_t columns, lw_grid pairs,
                   lw_grid parts, ptrdiff_t to_second, bool joins);
