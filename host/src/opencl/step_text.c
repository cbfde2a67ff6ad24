#include "opencl/step_text.h"
#include "opencl/outline.h"
#include <inttypes.h>

/* Past this many, a driver's time to compile inlined functions grows faster than their number. On a CPU a
 * call costs little, so there an op that stands in a stage many times is always called. */
enum { MOST_INLINED_FUNCTIONS = 12, MOST_COPIES_ON_A_CPU = 3 };

static const char *const lane_names[LW_LANE_COUNT] = {"float", "int", "uint", "double", "long", "ulong"};

const char *lw_lane_type_name(lw_lane lane) { return lane_names[lane]; }

const char *lw_bits_type_name(size_t size)
{
    return size == 1 ? "uchar" : size == 2 ? "ushort" : size == 4 ? "uint" : "ulong";
}

/* NVIDIA's accesses have at most four lanes, so on a GPU narrow elements go as words. */
void lw_write_access_type(const lw_step_writer *w, size_t size)
{
    size_t bytes = size * (size_t)w->width;
    if (w->form->group_bits == 0 || size >= 4)
        fprintf(w->out, "%s%d", lw_bits_type_name(size), w->width);
    else if (bytes <= 4)
        fputs(lw_bits_type_name(bytes), w->out);
    else
        fprintf(w->out, "uint%zu", bytes / 4);
}

