/* The overloads of the whole library give the CPU's bits. Every op is run at one width and a sample at the
 * others; full mode runs them all, with and without a native width. */
#include "cpu/plain.h"
#include "device_library/cases.h"
#include "device_library/harness.h"
#include "support/operands.h"
#include <inttypes.h>
#include <string.h>

enum { COUNT = 48 * 80, CALL_LIMIT = 128 }; /* every width divides COUNT */

typedef struct shape {
    const char *name; /* of a CALL_ macro in overloads.cl */
    lw_signature signature;
    int only_op;
    unsigned scalar_operands;
} shape;

static const shape shapes[] = {
    {"UNARY", LW_UNARY, 0, 0},
    {"BINARY", LW_BINARY, 0, 0},
    {"TERNARY", LW_TERNARY, 0, 0},
    {"TEST", LW_TEST, 0, 0},
    {"COMPARE", LW_COMPARE, 0, 0},
    {"SELECT", LW_SELECT, 0, 0},
    {"SCALE", LW_SCALE, 0, 0},
    {"PAIR", LW_PAIR, 0, 0},
    {"PAIR_LOCAL", LW_PAIR, LW_ID_modf, 0},
    {"PAIR_GLOBAL", LW_PAIR, LW_ID_modf, 0},
    {"SPLIT", LW_SPLIT, 0, 0},
    {"SPLIT_LOCAL", LW_SPLIT, LW_ID_frexp, 0},
    {"SPLIT_GLOBAL", LW_SPLIT, LW_ID_frexp, 0},
    {"SCALAR_EXPONENT", LW_SCALE, LW_ID_ldexp, 2},
    {"SCALAR_EDGE", LW_BINARY, LW_ID_step, 1},
    {"SCALAR_EDGES", LW_TERNARY, LW_ID_smoothstep, 3},
};

static const char *const type_names[LW_TYPE_LIMIT] = {
    [LW_I8] = "char, char",   [LW_I16] = "short, short",  [LW_I32] = "int, int",    [LW_I64] = "long, long",
    [LW_U8] = "uchar, char",  [LW_U16] = "ushort, short", [LW_U32] = "uint, int",   [LW_U64] = "ulong, long",
    [LW_F16] = "half, short", [LW_F32] = "float, int",    [LW_F64] = "double, long"};

typedef struct call {
    const lw_op_row *row;
    const shape *shape;
    lw_type type;
    int width;
} call;

/* The calls that will share a program. */
typedef struct batch {
    lw_device *device;
    call calls[CALL_LIMIT];
    int count, failures;
} batch;

static struct {
    uint64_t in[3][COUNT], out[2][COUNT], wanted[2][COUNT], scratch[16 * COUNT];
} data;

static void prepare_operands(const call *c)
{
    for (int k = 0; k < c->row->info.input_count; k++) {
        lw_type type = lw_op_input_type(c->row, c->type, k);
        size_t size = lw_size_of(type);
        fill_operand(data.in[k], type, COUNT, k, c->row->info.input_count);
        for (size_t i = 0; c->shape->scalar_operands >> k & 1 && i < COUNT; i++)
            put_bits(data.in[k], size, i, get_bits(data.in[k], size, i - i % (size_t)c->width));
    }
    memset(data.out, 0xa5, sizeof data.out);
    lw_plain_map(lw_best_isa(), c->row->info.op, c->type, COUNT,
                 (const void *[]){data.in[0], data.in[1], data.in[2]},
                 (void *[]){data.wanted[0], data.wanted[1]});
}

static void report(const batch *b, const call *c, int output, size_t size)
{
    size_t i = 0;
    while (get_bits(data.out[output], size, i) == get_bits(data.wanted[output], size, i))
        i++;
    printf("lw_%s, %s, %s x %d, native width %d:", c->row->info.name, c->shape->name, lw_type_name(c->type),
           c->width, lw_cl_device_of(b->device)->tuning.width);
    for (int k = 0; k < c->row->info.input_count; k++)
        printf(" %#" PRIx64, get_bits(data.in[k], lw_size_of(lw_op_input_type(c->row, c->type, k)), i));
    printf(" gave %#" PRIx64 " as result %d, and the CPU %#" PRIx64 "\n", get_bits(data.out[output], size, i),
           output, get_bits(data.wanted[output], size, i));
    (void)fflush(stdout);
}

static void check_call(batch *b, cl_program program, int index)
{
    const call *c = &b->calls[index];
    const size_t bytes = sizeof data.in[0];
    const buffer buffers[] = {{data.in[0], bytes},  {data.in[1], bytes},
                              {data.in[2], bytes},  {data.out[0], bytes},
                              {data.out[1], bytes}, {data.scratch, sizeof data.scratch}};
    prepare_operands(c);
    run_kernel(b->device, program, "call", COUNT / c->width, index, buffers, 6);
    for (int k = 0; k < c->row->info.output_count; k++) {
        size_t size = lw_size_of(lw_op_output_type(c->row, c->type, k));
        if (memcmp(data.out[k], data.wanted[k], COUNT * size) != 0) {
            report(b, c, k, size);
            b->failures++;
        }
    }
}

