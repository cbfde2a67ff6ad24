#include "opencl/stage_source.h"
#include "opencl/library_source.h"
#include "opencl/outline.h"
#include "opencl/product_source.h"
#include "opencl/reduction_source.h"
#include "opencl/step_text.h"
#include "opencl/text.h"
#include <stdlib.h>

static void write_steps(const lw_step_writer *w, const char *name, lw_level level)
{
    fprintf(w->out, "\n#define LW_%s_STEPS", name);
    lw_write_declarations(w, level);
    for (int i = 0; i < w->stage->step_count; i++)
        if (w->stage->steps[i].level == level)
            lw_write_step(w, i);
}

static void write_library(const lw_step_writer *w)
{
    lw_library_needs needs = {0};
    LW_EACH_STEP (step, w->stage) {
        if (step->kind == LW_STEP_OP)
            lw_library_need(&needs, step->id, step->body_lane);
        if (lw_is_search(step))
            lw_library_need(&needs, LW_ID_sorts_before, step->body_lane);
        if (step->kind == LW_STEP_MOVE && (step->id == LW_MOVE_store_f16 || step->id == LW_MOVE_store_bf16))
            needs.lane_file[0] = "kernels/narrowing.h";
    }
    if (w->stage->kind == LW_STAGE_PRODUCT)
        lw_need_widening(w->stage, &needs);
    if (w->stage->kind == LW_STAGE_TRANSFORM)
        needs.lane_file[w->stage->operands[0].type == LW_F64] = "fourier.h";
    else
        needs.only_width = w->width;
    lw_write_library_part(w->out, &needs);
}

static void write_shape(const lw_step_writer *w)
{
    lw_write_definition(w, "WIDTH", w->width);
    lw_write_definition(w, "WIDTH_BITS", w->form->width_bits);
    lw_write_definition(w, "GROUP_SIZE", 1 << w->form->group_bits);
}

static void write_searches(const lw_step_writer *w)
{
    unsigned lanes = 0;
    LW_EACH_STEP (step, w->stage)
        lanes |= (unsigned)lw_is_search(step) << step->body_lane;
    fputs("\n#define LW_SEARCHES(X)", w->out);
    for (lw_lane lane = 0; lane < LW_LANE_COUNT; lane++)
        if (lanes >> lane & 1)
            fprintf(w->out, " X(%s, %s)", lw_lane_type_name(lane), lw_bits_type_name(lw_lane_size(lane)));
}

static void write_operands(const lw_step_writer *w)
{
    lw_write_definition(w, "TABLE_COUNT", w->form->table_count);
    lw_write_definition(w, "REDUCES", lw_reduces(w->stage));
    lw_write_definition(w, "LAYOUT_IN_BUFFER", w->form->layout_in_buffer);
    lw_write_definition(w, "OPERAND_COUNT", w->stage->operand_count);
    lw_write_definition(w, "VARYING_COUNT", w->form->varying_count);
    fputs("\n#define LW_POINTERS", w->out);
    for (int i = 0; i < w->stage->operand_count; i++) {
        const lw_stage_operand *operand = &w->stage->operands[i];
        if (lw_has_memory(operand))
            fprintf(w->out, " %s__global %s *p%d,", operand->role == LW_ROLE_INPUT ? "const " : "",
                    lw_bits_type_name(lw_size_of(operand->type)), i);
    }
    fputs("\n#define LW_POINTER_NAMES", w->out);
    for (int i = 0; i < w->stage->operand_count; i++)
        if (lw_has_memory(&w->stage->operands[i]))
            fprintf(w->out, " p%d,", i);
}

static void write_leading_inputs(const lw_step_writer *w)
{
    lw_write_definition(w, "AHEAD", w->form->ahead);
    lw_write_definition(w, "TILE_ROOM", w->form->tile_vectors);
    fputs("\n#define LW_LEADING_INPUTS(X)", w->out);
    for (int i = 0; i < w->form->leading_count; i++) {
        const lw_step *step = &w->stage->steps[w->form->leading[i]];
        fprintf(w->out, " X(%d, %d, %d, %s, ", i, step->id, w->varying[step->id],
                lw_bits_type_name(step->size));
        lw_write_access_type(w, step->size);
        fprintf(w->out, ", %u)", step->needed_in);
    }
}

