/* A stage: the unit of work that a backend runs in one go. It says what to compute, and a plan says where.
 * It holds no size, stride or pointer, so one kernel serves every call.
 *
 * The iteration space has kept axes and reduced axes. A row is one position in the kept axes. */
#pragma once
#include "base/op_table.h"

enum {
    LW_MAX_PASSES = 6,
    LW_MAX_OPERANDS =
        100 /* as pointers, they fit the 1024 bytes of kernel arguments that OpenCL guarantees */
};

typedef enum lw_stage_kind {
    /* Only kept axes, one pass, and no row-level steps. */
    LW_STAGE_MAP,

    /* For each row:
     *
     *     for pass in 0 .. pass_count:
     *         run the row steps of this pass
     *         if pass < pass_count: for each element, run the steps that the pass needs, and feed reductions
     *
     * Softmax has three passes: the maximum, the sum, and the store. */
    LW_STAGE_REDUCE,

    /* The last two operands are factors, of any types. For each row, both are converted to the type of
     * operand 0, and their products along the reduced axes are summed in the order of clc/chain.h. The steps
     * are those of a map over the kept axes, in which operand 0 is that sum. No output overlaps a factor. */
    LW_STAGE_PRODUCT,

    /* The rest take whole rows, along at most one reduced axis, and have no steps. Their last operand is the
     * output, which overlaps nothing. Its type fills a lane, and is that of operand 0. */

    /* Element i is the sum or the product, as `variant` says, of elements 0 to i in the order of clc/chain.h.
     * It starts from -0 or 1, and a NaN is the canonical one. Integers have 64 bits. */
    LW_STAGE_SCAN,

    /* Sorts i32 or i64. */
    LW_STAGE_SORT,

    /* The output is indexed. Its element d is the sum, from -0 and in the order of clc/chain.h, of the
     * elements of operand 0 for which operand 1 is d. That is i32 or i64; a negative one counts from the end,
     * and one that is out of range is passed over. If `variant` is 1, operand 1 is instead d << 32 |
     * position, sorted, with the output's extent as d for those out of range. */
    LW_STAGE_SCATTER,

    /* The discrete Fourier transform of each row, in f32 or f64 and not normalised, by the method of
     * docs/internals/transform-method.md. `variant` is an lw_transform_kind, which says what the operands
     * are: there may be two outputs. Those overlap no input, and a NaN in them is the canonical one. The
     * length n is the plan's row length, and at least 1. A spectrum of real values is indexed, with n/2 + 1
     * as its extent. */
    LW_STAGE_TRANSFORM,

    LW_STAGE_KIND_COUNT
} lw_stage_kind;

typedef enum lw_transform_kind {
    /* re, im -> re, im, with the forward sign. Swapping re and im on both sides gives the inverse. */
    LW_TRANSFORM_COMPLEX,
    /* x -> re, im of a spectrum. */
    LW_TRANSFORM_FROM_REAL,
    /* re, im of a spectrum -> x, with the inverse sign. It ignores im at 0 and, for an even n, at n/2. */
    LW_TRANSFORM_TO_REAL
} lw_transform_kind;

/* What a value varies with. A step's arguments may be of a lower level than its own. */
typedef enum lw_level { LW_LEVEL_UNIFORM, LW_LEVEL_ROW, LW_LEVEL_ELEMENT } lw_level;

typedef enum lw_step_kind {
    LW_STEP_LOAD,     /* the elements of operand `id`, as they are stored */
    LW_STEP_INDEX,    /* the i64 offset + sum(position * stride) of operand `id`, which has no memory */
    LW_STEP_GATHER,   /* looks arg[0] up in the indexed operand `id`, in the way `bits` says; see below */
    LW_STEP_CONSTANT, /* `bits`; a 32-bit value is in the low half */
    LW_STEP_MOVE,     /* lw_move `id` of arg[0] */
    LW_STEP_OP,       /* the body of op `id` for `body_lane`; all its arguments have that lane's size */
    LW_STEP_SECOND,   /* the second result of arg[0], which is always the step just before */
    LW_STEP_REDUCE,   /* reduction `id` of arg[0], whose lane is `body_lane`; see below */
    LW_STEP_STORE     /* writes arg[0], which has the size of the operand's type, to operand `id` */
} lw_step_kind;

