#include "cpu/kernel.h"
#include "base/error.h"
#include "cpu/packed.h"
#include "cpu/run.h"
#include <stdlib.h>

/* A turn's buffers should stay in the first-level cache, and a tile's in the second. But a short turn costs
 * more in calls than that saves, so only a routine with very many buffers takes one. */
enum { NEAR_BYTES = 24 << 10, FAR_BYTES = 384 << 10, ALL_BUFFERS_BYTES = 2 << 20 };
enum { SHORTEST_TURN = 128, SHORT_TURN = 512, TURN_BYTES = 4096, TILE_BYTES = 16 << 10 };

static void survey(lw_cpu_kernel *kernel, const lw_stage *stage)
{
    for (int pass = 0; pass < stage->pass_count; pass++)
        kernel->stops_early[pass] = lw_reduces(stage);
    kernel->value_size = 1;
    LW_EACH_STEP (step, stage) {
        kernel->widest_size = lw_most(kernel->widest_size, step->size);
        if (step->level == LW_LEVEL_ELEMENT || step->kind == LW_STEP_REDUCE)
            kernel->value_size =
                lw_most(kernel->value_size,
                        step->kind == LW_STEP_REDUCE ? stage->steps[step->arg[0]].size : step->size);
        if (step->kind == LW_STEP_GATHER && step->level == LW_LEVEL_ELEMENT)
            kernel->value_size = lw_most(kernel->value_size, stage->steps[step->arg[0]].size);
        kernel->takes_slices |= lw_reads_own_indices(stage, step);
        if (step->kind == LW_STEP_REDUCE) {
            kernel->stops_early[step->pass] &= step->id == LW_ID_any;
            kernel->follows_tree |= lw_follows_tree(step->id, step->body_lane);
            kernel->seeks_position |= lw_seeks_position(step->id);
        } else if (step->kind == LW_STEP_STORE && step->level == LW_LEVEL_ELEMENT) {
            kernel->stops_early[step->pass] = false;
            kernel->cost++;
        }
    }
}

/* The elements that each of so many buffers can have. */
static int64_t share_of(const lw_cpu_kernel *kernel, int64_t bytes, int64_t buffers)
{
    return lw_most(SHORTEST_TURN, lw_power_of_two_within(bytes / kernel->value_size / lw_most(1, buffers)));
}

static void choose_tiles(lw_cpu_kernel *kernel)
{
    const int *buffers = kernel->recomputing.buffers;
    int tiles = buffers[LW_FOR_TILE];
    int64_t short_turn = lw_least(SHORT_TURN, share_of(kernel, FAR_BYTES, buffers[LW_FOR_TURN]));
    kernel->largest_tile = share_of(kernel, ALL_BUFFERS_BYTES, tiles + buffers[LW_FOR_GROUP]);
    kernel->tile = share_of(kernel, FAR_BYTES, tiles + kernel->keeping.buffers[LW_FOR_ROWS]);
    kernel->tile = lw_least(lw_least(kernel->tile, kernel->largest_tile), TILE_BYTES / kernel->value_size);
    kernel->turn = lw_most(short_turn, share_of(kernel, NEAR_BYTES, buffers[LW_FOR_TURN]));
    kernel->turn = lw_least(lw_least(kernel->turn, kernel->tile), TURN_BYTES / kernel->value_size);
    for (size_t size = 1; size <= 8; size *= 8)
        kernel->strip_bytes =
            lw_most(kernel->strip_bytes, (int64_t)lw_machine_for(kernel->loops, size)->strip_bytes());
}

static lw_status build(lw_cpu_kernel *kernel, const lw_stage *stage)
{
    survey(kernel, stage);
    LW_TRY(lw_routine_build(stage, kernel->loops, false, &kernel->recomputing));
    /* Terms cost less to compute again. */
    bool may_keep = false;
    for (int pass = 0; pass < stage->pass_count - 1; pass++)
        may_keep |= !kernel->recomputing.lists[lw_element_list(pass)].has_only_terms;
    /* A pass that stopped early would leave its kept values unwritten. */
    for (int pass = 0; pass < stage->pass_count - 1; pass++)
        may_keep &= !kernel->stops_early[pass];
    if (may_keep)
        LW_TRY(lw_routine_build(stage, kernel->loops, true, &kernel->keeping));
    kernel->reductions = kernel->recomputing.reductions.items;
    kernel->reduction_count = kernel->recomputing.reductions.count;
    kernel->cost += kernel->reduction_count;
    for (int pass = 0; pass < stage->pass_count; pass++)
        kernel->cost += kernel->recomputing.lists[lw_element_list(pass)].cost;
    choose_tiles(kernel);
    kernel->scratch_size = lw_run_scratch_size(kernel);
    return LW_OK;
}

static lw_status pack_and_build(lw_cpu_kernel *kernel)
{
    lw_stage packed;
    LW_TRY(lw_pack_narrow_steps(kernel->loops, kernel->stage, &packed));
    lw_status status = build(kernel, &packed);
    free((void *)packed.steps);
    return status;
}

lw_status lw_kernel_create(const lw_loops *loops, const lw_stage *stage, lw_cpu_kernel **kernel)
{
    lw_cpu_kernel *made = calloc(1, sizeof *made);
    if (!made)
        return lw_out_of_memory();
    made->stage = stage;
    made->loops = loops;
    lw_status status = pack_and_build(made);
    if (status == LW_OK)
        *kernel = made;
    else
        lw_kernel_free(made);
    return status;
}

void lw_kernel_free(lw_cpu_kernel *kernel)
{
    if (!kernel)
        return;
    lw_routine_free(&kernel->recomputing);
    lw_routine_free(&kernel->keeping);
    free(kernel);
}
