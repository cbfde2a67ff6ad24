/* What operators stand between: names, literals, brackets, subscripts and attributes. */
#include "language/parser.h"
#include <math.h>
#include <string.h>

/* Moves past `np.` and the submodules after it, and returns whether it was there. */
static bool parse_module(lw_parser *parser)
{
    lw_lexer *lexer = &parser->lexer;
    if (!(lw_token_is_name(&lexer->token, "np") || lw_token_is_name(&lexer->token, "numpy")) ||
        !lw_lexer_precedes(lexer, "."))
        return false;
    while (lexer->token.kind == LW_TOKEN_NAME && lw_lexer_precedes(lexer, ".")) {
        /* np.random.normal(0, 1) would be taken for a key and a shape. */
        if (lw_token_is_name(&lexer->token, "random"))
            lw_parser_fail(
                parser, lexer->token.at,
                "np.random has a hidden state, which no program has; give a key, as in normal(key, shape)");
        lw_lexer_advance(lexer);
        lw_lexer_advance(lexer);
    }
    return true;
}

LW_LEAF_FRAME static int read_variable(lw_parser *parser)
{
    const lw_token *token = &parser->lexer.token;
    lw_graph *graph = parser->graph;
    int index = lw_parser_name(parser, token);
    if (!lw_parser_ok(parser))
        return 0;
    lw_name *name = lw_name_at(graph, index);
    if (name->node < 0) {
        if (graph->inputs.count == LW_MAX_ARRAYS)
            lw_lexer_fail(&parser->lexer, LW_ERR_UNSUPPORTED, token->at, "more inputs than the limit of %d",
                          LW_MAX_ARRAYS);
        name->input = lw_parser_add(parser, &graph->inputs, &index);
        name->node = lw_parser_node(parser, LW_NODE_INPUT, name->input, token->at, 0, NULL);
    }
    name->is_read |= !name->is_assigned;
    return name->node;
}

static int read_numpy_constant(lw_parser *parser)
{
    const lw_token *token = &parser->lexer.token;
    if (lw_token_is_name(token, "newaxis"))
        return lw_parser_constant(parser, LW_NODE_NONE);
    if (lw_find_type(token->text))
        return lw_parser_type(parser, lw_find_type(token->text));
    if (!lw_token_is_name(token, "e"))
        lw_parser_fail(parser, token->at, "np.%s is not a constant: there are pi, e, inf, nan and newaxis",
                       token->text);
    uint64_t bits;
    memcpy(&bits, &(double){M_E}, sizeof bits);
    return lw_parser_literal(parser, LW_F64, bits);
}

/* Whatever is one token. */
static int parse_word(lw_parser *parser, bool is_numpy)
{
    const lw_token *token = &parser->lexer.token;
    int node = 0;
    if (token->kind == LW_TOKEN_LITERAL)
        node = lw_parser_literal(parser, token->type, token->bits);
    else if (lw_token_is(token, "..."))
        node = lw_parser_constant(parser, LW_NODE_ELLIPSIS);
    else if (lw_token_is_name(token, "None"))
        node = lw_parser_constant(parser, LW_NODE_NONE);
    else if (token->kind == LW_TOKEN_NAME)
        node = is_numpy ? read_numpy_constant(parser) : read_variable(parser);
    else
        lw_parser_expected(parser, "an expression");
    lw_lexer_advance(&parser->lexer);
    return node;
}

static int parse_bound(lw_parser *parser)
{
    bool is_left_out =
        lw_parser_sees(parser, ":") || lw_parser_sees(parser, ",") || lw_parser_sees(parser, "]");
    return is_left_out ? lw_parser_constant(parser, LW_NODE_NONE) : lw_parse_expression(parser);
}

static int parse_index(lw_parser *parser)
{
    lw_position at = parser->lexer.token.at;
    int bounds[3] = {lw_parser_sees(parser, ":") ? parse_bound(parser) : lw_parse_expression(parser)};
    if (!lw_parser_accept(parser, ":"))
        return bounds[0];
    bounds[1] = parse_bound(parser);
    bounds[2] =
        lw_parser_accept(parser, ":") ? parse_bound(parser) : lw_parser_constant(parser, LW_NODE_NONE);
    return lw_parser_node(parser, LW_NODE_SLICE, 0, at, 3, bounds);
}

