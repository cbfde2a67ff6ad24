#include "cpu/ports.h"

static const lw_slot *slot_at(const lw_cpu_walk *walk, int slot)
{
    return LW_ITEMS(lw_slot, walk->routine->slots) + slot;
}

static bool is_constant(const lw_merged_axes *axes) { return axes->rank == 1 && axes->strides[0] == 0; }

/* A line of rows stays within a band, and so on the last of their axes. */
static bool is_constant_in_lines(const lw_cpu_walk *walk, const lw_slot *own, const lw_access *access)
{
    bool has_lines_of_rows = walk->across || own->level != LW_LEVEL_ELEMENT;
    return lw_last_stride(&access->inner) == 0 &&
           (access->inner.rank == 1 || (has_lines_of_rows && walk->band != walk->rows));
}

lw_repeat lw_port_repeat(const lw_cpu_walk *walk, int slot)
{
    const lw_slot *own = slot_at(walk, slot);
    bool repeats = false;
    if (own->kind == LW_SLOT_VIEW)
        repeats = slot_at(walk, own->source)->capacity == LW_FOR_ONE || (walk->by_line && !walk->across);
    else if (own->kind == LW_SLOT_OPERAND && walk->kernel->stage->operands[slot].role != LW_ROLE_OUTPUT)
        repeats =
            is_constant_in_lines(walk, own, &walk->operands[slot]) &&
            (walk->by_line || own->level != LW_LEVEL_ELEMENT || is_constant(&walk->operands[slot].outer));
    return repeats ? own->repeat : LW_REPEAT_TILE;
}

static bool is_direct(const lw_grid *grid, const lw_tile *part, const lw_lines *lines, ptrdiff_t size)
{
    return (part->width == 1 || grid->column_stride == size) &&
           (part->height == lines->count || grid->row_stride == part->width * size);
}

/* As much of the tile as an input's readers need. */
static lw_tile needed_part(const lw_worker *worker, const lw_port *port, const lw_lines *lines)
{
    lw_tile part = lines->tile;
    if (port->repeat != LW_REPEAT_TILE) {
        part.height = lines->count;
        part.width = port->repeat == LW_REPEAT_NONE ? 1 : lw_least(worker->walk->turn, lines->length);
    }
    return part;
}

/* Where all lines are the same, the buffer holds one. Returns the pitch. */
static ptrdiff_t fit_to_buffer(lw_tile *part, const lw_lines *lines, bool lines_differ, ptrdiff_t size)
{
    if (lines_differ || lines->count == 1)
        return part->width * size;
    part->height = 1;
    return 0;
}

/* The port of an operand's partner, if the list has it too. The lower of the two moves both. */
static lw_port *partner_in(const lw_worker *worker, int slot, lw_port_list list)
{
    int partner = worker->walk->operands[slot].partner;
    for (const int32_t *other = list.first; partner >= 0 && other < list.end; other++)
        if (*other == partner)
            return &worker->ports[partner];
    return NULL;
}

static void open_input(const lw_worker *worker, int slot, lw_port_list list, const lw_lines *lines)
{
    const lw_access *access = &worker->walk->operands[slot];
    lw_port *port = &worker->ports[slot];
    lw_tile part = needed_part(worker, port, lines);
    ptrdiff_t step = port->repeat == LW_REPEAT_TILE ? access->size : 0;
    lw_grid grid;
    if (lw_tile_grid(access, &part, &grid) && is_direct(&grid, &part, lines, access->size)) {
        port->cursor = (lw_cursor){grid.first, grid.row_stride, step};
        return;
    }
    lw_series outer = lw_outer_series(access, &part, 0);
    ptrdiff_t pitch =
        fit_to_buffer(&part, lines, outer.stride != 0 || outer.count < part.height, access->size);
    port->cursor = (lw_cursor){port->buffer, pitch, step};
    lw_port *partner = partner_in(worker, slot, list);
    if (partner && access->is_upper)
        return;
    bool is_held = lw_holds_tile(&port->held, access, &part);
    if (partner)
        is_held &= lw_holds_tile(&partner->held, access, &part);
    if (!is_held)
        lw_gather(worker->walk->kernel->loops, access, &part, port->buffer, partner ? partner->buffer : NULL);
}

