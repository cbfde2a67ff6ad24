/* A program as written: a graph of expressions that have no types or shapes yet. */
#pragma once
#include "base/op_table.h"
#include "base/pool.h"

enum {
    LW_MAX_TEXT = 1 << 20,
    LW_MAX_NESTING = 200,
    LW_MAX_NAME = 63,
    LW_MAX_PARAMETERS = 5,
    LW_MAX_ARRAYS = 4096, /* inputs of a program, and outputs of a run */
    LW_MAX_NODES = 100000
};

/* The name of a bare last expression. */
#define LW_BARE_OUTPUT "out"

/* Both are 0 in text that the user did not write. */
typedef struct lw_position {
    int line, column;
} lw_position;

/* lw_set_error, after the position if there is one. */
void lw_set_error_at(lw_position at, const char *format, ...) __attribute__((format(printf, 2, 3), cold));

typedef enum lw_node_kind {
    LW_NODE_INPUT,   /* input number `id` */
    LW_NODE_LITERAL, /* `bits`, of type bool, i64, f64, or u64 for what i64 cannot hold; or c128 for that f64
                        times i */
    LW_NODE_NAMED,   /* arg[0] as assigned to name `id`, whose node until then was `bits` - 1 */
    LW_NODE_OP,      /* result number `result` of op `id` */
    LW_NODE_REDUCE,  /* reduction `id`, with the arguments of LW_REDUCTION_SIGNATURE */
    LW_NODE_CALL,    /* function `id` of functions.def, with an argument for each parameter */
    LW_NODE_GRAD,    /* of arg[0], by the input or named value arg[1] */
    LW_NODE_NONE,
    LW_NODE_ELLIPSIS,
    LW_NODE_TYPE,
    LW_NODE_SLICE, /* start, stop and step */
    LW_NODE_TUPLE  /* of `id` items: the tuple arg[0], and then the item arg[1]. A list starts from `bits` 1.
                    */
} lw_node_kind;

/* Equal expressions are one node. */
typedef struct lw_node {
    uint64_t bits;
    lw_node_kind kind;
    lw_type type;
    int id, result;
    int arg_count, arg[LW_MAX_PARAMETERS]; /* earlier nodes */
    /* The fields above identify the node. */
    lw_position at;
    bool is_grad_target;
} lw_node;

typedef struct lw_name {
    char text[LW_MAX_NAME + 1]; /* padded with zeros, as the key */
    int node;                   /* its latest value */
    int input;                  /* its number as an input, or -1 */
    bool is_assigned;
    bool is_read; /* before any assignment */
} lw_name;

typedef struct lw_graph {
    lw_pool nodes, names;
    lw_pool inputs, outputs; /* of int: indices of names */
    int last_statement;      /* where its names start in `outputs` */
} lw_graph;

static inline lw_node *lw_node_at(const lw_graph *graph, int index)
{
    return (lw_node *)graph->nodes.items + index;
}
static inline lw_name *lw_name_at(const lw_graph *graph, int index)
{
    return (lw_name *)graph->names.items + index;
}

/* Name number `index` of graph->inputs or graph->outputs. */
static inline lw_name *lw_listed_name(const lw_graph *graph, const lw_pool *list, int index)
{
    return lw_name_at(graph, ((const int *)list->items)[index]);
}

void lw_graph_free(lw_graph *graph);

/* Null if the program has no such name. */
const lw_name *lw_graph_find(const lw_graph *graph, const char *text);

/* Fails with the name of the input, or output, that is nearest to `text`. */
lw_status lw_refuse_name(const lw_graph *graph, const char *text, bool is_output);

typedef struct lw_source {
    const char *text;
    const lw_literal *literals;
    size_t literal_count;
    bool is_internal; /* it has no positions, and may call internal ops and functions */
} lw_source;

/* Fills a new graph, which the caller frees whatever the status. */
lw_status lw_parse(const lw_source *source, lw_graph *graph);
