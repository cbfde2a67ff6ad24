#include "cpu/worker.h"
#include "cpu/gather.h"
#include "cpu/ports.h"
#include "tree.h"

/* A line of fewer bytes is not worth a first turn that only aligns the others. */
enum { ALIGNED_LINE_BYTES = 4096 };

enum { TERMS_AT_ONCE = 16 * LW_TREE_BLOCK };

/* Takes the arrays whose length the routine alone decides, and returns how many bytes the buffers need. */
static size_t take_tables(lw_worker *worker, const lw_routine *routine, const size_t *buffer_bytes,
                          lw_arena *arena)
{
    worker->slots = lw_arena_take(arena, ((size_t)routine->slots.count + 1) * sizeof *worker->slots);
    worker->ports = lw_arena_take(arena, (size_t)routine->slots.count * sizeof *worker->ports);
    worker->commands = lw_arena_take(arena, (size_t)routine->drafts.count * sizeof *worker->commands);
    worker->tallies = lw_arena_take(arena, (size_t)routine->reductions.count * sizeof *worker->tallies);
    size_t bytes = 0;
    for (int capacity = 0; capacity < LW_CAPACITY_COUNT; capacity++)
        bytes += (size_t)routine->buffers[capacity] * buffer_bytes[capacity];
    return bytes;
}

void lw_worker_init(lw_worker *worker, const lw_cpu_walk *walk, lw_arena *arena)
{
    const lw_cpu_kernel *kernel = walk->kernel;
    worker->walk = walk;
    worker->leader = worker;
    worker->buffers = lw_arena_take(arena, take_tables(worker, walk->routine, walk->buffer_bytes, arena));
    lw_tally_limits limits = lw_walk_tally_limits(walk);
    lw_tally measured;
    for (int i = 0; i < kernel->reduction_count; i++)
        lw_tally_init(worker->tallies ? &worker->tallies[i] : &measured, kernel->loops,
                      kernel->reductions[i].kind, &limits, arena);
}

size_t lw_worker_size_limit(const lw_cpu_kernel *kernel)
{
    size_t buffer_bytes[LW_CAPACITY_COUNT];
    lw_size_buffers(kernel, kernel->turn, LW_WIDEST_GROUP, kernel->largest_tile, 0, buffer_bytes);
    size_t most = 0;
    for (int keeps = 0; keeps < 2; keeps++) {
        lw_arena arena = {0};
        size_t bytes = take_tables(&(lw_worker){0}, keeps ? &kernel->keeping : &kernel->recomputing,
                                   buffer_bytes, &arena);
        most = (size_t)lw_most((int64_t)most, (int64_t)(bytes + arena.used));
    }
    if (kernel->keeping.buffers[LW_FOR_ROWS] > 0)
        most += LW_KEPT_BYTES + (size_t)kernel->keeping.buffers[LW_FOR_ROWS] * LW_CACHE_LINE;
    /* Along rows, a tally's largest need is two partial results for each row of a group. */
    if (kernel->reduction_count > 0)
        most += LW_TALLY_BYTES + (size_t)kernel->reduction_count *
                                     (2 * LW_LARGEST_PARTIAL * LW_WIDEST_GROUP + 4 * LW_CACHE_LINE);
    return most;
}

static void prefetch(lw_worker *worker, int64_t work)
{
    for (int i = 0; i < worker->walk->prefetched_count; i++)
        lw_prefetch(&worker->fetches[i], work);
}

/* One list, on the tile that its ports are open on. */
typedef struct pass_through {
    lw_port_list ports;
    const lw_instruction *instructions, *end_instructions;
    const lw_port *streamed; /* the first of a linked list */
    bool prefetches;
    const lw_tile *tile;
    int64_t span_start; /* row-major in the tile */
} pass_through;

/* A buffer that holds one turn is the same for each, so its commands drop the higher bits of a position. */
static void wrap_turn_buffers(lw_worker *worker, const pass_through *list)
{
    for (const lw_instruction *next = list->instructions; next < list->end_instructions; next++)
        for (lw_command *command = worker->commands + next->script; next->machine && command->vector;
             command++)
            for (int k = 0; k < 2; k++)
                if (command->moves[k])
                    command->moves[k] =
                        (int16_t)(worker->ports[command->slot[k]].cursor.step ? -1 : worker->walk->turn - 1);
}

