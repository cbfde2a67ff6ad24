/* Literals and constants. They are computed by the library's own loops, so they have the bits that arrays
 * would. */
#include "cpu/plain.h"
#include "program/typed.h"

typedef union element {
    uint8_t u8;
    uint32_t u32;
    uint64_t u64;
} element;

static element element_of(lw_type type, uint64_t bits)
{
    element x = {.u64 = bits};
    if (lw_size_of(type) == 4)
        x.u32 = (uint32_t)bits;
    else if (type == LW_BOOL)
        x.u8 = (uint8_t)bits;
    return x;
}

static uint64_t bits_of(lw_type type, element x)
{
    return type == LW_BOOL ? x.u8 : lw_size_of(type) == 4 ? x.u32 : x.u64;
}

static element convert(lw_type from, lw_type to, element x)
{
    element y = {.u64 = 0};
    lw_plain_cast(lw_best_isa(), from, to, 1, &x, &y);
    return y;
}

/* A literal or a constant as an element of `type`. */
static element read_as(const lw_value *value, lw_type type)
{
    lw_type held = value->kind == LW_VALUE_LITERAL ? value->type : lw_lane_type(lw_lane_of(value->type));
    return convert(held, type, element_of(held, value->bits));
}

int lw_typed_literal(lw_typed *t, lw_type type, uint64_t bits)
{
    if (type == LW_U64 && bits <= INT64_MAX)
        type = LW_I64;
    return lw_typed_add(t, (lw_value){.kind = LW_VALUE_LITERAL, .type = (uint8_t)type, .bits = bits});
}

int lw_typed_constant(lw_typed *t, int value, lw_type type, bool rounds)
{
    lw_type held = lw_lane_type(lw_lane_of(type)), via = rounds || !lw_is_float(type) ? type : held;
    uint64_t bits = bits_of(held, convert(via, held, read_as(lw_value_at(t, value), via)));
    return lw_typed_add(t, (lw_value){.kind = LW_VALUE_CONSTANT, .type = (uint8_t)type, .bits = bits});
}

void lw_typed_require_fit(lw_typed *t, int literal, lw_type type)
{
    const lw_value *value = lw_value_at(t, literal);
    if (!lw_is_signed(type) && !lw_is_unsigned(type))
        return;
    bool negative = value->type == LW_I64 && value->bits > INT64_MAX;
    uint64_t highest = UINT64_MAX >> (64 - 8 * lw_size_of(type) + lw_is_signed(type));
    if (negative ? !lw_is_signed(type) || ~value->bits > highest : value->bits > highest)
        lw_typed_fail(t, LW_ERR_TYPE,
                      "the literal %s%llu does not fit in %s; cast the other operand to a wider type",
                      negative ? "-" : "", (unsigned long long)(negative ? -value->bits : value->bits),
                      lw_type_name(type));
}

int lw_typed_fold(lw_typed *t, const lw_op_row *row, lw_type type, const int *args, int result)
{
    const lw_value *first = lw_value_at(t, args[0]);
    if (row->info.op == LW_ID_negative && first->type == LW_U64 && first->bits == (uint64_t)INT64_MAX + 1)
        return lw_typed_literal(t, LW_I64, first->bits);
    element in[3] = {{0}}, out[2] = {{0}};
    for (int i = 0; i < row->info.input_count; i++) {
        lw_typed_require_fit(t, args[i], lw_op_input_type(row, type, i));
        in[i] = read_as(lw_value_at(t, args[i]), lw_op_input_type(row, type, i));
    }
    lw_plain_map(lw_best_isa(), row->info.op, type, 1, (const void *[]){&in[0], &in[1], &in[2]},
                 (void *[]){&out[0], &out[1]});
    lw_type computed = lw_op_output_type(row, type, result), kept = computed == LW_I32 ? LW_I64 : computed;
    return lw_typed_literal(t, kept, bits_of(kept, convert(computed, kept, out[result])));
}
