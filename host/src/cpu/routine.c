/* Sorts a stage's steps into lists, and cuts each list into scripts and loops. */
#include "base/error.h"
#include "cpu/builder.h"
#include "cpu/terms.h"
#include <stdlib.h>

enum { FUNCTION_COST = 6, SEARCH_COST = 100, MOST_COMMANDS_PER_STEP = 5 };

static unsigned lists_of(const lw_stage *stage, const lw_step *step, bool keep)
{
    if (step->kind == LW_STEP_REDUCE)
        return 3U << lw_element_list(step->pass);
    if (step->level == LW_LEVEL_UNIFORM)
        return 1U << LW_UNIFORM_LIST;
    if (step->level == LW_LEVEL_ROW)
        return 1U << lw_row_list(step->pass);
    if (step->kind == LW_STEP_STORE)
        return 1U << lw_element_list(step->pass);
    unsigned lists = 0;
    for (int pass = 0; pass < stage->pass_count && !(keep && lists); pass++)
        lists |= (step->needed_in >> pass & 1U) << lw_element_list(pass);
    return lists;
}

static void survey(lw_builder *b, bool keep)
{
    for (int i = 0; i < b->stage->step_count; i++) {
        const lw_step *step = &b->stage->steps[i];
        unsigned lists =
            step->kind == LW_STEP_SECOND ? b->values[i - 1].lists : lists_of(b->stage, step, keep);
        b->values[i] = (lw_step_value){.lists = lists, .slot = LW_NONE, .views = {LW_NONE, LW_NONE}};
        if (step->kind == LW_STEP_REDUCE) {
            lists = 1U << lw_element_list(step->pass);
            b->values[i].reduction =
                lw_builder_add(b, &b->routine->reductions,
                               &(lw_reduction){.kind = {(uint8_t)step->id, step->body_lane,
                                                        b->stage->steps[step->arg[0]].size},
                                               .pass = step->pass});
        }
        for (int k = 0; k < step->arg_count; k++)
            b->values[step->arg[k]].is_exported |= (lists & ~b->values[step->arg[k]].lists) != 0;
    }
}

static void add_operand_slots(lw_builder *b)
{
    static const uint8_t capacities[] = {
        [LW_LEVEL_UNIFORM] = LW_FOR_ONE, [LW_LEVEL_ROW] = LW_FOR_GROUP, [LW_LEVEL_ELEMENT] = LW_FOR_TILE};
    for (const lw_stage_operand *operand = b->stage->operands;
         operand < b->stage->operands + b->stage->operand_count; operand++)
        lw_add_slot(
            b, (lw_slot){.kind = LW_SLOT_OPERAND,
                         .capacity = operand->is_indexed ? LW_FOR_ONE : capacities[operand->level],
                         .level = operand->level,
                         .size = operand->role == LW_ROLE_INDEX ? 8 : (uint8_t)lw_size_of(operand->type)});
}

static bool is_feed(const lw_builder *b, const lw_step *step)
{
    return step->kind == LW_STEP_REDUCE && b->level == LW_LEVEL_ELEMENT;
}

/* Whether a store needs no command, because its value can be computed straight into the output. */
static bool takes_in_store(const lw_builder *b, const lw_step *store)
{
    const lw_step *stored = &b->stage->steps[store->arg[0]];
    return lw_is_in_list(b, store->arg[0]) && stored->level == store->level && !lw_is_read(stored) &&
           b->values[store->arg[0]].output == LW_NONE;
}

/* These give the same result for every NaN. */
static bool is_approximation(const lw_step *step)
{
    return step->kind == LW_STEP_OP && lw_op_rows[step->id].info.accuracy == LW_ACCURACY_ULP;
}

