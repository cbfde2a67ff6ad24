/* A depot: the bus and the device memory that one call stages with. A device keeps a few between calls, since
 * allocating and pinning cost more than most transfers. */
#pragma once
#include "opencl/staging/bus.h"

typedef struct lw_cl_block {
    cl_mem buffer;
    size_t size;
} lw_cl_block;

/* Host elements that stay on the device, packed, because the call needs them again. */
typedef struct lw_cl_replica {
    struct lw_cl_replica *next;
    lw_host_view footprint;
    lw_cl_block block;
    int64_t filled; /* how many of its first elements are there */
} lw_cl_replica;

static inline lw_cl_parcel lw_cl_replica_parcel(const lw_cl_replica *replica, int64_t first, int64_t end)
{
    lw_cl_spot spot = {replica->block.buffer, first * (int64_t)replica->footprint.element_size};
    return (lw_cl_parcel){replica->footprint, first, end - first, spot};
}

enum { LW_CL_SPARE_BLOCKS = 16 };

typedef struct lw_cl_depot {
    lw_cl_device *device;
    lw_cl_bus *bus;          /* null where buffers are mapped instead */
    lw_cl_replica *replicas; /* the host's arrays are up to date too, whenever a stage is over */
    size_t bytes_taken;
    lw_cl_block spares[LW_CL_SPARE_BLOCKS];
} lw_cl_depot;

/* The call's own. From here on its host arrays may be read. */
lw_status lw_cl_enter_depot(const lw_cl_run_state *run, lw_cl_depot **depot);

bool lw_cl_has_replicas(const lw_cl_run_state *run);

/* A block that `is_optional` has no buffer if there is no room for it. */
lw_status lw_cl_take_block(lw_cl_depot *depot, size_t bytes, bool is_optional, lw_cl_block *block);

/* Once no command uses it, or the call has failed. An empty one is left alone. */
void lw_cl_return_block(lw_cl_depot *depot, lw_cl_block *block);

/* Takes the replica that *link points to out of the list. */
void lw_cl_drop_replica(lw_cl_depot *depot, lw_cl_replica **link);

/* As lw_cl_bus_travel, with or without a bus. */
lw_status lw_cl_travel(lw_cl_depot *depot, const lw_cl_run_state *run, const lw_cl_trip *trip);

/* Blocks until all trips are over. */
lw_status lw_cl_await_trips(lw_cl_depot *depot, const lw_cl_run_state *run);
