/* Elementwise ops on complex values.
 *
 * A part of a result is an LW_MARK_COMPLEX_OP, which remembers the op and its operands, for two reasons. The
 * gradient of an analytic function comes from its derivative, and not from the cases of its formula. And a
 * formula that compares cannot be built until its operands have a type, so until then the mark stands in for
 * it. */
#include "compiler/complex.h"
#include "compiler/infer.h"
#include <string.h>

static const struct {
    const char *formula, *derivatives;
    bool needs_type;
} complex_ops[LW_OP_ID_LIMIT] = {
#define LW_ARITHMETIC(name, formula) [LW_ID_##name] = {formula, NULL, false},
#define LW_PIECEWISE(name, formula) [LW_ID_##name] = {formula, NULL, true},
#define LW_ANALYTIC(name, formula, derivatives) [LW_ID_##name] = {formula, derivatives, true},
#include "compiler/complex_ops.def"
};

typedef struct application {
    int op, part_count;
    int parts[4]; /* x, y, u and v */
} application;

static int apply(lw_typed *t, const application *a);

static int formula_input(lw_typed *t, const void *context, const char *name)
{
    static const struct {
        const char *name;
        double in_f32, in_f64;
    } constants[] = {{"large", 0x1p125, 0x1p1021},
                     {"small", 0x1p-100, 0x1p-990},
                     {"exp_limit", 88, 709},
                     {"exp_step", 64, 640}};
    static const char part_names[] = "xyuv";
    const application *a = context;
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++)
        if (strcmp(name, constants[i].name) == 0)
            return lw_typed_float(t, lw_type_of(t, a->parts[0]) == LW_F32 ? constants[i].in_f32
                                                                          : constants[i].in_f64);
    if (name[0] == 'f')
        return apply(t, a);
    if (name[0] == 'z' || name[0] == 'w')
        return lw_typed_complex(t, a->parts[name[0] == 'z' ? 0 : 2], a->parts[name[0] == 'z' ? 1 : 3]);
    return a->parts[strchr(part_names, name[0]) - part_names];
}

static int marked(lw_typed *t, const application *a, int result)
{
    int parts[2];
    for (int part = 0; part < 2; part++) {
        lw_value mark = lw_typed_derive(t, LW_VALUE_MARK, lw_typed_part(t, result, part));
        mark.variant = LW_MARK_COMPLEX_OP;
        mark.id = a->op;
        mark.bits = (uint64_t)part;
        for (int i = 0; i < a->part_count; i++)
            mark.arg[mark.arg_count++] = a->parts[i];
        parts[part] = lw_typed_add(t, mark);
    }
    return lw_typed_complex(t, parts[0], parts[1]);
}

static int apply(lw_typed *t, const application *a)
{
    if (complex_ops[a->op].needs_type && lw_type_of(t, a->parts[0]) == LW_UNTYPED)
        return marked(t, a, lw_typed_complex(t, a->parts[0], a->parts[a->part_count - 1]));
    lw_formula formula = {LW_COMPLEX_OP_KEYS + a->op, complex_ops[a->op].formula, formula_input, a};
    int result = lw_infer_formula(t, &formula, NULL);
    bool is_literal = lw_kind_of(t, a->parts[0]) == LW_VALUE_LITERAL;
    return complex_ops[a->op].derivatives && !is_literal ? marked(t, a, result) : result;
}

static application application_of(const lw_value *mark)
{
    application a = {.op = mark->id, .part_count = mark->arg_count - 1};
    memcpy(a.parts, &mark->arg[1], sizeof a.parts);
    return a;
}

int lw_settle_complex_op(lw_typed *t, const lw_value *mark)
{
    application a = application_of(mark);
    return lw_typed_part(t, apply(t, &a), (int)mark->bits);
}

/* By the Cauchy-Riemann equations. */
int lw_complex_partial(lw_typed *t, const lw_value *mark, int operand)
{
    application a = application_of(mark);
    int of = (int)mark->bits, by = (operand - 1) % 2;
    lw_formula formula = {LW_COMPLEX_DERIVATIVE_KEYS + a.op, complex_ops[a.op].derivatives, formula_input,
                          &a};
    int derivative = lw_infer_formula(t, &formula, operand <= 2 ? "dz" : "dw");
    int partial = lw_typed_part(t, derivative, of == by ? LW_REAL : LW_IMAGINARY);
    return of < by ? lw_op(t, negative, partial) : partial;
}

