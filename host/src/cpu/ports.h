/* Points a worker's ports at a tile: straight into memory if each line is contiguous there, and else at a
 * buffer that is gathered first or scattered afterwards. */
#pragma once
#include "cpu/worker.h"

/* A tile as the turns go through it. Short lines are packed, and taken as one. */
typedef struct lw_lines {
    lw_tile tile;
    int64_t count, length;
} lw_lines;

lw_repeat lw_port_repeat(const lw_cpu_walk *walk, int slot);

/* The slots whose ports are open together. */
typedef struct lw_port_list {
    const int32_t *first, *end;
} lw_port_list;

/* With `may_stream`, nothing reads an output back after its turn. */
void lw_port_open(lw_worker *worker, int slot, lw_port_list list, const lw_lines *lines, bool may_stream);

static inline bool lw_is_output_slot(const lw_cpu_walk *walk, int slot)
{
    const lw_stage *stage = walk->kernel->stage;
    return slot < stage->operand_count && stage->operands[slot].role == LW_ROLE_OUTPUT;
}

/* Writes the outputs among these slots, once the whole tile is computed. */
void lw_ports_close(lw_worker *worker, lw_port_list list, const lw_tile *tile);
