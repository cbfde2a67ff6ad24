/* Decides which values are stored, and in which stage.
 *
 * Elementwise values and views have no stage: every stage that needs one computes it, so they take no memory.
 * Reductions, products, updates and values of whole rows are stored. So is a value that is cut: one that a
 * product, a gather or a stage of whole rows needs in memory,
 * that would be computed too often, that can be stored in place of a product, or without which a stage would
 * have too many operands.
 *
 * From here on, axes that are LW_ONE are ignored. */
#pragma once
#include "compiler/path_table.h"
#include "compiler/schedule.h"

/* How a value gets an argument, with any views between them as one path. Each is settled when its user is
 * placed, so a later cut changes nothing that was decided. */
typedef struct lw_edge {
    int source, path;
    bool is_loaded; /* from where the source is stored, unless the same stage computes it */
} lw_edge;

/* A sorted run of lw_placement.members: the operands that a computation needs, each a value along a path. */
typedef struct lw_leaves {
    int first, count;
} lw_leaves;

/* The earliest that a value can be computed. */
typedef struct lw_readiness {
    int stage, pass; /* stage -1 if it needs nothing that is stored */
    int row_path;    /* to that stage's rows; LW_NO_PATH if it must wait for a later stage */
    int generations; /* how many stages' work computing it repeats */
    lw_leaves leaves;
} lw_readiness;

typedef struct lw_placed {
    int last_use;   /* the last value that needs it, INT_MAX for an output, or 0 for none */
    int storage;    /* the value whose memory it has: itself, or the first of a run of updates */
    int output;     /* that it is, or -1. Of a storage: that its last update is. */
    bool is_shared; /* several values need it */
    bool is_early, precedes_check; /* see checks.c */
    bool is_cut;                   /* the fields below are placed anew in each round */
    bool is_in_output;
    bool carries_sums;       /* nothing else needs the sums of the product that it is made from */
    int row_path;            /* to its stage's rows, if that stores it once for each; else LW_NO_PATH */
    int stage;               /* that stores it, or -1 */
    int anchor, anchor_path; /* of a view: what to cut in its place */
    lw_edge edges[4];        /* where argument a is indexed, edge a + 2 leads along that axis */
    lw_readiness ready;
} lw_placed;

typedef struct lw_store {
    lw_edge value;
    bool per_row; /* then both paths start from the rows' axes, which may be the value's in another order */
    bool is_fill; /* the copy of an input that updates start from */
    int storage;  /* a value, or -1 for only an output */
    int output;
    int path;     /* from the value's axes to the storage's */
    int previous; /* in the same stage, or -1 */
} lw_store;

typedef struct lw_placed_stage {
    lw_stage_kind kind;
    lw_space space;
    bool is_closed; /* to other work over its whole space */
    int owner;      /* the value that a product, a check or a stage of whole rows is for; else 0 */
    int second;     /* of a transform: its LW_VALUE_SECOND, or 0 if nothing needs that */
    lw_leaves leaves;
    int last_store; /* or -1 */
} lw_placed_stage;

typedef struct lw_placement {
    lw_typed *t;
    const int *outputs;
    lw_path_table paths;
    lw_placed *values;
    int *last_reader;                 /* by input: a stage */
    int first_output_stage;           /* the one after the last check so far */
    lw_pool stages, stores, reshapes; /* of lw_placed_stage, lw_store and lw_reshape_guard */
    lw_pool known_leaves, members;    /* of lw_leaf, and of their numbers */
    bool reorders_results;
} lw_placement;

typedef struct lw_leaf {
    int value, path; /* LW_NO_PATH stands for a store */
    int gather;      /* whose table it is, or 0 */
} lw_leaf;

static inline lw_placed_stage *lw_stage_at(const lw_placement *p, int stage)
{
    return LW_ITEMS(lw_placed_stage, p->stages) + stage;
}
static inline bool lw_is_stored(const lw_placement *p, int value) { return p->values[value].stage >= 0; }

