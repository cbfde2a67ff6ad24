/* Runs an op on given inputs, and measures its error. */
#pragma once
#include "accuracy/reference.h"
#include "cpu/isa.h"

/* What is on trial. */
typedef struct subject {
    const lw_op_row *row;
    lw_type type;
    const lw_isa *isa;
} subject;

/* The bits of one element of each operand. */
typedef struct trial {
    uint64_t in[3], out[2];
} trial;

enum { BATCH = 1024 };

static inline lw_type input_type(const subject *s, int i) { return lw_op_input_type(s->row, s->type, i); }
static inline lw_type output_type(const subject *s, int i) { return lw_op_output_type(s->row, s->type, i); }

bool has_reference(const subject *s);

/* In ULPs; 0 if the result is fixed to the bit. */
double bound_of(const subject *s);

/* Fills in the results of at most BATCH trials, from one call. */
void run_trials(const subject *s, size_t count, trial *trials);

/* The error in ULPs of the exact value, by MPFR. It is infinite for a wrong sign, for any NaN but a due and
 * canonical one, and for any other bits than the due ones where the bound is 0. */
double error_of(const subject *s, const trial *t);

/* Such as "f32 exp(0x1p+0) = 0x1.5bf0a8p+1, not 2.718281828". */
text trial_text(const subject *s, const trial *t);

/* The worst of the trials so far. */
typedef struct verdict {
    double error;
    trial worst;
    uint64_t count;
    bool exhaustive;
} verdict;

/* A trial that a screen in double precision puts at or below this cannot change the verdict. */
double screen_threshold(const subject *s, const verdict *v);

/* Measures with error_of, and keeps the trial if it is the worst. The caller counts. */
void weigh(const subject *s, const trial *t, verdict *v);

/* Runs, measures and counts at most BATCH trials. */
void judge_trials(const subject *s, size_t count, trial *trials, verdict *v);
