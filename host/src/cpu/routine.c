#include "cpu/routine.h"
#include "base/error.h"
#include <stdlib.h>

enum { NONE = -1, FUNCTION_COST = 6, DIVISION_COST = 2 };

/* What is known of a step's value. */
typedef struct value {
    unsigned lists; /* a bit for each list that computes it */
    int slot;
    int slot_list; /* the list for which `slot` was last made valid */
    int filled;    /* the slot that repeats it for higher levels */
    int store;     /* a step that stores it */
    int number;    /* among the kept values, or the reductions */
    int uses;
    int paired;      /* the argument that is computed in the same loop */
    lw_loop *narrow; /* null, or it makes this move, the op before it and that op's moves */
    bool is_widened, is_kept;
} value;

typedef struct builder {
    const lw_stage *stage;
    const lw_loops *loops;
    lw_routine *routine;
    value *values;
    int count, capacity, list;
    lw_instruction overflow; /* takes the instructions once memory has run out */
} builder;

static bool is_read(const lw_step *step) { return step->kind == LW_STEP_LOAD || step->kind == LW_STEP_INDEX; }

static unsigned lists_of(const lw_stage *stage, const lw_step *step, bool keep)
{
    if (step->kind == LW_STEP_REDUCE)
        return 3U << lw_element_list(step->pass);
    if (step->level == LW_LEVEL_UNIFORM)
        return 1U << (step->kind == LW_STEP_STORE ? lw_closing_list(stage) : LW_UNIFORM_LIST);
    if (step->level == LW_LEVEL_ROW)
        return 1U << lw_row_list(step->pass);
    if (step->kind == LW_STEP_STORE)
        return 1U << lw_element_list(step->pass);
    unsigned lists = 0;
    for (int pass = 0; pass < stage->pass_count && !(keep && lists); pass++)
        lists |= (step->needed_in >> pass & 1U) << lw_element_list(pass);
    return lists;
}

static int level_of_arguments(const lw_step *step)
{
    return step->kind == LW_STEP_REDUCE ? LW_LEVEL_ELEMENT : step->level;
}

static void survey(builder *b, bool keep)
{
    const lw_step *steps = b->stage->steps;
    for (int i = 0, reductions = 0; i < b->stage->step_count; i++) {
        const lw_step *step = &steps[i];
        unsigned lists =
            step->kind == LW_STEP_SECOND ? b->values[i - 1].lists : lists_of(b->stage, step, keep);
        b->values[i] = (value){.lists = lists, .slot_list = NONE, .store = NONE, .paired = NONE};
        if (step->kind == LW_STEP_REDUCE)
            b->values[i].number = reductions++;
        for (int k = 0; k < step->arg_count; k++) {
            const lw_step *source = &steps[step->arg[k]];
            value *argument = &b->values[step->arg[k]];
            argument->uses++;
            if (source->level < level_of_arguments(step)) {
                argument->is_widened = true;
            } else if (source->level == LW_LEVEL_ELEMENT && !is_read(source) && !(argument->lists & lists)) {
                argument->number = argument->is_kept ? argument->number : b->routine->kept_count++;
                argument->is_kept = true;
            } else if (step->kind == LW_STEP_STORE) {
                argument->store = i;
            }
        }
    }
}

/* What the step does to its argument `k`, as an lw_arithmetic; or NONE. */
static int arithmetic_of(const lw_step *step, int k)
{
    if (step->kind != LW_STEP_OP || step->level != LW_LEVEL_ELEMENT || !lw_lane_is_float(step->body_lane))
        return NONE;
    switch (step->id) {
    case LW_ID_negative:
        return LW_NEGATE;
    case LW_ID_square:
        return LW_SQUARE;
    case LW_ID_add:
        return LW_PLUS;
    case LW_ID_multiply:
        return LW_TIMES;
    case LW_ID_subtract:
        return k == 0 ? LW_MINUS : LW_TAKEN_FROM;
    case LW_ID_divide:
        return k == 0 ? LW_OVER : LW_UNDER;
    default:
        return NONE;
    }
}

/* The one loop for a step and its argument `k`, or with NONE for the step alone; or null. */
static lw_loop *pair_loop(const builder *b, const lw_step *step, int k)
{
    int first = arithmetic_of(k == NONE ? step : &b->stage->steps[step->arg[k]], 0);
    int second = k == NONE ? LW_UNCHANGED : arithmetic_of(step, k);
    return first == NONE || second == NONE ? NULL : b->loops->pair[step->size == 8]->loop[first][second];
}

static bool serves_only(const builder *b, int index, const value *user)
{
    return b->values[index].uses == 1 && b->values[index].lists == user->lists;
}