/* The first few, without those that only gradients follow. */
static inline int lw_needed_arguments(const lw_value *value)
{
    bool is_checked = value->kind == LW_VALUE_MARK && value->variant == LW_MARK_CHECKED;
    return lw_is_view(value->kind) && !is_checked ? 1 : value->arg_count;
}

/* ---- placement.c ---- */

/* A failure is left in `t`. The caller frees the placement in any case. */
void lw_place_values(lw_typed *t, const int *outputs, lw_placement *p);
void lw_placement_free(lw_placement *p);

/* Stores the value, unless it is stored. */
void lw_cut(lw_placement *p, int value);

/* ---- checks.c ---- */

/* Sets `is_early` for the values that are placed first, and `precedes_check`. */
void lw_order_checks(lw_placement *p);

/* ---- edges.c ---- */

/* To a value as things stand, from a space that `path` leads from. */
lw_edge lw_edge_to(lw_placement *p, int value, int path);
lw_readiness lw_edge_readiness(lw_placement *p, lw_edge edge);

/* Of the edge's source, and along its own axes. */
lw_leaves lw_source_leaves(lw_placement *p, lw_edge edge);

lw_leaf lw_leaf_at(const lw_placement *p, lw_leaves leaves, int index);
lw_leaves lw_single_leaf(lw_placement *p, int value, int path);
lw_leaves lw_table_leaf(lw_placement *p, int gather);
lw_leaves lw_leaves_along(lw_placement *p, lw_leaves leaves, int path);

/* The count is -1 if the union has more than `limit`. */
lw_leaves lw_join_leaves(lw_placement *p, lw_leaves a, lw_leaves b, int limit);

/* What a leaf is when the program runs, but for a temporary's number. */
lw_operand_source lw_source_of(const lw_placement *p, int value, int path);

/* ---- stage_choice.c ---- */

enum {
    /* The rest is room for what a stage's kind needs besides. */
    LW_MAX_STAGE_LEAVES = LW_MAX_OPERANDS - 8,
    LW_MAX_VALUE_LEAVES = LW_MAX_STAGE_LEAVES - 4
};

/* After all the others. */
int lw_new_stage(lw_placement *p, lw_stage_kind kind, lw_space space, lw_leaves leaves);

/* From a stage's space to its rows. */
int lw_path_to_rows(lw_placement *p, int stage);

/* A stage over this space that can compute the value and store it, from `earliest` on. A map may join a
 * reduction's stage. */
int lw_choose_stage(lw_placement *p, lw_stage_kind kind, lw_space space, const lw_readiness *ready,
                    int stored, int earliest);

/* The path from the rows of the stage that a value waits for, if the value has one element for each; else
 * LW_NO_PATH. It may reorder the axes, as the gradient of a product does. The shape has no ones. */
int lw_path_from_rows(lw_placement *p, const lw_readiness *ready, const lw_shape *shape);

void lw_add_store(lw_placement *p, int stage, lw_store store);

/* Chooses a stage for a store over this shape, adds it there, and returns that stage. Sets `per_row`. */
int lw_place_store(lw_placement *p, lw_store *store, lw_shape shape, int earliest);

/* ---- storage.c ---- */

/* Finds the updates that can go into the memory of the one before, or of an output. */
void lw_share_storage(lw_placement *p);
void lw_place_update(lw_placement *p, int update);

/* Whether the arrays that a reshape reads can be read along its path. Adds the guards that keep it so. */
bool lw_strides_express(lw_placement *p, int reshape);

/* Stores a reshape by going through its argument, which needs no strides to fit. */
void lw_copy_reshape(lw_placement *p, int reshape);

/* ---- repeats.c ---- */

/* Marks as cut the values that cost more to compute again than to store. Returns whether there are any. */
bool lw_cut_repeats(lw_placement *p);