static inline char *in_turn(const lw_worker *worker, int slot, int64_t at)
{
    return at == 0 || slot < 0 ? worker->slots[slot]
                               : worker->slots[slot] + at * worker->ports[slot].cursor.step;
}

static bool is_scalar(const lw_worker *worker, int slot)
{
    return LW_ITEMS(lw_slot, worker->walk->routine->slots)[slot].capacity == LW_FOR_ONE ||
           worker->ports[slot].repeat == LW_REPEAT_NONE;
}

static void gather(const lw_worker *worker, const pass_through *list, const lw_instruction *call, int64_t at,
                   int64_t end)
{
    lw_lookup_job job = {.step = &call->gather,
                         .loops = worker->walk->kernel->loops,
                         .table = &worker->walk->operands[call->gather.id],
                         .sought = in_turn(worker, call->in[0], at),
                         .sought_size = call->sought_size,
                         .sought_step = is_scalar(worker, call->in[0]) ? 0 : call->sought_size,
                         .results = in_turn(worker, call->out[0], at)};
    if (call->reads_indices)
        job.indices = &worker->walk->operands[call->in[0]];
    lw_look_up(job, list->tile, list->span_start + at, end - at);
}

static inline void run_turn(lw_worker *worker, const pass_through *list, int64_t at, int64_t end)
{
    for (const lw_instruction *next = list->instructions; next < list->end_instructions; next++) {
        if (list->prefetches)
            prefetch(worker, next->cost * (end - at));
        if (next->machine)
            next->machine->run(worker->commands + next->script, worker->slots, (size_t)at, (size_t)end,
                               !worker->walk->works_in_place);
        else if (next->move)
            next->move((size_t)(end - at), in_turn(worker, next->in[0], at),
                       in_turn(worker, next->out[0], at));
        else if (!next->loop)
            gather(worker, list, next, at, end);
        else
            next->loop((size_t)(end - at), in_turn(worker, next->in[0], at), in_turn(worker, next->in[1], at),
                       in_turn(worker, next->in[2], at), in_turn(worker, next->out[0], at),
                       in_turn(worker, next->out[1], at));
    }
}

static inline void run_span(lw_worker *worker, pass_through *list, int64_t line, int64_t first,
                            int64_t length)
{
    list->span_start = line * list->tile->width + first;
    for (const int32_t *slot = list->ports.first; slot < list->ports.end; slot++)
        worker->slots[*slot] = lw_cursor_at(&worker->ports[*slot].cursor, line, first);
    for (int64_t at = 0, end; at < length; at = end) {
        end = lw_least(at + worker->walk->turn, length);
        run_turn(worker, list, at, end);
        for (const lw_port *port = list->streamed; port; port = port->next_streamed)
            lw_stream_bytes(worker->walk->kernel->loops, (size_t)((end - at) * port->streamed_to.step),
                            port->buffer, lw_cursor_at(&port->streamed_to, line, first + at));
    }
}

/* The elements before the output's first whole cache line. */
static int64_t distance_to_alignment(const lw_port *output, int64_t line, int64_t length)
{
    const lw_cursor *to = output->streamed_to.first ? &output->streamed_to : &output->cursor;
    if (length * to->step < ALIGNED_LINE_BYTES)
        return 0;
    return (int64_t)(-(uintptr_t)lw_cursor_at(to, line, 0) % LW_CACHE_LINE) >>
           __builtin_ctzll((uint64_t)to->step);
}

static void feed(lw_worker *worker, int pass, const lw_tile *tile)
{
    const lw_cpu_walk *walk = worker->walk;
    const lw_reduction *reductions = walk->routine->reductions.items;
    for (int i = 0; i < walk->kernel->reduction_count; i++) {
        if (reductions[i].pass != pass)
            continue;
        const lw_cursor *x = &worker->ports[reductions[i].fed].cursor;
        lw_tally *tally = &worker->tallies[i];
        if (walk->whole_rows)
            lw_tally_feed_rows(tally, (size_t)tile->width, x->first, x->pitch);
        else if (walk->by_lane && walk->length <= walk->tile_length)
            lw_tally_feed_columns(tally, tile->height, x->first, x->pitch);
        else if (walk->by_lane)
            lw_tally_feed_lane(tally, tile->height, x->first, x->pitch);
        else if (walk->across)
            lw_tally_feed(tally, tile->height, x->first, x->pitch);
        else
            lw_tally_feed(tally, tile->width, x->first, x->step);
    }
}

