/* Step i's value is the variable x<i>, an unsigned vector of its size, so a copy keeps every bit. */
#include "opencl/stage_source.h"
#include "opencl/library_source.h"
#include "opencl/text.h"
#include <inttypes.h>

typedef struct writer {
    FILE *out;
    const lw_stage *stage;
    const lw_cl_form *form;
    int width;
    bool calls_ops;               /* rather than inline them */
    int varying[LW_MAX_OPERANDS]; /* each operand's number among those with strides */
} writer;

/* Past this many, a driver's time to compile inlined functions grows faster than their number. */
enum { MOST_INLINED_FUNCTIONS = 12 };

static const char *const lane_names[LW_LANE_COUNT] = {"float", "int", "uint", "double", "long", "ulong"};

static const char *bits_name(size_t size)
{
    return size == 1 ? "uchar" : size == 2 ? "ushort" : size == 4 ? "uint" : "ulong";
}

static const char *signed_name(lw_lane lane) { return lw_lane_size(lane) == 8 ? "long" : "int"; }

static const char *argument_name(const lw_step *step, int index)
{
    lw_signature signature = lw_op_rows[step->id].signature;
    bool is_integer = (signature == LW_SELECT && index == 0) || (signature == LW_SCALE && index == 1);
    return is_integer ? signed_name(step->body_lane) : lane_names[step->body_lane];
}

static bool has_second(const lw_step *step)
{
    return step->kind == LW_STEP_OP && lw_op_rows[step->id].info.output_count == 2;
}

/* ---- Expressions ---- */

/* The op's overload, on the variables x<names[i]>. A second result goes to `second`. */
static void write_overload(const writer *w, const lw_step *step, const int32_t *names, const char *second)
{
    const lw_op_row *row = &lw_op_rows[step->id];
    fprintf(w->out, "as_%s%d(lw_%s(", bits_name(lw_lane_size(step->body_lane)), w->width, row->info.name);
    for (int i = 0; i < step->arg_count; i++)
        fprintf(w->out, "%sas_%s%d(x%d)", i ? ", " : "", argument_name(step, i), w->width, names[i]);
    if (has_second(step))
        fprintf(w->out, ", &%s", second);
    fputs(row->signature == LW_TEST || row->signature == LW_COMPARE ? ")) & 1" : "))", w->out);
}

static bool is_function(const lw_step *step)
{
    if (step->kind != LW_STEP_OP || has_second(step))
        return false;
    const lw_op_info *info = &lw_op_rows[step->id].info;
    return info->accuracy != LW_ACCURACY_EXACT || step->id == LW_ID_remainder || step->id == LW_ID_fmod;
}

static void write_op(const writer *w, int index)
{
    const lw_step *step = &w->stage->steps[index];
    if (w->calls_ops && is_function(step)) {
        fprintf(w->out, "lw_call_%s_%s(", lw_op_rows[step->id].info.name, lane_names[step->body_lane]);
        for (int i = 0; i < step->arg_count; i++)
            fprintf(w->out, "%sx%d", i ? ", " : "", step->arg[i]);
        fputc(')', w->out);
        return;
    }
    char second[32];
    snprintf(second, sizeof second, "second%d", index);
    write_overload(w, step, step->arg, second);
}

static int reduction_number(const lw_stage *stage, int index)
{
    int number = 0;
    for (int i = 0; i < index; i++)
        number += stage->steps[i].kind == LW_STEP_REDUCE;
    return number;
}

static void write_reduction_kind(const writer *w, const lw_step *step)
{
    static const char *const lanes[LW_LANE_COUNT] = {
        " | LW_FLOAT", " | LW_INT", "", " | LW_FLOAT | LW_WIDE", " | LW_INT | LW_WIDE", " | LW_WIDE"};
    static const char *const kinds[LW_FIRST_INTERNAL_OP] = {
        [LW_ID_sum] = "LW_SUM", [LW_ID_prod] = "LW_PROD",           [LW_ID_min] = "LW_MIN",
        [LW_ID_max] = "LW_MAX", [LW_ID_argmin] = "LW_ARG | LW_MIN", [LW_ID_argmax] = "LW_ARG | LW_MAX",
        [LW_ID_any] = "LW_ANY"};
    fprintf(w->out, "(%s%s)", kinds[step->id], lanes[step->body_lane]);
}

