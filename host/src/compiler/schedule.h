/* A schedule: what the compiler makes of a program. It serves every call with the same types and ranks that
 * passes its guards, and never changes. */
#pragma once
#include "compiler/path.h"
#include "stage/stage.h"

/* The axes that a stage iterates over. None is LW_ONE. */
typedef struct lw_space {
    lw_shape shape;
    unsigned reduced;
} lw_space;

typedef enum lw_source_kind {
    LW_FROM_INPUT,
    LW_FROM_OUTPUT,
    LW_FROM_TEMPORARY,
    LW_FROM_POSITIONS, /* of a row-major array, which has no memory */
    LW_FROM_EXTENT,    /* the one that `index` is, cast to the operand's type */
    LW_FROM_STAGE      /* an LW_ROLE_RESULT */
} lw_source_kind;

/* What a stage's operand is. */
typedef struct lw_operand_source {
    lw_source_kind kind;
    int index;
    lw_shape shape; /* of the array */
    int path;       /* from the stage's space to the array */
    bool in_place;  /* the stage also reads what it writes here */
    /* Of an indexed operand: its extra axis, and the path from there to the array. */
    lw_extent indexed_extent;
    int indexed_path;
} lw_operand_source;

/* Of a stage whose one output is the worst of some indices. The subject is null for any other. */
typedef struct lw_scheduled_check {
    const char *subject;
    lw_position at;
    lw_extent extent;
    bool is_signed;
} lw_scheduled_check;

typedef struct lw_scheduled_stage {
    lw_stage stage;
    lw_space space;
    lw_operand_source *sources;
    lw_scheduled_check check;
    void *kernel;       /* the runtime's */
    bool shares_kernel; /* with an earlier stage, which owns it */
} lw_scheduled_stage;

typedef struct lw_input_slot {
    bool matters; /* else it may be anything, or unbound */
    bool is_untyped;
    lw_type type;   /* 0 if it was not bound */
    int other_part; /* as in lw_request */
    lw_shape shape;
    int last_stage; /* that reads it, or -1 */
} lw_input_slot;

typedef struct lw_output_slot {
    int node;
    lw_type type;
    int other_part; /* as in lw_request */
    lw_shape shape;
    bool is_read_back;
    int first_stage; /* that writes it */
    /* If it is an input with updates: that input, whose copy is all that the first stage does, and the stage
     * of the first update. Else the input is -1. */
    int updated_input, update_stage;
} lw_output_slot;

/* Temporaries whose stages do not overlap share a buffer. */
typedef struct lw_temporary {
    lw_type type;
    lw_shape shape;
    int first_stage, last_stage, buffer;
} lw_temporary;

typedef struct lw_scheduled_term {
    lw_term term;
    lw_extent extent;
    lw_position at;
} lw_scheduled_term;

/* A reshape that strides had to express; or one that was copied since they could not, as a preference. */
typedef struct lw_reshape_guard {
    lw_operand_source source;
    bool is_expressible;
} lw_reshape_guard;

typedef struct lw_schedule {
    int input_count, output_count, buffer_count, extent_count;
    bool reorders_results; /* `keeps_result_order` would write some of them later */
    lw_input_slot *inputs;
    lw_output_slot *outputs;
    lw_pool stages, temporaries, paths, terms, guards, reshapes; /* of the types above; terms in order */
} lw_schedule;

/* The strides of an operand along its path. `array` is null for a row-major one. False if strides cannot
 * express one of its reshapes. */
bool lw_source_striding(const lw_operand_source *source, const lw_array *array, const lw_path *paths,
                        const int64_t *extents, lw_striding *striding);
