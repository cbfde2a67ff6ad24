/* Calls: arguments are matched to a signature here, so that a node has one for each parameter. */
#include "language/parser.h"
#include <stdio.h>
#include <string.h>

enum { MISSING = -1, SURPLUS = LW_MAX_PARAMETERS };

typedef struct open_call {
    lw_node node; /* its arg_count is the number of parameters */
    const char *signature;
    const char *name; /* in the program's text */
    int name_length;
    int most_positional, positional;
    bool has_gathered;
} open_call;

LW_LEAF_FRAME static void start_call(lw_parser *parser, open_call *c, bool is_numpy)
{
    const lw_token *name = &parser->lexer.token;
    *c = (open_call){.name_length = (int)strlen(name->text)};
    c->name = parser->lexer.next - c->name_length;
    c->signature = lw_find_function(name->text, parser->is_internal, &c->node);
    c->node.at = name->at;
    if (!c->signature) {
        lw_parser_fail(parser, name->at, "unknown function '%s'; did you mean '%s'?", name->text,
                       lw_nearest_function(name->text));
        c->signature = "x";
    }
    for (lw_parameter parameter; lw_parameter_at(c->signature, c->node.arg_count, &parameter);) {
        c->most_positional += !parameter.is_keyword_only || (is_numpy && c->node.arg_count == 1);
        c->node.arg[c->node.arg_count++] = MISSING;
    }
    lw_lexer_advance(&parser->lexer);
    lw_lexer_advance(&parser->lexer);
}

/* Appends the item to a list such as "a, b and c". */
static void list_item(char *list, size_t size, const char *item, const char *last_joint, bool is_last)
{
    size_t length = strlen(list);
    (void)snprintf(list + length, size - length, "%s%s",
                   length == 0 ? ""
                   : is_last   ? last_joint
                               : ", ",
                   item);
}

static void refuse_keyword(lw_parser *parser, const open_call *c)
{
    char known[256] = "";
    lw_parameter parameter;
    for (int place = 1; c->node.kind != LW_NODE_OP && lw_parameter_at(c->signature, place, &parameter);
         place++)
        list_item(known, sizeof known, parameter.lexer.token.text, " and ", place + 1 == c->node.arg_count);
    lw_parser_fail(parser, parser->lexer.token.at, "%.*s has no keyword '%s'; it takes %s", c->name_length,
                   c->name, parser->lexer.token.text, *known ? known : "none");
}

/* Which parameter the next argument is for. */
LW_LEAF_FRAME static int parse_place(lw_parser *parser, open_call *c)
{
    const lw_token *token = &parser->lexer.token;
    if (token->kind != LW_TOKEN_NAME || !lw_lexer_precedes(&parser->lexer, "="))
        return c->positional++ < c->most_positional ? c->positional - 1 : SURPLUS;
    int place = c->node.kind == LW_NODE_OP ? -1 : lw_parameter_place(c->signature, token->text);
    if (place < 0)
        refuse_keyword(parser, c);
    else if (c->node.arg[place] != MISSING)
        lw_parser_fail(parser, token->at, "'%s' is given twice", token->text);
    lw_lexer_advance(&parser->lexer);
    lw_lexer_advance(&parser->lexer);
    return place < 0 ? SURPLUS : place;
}

/* `choices` is on the first of the strings that the parameter takes. */
static int parse_choice(lw_parser *parser, lw_lexer *choices)
{
    const lw_token *given = &parser->lexer.token;
    char known[256] = "", quoted[LW_MAX_NAME + 3];
    for (uint64_t number = 0, goes_on = true; goes_on; number++) {
        if (given->kind == LW_TOKEN_STRING && strcmp(given->text, choices->token.text) == 0) {
            lw_lexer_advance(&parser->lexer);
            return lw_parser_literal(parser, LW_I64, number);
        }
        (void)snprintf(quoted, sizeof quoted, "'%s'", choices->token.text);
        lw_lexer_advance(choices);
        goes_on = lw_lexer_accept(choices, "|");
        list_item(known, sizeof known, quoted, " or ", !goes_on);
    }
    lw_parser_expected(parser, known);
    return 0;
}

/* Here a type's name is not a variable's. */
static int parse_type_name(lw_parser *parser)
{
    const lw_token *token = &parser->lexer.token;
    lw_type type =
        token->kind == LW_TOKEN_NAME || token->kind == LW_TOKEN_STRING ? lw_find_type(token->text) : 0;
    if (!type || lw_lexer_precedes(&parser->lexer, ".") || lw_lexer_precedes(&parser->lexer, "("))
        return MISSING;
    lw_lexer_advance(&parser->lexer);
    return lw_parser_type(parser, type);
}

/* An argument that is a word and no expression, or MISSING. */
LW_LEAF_FRAME static int parse_word_argument(lw_parser *parser, const open_call *c, int place)
{
    lw_parameter parameter;
    if (!lw_parameter_at(c->signature, place, &parameter))
        return MISSING;
    if (lw_token_is_name(&parameter.lexer.token, "dtype"))
        return parse_type_name(parser);
    if (lw_token_is_name(&parameter.lexer.token, "norm") && lw_token_is_name(&parser->lexer.token, "None")) {
        lw_lexer_advance(&parser->lexer);
        return lw_parser_literal(parser, LW_I64, 0);
    }
    bool takes_choice = lw_parameter_skip_names(&parameter) && parameter.lexer.token.kind == LW_TOKEN_STRING;
    bool passes_on = parser->is_internal && parser->lexer.token.kind != LW_TOKEN_STRING;
    return takes_choice && !passes_on ? parse_choice(parser, &parameter.lexer) : MISSING;
}

