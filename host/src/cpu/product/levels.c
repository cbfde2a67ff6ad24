#include "cpu/product/levels.h"
#include "chain.h"
#include "cpu/arena.h"

_Static_assert(LW_CHAIN_RUN == UINT8_MAX + 1, "a level is 8 bits");
_Static_assert(LW_SEGMENT / LW_CHAIN_RUN == LW_CHAIN_RUN, "a segment is two levels");

void lw_sum_levels(const lw_levels *levels, int64_t first, int64_t terms, char *sums)
{
    int above = lw_upper_levels(terms);
    if (above == 0) {
        levels->sum_segment(levels->context, first, terms, sums);
        return;
    }
    int64_t span = (int64_t)LW_SEGMENT << 8 * (above - 1);
    char *next = sums + levels->bytes;
    lw_sum_levels(levels, first, span, sums);
    for (int64_t left = terms - span; left > 0; left -= span) {
        lw_sum_levels(levels, first + (terms - left), lw_least(span, left), next);
        levels->add(levels->count, sums, next, NULL, sums, NULL);
    }
}
