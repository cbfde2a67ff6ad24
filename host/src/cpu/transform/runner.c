#include "cpu/transform/runner.h"
#include "base/error.h"
#include "base/float_modes.h"
#include "cpu/transform/rows.h"
#include <stdlib.h>

enum {
    COST = 6,                     /* of an element, in simple ops */
    SHORTEST_ALONG = 64,          /* below this, the steps between bundles cost more than transposing rows */
    SHORTEST_RAGGED_ALONG = 1024, /* the same where one row would leave lanes idle */
    BAND_POINTS = 2048,           /* in a lane of a band, so that finding its rows costs little */
    MOST_CACHED_BYTES =
        4 << 20, /* of input and output together; prefetching a smaller batch only costs time */
    MOST_PREFETCHED_BYTES = 1 << 17, /* of either, at once */
    MOST_RELAYED = 1 << 16,          /* elements of several rows in a relay */
    SHORTEST_SHARED = 1 << 16        /* of a row that threads share */
};

typedef struct transform_kernel {
    lw_row_kernel rows;
    lw_transform_unit unit;
    bool is_real;
    /* A prepared call's own plan, with room for any length up to the longest. */
    lw_transform_plan *reserved;
    int64_t longest;
} transform_kernel;

static lw_status compile(lw_device *device, const lw_stage *stage, void **kernel)
{
    transform_kernel *made = malloc(sizeof *made);
    if (!made)
        return lw_out_of_memory();
    *made =
        (transform_kernel){.rows = {.stage = stage, .loops = lw_cpu_isa(device)->loops},
                           .unit = lw_transform_unit_of(lw_cpu_isa(device)->loops, stage->operands[0].type),
                           .is_real = stage->variant != LW_TRANSFORM_COMPLEX};
    *kernel = made;
    return LW_OK;
}

static void release(lw_device *device, void *compiled)
{
    (void)device;
    free(((transform_kernel *)compiled)->reserved);
    free(compiled);
}

/* ---- Plans ---- */

static void free_plan(lw_shelved *plan) { free(plan); }

static lw_status allocate_plan(const transform_kernel *kernel, int64_t length, size_t bytes,
                               lw_transform_plan **plan)
{
    void *memory = aligned_alloc(LW_CACHE_LINE, bytes);
    void *work =
        aligned_alloc(LW_CACHE_LINE, lw_transform_sizes_of(&kernel->unit, length, kernel->is_real).work);
    *plan =
        memory && work ? lw_make_transform_plan(&kernel->unit, length, kernel->is_real, memory, work) : NULL;
    free(work);
    if (*plan) {
        (*plan)->shelved = (lw_shelved){lw_transform_key(kernel->rows.stage, length), bytes, free_plan};
        return LW_OK;
    }
    free(memory);
    return lw_out_of_memory();
}

static lw_transform_sizes limits_of(const transform_kernel *kernel, int64_t length)
{
    return lw_transform_size_limits(&kernel->unit, lw_least(lw_most(length, 1), LW_LONGEST_TRANSFORM),
                                    kernel->is_real);
}

/* A view has one pair of strides for both parts. Parts that are laid out differently go through a relay,
 * which is two arrays after a thread's other memory. This is the size of one. */
static size_t relay_part_bytes(const lw_transform_unit *unit, int64_t length, int64_t rows)
{
    return lw_part_bytes(unit, lw_most(length, lw_least(length * rows, MOST_RELAYED)));
}

static size_t scratch_size(const void *compiled, int64_t row_length, int64_t indexed_extent)
{
    (void)indexed_extent;
    const lw_transform_unit *unit = &((const transform_kernel *)compiled)->unit;
    return limits_of(compiled, row_length).work +
           2 * relay_part_bytes(unit, lw_least(row_length, LW_LONGEST_TRANSFORM), unit->lanes);
}

