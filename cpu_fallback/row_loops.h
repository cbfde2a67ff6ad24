/* The loops of scans and sorts. */
#pragma once
#include "loops.h"
#include "sort_network.h"

/* The bytes of a line of a scan's state. A cache line more keeps the lines out of each other's sets. */
enum { LW_SCAN_BYTES = 4096, LW_SCAN_PITCH = LW_SCAN_BYTES + LW_CACHE_LINE };

/* x and y are `terms` lines of `width` values. Each line of x is folded into the first line of `state`. That
 * is folded with each of the next `levels` lines in turn, and goes to y, with a canonical NaN. y may be x. */
typedef void lw_scan_loop(size_t terms, size_t width, const char *x, ptrdiff_t x_pitch, char *y,
                          ptrdiff_t y_pitch, char *state, int levels);

typedef struct lw_row_loops {
    lw_scan_loop *scan[2][2]; /* by lw_fold, sum or prod; then of integers or of floats */

    /* log2 of the lanes in a vector of `sort`. */
    int (*lane_bits)(void);

    /* Takes the octets from `first` to `end` of `count` vectors of signed integers through a pass. */
    void (*sort)(void *vectors, size_t count, const lw_sort_pass *pass, size_t first, size_t end);
} lw_row_loops;

#ifdef LW_LANE_BITS
int LW_TABLE_NAME(sort_lane_bits, LW_LANE_BITS)(void);
void LW_TABLE_NAME(sort, LW_LANE_BITS)(void *vectors, size_t count, const lw_sort_pass *pass, size_t first,
                                       size_t end);
#endif