static void write_reduced(const writer *w, int index)
{
    const lw_step *step = &w->stage->steps[index];
    if (step->id == LW_ID_argmin || step->id == LW_ID_argmax) {
        fprintf(w->out, "LW_POSITION(%d)", reduction_number(w->stage, index));
        return;
    }
    fprintf(w->out, "convert_%s%d(LW_RESULT(%d, ", bits_name(step->size), w->width,
            reduction_number(w->stage, index));
    write_reduction_kind(w, step);
    fputs("))", w->out);
}

/* Leaves the macro's parenthesis open. */
static void write_access(const writer *w, const char *macro, const lw_step *step)
{
    int level = w->stage->operands[step->id].level;
    if (level == LW_LEVEL_UNIFORM)
        fprintf(w->out, "%s_UNIFORM(%d", macro, step->id);
    else
        fprintf(w->out, "%s(%s, %d, %d", macro, level == LW_LEVEL_ROW ? "row" : "cursor", step->id,
                w->varying[step->id]);
}

static void write_value(const writer *w, int index)
{
    static const char *const moves[] = {
#define LW_MOVE(name, ...) #name,
#include "moves.def"
    };
    const lw_step *step = &w->stage->steps[index];
    switch (step->kind) {
    case LW_STEP_LOAD:
    case LW_STEP_INDEX:
        write_access(w, step->kind == LW_STEP_LOAD ? "LW_LOAD" : "LW_INDEX", step);
        fputc(')', w->out);
        break;
    case LW_STEP_CONSTANT:
        fprintf(w->out, step->size == 8 ? "0x%" PRIx64 "UL" : "0x%" PRIx64 "U",
                step->size == 8 ? step->bits : (uint32_t)step->bits);
        break;
    case LW_STEP_MOVE:
        fprintf(w->out, "lw_move_%s(x%d)", moves[step->id], step->arg[0]);
        break;
    case LW_STEP_OP:
        write_op(w, index);
        break;
    case LW_STEP_SECOND:
        fprintf(w->out, "as_%s%d(second%d)", bits_name(step->size), w->width, step->arg[0]);
        break;
    default:
        write_reduced(w, index);
    }
}

/* ---- Statements, as lines of a macro ---- */

static void write_statement(const writer *w, int index)
{
    const lw_step *step = &w->stage->steps[index];
    fputs(" \\\n    ", w->out);
    if (step->kind == LW_STEP_STORE) {
        write_access(w, "LW_STORE", step);
        fprintf(w->out, ", x%d);", step->arg[0]);
        return;
    }
    /* Where vectors are split, one lane of a uniform value is enough to compute. */
    bool is_splat = step->level == LW_LEVEL_UNIFORM && step->kind == LW_STEP_OP && w->form->group_bits > 0;
    fprintf(w->out, is_splat ? "x%d = (" : "x%d = ", index);
    write_value(w, index);
    fputs(is_splat ? ").s0;" : ";", w->out);
}

static void write_feed(const writer *w, int index)
{
    const lw_step *step = &w->stage->steps[index];
    fprintf(w->out, " \\\n    LW_FEED(%d, ", reduction_number(w->stage, index));
    write_reduction_kind(w, step);
    fprintf(w->out, ", x%d);", step->arg[0]);
}

