/* Copies a rectangle of elements between any two layouts. */
#pragma once
#include "loops.h"

/* Element (i, j) is i * row_stride + j * column_stride bytes from `first`. */
typedef struct lw_grid {
    char *first;
    ptrdiff_t row_stride, column_stride;
} lw_grid;

void lw_copy_grid(const lw_loops *loops, size_t size, ptrdiff_t rows, ptrdiff_t columns, const lw_grid *from,
                  const lw_grid *to);

/* Writes `count` pairs, of an element from each array. The size is 4 or 8. */
void lw_interleave(size_t size, ptrdiff_t count, const char *first, const char *second, char *to);
