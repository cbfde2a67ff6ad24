#include "batch.h"
#include <stdio.h>
#include <string.h>

lw_type batch_input_type(const batch *b, char letter)
{
    return letter == 'k' ? LW_I32 : letter == 'm' ? LW_BOOL : b->type;
}

#define APPEND(b, ...) \
    (void)snprintf(strchr((b)->text, '\0'), sizeof(b)->text - strlen((b)->text), __VA_ARGS__)

static void add_result(batch *b, const char *label, const char *detail, const char *inputs)
{
    batch_result *result = &b->results[b->result_count];
    (void)snprintf(result->name, sizeof result->name, "y%d", b->result_count++ % MAX_BATCH_RESULTS);
    (void)snprintf(result->label, sizeof result->label, "%s%s", label, detail);
    result->inputs = inputs;
    APPEND(b, "y%d", b->result_count - 1);
}

static void add_op(batch *b, const lw_op_info *op)
{
    const char *inputs = op->op == LW_OP_WHERE   ? "mab"
                         : op->op == LW_OP_LDEXP ? "ak"
                                                 : (const char *[]){"a", "ab", "abc"}[op->input_count - 1];
    add_result(b, op->name, "", inputs);
    if (op->output_count == 2) {
        APPEND(b, ", ");
        add_result(b, op->name, " (second result)", inputs);
    }
    APPEND(b, " = %s(", op->name);
    for (const char *input = inputs; *input; input++)
        APPEND(b, "%c, ", *input);
    APPEND(b, "%s)\n", op->is_reduction ? "axis=-1" : "");
}

static void add_casts(batch *b, uint32_t types)
{
    for (lw_type to = LW_BOOL; lw_type_name(to); to++) {
        if (types >> to & 1) {
            add_result(b, "cast to ", lw_type_name(to), "a");
            APPEND(b, " = %s(a)\n", lw_type_name(to));
        }
    }
}

/* Both layouts of each factor, and dot products. */
static void add_products(batch *b)
{
    static const char *const products[] = {"a @ b.T", "a.T[:131] @ b[:, :67]", "vecdot(a, b)"};
    b->reduces = b->mixes = b->multiplies = true;
    for (size_t i = 0; i < sizeof products / sizeof *products; i++) {
        add_result(b, products[i], "", "ab");
        APPEND(b, " = %s\n", products[i]);
    }
}

enum {
    EXACT_GROUP,
    REDUCTION_GROUP,
    PRODUCT_GROUP,
    STATISTICS_GROUP,
    RANDOM_GROUP,
    ROWS_GROUP,
    TRANSFORMS_GROUP,
    COMPLEX_POWERS_GROUP, /* from here on they are elementwise */
    COMPLEX_ANGLES_GROUP,
    FIRST_FUNCTION_GROUP
};

#define ONLY(type) (1U << LW_##type)
#define FLOATS (ONLY(F16) | ONLY(BF16) | ONLY(F32) | ONLY(F64))
#define PARTS (ONLY(F32) | ONLY(F64)) /* of complex numbers */
#define EACH_SIZE (ONLY(U8) | ONLY(F16) | ONLY(F32) | ONLY(F64))
#define EACH_CHAIN (ONLY(F32) | ONLY(F64) | ONLY(I64)) /* what every other type is summed or sorted as */

static const struct call {
    const char *function;
    int group;
    uint32_t types, needs;
    const char *inputs, *text;
} calls[] = {
#define LW_CHECK(function, group, types, needs, inputs, text) \
    {#function, group##_GROUP, types, needs, inputs, text},
#include "function_checks.def"
};

static const struct call *const end_of_calls = calls + sizeof calls / sizeof *calls;

static void add_calls(batch *b, int group, const char *only, uint32_t device_types)
{
    for (const struct call *call = calls; call < end_of_calls; call++) {
        if (call->group != group || !(call->types >> b->type & 1) || call->needs & ~device_types ||
            (only && strcmp(only, call->function) != 0))
            continue;
        b->reduces = b->mixes = group < COMPLEX_POWERS_GROUP;
        add_result(b, call->text, "", call->inputs);
        APPEND(b, " = %s\n", call->text);
    }
}

bool is_batch_name(const char *name)
{
    bool is_known = lw_op_find(name) || strcmp(name, "cast") == 0 || strcmp(name, "matmul") == 0;
    for (const struct call *call = calls; call < end_of_calls; call++)
        is_known |= strcmp(name, call->function) == 0;
    return is_known;
}

/* Long functions go a few to a batch, since compile time grows faster than a kernel's length. On rusticl,
 * four take forty times as long as one. */
static int functions_per_group(const lw_device_info *device)
{
    return strstr(device->driver, "rusticl") ? 1 : 8;
}

static void fill(batch *b, int group, const char *only, const lw_device_info *device)
{
    int functions = 0;
    for (size_t i = 0; lw_op_at(i); i++) {
        const lw_op_info *op = lw_op_at(i);
        bool is_long =
            b->type >= LW_F16 && (op->accuracy == LW_ACCURACY_ULP || op->accuracy == LW_ACCURACY_STATED);
        int own_group = op->is_reduction ? REDUCTION_GROUP
                        : is_long        ? FIRST_FUNCTION_GROUP + functions++ / functions_per_group(device)
                                         : EXACT_GROUP;
        if (own_group == group && op->types >> b->type & 1 && (!only || strcmp(only, op->name) == 0))
            add_op(b, op);
    }
    if (group == EXACT_GROUP && (!only || strcmp(only, "cast") == 0))
        add_casts(b, device->types);
    bool has_weights = b->type >= LW_F16 || (b->type == LW_I8 && device->types >> LW_I64 & 1);
    if (group == PRODUCT_GROUP && has_weights && (!only || strcmp(only, "matmul") == 0))
        add_products(b);
    add_calls(b, group, only, device->types);
}

bool batch_at(int index, const char *only, const lw_device_info *device, batch *found)
{
    int group_count = FIRST_FUNCTION_GROUP;
    for (size_t op = 0; lw_op_at(op); op += (size_t)functions_per_group(device))
        group_count++;
    for (lw_type type = LW_BOOL; lw_type_name(type); type++) {
        for (int group = 0; device->types >> type & 1 && group < group_count; group++) {
            *found = (batch){.type = type, .reduces = group == REDUCTION_GROUP};
            fill(found, group, only, device);
            if (found->result_count > 0 && index-- == 0)
                return true;
        }
    }
    return false;
}
