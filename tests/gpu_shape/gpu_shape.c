/* Holds the rows of rows.def and host_rows.def to their limits. CK_RUN_CASE=NAME runs one row. */
#include "gpu_shape/gpu_shape.h"
#include <stdlib.h>
#include <string.h>

enum {
    U8 = 1 << LW_U8,
    F16 = 1 << LW_F16,
    F32 = 1 << LW_F32,
    F64 = 1 << LW_F64,
    C128 = 1 << LW_C128,
    COMPLEX = 1 << LW_C64 | C128,
    FLOATS = F16 | 1 << LW_BF16 | F32 | F64,
    NUMBERS = (2 << LW_F64) - (2 << LW_BOOL),
    TYPE_SLOTS = 32,
    MOST_REGISTERS = 64 /* then four groups of 256 fit a multiprocessor */
};

typedef struct row {
    const char *name, *text, *inputs;
    bool on_host;
    unsigned usual_types, all_types;
    shape_limits limits;
} row;

static const row rows[] = {
#define ON_DEVICE(name, text, inputs, usual, all, ...) \
    {#name, text, inputs, false, usual, all, {__VA_ARGS__}},
#define ON_HOST(name, text, inputs, usual, all, ...) {#name, text, inputs, true, usual, all, {__VA_ARGS__}},
#include "gpu_shape/host_rows.def"
#include "gpu_shape/rows.def"
};

lw_device *open_test_driver_or_skip(void)
{
    lw_device *device = open_test_driver();
    if (!device) {
        ck_assert_msg(!strstr(lw_last_error(), "self-test"), "%s", lw_last_error());
        skip_visibly("the GPU shape needs NVIDIA's compiler, which scripts/fetch-nvidia gets");
    }
    return device;
}

char *broken_rules(lw_device *device, const workload *w, const shape_limits *limits)
{
    measurement m = measure(device, w);
    char *broken;
    size_t length;
    FILE *verdict = open_memstream(&broken, &length);
    judge(verdict, w, &m, limits);
    ck_assert_int_eq(fclose(verdict), 0);
    free_measurement(&m);
    return broken;
}

static void hold_to_limits(lw_device *device, const workload *w, const shape_limits *limits)
{
    char *broken = broken_rules(device, w, limits);
    ck_assert_msg(!*broken, "gpu_figures '%s' %s \"%s\"%s\n%.1000s", w->text, lw_type_name(w->type),
                  w->inputs, w->on_host ? " --host" : "", broken);
    free(broken);
}

START_TEST(a_row_keeps_its_limits)
{
    lw_device *device = open_test_driver_or_skip();
    if (!device)
        return;
    const row *r = &rows[_i / TYPE_SLOTS];
    hold_to_limits(device, &(workload){r->text, r->inputs, (lw_type)(_i % TYPE_SLOTS), r->on_host},
                   &r->limits);
    lw_device_close(device);
}
END_TEST

static void hold_op_to_limits(lw_device *device, const lw_op_info *op, lw_type type)
{
    static const char *const arguments[] = {"a", "a, b", "a, b, c"};
    char text[64], inputs[64];
    (void)snprintf(text, sizeof text, "%s = %s(%s)", op->output_count == 2 ? "y, z" : "y", op->name,
                   arguments[op->input_count - 1]);
    (void)snprintf(inputs, sizeof inputs, "a=%s999%s%s", op->op == LW_OP_WHERE ? "bool:" : "",
                   op->op == LW_OP_LDEXP ? " b=i32:999"
                   : op->input_count > 1 ? " b=999"
                                         : "",
                   op->input_count > 2 ? " c=999" : "");
    /* For a huge angle, the cosine comes back from a call through memory. */
    bool has_cosine = op->op == LW_OP_SIN || op->op == LW_OP_COS || op->op == LW_OP_SINCOS;
    hold_to_limits(
        device, &(workload){text, inputs, type, false},
        &(shape_limits){.registers = MOST_REGISTERS, .stack_bytes = has_cosine ? sizeof(double) : 0});
}

/* In the short form, those that take the most. */
START_TEST(every_op_keeps_to_the_registers)
{
    lw_device *device = open_test_driver_or_skip();
    const lw_op_info *op;
    for (size_t i = 0; device && (op = lw_op_at(i)); i++)
        if (op->types >> _i & 1 &&
            (full_mode() || (_i == LW_F64 && (op->op == LW_OP_ATAN2 || op->op == LW_OP_GELU))))
            hold_op_to_limits(device, op, (lw_type)_i);
    lw_device_close(device);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("gpu_shape");
    for (int i = 0; i < (int)(sizeof rows / sizeof *rows); i++) {
        TCase *test_case = add_case(suite, rows[i].name);
        unsigned types = full_mode() ? rows[i].all_types : rows[i].usual_types;
        for (int at = i * TYPE_SLOTS; types; types >>= 1, at++)
            if (types & 1)
                tcase_add_loop_test(test_case, a_row_keeps_its_limits, at, at + 1);
    }
    tcase_add_loop_test(add_case(suite, "ops"), every_op_keeps_to_the_registers,
                        full_mode() ? LW_BOOL : LW_F64, LW_F64 + 1);
    add_planted_faults(add_case(suite, "planted"));
    return suite;
}
