#include "cpu/product/finish.h"
#include "cpu/arena.h"
#include "cpu/run.h"
#include <string.h>

lw_status lw_finish_init(lw_finish *finish, const lw_loops *loops, const lw_stage *product)
{
    finish->map = *product;
    finish->map.kind = LW_STAGE_MAP;
    finish->map.operand_count -= 2;
    finish->map.operands = finish->operands;
    memcpy(finish->operands, product->operands, (size_t)finish->map.operand_count * sizeof *finish->operands);
    finish->operands[0].role = LW_ROLE_INPUT;
    return lw_kernel_create(loops, &finish->map, &finish->kernel);
}

void lw_finish_destroy(lw_finish *finish) { lw_kernel_free(finish->kernel); }

static lw_plan_operand *take_operands(const lw_finish *finish, lw_arena *arena)
{
    return lw_arena_take(arena, (size_t)finish->map.operand_count * sizeof(lw_plan_operand));
}

size_t lw_finish_scratch_size(const lw_finish *finish)
{
    lw_arena arena = {0};
    take_operands(finish, &arena);
    lw_arena_take(&arena, finish->kernel->scratch_size);
    return arena.used;
}

/* A part of the plan that is a range of each kept axis. */
typedef struct box {
    int64_t first[LW_MAX_RANK], shape[LW_MAX_RANK];
    int64_t sum_strides[LW_MAX_RANK];
} box;

/* Sets `axes` of the box to as many as possible of `count` positions from `first`, and returns how many. */
static int64_t fit_box(box *b, const lw_plan *plan, unsigned axes, int64_t first, int64_t count,
                       int64_t sum_stride)
{
    int64_t taken = 1;
    bool may_grow = true;
    for (int axis = plan->kept_rank - 1; axis >= 0; axis--) {
        if (!(axes >> axis & 1))
            continue;
        int64_t extent = plan->shape[axis];
        b->first[axis] = first < extent ? first : first % extent;
        first = first < extent ? 0 : first / extent;
        b->shape[axis] = may_grow ? lw_least(extent - b->first[axis], count / taken) : 1;
        b->sum_strides[axis] = taken * sum_stride;
        taken *= b->shape[axis];
        may_grow &= b->shape[axis] == extent;
    }
    return taken;
}

static void finish_box(const lw_finish *finish, const lw_plan *plan, const box *b, char *sums, void *scratch)
{
    lw_arena arena = {scratch, 0, SIZE_MAX};
    lw_plan part = {
        plan->kept_rank, plan->kept_rank, {0}, finish->map.operand_count, take_operands(finish, &arena)};
    memcpy(part.shape, b->shape, sizeof part.shape);
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the scratch has room for them */
    part.operands[0] = (lw_plan_operand){.data = sums, .memory = LW_MEMORY_HOST};
    memcpy(part.operands[0].strides, b->sum_strides, sizeof b->sum_strides);
    for (int i = 1; i < part.operand_count; i++) {
        const lw_stage_operand *kind = &finish->operands[i];
        int64_t unit = kind->role == LW_ROLE_INDEX ? 1 : (int64_t)lw_size_of(kind->type);
        part.operands[i] = plan->operands[i];
        for (int axis = 0; axis < part.rank; axis++)
            part.operands[i].offset += b->first[axis] * plan->operands[i].strides[axis] * unit;
    }
    lw_plan_simplify(&part, &finish->map);
    /* With its scratch and one thread, a map cannot fail. */
    (void)lw_run_kernel(&(lw_runner){.threads = 1}, finish->kernel, &part, lw_arena_take(&arena, 0));
}

void lw_finish_patch(const lw_finish *finish, const lw_blocking *blocking, const lw_plan *plan,
                     const lw_patch *patch, char *sums, void *scratch)
{
    box b = {{0}, {0}, {0}};
    fit_box(&b, plan, blocking->batch_axes, patch->batch, 1, 0);
    for (int64_t row = 0, rows; row < patch->rows; row += rows) {
        rows =
            fit_box(&b, plan, blocking->row_axes, patch->first_row + row, patch->rows - row, patch->columns);
        for (int64_t column = 0, columns; column < patch->columns; column += columns) {
            columns = fit_box(&b, plan, blocking->column_axes, patch->first_column + column,
                              patch->columns - column, 1);
            int64_t first = row * patch->columns + column;
            finish_box(finish, plan, &b, sums + first * blocking->column_factor.type->sum_size, scratch);
        }
    }
}
