/* Threads share out items. Usually an item is a group of rows, or without reductions a segment of one. Where
 * a reduction has too few groups, all threads work on one pass of one group at a time, and an item is a
 * segment that is a subtree of tree.h. */
#include "cpu/run.h"
#include "base/error.h"
#include "base/float_modes.h"
#include "cpu/worker.h"
#include "tree.h"
#include <stdlib.h>
#include <string.h>

/* In units of lw_cpu_kernel.cost. A thread must have several times the work that waking it costs. */
enum { WORK_PER_THREAD = 1 << 18, WORK_PER_CLAIM = 1 << 18, SEGMENTS_PER_THREAD = 16 };

/* What an `any` looks at before it wakes a thread. */
enum { PROBED_LENGTH = 4 * LW_TREE_BLOCK };

enum { MOST_SPARE_BYTES = 64 << 20 };

typedef struct lw_run_memory {
    size_t size;
    _Alignas(LW_CACHE_LINE) char bytes[];
} lw_run_memory;

/* A task starts with its own range of items, which it is likely to have in its cache from the last call, and
 * then helps with the others. */
typedef struct task {
    _Alignas(LW_CACHE_LINE) _Atomic int64_t next;
    int64_t end;
    _Alignas(LW_CACHE_LINE) lw_worker worker;
    bool has_begun;
} task;

typedef struct job {
    lw_cpu_walk walk;
    const lw_runner *runner;
    int threads;
    task *tasks;
    int64_t groups, segments, segment_length;
    int64_t claim; /* the items that a task takes at once */
    bool splits_rows;

    int pass; /* the one that is being split */
    char *partials;
    size_t partial_size; /* of a segment */
    atomic_bool is_settled;
} job;

static int64_t work_of(const lw_cpu_kernel *kernel, int64_t elements)
{
    int64_t work;
    return __builtin_mul_overflow(elements, lw_most(1, kernel->cost), &work) ? INT64_MAX : work;
}

static int threads_for(const lw_cpu_kernel *kernel, int64_t elements, int most)
{
    return (int)lw_most(1, lw_least(most, work_of(kernel, elements) / WORK_PER_THREAD));
}

static void divide_work(job *j)
{
    const lw_cpu_walk *walk = &j->walk;
    j->groups = walk->group_count;
    j->segments = 1;
    j->segment_length = walk->length;
    if (j->threads == 1)
        return;
    int sharers = threads_for(walk->kernel, walk->group * walk->length, j->threads);
    if (!lw_reduces(walk->kernel->stage)) {
        int64_t tiles = WORK_PER_CLAIM / work_of(walk->kernel, walk->group * walk->tile_length);
        j->segment_length = lw_least(walk->length, lw_most(1, tiles) * walk->tile_length);
    } else if (j->groups < 4 * (int64_t)j->threads && j->groups % j->threads != 0 &&
               lw_least(sharers, walk->length / LW_TREE_BLOCK) >= lw_least(j->threads, j->groups + 1)) {
        j->splits_rows = true;
        j->threads = sharers;
        j->segment_length =
            lw_most(LW_TREE_BLOCK, lw_power_of_two_within(walk->length / sharers / SEGMENTS_PER_THREAD));
    }
    j->segments = lw_most(1, lw_divide_up(walk->length, lw_most(1, j->segment_length)));
    j->threads = (int)lw_least(j->threads, j->splits_rows ? j->segments : j->groups * j->segments);
    int64_t item_work = work_of(walk->kernel, walk->group * lw_most(1, j->segment_length));
    j->claim = j->splits_rows ? 1 : lw_most(1, WORK_PER_CLAIM / item_work);
}

static void lay_out(job *j, lw_arena *arena)
{
    j->tasks = lw_arena_take(arena, (size_t)j->threads * sizeof(task));
    task measured;
    for (int i = 0; i < j->threads; i++) {
        task *t = j->tasks ? &j->tasks[i] : &measured;
        t->has_begun = false;
        lw_worker_init(&t->worker, &j->walk, arena);
    }
    if (j->splits_rows) {
        j->partial_size = (size_t)(j->walk.kernel->reduction_count * j->walk.group) * LW_LARGEST_PARTIAL;
        j->partials = lw_arena_take(arena, (size_t)j->segments * j->partial_size);
    }
}

