#include "cpu/transform/setup.h"
#include "base/float_modes.h"
#include "cpu/transform/rows.h"
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_BITS = 30, MOST_BENCHES = 256, SPARE_BENCH_BYTES = 1 << 30 };

/* A bench is one thread's working memory. The system gives it no pages until it is used. */
struct lw_transform_setup {
    unsigned most_bits;
    lw_transform_plan *plans[2][MOST_BITS + 1]; /* complex and real, by bits */
    char *benches;
    size_t bench_bytes, bench_count;
    atomic_bool is_taken[MOST_BENCHES];
};

static bool make_benches(lw_transform_setup *setup, const lw_transform_unit *unit)
{
    for (unsigned bits = 0; bits <= setup->most_bits; bits++)
        for (int is_real = 0; is_real < 2; is_real++)
            setup->bench_bytes =
                (size_t)lw_most((int64_t)setup->bench_bytes,
                                (int64_t)lw_transform_sizes_of(unit, (int64_t)1 << bits, is_real).work);
    int64_t most = lw_least(MOST_BENCHES, 1 + (int64_t)(SPARE_BENCH_BYTES / setup->bench_bytes));
    setup->bench_count = (size_t)lw_least(lw_most(sysconf(_SC_NPROCESSORS_CONF), 1), most);
    setup->benches = aligned_alloc(LW_CACHE_LINE, setup->bench_count * setup->bench_bytes);
    return setup->benches != NULL;
}

static bool make_plans(lw_transform_setup *setup, const lw_transform_unit *unit)
{
    for (unsigned bits = 0; bits <= setup->most_bits; bits++)
        for (int is_real = 0; is_real < 2; is_real++) {
            const int64_t length = (int64_t)1 << bits;
            void *memory = aligned_alloc(LW_CACHE_LINE, lw_transform_sizes_of(unit, length, is_real).plan);
            if (!memory)
                return false;
            setup->plans[is_real][bits] =
                lw_make_transform_plan(unit, length, is_real, memory, setup->benches);
        }
    return true;
}

lw_transform_setup *lw_transform_setup_create(lw_type type, unsigned most_bits)
{
    const lw_transform_unit unit = lw_transform_unit_of(lw_best_isa()->loops, type);
    lw_transform_setup *setup = most_bits <= MOST_BITS ? calloc(1, sizeof *setup) : NULL;
    if (!setup)
        return NULL;
    setup->most_bits = most_bits;
    if (make_benches(setup, &unit) && make_plans(setup, &unit))
        return setup;
    lw_transform_setup_free(setup);
    return NULL;
}

void lw_transform_setup_free(lw_transform_setup *setup)
{
    if (!setup)
        return;
    for (unsigned bits = 0; bits <= setup->most_bits; bits++) {
        free(setup->plans[0][bits]);
        free(setup->plans[1][bits]);
    }
    free(setup->benches);
    free(setup);
}

unsigned lw_transform_setup_bits(const lw_transform_setup *setup) { return setup->most_bits; }

static size_t take_bench(lw_transform_setup *setup)
{
    for (;; sched_yield())
        for (size_t i = 0; i < setup->bench_count; i++)
            if (!atomic_exchange_explicit(&setup->is_taken[i], true, memory_order_acquire))
                return i;
}

typedef void row_transform(const lw_transform_job *job, const lw_complex_view *x, const lw_complex_view *y);

static void run(lw_transform_setup *setup, const lw_transform_plan *plan, row_transform *transform,
                lw_split_row x, lw_split_row y)
{
    const size_t bench = take_bench(setup);
    const lw_transform_job job =
        lw_transform_job_of(plan, plan->goes_along, setup->benches + bench * setup->bench_bytes);
    const lw_complex_view from = {x.re, x.im, x.stride * plan->unit.size, 0};
    const lw_complex_view to = {y.re, y.im, y.stride * plan->unit.size, 0};
    lw_float_modes modes = lw_float_modes_enter();
    transform(&job, &from, &to);
    lw_float_modes_leave(modes);
    atomic_store_explicit(&setup->is_taken[bench], false, memory_order_release);
}

void lw_setup_transform(lw_transform_setup *setup, unsigned bits, lw_split_row x, lw_split_row y)
{
    run(setup, setup->plans[0][bits], lw_transform_complex, x, y);
}

void lw_setup_transform_from_real(lw_transform_setup *setup, unsigned bits, lw_split_row x, lw_split_row y)
{
    run(setup, setup->plans[1][bits], lw_transform_from_pairs, x, y);
}

void lw_setup_transform_to_real(lw_transform_setup *setup, unsigned bits, lw_split_row x, lw_split_row y)
{
    run(setup, setup->plans[1][bits], lw_transform_to_pairs, x, y);
}
