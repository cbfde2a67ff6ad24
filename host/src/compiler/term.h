/* Extents: the integer expressions that give sizes, offsets and steps. A compiled program holds no size, only
 * these, and evaluates them for each call. */
#pragma once
#include "language/graph.h"

/* The number of a term. */
typedef int32_t lw_extent;
enum { LW_ZERO, LW_ONE };

typedef struct lw_shape {
    int rank;
    lw_extent extent[LW_MAX_RANK]; /* LW_ZERO past the rank */
} lw_shape;

typedef enum lw_term_kind {
    LW_TERM_CONSTANT,
    LW_TERM_DIMENSION, /* axis b of input a */
    LW_TERM_INPUT,     /* what the 0-d integer input a holds */
    /* In the rest, a and b are earlier terms. */
    LW_TERM_FIT, /* a, which the type `constant` must hold */
    LW_TERM_ADD,
    LW_TERM_SUBTRACT,
    LW_TERM_MULTIPLY,
    LW_TERM_FLOOR_DIVIDE, /* as with the ops, dividing by 0 gives 0 */
    LW_TERM_CEIL_DIVIDE,
    LW_TERM_REMAINDER,
    LW_TERM_MINIMUM,
    LW_TERM_MAXIMUM,
    LW_TERM_FROM_END, /* a, but a + b if it is negative */
    /* These wrap. An offset can overflow only where no element is at it. */
    LW_TERM_OFFSET_ADD,
    LW_TERM_OFFSET_MULTIPLY
} lw_term_kind;

typedef struct lw_term {
    int64_t constant;
    lw_term_kind kind;
    lw_extent a, b;
} lw_term;

static inline bool lw_term_has_arguments(const lw_term *term) { return term->kind >= LW_TERM_FIT; }

/* False if it overflows, or needs an input that cannot be read. `values` are those of the earlier terms. */
bool lw_term_evaluate(const lw_term *term, const lw_array *const *inputs, const int64_t *values,
                      int64_t *value);

/* Says why that was false. */
lw_status lw_term_refuse(const lw_term *term, const lw_array *const *inputs, const char *const *input_names,
                         lw_position at);

bool lw_same_extents(const lw_shape *a, const lw_shape *b);
void lw_shape_values(const lw_shape *shape, const int64_t *extents, int64_t *values);

typedef enum lw_relation { LW_EQUAL, LW_DIFFERENT, LW_AT_MOST, LW_BELOW } lw_relation;

/* Something that the compiler relied on, and that each call must check. */
typedef struct lw_guard {
    lw_extent a, b;
    lw_relation relation;
    bool is_preference; /* the result is right without it, only slower */
    bool is_limit;      /* b is the library's limit, and says nothing of the room that a call needs */
    bool is_tie;        /* a and b are one extent to the compiler */
    /* The message: `subject`, then `format` with the values of `shown`. */
    const char *subject, *format;
    lw_extent shown[2];
    lw_position at;
} lw_guard;

static inline bool lw_guard_holds(const lw_guard *guard, const int64_t *extents)
{
    int64_t a = extents[guard->a], b = extents[guard->b];
    return guard->relation == LW_EQUAL       ? a == b
           : guard->relation == LW_DIFFERENT ? a != b
           : guard->relation == LW_AT_MOST   ? a <= b
                                             : a < b;
}

lw_status lw_guard_refuse(const lw_guard *guard, const int64_t *extents);

typedef struct lw_interval {
    int64_t low, high; /* INT64_MIN and INT64_MAX where there is no bound */
} lw_interval;

/* What a term can be while no input is larger than these. */
lw_interval lw_term_range(const lw_term *term, const lw_array *const *largest, const lw_interval *ranges);