static void count_uses(const lw_builder *b, int index)
{
    const lw_step *step = &b->stage->steps[index];
    for (int k = 0; k < step->arg_count && step->kind != LW_STEP_SECOND && step->kind != LW_STEP_REDUCE;
         k++) {
        lw_step_value *argument = &b->values[step->arg[k]];
        argument->uses++;
        argument->is_condition |= k == 0 && step->kind == LW_STEP_OP && step->id == LW_ID_where;
        bool leaves = argument->script != b->values[index].script;
        argument->leaves_script |= leaves;
        argument->shows_nan_bits |= leaves && !is_approximation(step);
    }
}

/* Numbers the scripts, and finds what each value is needed for. */
static void cut_into_scripts(const lw_builder *b, const int *order, int count)
{
    const lw_machine *current = NULL;
    for (int i = 0, script = 0, length = 0; i < count; i++) {
        const lw_step *step = &b->stage->steps[order[i]];
        lw_step_value *value = &b->values[order[i]];
        value->uses = 0;
        value->script = value->output = LW_NONE;
        value->is_fed = value->leaves_script = value->shows_nan_bits = false;
        value->is_condition = value->is_skipped = false;
        if (step->kind != LW_STEP_REDUCE)
            value->slot = LW_NONE;
        if (is_feed(b, step)) {
            b->values[step->arg[0]].is_fed = true;
        } else if (step->kind == LW_STEP_STORE && takes_in_store(b, step)) {
            b->values[step->arg[0]].output = step->id;
        } else if (step->kind == LW_STEP_OP || step->kind == LW_STEP_MOVE || step->kind == LW_STEP_STORE ||
                   step->kind == LW_STEP_GATHER) {
            const lw_machine *machine = lw_machine_of(b, step);
            if (machine != current || ++length == LW_LONGEST_SCRIPT / MOST_COMMANDS_PER_STEP)
                script++, length = 0;
            current = machine;
            value->script = machine ? script : LW_NONE;
            count_uses(b, order[i]);
        }
    }
}

static void write_loop(lw_builder *b, int index)
{
    const lw_step *step = &b->stage->steps[index];
    bool is_exact = lw_op_rows[step->id].info.accuracy == LW_ACCURACY_EXACT;
    lw_instruction call = {.loop = b->loops->op[step->id][step->body_lane],
                           .cost = (is_exact ? 1 : FUNCTION_COST) * step->size / 4,
                           .in = {LW_NONE, LW_NONE, LW_NONE},
                           .out = {LW_NONE, LW_NONE}};
    for (int k = 0; k < step->arg_count; k++)
        call.in[k] = lw_slot_to_read(b, step->arg[k], LW_REPEAT_TURN);
    for (int k = 0; k < step->arg_count; k++)
        lw_use_up(b, step->arg[k], 1);
    lw_free_dying_slots(b); /* a loop may work in place */
    call.out[0] = lw_slot_to_write(b, index);
    if (index + 1 < b->stage->step_count && step[1].kind == LW_STEP_SECOND) {
        call.out[1] = lw_slot_to_write(b, index + 1);
        lw_use_up(b, index + 1, 0);
    } else if (lw_op_rows[step->id].info.output_count == 2) {
        call.out[1] = lw_add_slot(b, (lw_slot){.capacity = LW_FOR_TURN});
    }
    lw_use_up(b, index, 0);
    lw_builder_add(b, &b->routine->instructions, &call);
}

/* Its result may have another size than its argument, so the two never share a buffer. */
static void write_unary(lw_builder *b, int index, lw_instruction call, lw_repeat repeat)
{
    const lw_step *step = &b->stage->steps[index];
    if (call.reads_indices) {
        call.in[0] = b->stage->steps[step->arg[0]].id;
        b->routine->touched_at[call.in[0]] = ++b->moment;
    } else {
        call.in[0] = lw_slot_to_read(b, step->arg[0], repeat);
    }
    call.out[0] = lw_slot_to_write(b, index);
    lw_use_up(b, step->arg[0], 1);
    lw_use_up(b, index, 0);
    lw_free_dying_slots(b);
    lw_builder_add(b, &b->routine->instructions, &call);
}

