#include "opencl/staging/depot.h"
#include "opencl/staging.h"
#include "opencl/submission.h"
#include <stdlib.h>

enum {
    SMALLEST_BLOCK = 4096,
    MOST_SPARE_BYTES = 64 << 20,
    /* Where the device's memory is the host's, a call should not hold its arrays twice. */
    MOST_SHARED_BYTES = 16 << 20
};

static void release_block(lw_cl_block *block)
{
    if (block->buffer && !lw_cl_forked())
        lw_cl.ReleaseMemObject(block->buffer);
    *block = (lw_cl_block){0};
}

static void free_depot(lw_cl_depot *depot)
{
    if (!depot)
        return;
    lw_cl_bus_close(depot->bus);
    for (int i = 0; i < LW_CL_SPARE_BLOCKS; i++)
        release_block(&depot->spares[i]);
    free(depot);
}

void lw_cl_free_depots(lw_cl_device *device)
{
    for (int i = 0; i < LW_CL_SPARE_DEPOTS; i++)
        free_depot(atomic_exchange(&device->spare_depots[i], NULL));
}

lw_status lw_cl_enter_depot(const lw_cl_run_state *run, lw_cl_depot **depot)
{
    lw_cl_device *device = run->device;
    lw_cl_depot **own = lw_cl_depot_of(run->submission);
    *depot = *own;
    if (*own)
        return LW_OK;
    for (int i = 0; i < LW_CL_SPARE_DEPOTS && !*own; i++)
        *own = atomic_exchange(&device->spare_depots[i], NULL);
    if (!*own && !(*own = calloc(1, sizeof **own)))
        return lw_out_of_memory();
    *depot = *own;
    (*own)->device = device;
    if (device->tuning.host_route != LW_CL_PINNED)
        return LW_OK;
    if (!(*own)->bus)
        LW_TRY(lw_cl_bus_open(device, &(*own)->bus));
    return lw_cl_catch_up(&device->base, run->submission);
}

/* After a failure, commands that use the depot may still be in the queues. */
void lw_cl_end_staging(lw_cl_device *device, lw_submission *submission, lw_status status)
{
    lw_cl_depot *depot = *lw_cl_depot_of(submission);
    if (!depot)
        return;
    *lw_cl_depot_of(submission) = NULL;
    while (depot->replicas)
        lw_cl_drop_replica(depot, &depot->replicas);
    for (int i = 0; i < LW_CL_SPARE_DEPOTS && depot && status == LW_OK; i++)
        depot = atomic_exchange(&device->spare_depots[i], depot);
    free_depot(depot);
}

bool lw_cl_has_replicas(const lw_cl_run_state *run)
{
    const lw_cl_depot *depot = *lw_cl_depot_of(run->submission);
    return depot && depot->replicas;
}

/* ---- Blocks ---- */

static size_t spare_limit(const lw_cl_depot *depot)
{
    return depot->bus ? MOST_SPARE_BYTES : MOST_SHARED_BYTES;
}

/* Half of a device's own memory is left to the application. */
static bool has_room(const lw_cl_depot *depot, size_t bytes)
{
    return bytes <= depot->device->base.max_allocation &&
           depot->bytes_taken + bytes <=
               (depot->bus ? depot->device->limits.global_memory / 2 : MOST_SHARED_BYTES);
}

/* Small blocks come in powers of two, so that later calls can use them. */
static size_t block_size(const lw_cl_depot *depot, size_t bytes)
{
    size_t rounded = (size_t)lw_most(SMALLEST_BLOCK, (int64_t)1 << lw_ceil_log2(bytes));
    return rounded <= spare_limit(depot) && rounded <= depot->device->base.max_allocation ? rounded : bytes;
}

static lw_cl_block take_spare(lw_cl_depot *depot, size_t bytes)
{
    lw_cl_block *best = NULL, taken = {0};
    for (lw_cl_block *spare = depot->spares; spare < depot->spares + LW_CL_SPARE_BLOCKS; spare++)
        if (spare->size >= bytes && (!best || spare->size < best->size))
            best = spare;
    if (best) {
        taken = *best;
        *best = (lw_cl_block){0};
    }
    return taken;
}

static bool is_out_of_memory(cl_int code)
{
    return code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_RESOURCES;
}

/* A driver may put off allocating until a buffer is first used, when it would be too late to do without. */
static lw_status create_block(lw_cl_depot *depot, size_t size, bool is_optional, lw_cl_block *block)
{
    cl_int code;
    const char *call = "clCreateBuffer";
    block->buffer = lw_cl.CreateBuffer(depot->device->context, CL_MEM_READ_WRITE, size, NULL, &code);
    block->size = size;
    if (code == CL_SUCCESS && is_optional && depot->bus) {
        call = "clEnqueueWriteBuffer";
        code = lw_cl_bus_touch(depot->bus, block->buffer);
    }
    if (code != CL_SUCCESS)
        release_block(block);
    return is_optional && is_out_of_memory(code) ? LW_OK : lw_cl_check(call, code);
}

lw_status lw_cl_take_block(lw_cl_depot *depot, size_t bytes, bool is_optional, lw_cl_block *block)
{
    *block = (lw_cl_block){0};
    if (is_optional && !has_room(depot, bytes))
        return LW_OK;
    *block = take_spare(depot, bytes);
    if (!block->buffer)
        LW_TRY(create_block(depot, block_size(depot, bytes), is_optional, block));
    depot->bytes_taken += block->size;
    return LW_OK;
}

/* The spares are kept newest first, and those past the limit go. */
void lw_cl_return_block(lw_cl_depot *depot, lw_cl_block *block)
{
    lw_cl_block moving = *block;
    *block = (lw_cl_block){0};
    depot->bytes_taken -= moving.size;
    size_t kept = 0;
    for (int i = 0; i < LW_CL_SPARE_BLOCKS && moving.buffer && moving.size <= spare_limit(depot); i++) {
        lw_cl_block older = depot->spares[i];
        depot->spares[i] = moving;
        moving = older;
    }
    release_block(&moving);
    for (lw_cl_block *spare = depot->spares; spare < depot->spares + LW_CL_SPARE_BLOCKS; spare++) {
        if (kept + spare->size > spare_limit(depot))
            release_block(spare);
        kept += spare->size;
    }
}

void lw_cl_drop_replica(lw_cl_depot *depot, lw_cl_replica **link)
{
    lw_cl_replica *replica = *link;
    *link = replica->next;
    lw_cl_return_block(depot, &replica->block);
    free(replica);
}

/* ---- Trips ---- */

lw_status lw_cl_travel(lw_cl_depot *depot, const lw_cl_run_state *run, const lw_cl_trip *trip)
{
    return depot->bus ? lw_cl_bus_travel(depot->bus, run, trip) : lw_cl_travel_by_mapping(run, trip);
}

lw_status lw_cl_await_trips(lw_cl_depot *depot, const lw_cl_run_state *run)
{
    if (depot->bus)
        LW_TRY(lw_cl_bus_drain(depot->bus, run));
    return lw_cl_wait(run->device, run->submission);
}
