/* The typed graph: a program's values for given input types and ranks, with casts and views explicit,
 * literals settled, gradients expanded, and equal values shared.
 *
 * It is built on an example of the inputs, but holds for every call that passes its guards. What identifies a
 * value never depends on the example, since sharing decides how a gradient groups its sums. */
#pragma once
#include "compiler/term.h"
#include "language/functions.h"
#include "stage/stage.h"

/* The type of a float that has none yet, and of a pair of them. No such value is left when typing ends. */
#define LW_UNTYPED ((lw_type)(LW_C128 + 1))
#define LW_UNTYPED_COMPLEX ((lw_type)(LW_C128 + 2))

enum { LW_MAX_ARGUMENTS = 8, LW_MAX_VALUES = 500000, LW_NO_EXTENT = -1 };

typedef enum lw_value_kind {
    /* Arrays */
    LW_VALUE_CONSTANT, /* `bits`, as its lane holds it */
    LW_VALUE_INPUT,    /* number `id` */
    LW_VALUE_NUMBER,   /* 0-d: the extent `id` */
    LW_VALUE_INDEX,    /* each element's row-major position */
    LW_VALUE_EMPTY,    /* anything: what updates fill */
    LW_VALUE_OP,       /* result `variant` of op `id`, computing in `type_in` */
    LW_VALUE_CAST,     /* `variant` is 1 if it rounds or wraps to a narrow type, and 0 for a promotion */
    LW_VALUE_REDUCE,  /* a backend's reduction `id` along `axes`, which become ones; `variant` is an lw_checks
                       */
    LW_VALUE_PRODUCT, /* the chain-order sum of arg[0] * arg[1] along `axes` of section `id`, which become
                         ones */
    LW_VALUE_UPDATE,  /* arg[0], with arg[1] in section `id`; `variant` is 1 if that section was empty */
    LW_VALUE_GATHER, /* arg[1] looked up along axis `variant` of arg[0], in whose place it has `axes`; `id` is
                        LW_TAKE_ELEMENTS or a search */

    /* Whole rows along axis `variant`, as in the stages of these names */
    LW_VALUE_SCAN,      /* by reduction `id` */
    LW_VALUE_SORT,      /* of keys; or of an untyped value, descending if `id` is 1 */
    LW_VALUE_SCATTER,   /* of arg[0] by arg[1], to the extent `id`; where the target sorts, arg[2] is that
                           variant */
    LW_VALUE_TRANSFORM, /* the first result of the lw_transform_kind `id`, whose length is the extent `bits`
                         */

    LW_VALUE_SECOND, /* the imaginary part of the transform arg[0] */

    /* Views of arg[0] */
    LW_VALUE_MARK,      /* itself; `variant` is the lw_mark that says why */
    LW_VALUE_BROADCAST, /* repeated to fill the shape */
    LW_VALUE_TRANSPOSE, /* byte i of `bits` is the axis that becomes axis i, or -1; an axis left out is
                         * a one */
    LW_VALUE_WINDOW,    /* sliding along axis `variant`, with each window on a new last axis */
    LW_VALUE_SLICE,     /* section `id` */
    LW_VALUE_RESHAPE,   /* in the same row-major order */

    /* Numbers that take the type of what they meet */
    LW_VALUE_LITERAL, /* `type` and `bits` as in lw_node */
    LW_VALUE_EXTENT,  /* the extent `id` */

    LW_VALUE_COMPLEX, /* arg[0] + i arg[1]; see complex.h */

    /* As the nodes of these names; a tuple's `variant` is 1 if it is a list */
    LW_VALUE_NONE,
    LW_VALUE_ELLIPSIS,
    LW_VALUE_TYPE,
    LW_VALUE_BOUNDS, /* LW_NODE_SLICE */
    LW_VALUE_TUPLE
} lw_value_kind;