static void run_passes(lw_worker *worker, int64_t first, int64_t end)
{
    int pass_count = worker->walk->kernel->stage->pass_count;
    for (int pass = 0; pass < pass_count; pass++) {
        lw_worker_run_row_steps(worker, pass);
        lw_worker_start_tallies(worker, pass, first);
        lw_worker_run_pass(worker, pass, first, end);
    }
    lw_worker_run_row_steps(worker, pass_count);
}

static char *partial_of(const job *j, int64_t segment, int reduction)
{
    return j->partials + (size_t)segment * j->partial_size +
           (size_t)(reduction * j->walk.group) * LW_LARGEST_PARTIAL;
}

static void run_subtree(job *j, lw_worker *worker, int64_t segment, int64_t first, int64_t end)
{
    const lw_cpu_kernel *kernel = j->walk.kernel;
    if (atomic_load_explicit(&j->is_settled, memory_order_relaxed)) {
        memset(partial_of(j, segment, 0), 0, j->partial_size);
        return;
    }
    lw_worker_start_tallies(worker, j->pass, first);
    if (lw_worker_run_pass(worker, j->pass, first, end))
        atomic_store_explicit(&j->is_settled, true, memory_order_relaxed);
    for (int i = 0; i < kernel->reduction_count; i++) {
        lw_tally *tally = &worker->tallies[i];
        if (kernel->reductions[i].pass == j->pass)
            memcpy(partial_of(j, segment, i), lw_tally_close(tally), tally->width * tally->entry_size);
    }
}

static void run_items(job *j, lw_worker *worker, int64_t item, int64_t end_item)
{
    int64_t group = j->segments == 1 ? item : item / j->segments, segment = item - group * j->segments;
    while (item < end_item) {
        int64_t count = j->splits_rows ? 1 : lw_least(j->segments - segment, end_item - item);
        int64_t first = segment * j->segment_length;
        int64_t end = first + lw_least(count * j->segment_length, j->walk.length - first);
        if (j->splits_rows) {
            run_subtree(j, worker, segment++, first, end);
        } else {
            lw_worker_enter_group(worker, group++);
            run_passes(worker, first, end);
            segment = 0;
        }
        item += count;
    }
}

static void run_task(void *data, size_t index)
{
    job *j = data;
    task *own = &j->tasks[index];
    lw_float_modes modes = lw_float_modes_enter();
    if (!own->has_begun)
        lw_worker_begin(&own->worker);
    own->has_begun = true;
    if (j->splits_rows && index > 0)
        lw_worker_follow(&own->worker, &j->tasks[0].worker);
    for (size_t i = 0; i < (size_t)j->threads; i++) {
        task *owner = &j->tasks[(index + i) % (size_t)j->threads];
        int64_t item;
        while ((item = atomic_fetch_add_explicit(&owner->next, j->claim, memory_order_relaxed)) < owner->end)
            run_items(j, &own->worker, item, lw_least(item + j->claim, owner->end));
    }
    if (j->walk.streams)
        j->walk.kernel->loops->stream_fence();
    lw_float_modes_leave(modes);
}

static void share_out(job *j, int64_t items)
{
    int64_t each = items / j->threads, extra = items % j->threads;
    for (int i = 0; i < j->threads; i++) {
        atomic_init(&j->tasks[i].next, i * each + lw_least(i, extra));
        j->tasks[i].end = (i + 1) * each + lw_least(i + 1, extra);
    }
    j->runner->parallel_for(j->runner->scheduler, (size_t)j->threads, run_task, j);
}

static void split_pass(job *j, lw_worker *leader, int pass)
{
    const lw_cpu_kernel *kernel = j->walk.kernel;
    lw_worker_start_tallies(leader, pass, 0);
    if (kernel->stops_early[pass] &&
        lw_worker_run_pass(leader, pass, 0, lw_least(PROBED_LENGTH, j->walk.length)))
        return;
    j->pass = pass;
    atomic_store(&j->is_settled, false);
    share_out(j, j->segments);
    lw_worker_start_tallies(leader, pass, 0);
    for (int i = 0; i < kernel->reduction_count; i++)
        for (int64_t segment = 0; kernel->reductions[i].pass == pass && segment < j->segments; segment++)
            lw_tally_feed_partial(&leader->tallies[i], partial_of(j, segment, i),
                                  (uint64_t)j->segment_length);
}

