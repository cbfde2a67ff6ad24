#include "opencl/outline.h"
#include "base/error.h"
#include "opencl/library_source.h"
#include <stdlib.h>

enum { LONG_STAGE = 512, LONGEST_STRETCH = 128, SHORTEST_STRETCH = 16 };

static bool is_arithmetic(const lw_step *step)
{
    return step->level == LW_LEVEL_ELEMENT &&
           (step->kind == LW_STEP_OP || step->kind == LW_STEP_MOVE || step->kind == LW_STEP_SECOND);
}

/* Steps of lower levels run elsewhere, so they do not end a stretch. Gives its arithmetic steps. */
static int measure_stretch(const lw_stage *stage, int first, int *end)
{
    int count = 0;
    for (*end = first; *end < stage->step_count; ++*end) {
        const lw_step *step = &stage->steps[*end];
        if (step->level != LW_LEVEL_ELEMENT && step->kind != LW_STEP_REDUCE)
            continue;
        bool starts_another = count >= LONGEST_STRETCH || step->needed_in != stage->steps[first].needed_in;
        if (!is_arithmetic(step) || (starts_another && step->kind != LW_STEP_SECOND))
            break;
        count++;
    }
    return count;
}

static void find_stretches(const lw_stage *stage, lw_outlined *outlined)
{
    for (int first = 0, end; first < stage->step_count; first = end) {
        end = first + 1;
        if (!is_arithmetic(&stage->steps[first]) || measure_stretch(stage, first, &end) < SHORTEST_STRETCH)
            continue;
        for (int i = first; i < end; i++)
            if (is_arithmetic(&stage->steps[i]))
                outlined[i] = (lw_outlined){.first = first, .end = end};
    }
    for (int i = 0; i < stage->step_count; i++)
        for (int a = 0; a < stage->steps[i].arg_count; a++)
            outlined[stage->steps[i].arg[a]].escapes |=
                outlined[stage->steps[i].arg[a]].end != outlined[i].end;
}

typedef enum listing { PARAMETERS = 1, CONSTANTS, ARGUMENTS } listing;

/* A zero is hidden behind the layout, and so comes from the caller. */
static bool is_written_inside(const lw_step *step)
{
    return step->kind == LW_STEP_CONSTANT && !lw_step_is_zero(step);
}

static void list_inputs(const lw_step_writer *w, int first, listing what)
{
    lw_step_writer inside = *w;
    inside.outlined = NULL;
    int end = w->outlined[first].end, mark = first * ARGUMENTS + (int)what;
    for (int i = first; i < end; i++)
        for (int a = 0; w->outlined[i].end == end && a < w->stage->steps[i].arg_count; a++) {
            int input = w->stage->steps[i].arg[a];
            const lw_step *step = &w->stage->steps[input];
            if (w->outlined[input].end == end || w->outlined[input].listed_by == mark ||
                is_written_inside(step) != (what == CONSTANTS))
                continue;
            w->outlined[input].listed_by = mark;
            if (what == PARAMETERS)
                fprintf(w->out, "%s%d x%d, ", lw_bits_type_name(step->size), w->width, input);
            if (what == ARGUMENTS)
                fprintf(w->out, "x%d, ", input);
            if (what == CONSTANTS) {
                lw_write_declaration(&inside, input);
                lw_write_step(&inside, input);
            }
        }
}

static bool is_output(const lw_step_writer *w, int first, int index)
{
    return w->outlined[index].end == w->outlined[first].end && w->outlined[index].escapes;
}

/* Every step is needed, so a stretch has an output. */
static void list_outputs(const lw_step_writer *w, int first, listing what)
{
    const char *separator = "";
    for (int i = first; i < w->outlined[first].end; i++) {
        if (!is_output(w, first, i))
            continue;
        if (what == PARAMETERS)
            fprintf(w->out, "%s%s%d *y%d", separator, lw_bits_type_name(w->stage->steps[i].size), w->width,
                    i);
        else
            fprintf(w->out, "%s&x%d", separator, i);
        separator = ", ";
    }
}

static void write_function(const lw_step_writer *w, int first)
{
    lw_step_writer inside = *w;
    inside.outlined = NULL;
    fprintf(w->out, "LW_COLD void lw_steps_%d(", first);
    list_inputs(w, first, PARAMETERS);
    list_outputs(w, first, PARAMETERS);
    fputs(") {", w->out);
    list_inputs(w, first, CONSTANTS);
    for (int i = first; i < w->outlined[first].end; i++) {
        if (w->outlined[i].end != w->outlined[first].end)
            continue;
        lw_write_declaration(&inside, i);
        lw_write_step(&inside, i);
        if (is_output(w, first, i))
            fprintf(w->out, " *y%d = x%d;", i, i);
    }
    fputs("\n}\n", w->out);
}

lw_status lw_write_outlines(lw_step_writer *w)
{
    if (w->form->group_bits || w->stage->step_count < LONG_STAGE)
        return LW_OK;
    w->outlined = calloc((size_t)w->stage->step_count, sizeof *w->outlined);
    if (!w->outlined)
        return lw_out_of_memory();
    find_stretches(w->stage, w->outlined);
    fputc('\n', w->out);
    lw_write_clc_file(w->out, "kernels/moves.h");
    for (int i = 0; i < w->stage->step_count; i++)
        if (w->outlined[i].end && w->outlined[i].first == i)
            write_function(w, i);
    return LW_OK;
}

void lw_write_outline_call(const lw_step_writer *w, int first)
{
    fprintf(w->out, "lw_steps_%d(", first);
    list_inputs(w, first, ARGUMENTS);
    list_outputs(w, first, ARGUMENTS);
    fputs(");", w->out);
}