void lw_write_definition(const lw_step_writer *w, const char *name, int value)
{
    fprintf(w->out, "\n#define LW_%s %d", name, value);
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
static void write_overload(const lw_step_writer *w, const lw_step *step, const int32_t *names,
                           const char *second)
{
    const lw_op_row *row = &lw_op_rows[step->id];
    bool gives_mask = row->signature == LW_TEST || row->signature == LW_COMPARE;
    if (gives_mask)
        fputs("LW_BOOL_OF", w->out);
    else
        fprintf(w->out, "as_%s%d", lw_bits_type_name(lw_lane_size(step->body_lane)), w->width);
    fprintf(w->out, "(lw_%s(", row->info.name);
    for (int i = 0; i < step->arg_count; i++)
        fprintf(w->out, "%sas_%s%d(x%d)", i ? ", " : "", argument_name(step, i), w->width, names[i]);
    if (has_second(step))
        fprintf(w->out, ", &%s", second);
    fputs("))", w->out);
}

bool lw_step_is_function(const lw_step *step)
{
    if (step->kind != LW_STEP_OP || has_second(step))
        return false;
    const lw_op_info *info = &lw_op_rows[step->id].info;
    return info->accuracy != LW_ACCURACY_EXACT || step->id == LW_ID_remainder || step->id == LW_ID_fmod;
}

static void write_op(const lw_step_writer *w, int index)
{
    const lw_step *step = &w->stage->steps[index];
    if (w->is_called[step->id] && lw_step_is_function(step)) {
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

int lw_total_of(const lw_stage *stage, int index)
{
    int total = 0;
    for (int i = 0; i < index; i++)
        total += stage->steps[i].kind == LW_STEP_REDUCE && stage->steps[i].pass == stage->steps[index].pass;
    return total;
}

void lw_write_reduction_kind(const lw_step_writer *w, const lw_step *step)
{
    static const char *const lanes[LW_LANE_COUNT] = {
        " | LW_FLOAT", " | LW_INT", "", " | LW_FLOAT | LW_WIDE", " | LW_INT | LW_WIDE", " | LW_WIDE"};
    static const char *const kinds[LW_FIRST_INTERNAL_OP] = {
        [LW_ID_sum] = "LW_SUM", [LW_ID_prod] = "LW_PROD",           [LW_ID_min] = "LW_MIN",
        [LW_ID_max] = "LW_MAX", [LW_ID_argmin] = "LW_ARG | LW_MIN", [LW_ID_argmax] = "LW_ARG | LW_MAX",
        [LW_ID_any] = "LW_ANY"};
    fprintf(w->out, "(%s%s)", kinds[step->id], lanes[step->body_lane]);
}

static void write_reduced(const lw_step_writer *w, int index)
{
    const lw_step *step = &w->stage->steps[index];
    if (lw_seeks_position(step->id)) {
        fprintf(w->out, "LW_POSITION(%d)", lw_total_of(w->stage, index));
        return;
    }
    fprintf(w->out, "convert_%s%d(LW_RESULT(%d, ", lw_bits_type_name(step->size), w->width,
            lw_total_of(w->stage, index));
    lw_write_reduction_kind(w, step);
    fputs("))", w->out);
}

/* Leaves the macro's parenthesis open. */
static void write_access(const lw_step_writer *w, const char *macro, const lw_step *step)
{
    int level = w->stage->operands[step->id].level;
    if (level == LW_LEVEL_UNIFORM)
        fprintf(w->out, "%s_UNIFORM(%d", macro, step->id);
    else
        fprintf(w->out, "%s%s, %d, %d", macro, level == LW_LEVEL_ROW ? "_ROWS(row" : "(cursor", step->id,
                w->varying[step->id]);
}

static void write_load(const lw_step_writer *w, int index)
{
    const lw_step *step = &w->stage->steps[index];
    for (int i = 0; i < w->form->leading_count; i++)
        if (w->form->leading[i] == index) {
            fprintf(w->out, "LW_TAKE(%d, %d, %d, %s)", i, step->id, w->varying[step->id],
                    lw_bits_type_name(step->size));
            return;
        }
    write_access(w, step->kind == LW_STEP_LOAD ? "LW_LOAD" : "LW_INDEX", step);
    fputc(')', w->out);
}

static void write_gather(const lw_step_writer *w, const lw_step *step)
{
    int table = w->stage->operand_count;
    for (int i = 0; i < step->id; i++)
        table += 2 * w->stage->operands[i].is_indexed;
    const char *sought = lw_is_search(step)                        ? lane_names[step->body_lane]
                         : w->stage->steps[step->arg[0]].size == 8 ? "long"
                                                                   : "int";
    write_access(w, lw_is_search(step) ? "LW_SEARCH" : "LW_GATHER", step);
    fprintf(w->out, ", %d, as_%s%d(x%d), %d)", table, sought, w->width, step->arg[0],
            step->bits == LW_TAKE_SLICES || step->bits == LW_SEARCH_RIGHT);
}

static uint64_t bits_of(const lw_step *step) { return step->size == 8 ? step->bits : (uint32_t)step->bits; }

bool lw_step_is_zero(const lw_step *step)
{
    return step->kind == LW_STEP_CONSTANT && lw_lane_is_float(step->lane) &&
           bits_of(step) << (65 - 8 * step->size) == 0;
}

static void write_constant(const lw_step_writer *w, const lw_step *step)
{
    fprintf(w->out, "0x%" PRIx64 "%s%s", bits_of(step), step->size == 8 ? "UL" : "U",
            lw_step_is_zero(step) ? " | LW_HIDDEN_ZERO" : "");
}

static void write_value(const lw_step_writer *w, int index)
{
    static const char *const moves[] = {
#define LW_MOVE(name, ...) #name,
#include "moves.def"
    };
    const lw_step *step = &w->stage->steps[index];
    switch (step->kind) {
    case LW_STEP_LOAD:
    case LW_STEP_INDEX:
        if (w->stage->operands[step->id].role == LW_ROLE_RESULT) {
            fputs("result", w->out);
            break;
        }
        write_load(w, index);
        break;
    case LW_STEP_GATHER:
        write_gather(w, step);
        break;
    case LW_STEP_CONSTANT:
        write_constant(w, step);
        break;
    case LW_STEP_MOVE:
        fprintf(w->out, "lw_move_%s(x%d)", moves[step->id], step->arg[0]);
        break;
    case LW_STEP_OP:
        write_op(w, index);
        break;
    case LW_STEP_SECOND:
        fprintf(w->out, "as_%s%d(second%d)", lw_bits_type_name(step->size), w->width, step->arg[0]);
        break;
    default:
        write_reduced(w, index);
    }
}

static void choose_called_ops(lw_step_writer *w)
{
    int copies[LW_OP_ID_LIMIT] = {0}, functions = 0;
    LW_EACH_STEP (step, w->stage)
        if (lw_step_is_function(step)) {
            copies[step->id]++;
            functions++;
        }
    for (int op = 0; op < LW_OP_ID_LIMIT; op++)
        w->is_called[op] =
            functions > MOST_INLINED_FUNCTIONS || (!w->form->group_bits && copies[op] > MOST_COPIES_ON_A_CPU);
}

void lw_write_called_ops(lw_step_writer *w)
{
    choose_called_ops(w);
    static const int32_t parameters[] = {0, 1, 2};
    bool written[LW_OP_ID_LIMIT][LW_LANE_COUNT] = {0};
    LW_EACH_STEP (step, w->stage) {
        if (!lw_step_is_function(step) || !w->is_called[step->id] || written[step->id][step->body_lane])
            continue;
        written[step->id][step->body_lane] = true;
        const char *bits = lw_bits_type_name(lw_lane_size(step->body_lane));
        fprintf(w->out, "LW_COLD %s%d lw_call_%s_%s(", bits, w->width, lw_op_rows[step->id].info.name,
                lane_names[step->body_lane]);
        for (int i = 0; i < step->arg_count; i++)
            fprintf(w->out, "%s%s%d x%d", i ? ", " : "", bits, w->width, i);
        fputs(") { return ", w->out);
        write_overload(w, step, parameters, NULL);
        fputs("; }\n", w->out);
    }
}

/* ---- Statements ---- */

void lw_write_step(const lw_step_writer *w, int index)
{
    const lw_step *step = &w->stage->steps[index];
    bool is_outlined = w->outlined && w->outlined[index].end;
    if (is_outlined && w->outlined[index].first != index)
        return;
    fputs(" \\\n    ", w->out);
    if (is_outlined) {
        lw_write_outline_call(w, index);
        return;
    }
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

void lw_write_feed(const lw_step_writer *w, int index)
{
    const lw_step *step = &w->stage->steps[index];
    fprintf(w->out, " \\\n    LW_FEED(%d, ", lw_total_of(w->stage, index));
    lw_write_reduction_kind(w, step);
    fprintf(w->out, ", x%d);", step->arg[0]);
}

void lw_write_declarations(const lw_step_writer *w, lw_level level)
{
    for (int i = 0; i < w->stage->step_count; i++)
        if (w->stage->steps[i].level == level && w->stage->steps[i].kind != LW_STEP_STORE)
            lw_write_declaration(w, i);
}

/* It starts at zero, so that a pass which skips the step does not carry its value around a loop. */
void lw_write_declaration(const lw_step_writer *w, int index)
{
    const lw_step *step = &w->stage->steps[index];
    if (w->outlined && w->outlined[index].end && !w->outlined[index].escapes)
        return;
    fprintf(w->out, " \\\n    %s%d x%d = 0;", lw_bits_type_name(step->size), w->width, index);
    if (!has_second(step))
        return;
    bool is_exponent = lw_op_rows[step->id].signature == LW_SPLIT;
    fprintf(w->out, " %s%d second%d = 0;",
            is_exponent ? signed_name(step->body_lane) : lane_names[step->body_lane], w->width, index);
}
