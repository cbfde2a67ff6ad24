/* Transforms one row, or a row in each lane, by a plan. These expect the default floating-point modes.
 *
 * A view's `step` goes along a row, and its `lane` from row to row. All input is read before any output is
 * written, so they may be the same. */
#pragma once
#include "cpu/rows/bands.h"
#include "cpu/transform/plan.h"

typedef struct lw_transform_job {
    const lw_transform_plan *plan;
    bool is_one_row;
    size_t rows;
    char *room, *shared; /* as in lw_transform_needs */
    const lw_gang *gang; /* null, or threads to share one row, each with a room */
} lw_transform_job;

/* For one thread, and one row until `rows` is set. */
static inline lw_transform_job lw_transform_job_of(const lw_transform_plan *plan, bool is_one_row, char *work)
{
    return (lw_transform_job){plan, is_one_row, 1, work, work + plan->needs[is_one_row].room, NULL};
}

/* Of the real or the imaginary parts of one row, with room for a vector to overhang each end. */
static inline size_t lw_part_bytes(const lw_transform_unit *unit, int64_t count)
{
    return (size_t)(((count + 2 * unit->lanes) * unit->size + LW_CACHE_LINE - 1) & -LW_CACHE_LINE);
}

/* Only the passes, on `period` elements. */
void lw_run_passes(const lw_transform_job *job, const lw_complex_view *x, const lw_complex_view *y);

void lw_transform_complex(const lw_transform_job *job, const lw_complex_view *x, const lw_complex_view *y);

/* For these, real rows are a view's `re`. */
void lw_transform_from_real(const lw_transform_job *job, const lw_complex_view *x, const lw_complex_view *y);
void lw_transform_to_real(const lw_transform_job *job, const lw_complex_view *x, const lw_complex_view *y);

/* The same for an even length, with the even elements of a real row as `re` and the odd ones as `im`. The
 * spectrum is as long as that: its last element, which is real, stands for the imaginary part of its first.
 */
void lw_transform_from_pairs(const lw_transform_job *job, const lw_complex_view *x, const lw_complex_view *y);
void lw_transform_to_pairs(const lw_transform_job *job, const lw_complex_view *x, const lw_complex_view *y);