static void open_view(const lw_worker *worker, lw_port *port, const lw_slot *view, const lw_lines *lines)
{
    const lw_cpu_walk *walk = worker->walk;
    lw_grid grid = {worker->slots[view->source], 0, 0};
    if (slot_at(walk, view->source)->capacity != LW_FOR_ONE) {
        const lw_cursor *rows = &worker->leader->ports[view->source].cursor;
        grid = walk->across ? (lw_grid){rows->first, 0, rows->step} : (lw_grid){rows->first, rows->step, 0};
    }
    lw_tile part = needed_part(worker, port, lines);
    ptrdiff_t step = port->repeat == LW_REPEAT_TILE ? view->size : 0;
    if (is_direct(&grid, &part, lines, view->size)) {
        port->cursor = (lw_cursor){grid.first, grid.row_stride, step};
        return;
    }
    port->cursor =
        (lw_cursor){port->buffer, fit_to_buffer(&part, lines, grid.row_stride != 0, view->size), step};
    if (port->held.height < part.height || port->held.width != part.width)
        lw_copy_grid(walk->kernel->loops, view->size, part.height, part.width, &grid,
                     &(lw_grid){port->buffer, part.width * view->size, view->size});
    port->held = (lw_held){.height = part.height, .width = part.width};
}

static void open_output(lw_port *port, const lw_access *access, const lw_lines *lines, bool may_stream)
{
    lw_grid grid;
    port->cursor = (lw_cursor){port->buffer, lines->tile.width * access->size, access->size};
    port->streamed_to.first = NULL;
    if (access->buffered || (access->streams && !may_stream) || !lw_tile_grid(access, &lines->tile, &grid) ||
        !is_direct(&grid, &lines->tile, lines, access->size))
        return;
    lw_cursor in_memory = {grid.first, grid.row_stride, access->size};
    port->cursor = access->streams ? (lw_cursor){port->buffer, 0, 0} : in_memory;
    if (access->streams)
        port->streamed_to = in_memory;
}

/* Values are packed at their own size, since one pass may cut a row into other tiles than the next. */
static lw_cursor kept_cursor(const lw_worker *worker, int slot, const lw_tile *tile)
{
    ptrdiff_t size = slot_at(worker->walk, slot)->size;
    char *kept = worker->leader->ports[slot].buffer;
    if (worker->walk->across)
        return (lw_cursor){kept + tile->outer * tile->width * size, (1 + tile->skip) * tile->width * size,
                           size};
    return (lw_cursor){kept + tile->inner * size, worker->walk->length * size, size};
}

void lw_port_open(lw_worker *worker, int slot, lw_port_list list, const lw_lines *lines, bool may_stream)
{
    const lw_cpu_walk *walk = worker->walk;
    const lw_slot *own = slot_at(walk, slot);
    lw_port *port = &worker->ports[slot];
    if (own->kind == LW_SLOT_OWN)
        port->cursor = (lw_cursor){port->buffer, lines->tile.width * own->size, own->size};
    else if (own->kind == LW_SLOT_KEPT)
        port->cursor = kept_cursor(worker, slot, &lines->tile);
    else if (own->kind == LW_SLOT_VIEW)
        open_view(worker, port, own, lines);
    else if (walk->kernel->stage->operands[slot].role == LW_ROLE_OUTPUT)
        open_output(port, &walk->operands[slot], lines, may_stream);
    else
        open_input(worker, slot, list, lines);
}

/* Whether it is an output that waits in its buffer. */
static bool is_pending(const lw_worker *worker, int slot)
{
    const lw_port *port = &worker->ports[slot];
    return lw_is_output_slot(worker->walk, slot) && port->cursor.first == port->buffer &&
           !port->streamed_to.first;
}

void lw_ports_close(lw_worker *worker, lw_port_list list, const lw_tile *tile)
{
    const lw_cpu_walk *walk = worker->walk;
    for (const int32_t *slot = list.first; slot < list.end; slot++) {
        if (!is_pending(worker, *slot))
            continue;
        const lw_access *access = &walk->operands[*slot];
        const lw_port *partner = partner_in(worker, *slot, list);
        char *beside = partner && is_pending(worker, access->partner) ? partner->buffer : NULL;
        if (!beside || !access->is_upper)
            lw_scatter(walk->kernel->loops, access, tile, worker->ports[*slot].buffer, beside);
    }
}
