#include "nvidia_driver/figures.h"
#include <inttypes.h>

static void print_traffic(FILE *out, const char *name, const traffic *t)
{
    (void)fprintf(out, "    %s: %" PRIu64 " bytes, %.2f in 16s, %.2f in 8s or more, %.2f coalesced", name,
                  t->bytes, share(t->wide_bytes[4], t->bytes), share(t->wide_bytes[3], t->bytes),
                  share(t->distinct_bytes, t->sector_bytes));
}

void print_launch(FILE *out, const launch_figures *f)
{
    (void)fprintf(out, "  %s: %" PRIu64 " groups of %" PRIu64 ", %" PRIu64 " of them busy; %s\n", f->kernel,
                  f->groups, f->group_size, f->busy_groups, f->ptx_path);
    (void)fprintf(out, "    %d registers, %d bytes spilled, %d of stack, %" PRIu64 " of local memory\n",
                  f->registers, f->spill_bytes, f->stack_bytes, f->local_bytes);
    print_traffic(out, "loads", &f->loads);
    (void)fprintf(out, ", %.1f in flight\n", share(f->loads.requests, f->load_waits));
    print_traffic(out, "stores", &f->stores);
    (void)fprintf(out,
                  "\n    %" PRIu64 " barriers a group; %" PRIu64 " local accesses, of %.2f turns; %" PRIu64
                  " constant loads that differ by lane\n",
                  f->barriers, f->local_requests, share(f->local_turns, f->local_requests),
                  f->varying_constant_loads);
    (void)fprintf(out, "    %" PRIu64 " instructions; fma is %.3f of them, and %.3f of the inner loop\n",
                  f->instructions, share(f->fmas, f->instructions),
                  share(f->loop_fmas, f->loop_instructions));
}