/* They start at zero so that a pass which skips a step does not carry its value around a loop. */
static void declare_values(const writer *w, lw_level level)
{
    for (int i = 0; i < w->stage->step_count; i++) {
        const lw_step *step = &w->stage->steps[i];
        if (step->level != level || step->kind == LW_STEP_STORE)
            continue;
        fprintf(w->out, " \\\n    %s%d x%d = 0;", bits_name(step->size), w->width, i);
        if (has_second(step))
            fprintf(w->out, " %s%d second%d = 0;",
                    lw_op_rows[step->id].signature == LW_SPLIT ? signed_name(step->body_lane)
                                                               : lane_names[step->body_lane],
                    w->width, i);
    }
}

/* Steps that run in the same passes share a test. No passes means no test. */
static void run_in_passes(const writer *w, unsigned *current, unsigned passes)
{
    if (!w->stage->reduces || passes == *current)
        return;
    if (*current)
        fputs(" \\\n    }", w->out);
    if (passes)
        fprintf(w->out, " \\\n    if (LW_IN_PASSES(%u)) {", passes);
    *current = passes;
}

static void write_uniform_steps(const writer *w)
{
    fputs("\n#define LW_UNIFORM_STEPS", w->out);
    declare_values(w, LW_LEVEL_UNIFORM);
    for (int i = 0; i < w->stage->step_count; i++)
        if (w->stage->steps[i].level == LW_LEVEL_UNIFORM)
            write_statement(w, i);
}

static void write_element_steps(const writer *w)
{
    unsigned current = 0, all = (1U << w->stage->pass_count) - 1;
    fputs("\n#define LW_ELEMENT_STEPS", w->out);
    declare_values(w, LW_LEVEL_ELEMENT);
    for (int i = 0; i < w->stage->step_count; i++) {
        const lw_step *step = &w->stage->steps[i];
        bool feeds = step->kind == LW_STEP_REDUCE;
        if (!feeds && step->level != LW_LEVEL_ELEMENT)
            continue;
        unsigned passes = feeds || step->kind == LW_STEP_STORE ? 1U << step->pass : step->needed_in;
        run_in_passes(w, &current, passes == all ? 0 : passes);
        (feeds ? write_feed : write_statement)(w, i);
    }
    run_in_passes(w, &current, 0);
}

static int ready_in(const lw_step *step) { return step->pass + (step->kind == LW_STEP_REDUCE); }

static void write_row_steps(const writer *w)
{
    unsigned current = 0;
    for (int is_later = 0; is_later <= 1; is_later++) {
        fprintf(w->out, "\n#define LW_%s_ROW_STEPS", is_later ? "LATER" : "FIRST");
        if (!is_later)
            declare_values(w, LW_LEVEL_ROW);
        for (int i = 0; i < w->stage->step_count; i++) {
            const lw_step *step = &w->stage->steps[i];
            if (step->level == LW_LEVEL_ROW && step->kind != LW_STEP_STORE && (ready_in(step) > 0) == is_later) {
                run_in_passes(w, &current, is_later ? 1U << ready_in(step) : 0);
                write_statement(w, i);
            }
        }
    }
    run_in_passes(w, &current, 0);
    fputs("\n#define LW_ROW_STORES", w->out);
    for (int i = 0; i < w->stage->step_count; i++)
        if (w->stage->steps[i].level == LW_LEVEL_ROW && w->stage->steps[i].kind == LW_STEP_STORE)
            write_statement(w, i);
}

/* ---- The program ---- */

static void write_library(const writer *w)
{
    lw_library_needs needs = {0};
    for (const lw_step *step = w->stage->steps; step < w->stage->steps + w->stage->step_count; step++) {
        if (step->kind == LW_STEP_OP)
            lw_library_need(&needs, step->id, step->body_lane);
        if (step->kind == LW_STEP_MOVE && (step->id == LW_MOVE_store_f16 || step->id == LW_MOVE_store_bf16))
            needs.lane_file[0] = "kernels/narrowing.h";
    }
    lw_write_library_part(w->out, &needs);
}

