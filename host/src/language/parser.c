/* Statements. */
#include "language/parser.h"
#include "base/error.h"
#include <string.h>

static lw_name *define(lw_parser *parser, const lw_token *target, int value)
{
    int index = lw_parser_name(parser, target);
    if (!lw_parser_ok(parser))
        return NULL;
    lw_name *name = lw_name_at(parser->graph, index);
    name->node = lw_parser_add_node(parser, &(lw_node){.kind = LW_NODE_NAMED,
                                                       .id = index,
                                                       .bits = (uint64_t)name->node + 1,
                                                       .arg_count = 1,
                                                       .arg = {value},
                                                       .at = target->at});
    return name;
}

static void assign(lw_parser *parser, const lw_token *target, int value)
{
    lw_name *name = define(parser, target, value);
    if (name)
        name->is_assigned = true;
}

/* The number of names in `a, b =`, or 0 if the statement is not an assignment. */
static int count_targets(lw_lexer ahead, bool *unpacks)
{
    for (int count = 1; ahead.token.kind == LW_TOKEN_NAME; count++) {
        lw_lexer_advance(&ahead);
        *unpacks |= lw_token_is(&ahead.token, ",");
        bool goes_on = lw_lexer_accept(&ahead, ",");
        if (lw_token_is(&ahead.token, "="))
            return count;
        if (!goes_on)
            break;
    }
    return 0;
}

/* Expressions with commas between them are a tuple. */
static int parse_values(lw_parser *parser)
{
    int value = lw_parse_expression(parser);
    if (!lw_parser_sees(parser, ","))
        return value;
    int tuple = lw_parser_append(parser, lw_parser_constant(parser, LW_NODE_TUPLE), value);
    while (lw_parser_accept(parser, ","))
        tuple = lw_parser_append(parser, tuple, lw_parse_expression(parser));
    return tuple;
}

static void refuse_pair(lw_parser *parser)
{
    const lw_node *call = lw_parser_peek(parser, lw_parser_peek(parser, parser->pair)->arg[1]);
    bool is_op = call->kind == LW_NODE_OP;
    const char *name = is_op ? lw_op_rows[call->id].info.name : "top_k";
    lw_parser_fail(parser, parser->pair_at, "%s has two results; assign them first, as in a, b = %s(%s)",
                   name, name, is_op ? "x" : "x, k");
}

/* Puts the items of `value` in `items`, last first. Where the text shows them, each needs only its own. */
static void unpack(lw_parser *parser, int value, int count, lw_position at, lw_pool *items)
{
    const lw_node *node = lw_parser_peek(parser, value);
    bool is_shown = node->kind == LW_NODE_TUPLE;
    if (value == parser->pair)
        parser->pair_count--;
    if (parser->pair_count > 0)
        refuse_pair(parser);
    if (is_shown ? node->id != count : node->kind != LW_NODE_CALL && node->kind != LW_NODE_NAMED)
        lw_parser_fail(parser, at, "%d names are assigned %d value%s", count, is_shown ? node->id : 1,
                       is_shown && node->id != 1 ? "s" : "");
    for (int place = count - 1; place >= 0 && lw_parser_ok(parser); place--) {
        int item = lw_parser_peek(parser, value)->arg[1];
        if (is_shown)
            value = lw_parser_peek(parser, value)->arg[0];
        else
            item = lw_parser_node(parser, LW_NODE_CALL, LW_FUNCTION__unpack, at, 3,
                                  (int[]){value, lw_parser_literal(parser, LW_I64, (uint64_t)place),
                                          lw_parser_literal(parser, LW_I64, (uint64_t)count)});
        lw_parser_add(parser, items, &item);
    }
}

/* Every value is read before any name changes, so the names are lexed again afterwards. */
static void parse_assignment(lw_parser *parser, int target_count, bool unpacks)
{
    lw_lexer targets = parser->lexer;
    while (lw_parser_ok(parser) && !lw_parser_accept(parser, "="))
        lw_lexer_advance(&parser->lexer);
    int value = parse_values(parser);
    lw_pool items = LW_POOL(int, 0);
    if (!unpacks)
        lw_parser_add(parser, &items, &value);
    else
        unpack(parser, value, target_count, targets.token.at, &items);
    for (int i = items.count - 1; i >= 0 && lw_parser_ok(parser); i--) {
        assign(parser, &targets.token, LW_ITEMS(int, items)[i]);
        lw_lexer_advance(&targets);
        lw_lexer_advance(&targets);
    }
    lw_pool_free(&items);
}

