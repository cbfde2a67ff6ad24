#include "opencl/staging/bus.h"
#include "opencl/staging/packing.h"
#include "opencl/submission.h"
#include <stdlib.h>

/* A slot takes several times as long to fill as a command takes to enqueue. */
enum { SLOTS = 8, SLOT_BYTES = 1 << 20 };

typedef struct pinned_slot {
    char *pinned;
    cl_event moved;      /* null while the slot is free */
    lw_cl_parcel parcel; /* what is in it */
} pinned_slot;

/* The slots of one direction, used in turn. */
typedef struct ring {
    cl_command_queue queue;
    bool is_upward;
    pinned_slot slots[SLOTS];
    unsigned next;
} ring;

struct lw_cl_bus {
    cl_mem pinned;
    char *mapped;
    size_t slot_bytes;
    ring up, down;
    cl_event last_kernel, kernel_before; /* the ends of the last two trips' launches, or null */
    /* The last trip's outputs. They are fetched after the next launch, so that the host packs meanwhile. */
    lw_cl_parcel waiting[LW_MAX_OPERANDS];
    int waiting_count;
};

static void forget(cl_event *event)
{
    if (*event)
        lw_cl.ReleaseEvent(*event);
    *event = NULL;
}

/* A buffer that the driver allocates in host memory, and that stays mapped, is how OpenCL pins pages. */
lw_status lw_cl_bus_open(const lw_cl_device *device, lw_cl_bus **bus)
{
    lw_cl_bus *self = *bus = calloc(1, sizeof *self);
    if (!self)
        return lw_out_of_memory();
    cl_int code;
    self->up.is_upward = true;
    self->up.queue = lw_cl.CreateCommandQueue(device->context, device->id, 0, &code);
    LW_TRY(lw_cl_check("clCreateCommandQueue", code));
    self->down.queue = lw_cl.CreateCommandQueue(device->context, device->id, 0, &code);
    LW_TRY(lw_cl_check("clCreateCommandQueue", code));

    self->slot_bytes = (size_t)lw_least(SLOT_BYTES, (int64_t)device->base.max_allocation / 2 / SLOTS & -8);
    size_t bytes = 2 * self->slot_bytes * SLOTS;
    self->pinned =
        lw_cl.CreateBuffer(device->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &code);
    LW_TRY(lw_cl_check("clCreateBuffer", code));
    self->mapped = lw_cl.EnqueueMapBuffer(self->up.queue, self->pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                          0, bytes, 0, NULL, NULL, &code);
    LW_TRY(lw_cl_check("clEnqueueMapBuffer", code));
    for (size_t i = 0; i < SLOTS; i++) {
        self->up.slots[i].pinned = self->mapped + i * self->slot_bytes;
        self->down.slots[i].pinned = self->mapped + (SLOTS + i) * self->slot_bytes;
    }
    return LW_OK;
}

static void close_ring(ring *slots)
{
    if (!slots->queue)
        return;
    lw_cl.Finish(slots->queue);
    for (int i = 0; i < SLOTS; i++)
        forget(&slots->slots[i].moved);
    lw_cl.ReleaseCommandQueue(slots->queue);
}

void lw_cl_bus_close(lw_cl_bus *bus)
{
    if (bus && !lw_cl_forked()) {
        close_ring(&bus->down);
        if (bus->mapped)
            lw_cl.EnqueueUnmapMemObject(bus->up.queue, bus->pinned, bus->mapped, 0, NULL, NULL);
        close_ring(&bus->up);
        if (bus->pinned)
            lw_cl.ReleaseMemObject(bus->pinned);
        forget(&bus->last_kernel);
        forget(&bus->kernel_before);
    }
    free(bus);
}

static lw_status vacate(lw_cl_device *device, const ring *slots, pinned_slot *oldest)
{
    if (!oldest->moved)
        return LW_OK;
    LW_TRY(lw_cl_wait_for(device, oldest->moved));
    forget(&oldest->moved);
    if (!slots->is_upward)
        lw_unpack(&oldest->parcel.view, oldest->parcel.first, oldest->parcel.count, oldest->pinned);
    return LW_OK;
}

