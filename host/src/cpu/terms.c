#include "cpu/terms.h"

static bool is_op(const lw_step *step, int op) { return step->kind == LW_STEP_OP && step->id == op; }

/* Moves `value` to the operand of a square or an absolute value. */
static bool match_fold(const lw_stage *stage, int op, int *value, lw_term_fold *fold)
{
    const lw_step *step = &stage->steps[*value];
    bool squares = is_op(step, LW_ID_square) || (is_op(step, LW_ID_multiply) && step->arg[0] == step->arg[1]);
    bool drops_sign = is_op(step, LW_ID_abs);
    if (squares || drops_sign)
        *value = step->arg[0];
    *fold = op == LW_ID_max ? LW_LARGEST_SIZE
            : squares       ? LW_SUM_OF_SQUARES
            : drops_sign    ? LW_SUM_OF_SIZES
                            : LW_SUM_OF_TERMS;
    return op == LW_ID_sum || (op == LW_ID_max && drops_sign);
}

/* If `value` is `op` of something and a number for the whole row, moves it to the first and returns the
 * second. */
static int match_number(const lw_stage *stage, int op, int *value)
{
    const lw_step *step = &stage->steps[*value];
    for (int k = op == LW_ID_subtract; k < 2 && is_op(step, op); k++) {
        if (stage->steps[step->arg[k]].level != LW_LEVEL_ELEMENT) {
            *value = step->arg[!k];
            return step->arg[k];
        }
    }
    return -1;
}

bool lw_match_terms(const lw_stage *stage, const lw_step *reduction, lw_term_form *form)
{
    form->load = reduction->arg[0];
    if (!lw_lane_is_float(reduction->body_lane) ||
        !match_fold(stage, reduction->id, &form->load, &form->fold))
        return false;
    form->shift = match_number(stage, LW_ID_subtract, &form->load);
    form->scale = match_number(stage, LW_ID_multiply, &form->load);
    return stage->steps[form->load].kind == LW_STEP_LOAD &&
           stage->steps[form->load].level == LW_LEVEL_ELEMENT;
}

bool lw_pass_has_only_terms(const lw_stage *stage, int pass)
{
    bool computes = false;
    LW_EACH_STEP (step, stage) {
        lw_term_form form;
        if (step->pass != pass)
            continue;
        if (step->kind == LW_STEP_STORE && step->level == LW_LEVEL_ELEMENT)
            return false;
        if (step->kind == LW_STEP_REDUCE && !lw_match_terms(stage, step, &form))
            return false;
        computes |= step->kind == LW_STEP_REDUCE && form.load != step->arg[0];
    }
    return computes;
}