static void join_narrow_op(builder *b, const lw_step *move, value *v)
{
    const lw_step *steps = b->stage->steps, *op = &steps[move->arg[0]];
    bool is_f16 = move->id == LW_MOVE_store_f16;
    if ((!is_f16 && move->id != LW_MOVE_store_bf16) || op->kind != LW_STEP_OP || op->arg_count != 2 ||
        !serves_only(b, move->arg[0], v))
        return;
    for (int k = 0; k < 2; k++) {
        const lw_step *load = &steps[op->arg[k]];
        if (load->kind != LW_STEP_MOVE || load->id != (is_f16 ? LW_MOVE_load_f16 : LW_MOVE_load_bf16) ||
            load->level != LW_LEVEL_ELEMENT || !serves_only(b, op->arg[k], v))
            return;
    }
    v->narrow = (is_f16 ? b->loops->narrow->f16 : b->loops->narrow->bf16)[op->id];
    if (v->narrow)
        b->values[move->arg[0]].lists = b->values[op->arg[0]].lists = b->values[op->arg[1]].lists = 0;
}

static void pair_up(builder *b)
{
    for (int i = 0; i < b->stage->step_count; i++) {
        const lw_step *step = &b->stage->steps[i];
        value *v = &b->values[i];
        if (step->kind == LW_STEP_MOVE)
            join_narrow_op(b, step, v);
        for (int k = 0; k < step->arg_count && v->paired == NONE; k++) {
            value *argument = &b->values[step->arg[k]];
            if (serves_only(b, step->arg[k], v) && argument->paired == NONE && pair_loop(b, step, k)) {
                v->paired = k;
                argument->lists = 0;
            }
        }
    }
}

static int cost_of_op(const lw_step *step)
{
    if (lw_op_rows[step->id].info.accuracy != LW_ACCURACY_EXACT)
        return FUNCTION_COST;
    return step->id == LW_ID_divide || step->id == LW_ID_sqrt ? DIVISION_COST : 1;
}

static lw_instruction *emit(builder *b, lw_opcode opcode, int id, int in, int out)
{
    if (b->count == b->capacity) {
        b->capacity *= 2;
        void *grown = realloc(b->routine->code, (size_t)b->capacity * sizeof(lw_instruction));
        if (grown)
            b->routine->code = grown;
        else
            b->count = NONE;
    }
    lw_instruction *next = b->count == NONE ? &b->overflow : &b->routine->code[b->count++];
    *next = (lw_instruction){.opcode = opcode, .id = id, .in = {in, NONE, NONE}, .out = {out, NONE}};
    next->cost =
        opcode == LW_DO_MOVE || opcode == LW_DO_COPY || opcode == LW_DO_FEED || opcode == LW_DO_STORE;
    return next;
}

static int new_slot(builder *b) { return b->routine->slot_count++; }

/* Element operands and kept values are fetched when a list first uses them. */
static int slot_for(builder *b, int index, int level)
{
    const lw_step *step = &b->stage->steps[index];
    value *v = &b->values[index];
    if (step->level < level)
        return v->filled;
    if (level == LW_LEVEL_ELEMENT && v->slot_list != b->list) {
        v->slot_list = b->list;
        if (is_read(step))
            emit(b, LW_DO_LOAD, step->id, NONE, v->slot = step->id);
        else
            emit(b, LW_DO_RECALL, v->number, NONE, v->slot)->size = b->stage->steps[index].size;
    }
    return v->slot;
}

/* A value that this list stores is computed straight into the output's slot. */
static int result_slot(builder *b, int index)
{
    value *v = &b->values[index];
    v->slot_list = b->list;
    if (v->store != NONE && b->values[v->store].lists >> b->list & 1) {
        v->slot = b->stage->steps[v->store].id;
        emit(b, LW_DO_AIM, v->slot, NONE, v->slot);
    } else {
        v->slot = new_slot(b);
        if (v->is_kept)
            emit(b, LW_DO_RECALL, v->number, NONE, v->slot)->size = b->stage->steps[index].size;
    }
    return v->slot;
}

static void emit_op(builder *b, int index)
{
    const lw_step *step = &b->stage->steps[index];
    int in[3] = {NONE, NONE, NONE}, second = NONE, paired = b->values[index].paired;
    const lw_step *inner = paired == NONE ? step : &b->stage->steps[step->arg[paired]];
    for (int k = 0; k < inner->arg_count; k++)
        in[k] = slot_for(b, inner->arg[k], step->level);
    if (paired != NONE && step->arg_count == 2)
        in[2] = slot_for(b, step->arg[1 - paired], step->level);
    int first = result_slot(b, index);
    if (index + 1 < b->stage->step_count && step[1].kind == LW_STEP_SECOND)
        second = result_slot(b, index + 1);
    else if (lw_op_rows[step->id].info.output_count == 2)
        second = new_slot(b);
    lw_instruction *call = emit(b, LW_DO_LOOP, step->id, in[0], first);
    call->in[1] = in[1];
    call->in[2] = in[2];
    call->out[1] = second;
    lw_loop *arithmetic = pair_loop(b, step, paired);
    call->loop = arithmetic ? arithmetic : b->loops->op[step->id][step->body_lane];
    call->cost =
        (uint8_t)((cost_of_op(step) + (paired == NONE ? 0 : cost_of_op(inner) - 1)) * step->size / 4);
}