/* A gather has its operand's level, which is never uniform. */
typedef enum lw_gather_kind {
    /* The element, as it is stored, at the i32 or i64 arg[0]. A negative one counts from the end, and one
     * that is out of range gives any element. The indexed axis is not empty. */
    LW_TAKE_ELEMENTS,
    LW_TAKE_SLICES, /* the same, where arg[0] stays the same along every axis that the operand has a stride on
                     */

    /* The i64 count of the sorted elements that come before arg[0], as the op sorts_before has it; or of
     * those that arg[0] does not come before. Both have the type of `body_lane`. */
    LW_SEARCH_LEFT,
    LW_SEARCH_RIGHT
} lw_gather_kind;

/* A backend has seven reductions. Each is a row-level step that is fed during `pass` and ready after it, and
 * gives the canonical NaN. A row may be empty, except for min, max, argmin and argmax.
 *
 *   sum, prod        of floats in the order of tree.h, and of 64-bit integers; an empty sum is +0
 *   min, max         in any lane, as the ops minimum and maximum order values
 *   argmin, argmax   the i64 position of the first NaN, else of the first extreme in that same order
 *   any              a u32 1 if some value is not zero (-0 is zero), else 0. A pass that feeds nothing else
 *                    and stores nothing should stop at the first one. */

static inline bool lw_follows_tree(int op, lw_lane lane)
{
    return lw_lane_is_float(lane) && (op == LW_ID_sum || op == LW_ID_prod);
}

static inline bool lw_seeks_position(int op) { return op == LW_ID_argmin || op == LW_ID_argmax; }

typedef struct lw_step {
    uint8_t kind;  /* an lw_step_kind */
    uint8_t level; /* an lw_level; a store has its operand's */
    uint8_t lane;  /* the value's lw_lane. Integer lanes of one size are interchangeable as arguments. */
    uint8_t
        size; /* the value's bytes: the lane's size, or 1 or 2 between a narrow type's memory and its move */
    uint8_t body_lane;
    uint8_t
        pass; /* the first that can compute it. Element stores have the last, and row stores pass_count. */
    uint8_t needed_in; /* for element steps, a bit for each pass that needs it. A backend may keep a value
                          from an earlier pass rather than compute it again. */
    uint8_t arg_count;
    int32_t id;
    int32_t arg[3]; /* earlier steps */
    uint64_t bits;
} lw_step;

typedef enum lw_role {
    LW_ROLE_INPUT,
    LW_ROLE_OUTPUT,
    LW_ROLE_INDEX, /* has no memory */
    LW_ROLE_RESULT /* what the stage's kind computes, in a type that fills a lane. It has no memory or
                      strides. */
} lw_role;

/* Its strides are zero along the axes that its level does not vary with, and an input's may be
 * along others. */
typedef struct lw_stage_operand {
    uint8_t role, level, type;
    bool is_indexed; /* it has one more axis, along which the data decide the position */
} lw_stage_operand;

static inline bool lw_has_memory(const lw_stage_operand *operand) { return operand->role <= LW_ROLE_OUTPUT; }

/* Every step is needed. The stores come last, so an output may be exactly an input of the same level. */
typedef struct lw_stage {
    lw_stage_kind kind;
    const lw_step *steps;
    int step_count;
    const lw_stage_operand *operands;
    int operand_count;
    int pass_count;
    int variant;
    bool takes_any_order; /* it reduces, and no result depends on the order of a row's elements */
    bool is_prepared;     /* its runs must never compile, so a backend may not put that off */
} lw_stage;

/* A stage of whole rows has null steps, to which C forbids even adding 0. */
#define LW_EACH_STEP(step, stage) \
    for (const lw_step *step = (stage)->steps; step && step < (stage)->steps + (stage)->step_count; step++)

static inline bool lw_reduces(const lw_stage *stage) { return stage->kind == LW_STAGE_REDUCE; }

static inline bool lw_is_row_kind(lw_stage_kind kind) { return kind > LW_STAGE_PRODUCT; }

static inline bool lw_is_search(const lw_step *step)
{
    return step->kind == LW_STEP_GATHER && step->bits >= LW_SEARCH_LEFT;
}

/* Gives the stage a copy of the steps that some store needs, and works out their passes.
 * free() stage->steps. */
lw_status lw_set_steps(lw_stage *stage, const lw_step *steps, int count);
