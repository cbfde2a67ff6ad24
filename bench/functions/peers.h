/* Other libraries' functions, opened at run time and called on whole arrays. */
#pragma once
#include "base/op_table.h"
#include "cpu/isa.h"
#include "support/timing.h"

enum { ELEMENTS = 4096 };

typedef struct job {
    const lw_op_row *row;
    lw_type type;
    const lw_isa *isa;
    const void *in[3];
    void *out[2];
    void (*function)(void); /* the peer's */
} job;

/* Each gives a contender that does the job with the same instruction set. It has no `run` if the library or
 * the function is missing. `name` is the function's in that library, and may be null. */
contender sleef_peer(job *j, const char *name, const char *accuracy);
contender libmvec_peer(job *j, const char *name);
contender mkl_peer(job *j, const char *name);