static lw_status reserve(void *compiled, int64_t row_length)
{
    transform_kernel *kernel = compiled;
    lw_transform_plan *plan;
    if (row_length <= kernel->longest)
        return LW_OK;
    LW_TRY(lw_check_transform_length(row_length));
    LW_TRY(allocate_plan(kernel, row_length, limits_of(kernel, row_length).plan, &plan));
    free(kernel->reserved);
    kernel->reserved = plan;
    kernel->longest = row_length;
    return LW_OK;
}

/* ---- Running ---- */

typedef struct batch {
    const lw_transform_plan *plan;
    lw_bands bands;
    bool is_one_row, prefetches;
    int64_t at_once;    /* rows */
    size_t relay_bytes; /* of a part; 0 if none is needed */
} batch;

/* The input or the output of a band. A real one has no second part. */
typedef struct side {
    lw_grid parts[2];
    int64_t length;
} side;

static side side_of(const lw_bands *bands, bool is_output, int64_t band)
{
    const lw_transform_kind kind = bands->kernel->stage->variant;
    const int operand = is_output ? lw_transform_inputs(kind) : 0;
    side found = {{lw_band_grid(bands, operand, band)}, bands->length};
    if (kind == (is_output ? LW_TRANSFORM_TO_REAL : LW_TRANSFORM_FROM_REAL))
        return found;
    found.parts[1] = lw_band_grid(bands, operand + 1, band);
    found.length = kind == LW_TRANSFORM_COMPLEX ? bands->length : bands->length / 2 + 1;
    return found;
}

static bool needs_relay(side s)
{
    return s.parts[1].first && (s.parts[0].row_stride != s.parts[1].row_stride ||
                                s.parts[0].column_stride != s.parts[1].column_stride);
}

static lw_complex_view view_from_row(const side *s, int64_t row)
{
    return (lw_complex_view){lw_grid_at(s->parts[0], 0, row).first,
                             s->parts[1].first ? lw_grid_at(s->parts[1], 0, row).first : NULL,
                             s->parts[0].row_stride, s->parts[0].column_stride};
}

static lw_complex_view relay_of(const batch *b, const lw_transform_job *job)
{
    const lw_transform_needs *needs = &b->plan->needs[b->is_one_row];
    char *first = job->shared + (needs->total - needs->room);
    return (lw_complex_view){first, first + b->relay_bytes, b->at_once * b->plan->unit.size,
                             b->plan->unit.size};
}

static void copy_relayed(const batch *b, const lw_transform_job *job, const side *s, int64_t row,
                         bool is_output)
{
    const lw_complex_view relay = relay_of(b, job);
    for (int part = 0; part < 2; part++) {
        lw_grid grids[] = {lw_grid_at(s->parts[part], 0, row),
                           {part ? relay.im : relay.re, relay.step, relay.lane}};
        for (int i = 0; i < 2 && b->at_once == 1; i++)
            grids[i] = (lw_grid){grids[i].first, 0, grids[i].row_stride};
        lw_copy_grid(b->bands.kernel->loops, (size_t)relay.lane, b->at_once == 1 ? 1 : s->length,
                     b->at_once == 1 ? s->length : (ptrdiff_t)job->rows, &grids[is_output],
                     &grids[!is_output]);
    }
}

/* The passes reach a row in an order that the processor's own prefetching does not follow. gcc drops a call
 * that only prefetches, unless it is inlined first. */
__attribute__((always_inline)) static inline void prefetch_rows(const side *s, int64_t first, int64_t end,
                                                                int64_t size)
{
    const int64_t step = s->parts[0].row_stride, bytes = s->length * step;
    if (needs_relay(*s) || step <= 0 || step > 2 * size || (end - first) * bytes > MOST_PREFETCHED_BYTES)
        return;
    for (int part = 0; part < (s->parts[1].first && step == size ? 2 : 1); part++)
        for (int64_t row = first; row < end; row++)
            for (int64_t at = 0; at < bytes; at += LW_CACHE_LINE)
                __builtin_prefetch(lw_grid_at(s->parts[part], 0, row).first + at, 0, 2);
}

