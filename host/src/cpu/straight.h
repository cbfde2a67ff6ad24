/* A long row whose operands are all packed, run as a list of calls with their addresses worked out.
 * Memory is fastest when reads and writes alternate in short turns, and the interpreter spends too long on
 * each tile for that. */
#pragma once
#include "cpu/worker.h"

/* Runs the only pass over the whole turns in positions [first, end), or until it is settled. Returns the
 * position that it reached, which is `first` if the pass cannot run this way. */
int64_t lw_run_straight(const lw_worker *worker, int64_t first, int64_t end);