/* Sums and products of integers wrap. */
static void write_rows_macros(const lw_step_writer *w)
{
    const lw_stage *stage = w->stage;
    lw_type type = stage->operands[0].type;
    const char *bits = lw_bits_type_name(lw_size_of(type));
    fprintf(w->out, "\n#define LW_VALUE %s\n#define LW_VALUE_BITS %s\n#define LW_INDEX %s",
            lw_is_float(type) || stage->kind == LW_STAGE_SORT ? lw_lane_type_name(lw_lane_of(type)) : bits,
            bits, lw_size_of(stage->operands[1].type) == 8 ? "long" : "int");
    lw_write_definition(w, "HAS_FLOATS", lw_is_float(type));
    lw_write_definition(w, "MULTIPLIES", stage->variant == LW_ID_prod);
    lw_write_definition(w, "CHUNK_BITS", w->form->chunk_bits);
}

static void write_transform_macros(const lw_step_writer *w)
{
    lw_write_definition(w, "FROM_REAL", w->stage->variant == LW_TRANSFORM_FROM_REAL);
    lw_write_definition(w, "TO_REAL", w->stage->variant == LW_TRANSFORM_TO_REAL);
    lw_write_definition(w, "CHUNK_BITS", w->form->chunk_bits);
}

static const char *shell_of(const lw_stage *stage, const lw_cl_form *form)
{
    if (stage->kind == LW_STAGE_MAP)
        return form->group_bits ? "kernels/gpu/map.h" : "kernels/cpu/map.h";
    if (stage->kind == LW_STAGE_REDUCE)
        return form->group_bits ? "kernels/gpu/reduce.h" : "kernels/cpu/reduce.h";
    if (stage->kind == LW_STAGE_SCAN)
        return form->group_bits ? "kernels/gpu/scan.h" : "kernels/cpu/scan.h";
    if (stage->kind == LW_STAGE_SORT)
        return "kernels/rows/sort.h";
    if (stage->kind == LW_STAGE_SCATTER)
        return stage->variant ? "kernels/gpu/scatter.h" : "kernels/cpu/scatter.h";
    if (stage->kind == LW_STAGE_TRANSFORM)
        return form->group_bits ? "kernels/gpu/transform.h" : "kernels/cpu/transform.h";
    return !form->is_tiled    ? "kernels/product/thin.h"
           : form->group_bits ? "kernels/product/tiles.h"
                              : "kernels/product/patches.h";
}

static lw_status write_step_macros(lw_step_writer *w)
{
    write_operands(w);
    write_searches(w);
    LW_TRY(lw_write_outlines(w));
    write_leading_inputs(w);
    write_steps(w, "UNIFORM", LW_LEVEL_UNIFORM);
    if (lw_reduces(w->stage))
        LW_TRY(lw_write_reduction_macros(w));
    else
        write_steps(w, "ELEMENT", LW_LEVEL_ELEMENT);
    if (w->stage->kind == LW_STAGE_PRODUCT)
        lw_write_product_macros(w);
    return LW_OK;
}

static lw_status write_program(lw_step_writer *w)
{
    write_library(w);
    lw_write_called_ops(w);
    write_shape(w);
    if (w->stage->kind == LW_STAGE_TRANSFORM)
        write_transform_macros(w);
    else if (lw_is_row_kind(w->stage->kind))
        write_rows_macros(w);
    else
        LW_TRY(write_step_macros(w));
    fputc('\n', w->out);
    lw_write_clc_file(w->out, shell_of(w->stage, w->form));
    return LW_OK;
}

lw_status lw_cl_stage_source(const lw_stage *stage, const lw_cl_form *form, char **source)
{
    lw_text text;
    LW_TRY(lw_text_open(&text));
    lw_step_writer w = {.out = text.out, .stage = stage, .form = form, .width = 1 << form->width_bits};
    for (int i = 0, count = 0; i < stage->operand_count; i++)
        w.varying[i] = lw_cl_has_strides(&stage->operands[i]) ? count++ : -1;
    lw_status status = write_program(&w);
    free(w.outlined);
    LW_TRY(lw_text_close(&text));
    if (status == LW_OK)
        *source = text.bytes;
    else
        free(text.bytes);
    return status;
}