/* The rest of a tuple, after its opening bracket. */
static int parse_items(lw_parser *parser, int tuple, const char *closing, int (*parse_item)(lw_parser *))
{
    while (lw_parser_ok(parser) && !lw_parser_accept(parser, closing)) {
        tuple = lw_parser_append(parser, tuple, parse_item(parser));
        lw_parser_end_item(parser, closing);
    }
    return tuple;
}

static int parse_parentheses(lw_parser *parser)
{
    if (lw_parser_accept(parser, ")"))
        return lw_parser_constant(parser, LW_NODE_TUPLE);
    int first = lw_parse_expression(parser);
    if (lw_parser_accept(parser, ","))
        return parse_items(parser, lw_parser_append(parser, lw_parser_constant(parser, LW_NODE_TUPLE), first),
                           ")", lw_parse_expression);
    if (!lw_parser_accept(parser, ")"))
        lw_parser_expected(parser, "')'");
    return first;
}

LW_LEAF_FRAME static int empty_list(lw_parser *parser)
{
    return lw_parser_add_node(parser,
                              &(lw_node){.kind = LW_NODE_TUPLE, .bits = 1, .at = parser->lexer.token.at});
}

static int parse_atom(lw_parser *parser)
{
    if (lw_parser_accept(parser, "("))
        return parse_parentheses(parser);
    if (lw_parser_accept(parser, "["))
        return parse_items(parser, empty_list(parser), "]", lw_parse_expression);
    bool is_numpy = parse_module(parser);
    if (parser->lexer.token.kind == LW_TOKEN_NAME && lw_lexer_precedes(&parser->lexer, "("))
        return lw_parse_call(parser, -1, is_numpy);
    return parse_word(parser, is_numpy);
}

LW_LEAF_FRAME static int parse_attribute(lw_parser *parser, int owner)
{
    static const struct {
        const char *name;
        lw_function function;
    } attributes[] = {{"T", LW_FUNCTION_permute_dims}, {"mT", LW_FUNCTION_matrix_transpose},
                      {"shape", LW_FUNCTION_shape},    {"size", LW_FUNCTION_size},
                      {"ndim", LW_FUNCTION_ndim},      {"dtype", LW_FUNCTION__dtype},
                      {"real", LW_FUNCTION_real},      {"imag", LW_FUNCTION_imag}};
    lw_position at = parser->lexer.token.at;
    for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++) {
        if (!lw_token_is_name(&parser->lexer.token, attributes[i].name))
            continue;
        lw_lexer_advance(&parser->lexer);
        int args[] = {owner, lw_parser_constant(parser, LW_NODE_NONE)};
        return lw_parser_node(parser, LW_NODE_CALL, attributes[i].function, at,
                              attributes[i].function == LW_FUNCTION_permute_dims ? 2 : 1, args);
    }
    lw_parser_expected(parser, "T, mT, shape, size, ndim, dtype, real, imag or a call after the '.'");
    return 0;
}

static int parse_subscript(lw_parser *parser, int owner)
{
    lw_position at = parser->lexer.token.at;
    lw_lexer_advance(&parser->lexer);
    if (lw_parser_sees(parser, "]"))
        lw_parser_expected(parser, "an index");
    if (parser->pair_count > 0 && owner == parser->pair)
        parser->pair_count--;
    int args[] = {owner, parse_items(parser, lw_parser_constant(parser, LW_NODE_TUPLE), "]", parse_index)};
    return lw_parser_node(parser, LW_NODE_CALL, LW_FUNCTION__subscript, at, 2, args);
}

int lw_parse_operand(lw_parser *parser)
{
    int node = parse_atom(parser);
    for (;;) {
        if (lw_parser_sees(parser, "["))
            node = parse_subscript(parser, node);
        else if (!lw_parser_accept(parser, "."))
            return node;
        else if (parser->lexer.token.kind == LW_TOKEN_NAME && lw_lexer_precedes(&parser->lexer, "("))
            node = lw_parse_call(parser, node, true);
        else
            node = parse_attribute(parser, node);
    }
}