static void emit_narrow_op(builder *b, int index)
{
    const lw_step *steps = b->stage->steps, *op = &steps[steps[index].arg[0]];
    int first = slot_for(b, steps[op->arg[0]].arg[0], LW_LEVEL_ELEMENT);
    int second = slot_for(b, steps[op->arg[1]].arg[0], LW_LEVEL_ELEMENT);
    lw_instruction *call = emit(b, LW_DO_LOOP, op->id, first, result_slot(b, index));
    call->in[1] = second;
    call->loop = b->values[index].narrow;
    call->cost = (uint8_t)cost_of_op(op);
}

static void emit_step(builder *b, int index)
{
    const lw_step *step = &b->stage->steps[index];
    value *v = &b->values[index];
    if (is_read(step) && step->level != LW_LEVEL_ELEMENT) {
        emit(b, LW_DO_LOAD, step->id, NONE, v->slot = step->id);
    } else if (step->kind == LW_STEP_CONSTANT) {
        lw_instruction *constant = emit(b, LW_DO_CONSTANT, 0, NONE, result_slot(b, index));
        constant->bits = step->bits;
        constant->size = step->size;
    } else if (v->narrow) {
        emit_narrow_op(b, index);
    } else if (step->kind == LW_STEP_MOVE) {
        int in = slot_for(b, step->arg[0], step->level);
        emit(b, LW_DO_MOVE, step->id, in, result_slot(b, index))->move = b->loops->move[step->id];
    } else if (step->kind == LW_STEP_OP) {
        emit_op(b, index);
    } else if (step->kind == LW_STEP_REDUCE && b->list == lw_element_list(step->pass)) {
        emit(b, LW_DO_FEED, v->number, slot_for(b, step->arg[0], LW_LEVEL_ELEMENT), NONE);
        return;
    } else if (step->kind == LW_STEP_REDUCE) {
        emit(b, LW_DO_FINISH, v->number, NONE, v->slot = new_slot(b));
    } else if (step->kind == LW_STEP_STORE) {
        int in = slot_for(b, step->arg[0], step->level);
        if (in != step->id) {
            emit(b, LW_DO_AIM, step->id, NONE, step->id);
            emit(b, LW_DO_COPY, 0, in, step->id)->size =
                (uint8_t)lw_size_of(b->stage->operands[step->id].type);
        }
    }
    if (v->is_widened) {
        v->filled = new_slot(b);
        emit(b, step->level == LW_LEVEL_ROW ? LW_DO_SPREAD : LW_DO_SPLAT, 0, v->slot, v->filled)->size =
            step->size;
    }
}

/* No buffer is scattered before every input has been read. */
static void emit_list(builder *b)
{
    for (int i = 0; i < b->stage->step_count; i++)
        if (b->values[i].lists >> b->list & 1)
            emit_step(b, i);
    for (int i = 0; i < b->stage->step_count; i++) {
        const lw_step *step = &b->stage->steps[i];
        if (step->kind == LW_STEP_STORE && b->values[i].lists >> b->list & 1)
            emit(b, LW_DO_STORE, step->id, NONE, NONE);
    }
}

static void note_touches(const lw_stage *stage, lw_routine *routine, int count)
{
    for (int at = 0; at < count; at++) {
        const lw_instruction *next = &routine->code[at];
        for (int k = 0; k < 5; k++) {
            int slot = k < 3 ? next->in[k] : next->out[k - 3];
            if (slot != NONE && slot < stage->operand_count &&
                (stage->operands[slot].role == LW_ROLE_OUTPUT) == (k >= 3))
                routine->touched_at[slot] = at;
        }
    }
}

lw_status lw_routine_build(const lw_stage *stage, const lw_loops *loops, bool keep, lw_routine *routine)
{
    builder b = {stage, loops, routine, .capacity = 2 * stage->step_count};
    *routine = (lw_routine){.code = malloc((size_t)b.capacity * sizeof(lw_instruction)),
                            .slot_count = stage->operand_count};
    b.values = calloc((size_t)stage->step_count, sizeof(value));
    if (!routine->code || !b.values) {
        free(b.values);
        return lw_out_of_memory();
    }
    survey(&b, keep);
    pair_up(&b);
    for (; b.list <= lw_closing_list(stage); b.list++) {
        emit_list(&b);
        routine->start[b.list + 1] = b.count;
        for (int at = routine->start[b.list]; at < b.count; at++)
            routine->cost[b.list] += routine->code[at].cost;
    }
    free(b.values);
    if (b.count == NONE)
        return lw_out_of_memory();
    note_touches(stage, routine, b.count);
    return lw_routine_share_slots(stage, routine);
}
