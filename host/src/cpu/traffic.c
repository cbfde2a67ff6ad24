/* Keeps memory busy in a run that does not fit the near caches. */
#include "cpu/walk.h"

enum {
    FAR_TURN_BYTES = 1024,      /* memory idles while a longer turn works on its buffers */
    PREFETCH_BYTES = 4096,      /* how far ahead, at least */
    PREFETCHED_BYTES = 4 << 20, /* a run that touches less finds it in a near cache */
    STREAMED_BYTES = 24 << 20   /* a run that touches this much would evict its own output anyway */
};

/* The bytes of an operand's distinct elements. */
static double footprint(const lw_cpu_walk *walk, const lw_plan *plan, int operand)
{
    bool is_array = lw_is_element_array(walk->kernel->stage, operand);
    return is_array ? (double)walk->operands[operand].size * (double)lw_distinct_elements(plan, operand) : 0;
}

/* An operand that is read as one stream is fetched just ahead of the turns, and any other by whole tiles. */
static int64_t distance_ahead(const lw_cpu_walk *walk, const lw_access *access, bool gathers)
{
    bool is_one_stream = !gathers && !walk->across && walk->kernel->stage->pass_count == 1 &&
                         access->inner.rank == 1 &&
                         (walk->group == 1 || lw_last_stride(&access->outer) == walk->length * access->size);
    if (is_one_stream)
        return PREFETCH_BYTES;
    int64_t step =
        walk->prefetches_groups ? walk->group : walk->tile_length * (walk->by_lane ? LW_TREE_LANES : 1);
    int64_t elements = walk->group * (walk->prefetches_groups ? walk->length : walk->tile_length);
    const lw_merged_axes *onward = walk->prefetches_groups == walk->across ? &access->inner : &access->outer;
    return lw_divide_up(PREFETCH_BYTES, lw_most(elements * access->size, 1)) * step * lw_last_stride(onward);
}

static void plan_prefetches(lw_cpu_walk *walk, const lw_plan *plan, bool gathers)
{
    const lw_cpu_kernel *kernel = walk->kernel;
    int64_t cached =
        kernel->stage->pass_count > 1 && !walk->across ? LW_CACHED_BYTES / kernel->value_size : 0;
    walk->prefetches_groups = walk->length <= lw_most(walk->tile_length, cached / walk->group);
    for (int pass = 0; pass < kernel->stage->pass_count; pass++)
        walk->cost_of_passes +=
            walk->folds_terms[pass] ? 0 : walk->routine->lists[lw_element_list(pass)].cost;
    for (int i = 0;
         i < plan->operand_count && walk->prefetched_count < LW_MOST_PREFETCHED && walk->cost_of_passes > 0;
         i++) {
        const lw_access *access = &walk->operands[i];
        bool is_contiguous =
            lw_last_stride(&access->inner) == access->size || lw_last_stride(&access->outer) == access->size;
        if (kernel->stage->operands[i].role != LW_ROLE_INPUT || !is_contiguous ||
            footprint(walk, plan, i) < LW_CACHED_BYTES)
            continue;
        walk->prefetched[walk->prefetched_count].access = access;
        walk->prefetched[walk->prefetched_count++].ahead = distance_ahead(walk, access, gathers);
    }
}

/* Whether an instruction still reads this output's memory, as an input, after the one that writes it. */
static bool is_read_later(const lw_cpu_walk *walk, int output)
{
    const lw_stage *stage = walk->kernel->stage;
    const lw_access *written = &walk->operands[output];
    for (int i = 0; i < stage->operand_count; i++)
        if (stage->operands[i].role == LW_ROLE_INPUT &&
            walk->routine->touched_at[i] > walk->routine->touched_at[output] &&
            walk->operands[i].data + walk->operands[i].offset == written->data + written->offset)
            return true;
    return false;
}

static void plan_outputs(lw_cpu_walk *walk, const lw_plan *plan)
{
    const lw_stage *stage = walk->kernel->stage;
    for (int i = 0; i < plan->operand_count; i++) {
        lw_access *access = &walk->operands[i];
        if (stage->operands[i].role != LW_ROLE_OUTPUT)
            continue;
        bool in_place = plan->operands[i].in_place;
        access->streams = walk->streams && !in_place && lw_is_element_array(stage, i) &&
                          lw_last_stride(&access->inner) == access->size;
        access->buffered = in_place && is_read_later(walk, i);
        walk->works_in_place |= in_place;
    }
}

void lw_plan_traffic(lw_cpu_walk *walk, const lw_plan *plan, bool gathers)
{
    const lw_cpu_kernel *kernel = walk->kernel;
    int64_t elements = walk->rows * walk->length;
    double bytes = 0, bytes_read = 0;
    for (int i = 0; i < plan->operand_count && elements >= PREFETCHED_BYTES / 8 / LW_MAX_OPERANDS; i++) {
        double own = footprint(walk, plan, i);
        bytes += plan->operands[i].in_place ? 0 : own;
        bytes_read += kernel->stage->operands[i].role == LW_ROLE_INPUT ? own : 0;
    }
    walk->turn = kernel->turn;
    walk->streams = bytes >= STREAMED_BYTES;
    if (bytes >= PREFETCHED_BYTES) {
        double words =
            (double)elements * (double)lw_least(kernel->value_size, 4) / 4; /* narrow values are packed */
        double work = (double)kernel->cost * words;
        bool waits_for_memory = work <= 1.5 * bytes_read;
        walk->turn = lw_least(walk->turn, (waits_for_memory ? 1 : 2) * FAR_TURN_BYTES / kernel->value_size);
        /* Where one instruction reads memory all the time, the processor prefetches better by itself. */
        const lw_list *first = &walk->routine->lists[lw_element_list(0)];
        bool reads_throughout = waits_for_memory && bytes_read > 6 * words &&
                                first[1].first_instruction - first[0].first_instruction <= 1;
        if (!reads_throughout && (lw_reduces(kernel->stage) ? 4 : 5) * work > bytes)
            plan_prefetches(walk, plan, gathers);
    }
    plan_outputs(walk, plan);
}
