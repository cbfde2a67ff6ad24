#include "opencl/product_source.h"
#include "stage/cast_route.h"
#include "stage/product.h"

static lw_type factor_type(const lw_stage *stage, int which)
{
    return stage->operands[lw_factor_operand(stage, which)].type;
}

static lw_route widening(const lw_stage *stage, int which)
{
    lw_route route = {0};
    lw_route_load(&route, factor_type(stage, which));
    lw_route_convert(&route, factor_type(stage, which), stage->operands[0].type);
    return route;
}

void lw_need_widening(const lw_stage *stage, lw_library_needs *needs)
{
    for (int which = 0; which < 2; which++) {
        lw_route route = widening(stage, which);
        for (const lw_hop *hop = route.hops; hop < route.hops + route.count; hop++)
            if (!hop->is_move)
                lw_library_need(needs, hop->id, hop->from);
    }
}

/* As the steps of a stage whose operand 0 is the factor. */
static void write_widening(const lw_step_writer *w, int which)
{
    lw_route route = widening(w->stage, which);
    lw_step steps[1 + sizeof route.hops / sizeof *route.hops] = {
        {.kind = LW_STEP_LOAD,
         .level = LW_LEVEL_ELEMENT,
         .size = (uint8_t)lw_size_of(factor_type(w->stage, which))}};
    for (int i = 0; i < route.count; i++)
        steps[i + 1] = (lw_step){.kind = route.hops[i].is_move ? LW_STEP_MOVE : LW_STEP_OP,
                                 .level = LW_LEVEL_ELEMENT,
                                 .size = (uint8_t)lw_lane_size(route.hops[i].to),
                                 .body_lane = (uint8_t)route.hops[i].from,
                                 .id = route.hops[i].id,
                                 .arg_count = 1,
                                 .arg = {i}};
    lw_step_writer own = {w->out, &(lw_stage){.steps = steps, .operands = w->stage->operands}, w->form,
                          .width = w->width};
    fprintf(w->out, "\n#define LW_WIDEN_%d", which);
    for (int i = 0; i <= route.count; i++) {
        lw_write_declaration(&own, i);
        lw_write_step(&own, i);
    }
    fprintf(w->out, " return x%d;", route.count);
}

static void write_factor(const lw_step_writer *w, int which)
{
    size_t size = lw_size_of(factor_type(w->stage, which));
    fprintf(w->out, "\n#define LW_FACTOR_%d %d\n#define LW_ELEMENT_%d %s\n#define LW_LINE_%d ", which,
            lw_factor_operand(w->stage, which), which, lw_bits_type_name(size), which);
    lw_write_access_type(w, size);
    write_widening(w, which);
}

void lw_write_product_macros(const lw_step_writer *w)
{
    lw_type sum = w->stage->operands[0].type;
    fprintf(
        w->out,
        "\n#define LW_SUM %s\n#define LW_SUM_BITS %s\n#define LW_SUMS_FLOATS %d\n#define LW_FACTORS_DIFFER %d"
        "\n#define LW_GROUP_SIDE %d",
        sum == LW_F32   ? "float"
        : sum == LW_F64 ? "double"
                        : "ulong",
        lw_bits_type_name(lw_size_of(sum)), lw_is_float(sum),
        factor_type(w->stage, 0) != factor_type(w->stage, 1), 1 << w->form->group_bits / 2);
    write_factor(w, 0);
    write_factor(w, 1);
}
