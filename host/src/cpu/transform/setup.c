#include "cpu/transform/setup.h"
#include "base/error.h"
#include "base/float_modes.h"
#include "cpu/transform/rows.h"
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

/* A thread can lose its processor while it has a workspace. One costs no pages until it is used. */
enum { WORKSPACES_PER_PROCESSOR = 4, MOST_WORKSPACES = 256, MOST_IDLE_BYTES = 1 << 28 };

struct lw_transform_setup {
    char *workspaces;
    size_t spare_bytes, workspace_bytes, workspace_count;
    atomic_bool is_taken[MOST_WORKSPACES];
    size_t plan_count;
    lw_transform_plan *plans[];
};

static bool make_workspaces(lw_transform_setup *setup, const lw_transform_unit *unit,
                            const lw_transform_shape *shapes)
{
    int64_t work = LW_CACHE_LINE;
    for (size_t i = 0; i < setup->plan_count; i++)
        work = lw_most(work, (int64_t)lw_transform_sizes_of(unit, shapes[i].length, shapes[i].is_real).work);
    setup->workspace_bytes = setup->spare_bytes + (size_t)work;
    int64_t wanted = WORKSPACES_PER_PROCESSOR * lw_most(sysconf(_SC_NPROCESSORS_CONF), 1);
    int64_t most = lw_least(MOST_WORKSPACES, 1 + (int64_t)(MOST_IDLE_BYTES / setup->workspace_bytes));
    setup->workspace_count = (size_t)lw_least(wanted, most);
    setup->workspaces = aligned_alloc(LW_CACHE_LINE, setup->workspace_count * setup->workspace_bytes);
    return setup->workspaces != NULL;
}

static bool make_plans(lw_transform_setup *setup, const lw_transform_unit *unit,
                       const lw_transform_shape *shapes)
{
    for (size_t i = 0; i < setup->plan_count; i++) {
        const lw_transform_shape *s = &shapes[i];
        void *memory = aligned_alloc(LW_CACHE_LINE, lw_transform_sizes_of(unit, s->length, s->is_real).plan);
        if (!memory)
            return false;
        setup->plans[i] = lw_make_transform_plan(unit, s->length, s->is_real, memory, setup->workspaces);
    }
    return true;
}

lw_transform_setup *lw_transform_setup_create(lw_type type, const lw_transform_shape *shapes, size_t count,
                                              size_t spare_bytes)
{
    for (size_t i = 0; i < count; i++)
        if (lw_check_transform_length(shapes[i].length) != LW_OK)
            return NULL;
    const lw_transform_unit unit = lw_transform_unit_of(lw_best_isa()->loops, type);
    lw_transform_setup *setup = calloc(1, sizeof *setup + count * sizeof(lw_transform_plan *));
    if (setup) {
        setup->plan_count = count;
        setup->spare_bytes = (spare_bytes + LW_CACHE_LINE - 1) & -(size_t)LW_CACHE_LINE;
        if (make_workspaces(setup, &unit, shapes) && make_plans(setup, &unit, shapes))
            return setup;
    }
    lw_transform_setup_free(setup);
    (void)lw_out_of_memory();
    return NULL;
}

void lw_transform_setup_free(lw_transform_setup *setup)
{
    if (!setup)
        return;
    for (size_t i = 0; i < setup->plan_count; i++)
        free(setup->plans[i]);
    free(setup->workspaces);
    free(setup);
}

char *lw_take_workspace(lw_transform_setup *setup)
{
    for (;; sched_yield())
        for (size_t i = 0; i < setup->workspace_count; i++)
            if (!atomic_exchange_explicit(&setup->is_taken[i], true, memory_order_acquire))
                return setup->workspaces + i * setup->workspace_bytes;
}

void lw_return_workspace(lw_transform_setup *setup, const char *workspace)
{
    size_t i = (size_t)(workspace - setup->workspaces) / setup->workspace_bytes;
    atomic_store_explicit(&setup->is_taken[i], false, memory_order_release);
}

void lw_setup_transform(const lw_transform_setup *setup, size_t shape, lw_transform_kind kind,
                        char *workspace, lw_split_row x, lw_split_row y)
{
    const lw_transform_plan *plan = setup->plans[shape];
    const lw_transform_job job = lw_transform_job_of(plan, plan->goes_along, workspace + setup->spare_bytes);
    const lw_complex_view from = {x.re, x.im, x.stride * plan->unit.size, 0};
    const lw_complex_view to = {y.re, y.im, y.stride * plan->unit.size, 0};
    lw_float_modes modes = lw_float_modes_enter();
    if (kind == LW_TRANSFORM_COMPLEX)
        lw_transform_complex(&job, &from, &to);
    else if (kind == LW_TRANSFORM_FROM_REAL)
        lw_transform_from_pairs(&job, &from, &to);
    else
        lw_transform_to_pairs(&job, &from, &to);
    lw_float_modes_leave(modes);
}
