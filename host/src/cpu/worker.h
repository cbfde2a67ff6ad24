/* One thread's part in a run: its buffers, and the interpreter of the routine's lists. */
#pragma once
#include "cpu/walk.h"

/* Where a port's tile is. Element i of line j is at first + j * pitch + i * step. */
typedef struct lw_cursor {
    char *first;
    ptrdiff_t pitch, step;
} lw_cursor;

static inline char *lw_cursor_at(const lw_cursor *cursor, int64_t line, int64_t at)
{
    return cursor->first + line * cursor->pitch + at * cursor->step;
}

typedef struct lw_port {
    lw_cursor cursor;
    lw_cursor streamed_to; /* of an output; null, or each turn goes there from the buffer */
    const struct lw_port *next_streamed;
    char *buffer;
    lw_held held;
    lw_repeat repeat; /* LW_REPEAT_TILE unless it is the same all along each line */
} lw_port;

typedef struct lw_worker {
    const lw_cpu_walk *walk;
    const struct lw_worker *leader; /* whose row values and kept values it uses; usually itself */
    char **slots;                   /* index -1 is valid, and null */
    lw_port *ports;                 /* by slot */
    lw_command *commands;
    char *buffers;
    lw_tally *tallies;
    int64_t row, rows; /* the current group */
    lw_fetch fetches[LW_MOST_PREFETCHED];
} lw_worker;

/* Takes its memory from the arena. If that is too small, the worker cannot be used. */
void lw_worker_init(lw_worker *worker, const lw_cpu_walk *walk, lw_arena *arena);

/* A bound on that memory, for any walk of the kernel. */
size_t lw_worker_size_limit(const lw_cpu_kernel *kernel);

/* Before anything else. It also runs the uniform steps. */
void lw_worker_begin(lw_worker *worker);

void lw_worker_enter_group(lw_worker *worker, int64_t group);

/* Joins the leader in its group. */
void lw_worker_follow(lw_worker *worker, const lw_worker *leader);

void lw_worker_run_row_steps(lw_worker *worker, int pass);
void lw_worker_start_tallies(lw_worker *worker, int pass, int64_t position);

/* Runs a pass over positions [first, end) of the group. Returns whether it could stop early, its results
 * known. */
bool lw_worker_run_pass(lw_worker *worker, int pass, int64_t first, int64_t end);