static void write_move(lw_builder *b, int index)
{
    const lw_step *step = &b->stage->steps[index];
    write_unary(b, index, (lw_instruction){.move = b->loops->move[step->id], .cost = step->size == 8 ? 2 : 1},
                LW_REPEAT_TURN);
}

static void write_gather(lw_builder *b, int index)
{
    const lw_step *step = &b->stage->steps[index];
    lw_instruction call = {.gather = *step,
                           .reads_indices = lw_reads_own_indices(b->stage, step),
                           .sought_size = b->stage->steps[step->arg[0]].size,
                           .cost = lw_is_search(step)             ? SEARCH_COST
                                   : step->bits == LW_TAKE_SLICES ? 1
                                                                  : FUNCTION_COST};
    write_unary(b, index, call, lw_is_search(step) ? LW_REPEAT_TURN : LW_REPEAT_NONE);
}

/* Moves between two packed sizes have no loop. */
static bool has_move_loop(const lw_builder *b, const lw_step *step)
{
    return step->kind == LW_STEP_MOVE && (step->size >= 4 || b->stage->steps[step->arg[0]].size >= 4);
}

static lw_reduction *reduction_of(const lw_builder *b, int step)
{
    return LW_ITEMS(lw_reduction, b->routine->reductions) + b->values[step].reduction;
}

/* What has its value before the first instruction. */
static void open_list(lw_builder *b, const int *order, int count)
{
    for (int i = 0; i < count; i++) {
        const lw_step *step = &b->stage->steps[order[i]];
        if (step->kind == LW_STEP_CONSTANT)
            lw_slot_to_write(b, order[i]);
        else if (lw_is_read(step) && b->level != LW_LEVEL_ELEMENT)
            lw_list_port(b, step->id);
        else if (step->kind == LW_STEP_REDUCE && !is_feed(b, step))
            reduction_of(b, order[i])->result = lw_slot_to_write(b, order[i]);
    }
}

static void write_instructions(lw_builder *b, const int *order, int count)
{
    for (int i = 0, end; i < count && !b->out_of_memory; i = end) {
        int script = b->values[order[i]].script;
        end = i + 1;
        if (script == LW_NONE) {
            if (b->stage->steps[order[i]].kind == LW_STEP_OP)
                write_loop(b, order[i]);
            else if (b->stage->steps[order[i]].kind == LW_STEP_GATHER)
                write_gather(b, order[i]);
            continue;
        }
        for (int next = end; next < count && (b->values[order[next]].script == script ||
                                              b->values[order[next]].script == LW_NONE);
             next++)
            end = b->values[order[next]].script == script ? next + 1 : end;
        /* A lone move has nothing to keep in registers, and its loop needs no jumps. */
        if (end == i + 1 && has_move_loop(b, &b->stage->steps[order[i]]))
            write_move(b, order[i]);
        else
            lw_write_script(b, order + i, end - i);
    }
}

static int slot_of(const lw_builder *b, int step)
{
    return step < 0                             ? LW_NONE
           : lw_is_read(&b->stage->steps[step]) ? b->stage->steps[step].id
                                                : b->values[step].slot;
}

static bool squares_its_terms(const lw_reduction *squares, const lw_reduction *sum)
{
    return squares->term_fold == LW_SUM_OF_SQUARES && !squares->is_fed_by_other &&
           sum->term_fold == LW_SUM_OF_TERMS && squares->terms_of == sum->terms_of &&
           squares->scale == sum->scale && squares->shift == sum->shift;
}

static void pair_sums(lw_reduction *reductions, int count, int pass)
{
    for (lw_reduction *sum = reductions; sum < reductions + count; sum++) {
        for (int i = 0; i < count && sum->pass == pass; i++) {
            if (reductions[i].pass == pass && squares_its_terms(&reductions[i], sum)) {
                sum->term_fold = LW_BOTH_SUMS;
                sum->squares = i;
                reductions[i].is_fed_by_other = true;
            }
        }
    }
}

