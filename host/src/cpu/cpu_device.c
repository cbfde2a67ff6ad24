#include "cpu/cpu_device.h"
#include "base/error.h"
#include "cpu/product/runner.h"
#include "cpu/rows/bands.h"
#include "cpu/run.h"
#include "cpu/threads.h"
#include "cpu/transform/runner.h"
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 1024, LARGEST_AFFINITY_MASK = 8192 };

typedef struct cpu_device {
    lw_device base;
    const lw_isa *isa;
    lw_runner runner;
    lw_threads pool;
    lw_shelf transform_plans;
    char name[32];
} cpu_device;

static void destroy(lw_device *device)
{
    cpu_device *cpu = (cpu_device *)device;
    lw_threads_destroy(&cpu->pool);
    lw_shelf_clear(&cpu->transform_plans);
    free(cpu->runner.spare);
    free(cpu);
}

static lw_status compile(lw_device *device, const lw_stage *stage, void **kernel)
{
    lw_cpu_kernel *made;
    LW_TRY(lw_kernel_create(((cpu_device *)device)->isa->loops, stage, &made));
    *kernel = made;
    return LW_OK;
}

static void release(lw_device *device, void *kernel)
{
    (void)device;
    lw_kernel_free(kernel);
}

static lw_status run(lw_device *device, void *kernel, const lw_plan *plan, lw_submission *submission)
{
    return lw_run_kernel(&((cpu_device *)device)->runner, kernel, plan, submission->scratch);
}

static size_t scratch_size(const void *kernel, int64_t row_length, int64_t indexed_extent)
{
    (void)row_length, (void)indexed_extent;
    return ((const lw_cpu_kernel *)kernel)->scratch_size;
}

static const lw_stage_runner executor = {compile, release, run, scratch_size, NULL};

static const lw_backend backend = {.runners = {[LW_STAGE_MAP] = &executor,
                                               [LW_STAGE_REDUCE] = &executor,
                                               [LW_STAGE_PRODUCT] = &lw_cpu_products,
                                               [LW_STAGE_SCAN] = &lw_cpu_scans,
                                               [LW_STAGE_SORT] = &lw_cpu_sorts,
                                               [LW_STAGE_SCATTER] = &lw_cpu_scatters,
                                               [LW_STAGE_TRANSFORM] = &lw_cpu_transforms},
                                   .destroy = destroy};

static int usable_cores(void)
{
    cpu_set_t mask[LARGEST_AFFINITY_MASK / CPU_SETSIZE];
    return sched_getaffinity(0, sizeof mask, mask) == 0 ? CPU_COUNT_S(sizeof mask, mask) : 1;
}

lw_status lw_cpu_open(const char *selector, const lw_device_options *options, lw_device **device)
{
    const char *rest = selector + strlen("cpu");
    if (*rest != '\0' && *rest != ':')
        return lw_fail(LW_ERR_DEVICE, "unknown device \"%.40s\"; did you mean \"cpu\"?", selector);
    if (options->threads < 0)
        return lw_fail(LW_ERR_ARGUMENT, "threads is %d; give a count, or 0 for all cores", options->threads);
    const lw_isa *isa;
    LW_TRY(lw_isa_select(*rest ? rest + 1 : NULL, &isa));
    cpu_device *cpu = calloc(1, sizeof *cpu);
    if (!cpu)
        return lw_out_of_memory();

    int threads = options->threads > 0 ? options->threads : usable_cores();
    cpu->isa = isa;
    cpu->runner.threads = threads < MOST_THREADS ? threads : MOST_THREADS;
    cpu->runner.parallel_for = options->parallel_for ? options->parallel_for : lw_threads_run;
    cpu->runner.scheduler = options->parallel_for ? options->scheduler : &cpu->pool;
    (void)snprintf(cpu->name, sizeof cpu->name, "CPU (%s)", isa->name);
    cpu->base.backend = &backend;
    cpu->base.is_real_time = options->threads == 1;
    cpu->base.max_allocation = PTRDIFF_MAX;
    cpu->base.info = (lw_device_info){.size = sizeof(lw_device_info),
                                      .memory = LW_MEMORY_HOST,
                                      .selector = isa->selector,
                                      .name = cpu->name,
                                      .driver = "lanewise",
                                      .types = (1U << LW_TYPE_LIMIT) - (1U << LW_BOOL),
                                      .threads = cpu->runner.threads};
    *device = &cpu->base;
    return LW_OK;
}

const lw_isa *lw_cpu_isa(const lw_device *device)
{
    return device->backend == &backend ? ((const cpu_device *)device)->isa : NULL;
}

lw_runner *lw_cpu_runner(lw_device *device) { return &((cpu_device *)device)->runner; }

lw_shelf *lw_cpu_transform_plans(lw_device *device) { return &((cpu_device *)device)->transform_plans; }