/* Gives `name` the value that it has after `target = value`, where the target is the name or a part of it. */
static void update(lw_parser *parser, const lw_token *name, int target, int value, lw_position at)
{
    for (lw_node part = *lw_parser_peek(parser, target);
         part.kind == LW_NODE_CALL && part.id == LW_FUNCTION__subscript;
         part = *lw_parser_peek(parser, target)) {
        target = part.arg[0];
        value = lw_parser_node(parser, LW_NODE_CALL, LW_FUNCTION__update, at, 3,
                               (int[]){target, part.arg[1], value});
    }
    const lw_name *known = name->kind == LW_TOKEN_NAME ? lw_graph_find(parser->graph, name->text) : NULL;
    if (!known || known->node != target)
        lw_parser_fail(parser, at,
                       "only a name can be assigned to, or a subscript of one; to compare, write ==");
    assign(parser, name, value);
}

/* Returns whether it was a bare expression. */
static bool parse_update_or_expression(lw_parser *parser)
{
    const lw_token first = parser->lexer.token;
    int expression = lw_parse_expression(parser);
    lw_position at = parser->lexer.token.at;
    int value = lw_parser_accept(parser, "=") ? parse_values(parser) : lw_parse_augmented(parser, expression);
    if (value >= 0)
        update(parser, &first, expression, value, at);
    else
        assign(parser, &(lw_token){.text = LW_BARE_OUTPUT, .at = first.at}, expression);
    return value < 0;
}

static bool skip_separators(lw_parser *parser)
{
    bool skipped = false;
    for (; parser->lexer.token.kind == LW_TOKEN_NEWLINE || lw_parser_sees(parser, ";"); skipped = true)
        lw_lexer_advance(&parser->lexer);
    return skipped;
}

static void parse_statement(lw_parser *parser)
{
    lw_position start = parser->lexer.token.at;
    parser->pair_count = 0;
    parser->pair = -1;
    bool unpacks = false;
    int target_count = count_targets(parser->lexer, &unpacks);
    if (target_count)
        parse_assignment(parser, target_count, unpacks);
    bool is_bare = !target_count && parse_update_or_expression(parser);

    if (parser->pair_count > 0)
        refuse_pair(parser);
    else if (lw_parser_sees(parser, "="))
        lw_parser_fail(parser, parser->lexer.token.at, "a statement has one '='; to compare, write ==");
    else if (is_bare && lw_parser_sees(parser, ","))
        lw_parser_fail(
            parser, parser->lexer.token.at,
            "only names can be assigned together; give each other value or subscript a statement of its own");
    else if (!skip_separators(parser) && parser->lexer.token.kind != LW_TOKEN_END)
        lw_parser_expected(parser, "an operator or the end of the statement");
    else if (is_bare && parser->lexer.token.kind != LW_TOKEN_END)
        lw_parser_fail(parser, start,
                       "only the last statement may be a bare expression; assign this one to a name");
}

static void list_outputs(lw_parser *parser, int last_statement_node)
{
    lw_graph *graph = parser->graph;
    for (int i = 0; i < graph->nodes.count; i++) {
        const lw_node *node = lw_node_at(graph, i);
        if (i == last_statement_node)
            graph->last_statement = graph->outputs.count;
        if (node->kind == LW_NODE_NAMED && lw_name_at(graph, node->id)->node == i &&
            lw_name_at(graph, node->id)->is_assigned)
            lw_parser_add(parser, &graph->outputs, &node->id);
    }
}