static void finish_tallies(lw_worker *worker, int pass)
{
    const lw_reduction *reductions = worker->walk->routine->reductions.items;
    for (int i = 0; i < worker->walk->kernel->reduction_count; i++)
        if (reductions[i].pass == pass)
            lw_tally_finish(&worker->tallies[i], worker->ports[reductions[i].result].cursor.first);
}

/* No buffer is scattered before every input has been read. */
static void run_list(lw_worker *worker, int index, const lw_tile *tile)
{
    const lw_cpu_walk *walk = worker->walk;
    const lw_list *list = &walk->routine->lists[index];
    if (list[0].first_port == list[1].first_port && list[0].first_instruction == list[1].first_instruction)
        return;
    const int32_t *ports = walk->routine->ports.items;
    const lw_instruction *code = walk->routine->instructions.items;
    bool has_code = list[0].first_instruction != list[1].first_instruction;
    pass_through through = {{ports + list[0].first_port, ports + list[1].first_port},
                            has_code ? code + list[0].first_instruction : NULL,
                            has_code ? code + list[1].first_instruction : NULL,
                            .prefetches = walk->prefetched_count > 0 && index > 0 && index % 2 == 0,
                            .tile = tile};
    lw_lines lines = {*tile, tile->height, tile->width};
    if (!walk->by_line)
        lines = (lw_lines){*tile, 1, tile->height * tile->width};
    const lw_port *output = NULL;
    for (const int32_t *slot = through.ports.first; slot < through.ports.end; slot++) {
        lw_port *port = &worker->ports[*slot];
        lw_port_open(worker, *slot, through.ports, &lines, walk->streams && !list->feeds);
        output = !output && lw_is_output_slot(walk, *slot) ? port : output;
        if (port->streamed_to.first) {
            port->next_streamed = through.streamed;
            through.streamed = port;
        }
    }
    if (index % 2)
        finish_tallies(worker, index / 2 - 1);
    if (lines.length > walk->turn)
        wrap_turn_buffers(worker, &through);
    for (int64_t line = 0; line < lines.count && (has_code || index == LW_UNIFORM_LIST); line++) {
        int64_t head = output ? distance_to_alignment(output, line, lines.length) : 0;
        for (int64_t at = 0, end = head ? head : lines.length; at < lines.length;
             at = end, end = lines.length)
            run_span(worker, &through, line, at, end - at);
    }
    if (list->feeds)
        feed(worker, index / 2 - 1, tile);
    if (output)
        lw_ports_close(worker, through.ports, tile);
}

static lw_reference bind(const lw_worker *worker, lw_reference reference)
{
    if (reference.form == LW_AS_ARRAY && worker->ports[reference.slot].repeat == LW_REPEAT_NONE)
        reference.form = LW_AS_SCALAR;
    return reference;
}

static void set_constant(const lw_slot *constant, void *y)
{
    if (constant->size == 8)
        *(uint64_t *)y = constant->bits;
    else
        *(uint32_t *)y = (uint32_t)constant->bits;
}

void lw_worker_begin(lw_worker *worker)
{
    const lw_cpu_walk *walk = worker->walk;
    const lw_slot *slots = walk->routine->slots.items;
    char *buffer = worker->buffers;
    *worker->slots++ = NULL;
    for (int i = 0; i < walk->routine->slots.count; i++) {
        lw_port *port = &worker->ports[i];
        worker->slots[i] = port->buffer = buffer;
        port->streamed_to.first = NULL;
        port->cursor.step = 0;
        port->held.height = 0;
        port->repeat = slots[i].kind >= LW_SLOT_OPERAND ? lw_port_repeat(walk, i) : LW_REPEAT_TILE;
        if (slots[i].kind == LW_SLOT_CONSTANT)
            set_constant(&slots[i], buffer);
        buffer += walk->buffer_bytes[slots[i].capacity];
    }
    lw_command *command = worker->commands;
    LW_EACH (const lw_draft, draft, walk->routine->drafts) {
        command->vector = NULL;
        if (draft->handlers)
            lw_set_command(command, draft->handlers, bind(worker, draft->x), bind(worker, draft->y));
        command++;
    }
    run_list(worker, LW_UNIFORM_LIST, &(lw_tile){0, 0, 1, 1, 0});
}

