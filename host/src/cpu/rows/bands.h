/* What the CPU's runners of whole rows share. A band is rows that are neighbours along one kept axis. */
#pragma once
#include "cpu/arena.h"
#include "cpu/copy.h"
#include "cpu/cpu_device.h"
#include "row_loops.h"
#include "stage/rows.h"

typedef struct lw_row_kernel {
    const lw_stage *stage;
    const lw_loops *loops;
    const lw_row_loops *row_loops;
    lw_lane lane;
    size_t size; /* of an element */
} lw_row_kernel;

lw_status lw_row_kernel_create(lw_device *device, const lw_stage *stage, void **kernel);
void lw_row_kernel_release(lw_device *device, void *kernel);

extern const lw_stage_runner lw_cpu_scans, lw_cpu_sorts, lw_cpu_scatters;

typedef struct lw_bands {
    const lw_row_kernel *kernel;
    const lw_plan *plan;
    int axis;             /* or -1 if there is one row */
    int64_t line, length; /* the extents of that axis and of a row */
    int64_t width;        /* the rows in a whole band */
    int64_t in_line, count;
} lw_bands;

/* Along lw_band_axis. Then set a width. */
lw_bands lw_bands_along(const lw_row_kernel *kernel, const lw_plan *plan, int64_t least);
void lw_set_band_width(lw_bands *bands, int64_t width);

static inline int64_t lw_band_rows(const lw_bands *bands, int64_t band)
{
    return lw_least(bands->width, bands->line - band % bands->in_line * bands->width);
}

/* Element (i, j) of the grid is position i of the band's row j. In an indexed operand, i is along that axis.
 */
lw_grid lw_band_grid(const lw_bands *bands, int operand, int64_t band);

static inline lw_grid lw_grid_at(lw_grid grid, int64_t i, int64_t j)
{
    grid.first += i * grid.row_stride + j * grid.column_stride;
    return grid;
}

/* Fills `count` elements with the low bytes of `bits`. */
static inline void lw_fill(const lw_row_kernel *kernel, void *to, int64_t count, uint64_t bits)
{
    uint32_t narrow = (uint32_t)bits;
    kernel->loops->word[lw_size_index(kernel->size)]->spread(
        1, (size_t)count, kernel->size == 4 ? (const void *)&narrow : &bits, 0, to);
}

/* Threads, each with its own memory. */
typedef struct lw_gang {
    lw_runner *runner;
    int threads;
    char *memory;
    size_t each;
    bool borrows;
} lw_gang;

/* As many as `work` simple ops are worth. */
lw_gang lw_gang_for(lw_device *device, int64_t work);

/* `each` bytes for each thread, and `shared` after them. Release it unless this fails. */
lw_status lw_gang_equip(lw_gang *gang, const lw_submission *submission, size_t each, size_t shared);
void lw_gang_release(const lw_gang *gang);

/* Calls `work` on ranges that make up `count` items, in the default floating-point modes. */
typedef void lw_gang_work(const void *job, char *memory, int64_t first, int64_t end);
void lw_gang_share(const lw_gang *gang, int64_t count, lw_gang_work *work, const void *job);