typedef enum lw_mark {
    LW_MARK_TARGET,     /* of a grad: node `id` */
    LW_MARK_PART,       /* of an update: a value of its own, so that it can be copied */
    LW_MARK_STOP,       /* no gradient passes */
    LW_MARK_OTHERS,     /* see prod_gradient.c */
    LW_MARK_TWIN,       /* its gradient goes to arg[1], which is never computed for its sake */
    LW_MARK_SLOPE,      /* its derivative is arg[1], which only a gradient computes */
    LW_MARK_TRUSTED,    /* a loss of its range does not matter, so gradients take it as an input */
    LW_MARK_FRACTION,   /* drawn by uniform */
    LW_MARK_CHECKED,    /* indices, whose check is arg[1] */
    LW_MARK_COMPLEX_OP, /* part `bits` of the complex op `id`, of the parts from arg[1] on; see complex_ops.c
                         */
    LW_MARK_APART       /* and above: see gradient.c */
} lw_mark;

/* A maximum that checks indices against the extent `bits`. stage/index_check.h says how they are numbered. */
typedef enum lw_checks { LW_CHECKS_NOTHING, LW_CHECKS_UNSIGNED, LW_CHECKS_SIGNED } lw_checks;

typedef struct lw_check_origin {
    int value;
    lw_position at;
    const char *function;
} lw_check_origin;

typedef struct lw_value {
    uint64_t bits;
    int id, arg[LW_MAX_ARGUMENTS]; /* earlier values */
    uint8_t kind, type, type_in, variant;
    uint8_t axes; /* a bit for each, from the first */
    uint8_t arg_count, zero[2];
    /* The fields above identify the value. */
    lw_shape shape;
    lw_extent as_extent; /* of a 0-d integer that is known before the program runs; else LW_NO_EXTENT */
    bool is_rounded;     /* it is as memory would hold it, and no f32 that stands for a narrow float */
    bool has_complex;    /* it is a complex value or type, or a tuple with one */
} lw_value;

static inline bool lw_is_view(lw_value_kind kind)
{
    return kind >= LW_VALUE_MARK && kind <= LW_VALUE_RESHAPE;
}

static inline bool lw_takes_rows(lw_value_kind kind)
{
    return kind >= LW_VALUE_SCAN && kind <= LW_VALUE_TRANSFORM;
}
static inline bool lw_is_check(const lw_value *value)
{
    return value->kind == LW_VALUE_REDUCE && value->variant;
}

/* Element i along an axis is element start + i * step of the whole. */
typedef struct lw_section {
    lw_shape shape;
    lw_extent start[LW_MAX_RANK], step[LW_MAX_RANK];
} lw_section;

/* What the compiler is given. */
typedef struct lw_request {
    const lw_graph *graph;
    const lw_array *const *inputs; /* in the graph's order; null where one is not bound */
    const lw_array *const *outputs;
    const int *output_nodes;
    const char *const *input_names, *const *output_names; /* null for a single op */
    int input_count, output_count;
    bool is_prepared;
    bool copies_reshapes;    /* all that some strides could not express */
    bool keeps_result_order; /* a stage of its own transposes a product or a reduction */
    /* A complex array is two real ones here. The real part has its number and its name, and the imaginary
     * part comes after all the named ones. These give each the number of the other, or -1; or are null. */
    const int *other_inputs, *other_outputs;
} lw_request;

static inline int lw_other_part(const int *others, int index) { return others ? others[index] : -1; }

/* The input or output that has the name. */
static inline int lw_named_part(const int *others, int index)
{
    return others && others[index] >= 0 && others[index] < index ? others[index] : index;
}

/* The input that has the output's name, and is the same part; or -1. */
int lw_namesake(const lw_request *request, int output);

/* What the compiler knows of the device. Constants are computed by the library's own loops, so that they have
 * the bits that arrays would. */