static lw_tile tile_at(const lw_worker *worker, int64_t position, int64_t count, int64_t skip)
{
    return worker->walk->across ? (lw_tile){position, worker->row, count, worker->rows, skip}
                                : (lw_tile){worker->row, position, worker->rows, count, 0};
}

static void aim_prefetches(lw_worker *worker, const lw_tile *tile, int64_t cost)
{
    const lw_cpu_walk *walk = worker->walk;
    for (int i = 0; i < walk->prefetched_count; i++)
        worker->fetches[i] = lw_fetch_of(walk->prefetched[i].access, tile, walk->prefetched[i].ahead,
                                         cost * tile->height * tile->width);
}

static void enter_rows(lw_worker *worker, int64_t row, int64_t rows)
{
    const lw_cpu_walk *walk = worker->walk;
    worker->row = row;
    worker->rows = rows;
    if (walk->prefetches_groups) {
        lw_tile whole = tile_at(worker, 0, walk->length, 0);
        aim_prefetches(worker, &whole, walk->cost_of_passes);
    }
}

void lw_worker_enter_group(lw_worker *worker, int64_t group)
{
    const lw_cpu_walk *walk = worker->walk;
    int64_t band = walk->band == walk->rows ? 0 : group / walk->groups_in_band;
    int64_t in_band = (group - band * walk->groups_in_band) * walk->group;
    enter_rows(worker, band * walk->band + in_band, lw_least(walk->group, walk->band - in_band));
}

void lw_worker_follow(lw_worker *worker, const lw_worker *leader)
{
    worker->leader = leader;
    enter_rows(worker, leader->row, leader->rows);
}

void lw_worker_run_row_steps(lw_worker *worker, int pass)
{
    run_list(worker, lw_row_list(pass), &(lw_tile){0, worker->row, 1, worker->rows, 0});
}

void lw_worker_start_tallies(lw_worker *worker, int pass, int64_t position)
{
    const lw_cpu_kernel *kernel = worker->walk->kernel;
    for (int i = 0; i < kernel->reduction_count; i++)
        if (kernel->reductions[i].pass == pass)
            lw_tally_start(&worker->tallies[i], (size_t)worker->rows, position);
}

static bool is_settled(const lw_worker *worker, int pass)
{
    const lw_cpu_kernel *kernel = worker->walk->kernel;
    if (!kernel->stops_early[pass])
        return false;
    for (int i = 0; i < kernel->reduction_count; i++)
        if (kernel->reductions[i].pass == pass && !lw_tally_is_settled(&worker->tallies[i]))
            return false;
    return true;
}

/* Every `step`-th position from `first`. */
static void sweep_tiles(lw_worker *worker, int pass, int64_t first, int64_t end, int64_t step)
{
    const lw_cpu_walk *walk = worker->walk;
    int64_t left = step == 1 ? end - first : lw_divide_up(end - first, step);
    for (int64_t at = first; left > 0 && (walk->by_lane || !is_settled(worker, pass));
         at += walk->tile_length * step) {
        lw_tile tile =
            tile_at(worker, at, lw_least(walk->tile_length, left), walk->tile_length > 1 ? step - 1 : 0);
        if (!walk->prefetches_groups)
            aim_prefetches(worker, &tile, walk->routine->lists[lw_element_list(pass)].cost);
        run_list(worker, lw_element_list(pass), &tile);
        left -= walk->tile_length;
    }
}