static int by_formula(lw_typed *t, int op, const int *args)
{
    application a = {.op = op, .part_count = lw_op_rows[op].info.input_count == 2 ? 4 : 2};
    bool folds = true;
    for (int i = 0; i < a.part_count; i++) {
        a.parts[i] = lw_typed_part(t, lw_complex_operand(t, args[i / 2]), i % 2);
        folds &= lw_kind_of(t, a.parts[i]) == LW_VALUE_LITERAL;
    }
    lw_type type = lw_common_type(t, t->function, a.parts, a.part_count, true);
    for (int i = 0; i < a.part_count && !folds; i++)
        a.parts[i] = lw_typed_promote(t, a.parts[i], type);
    return apply(t, &a);
}

/* As in C, a real operand has no imaginary part, whose zero would turn an infinity into NaN, or -0 into +0.
 */
static int with_real(lw_typed *t, int op, const int *args)
{
    int place = lw_has_complex(t, args[1]), operands[3] = {args[0], args[1]};
    operands[place] = lw_typed_part(t, args[place], LW_REAL);
    /* Beside an untyped value, a narrow float would decide the type. */
    operands[!place] = lw_typed_part(t, args[!place], LW_REAL);
    int real = lw_typed_op(t, op, operands, 0), imaginary = lw_typed_part(t, args[place], LW_IMAGINARY);
    operands[place] = imaginary;
    if (op == LW_ID_multiply || op == LW_ID_divide)
        imaginary = lw_typed_op(t, op, operands, 0);
    else
        imaginary = op == LW_ID_subtract && place == 1 ? lw_op(t, negative, imaginary)
                                                       : lw_op(t, positive, imaginary);
    return lw_typed_complex(t, real, imaginary);
}

static int compare(lw_typed *t, int op, const int *args)
{
    int answers[3] = {0};
    for (int part = 0; part < 2; part++) {
        int sides[2];
        for (int i = 0; i < 2; i++)
            sides[i] = lw_has_complex(t, args[i]) ? lw_typed_part(t, args[i], part)
                       : part == LW_REAL          ? args[i]
                                                  : lw_typed_integer(t, 0);
        answers[part] = lw_typed_compare(t, op, sides[0], sides[1]);
    }
    return lw_typed_op(t, op == LW_ID_equal ? LW_ID_logical_and : LW_ID_logical_or, answers, 0);
}

static int choose(lw_typed *t, const int *args)
{
    int parts[2];
    for (int part = 0; part < 2; part++) {
        int chosen = lw_typed_part(t, args[1], part);
        parts[part] = lw_op(t, where, args[0], chosen, lw_typed_part(t, args[2], part));
    }
    return lw_typed_complex(t, parts[0], parts[1]);
}

int lw_complex_op(lw_typed *t, int op, const int *given)
{
    const lw_op_row *row = &lw_op_rows[op];
    int args[3] = {0};
    for (int i = 0; i < row->info.input_count && i < 3; i++) {
        args[i] = lw_any_operand(t, given[i]);
        if (lw_has_complex(t, args[i]) && (row->info.types == 1U << LW_BOOL || (op == LW_ID_where && i == 0)))
            args[i] = lw_complex_cast(t, args[i], LW_BOOL);
    }
    lw_shape_broadcast(t, row->info.name, args, row->info.input_count);
    if (!lw_typed_ok(t))
        return 0;
    if (!lw_any_has_complex(t, args, row->info.input_count))
        return lw_typed_op(t, op, args, 0);
    if (op == LW_ID_where)
        return choose(t, args);
    if (op == LW_ID_equal || op == LW_ID_not_equal)
        return compare(t, op, args);
    bool is_mixed = lw_has_complex(t, args[0]) != lw_has_complex(t, args[1]);
    if (is_mixed && (op == LW_ID_add || op == LW_ID_subtract || op == LW_ID_multiply ||
                     (op == LW_ID_divide && lw_has_complex(t, args[0]))))
        return with_real(t, op, args);
    return complex_ops[op].formula ? by_formula(t, op, args) : lw_refuse_complex(t);
}