/* Returns whether the list has only terms. */
static bool find_terms(const lw_builder *b, const int *order, int count)
{
    if (b->level != LW_LEVEL_ELEMENT || !lw_pass_has_only_terms(b->stage, b->list / 2 - 1))
        return false;
    for (int i = 0; i < count; i++) {
        const lw_step *step = &b->stage->steps[order[i]];
        lw_term_form form;
        if (step->kind == LW_STEP_OP && b->values[order[i]].is_exported)
            return false;
        if (!is_feed(b, step) || !lw_match_terms(b->stage, step, &form))
            continue;
        lw_reduction *reduction = reduction_of(b, order[i]);
        reduction->term_fold = form.fold;
        reduction->terms_of = slot_of(b, form.load);
        reduction->scale = slot_of(b, form.scale);
        reduction->shift = slot_of(b, form.shift);
    }
    pair_sums(b->routine->reductions.items, b->routine->reductions.count, b->list / 2 - 1);
    return true;
}

static void write_list(lw_builder *b, int *order)
{
    b->level = b->list == LW_UNIFORM_LIST ? LW_LEVEL_UNIFORM : b->list % 2 ? LW_LEVEL_ROW : LW_LEVEL_ELEMENT;
    int count = lw_order_steps(b, order, order + b->stage->step_count);
    cut_into_scripts(b, order, count);
    open_list(b, order, count);
    write_instructions(b, order, count);
    lw_routine *routine = b->routine;
    lw_list *list = &routine->lists[b->list];
    for (int i = 0; i < count && !b->out_of_memory; i++) {
        const lw_step *step = &b->stage->steps[order[i]];
        if (is_feed(b, step)) {
            reduction_of(b, order[i])->fed = lw_slot_to_read(b, step->arg[0], LW_REPEAT_TILE);
            list->feeds = true;
        }
    }
    list->has_only_terms = !b->out_of_memory && find_terms(b, order, count);
    list[1] = (lw_list){.first_port = routine->ports.count, .first_instruction = routine->instructions.count};
    for (int i = list->first_instruction; i < list[1].first_instruction; i++)
        list->cost += LW_ITEMS(lw_instruction, routine->instructions)[i].cost;
}

lw_status lw_routine_build(const lw_stage *stage, const lw_loops *loops, bool keep, lw_routine *routine)
{
    *routine = (lw_routine){.slots = LW_POOL(lw_slot, 0),
                            .drafts = LW_POOL(lw_draft, 0),
                            .instructions = LW_POOL(lw_instruction, 0),
                            .reductions = LW_POOL(lw_reduction, 0),
                            .ports = LW_POOL(int32_t, 0)};
    lw_builder b = {stage,
                    loops,
                    routine,
                    calloc((size_t)stage->step_count, sizeof *b.values),
                    LW_POOL(lw_slot_use, 0),
                    .free_strips = LW_NONE,
                    .free_turns = LW_NONE,
                    .dying_turns = LW_NONE};
    int *order = calloc(2 * (size_t)stage->step_count, sizeof *order);
    b.out_of_memory = !b.values || !order;
    if (!b.out_of_memory) {
        add_operand_slots(&b);
        survey(&b, keep);
    }
    for (; b.list <= lw_row_list(stage->pass_count) && !b.out_of_memory; b.list++)
        write_list(&b, order);
    LW_EACH (const lw_slot, slot, routine->slots)
        routine->buffers[slot->capacity]++;
    free(order);
    free(b.values);
    lw_pool_free(&b.slot_uses);
    return b.out_of_memory ? lw_out_of_memory() : LW_OK;
}

void lw_routine_free(lw_routine *routine)
{
    lw_pool_free(&routine->slots);
    lw_pool_free(&routine->drafts);
    lw_pool_free(&routine->instructions);
    lw_pool_free(&routine->reductions);
    lw_pool_free(&routine->ports);
}
