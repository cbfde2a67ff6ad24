/* Indices are checked before any output is written, so that a bad one leaves the outputs as they were.
 *
 * So each check is placed first, with all that it needs. That cannot be done if it needs what an update
 * writes, or writes over. Such a check keeps its place in the program, and until then only an input that is
 * updated under its own name is written. */
#include "compiler/placement.h"

static bool overwrites(const lw_value *value) { return value->kind == LW_VALUE_UPDATE && !value->variant; }

/* Leaves `is_early` set for the values that may move. */
static void find_movable(lw_placement *p)
{
    for (int i = 0; i < p->t->values.count; i++)
        p->values[i].is_early = p->values[i].last_use;
    for (int i = 0; i < p->t->values.count; i++) {
        const lw_value *value = lw_value_at(p->t, i);
        if (p->values[i].last_use && overwrites(value))
            p->values[i].is_early = p->values[lw_without_marks(p->t, value->arg[0])].is_early = false;
    }
    for (int i = 0; i < p->t->values.count; i++)
        for (int a = 0; p->values[i].is_early && a < lw_needed_arguments(lw_value_at(p->t, i)); a++)
            p->values[i].is_early = p->values[lw_value_at(p->t, i)->arg[a]].is_early;
}

void lw_order_checks(lw_placement *p)
{
    if (p->t->checks.count == 0)
        return;
    find_movable(p);
    for (int i = p->t->values.count - 1, last_late_check = 0; i >= 0; i--) {
        const lw_value *value = lw_value_at(p->t, i);
        lw_placed *placed = &p->values[i];
        if (placed->last_use && lw_is_check(value) && !placed->is_early && !last_late_check)
            last_late_check = i;
        placed->is_early &= lw_is_check(value) || placed->precedes_check;
        placed->precedes_check = placed->is_early || i < last_late_check;
        for (int a = 0; placed->is_early && a < lw_needed_arguments(value); a++)
            p->values[value->arg[a]].precedes_check = true;
    }
}
