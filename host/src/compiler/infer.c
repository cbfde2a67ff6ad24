#include "compiler/infer.h"
#include "compiler/arguments.h"
#include "compiler/complex.h"
#include "compiler/gradient.h"
#include <stdlib.h>

struct lw_formulas {
    lw_graph graphs[LW_FUNCTION_KEYS + LW_FUNCTION_COUNT]; /* parsed when first needed */
};

typedef struct node_state {
    int value;
    bool is_needed, is_typed;
    int first_grad, next_grad; /* the needed grads of this node, and the next of the same; 0 ends the list */
} node_state;

typedef struct walk {
    lw_typed *t;
    const lw_graph *graph;
    const lw_formula *formula; /* null for the program */
    node_state *nodes;
    lw_type type_of_targets; /* 0 until it is needed */
} walk;

/* ---- Gradients ---- */

/* An untyped value has no derivative. This type neither loses the program's precision nor adds any. */
static lw_type widest_float(const walk *w)
{
    unsigned types = 0;
    for (int i = 0; i < w->t->request->input_count; i++) {
        const lw_array *input = w->t->request->inputs[i];
        w->t->reads_input[i] = true;
        types |= input && !(input->flags & LW_ARRAY_UNTYPED) ? 1U << input->type : 0;
    }
    for (int i = 0; i < w->graph->nodes.count; i++)
        types |= lw_node_at(w->graph, i)->kind == LW_NODE_TYPE
                     ? 1U << lw_part_type(lw_node_at(w->graph, i)->type)
                     : 0;
    return types >> LW_F16 && !(types >> LW_F64) ? LW_F32 : LW_F64;
}

static int mark_target(walk *w, int node, int value)
{
    lw_typed *t = w->t;
    if (lw_has_complex(t, value)) {
        int real = mark_target(w, node, lw_typed_part(t, value, LW_REAL));
        return lw_typed_complex(t, real, mark_target(w, node, lw_typed_part(t, value, LW_IMAGINARY)));
    }
    value = lw_typed_operand(t, value);
    if (lw_kind_of(t, value) == LW_VALUE_LITERAL || lw_type_of(t, value) == LW_UNTYPED) {
        if (!w->type_of_targets)
            w->type_of_targets = t->target->has_f64 ? widest_float(w) : LW_F32;
        value = lw_typed_promote(t, value, w->type_of_targets);
    }
    return lw_typed_mark(t, lw_typed_array(t, value), LW_MARK_TARGET, node);
}

/* A gradient of zeros is a slip if it would not have been before the name was assigned again. */
static void refuse_stale_name(const walk *w, const lw_node *grad)
{
    const lw_node *target = lw_node_at(w->graph, grad->arg[1]);
    if (target->kind != LW_NODE_NAMED || target->bits == 0)
        return;
    int y = grad->arg[0];
    lw_typed_spend(w->t, y);
    bool *is_reached = lw_typed_allocate(w->t, (size_t)w->graph->nodes.count, sizeof *is_reached);
    if (!is_reached)
        return;
    is_reached[y] = true;
    for (int i = y; i >= 0; i--)
        for (int a = 0; is_reached[i] && a < lw_node_at(w->graph, i)->arg_count; a++)
            is_reached[lw_node_at(w->graph, i)->arg[a]] = true;
    for (const lw_node *later = target;
         !is_reached[grad->arg[1]] && later->kind == LW_NODE_NAMED && later->bits;) {
        const char *name = lw_name_at(w->graph, target->id)->text;
        if (is_reached[later->bits - 1])
            lw_typed_fail(
                w->t, LW_ERR_PROGRAM,
                "grad: '%s' was assigned again on line %d, and this depends only on what it was before; "
                "take the gradient before that, or give the new value another name",
                name, later->at.line);
        later = lw_node_at(w->graph, (int)later->bits - 1);
    }
    free(is_reached);
}

/* A complex target is two. */
static void add_wanted(lw_typed *t, lw_pool *wanted, int target)
{
    bool is_complex = lw_has_complex(t, target);
    for (int part = 0; part <= is_complex; part++)
        lw_typed_keep(t, wanted,
                      &(lw_gradient){.target = is_complex ? lw_typed_part(t, target, part) : target});
}