static void run_batch(batch *b)
{
    source s;
    open_source(&s);
    if (lw_cl_device_of(b->device)->tuning.width == 1)
        (void)fputs("#define LW_MEND_FMA 1\n", s.out);
    lw_write_library(s.out);
    append_file(&s, "overloads.cl");
    (void)fprintf(s.out, "#define COUNT %d\nBEGIN_CALLS\n", COUNT);
    for (int i = 0; i < b->count; i++) {
        const call *c = &b->calls[i];
        (void)fprintf(s.out, "case %d: CALL_%s(lw_%s, %s, %s); break;\n", i, c->shape->name,
                      c->row->info.name, type_names[c->type], width_suffix(c->width));
    }
    (void)fputs("END_CALLS\n", s.out);
    cl_program program = build(b->device, &s);
    for (int i = 0; i < b->count; i++)
        check_call(b, program, i);
    lw_cl.ReleaseProgram(program);
    b->count = 0;
}

static void add_call(batch *b, call c)
{
    if (b->count == CALL_LIMIT)
        run_batch(b);
    b->calls[b->count++] = c;
}

typedef struct sampling {
    int every_op_at;  /* a width, or 0 */
    int other_widths; /* one in this many of the other calls; a prime, so that each width has its turn */
} sampling;

/* An op with an error bound is slow to compile sixteen times over, and splits just as the others do. */
static bool is_sampled(const call *c, sampling sample, int *turn)
{
    if (full_mode() || c->width == sample.every_op_at)
        return true;
    bool is_large = c->row->info.accuracy != LW_ACCURACY_EXACT && c->width > 2;
    return !is_large && ++*turn % sample.other_widths == 0;
}

static void add_op(batch *b, const lw_op_row *row, lw_type type, sampling sample, int *turn)
{
    for (const shape *s = shapes; s < shapes + sizeof shapes / sizeof *shapes; s++) {
        if (s->signature != row->signature || (s->only_op && s->only_op != (int)row->info.op))
            continue;
        for (int i = 0; i < WIDTH_COUNT; i++) {
            call c = {row, s, type, widths[i]};
            if (is_sampled(&c, sample, turn))
                add_call(b, c);
        }
    }
}

static void check_types(lw_device *device, lw_type first, lw_type last, sampling sample)
{
    batch b = {.device = device};
    int turn = 0;
    for (lw_type type = first; type <= last; type++)
        for (size_t i = 0; lw_op_at(i); i++) {
            const lw_op_row *row = &lw_op_rows[lw_op_at(i)->op];
            if (row->file && lw_op_takes(row, type))
                add_op(&b, row, type, sample, &turn);
        }
    ck_assert_int_gt(b.count, 0);
    run_batch(&b);
    ck_assert_int_eq(b.failures, 0);
    lw_device_close(device);
}

/* The GPU's form has only split overloads, and trusts the driver's divide, sqrt and fma least. */
enum { AS_OPENED, AS_ON_A_GPU };

static void check_floats(lw_device *device, lw_type type, int form)
{
    if (!device)
        return;
    lw_cl_device *cl = lw_cl_device_of(device);
    if (type == LW_F64 && !cl->limits.has_f64) {
        skip_visibly("the device has no f64");
        lw_device_close(device);
        return;
    }
    if (form == AS_ON_A_GPU) {
        cl->tuning.width = 1;
        cl->tuning.soft_divide = true;
    }
    bool runs_every_op = form == AS_OPENED || type == LW_F32;
    check_types(device, type, type, (sampling){runs_every_op ? cl->tuning.width : 0, 11});
}

START_TEST(float_overloads_match_the_cpu) { check_floats(open_test_opencl(), LW_F32, _i); }
START_TEST(double_overloads_match_the_cpu) { check_floats(open_test_opencl(), LW_F64, _i); }
START_TEST(half_overloads_match_f16_arrays) { check_floats(open_device_with_half(), LW_F16, _i); }

START_TEST(integer_overloads_match_the_cpu)
{
    lw_device *device = open_test_opencl();
    if (device)
        check_types(device, LW_I8, LW_U64, (sampling){0, 13});
}

void add_overload_tests(Suite *suite)
{
    int forms = full_mode() ? 2 : 1;
    tcase_add_loop_test(add_case(suite, "float"), float_overloads_match_the_cpu, 0, 2);
    tcase_add_loop_test(add_case(suite, "double"), double_overloads_match_the_cpu, 0, 2);
    tcase_add_loop_test(add_case(suite, "half"), half_overloads_match_f16_arrays, 0, forms);
    tcase_add_test(add_case(suite, "integer"), integer_overloads_match_the_cpu);
}