/* -1 if no literal is next. */
static int parse_signed_literal(lw_parser *parser, lw_type *type)
{
    bool negative = !lw_parser_accept(parser, "+") && lw_parser_accept(parser, "-");
    lw_token number = parser->lexer.token;
    /* As complex numbers are printed. In a program these are names. */
    if (lw_token_is_name(&number, "infj") || lw_token_is_name(&number, "nanj")) {
        number = lw_lexer_start(number.text[0] == 'i' ? "inf" : "nan").token;
        number.type = LW_C128;
    }
    if (number.kind != LW_TOKEN_LITERAL)
        return -1;
    lw_lexer_advance(&parser->lexer);
    *type = number.type;
    int value = lw_parser_literal(parser, number.type == LW_C128 ? LW_F64 : number.type, number.bits);
    return negative ? lw_parser_node(parser, LW_NODE_OP, LW_ID_negative, (lw_position){0, 0}, 1, &value)
                    : value;
}

/* A real literal, an imaginary one, or one of each. -1 for anything else. */
static int parse_number(lw_parser *parser)
{
    lw_type type = 0;
    int real = parse_signed_literal(parser, &type), imaginary = real;
    if (type == LW_C128)
        real = lw_parser_literal(parser, LW_F64, 0);
    else if (real >= 0 && (lw_parser_sees(parser, "+") || lw_parser_sees(parser, "-")))
        imaginary = parse_signed_literal(parser, &type);
    else
        return real;
    if (type != LW_C128)
        return -1;
    return lw_parser_node(parser, LW_NODE_CALL, LW_FUNCTION_complex, (lw_position){0, 0}, 2,
                          (int[]){real, imaginary});
}

static lw_status define_literal(lw_parser *parser, const lw_literal *literal)
{
    if (!literal->name || !literal->value)
        return lw_fail(LW_ERR_ARGUMENT, "a literal's name or value is null");
    const lw_token name = lw_lexer_start(literal->name).token;
    if (!lw_token_is_name(&name, literal->name))
        return lw_fail(LW_ERR_ARGUMENT, "'%.80s' cannot be the name of a literal", literal->name);
    if (lw_graph_find(parser->graph, name.text))
        return lw_fail(LW_ERR_ARGUMENT, "the literal '%s' is given twice", name.text);

    parser->lexer = lw_lexer_start(literal->value);
    int value = parse_number(parser);
    if (parser->lexer.status == LW_ERR_MEMORY)
        return LW_ERR_MEMORY;
    if (value < 0 || parser->lexer.token.kind != LW_TOKEN_END || !lw_parser_ok(parser))
        return lw_fail(LW_ERR_ARGUMENT, "the value of '%s', \"%.80s\", is not a number of up to 64 bits",
                       name.text, literal->value);
    define(parser, &name, value);
    return parser->lexer.status;
}

/* Literal i has name i. */
static lw_status require_literals_used(const lw_graph *graph, size_t literal_count)
{
    for (size_t i = 0; i < literal_count; i++)
        if (!lw_name_at(graph, (int)i)->is_read)
            return lw_refuse_name(graph, lw_name_at(graph, (int)i)->text, false);
    return LW_OK;
}

lw_status lw_parse(const lw_source *source, lw_graph *graph)
{
    *graph = (lw_graph){.nodes = LW_POOL(lw_node, offsetof(lw_node, at)),
                        .names = LW_POOL(lw_name, LW_MAX_NAME + 1),
                        .inputs = LW_POOL(int, 0),
                        .outputs = LW_POOL(int, 0)};
    if (strnlen(source->text, LW_MAX_TEXT + 1) > LW_MAX_TEXT)
        return lw_fail(LW_ERR_UNSUPPORTED, "the program's text is longer than the limit of %d bytes",
                       LW_MAX_TEXT);
    lw_parser parser = {.graph = graph, .is_internal = source->is_internal};
    for (size_t i = 0; i < source->literal_count; i++)
        LW_TRY(define_literal(&parser, &source->literals[i]));

    parser.lexer = lw_lexer_start(source->text);
    skip_separators(&parser);
    int first_node;
    do {
        first_node = graph->nodes.count;
        parse_statement(&parser);
    } while (parser.lexer.token.kind != LW_TOKEN_END);
    list_outputs(&parser, first_node);
    LW_TRY(parser.lexer.status);
    return require_literals_used(graph, source->literal_count);
}
