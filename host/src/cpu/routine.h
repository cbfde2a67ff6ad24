/* A stage as lists of scripts and loops that work on slots.
 *
 * A list runs on one tile at a time, and on each tile in turns that are short enough for the first-level
 * cache. A slot points at the current turn's values. A port is a slot that moves from turn to turn. */
#pragma once
#include "base/pool.h"
#include "cpu/tally.h"
#include "scripts.h"

typedef enum lw_slot_kind {
    LW_SLOT_FIXED,    /* stays at its buffer; the kinds after the next are ports */
    LW_SLOT_CONSTANT, /* the same, and that holds `bits` */
    LW_SLOT_OPERAND,  /* the first slots, in the stage's order. Points into the operand, if its
                       * layout allows. */
    LW_SLOT_OWN,      /* moves through its buffer */
    LW_SLOT_KEPT,     /* moves through the whole rows in its buffer, for a later pass */
    LW_SLOT_VIEW      /* repeats the uniform or row values of the slot `source` */
} lw_slot_kind;

/* How many values a buffer has room for. */
typedef enum lw_capacity {
    LW_FOR_ONE,
    LW_FOR_STRIP,
    LW_FOR_TURN,
    LW_FOR_GROUP,
    LW_FOR_TILE,
    LW_FOR_ROWS,
    LW_CAPACITY_COUNT
} lw_capacity;

/* How many copies its readers need of a value that is the same all along a line. */
typedef enum lw_repeat { LW_REPEAT_NONE, LW_REPEAT_TURN, LW_REPEAT_TILE } lw_repeat;

typedef struct lw_slot {
    uint8_t kind, capacity, repeat;
    uint8_t level, size; /* of its values */
    int32_t source;
    uint64_t bits;
} lw_slot;

/* A command whose handler is chosen for each run, once it is known which ports are scalars. */
typedef struct lw_draft {
    const lw_handlers *handlers; /* null ends a script */
    lw_reference x, y;
} lw_draft;

/* A script, or out[0], out[1] = loop(in[0], in[1], in[2]), or out[0] = move(in[0]), or else a gather of
 * in[0]. */
typedef struct lw_instruction {
    const lw_machine *machine;
    lw_loop *loop;
    lw_move_loop *move;
    int32_t script;        /* its first draft */
    int32_t cost;          /* of an element, where one simple op on 32 bits is 1 */
    int32_t in[3], out[2]; /* slots; -1 if unused */
    lw_step gather;
    int32_t sought_size;
    bool reads_indices; /* itself, from the operand in[0], which is then no port of it */
} lw_instruction;

typedef struct lw_reduction {
    lw_tally_kind kind;
    uint8_t pass;
    int32_t fed, result; /* slots */
    /* If its list has only terms (terms.h): their fold, and their slots or -1. */
    lw_term_fold term_fold;
    int32_t terms_of, scale, shift;
    int32_t squares; /* for LW_BOTH_SUMS, the other reduction */
    bool is_fed_by_other;
} lw_reduction;

/* The lists, in order: the uniform steps; for each pass its row steps and its element steps; the last row
 * steps. */
enum { LW_UNIFORM_LIST = 0, LW_MAX_LISTS = 2 * LW_MAX_PASSES + 2 };
static inline int lw_row_list(int pass) { return 1 + 2 * pass; }
static inline int lw_element_list(int pass) { return 2 + 2 * pass; }

/* A list ends where the next starts. */
typedef struct lw_list {
    int first_port, first_instruction;
    int cost;
    bool feeds;
    bool has_only_terms; /* and keeps none of them, so the folds can do its work */
} lw_list;

typedef struct lw_routine {
    lw_pool slots, drafts, instructions, reductions; /* of the types above */
    lw_pool ports;                                   /* slots, as int32_t */
    lw_list lists[LW_MAX_LISTS + 1];
    int buffers[LW_CAPACITY_COUNT]; /* how many slots have each capacity */
    /* The last moment at which each input is read, and the one at which each output is written. */
    int touched_at[LW_MAX_OPERANDS];
} lw_routine;

/* An index for a whole slice need not be repeated for each element. */
static inline bool lw_reads_own_indices(const lw_stage *stage, const lw_step *step)
{
    return step->kind == LW_STEP_GATHER && step->bits == LW_TAKE_SLICES &&
           stage->steps[step->arg[0]].kind == LW_STEP_LOAD && stage->steps[step->arg[0]].level == step->level;
}

/* With `keep`, an element value that a later pass needs is kept for the whole row, and not computed again.
 * Free the routine even on failure. */
lw_status lw_routine_build(const lw_stage *stage, const lw_loops *loops, bool keep, lw_routine *routine);
void lw_routine_free(lw_routine *routine);
