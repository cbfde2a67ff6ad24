/* Builds extents, and keeps track of which are equal. */
#include "compiler/build.h"

static lw_term_record *record_of(const lw_typed *t, lw_extent extent)
{
    return LW_ITEMS(lw_term_record, t->terms) + extent;
}
static int64_t *examples(const lw_typed *t) { return t->examples.items; }

bool lw_extent_is_constant(const lw_typed *t, lw_extent extent)
{
    return record_of(t, extent)->term.kind == LW_TERM_CONSTANT;
}

static bool is_natural(const lw_typed *t, const lw_term *term)
{
    if (!lw_term_has_arguments(term))
        return term->kind == LW_TERM_DIMENSION || (term->kind == LW_TERM_CONSTANT && term->constant >= 0);
    bool a = record_of(t, term->a)->is_natural, b = record_of(t, term->b)->is_natural;
    switch (term->kind) {
    case LW_TERM_SUBTRACT:
    case LW_TERM_OFFSET_ADD:
    case LW_TERM_OFFSET_MULTIPLY:
        return false;
    case LW_TERM_MAXIMUM:
        return a || b;
    case LW_TERM_REMAINDER:
        return b;
    default:
        return a && b;
    }
}

static bool try_example(lw_typed *t, lw_extent extent)
{
    lw_term_record *record = record_of(t, extent);
    return record->is_known =
               lw_term_evaluate(&record->term, t->request->inputs, examples(t), &examples(t)[extent]);
}

/* -1 if it has none. */
static lw_extent unknown_argument(const lw_typed *t, const lw_term *term)
{
    if (!lw_term_has_arguments(term))
        return -1;
    return !record_of(t, term->a)->is_known ? term->a : !record_of(t, term->b)->is_known ? term->b : -1;
}

static lw_extent add(lw_typed *t, lw_term term)
{
    lw_extent next = t->terms.count;
    lw_typed_spend(t, 1);
    if (!lw_typed_ok(t))
        return LW_ZERO;
    lw_term_record record = {.term = term, .same_as = next, .is_natural = is_natural(t, &term), .at = t->at};
    if (t->examples.count == next)
        lw_typed_keep(t, &t->examples, &(int64_t){0});
    lw_extent extent = lw_typed_keep(t, &t->terms, &record);
    if (extent == next && lw_typed_ok(t) && term.kind != LW_TERM_INPUT && unknown_argument(t, &term) < 0)
        try_example(t, extent);
    return extent;
}

lw_extent lw_extent_constant(lw_typed *t, int64_t constant)
{
    return add(t, (lw_term){.kind = LW_TERM_CONSTANT, .constant = constant});
}

lw_extent lw_extent_of_input(lw_typed *t, lw_term_kind kind, int input, int axis)
{
    return add(t, (lw_term){.kind = kind, .a = input, .b = axis});
}

lw_extent lw_extent_fit(lw_typed *t, lw_extent extent, lw_type type)
{
    return type == LW_I64 ? extent : add(t, (lw_term){.kind = LW_TERM_FIT, .a = extent, .constant = type});
}

static bool is_never_above(const lw_typed *t, lw_extent low, lw_extent high)
{
    return low == high ||
           (lw_extent_is_constant(t, low) && examples(t)[low] <= 0 && record_of(t, high)->is_natural);
}

/* An earlier extent with that value, or -1. */
static lw_extent simplify(const lw_typed *t, lw_term_kind kind, lw_extent a, lw_extent b)
{
    switch (kind) {
    case LW_TERM_ADD:
    case LW_TERM_OFFSET_ADD:
        return a == LW_ZERO ? b : -1;
    case LW_TERM_SUBTRACT:
        return b == LW_ZERO ? a : a == b ? LW_ZERO : -1;
    case LW_TERM_MULTIPLY:
    case LW_TERM_OFFSET_MULTIPLY:
        return a == LW_ZERO ? a : a == LW_ONE ? b : -1;
    case LW_TERM_MINIMUM:
        return is_never_above(t, a, b) ? a : is_never_above(t, b, a) ? b : -1;
    case LW_TERM_MAXIMUM:
        return is_never_above(t, a, b) ? b : is_never_above(t, b, a) ? a : -1;
    case LW_TERM_FROM_END:
        return record_of(t, a)->is_natural ? a : -1;
    case LW_TERM_REMAINDER:
        return b == LW_ONE || a == LW_ZERO ? LW_ZERO : -1;
    default:
        return b == LW_ONE || a == LW_ZERO ? a : -1;
    }
}

