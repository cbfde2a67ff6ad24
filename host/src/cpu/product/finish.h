/* The steps after a product's sum, which are a map over one patch while that is still in the cache. */
#pragma once
#include "cpu/kernel.h"
#include "cpu/product/patch.h"

typedef struct lw_finish {
    lw_stage map; /* the product's stage without its factors, and with the sums as an input */
    lw_stage_operand operands[LW_MAX_OPERANDS];
    lw_cpu_kernel *kernel;
} lw_finish;

lw_status lw_finish_init(lw_finish *finish, const lw_loops *loops, const lw_stage *product);
void lw_finish_destroy(lw_finish *finish);

size_t lw_finish_scratch_size(const lw_finish *finish);

/* `sums` has no gaps. */
void lw_finish_patch(const lw_finish *finish, const lw_blocking *blocking, const lw_plan *plan,
                     const lw_patch *patch, char *sums, void *scratch);
