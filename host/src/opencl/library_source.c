/* The source is a prologue and up to four instances: lanes of 64 and of 32 bits, each at the native width and
 * then at width 1. An instance is the vocabulary, the bodies, and a line of overloads.h for each op and type.
 */
#include "opencl/library_source.h"
#include "opencl/clc_reader.h"

typedef struct device_type {
    lw_type type;
    const char *arguments; /* T, I and KIND of overloads.h */
    const char *condition;
} device_type;

/* Floats come last, so that what they share with integers is read even where they are missing. */
static const device_type device_types[] = {
    {LW_I8, "char, char, INTEGER", "1"},
    {LW_U8, "uchar, char, INTEGER", "1"},
    {LW_I16, "short, short, INTEGER", "1"},
    {LW_U16, "ushort, short, INTEGER", "1"},
    {LW_I32, "int, int, INTEGER", "1"},
    {LW_U32, "uint, int, INTEGER", "1"},
    {LW_I64, "long, long, INTEGER", "1"},
    {LW_U64, "ulong, long, INTEGER", "1"},
    {LW_F32, "float, int, FLOAT", "1"},
    {LW_F16, "half, short, HALF", "LW_HAS_F16"},
    {LW_F64, "double, long, FLOAT", "LW_HAS_F64"},
};

void lw_library_options(const lw_library_target *target, char options[LW_LIBRARY_OPTIONS_SIZE])
{
    /* PoCL prints warnings to the application's stderr. */
    (void)snprintf(
        options, LW_LIBRARY_OPTIONS_SIZE,
        "-cl-std=CL1.2 -w -DLW_NATIVE_WIDTH=%d -DLW_HAS_F64=%d -DLW_HAS_F16=%d -DLW_SOFT_DIVIDE=%s%s",
        target->native_width, target->has_f64, target->has_f16,
        target->exact_divide ? "0 -cl-fp32-correctly-rounded-divide-sqrt" : "1",
        target->mends_fma ? " -DLW_MEND_FMA" : "");
}

static const char *shape_of(int op)
{
    static const char *const shapes[] = {
        [LW_UNARY] = "UNARY",   [LW_BINARY] = "BINARY",     [LW_TERNARY] = "TERNARY",
        [LW_TEST] = "TEST",     [LW_COMPARE] = "COMPARE",   [LW_SELECT] = "SELECT",
        [LW_SCALE] = "SCALE",   [LW_PAIR] = "PAIR",         [LW_SPLIT] = "SPLIT",
        [LW_TO_INT] = "TO_INT", [LW_TO_FLOAT] = "TO_FLOAT", [LW_TWO_TO_FLOAT] = "TWO_TO_FLOAT",
        [LW_HALVES] = "HALVES"};
    return op == LW_ID_step         ? "STEP"
           : op == LW_ID_smoothstep ? "SMOOTHSTEP"
                                    : shapes[lw_op_rows[op].signature];
}

static void read_body(lw_clc_reader *reader, int op, lw_type type)
{
    char name[64];
    (void)snprintf(name, sizeof name, "math/%s%s.h", lw_op_rows[lw_op_body(op, type)].file,
                   lw_is_float(type) ? "" : "_int");
    lw_clc_read(reader, name);
}

/* A body that works on halves belongs to the instances of 32 bits. */
static unsigned body_types(const lw_library_needs *needs, int op)
{
    return needs->types[op] && lw_op_rows[op].signature == LW_HALVES ? 1U << LW_U32 : needs->types[op];
}

static bool is_needed(const lw_library_needs *needs, int op, lw_type type)
{
    return body_types(needs, op) >> type & 1;
}

