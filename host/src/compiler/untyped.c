/* Floats that have no type yet: those made only from literals, integers and bools.
 *
 * Such a value is built like any other, with the type LW_UNTYPED. When it meets a type, all of it is built
 * again in that type, down to the casts that it started from. */
#include "compiler/complex.h"

typedef struct settled {
    int value;
    lw_type type;
    int result;
} settled;

int lw_typed_untyped(lw_typed *t, int value)
{
    if (lw_type_of(t, value) == LW_UNTYPED)
        return value;
    lw_value cast = lw_typed_derive(t, LW_VALUE_CAST, value);
    cast.type = LW_UNTYPED;
    return lw_typed_add(t, cast);
}

/* -1 if it is still to be done. */
static int find_settled(const lw_typed *t, int value, lw_type type)
{
    if (lw_type_of(t, value) != LW_UNTYPED)
        return value;
    int index = lw_pool_find(&t->settled, &(settled){value, type, 0});
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an empty pool finds nothing */
    return index < 0 ? -1 : LW_ITEMS(settled, t->settled)[index].result;
}

/* The value in that type, or -1 after putting one of its arguments on the pending stack. */
static int rebuild(lw_typed *t, int index, lw_type type, lw_pool *pending)
{
    lw_value value = *lw_value_at(t, index);
    if (value.kind == LW_VALUE_CAST)
        return lw_typed_promote(t, value.arg[0], type);
    for (int a = 0; a < value.arg_count; a++) {
        int arg = find_settled(t, value.arg[a], type);
        if (arg < 0) {
            lw_typed_keep(t, pending, &value.arg[a]);
            return -1;
        }
        value.arg[a] = arg;
    }
    if (value.kind == LW_VALUE_SORT)
        return lw_typed_sort(t, value.arg[0], value.variant, value.id);
    if (value.kind == LW_VALUE_MARK && value.variant == LW_MARK_COMPLEX_OP)
        return lw_settle_complex_op(t, &value);
    value.type = (uint8_t)type;
    if (value.type_in == LW_UNTYPED)
        value.type_in = (uint8_t)type;
    return lw_typed_add(t, value);
}

int lw_typed_settle(lw_typed *t, int value, lw_type type)
{
    if (type == LW_F64 && !t->target->has_f64)
        return lw_typed_fail(t, LW_ERR_UNSUPPORTED,
                             "a float that is made only from integers and literals is f64, which this device "
                             "lacks; write f32(...) around it");
    if (t->settled.item_size == 0)
        t->settled = LW_POOL(settled, offsetof(settled, result));
    lw_pool pending = LW_POOL(int, 0);
    if (find_settled(t, value, type) < 0)
        lw_typed_keep(t, &pending, &value);
    while (pending.count > 0 && lw_typed_ok(t)) {
        settled next = {LW_ITEMS(int, pending)[pending.count - 1], type, 0};
        next.result = rebuild(t, next.value, type, &pending);
        if (next.result >= 0) {
            lw_typed_keep(t, &t->settled, &next);
            pending.count--;
        }
    }
    lw_pool_free(&pending);
    return lw_typed_ok(t) ? find_settled(t, value, type) : 0;
}