static int default_of(lw_parser *parser, lw_lexer *signature)
{
    bool negative = lw_lexer_accept(signature, "-");
    const lw_token *token = &signature->token;
    if (token->kind == LW_TOKEN_NAME)
        return lw_parser_constant(parser, LW_NODE_NONE);
    if (token->kind == LW_TOKEN_STRING)
        return lw_parser_literal(parser, LW_I64, 0);
    return lw_parser_literal(parser, token->type, negative ? -token->bits : token->bits);
}

static void refuse_count(lw_parser *parser, const open_call *c, int required)
{
    bool has_too_many = c->positional > c->most_positional;
    int wanted = has_too_many ? c->most_positional : required;
    const char *bound = required == c->most_positional ? "" : has_too_many ? "at most " : "at least ";
    const char *hint =
        !has_too_many || lw_parameter_place(c->signature, "axis") < c->most_positional ? ""
        : c->node.kind == LW_NODE_REDUCE && (c->node.id == LW_ID_max || c->node.id == LW_ID_min)
            ? "; write axis= for an axis, or maximum and minimum for two arrays"
            : "; write axis= for an axis";
    lw_parser_fail(parser, c->node.at, "%.*s takes %s%d argument%s, not %d%s", c->name_length, c->name, bound,
                   wanted, wanted == 1 ? "" : "s", c->positional, hint);
}

static void fill_in_defaults(lw_parser *parser, open_call *c)
{
    int required = 0;
    bool is_wrong = c->positional > c->most_positional;
    lw_parameter parameter;
    for (int place = 0; lw_parameter_at(c->signature, place, &parameter); place++) {
        bool has_default = lw_parameter_skip_names(&parameter);
        required += !has_default;
        if (c->node.arg[place] == MISSING && has_default)
            c->node.arg[place] = default_of(parser, &parameter.lexer);
        is_wrong |= c->node.arg[place] == MISSING;
    }
    if (is_wrong)
        refuse_count(parser, c, required);
}

static void mark_grad_target(lw_parser *parser, const lw_node *grad)
{
    lw_node *target = lw_node_at(parser->graph, grad->arg[1]);
    if (target->kind != LW_NODE_INPUT && target->kind != LW_NODE_NAMED)
        lw_parser_fail(parser, grad->at,
                       "the second argument of grad must be a name; assign the expression to one first");
    target->is_grad_target = true;
}

static int result_of(lw_parser *parser, lw_node *node, int place)
{
    node->result = node->kind == LW_NODE_OP ? place : 0;
    int result = lw_parser_add_node(parser, node);
    if (node->kind == LW_NODE_OP)
        return result;
    int args[] = {result, lw_parser_literal(parser, LW_I64, (uint64_t)place),
                  lw_parser_literal(parser, LW_I64, 2)};
    return lw_parser_node(parser, LW_NODE_CALL, LW_FUNCTION__unpack, node->at, 3, args);
}

static int pair_of(lw_parser *parser, lw_node *node)
{
    int pair = lw_parser_constant(parser, LW_NODE_TUPLE);
    for (int place = 0; place < 2; place++)
        pair = lw_parser_append(parser, pair, result_of(parser, node, place));
    parser->pair_count++;
    parser->pair_at = node->at;
    return parser->pair = pair;
}

LW_LEAF_FRAME static int finish_call(lw_parser *parser, open_call *c)
{
    lw_node *node = &c->node;
    fill_in_defaults(parser, c);
    if (!lw_parser_ok(parser))
        return 0;
    if (node->kind == LW_NODE_TYPE)
        return lw_parser_node(parser, LW_NODE_CALL, LW_FUNCTION_astype, node->at, 2,
                              (int[]){node->arg[0], lw_parser_type(parser, node->type)});
    if (node->kind == LW_NODE_GRAD)
        mark_grad_target(parser, node);
    if (node->kind == LW_NODE_OP ? lw_op_rows[node->id].info.output_count == 2
                                 : node->kind == LW_NODE_CALL && node->id == LW_FUNCTION_top_k)
        return pair_of(parser, node);
    return lw_parser_add_node(parser, node);
}

/* x.reshape(2, 3) and x.transpose(1, 0) spread a tuple over their arguments. */
static void gather_surplus(lw_parser *parser, open_call *c, int argument)
{
    int *tuple = &c->node.arg[1];
    if (!c->has_gathered)
        *tuple = lw_parser_append(parser, lw_parser_constant(parser, LW_NODE_TUPLE), *tuple);
    *tuple = lw_parser_append(parser, *tuple, argument);
    c->has_gathered = true;
    c->positional--;
}

int lw_parse_call(lw_parser *parser, int receiver, bool is_numpy)
{
    open_call c;
    start_call(parser, &c, is_numpy);
    bool spreads = receiver >= 0 && c.node.kind == LW_NODE_CALL &&
                   (c.node.id == LW_FUNCTION_reshape || c.node.id == LW_FUNCTION_permute_dims);
    if (receiver >= 0)
        c.node.arg[c.positional++] = receiver;
    while (lw_parser_ok(parser) && !lw_parser_accept(parser, ")")) {
        lw_position at = parser->lexer.token.at;
        int place = parse_place(parser, &c), argument = parse_word_argument(parser, &c, place);
        if (argument == MISSING)
            argument = lw_parse_expression(parser);
        if (place != SURPLUS && c.node.arg[place] != MISSING)
            lw_parser_fail(parser, at, "this argument's parameter was given by name already");
        else if (place != SURPLUS)
            c.node.arg[place] = argument;
        else if (spreads)
            gather_surplus(parser, &c, argument);
        lw_parser_end_item(parser, ")");
    }
    return finish_call(parser, &c);
}
