/* The GPU's shell of a stage with reductions. A team of work-items takes a row, or a vector of rows. Each
 * pass has code of its own, and so holds in registers only what it needs. */
#include "kernels/gpu/ahead.h"
#include "kernels/gpu/team.h"

#define LW_IN_PASSES(bits) ((bits) >> pass & 1)
#define LW_LOADS_AHEAD(number, passes) LW_IN_PASSES(passes)
#define LW_TOTAL(total) totals[total]
#define LW_FEED(total, kind, x) \
    lw_feed(kind, &totals[total], LW_TO_HELD(lw_encode(kind, x)), &cursor, column, layout->walk.across != 0)

/* Each phase of a pass reads the layout again, which keeps what it works out from being held through the
 * others. */
#define LW_PHASE                                                                                          \
    const lw_layout_ref layout = LW_LAYOUT + lw_fresh_zero();                                             \
    const lw_team team = lw_own_team(layout);                                                             \
    __attribute__((unused)) const lw_dealing dealing = layout->walk.dealings[LW_TREE_PASSES >> pass & 1]; \
    __attribute__((unused)) const bool joins = layout->walk.parts != 0 && pass < layout->walk.last_pass

#define LW_START_ROUND(number, its_pass, total, kind)                               \
    if (pass == (its_pass))                                                         \
        totals[total] = joins && leaf < layout->walk.parts                          \
                            ? *lw_partial(layout, partials, team.row, leaf, number) \
                            : lw_empty_total(kind);

#define LW_END_ROUND(number, its_pass, total, kind) \
    if (pass == (its_pass))                         \
        totals[total] = lw_collect(kind, layout, team, tree, round, exchange, held[total], totals[total]);

#define LW_LEAVE_PARTIAL(number, its_pass, total, kind) \
    if (pass == (its_pass))                             \
        *lw_partial(layout, partials, team.row, team.part, number) = totals[total];

LW_KERNEL void lw_stage(LW_POINTERS LW_LAYOUT_PARAMETER, __global lw_total *partials)
{
    __local lw_total exchange[LW_GROUP_SIZE], held[LW_TOTAL_COUNT][LW_GROUP_SIZE];
    lw_layout_ref layout = LW_LAYOUT;
    __attribute__((unused)) const uint group = (uint)get_group_id(0);
    lw_total totals[LW_TOTAL_COUNT];
    LW_DECLARE_BASES
    LW_UNIFORM_STEPS
    LW_ROW_DECLARATIONS
    lw_cursor row = lw_band_start(layout, lw_own_team(layout));
    LW_FIRST_ROW_STEPS

#define LW_PASS 0
#include "kernels/gpu/pass.h"
#if LW_PASS_COUNT > 1
#define LW_PASS 1
#include "kernels/gpu/pass.h"
#endif
#if LW_PASS_COUNT > 2
#define LW_PASS 2
#include "kernels/gpu/pass.h"
#endif
#if LW_PASS_COUNT > 3
#define LW_PASS 3
#include "kernels/gpu/pass.h"
#endif
#if LW_PASS_COUNT > 4
#define LW_PASS 4
#include "kernels/gpu/pass.h"
#endif
#if LW_PASS_COUNT > 5
#define LW_PASS 5
#include "kernels/gpu/pass.h"
#endif
#if LW_PASS_COUNT > 6
#error "a stage has more passes than this shell"
#endif

    layout += lw_fresh_zero();
    const lw_team team = lw_own_team(layout);
    if (layout->walk.last_pass == LW_PASS_COUNT && team.has_row && team.member == 0) {
        row = lw_band_start(layout, team);
        LW_ROW_STORES
    }
}
