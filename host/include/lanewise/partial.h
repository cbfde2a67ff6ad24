/* Sums of one array whose parts are on several machines, with the bits of lw_sum_* on the whole of it.
 *
 * Split the array at multiples of lw_partial_split(). Each machine sums its part, the parts are joined in
 * order with any grouping, as by an MPI reduction that is not commutative, and the last gives the total:
 *
 *     lw_partial_sum(LW_F32, first, n, x, mine);
 *     lw_partial_join(left, right, right);          in the reduction's operator
 *     lw_partial_total(LW_F32, length, joined, &sum);
 *
 * A partial sum is lw_partial_size() plain bytes, of any alignment, which may be copied, stored and sent to
 * any machine of the same byte order. Every later release reads it. These functions run on the calling
 * thread, with no lock or allocation. On failure they write nothing, and lw_last_error() has the cause. */
#ifndef LANEWISE_PARTIAL_H
#define LANEWISE_PARTIAL_H

#include <lanewise/lanewise.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The bytes in a partial sum. */
LW_API size_t lw_partial_size(void);

/* Every part that is not empty starts at a multiple of this many elements. */
LW_API size_t lw_partial_split(void);

/* Sums the n elements at x, which are the whole array's from index `first`. `type` is LW_F16, LW_BF16, LW_F32
 * or LW_F64. If n is 0, x may be null and `first` is ignored. */
LW_API lw_status lw_partial_sum(lw_type type, uint64_t first, size_t n, const void *x, void *partial);

/* Joins two partial sums of one type. `right` starts where `left` ends, unless one of them is empty. `joined`
 * may be either of them. */
LW_API lw_status lw_partial_join(const void *left, const void *right, void *joined);

/* Writes the sum, as one element of `type`. That is the partial sum's type, or LW_F32 for f16 and bf16, whose
 * sums are f32 until then. It must cover all `length` elements of the array, so a part that went missing is
 * an error. */
LW_API lw_status lw_partial_total(lw_type type, uint64_t length, const void *partial, void *sum);

#ifdef __cplusplus
}
#endif
#endif
