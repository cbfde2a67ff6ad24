/* What the parts of the parser share. After an error every function still returns, with node 0.
 *
 * The parser recurses once per level of nesting. So that the deepest program fits a small stack, whatever
 * holds a token or a node on the way down is in a function of its own, marked LW_LEAF_FRAME. */
#pragma once
#include "language/functions.h"

typedef struct lw_parser {
    lw_lexer lexer;
    lw_graph *graph;
    bool is_internal;
    int nesting;
    int pair_count, pair; /* this statement's calls with two results, and the tuple of the last */
    lw_position pair_at;
} lw_parser;

#define LW_LEAF_FRAME __attribute__((noinline))

#define lw_parser_fail(parser, at, ...) lw_lexer_fail(&(parser)->lexer, LW_ERR_PROGRAM, at, __VA_ARGS__)

static inline bool lw_parser_ok(const lw_parser *parser) { return parser->lexer.status == LW_OK; }
static inline bool lw_parser_sees(const lw_parser *parser, const char *symbol)
{
    return lw_token_is(&parser->lexer.token, symbol);
}
static inline bool lw_parser_accept(lw_parser *parser, const char *symbol)
{
    return lw_lexer_accept(&parser->lexer, symbol);
}

/* ---- nodes.c ---- */

void lw_parser_expected(lw_parser *parser, const char *what);

/* Moves past the comma after an item, which may be missing before `closing`. */
void lw_parser_end_item(lw_parser *parser, const char *closing);

/* lw_pool_add, which gives 0 after an error. */
int lw_parser_add(lw_parser *parser, lw_pool *pool, const void *item);
int lw_parser_add_node(lw_parser *parser, const lw_node *node);
int lw_parser_node(lw_parser *parser, lw_node_kind kind, int id, lw_position at, int count, const int *args);
int lw_parser_literal(lw_parser *parser, lw_type type, uint64_t bits);
int lw_parser_type(lw_parser *parser, lw_type type);
int lw_parser_constant(lw_parser *parser, lw_node_kind kind);

/* A tuple with one more item. The empty one is lw_parser_constant(parser, LW_NODE_TUPLE). */
int lw_parser_append(lw_parser *parser, int tuple, int item);

/* A node to look at, even after an error. It moves when another is added. */
const lw_node *lw_parser_peek(const lw_parser *parser, int node);

/* The index of a name, which is new if its node is -1. */
int lw_parser_name(lw_parser *parser, const lw_token *token);

/* ---- parse_expression.c ---- */

int lw_parse_expression(lw_parser *parser);

/* `target += e` and its like, as the value of `target + e`. -1 if no such operator is next. */
int lw_parse_augmented(lw_parser *parser, int target);

/* ---- parse_operand.c ---- */

/* A name, literal, call or bracket, with the subscripts and attributes after it. */
int lw_parse_operand(lw_parser *parser);

/* ---- parse_call.c ---- */

/* From the function's name. `receiver` is what a method is called on, or -1. A call that is plainly NumPy's
 * may give an axis by position. */
int lw_parse_call(lw_parser *parser, int receiver, bool is_numpy);
