#include "language/functions.h"
#include "language/nearest.h"
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

const lw_function_row lw_function_rows[LW_FUNCTION_COUNT] = {
#define LW_BUILTIN(name, signature) {#name, signature, NULL},
#define LW_FORMULA(name, signature, text) {#name, signature, text},
#include "language/functions.def"
};

static const char *const aliases[][2] = {
#define LW_ALIAS(name, meaning) {#name, #meaning},
#include "language/functions.def"
};

/* Names from PyTorch, SciPy and C whose spelling is no guide to ours. They only steer the hint. */
static const char *const foreign_names[][2] = {{"half", "f16"},
                                               {"double", "f64"},
                                               {"ln", "log"},
                                               {"clamp", "clip"},
                                               {"lerp", "mix"},
                                               {"mul", "multiply"},
                                               {"sub", "subtract"},
                                               {"div", "divide"},
                                               {"neg", "negative"},
                                               {"swish", "silu"},
                                               {"cat", "concat"},
                                               {"expit", "sigmoid"},
                                               {"dot", "matmul"},
                                               {"detach", "stop_gradient"},
                                               {"view", "reshape"},
                                               {"unsqueeze", "expand_dims"},
                                               {"gather", "take_along_axis"},
                                               {"index_select", "take"},
                                               {"scatter_add", "index_add"},
                                               {"bincount", "index_add"},
                                               {"randperm", "permutation"},
                                               {"digitize", "searchsorted"}};

static const char *translate(const char *name, const char *const (*pairs)[2], size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, pairs[i][0]) == 0)
            return pairs[i][1];
    return name;
}

lw_type lw_find_type(const char *name)
{
    /* No alias, since complex(re, im) is no cast. */
    name = strcmp(name, "complex") == 0 ? "c128" : translate(name, aliases, LENGTH(aliases));
    for (lw_type type = LW_BOOL; type <= LW_C128; type++)
        if (strcmp(lw_type_name(type), name) == 0)
            return type;
    return 0;
}

static const char *signature_of_op(const lw_op_info *op)
{
    static const char *const operands[] = {NULL, "x", "a, b", "a, b, c"};
    if (!op->is_reduction)
        return operands[op->input_count];
    bool accumulates = op->op == LW_OP_SUM || op->op == LW_OP_PROD || op->op == LW_OP_MEAN;
    return accumulates ? LW_ACCUMULATION_SIGNATURE : LW_REDUCTION_SIGNATURE;
}

const char *lw_find_function(const char *name, bool is_internal, lw_node *node)
{
    name = translate(name, aliases, LENGTH(aliases));
    for (int id = 0; id < LW_FUNCTION_COUNT && (is_internal || name[0] != '_'); id++) {
        if (strcmp(lw_function_rows[id].name, name) == 0) {
            *node = (lw_node){.kind = LW_NODE_CALL, .id = id};
            return lw_function_rows[id].signature;
        }
    }
    for (int id = 0; id < (is_internal ? LW_OP_ID_LIMIT : LW_FIRST_INTERNAL_OP); id++) {
        const lw_op_info *op = &lw_op_rows[id].info;
        if (op->name && strcmp(op->name, name) == 0) {
            *node = (lw_node){.kind = op->is_reduction ? LW_NODE_REDUCE : LW_NODE_OP, .id = id};
            return signature_of_op(op);
        }
    }
    if (strcmp(name, "grad") == 0) {
        *node = (lw_node){.kind = LW_NODE_GRAD};
        return "y, x";
    }
    *node = (lw_node){.kind = LW_NODE_TYPE, .type = lw_find_type(name)};
    return node->type ? "x" : NULL;
}

const char *lw_nearest_function(const char *unknown)
{
    lw_nearest nearest = {.unknown = translate(unknown, foreign_names, LENGTH(foreign_names))};
    for (size_t i = 0; lw_op_at(i); i++)
        lw_nearest_offer(&nearest, lw_op_at(i)->name);
    for (int id = 0; id < LW_FUNCTION_COUNT; id++)
        if (lw_function_rows[id].name[0] != '_')
            lw_nearest_offer(&nearest, lw_function_rows[id].name);
    for (lw_type type = LW_BOOL; type <= LW_C128; type++)
        lw_nearest_offer(&nearest, lw_type_name(type));
    for (size_t i = 0; i < LENGTH(aliases); i++)
        lw_nearest_offer(&nearest, aliases[i][0]);
    lw_nearest_offer(&nearest, "grad");
    return nearest.best;
}

bool lw_parameter_at(const char *signature, int place, lw_parameter *parameter)
{
    const char *start = signature, *star = strchr(signature, '*');
    for (int passed = 0; start && (passed < place || start == star);) {
        passed += start != star;
        start = strchr(start, ',');
        start = start ? start + strlen(", ") : NULL;
    }
    if (start)
        *parameter = (lw_parameter){lw_lexer_start(start), place, star && star < start};
    return start;
}

int lw_parameter_place(const char *signature, const char *name)
{
    lw_parameter parameter;
    for (int place = 0; lw_parameter_at(signature, place, &parameter); place++) {
        do {
            if (lw_token_is_name(&parameter.lexer.token, name))
                return place;
            lw_lexer_advance(&parameter.lexer);
        } while (lw_lexer_accept(&parameter.lexer, "|"));
    }
    return -1;
}

bool lw_parameter_skip_names(lw_parameter *parameter)
{
    do
        lw_lexer_advance(&parameter->lexer);
    while (lw_lexer_accept(&parameter->lexer, "|"));
    return lw_lexer_accept(&parameter->lexer, "=");
}
