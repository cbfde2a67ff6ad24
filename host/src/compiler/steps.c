#include "compiler/steps.h"
#include "base/error.h"

lw_steps lw_steps_new(void) { return (lw_steps){.steps = LW_POOL(lw_step, sizeof(lw_step))}; }

static const lw_step *step_at(const lw_steps *s, int index)
{
    static const lw_step nothing;
    return s->out_of_memory ? &nothing : (const lw_step *)s->steps.items + index;
}

static bool is_op(const lw_step *step, int id) { return step->kind == LW_STEP_OP && step->id == id; }
static int ready_in(const lw_step *step) { return step->pass + (step->kind == LW_STEP_REDUCE); }

int lw_steps_add(lw_steps *s, lw_step step)
{
    if (!step.size)
        step.size = (uint8_t)lw_lane_size(step.lane);
    for (int a = 0; a < step.arg_count; a++) {
        const lw_step *arg = step_at(s, step.arg[a]);
        if (arg->level > step.level && step.kind != LW_STEP_REDUCE)
            step.level = arg->level;
        if (ready_in(arg) > step.pass)
            step.pass = (uint8_t)ready_in(arg);
    }
    int index = s->out_of_memory ? -1 : lw_pool_add(&s->steps, &step);
    s->out_of_memory = index < 0;
    return index < 0 ? 0 : index;
}

/* `positive` only makes a NaN canonical, which most users do again. */
static int any_nan(const lw_steps *s, int step)
{
    return is_op(step_at(s, step), LW_ID_positive) ? step_at(s, step)->arg[0] : step;
}

static int add_op(lw_steps *s, int id, lw_lane body_lane, lw_lane lane, const int *args)
{
    lw_step step = {.kind = LW_STEP_OP,
                    .id = id,
                    .body_lane = (uint8_t)body_lane,
                    .lane = (uint8_t)lane,
                    .arg_count = (uint8_t)lw_op_rows[id].info.input_count};
    for (int a = 0; a < step.arg_count && a < 3; a++)
        step.arg[a] = id == LW_ID_copysign || id == LW_ID_signbit ? args[a] : any_nan(s, args[a]);
    const lw_step *first = step_at(s, step.arg[0]);
    if (id == LW_ID_positive && first->kind == LW_STEP_OP && first->id != LW_ID_sticky)
        return step.arg[0];
    return lw_steps_add(s, step);
}

/* The bool that a comparison of 64-bit values gave, which `where` wants in 64 bits again. */
static bool is_halved_truth(const lw_steps *s, int step)
{
    const lw_step *move = step_at(s, step), *op = step_at(s, move->arg[0]);
    return move->kind == LW_STEP_MOVE && move->id == LW_MOVE_low_32 && op->kind == LW_STEP_OP &&
           (lw_op_rows[op->id].signature == LW_TEST || lw_op_rows[op->id].signature == LW_COMPARE);
}

int lw_steps_follow(lw_steps *s, int step, const lw_route *route)
{
    static const uint8_t sizes[] = {
#define LW_MOVE(name, bits, from, to) to,
#include "moves.def"
    };
    for (const lw_hop *hop = route->hops; hop < route->hops + route->count; hop++) {
        if (hop->is_move && hop->id == LW_MOVE_extend_u32 && is_halved_truth(s, step))
            step = step_at(s, step)->arg[0];
        else if (hop->is_move)
            step = lw_steps_add(s, (lw_step){.kind = LW_STEP_MOVE,
                                             .id = hop->id,
                                             .lane = (uint8_t)hop->to,
                                             .size = sizes[hop->id],
                                             .arg_count = 1,
                                             .arg = {step}});
        else
            step = add_op(s, hop->id, hop->from, hop->to, (int[3]){step});
    }
    return step;
}

static int read_stored(lw_steps *s, lw_step read, lw_type type)
{
    lw_route route = {0};
    lw_route_load(&route, type);
    read.lane = (uint8_t)lw_lane_of(type);
    read.size = (uint8_t)lw_size_of(type);
    return lw_steps_follow(s, lw_steps_add(s, read), &route);
}

int lw_steps_load(lw_steps *s, int operand, lw_type type, lw_level level)
{
    return read_stored(s, (lw_step){.kind = LW_STEP_LOAD, .id = operand, .level = (uint8_t)level}, type);
}

int lw_steps_gather(lw_steps *s, lw_gather_kind kind, int operand, lw_type type, lw_level level, int sought)
{
    lw_step gather = {.kind = LW_STEP_GATHER,
                      .id = operand,
                      .bits = kind,
                      .level = (uint8_t)level,
                      .body_lane = (uint8_t)lw_lane_of(type),
                      .arg_count = 1,
                      .arg = {sought}};
    return read_stored(s, gather, lw_is_search(&gather) ? LW_I64 : type);
}

