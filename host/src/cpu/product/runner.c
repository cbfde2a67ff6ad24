/* Threads share out patches, and each packs for itself, so none waits for another. Where there are too few
 * patches and the sums are long, they share out segments of the terms instead, and one thread joins those. */
#include "cpu/product/runner.h"
#include "base/error.h"
#include "base/float_modes.h"
#include "cpu/arena.h"
#include "cpu/cpu_device.h"
#include "cpu/product/finish.h"
#include "stage/product.h"
#include <stdlib.h>
#include <string.h>

typedef struct product_kernel {
    lw_product_types types;
    lw_finish finish;
    size_t worker_size;
} product_kernel;

typedef struct product_job { /* NOLINT(clang-analyzer-optin.performance.Padding): `next` has its own line */
    const product_kernel *kernel;
    const lw_plan *plan;
    lw_blocking blocking;
    int64_t patches, segments; /* `segments` is 1 unless threads share them out */
    size_t patch_bytes;        /* with its rows in whole panels */
    char *workers, *partials;
    _Alignas(LW_CACHE_LINE) _Atomic int64_t next;
} product_job;

/* One thread at one patch. */
typedef struct worker {
    const product_job *job;
    lw_patch_room *room; /* the scratch of the finish follows it */
    int64_t index;
    lw_patch patch;
} worker;

static worker start_worker(const product_job *j, size_t thread)
{
    worker w = {.job = j, .room = (lw_patch_room *)(j->workers + thread * j->kernel->worker_size)};
    w.room->packed = (lw_block){0};
    return w;
}

/* Successive patches have what can be used again: packed columns, or for pairs the same memory. */
static void enter_patch(worker *w, int64_t index)
{
    const lw_blocking *blocking = &w->job->blocking;
    int64_t batch = index, row = 0, column = 0;
    if (blocking->row_patches > 1 || blocking->column_patches > 1) {
        int64_t fastest = blocking->method == LW_PAIRED ? blocking->batches : blocking->row_patches;
        row = blocking->method == LW_PAIRED ? 0 : index % fastest;
        column = index / fastest % blocking->column_patches;
        batch = blocking->method == LW_PAIRED ? index % fastest : index / fastest / blocking->column_patches;
    }
    row *= blocking->patch_rows;
    column *= blocking->patch_columns;
    w->index = index;
    w->patch = (lw_patch){batch, row, lw_least(blocking->patch_rows, blocking->rows - row), column,
                          lw_least(blocking->patch_columns, blocking->columns - column)};
}

static void sum_into(const worker *w, int64_t first, int64_t terms, lw_sums sums)
{
    const lw_blocking *blocking = &w->job->blocking;
    lw_sums chains = {NULL, blocking->patch_columns * blocking->column_factor.type->sum_size};
    if (lw_holds_chains(blocking))
        chains.first = w->room->sums + LW_SUM_BYTES - w->job->patch_bytes;
    lw_sum_patch(blocking, &w->patch, first, terms, sums, chains, w->room);
}

static void sum_segment(void *context, int64_t first, int64_t terms, char *sums)
{
    const worker *w = context;
    sum_into(w, first, terms,
             (lw_sums){sums, w->patch.columns * w->job->blocking.column_factor.type->sum_size});
}

static char *partial_of(const worker *w, int64_t segment)
{
    return w->job->partials + (size_t)(w->index * w->job->segments + segment) * w->job->patch_bytes;
}

static void recall_segment(void *context, int64_t first, int64_t terms, char *sums)
{
    const worker *w = context;
    (void)terms;
    memcpy(sums, partial_of(w, first / LW_SEGMENT), w->job->patch_bytes);
}

static void run_patch(worker *w)
{
    const product_job *j = w->job;
    const lw_blocking *blocking = &j->blocking;
    if (blocking->sums_in_output) {
        const lw_plan_operand *output = &j->plan->operands[1];
        int64_t offset = output->offset + lw_offset_at(&blocking->output_batch, w->patch.batch) +
                         w->patch.first_row * blocking->output_pitch +
                         w->patch.first_column * blocking->column_factor.type->sum_size;
        sum_into(w, 0, blocking->terms, (lw_sums){(char *)output->data + offset, blocking->output_pitch});
        return;
    }
    lw_levels levels = {j->segments > 1 ? recall_segment : sum_segment, w, blocking->types->add,
                        (size_t)(w->patch.rows * w->patch.columns), j->patch_bytes};
    lw_sum_levels(&levels, 0, blocking->terms, w->room->sums);
    lw_finish_patch(&j->kernel->finish, blocking, j->plan, &w->patch, w->room->sums, w->room + 1);
}

static void run_patches(worker *w, int64_t first, int64_t end)
{
    for (int64_t index = first; index < end; index++) {
        enter_patch(w, index);
        run_patch(w);
    }
}

