/* Sorts by the network of clc/sort_network.h. Passes that stay within a span go span by span, in each cache.
 */
#include "stage/sort.h"
#include "base/error.h"
#include "cpu/rows/bands.h"
#include <limits.h>

enum {
    NEAR_BITS = 14, /* log2 of the bytes that stay in the first-level cache, and in the second */
    FAR_BITS = 18,
    COST = 12
};

typedef struct sort_job {
    const lw_row_kernel *kernel;
    lw_bands bands;
    lw_sort_deck deck;
    int lane_bits, vector_bits; /* log2 of a vector's lanes and bytes */
    /* What the threads are at, where they share one row. */
    int64_t band;
    char *vectors;
    lw_network network;
    int passes;
} sort_job;

static int64_t spans_in(const sort_job *j, int bits) { return ((j->deck.vectors - 1) >> bits) + 1; }

static void run_pass(const sort_job *j, char *vectors, const lw_sort_pass *pass, int64_t first, int64_t end)
{
    end = lw_least(end, lw_round_up_to_bits(j->deck.vectors, pass->bits));
    j->kernel->row_loops->sort(vectors, (size_t)j->deck.vectors, pass, (size_t)first >> LW_OCTET_BITS,
                               (size_t)end >> LW_OCTET_BITS);
}

/* Up to so many passes, on the span of 2^bits vectors that starts at `first`. */
static void run_passes(const sort_job *j, char *vectors, lw_network network, int passes, int64_t first,
                       int bits)
{
    int inner = (bits + j->vector_bits > FAR_BITS ? FAR_BITS : NEAR_BITS) - j->vector_bits;
    int64_t end = first + ((int64_t)1 << bits);
    while (passes > 0 && !lw_is_sorted(&j->deck, &network)) {
        lw_network from = network;
        int count = bits > inner ? lw_take_passes_within(&j->deck, &network, inner, passes) : 0;
        for (int64_t at = first; count > 0 && at < lw_least(end, j->deck.vectors); at += (int64_t)1 << inner)
            run_passes(j, vectors, from, count, at, inner);
        if (count == 0) {
            lw_sort_pass pass = lw_take_pass(&network);
            run_pass(j, vectors, &pass, first, end);
        }
        passes -= count ? count : 1;
    }
}

/* ---- To and from the vectors ---- */

static bool has_a_row_in_each_lane(const sort_job *j) { return j->deck.network.lane_bits == 0; }

static lw_grid grid_of(const sort_job *j, char *vectors, int64_t first)
{
    return (lw_grid){vectors + (first << j->vector_bits), (ptrdiff_t)1 << j->vector_bits,
                     (ptrdiff_t)j->kernel->size};
}

/* The vectors from `first` to `end`. The elements of one row may start in any order. */
static void load(const sort_job *j, char *vectors, int64_t band, int64_t first, int64_t end)
{
    const lw_row_kernel *kernel = j->kernel;
    lw_grid x = lw_band_grid(&j->bands, 0, band), to = grid_of(j, vectors, first);
    int bits = j->deck.network.lane_bits;
    int64_t count = lw_most(0, lw_least(end << bits, j->bands.length) - (first << bits));
    if (count > 0 && has_a_row_in_each_lane(j)) {
        x = lw_grid_at(x, first, 0);
        lw_copy_grid(kernel->loops, kernel->size, count, lw_band_rows(&j->bands, band), &x, &to);
    } else if (count > 0) {
        x = (lw_grid){lw_grid_at(x, first << bits, 0).first, 0, x.row_stride};
        lw_copy_grid(kernel->loops, kernel->size, 1, count, &x, &to);
    }
    count <<= j->lane_bits - bits;
    lw_fill(kernel, lw_grid_at(to, 0, count).first, ((end - first) << j->lane_bits) - count,
            kernel->size == 4 ? INT32_MAX : INT64_MAX);
}

/* Vectors of one block. Each lane holds a stretch of the row. */
static void store_stretches(const sort_job *j, char *vectors, lw_grid y, int64_t first, int64_t count)
{
    int block_bits = j->deck.network.block_bits;
    int64_t block = first >> block_bits << block_bits, start = (block << j->lane_bits) + first - block;
    int64_t left = j->bands.length - start;
    int64_t whole =
        left < count ? 0 : lw_least(((left - count) >> block_bits) + 1, (int64_t)1 << j->lane_bits);
    lw_grid from = grid_of(j, vectors, first);
    y.column_stride = y.row_stride * ((int64_t)1 << block_bits);
    if (whole > 0) {
        lw_grid to = lw_grid_at(y, start, 0);
        lw_copy_grid(j->kernel->loops, j->kernel->size, count, whole, &from, &to);
    }
    left -= whole << block_bits;
    if (left > 0 && !(whole >> j->lane_bits)) {
        lw_grid last = lw_grid_at(from, 0, whole), to = lw_grid_at(y, start, whole);
        lw_copy_grid(j->kernel->loops, j->kernel->size, left, 1, &last, &to);
    }
}

