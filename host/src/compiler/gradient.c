/* The backward pass.
 *
 * The order in which a gradient's parts add up decides its bits. So it follows from the expression alone, and
 * not from which values other outputs have made, or from which other gradients share the pass. */
#include "compiler/gradient.h"
#include "compiler/arguments.h"
#include <stdlib.h>

enum { NONE = -1 };

typedef struct adjoint {
    bool leads_to_target;
    int gradient, second_gradient;        /* a transform also has that of its LW_VALUE_SECOND */
    int visited_args, reached_from, next; /* for put_in_order */
} adjoint;

/* Over the values from the first target to y. */
typedef struct backward_pass {
    lw_typed *t;
    int first, y;
    adjoint *adjoints;
} backward_pass;

static adjoint *adjoint_of(const backward_pass *p, int value) { return &p->adjoints[value - p->first]; }

static bool leads_to_target(const backward_pass *p, const lw_value *value, int operand)
{
    int arg = value->arg[operand];
    return arg >= p->first && adjoint_of(p, arg)->leads_to_target && lw_passes_gradient(value, operand);
}

static void find_dependents(const backward_pass *p)
{
    for (int i = p->first; i <= p->y; i++) {
        const lw_value *value = lw_value_at(p->t, i);
        adjoint *own = adjoint_of(p, i);
        own->gradient = own->second_gradient = own->reached_from = NONE;
        for (int a = 0; a < value->arg_count && lw_is_float(value->type); a++)
            own->leads_to_target |= leads_to_target(p, value, a);
    }
}

/* Links the values between y and the targets so that each follows its users: the reverse of a depth-first
 * walk. */
static void put_in_order(const backward_pass *p)
{
    for (int i = p->y, finished = NONE; i != NONE;) {
        adjoint *own = adjoint_of(p, i);
        const lw_value *value = lw_value_at(p->t, i);
        if (own->visited_args == value->arg_count) {
            own->next = finished;
            finished = i;
            i = own->reached_from;
            continue;
        }
        int a = own->visited_args++;
        if (leads_to_target(p, value, a) && adjoint_of(p, value->arg[a])->reached_from == NONE) {
            adjoint_of(p, value->arg[a])->reached_from = i;
            i = value->arg[a];
        }
    }
}

/* Both results go back together, so that this takes one transform. */
static void pull_back_transform(const backward_pass *p, int index)
{
    const lw_value value = *lw_value_at(p->t, index);
    int parts[] = {adjoint_of(p, index)->gradient, adjoint_of(p, index)->second_gradient};
    if (parts[0] == NONE && parts[1] == NONE)
        return;
    lw_transform_gradient(p->t, index, parts);
    for (int a = 0; a < value.arg_count && a < 2; a++) {
        if (!leads_to_target(p, &value, a))
            continue;
        int *total = &adjoint_of(p, value.arg[a])->gradient;
        *total = *total == NONE ? parts[a] : lw_op(p->t, add, *total, parts[a]);
    }
}

static void pull_back(const backward_pass *p, int index)
{
    const lw_value value = *lw_value_at(p->t, index);
    int gradient = adjoint_of(p, index)->gradient;
    for (int a = 0; gradient != NONE && a < value.arg_count; a++) {
        if (!leads_to_target(p, &value, a))
            continue;
        adjoint *operand = adjoint_of(p, value.arg[a]);
        if (value.kind == LW_VALUE_SECOND)
            operand->second_gradient = gradient;
        else
            operand->gradient =
                lw_pull_back(p->t, (lw_dependence){p->y, index, a}, gradient, operand->gradient);
    }
}

static void propagate(const backward_pass *p)
{
    lw_typed *t = p->t;
    adjoint_of(p, p->y)->gradient = lw_typed_constant_of(t, 1, lw_held_type(lw_type_of(t, p->y)));
    for (int i = p->y; i != NONE && lw_typed_ok(t); i = adjoint_of(p, i)->next)
        (lw_kind_of(t, i) == LW_VALUE_TRANSFORM ? pull_back_transform : pull_back)(p, i);
}

static void finish(lw_typed *t, lw_gradient *gradient, int total)
{
    lw_type type = lw_type_of(t, gradient->target);
    int zero = lw_typed_constant_of(t, 0, lw_held_type(type));
    gradient->is_reached = total != NONE;
    /* Where a factor of 1 was left out, a zero may still be negative, and a NaN not yet canonical. */
    total = gradient->is_reached ? lw_op(t, add, total, zero) : zero;
    gradient->value = lw_typed_broadcast_like(t, lw_typed_promote(t, total, type), gradient->target);
}

void lw_typed_gradients(lw_typed *t, int y, lw_gradient *gradients, int count)
{
    backward_pass p = {t, y + 1, y, NULL};
    for (const lw_gradient *g = gradients; g < gradients + count; g++) {
        if (!lw_is_float(lw_type_of(t, g->target)))
            lw_typed_fail(t, LW_ERR_TYPE,
                          "grad needs a float to differentiate by, not %s; assign a cast of it to a name",
                          lw_type_name(lw_type_of(t, g->target)));
        p.first = g->target < p.first ? g->target : p.first;
    }
    if (p.first <= y && lw_is_float(lw_type_of(t, y)) && lw_type_of(t, y) != LW_UNTYPED) {
        lw_typed_spend(t, y - p.first);
        p.adjoints = lw_typed_allocate(t, (size_t)(y - p.first) + 1, sizeof *p.adjoints);
    }
    if (p.adjoints) {
        for (const lw_gradient *g = gradients; g < gradients + count; g++)
            if (g->target <= y)
                adjoint_of(&p, g->target)->leads_to_target = true;
        find_dependents(&p);
        put_in_order(&p);
        propagate(&p);
    }
    for (lw_gradient *g = gradients; g < gradients + count; g++)
        finish(t, g, p.adjoints && g->target <= y ? adjoint_of(&p, g->target)->gradient : NONE);
    free(p.adjoints);
}

int lw_call_stop_gradient(lw_typed *t, const int *args)
{
    int x = lw_typed_operand(t, args[0]);
    return lw_kind_of(t, x) >= LW_VALUE_LITERAL ? x : lw_typed_mark(t, x, LW_MARK_STOP, 0);
}

static int mark_with(lw_typed *t, lw_mark why, const int *args)
{
    lw_value mark = lw_typed_derive(t, LW_VALUE_MARK, args[0]);
    mark.variant = (uint8_t)why;
    mark.arg[mark.arg_count++] = args[1];
    return lw_typed_add(t, mark);
}

int lw_call__with_gradient_of(lw_typed *t, const int *args) { return mark_with(t, LW_MARK_TWIN, args); }
int lw_call__with_slope(lw_typed *t, const int *args) { return mark_with(t, LW_MARK_SLOPE, args); }
int lw_call__trusted(lw_typed *t, const int *args) { return lw_typed_mark(t, args[0], LW_MARK_TRUSTED, 0); }
