#include "opencl/reduction_source.h"
#include "base/error.h"
#include <stdlib.h>

/* A set of passes has a second byte, for a walk that keeps values. */
enum { KEEPING = 8, BOTH_WALKS = 1 | 1 << KEEPING, MOST_KEPT = 2, MOST_STREAMS = 4, SHORT_STAGE = 32 };

typedef struct step_use {
    unsigned if_keeping; /* the passes that need an element value then */
    bool is_costly;      /* it takes a function to compute */
    bool is_kept;
    bool outlives; /* a row value that is read after the pass that makes it */
} step_use;

static int ready_in(const lw_step *step) { return step->pass + (step->kind == LW_STEP_REDUCE); }
static unsigned first_of(unsigned passes) { return passes & -passes; }

static bool is_in_element_loop(const lw_step *step)
{
    return step->level == LW_LEVEL_ELEMENT || step->kind == LW_STEP_REDUCE;
}

static bool is_result(const lw_step *step)
{
    return step->kind == LW_STEP_REDUCE || step->kind == LW_STEP_STORE;
}

static void find_costly_and_lasting(const lw_stage *stage, step_use *uses)
{
    for (int i = 0; i < stage->step_count; i++) {
        const lw_step *step = &stage->steps[i];
        uses[i].is_costly =
            step->level == LW_LEVEL_ELEMENT && (lw_step_is_function(step) || lw_is_search(step));
        for (const int32_t *arg = step->arg; arg < step->arg + step->arg_count; arg++) {
            const lw_step *from = &stage->steps[*arg];
            uses[i].is_costly |= step->level == LW_LEVEL_ELEMENT && uses[*arg].is_costly;
            uses[*arg].outlives |=
                from->level == LW_LEVEL_ROW && (is_in_element_loop(step) || ready_in(step) != ready_in(from));
        }
    }
}

/* From the results back, the first costly values that several passes need. */
static void choose_kept(const lw_stage *stage, int most, step_use *uses)
{
    for (int i = stage->step_count - 1; i >= 0; i--) {
        const lw_step *step = &stage->steps[i];
        unsigned passes = is_result(step) ? step->needed_in : uses[i].if_keeping;
        bool gives_two = i + 1 < stage->step_count && step[1].kind == LW_STEP_SECOND;
        uses[i].is_kept = most > 0 && uses[i].is_costly && passes != first_of(passes) && !gives_two;
        uses[i].if_keeping = passes;
        most -= uses[i].is_kept;
        for (int a = 0; a < step->arg_count && is_in_element_loop(step); a++)
            uses[step->arg[a]].if_keeping |= uses[i].is_kept ? first_of(passes) : passes;
    }
}

/* ---- Steps ---- */

/* Steps that run in the same passes share a test. No passes means no test. */
static void run_in_passes(const lw_step_writer *w, unsigned *current, unsigned passes)
{
    if (passes == *current)
        return;
    if (*current)
        fputs(" \\\n    }", w->out);
    if (passes)
        fprintf(w->out, " \\\n    if (LW_IN_PASSES(0x%x)) {", passes);
    *current = passes;
}

static void write_element_steps(const lw_step_writer *w, const step_use *uses)
{
    unsigned current = 0, all = ((1U << w->stage->pass_count) - 1) * BOTH_WALKS;
    fputs("\n#define LW_ELEMENT_STEPS", w->out);
    lw_write_declarations(w, LW_LEVEL_ELEMENT);
    for (int i = 0; i < w->stage->step_count; i++) {
        const lw_step *step = &w->stage->steps[i];
        if (!is_in_element_loop(step))
            continue;
        unsigned needed = uses[i].if_keeping, computed = uses[i].is_kept ? first_of(needed) : needed;
        unsigned passes = step->needed_in | computed << KEEPING;
        run_in_passes(w, &current, passes == all ? 0 : passes);
        (step->kind == LW_STEP_REDUCE ? lw_write_feed : lw_write_step)(w, i);
        if (uses[i].is_kept) {
            fprintf(w->out, " if (LW_IN_PASSES(0x%x)) LW_KEPT(x%d) = x%d;", computed << KEEPING, i, i);
            run_in_passes(w, &current, (needed & ~computed) << KEEPING);
            fprintf(w->out, " x%d = LW_KEPT(x%d);", i, i);
        }
    }
    run_in_passes(w, &current, 0);
}