static void store(const sort_job *j, char *vectors, int64_t band, int64_t first, int64_t end)
{
    lw_grid y = lw_band_grid(&j->bands, 1, band);
    if (has_a_row_in_each_lane(j)) {
        lw_grid from = grid_of(j, vectors, first);
        int64_t count = lw_least(end, j->bands.length) - first;
        y = lw_grid_at(y, count > 0 ? first : 0, 0);
        if (count > 0)
            lw_copy_grid(j->kernel->loops, j->kernel->size, count, lw_band_rows(&j->bands, band), &from, &y);
        return;
    }
    for (int64_t next; first < end; first = next) {
        next = lw_least(end, lw_round_up_to_bits(first + 1, j->deck.network.block_bits));
        store_stretches(j, vectors, y, first, next - first);
    }
}

static void sort_bands(const void *context, char *vectors, int64_t first, int64_t end)
{
    const sort_job *j = context;
    for (int64_t band = first; band < end; band++) {
        load(j, vectors, band, 0, j->deck.vectors);
        run_passes(j, vectors, j->deck.network, INT_MAX, 0, j->deck.bits);
        store(j, vectors, band, 0, j->deck.vectors);
    }
}

/* ---- One row on all threads. An item is a span for the second-level cache. ---- */

static int span_bits(const sort_job *j) { return FAR_BITS - j->vector_bits; }

static void run_within_spans(const void *context, char *memory, int64_t first, int64_t end)
{
    const sort_job *j = context;
    (void)memory;
    for (int64_t at = first << span_bits(j), next; at < end << span_bits(j); at = next) {
        next = at + ((int64_t)1 << span_bits(j));
        if (j->network.level == LW_OCTET_BITS)
            load(j, j->vectors, j->band, at, lw_least(next, j->deck.vectors));
        run_passes(j, j->vectors, j->network, j->passes, at, span_bits(j));
    }
}

static void run_across_spans(const void *context, char *memory, int64_t first, int64_t end)
{
    const sort_job *j = context;
    lw_network network = j->network;
    lw_sort_pass pass = lw_take_pass(&network);
    (void)memory;
    run_pass(j, j->vectors, &pass, first << span_bits(j), end << span_bits(j));
}

static void store_spans(const void *context, char *memory, int64_t first, int64_t end)
{
    const sort_job *j = context;
    (void)memory;
    store(j, j->vectors, j->band, first << span_bits(j), lw_least(end << span_bits(j), j->deck.vectors));
}

static void sort_together(sort_job *j, const lw_gang *gang)
{
    for (lw_network network = j->deck.network; !lw_is_sorted(&j->deck, &network);) {
        j->network = network;
        j->passes = lw_take_passes_within(&j->deck, &network, span_bits(j), INT_MAX);
        if (j->passes > 0) {
            lw_gang_share(gang, spans_in(j, span_bits(j)), run_within_spans, j);
        } else {
            int bits = lw_take_pass(&network).bits;
            lw_gang_share(gang, spans_in(j, bits) << (bits - span_bits(j)), run_across_spans, j);
        }
    }
    lw_gang_share(gang, spans_in(j, span_bits(j)), store_spans, j);
}

static lw_status run(lw_device *device, void *compiled, const lw_plan *plan, lw_submission *submission)
{
    const lw_row_kernel *kernel = compiled;
    sort_job j = {.kernel = kernel, .lane_bits = kernel->row_loops->lane_bits()};
    int64_t lanes = (int64_t)1 << j.lane_bits;
    j.vector_bits = j.lane_bits + lw_size_index(kernel->size);
    j.bands = lw_bands_along(kernel, plan, lanes);
    if (j.bands.length == 0)
        return LW_OK;
    bool takes_lanes = 4 * j.bands.line >= 3 * lanes && j.bands.length <= 1 << span_bits(&j);
    lw_set_band_width(&j.bands, takes_lanes ? lanes : 1);
    j.deck = lw_sort_deck_of(j.bands.length, takes_lanes ? 0 : j.lane_bits);
    lw_gang gang = lw_gang_for(device, lw_plan_extent(plan, 0, plan->rank) * COST);
    bool shares_rows = j.bands.count % gang.threads != 0 && spans_in(&j, span_bits(&j)) > j.bands.count;
    size_t bytes = (size_t)j.deck.vectors << j.vector_bits;
    if (!shares_rows)
        gang.threads = (int)lw_least(gang.threads, j.bands.count);
    LW_TRY(lw_gang_equip(&gang, submission, shares_rows ? 0 : bytes, shares_rows ? bytes : 0));
    j.vectors = gang.memory;
    if (!shares_rows)
        lw_gang_share(&gang, j.bands.count, sort_bands, &j);
    for (; shares_rows && j.band < j.bands.count; j.band++)
        sort_together(&j, &gang);
    lw_gang_release(&gang);
    return LW_OK;
}

static size_t scratch_size(const void *compiled, int64_t row_length, int64_t indexed_extent)
{
    const lw_row_kernel *kernel = compiled;
    (void)indexed_extent;
    int64_t vector = (int64_t)kernel->size << kernel->row_loops->lane_bits();
    int64_t in_lanes = lw_least(row_length * vector, 1 << FAR_BITS),
            alone = row_length * (int64_t)kernel->size;
    return (size_t)(lw_most(in_lanes, alone + alone / 4) + 16 * vector);
}

const lw_stage_runner lw_cpu_sorts = {lw_row_kernel_create, lw_row_kernel_release, run, scratch_size, NULL};