static void transform(lw_transform_kind kind, const lw_transform_job *job, const lw_complex_view *x,
                      const lw_complex_view *y)
{
    if (kind == LW_TRANSFORM_COMPLEX)
        lw_transform_complex(job, x, y);
    else if (kind == LW_TRANSFORM_FROM_REAL)
        lw_transform_from_real(job, x, y);
    else
        lw_transform_to_real(job, x, y);
}

static void run_band(const batch *b, lw_transform_job *job, int64_t band)
{
    const side input = side_of(&b->bands, false, band), output = side_of(&b->bands, true, band);
    const bool relays_input = needs_relay(input), relays_output = needs_relay(output);
    const int64_t rows_to_end = b->bands.line - band % b->bands.in_line * b->bands.width;
    for (int64_t row = 0, rows = lw_band_rows(&b->bands, band); row < rows; row += b->at_once) {
        const lw_complex_view x = relays_input ? relay_of(b, job) : view_from_row(&input, row),
                              y = relays_output ? relay_of(b, job) : view_from_row(&output, row);
        job->rows = (size_t)lw_least(rows - row, b->at_once);
        if (b->prefetches) {
            const int64_t next = row + b->at_once, end = lw_least(next + b->at_once, rows_to_end);
            prefetch_rows(&input, next, end, b->plan->unit.size);
            prefetch_rows(&output, next, end, b->plan->unit.size);
        }
        if (relays_input)
            copy_relayed(b, job, &input, row, false);
        transform(b->bands.kernel->stage->variant, job, &x, &y);
        if (relays_output)
            copy_relayed(b, job, &output, row, true);
    }
}

static void run_bands(const void *context, char *memory, int64_t first, int64_t end)
{
    const batch *b = context;
    lw_transform_job job = lw_transform_job_of(b->plan, b->is_one_row, memory);
    for (int64_t band = first; band < end; band++)
        run_band(b, &job, band);
}

static void run_rows_together(const batch *b, const lw_gang *gang)
{
    lw_transform_job job = {b->plan, true, 1, gang->memory, gang->memory + (size_t)gang->threads * gang->each,
                            gang};
    lw_float_modes modes = lw_float_modes_enter();
    for (int64_t band = 0; band < b->bands.count; band++)
        run_band(b, &job, band);
    lw_float_modes_leave(modes);
}

static bool has_rows_side_by_side(const lw_bands *bands, int operand)
{
    return llabs(bands->plan->operands[operand].strides[bands->axis]) <
           llabs(lw_row_step(bands->kernel->stage, bands->plan, operand));
}

static bool goes_row_by_row(const lw_transform_plan *plan, const lw_bands *bands)
{
    if (!plan->goes_along || !plan->goes_across)
        return plan->goes_along;
    if (bands->line < plan->unit.lanes || bands->axis < 0)
        return true;
    return plan->method.period >= (plan->fills_lanes ? SHORTEST_ALONG : SHORTEST_RAGGED_ALONG) &&
           !has_rows_side_by_side(bands, 0) && !has_rows_side_by_side(bands, bands->plan->operand_count - 1);
}