static void sweep_block_by_lane(lw_worker *worker, int pass, int64_t first, int64_t end)
{
    const lw_cpu_kernel *kernel = worker->walk->kernel;
    int64_t lanes = kernel->follows_tree ? lw_lanes_in_block(end - first) : 1;
    for (int64_t done = 0, lane = 0; done < lanes; done++, lane = lw_next_lane(lane, lanes)) {
        sweep_tiles(worker, pass, first + lane, end, lanes);
        for (int i = 0; i < kernel->reduction_count; i++)
            if (kernel->reductions[i].pass == pass)
                lw_tally_close_lane(&worker->tallies[i], lanes);
    }
}

/* The values of a uniform or a row slot for the group, or `otherwise` for all rows if the slot is -1. */
static lw_cursor row_numbers(const lw_worker *worker, int slot, const void *otherwise)
{
    if (slot < 0)
        return (lw_cursor){.first = (char *)otherwise};
    if (LW_ITEMS(lw_slot, worker->walk->routine->slots)[slot].capacity == LW_FOR_ONE)
        return (lw_cursor){.first = worker->slots[slot]};
    return worker->leader->ports[slot].cursor;
}

static void feed_terms(const lw_worker *worker, const lw_reduction *reduction, lw_tally *tally,
                       const lw_tile *tile)
{
    static const float narrow[] = {1, 0};
    static const double wide[] = {1, 0};
    bool is_wide = reduction->kind.size == 8;
    lw_cursor scale = row_numbers(worker, reduction->scale, is_wide ? (const void *)&wide[0] : &narrow[0]);
    lw_cursor shift = row_numbers(worker, reduction->shift, is_wide ? (const void *)&wide[1] : &narrow[1]);
    lw_tally *squares = reduction->term_fold == LW_BOTH_SUMS ? &worker->tallies[reduction->squares] : NULL;
    const lw_access *x = &worker->walk->operands[reduction->terms_of];
    lw_series rows = lw_outer_series(x, tile, 0);
    lw_tally_feed_terms(
        tally, squares, tile->width, x->data + (x->offset + rows.offset + tile->inner * x->size), rows.stride,
        reduction->term_fold, (lw_term_numbers){scale.first, shift.first, scale.step, shift.step});
}

/* A piece at a time, which the next reduction then finds in a near cache. */
static void sweep_terms(lw_worker *worker, int pass, int64_t first, int64_t end)
{
    const lw_cpu_kernel *kernel = worker->walk->kernel;
    const lw_reduction *reductions = worker->walk->routine->reductions.items;
    for (int64_t at = first; at < end; at += TERMS_AT_ONCE) {
        lw_tile tile = tile_at(worker, at, lw_least(TERMS_AT_ONCE, end - at), 0);
        for (int i = 0; i < kernel->reduction_count; i++)
            if (reductions[i].pass == pass && !reductions[i].is_fed_by_other)
                feed_terms(worker, &reductions[i], &worker->tallies[i], &tile);
    }
}

/* The row values are new, so no view holds them yet. */
static void forget_views(lw_worker *worker, int list)
{
    const lw_routine *routine = worker->walk->routine;
    const lw_slot *slots = routine->slots.items;
    for (int i = routine->lists[list].first_port; i < routine->lists[list + 1].first_port; i++) {
        int slot = LW_ITEMS(int32_t, routine->ports)[i];
        if (slots[slot].kind == LW_SLOT_VIEW && slots[slots[slot].source].capacity != LW_FOR_ONE)
            worker->ports[slot].held.height = 0;
    }
}

bool lw_worker_run_pass(lw_worker *worker, int pass, int64_t first, int64_t end)
{
    const lw_cpu_walk *walk = worker->walk;
    forget_views(worker, lw_element_list(pass));
    if (walk->folds_terms[pass])
        sweep_terms(worker, pass, first, end);
    else if (!walk->by_lane || walk->length <= walk->tile_length ||
             !walk->routine->lists[lw_element_list(pass)].feeds)
        sweep_tiles(worker, pass, first, end, 1);
    else
        for (int64_t block = first; block < end && !is_settled(worker, pass); block += LW_TREE_BLOCK)
            sweep_block_by_lane(worker, pass, block, lw_least(end, block + LW_TREE_BLOCK));
    return is_settled(worker, pass);
}