lw_extent lw_extent_op(lw_typed *t, lw_term_kind kind, lw_extent a, lw_extent b)
{
    bool commutes = kind == LW_TERM_ADD || kind == LW_TERM_MULTIPLY || kind == LW_TERM_MINIMUM ||
                    kind == LW_TERM_MAXIMUM || kind >= LW_TERM_OFFSET_ADD;
    lw_term term = {.kind = kind, .a = commutes && b < a ? b : a, .b = commutes && b < a ? a : b};
    int64_t constant;
    if (lw_extent_is_constant(t, a) && lw_extent_is_constant(t, b) &&
        lw_term_evaluate(&term, NULL, examples(t), &constant))
        return lw_extent_constant(t, constant);
    lw_extent simpler = simplify(t, kind, term.a, term.b);
    return simpler >= 0 ? simpler : add(t, term);
}

/* Depth first, on a stack of its own: a chain of terms can be far deeper than the thread's stack. */
int64_t lw_extent_example(lw_typed *t, lw_extent extent)
{
    lw_pool pending = LW_POOL(lw_extent, 0);
    if (!record_of(t, extent)->is_known)
        lw_typed_keep(t, &pending, &extent);
    while (pending.count > 0 && lw_typed_ok(t)) {
        lw_extent next = LW_ITEMS(lw_extent, pending)[pending.count - 1];
        const lw_term *term = &record_of(t, next)->term;
        lw_extent argument = unknown_argument(t, term);
        if (argument >= 0)
            lw_typed_keep(t, &pending, &argument);
        else if (try_example(t, next))
            pending.count--;
        else
            t->status = lw_term_refuse(term, t->request->inputs, t->request->input_names, t->at);
    }
    lw_pool_free(&pending);
    return lw_typed_ok(t) ? examples(t)[extent] : 0;
}

lw_extent lw_extent_root(const lw_typed *t, lw_extent extent)
{
    while (record_of(t, extent)->same_as != extent)
        extent = record_of(t, extent)->same_as = record_of(t, record_of(t, extent)->same_as)->same_as;
    return extent;
}

void lw_typed_require(lw_typed *t, lw_guard guard)
{
    guard.at = t->at;
    lw_extent used[] = {guard.a, guard.b, guard.shown[0], guard.shown[1]};
    for (int i = 0; i < 4; i++)
        lw_extent_example(t, used[i]);
    if (!lw_typed_ok(t))
        return;
    bool is_certain =
        (lw_extent_is_constant(t, guard.a) && lw_extent_is_constant(t, guard.b)) ||
        (guard.relation == LW_AT_MOST && guard.a == LW_ZERO && record_of(t, guard.b)->is_natural &&
         !lw_term_has_arguments(&record_of(t, guard.b)->term));
    if (!lw_guard_holds(&guard, examples(t))) {
        t->status = lw_guard_refuse(&guard, examples(t));
    } else if (!is_certain) {
        int index = lw_typed_keep(t, &t->guards, &guard);
        if (lw_typed_ok(t))
            LW_ITEMS(lw_guard, t->guards)[index].is_preference &= guard.is_preference;
    }
}

bool lw_extent_tie(lw_typed *t, lw_extent a, lw_extent b)
{
    if (lw_extent_example(t, a) != lw_extent_example(t, b))
        return false;
    a = lw_extent_root(t, a);
    b = lw_extent_root(t, b);
    if (a == b || !lw_typed_ok(t))
        return true;
    bool a_leads = lw_extent_is_constant(t, a) || (!lw_extent_is_constant(t, b) && a < b);
    lw_extent root = a_leads ? a : b, other = a_leads ? b : a;
    record_of(t, other)->same_as = root;
    lw_typed_require(t, (lw_guard){.a = other,
                                   .b = root,
                                   .relation = LW_EQUAL,
                                   .is_tie = true,
                                   .format = "sizes of %lld and %lld do not line up as the prepared ones did",
                                   .shown = {other, root}});
    return true;
}