static void write_type(lw_clc_reader *reader, const lw_library_needs *needs, const device_type *type)
{
    const char *kind = lw_is_float(type->type) ? "float" : lw_is_signed(type->type) ? "int" : "uint";
    (void)fprintf(reader->out, "#if %s\n", type->condition);
    if (type->type == LW_F16)
        lw_clc_read(reader, "math/narrow.h");
    for (int op = 0; op < LW_OP_ID_LIMIT; op++)
        if (is_needed(needs, op, type->type))
            read_body(reader, op, type->type);
    (void)fputs("#line 1 \"overloads\"\n", reader->out);
    for (int op = 0; op < LW_OP_ID_LIMIT; op++)
        if (is_needed(needs, op, type->type))
            (void)fprintf(reader->out, "LW_OVERLOAD_%s(%s, lw_%s, lw_%s_%s)\n", shape_of(op), type->arguments,
                          lw_op_rows[op].info.name, lw_op_rows[lw_op_body(op, type->type)].info.name, kind);
    (void)fputs("#endif\n", reader->out);
}

/* A bit for each needed type that lanes of this size hold. */
static unsigned needed_types(const lw_library_needs *needs, int bits)
{
    const unsigned wide = 1U << LW_I64 | 1U << LW_U64 | 1U << LW_F64;
    unsigned types = 0;
    for (int op = 0; op < LW_OP_ID_LIMIT; op++)
        types |= body_types(needs, op);
    return types & (bits == 64 ? wide : ~wide);
}

static void write_instance(FILE *out, const lw_library_needs *needs, int bits, bool is_native)
{
    unsigned types = needed_types(needs, bits);
    const char *lane_file = needs->lane_file[bits == 64];
    if (!types && !lane_file)
        return;
    lw_clc_reader reader = {.out = out, .instance = bits + is_native};
    (void)fprintf(out, "#if %s && LW_NATIVE_WIDTH != %d\n#define LW_LANE_BITS %d\n#define LW_LANES %s\n",
                  bits == 64 ? "LW_HAS_I64" : "1", is_native ? 1 : needs->only_width, bits,
                  is_native ? "LW_NATIVE_WIDTH" : "1");
    lw_clc_read(&reader, "lanes.h");
    if (lane_file)
        lw_clc_read(&reader, lane_file);
    for (size_t i = 0; i < sizeof device_types / sizeof *device_types; i++)
        if (types >> device_types[i].type & 1)
            write_type(&reader, needs, &device_types[i]);
    (void)fputs("#undef LW_LANE_BITS\n#undef LW_LANES\n#endif\n", out);
}

/* What follows has its own line numbers in a build log. */
static void restart_lines(FILE *out) { fputs("#line 1 \"program\"\n", out); }

void lw_write_library_part(FILE *out, const lw_library_needs *needs)
{
    lw_write_clc_file(out, "prologue.h");
    /* With the 32-bit overloads in sight, a float literal passed for a double would be ambiguous. */
    for (int bits = 64; bits >= 32; bits /= 2) {
        write_instance(out, needs, bits, true);
        write_instance(out, needs, bits, false);
    }
    (void)fputs("#undef _CLC_NATIVE_WIDTH\n#define _CLC_NATIVE_WIDTH 1\n", out);
    restart_lines(out);
}

void lw_write_library(FILE *out)
{
    lw_library_needs needs = {0};
    for (int op = 0; op < LW_FIRST_INTERNAL_OP; op++) {
        const lw_op_row *row = &lw_op_rows[op];
        if (!row->file)
            continue;
        /* OpenCL has no vectors of bool, so an op on bools alone takes a uint that is 0 or 1. */
        needs.types[op] = row->info.types == 1U << LW_BOOL ? 1U << LW_U32 : row->info.types;
    }
    (void)fputs("#ifndef LW_DEVICE_LIBRARY\n#define LW_DEVICE_LIBRARY\n", out);
    lw_write_library_part(out, &needs);
    (void)fputs("#pragma OPENCL FP_CONTRACT DEFAULT\n#endif\n", out);
    restart_lines(out);
}

void lw_write_clc_file(FILE *out, const char *name)
{
    lw_clc_reader reader = {.out = out};
    lw_clc_read(&reader, name);
    restart_lines(out);
}