typedef struct lw_target {
    bool has_f64;
    bool compiles_stages; /* so a cheap op costs next to nothing, and a stage costs a launch */
    bool sorts_to_scatter;
    void (*cast)(lw_type from, lw_type to, const void *x, void *y);
    void (*apply)(int op, lw_type type, const void *const inputs[3], void *const outputs[2]);
} lw_target;

typedef struct lw_term_record {
    lw_term term;
    lw_extent same_as; /* a union-find over the extents that must be equal */
    bool is_known;     /* its example */
    bool is_natural;   /* never negative */
    lw_position at;
} lw_term_record;

/* After an error the builders still return, with value 0 or extent LW_ZERO, so callers check `status` only
 * where they would go wrong otherwise. */
typedef struct lw_typed {
    const lw_request *request;
    const lw_target *target;
    lw_pool values, sections;
    lw_pool terms, examples, guards; /* of lw_term_record, int64_t and lw_guard */
    lw_pool settled;                 /* untyped.c's */
    lw_pool checks;                  /* of lw_check_origin, by value */
    bool *reads_input;               /* whether anything depends on that input's type or shape */
    struct lw_formulas *formulas;
    int64_t work;
    lw_position at;       /* of what is being typed */
    const char *function; /* that the user called there */
    lw_status status;
} lw_typed;

#define lw_typed_fail(t, failure, ...) \
    ((t)->status == LW_OK ? (lw_set_error_at((t)->at, __VA_ARGS__), (t)->status = (failure), 0) : 0)

static inline bool lw_typed_ok(const lw_typed *t) { return t->status == LW_OK; }

/* It moves when another value is added. */
static inline const lw_value *lw_value_at(const lw_typed *t, int index)
{
    return LW_ITEMS(lw_value, t->values) + index;
}
static inline lw_value_kind lw_kind_of(const lw_typed *t, int value) { return lw_value_at(t, value)->kind; }
static inline lw_type lw_type_of(const lw_typed *t, int value) { return lw_value_at(t, value)->type; }
static inline lw_shape lw_shape_of(const lw_typed *t, int value) { return lw_value_at(t, value)->shape; }
static inline int lw_rank_of(const lw_typed *t, int value) { return lw_value_at(t, value)->shape.rank; }
static inline lw_section lw_section_at(const lw_typed *t, int index)
{
    return LW_ITEMS(lw_section, t->sections)[index];
}
static inline bool lw_is_none(const lw_typed *t, int value) { return lw_kind_of(t, value) == LW_VALUE_NONE; }

/* The caller frees it whatever the status. */
lw_status lw_typed_start(lw_typed *t, const lw_request *request, const lw_target *target);
void lw_typed_free(lw_typed *t);

/* Counts toward the limit that keeps compile time in hand. */
void lw_typed_spend(lw_typed *t, int work);

/* lw_pool_add and calloc, which record a failure. The first gives 0 after any error. */
int lw_typed_keep(lw_typed *t, lw_pool *pool, const void *item);
void *lw_typed_allocate(lw_typed *t, size_t count, size_t size);

int lw_typed_add(lw_typed *t, lw_value value);

/* With an extent that it equals, or LW_NO_EXTENT. */
int lw_typed_add_integer(lw_typed *t, lw_value value, lw_extent as_extent);

/* A value of the same type and shape, with that as its one argument, for the caller to finish. */
lw_value lw_typed_derive(const lw_typed *t, lw_value_kind kind, int value);
int lw_typed_mark(lw_typed *t, int value, lw_mark mark, int id);
int lw_without_marks(const lw_typed *t, int value);

/* All of an array of that shape. */
lw_section lw_whole(lw_shape shape);
int lw_typed_section(lw_typed *t, lw_section section);

/* The request's input, or one part of it, as a value; or a failure if it is not bound. */
int lw_typed_input(lw_typed *t, int input);

/* For messages; "float" if it has none yet. */
const char *lw_typed_type_name(lw_type type);
