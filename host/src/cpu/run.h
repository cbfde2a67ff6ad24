/* Runs a kernel over a plan, on as many threads as the work is worth. */
#pragma once
#include "cpu/kernel.h"

typedef struct lw_runner {
    int threads;
    lw_parallel_for *parallel_for;
    void *scheduler;
    struct lw_run_memory *_Atomic spare; /* the memory of the last run, for the next; free() it */
} lw_runner;

/* At least `size` bytes, aligned to a cache line, or null. Once returned they serve the next run, unless they
 * are very many. */
void *lw_borrow_memory(lw_runner *runner, size_t size);
void lw_return_memory(lw_runner *runner, void *memory);

/* What lw_kernel_create records as that. */
size_t lw_run_scratch_size(const lw_cpu_kernel *kernel);

/* `scratch` is null, or has the kernel's scratch_size. */
lw_status lw_run_kernel(lw_runner *runner, const lw_cpu_kernel *kernel, const lw_plan *plan, void *scratch);