static void run_segments(worker *w, int64_t first, int64_t end)
{
    const product_job *j = w->job;
    for (int64_t item = first; item < end; item++) {
        int64_t segment = item % j->segments, term = segment * LW_SEGMENT;
        enter_patch(w, item / j->segments);
        sum_segment(w, term, lw_least(LW_SEGMENT, j->blocking.terms - term), partial_of(w, segment));
    }
}

/* Claims shrink with what is left: the early ones read long stretches of memory, and the late ones let the
 * threads end together. */
static void run_task(void *data, size_t thread)
{
    product_job *j = data;
    worker w = start_worker(j, thread);
    const int64_t items = j->patches * j->segments;
    lw_float_modes modes = lw_float_modes_enter();
    for (int64_t first; (first = atomic_load_explicit(&j->next, memory_order_relaxed)) < items;) {
        int64_t claim = lw_most(1, (items - first) / (2 * (int64_t)j->blocking.threads));
        first = atomic_fetch_add_explicit(&j->next, claim, memory_order_relaxed);
        (j->segments > 1 ? run_segments : run_patches)(&w, first, lw_least(first + claim, items));
    }
    lw_float_modes_leave(modes);
}

static void divide_work(product_job *j)
{
    lw_blocking *blocking = &j->blocking;
    j->patches = blocking->batches * blocking->row_patches * blocking->column_patches;
    j->patch_bytes =
        (size_t)(blocking->patch_rows * blocking->patch_columns * blocking->column_factor.type->sum_size);
    j->segments = lw_shares_evenly(j->patches, blocking->threads)
                      ? 1
                      : lw_most(1, lw_divide_up(blocking->terms, LW_SEGMENT));
    blocking->threads = (int)lw_least(blocking->threads, j->patches * j->segments);
    atomic_init(&j->next, 0);
}

static void run_job(product_job *j, const lw_runner *runner)
{
    if (j->blocking.threads > 1)
        runner->parallel_for(runner->scheduler, (size_t)j->blocking.threads, run_task, j);
    if (j->blocking.threads == 1 || j->segments > 1) {
        worker w = start_worker(j, 0);
        run_patches(&w, 0, j->patches);
    }
}

static lw_status run(lw_device *device, void *kernel, const lw_plan *plan, lw_submission *submission)
{
    lw_runner *runner = lw_cpu_runner(device);
    product_job j;
    j.kernel = kernel;
    j.plan = plan;
    lw_float_modes modes = lw_float_modes_enter();
    lw_choose_blocking(&j.blocking, &j.kernel->types, plan, runner->threads);
    divide_work(&j);

    size_t worker_bytes = (size_t)j.blocking.threads * j.kernel->worker_size;
    size_t partial_bytes = j.segments > 1 ? (size_t)(j.patches * j.segments) * j.patch_bytes : 0;
    bool borrows = !submission->scratch || j.blocking.threads > 1;
    j.workers = borrows ? lw_borrow_memory(runner, worker_bytes + partial_bytes) : submission->scratch;
    if (j.workers) {
        j.partials = j.workers + worker_bytes;
        run_job(&j, runner);
        if (borrows)
            lw_return_memory(runner, j.workers);
    }
    lw_float_modes_leave(modes);
    return j.workers ? LW_OK : lw_out_of_memory();
}

static bool only_stores_sums(const lw_stage *stage)
{
    return stage->step_count == 2 && stage->steps[0].kind == LW_STEP_LOAD && stage->steps[0].id == 0 &&
           stage->steps[1].id == 1;
}

static lw_status compile(lw_device *device, const lw_stage *stage, void **kernel)
{
    const lw_loops *loops = lw_cpu_isa(device)->loops;
    product_kernel *made = malloc(sizeof *made);
    if (!made)
        return lw_out_of_memory();
    lw_type sum = stage->operands[0].type;
    for (int which = 0; which < 2; which++)
        lw_factor_type_init(&made->types.factors[which], loops,
                            stage->operands[lw_factor_operand(stage, which)].type, sum);
    made->types.tiles = loops->tiles[lw_lane_of(sum)];
    made->types.add = loops->op[LW_ID_add][lw_lane_of(sum)];
    made->types.is_integer = !lw_is_float(sum);
    made->types.stores_sums = only_stores_sums(stage);
    lw_status status = lw_finish_init(&made->finish, loops, stage);
    if (status != LW_OK) {
        free(made);
        return status;
    }
    made->worker_size = sizeof(lw_patch_room) + lw_finish_scratch_size(&made->finish);
    *kernel = made;
    return LW_OK;
}

static void release(lw_device *device, void *kernel)
{
    (void)device;
    lw_finish_destroy(&((product_kernel *)kernel)->finish);
    free(kernel);
}

static size_t scratch_size(const void *kernel, int64_t row_length, int64_t indexed_extent)
{
    (void)row_length, (void)indexed_extent;
    return ((const product_kernel *)kernel)->worker_size;
}

const lw_stage_runner lw_cpu_products = {compile, release, run, scratch_size, NULL};