/* Types the grad `index`, and with the same backward pass every other of its y whose target is typed. */
static void type_gradients(walk *w, int index)
{
    lw_typed *t = w->t;
    int y = lw_node_at(w->graph, index)->arg[0];
    lw_pool grads = LW_POOL(int, 0), wanted = LW_POOL(lw_gradient, 0);
    for (int *link = &w->nodes[y].first_grad; *link;) {
        int grad = *link;
        const node_state *target = &w->nodes[lw_node_at(w->graph, grad)->arg[1]];
        lw_typed_spend(t, 1);
        if (grad == index || (target->is_typed && lw_is_float(lw_part_type(lw_type_of(t, target->value))))) {
            lw_typed_keep(t, &grads, &grad);
            add_wanted(t, &wanted, target->value);
            *link = w->nodes[grad].next_grad;
        } else {
            link = &w->nodes[grad].next_grad;
        }
    }
    if (lw_has_complex(t, w->nodes[y].value))
        lw_typed_fail(
            t, LW_ERR_TYPE,
            "grad needs a real value to differentiate, and this is complex; take real(y) or abs(y)");
    if (lw_typed_ok(t))
        lw_typed_gradients(t, lw_typed_array(t, w->nodes[y].value), wanted.items, wanted.count);
    for (int i = 0, next = 0; i < grads.count && lw_typed_ok(t); i++) {
        int grad = LW_ITEMS(int, grads)[i];
        bool is_complex = lw_has_complex(t, w->nodes[lw_node_at(w->graph, grad)->arg[1]].value);
        const lw_gradient *gradient = &LW_ITEMS(lw_gradient, wanted)[next], *last = gradient + is_complex;
        next += 1 + is_complex;
        w->nodes[grad].value =
            is_complex ? lw_typed_complex(t, gradient->value, last->value) : gradient->value;
        w->nodes[grad].is_typed = true;
        t->at = lw_node_at(w->graph, grad)->at;
        if (!gradient->is_reached && !last->is_reached)
            refuse_stale_name(w, lw_node_at(w->graph, grad));
    }
    lw_pool_free(&grads);
    lw_pool_free(&wanted);
}

/* ---- Calls ---- */

typedef struct formula_call {
    lw_function function;
    const int *args;
} formula_call;

static int argument_named(lw_typed *t, const void *context, const char *name)
{
    const formula_call *c = context;
    (void)t;
    return c->args[lw_parameter_place(lw_function_rows[c->function].signature, name)];
}

int lw_infer_call(lw_typed *t, lw_function function, const int *args)
{
    static int (*const builtins[LW_FUNCTION_COUNT])(lw_typed *, const int *) = {
#define LW_BUILTIN(name, signature) [LW_FUNCTION_##name] = lw_call_##name,
#include "language/functions.def"
    };
    if (builtins[function])
        return builtins[function](t, args);
    lw_formula formula = {LW_FUNCTION_KEYS + (int)function, lw_function_rows[function].formula,
                          argument_named, &(formula_call){function, args}};
    return lw_infer_formula(t, &formula, NULL);
}

/* Python's + joins tuples, and its * repeats them, which nobody means here. */
static int type_op(lw_typed *t, const lw_node *node, const int *args)
{
    bool is_tuple[] = {lw_kind_of(t, args[0]) == LW_VALUE_TUPLE, lw_kind_of(t, args[1]) == LW_VALUE_TUPLE};
    if (node->id == LW_ID_multiply && is_tuple[0] != is_tuple[1] &&
        lw_kind_of(t, args[is_tuple[0]]) >= LW_VALUE_LITERAL && lw_type_of(t, args[is_tuple[0]]) == LW_I64)
        return lw_typed_fail(t, LW_ERR_TYPE,
                             "a list times an integer is unclear; to multiply, write asarray([...])");
    if (node->id != LW_ID_add || !is_tuple[0] || !is_tuple[1])
        return lw_typed_op(t, node->id, args, node->result);
    int count, *items = lw_tuple_items(t, args[1], &count), joined = args[0];
    for (int i = 0; i < count; i++)
        joined = lw_tuple_append(t, joined, items[i]);
    free(items);
    return joined;
}

static int type_input(lw_typed *t, int input)
{
    int real = lw_typed_input(t, input), other = lw_other_part(t->request->other_inputs, input);
    return other < 0 ? real : lw_typed_complex(t, real, lw_typed_input(t, other));
}

static int type_node(const walk *w, const lw_node *node, const int *args)
{
    lw_typed *t = w->t;
    switch (node->kind) {
    case LW_NODE_INPUT:
        return w->formula ? w->formula->input(t, w->formula->context,
                                              lw_listed_name(w->graph, &w->graph->inputs, node->id)->text)
                          : type_input(t, node->id);
    case LW_NODE_LITERAL:
        if (node->type == LW_C128)
            return lw_typed_complex(t, lw_typed_float(t, 0), lw_typed_literal(t, LW_F64, node->bits));
        return lw_typed_literal(t, node->type, node->bits);
    case LW_NODE_OP:
        return type_op(t, node, args);
    case LW_NODE_REDUCE:
        return (lw_any_has_complex(t, args, node->arg_count) ? lw_complex_reduction : lw_call_reduction)(
            t, node->id, args, node->arg_count == 4);
    case LW_NODE_CALL:
        if (lw_any_has_complex(t, args, node->arg_count))
            return lw_complex_call(t, (lw_function)node->id, args, node->arg_count);
        return lw_infer_call(t, (lw_function)node->id, args);
    case LW_NODE_NONE:
    case LW_NODE_ELLIPSIS:
        return lw_typed_add(
            t, (lw_value){.kind = node->kind == LW_NODE_NONE ? LW_VALUE_NONE : LW_VALUE_ELLIPSIS});
    case LW_NODE_TYPE:
        return lw_typed_add(t, (lw_value){.kind = LW_VALUE_TYPE, .type = (uint8_t)node->type});
    case LW_NODE_SLICE:
        return lw_typed_add(
            t, (lw_value){.kind = LW_VALUE_BOUNDS, .arg_count = 3, .arg = {args[0], args[1], args[2]}});
    case LW_NODE_TUPLE:
        return node->id ? lw_tuple_append(t, args[0], args[1])
                        : lw_typed_add(t, (lw_value){.kind = LW_VALUE_TUPLE, .variant = (uint8_t)node->bits});
    default:
        return args[0];
    }
}