static void write_row_steps(const lw_step_writer *w)
{
    unsigned current = 0;
    fputs("\n#define LW_ROW_DECLARATIONS", w->out);
    lw_write_declarations(w, LW_LEVEL_ROW);
    for (int is_later = 0; is_later <= 1; is_later++) {
        fprintf(w->out, "\n#define LW_%s_ROW_STEPS", is_later ? "LATER" : "FIRST");
        for (int i = 0; i < w->stage->step_count; i++) {
            const lw_step *step = &w->stage->steps[i];
            if (step->level == LW_LEVEL_ROW && step->kind != LW_STEP_STORE &&
                (ready_in(step) > 0) == is_later) {
                run_in_passes(w, &current, is_later ? (unsigned)BOTH_WALKS << ready_in(step) : 0);
                lw_write_step(w, i);
            }
        }
    }
    run_in_passes(w, &current, 0);
    fputs("\n#define LW_ROW_STORES", w->out);
    for (int i = 0; i < w->stage->step_count; i++)
        if (w->stage->steps[i].level == LW_LEVEL_ROW && w->stage->steps[i].kind == LW_STEP_STORE)
            lw_write_step(w, i);
}

/* ---- Lists ---- */

static void list_values(const lw_step_writer *w, const step_use *uses)
{
    for (int kept = 0; kept <= 1; kept++) {
        fprintf(w->out, "\n#define LW_%s_VALUES(X)", kept ? "KEPT" : "ROW");
        for (int i = 0; i < w->stage->step_count; i++)
            if (kept ? uses[i].is_kept : uses[i].outlives)
                fprintf(w->out, " X(x%d, %s)", i, lw_bits_type_name(w->stage->steps[i].size));
    }
}

static void list_streams(const lw_step_writer *w)
{
    fputs("\n#define LW_STREAMS(X)", w->out);
    for (int i = 0, count = 0; i < w->stage->operand_count && count < MOST_STREAMS; i++)
        if (w->stage->operands[i].level == LW_LEVEL_ELEMENT && lw_has_memory(&w->stage->operands[i])) {
            fprintf(w->out, " X(%d, %d)", i, w->varying[i]);
            count++;
        }
}

static void list_reductions(const lw_step_writer *w)
{
    fputs("\n#define LW_REDUCTIONS(X)", w->out);
    for (int i = 0, number = 0; i < w->stage->step_count; i++) {
        const lw_step *step = &w->stage->steps[i];
        if (step->kind == LW_STEP_REDUCE) {
            fprintf(w->out, " X(%d, %d, %d, ", number++, step->pass, lw_total_of(w->stage, i));
            lw_write_reduction_kind(w, step);
            fputc(')', w->out);
        }
    }
}

static void list_kinds(const lw_step_writer *w)
{
    bool is_listed[LW_FIRST_INTERNAL_OP][LW_LANE_COUNT] = {0}, is_first = true;
    LW_EACH_STEP (step, w->stage) {
        if (step->kind != LW_STEP_REDUCE || is_listed[step->id][step->body_lane])
            continue;
        is_listed[step->id][step->body_lane] = true;
        fputs(is_first ? "\n#define LW_FIRST_KIND " : " X", w->out);
        lw_write_reduction_kind(w, step);
        fputs(is_first ? "\n#define LW_OTHER_KINDS(X)" : "", w->out);
        is_first = false;
    }
}

static void write_numbers(const lw_step_writer *w)
{
    lw_write_definition(w, "PASS_COUNT", w->stage->pass_count);
    lw_write_definition(w, "REDUCTION_COUNT", w->form->reduction_count);
    lw_write_definition(w, "TOTAL_COUNT", w->form->total_count);
    lw_write_definition(w, "WIDE_TOTALS", w->form->wide_totals);
    lw_write_definition(w, "TOTALS_HAVE_POSITIONS", w->form->has_positions);
    lw_write_definition(w, "TREE_PASSES", (int)w->form->tree_passes);
    lw_write_definition(w, "STOPPING_PASSES", (int)w->form->stopping_passes);
    lw_write_definition(w, "LOOP_FOR_EACH_PASS",
                        w->stage->pass_count <= 3 && w->stage->step_count <= SHORT_STAGE);
    lw_write_definition(w, "BAND_VECTORS", w->form->band_vectors);
    lw_write_definition(w, "KEPT_VECTORS", w->form->kept_vectors);
}

lw_status lw_write_reduction_macros(const lw_step_writer *w)
{
    step_use *uses = calloc((size_t)w->stage->step_count, sizeof *uses);
    if (!uses)
        return lw_out_of_memory();
    find_costly_and_lasting(w->stage, uses);
    choose_kept(w->stage, w->form->group_bits || w->outlined ? 0 : MOST_KEPT, uses);
    write_numbers(w);
    list_reductions(w);
    list_kinds(w);
    list_streams(w);
    list_values(w, uses);
    write_element_steps(w, uses);
    write_row_steps(w);
    free(uses);
    return LW_OK;
}
