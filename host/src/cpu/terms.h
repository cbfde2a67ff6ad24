/* A pass that only sums terms such as (x - c)^2 would spend most of its time storing them. Its folds compute
 * them instead, straight from memory. */
#pragma once
#include "stage/stage.h"

/* The terms of a reduction, as lw_term_loop has them. The last three are steps, or -1 where there is none. */
typedef struct lw_term_form {
    lw_term_fold fold;
    int load, scale, shift;
} lw_term_form;

/* False if the reduction's terms have no such form. */
bool lw_match_terms(const lw_stage *stage, const lw_step *reduction, lw_term_form *form);

/* Whether the pass does nothing for each element but compute such terms, and at least one needs computing. */
bool lw_pass_has_only_terms(const lw_stage *stage, int pass);