static void write_called_ops(const writer *w)
{
    static const int32_t parameters[] = {0, 1, 2};
    bool written[LW_OP_ID_LIMIT][LW_LANE_COUNT] = {0};
    for (const lw_step *step = w->stage->steps; step < w->stage->steps + w->stage->step_count; step++) {
        if (!is_function(step) || written[step->id][step->body_lane])
            continue;
        written[step->id][step->body_lane] = true;
        const char *bits = bits_name(lw_lane_size(step->body_lane));
        fprintf(w->out, "LW_COLD %s%d lw_call_%s_%s(", bits, w->width, lw_op_rows[step->id].info.name,
                lane_names[step->body_lane]);
        for (int i = 0; i < step->arg_count; i++)
            fprintf(w->out, "%s%s%d x%d", i ? ", " : "", bits, w->width, i);
        fputs(") { return ", w->out);
        write_overload(w, step, parameters, NULL);
        fputs("; }\n", w->out);
    }
}

static void define(const writer *w, const char *name, int value)
{
    fprintf(w->out, "\n#define LW_%s %d", name, value);
}

static void write_operands(const writer *w)
{
    define(w, "WIDTH", w->width);
    define(w, "GROUP_SIZE", 1 << w->form->group_bits);
    define(w, "REDUCES", w->stage->reduces);
    define(w, "LAYOUT_IN_BUFFER", w->form->layout_in_buffer);
    define(w, "OPERAND_COUNT", w->stage->operand_count);
    define(w, "VARYING_COUNT", w->form->varying_count);
    fputs("\n#define LW_POINTERS", w->out);
    for (int i = 0; i < w->stage->operand_count; i++) {
        const lw_stage_operand *operand = &w->stage->operands[i];
        if (operand->role != LW_ROLE_INDEX)
            fprintf(w->out, " %s__global %s *p%d,", operand->role == LW_ROLE_INPUT ? "const " : "",
                    bits_name(lw_size_of(operand->type)), i);
    }
}

static void write_reductions(const writer *w)
{
    define(w, "PASS_COUNT", w->stage->pass_count);
    define(w, "REDUCTION_COUNT", w->form->reduction_count);
    define(w, "WIDE_TOTALS", w->form->wide_totals);
    define(w, "TOTALS_HAVE_POSITIONS", w->form->has_positions);
    define(w, "STOPPING_PASSES", (int)w->form->stopping_passes);
    fputs("\n#define LW_REDUCTIONS(X)", w->out);
    for (int i = 0, number = 0; i < w->stage->step_count; i++) {
        const lw_step *step = &w->stage->steps[i];
        if (step->kind == LW_STEP_REDUCE) {
            fprintf(w->out, " X(%d, %d, ", number++, step->pass);
            write_reduction_kind(w, step);
            fputc(')', w->out);
        }
    }
}

lw_status lw_cl_stage_source(const lw_stage *stage, const lw_cl_form *form, char **source)
{
    lw_text text;
    LW_TRY(lw_text_open(&text));
    writer w = {.out = text.out, .stage = stage, .form = form, .width = 1 << form->width_bits};
    for (int i = 0, count = 0; i < stage->operand_count; i++)
        w.varying[i] = lw_cl_has_strides(&stage->operands[i]) ? count++ : -1;
    int functions = 0;
    for (int i = 0; i < stage->step_count; i++)
        functions += is_function(&stage->steps[i]);
    w.calls_ops = functions > MOST_INLINED_FUNCTIONS;

    write_library(&w);
    if (w.calls_ops)
        write_called_ops(&w);
    write_operands(&w);
    write_uniform_steps(&w);
    write_element_steps(&w);
    if (stage->reduces) {
        write_reductions(&w);
        write_row_steps(&w);
    }
    fputc('\n', w.out);
    lw_write_clc_file(w.out, stage->reduces ? "kernels/reduce.h" : "kernels/map.h");
    LW_TRY(lw_text_close(&text));
    *source = text.bytes;
    return LW_OK;
}