static void split_group(job *j, lw_worker *leader, int64_t group)
{
    int pass_count = j->walk.kernel->stage->pass_count;
    lw_worker_enter_group(leader, group);
    for (int pass = 0; pass < pass_count; pass++) {
        lw_worker_run_row_steps(leader, pass);
        split_pass(j, leader, pass);
    }
    lw_worker_run_row_steps(leader, pass_count);
}

static void run_job(job *j)
{
    lw_worker *leader = &j->tasks[0].worker;
    lw_worker_begin(leader);
    j->tasks[0].has_begun = true;
    if (j->splits_rows)
        for (int64_t group = 0; group < j->groups; group++)
            split_group(j, leader, group);
    else if (j->threads > 1)
        share_out(j, j->groups * j->segments);
    else
        run_items(j, leader, 0, j->groups * j->segments);

    if (j->walk.streams)
        j->walk.kernel->loops->stream_fence();
}

size_t lw_run_scratch_size(const lw_cpu_kernel *kernel)
{
    lw_arena arena = {0};
    lw_arena_take(&arena, (size_t)kernel->stage->operand_count * sizeof(lw_access));
    return arena.used + sizeof(task) + lw_worker_size_limit(kernel);
}

/* Returns memory of at least `size` bytes, or null. What `old` held is lost. */
static lw_run_memory *grow(lw_run_memory *old, size_t size)
{
    if (old && old->size >= size)
        return old;
    free(old);
    lw_run_memory *fresh = aligned_alloc(LW_CACHE_LINE, sizeof *fresh + size);
    if (fresh)
        fresh->size = size;
    return fresh;
}

void *lw_borrow_memory(lw_runner *runner, size_t size)
{
    lw_run_memory *memory =
        grow(atomic_exchange(&runner->spare, NULL), (size + LW_CACHE_LINE - 1) & -LW_CACHE_LINE);
    return memory ? memory->bytes : NULL;
}

void lw_return_memory(lw_runner *runner, void *memory)
{
    lw_run_memory *own = (lw_run_memory *)memory - 1;
    free(own->size > MOST_SPARE_BYTES ? own : atomic_exchange(&runner->spare, own));
}

/* Plans the job in `memory`. Returns the size that it needs; if that is more than `size`, it is not ready. */
static size_t prepare(job *j, const lw_cpu_kernel *kernel, const lw_plan *plan, void *memory, size_t size)
{
    lw_arena arena = {memory, 0, size};
    lw_access *operands = lw_arena_take(&arena, (size_t)plan->operand_count * sizeof *operands);
    if (!operands)
        return arena.used;
    j->threads = threads_for(kernel, lw_plan_extent(plan, 0, plan->rank), j->runner->threads);
    j->splits_rows = false;
    lw_walk_plan(&j->walk, kernel, plan, j->threads, operands);
    divide_work(j);
    lay_out(j, &arena);
    return arena.used;
}

lw_status lw_run_kernel(lw_runner *runner, const lw_cpu_kernel *kernel, const lw_plan *plan, void *scratch)
{
    job j; /* not zeroed, for its size */
    j.runner = runner;
    j.tasks = NULL;
    lw_run_memory *own = NULL;
    size_t size = scratch ? kernel->scratch_size : 0, needed;
    lw_float_modes modes = lw_float_modes_enter();
    if (!scratch) {
        own = atomic_exchange(&runner->spare, NULL);
        scratch = own ? own->bytes : NULL;
        size = own ? own->size : 0;
    }
    while ((needed = prepare(&j, kernel, plan, scratch, size)) > size &&
           (own = grow(own ? own : atomic_exchange(&runner->spare, NULL), needed))) {
        scratch = own->bytes;
        size = own->size;
    }
    if (needed <= size && j.tasks)
        run_job(&j);
    lw_float_modes_leave(modes);
    if (own)
        free(atomic_exchange(&runner->spare, own));
    return needed <= size ? LW_OK : lw_out_of_memory();
}