/* Without the flush a command need not start, and another queue that waits for it may hang. */
static lw_status move_slot(const ring *slots, pinned_slot *free_slot, cl_event after)
{
    const lw_cl_parcel *part = &free_slot->parcel;
    size_t offset = (size_t)part->spot.offset, bytes = (size_t)part->count * part->view.element_size;
    const cl_event *wait = after ? &after : NULL;
    if (slots->is_upward) {
        lw_pack(&part->view, part->first, part->count, free_slot->pinned);
        LW_TRY(LW_CL(EnqueueWriteBuffer, slots->queue, part->spot.buffer, CL_FALSE, offset, bytes,
                     free_slot->pinned, after != NULL, wait, &free_slot->moved));
    } else {
        LW_TRY(LW_CL(EnqueueReadBuffer, slots->queue, part->spot.buffer, CL_FALSE, offset, bytes,
                     free_slot->pinned, after != NULL, wait, &free_slot->moved));
    }
    return LW_CL(Flush, slots->queue);
}

/* `after` may be null. */
static lw_status move(const lw_cl_bus *bus, lw_cl_device *device, ring *slots, lw_cl_parcel left,
                      cl_event after)
{
    while (left.count > 0) {
        pinned_slot *oldest = &slots->slots[slots->next++ % SLOTS];
        LW_TRY(vacate(device, slots, oldest));
        int64_t count = lw_least(left.count, (int64_t)(bus->slot_bytes / left.view.element_size));
        oldest->parcel = left;
        oldest->parcel.count = count;
        LW_TRY(move_slot(slots, oldest, after));
        left.first += count;
        left.count -= count;
        left.spot.offset += count * (int64_t)left.view.element_size;
    }
    return LW_OK;
}

static lw_status fetch_waiting(lw_cl_bus *bus, lw_cl_device *device, cl_event after)
{
    for (int i = 0; i < bus->waiting_count; i++)
        LW_TRY(move(bus, device, &bus->down, bus->waiting[i], after));
    bus->waiting_count = 0;
    return LW_OK;
}

/* The ring's latest transfer, or null if all are over. */
static cl_event latest(const ring *slots) { return slots->slots[(slots->next - 1) % SLOTS].moved; }

static lw_status launch(lw_cl_bus *bus, const lw_cl_run_state *run, const lw_cl_trip *trip)
{
    lw_cl_follow(run->submission, latest(&bus->up));
    lw_cl_follow(run->submission, latest(&bus->down));
    LW_TRY(trip->launch(trip->context));
    forget(&bus->kernel_before);
    bus->kernel_before = bus->last_kernel;
    bus->last_kernel = NULL;
    return lw_cl_mark(run->device, run->submission, &bus->last_kernel);
}

lw_status lw_cl_bus_travel(lw_cl_bus *bus, const lw_cl_run_state *run, const lw_cl_trip *trip)
{
    for (int i = 0; i < trip->input_count; i++)
        LW_TRY(move(bus, run->device, &bus->up, trip->inputs[i], bus->kernel_before));
    if (trip->launch)
        LW_TRY(launch(bus, run, trip));
    LW_TRY(fetch_waiting(bus, run->device, trip->launch ? bus->kernel_before : bus->last_kernel));
    for (; bus->waiting_count < trip->output_count; bus->waiting_count++)
        bus->waiting[bus->waiting_count] = trip->outputs[bus->waiting_count];
    return LW_OK;
}

lw_status lw_cl_bus_drain(lw_cl_bus *bus, const lw_cl_run_state *run)
{
    LW_TRY(fetch_waiting(bus, run->device, bus->last_kernel));
    cl_event last = latest(&bus->down) ? latest(&bus->down) : latest(&bus->up);
    if (last && !bus->last_kernel)
        LW_TRY(lw_cl_count_as_last(run->device, run->submission, last));
    for (unsigned i = 0; i < SLOTS; i++) {
        LW_TRY(vacate(run->device, &bus->up, &bus->up.slots[(bus->up.next + i) % SLOTS]));
        LW_TRY(vacate(run->device, &bus->down, &bus->down.slots[(bus->down.next + i) % SLOTS]));
    }
    forget(&bus->last_kernel);
    forget(&bus->kernel_before);
    return LW_OK;
}

cl_int lw_cl_bus_touch(const lw_cl_bus *bus, cl_mem buffer)
{
    return lw_cl.EnqueueWriteBuffer(bus->up.queue, buffer, CL_TRUE, 0, 1, bus->mapped, 0, NULL, NULL);
}