static const char *name_in_messages(const lw_node *node)
{
    switch (node->kind) {
    case LW_NODE_OP:
    case LW_NODE_REDUCE:
        return lw_op_rows[node->id].info.name;
    case LW_NODE_CALL:
        return node->id == LW_FUNCTION__subscript || node->id == LW_FUNCTION__update
                   ? "a subscript"
                   : lw_function_rows[node->id].name + (lw_function_rows[node->id].name[0] == '_');
    default:
        return "grad";
    }
}

/* ---- The walk ---- */

static void mark_needed(const walk *w, const int *roots, int count)
{
    for (int i = 0; i < count; i++)
        w->nodes[roots[i]].is_needed = true;
    for (int i = w->graph->nodes.count - 1; i >= 0; i--) {
        const lw_node *node = lw_node_at(w->graph, i);
        for (int a = 0; w->nodes[i].is_needed && a < node->arg_count; a++)
            w->nodes[node->arg[a]].is_needed = true;
        if (w->nodes[i].is_needed && node->kind == LW_NODE_GRAD) {
            w->nodes[i].next_grad = w->nodes[node->arg[0]].first_grad;
            w->nodes[node->arg[0]].first_grad = i;
        }
    }
}

static void visit(walk *w, int index)
{
    const lw_node *node = lw_node_at(w->graph, index);
    if (!w->formula) {
        w->t->at = node->at;
        w->t->function = name_in_messages(node);
    }
    if (node->kind == LW_NODE_GRAD) {
        type_gradients(w, index);
        return;
    }
    int args[LW_MAX_PARAMETERS] = {0};
    for (int a = 0; a < node->arg_count; a++)
        args[a] = w->nodes[node->arg[a]].value;
    int value = type_node(w, node, args);
    w->nodes[index].value = node->is_grad_target ? mark_target(w, index, value) : value;
    w->nodes[index].is_typed = true;
}

static void infer(walk *w, const int *roots, int count, int *values)
{
    w->nodes = lw_typed_allocate(w->t, (size_t)w->graph->nodes.count, sizeof *w->nodes);
    if (w->nodes)
        mark_needed(w, roots, count);
    for (int i = 0; i < w->graph->nodes.count && w->nodes && lw_typed_ok(w->t); i++)
        if (w->nodes[i].is_needed && !w->nodes[i].is_typed)
            visit(w, i);
    for (int i = 0; i < count; i++)
        values[i] = w->nodes && lw_typed_ok(w->t) ? w->nodes[roots[i]].value : 0;
    free(w->nodes);
}

void lw_infer_outputs(lw_typed *t, int *values)
{
    const lw_request *request = t->request;
    infer(&(walk){.t = t, .graph = request->graph}, request->output_nodes, request->output_count, values);

    for (int i = 0; i < request->output_count; i++) {
        t->at = lw_node_at(request->graph, request->output_nodes[i])->at;
        t->function = lw_kind_of(t, values[i]) == LW_VALUE_TUPLE ? "a list" : "an output";
        values[i] = lw_any_operand(t, values[i]);
    }
}

int lw_infer_formula(lw_typed *t, const lw_formula *formula, const char *name)
{
    if (!t->formulas)
        t->formulas = lw_typed_allocate(t, 1, sizeof *t->formulas);
    if (!t->formulas || !lw_typed_ok(t))
        return 0;
    lw_graph *graph = &t->formulas->graphs[formula->key];
    if (graph->nodes.count == 0)
        t->status = lw_parse(&(lw_source){.text = formula->text, .is_internal = true}, graph);
    if (!lw_typed_ok(t))
        return 0;
    const lw_name *wanted =
        name ? lw_graph_find(graph, name) : lw_listed_name(graph, &graph->outputs, graph->last_statement);
    int value = -1;
    if (wanted)
        infer(&(walk){.t = t, .graph = graph, .formula = formula}, &wanted->node, 1, &value);
    return value;
}

void lw_formulas_free(struct lw_formulas *formulas)
{
    for (size_t i = 0; formulas && i < sizeof formulas->graphs / sizeof *formulas->graphs; i++)
        lw_graph_free(&formulas->graphs[i]);
    free(formulas);
}
