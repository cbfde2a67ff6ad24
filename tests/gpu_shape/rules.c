#include "gpu_shape/rules.h"

/* A call may also send its strides, and scalars. */
enum { SMALL_CHANGE = 4096 };

static void at_most(FILE *out, const char *what, double value, double limit)
{
    if (value > limit)
        (void)fprintf(out, "%s: %.8g, over %.8g\n", what, value, limit);
}

static void at_least(FILE *out, const char *what, double value, double limit)
{
    if (value < limit)
        (void)fprintf(out, "%s: %.3g, under %.3g\n", what, value, limit);
}

static void judge_any_launch(FILE *out, const launch_figures *f, const shape_limits *limits)
{
    if (limits->registers)
        at_most(out, "registers", f->registers, limits->registers);
    if (limits->barriers)
        at_most(out, "barriers", (double)f->barriers, limits->barriers == NO_BARRIERS ? 0 : limits->barriers);
    at_most(out, "spilled bytes", f->spill_bytes, 0);
    at_most(out, "bytes of stack", f->stack_bytes, limits->stack_bytes);
    at_most(out, "constant loads that differ by lane", (double)f->varying_constant_loads, 0);
}

static void judge_main_launch(FILE *out, const launch_figures *f, lw_type type, const shape_limits *limits)
{
    at_least(out, "busy groups", (double)f->busy_groups, limits->busy_groups);
    at_least(out, "coalesced loads", share(f->loads.distinct_bytes, f->loads.sector_bytes),
             limits->coalesced);
    if (10 * f->stores.bytes >= f->loads.bytes)
        at_least(out, "coalesced stores", share(f->stores.distinct_bytes, f->stores.sector_bytes),
                 limits->coalesced);
    size_t vector_bytes = lw_type_size(type) * (limits->lanes ? (size_t)limits->lanes : 16);
    int wide = vector_bytes < 16 ? __builtin_ctzll(vector_bytes) : 4;
    at_least(out, "wide loads", share(f->loads.wide_bytes[wide], f->loads.bytes), limits->wide);
    at_least(out, "loads in flight", share(f->loads.requests, f->load_waits), limits->in_flight);
    at_least(out, "fma in the inner loop", share(f->loop_fmas, f->loop_instructions), limits->inner_fma);
    if (limits->bank_turns > 0) {
        at_least(out, "accesses to local memory", (double)f->local_requests, 1);
        at_most(out, "turns of a local access", share(f->local_turns, f->local_requests), limits->bank_turns);
    }
}

static void judge_transfers(FILE *out, const measurement *m, const shape_limits *limits)
{
    size_t moved = m->uploaded + m->downloaded;
    at_least(out, "uploaded share of the inputs", share(m->uploaded + SMALL_CHANGE, m->input_bytes), 1);
    at_most(out, "uploaded bytes", (double)m->uploaded, (double)(m->input_bytes + SMALL_CHANGE));
    at_most(out, "downloaded bytes", (double)m->downloaded, (double)(m->output_bytes + SMALL_CHANGE));
    at_most(out, "bytes that are not pinned", (double)(moved - m->pinned), SMALL_CHANGE);
    at_most(out, "new pinned buffers", m->seen.pinned_buffers_made, 0);
    at_least(out, "transfers that can overlap", share(m->overlapped, moved), limits->overlapped);
}

void judge(FILE *out, const workload *w, const measurement *m, const shape_limits *limits)
{
    uint64_t loaded = 0;
    for (int i = 0; i < m->seen.launch_count; i++)
        loaded += m->seen.launches[i].figures.loads.bytes;
    for (int i = 0; i < m->seen.launch_count; i++) {
        const launch_figures *f = &m->seen.launches[i].figures;
        judge_any_launch(out, f, limits);
        if (10 * f->loads.bytes >= loaded)
            judge_main_launch(out, f, w->type, limits);
    }
    at_least(out, "launches", m->seen.launch_count, 1);
    if (w->on_host)
        judge_transfers(out, m, limits);
    if (!m->has_the_cpus_bits)
        (void)fputs("the results do not have the CPU's bits\n", out);
}