/* The value as memory holds it. */
static int narrow_for_store(lw_steps *s, int value, lw_type type)
{
    lw_route load = {0}, narrow = {0}, store = {0};
    lw_route_load(&load, type);
    lw_route_narrow(&narrow, type);
    lw_route_store(&store, type);
    if (narrow.count == 0)
        return lw_steps_follow(s, value, &store);
    /* A copy within one type keeps its bits. Otherwise the store does what narrowing would. */
    if (step_at(s, value)->kind == LW_STEP_MOVE && step_at(s, value)->id == load.hops[0].id)
        return step_at(s, value)->arg[0];
    while (is_op(step_at(s, value), narrow.hops[0].id))
        value = step_at(s, value)->arg[0];
    return lw_steps_follow(s, any_nan(s, value), &store);
}

void lw_steps_store(lw_steps *s, int value, int operand, lw_type type, lw_level level)
{
    lw_steps_add(s, (lw_step){.kind = LW_STEP_STORE,
                              .id = operand,
                              .level = (uint8_t)level,
                              .lane = (uint8_t)lw_lane_of(type),
                              .size = (uint8_t)lw_size_of(type),
                              .arg_count = 1,
                              .arg = {narrow_for_store(s, value, type)}});
}

static lw_lane result_lane(const lw_op_row *row, lw_type type, int result)
{
    lw_type output = lw_op_output_type(row, type, result);
    if (output == type || lw_is_float(output))
        return lw_lane_of(output);
    return lw_size_of(type) == 8 ? LW_LANE_I64 : LW_LANE_I32;
}

static int add_constant(lw_steps *s, lw_lane lane, uint32_t bits)
{
    return lw_steps_add(s, (lw_step){.kind = LW_STEP_CONSTANT, .lane = (uint8_t)lane, .bits = bits});
}

static bool divides_by_constant(const lw_steps *s, int op, lw_lane lane, const int *args)
{
    if ((op != LW_ID_floor_divide && op != LW_ID_remainder) || (lane != LW_LANE_I32 && lane != LW_LANE_U32))
        return false;
    const lw_step *divisor = step_at(s, args[1]);
    return divisor->kind == LW_STEP_CONSTANT && (uint32_t)divisor->bits >= 2 &&
           (uint32_t)divisor->bits <= INT32_MAX;
}

/* clc/math/remainder_int.h has the method. */
static int divide_by_constant(lw_steps *s, int op, lw_lane lane, const int *args)
{
    uint32_t divisor = (uint32_t)step_at(s, args[1])->bits, shift = 31 - (uint32_t)__builtin_clz(divisor - 1);
    uint64_t reciprocal = (((uint64_t)1 << (32 + shift + (lane == LW_LANE_U32))) - 1) / divisor + 1;
    int factor = add_constant(s, lane, (uint32_t)reciprocal);
    int quotient =
        add_op(s, LW_ID_divide_by, lane, lane, (int[3]){args[0], factor, add_constant(s, lane, shift)});
    if (op == LW_ID_floor_divide)
        return quotient;
    return add_op(s, LW_ID_subtract, lane, lane,
                  (int[3]){args[0], add_op(s, LW_ID_multiply, lane, lane, (int[3]){quotient, args[1]})});
}

int lw_steps_op(lw_steps *s, int op, lw_type type, const int *args, int result)
{
    const lw_op_row *row = &lw_op_rows[op];
    lw_lane lane = lw_lane_of(type);
    int resized[3] = {0};
    for (int a = 0; a < row->info.input_count; a++) {
        lw_route route = {0};
        lw_route_to_lane_int(&route, lw_op_input_type(row, type, a), lane);
        resized[a] = lw_steps_follow(s, args[a], &route);
    }
    int step = divides_by_constant(s, op, lane, resized)
                   ? divide_by_constant(s, op, lane, resized)
                   : add_op(s, lw_op_body(op, type), lane, result_lane(row, type, 0), resized);
    if (row->info.output_count == 2) {
        int second = lw_steps_add(s, (lw_step){.kind = LW_STEP_SECOND,
                                               .lane = (uint8_t)result_lane(row, type, 1),
                                               .arg_count = 1,
                                               .arg = {step}});
        step = result ? second : step;
    }
    lw_type result_type = lw_op_output_type(row, type, result);
    lw_route route = {0};
    lw_route_from_lane_int(&route, lane, result_type);
    if (!lw_is_float(result_type))
        lw_route_narrow(&route, result_type);
    return lw_steps_follow(s, step, &route);
}

lw_status lw_steps_finish(lw_steps *s, lw_stage *stage)
{
    lw_status status =
        s->out_of_memory ? lw_out_of_memory() : lw_set_steps(stage, s->steps.items, s->steps.count);
    lw_pool_free(&s->steps);
    return status;
}