static lw_status run_by(const lw_transform_plan *own, lw_device *device, const transform_kernel *kernel,
                        const lw_plan *plan, const lw_submission *submission)
{
    batch b = {.plan = own, .bands = lw_bands_along(&kernel->rows, plan, kernel->unit.lanes)};
    const int64_t period = own->method.period;
    b.is_one_row = goes_row_by_row(own, &b.bands);
    b.prefetches = lw_plan_rows(plan) * b.bands.length >
                   MOST_CACHED_BYTES / (kernel->is_real ? 2 : 4) / kernel->unit.size;
    b.at_once = b.is_one_row ? 1 : kernel->unit.lanes;
    lw_set_band_width(&b.bands, b.at_once * (b.bands.line > 1 ? lw_divide_up(BAND_POINTS, period) : 1));
    if (needs_relay(side_of(&b.bands, false, 0)) || needs_relay(side_of(&b.bands, true, 0))) {
        b.at_once = lw_least(b.at_once, lw_most(1, MOST_RELAYED / b.bands.length));
        b.relay_bytes = relay_part_bytes(&kernel->unit, b.bands.length, b.at_once);
    }
    const lw_transform_needs *needs = &own->needs[b.is_one_row];
    lw_gang gang =
        lw_gang_for(device, lw_plan_rows(plan) * period * (lw_convolves(&own->method) ? 2 * COST : COST));
    if (b.is_one_row && b.bands.count < gang.threads && period >= SHORTEST_SHARED) {
        LW_TRY(lw_gang_equip(&gang, submission, needs->room, needs->total - needs->room + 2 * b.relay_bytes));
        run_rows_together(&b, &gang);
    } else {
        gang.threads = (int)lw_least(gang.threads, b.bands.count);
        LW_TRY(lw_gang_equip(&gang, submission, needs->total + 2 * b.relay_bytes, 0));
        lw_gang_share(&gang, b.bands.count, run_bands, &b);
    }
    lw_gang_release(&gang);
    return LW_OK;
}

/* The operands from `first` to `last` of a plan with one row. False if their strides differ. */
static inline bool view_of_row(const transform_kernel *kernel, const lw_plan *plan, int first, int last,
                               lw_complex_view *view)
{
    const lw_plan_operand *re = &plan->operands[first], *im = &plan->operands[last];
    const int64_t step = lw_row_step(kernel->rows.stage, plan, first);
    *view =
        (lw_complex_view){(char *)re->data + re->offset, first < last ? (char *)im->data + im->offset : NULL,
                          step * kernel->unit.size, kernel->unit.size};
    return step == lw_row_step(kernel->rows.stage, plan, last);
}

/* Forming bands and a gang takes as long as a row of a few hundred points. False if they are needed. */
static bool run_one_row(const transform_kernel *kernel, const lw_plan *plan, char *work)
{
    const lw_transform_plan *own = kernel->reserved;
    const lw_transform_kind kind = kernel->rows.stage->variant;
    const int inputs = lw_transform_inputs(kind);
    lw_complex_view x, y;
    if (plan->kept_rank > 0 || own->method.period >= SHORTEST_SHARED ||
        !view_of_row(kernel, plan, 0, inputs - 1, &x) ||
        !view_of_row(kernel, plan, inputs, plan->operand_count - 1, &y))
        return false;
    const lw_transform_job job = lw_transform_job_of(own, own->goes_along, work);
    lw_float_modes modes = lw_float_modes_enter();
    transform(kind, &job, &x, &y);
    lw_float_modes_leave(modes);
    return true;
}

static lw_status run(lw_device *device, void *compiled, const lw_plan *plan, lw_submission *submission)
{
    const transform_kernel *kernel = compiled;
    const int64_t length = lw_plan_row_length(plan);
    if (length == 0)
        return LW_OK;
    if (length <= kernel->longest && submission->scratch) {
        if (kernel->reserved->method.length != length)
            (void)lw_make_transform_plan(&kernel->unit, length, kernel->is_real, kernel->reserved,
                                         submission->scratch);
        if (run_one_row(kernel, plan, submission->scratch))
            return LW_OK;
        return run_by(kernel->reserved, device, kernel, plan, submission);
    }
    lw_shelf *shelf = lw_cpu_transform_plans(device);
    lw_transform_plan *own =
        (lw_transform_plan *)lw_shelf_take(shelf, lw_transform_key(kernel->rows.stage, length));
    const bool is_new = !own;
    if (is_new) {
        LW_TRY(lw_check_transform_length(length));
        LW_TRY(allocate_plan(kernel, length,
                             lw_transform_sizes_of(&kernel->unit, length, kernel->is_real).plan, &own));
    }
    lw_status status = run_by(own, device, kernel, plan, submission);
    (is_new ? lw_shelf_add : lw_shelf_return)(shelf, &own->shelved);
    return status;
}

const lw_stage_runner lw_cpu_transforms = {compile, release, run, scratch_size, reserve};
