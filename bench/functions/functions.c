/* The math functions on one thread and in cache, beside SLEEF's, libmvec's and MKL's. */
#include "cpu/plain.h"
#include "functions/peers.h"
#include "support/random.h"
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: bench_functions [OP...] [f32|f64] [--json]\n"
    "Nanoseconds per element, and each peer's time over ours. LANEWISE_CPU caps the instruction set of all.\n"
    "`core` stands for the ops marked *. MKL takes part if the loader finds libmkl_rt.so.2; it runs its\n"
    "generic code on processors that are not Intel's.\n";

typedef struct range {
    double low, high;
} range;

typedef struct function {
    const char *op;
    range inputs[2];
    const char *sleef_accuracy, *mkl_name; /* null where the library has no such function */
    bool core;
} function;

static const function functions[] = {
    {"exp", {{-20, 20}}, "u10", "Exp", true},
    {"log", {{0.001, 1000}}, "u10", "Ln", true},
    {"sin", {{-10, 10}}, "u10", "Sin", true},
    {"cos", {{-10, 10}}, "u10", "Cos", true},
    {"tanh", {{-5, 5}}, "u10", "Tanh", true},
    {"erf", {{-3, 3}}, "u10", "Erf", true},
    {"pow", {{0.01, 30}, {-10, 10}}, "u10", "Pow", true},
    {"atan2", {{-10, 10}, {-10, 10}}, "u10", "Atan2", true},
    {"exp2", {{-20, 20}}, "u10", "Exp2", false},
    {"exp10", {{-10, 10}}, "u10", "Exp10", false},
    {"expm1", {{-5, 5}}, "u10", "Expm1", false},
    {"log2", {{0.001, 1000}}, "u10", "Log2", false},
    {"log10", {{0.001, 1000}}, "u10", "Log10", false},
    {"log1p", {{-0.9, 10}}, "u10", "Log1p", false},
    {"sincos", {{-10, 10}}, "u10", "SinCos", false},
    {"tan", {{-10, 10}}, "u10", "Tan", false},
    {"asin", {{-1, 1}}, "u10", "Asin", false},
    {"acos", {{-1, 1}}, "u10", "Acos", false},
    {"atan", {{-10, 10}}, "u10", "Atan", false},
    {"sinh", {{-10, 10}}, "u10", "Sinh", false},
    {"cosh", {{-10, 10}}, "u10", "Cosh", false},
    {"asinh", {{-10, 10}}, "u10", "Asinh", false},
    {"acosh", {{1, 20}}, "u10", "Acosh", false},
    {"atanh", {{-1, 1}}, "u10", "Atanh", false},
    {"erfc", {{-3, 8}}, "u15", "Erfc", false},
    {"cbrt", {{-1000, 1000}}, "u10", "Cbrt", false},
    {"hypot", {{-10, 10}, {-10, 10}}, "u05", "Hypot", false},
    {"sqrt", {{0.001, 1000}}, "", "Sqrt", false}, /* the processor's instruction; u05 iterates */
    {"rsqrt", {{0.001, 1000}}, NULL, "InvSqrt", false},
    {"fmod", {{-1000, 1000}, {0.1, 10}}, "", "Fmod", false},
    {"nextafter", {{-10, 10}, {-10, 10}}, "", "NextAfter", false},
    {"modf", {{-1000, 1000}}, "", NULL, false},
    {"remainder", {{-1000, 1000}, {0.1, 10}}, NULL, NULL, false},
    {"logaddexp", {{-10, 10}, {-10, 10}}, NULL, NULL, false},
    {"sigmoid", {{-8, 8}}, NULL, NULL, false},
    {"silu", {{-8, 8}}, NULL, NULL, false},
    {"softplus", {{-8, 8}}, NULL, NULL, false},
    {"gelu", {{-4, 4}}, NULL, NULL, false},
    {"gelu_tanh", {{-4, 4}}, NULL, NULL, false},
};

/* Inputs that real work sends down the cold paths. A random half of the first operand is replaced. */
static const struct cold_case {
    const char *op, *label;
    range inputs;
} cold_cases[] = {
    {"exp", "-inf", {-INFINITY, -INFINITY}},
    {"exp", "-1000..-80", {-1000, -80}},
    {"log", "0", {0, 0}},
    {"pow", "0", {0, 0}},
    {"sin", "up to 2^20", {0, 0x1p20}},
    {"sin", "up to 2^40", {0, 0x1p40}},
    {"cos", "up to 2^20", {0, 0x1p20}},
    {"sincos", "up to 2^20", {0, 0x1p20}},
    {"tanh", "up to 1000", {-1000, 1000}},
    {"erf", "up to 1000", {-1000, 1000}},
    {"sigmoid", "up to 1000", {-1000, 1000}},
    {"silu", "up to 1000", {-1000, 1000}},
    {"softplus", "up to 1000", {-1000, 1000}},
    {"gelu", "up to 1000", {-1000, 1000}},
    {"gelu_tanh", "up to 1000", {-1000, 1000}},
};

enum { OURS, SLEEF, LIBMVEC, MKL, CONTENDERS };
enum { FUNCTIONS = sizeof functions / sizeof *functions };
static const double seconds_per_contest = 0.04;

/* The padding keeps the arrays from lying a multiple of 4096 bytes apart, where loads wait for unrelated
 * stores. */
typedef union array {
    _Alignas(64) float f32[ELEMENTS];
    double f64[ELEMENTS + 72];
} array;

static array inputs[2], cold_input, outputs[2], expected[2];
static bool as_json;

static double element(const array *a, lw_type type, int i) { return type == LW_F32 ? a->f32[i] : a->f64[i]; }

/* Replaces one element in `sparseness`, at random. */
static void fill(array *a, lw_type type, range r, int sparseness, uint64_t seed)
{
    for (int i = 0; i < ELEMENTS; i++) {
        double x = r.low == r.high ? r.low : random_between(&seed, r.low, r.high);
        if (random_below(&seed, sparseness) != 0)
            continue;
        if (type == LW_F32)
            a->f32[i] = (float)x;
        else
            a->f64[i] = x;
    }
}

static void run_ours(void *context)
{
    const job *j = context;
    lw_plain_map(j->isa, j->row->info.op, j->type, ELEMENTS, j->in, j->out);
}

/* Ends the program unless the contender agrees with our scalar code, to the loosest peer's accuracy. */
static void check(const contender *c)
{
    const job *j = c->context;
    job scalar = *j;
    for (size_t i = 0; lw_isa_at(i); i++)
        scalar.isa = lw_isa_at(i);
    scalar.out[0] = &expected[0];
    scalar.out[1] = &expected[1];
    run_ours(&scalar);
    memset(outputs, 0xff, sizeof outputs);
    c->run(c->context);
    double tolerance = c->run == run_ours ? 0 : 8 * (j->type == LW_F32 ? FLT_EPSILON : DBL_EPSILON);
    for (int k = 0; k < j->row->info.output_count; k++)
        for (int i = 0; i < ELEMENTS; i++) {
            double got = element(&outputs[k], j->type, i), want = element(&expected[k], j->type, i);
            if (got == want || fabs(got - want) <= tolerance * fabs(want))
                continue;
            (void)fprintf(stderr, "%s: %s(%a) gave %a, not %a\n", c->name, j->row->info.name,
                          element(j->in[0], j->type, i), got, want);
            exit(EXIT_FAILURE);
        }
}

static void contest(const char *work, contender *contenders, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (contenders[i].run)
            check(&contenders[i]);
    time_interleaved(contenders, count, seconds_per_contest);
    const job *j = contenders[0].context;
    if (as_json)
        print_json_lines("functions", work, lw_type_name(j->type), j->isa->selector, ELEMENTS, contenders,
                         count);
}

static job prepare(const function *f, lw_type type)
{
    for (int k = 0; k < 2; k++)
        fill(&inputs[k], type, f->inputs[k], 1, (uint64_t)k);
    return (job){.row = lw_public_op(lw_op_find(f->op)->op),
                 .type = type,
                 .isa = lw_best_isa(),
                 .in = {&inputs[0], &inputs[1]},
                 .out = {&outputs[0], &outputs[1]}};
}

typedef struct mean {
    double log_sum;
    int count;
} mean;

static void print_ratio(double ratio) { printf(isfinite(ratio) ? " %8.2fx" : "          ", ratio); }

static void race_peers(const function *f, lw_type type, mean all[CONTENDERS], mean core[CONTENDERS])
{
    if (!is_chosen(f->op))
        return;
    job ours = prepare(f, type), sleef = ours, libmvec = ours, mkl = ours;
    contender c[CONTENDERS] = {{.name = "lanewise", .run = run_ours, .context = &ours},
                               sleef_peer(&sleef, f->sleef_accuracy ? f->op : NULL, f->sleef_accuracy),
                               libmvec_peer(&libmvec, f->op),
                               mkl_peer(&mkl, f->mkl_name)};
    contest(f->op, c, CONTENDERS);
    if (as_json)
        return;
    printf("%c %-22s %7.3f", f->core ? '*' : ' ', f->op, 1e9 * c[OURS].seconds / ELEMENTS);
    for (int i = SLEEF; i < CONTENDERS; i++) {
        double ratio = c[i].seconds / c[OURS].seconds;
        print_ratio(ratio);
        if (c[i].run)
            all[i] = (mean){all[i].log_sum + log(ratio), all[i].count + 1};
        if (c[i].run && f->core)
            core[i] = (mean){core[i].log_sum + log(ratio), core[i].count + 1};
    }
    putchar('\n');
}

static void print_means(const char *label, const mean means[CONTENDERS])
{
    if (means[SLEEF].count < 2)
        return;
    printf("  %-30s", label);
    for (int i = SLEEF; i < CONTENDERS; i++)
        print_ratio(exp(means[i].log_sum / means[i].count));
    putchar('\n');
}

static void race_cold_paths(const function *f, lw_type type)
{
    for (size_t i = 0; i < sizeof cold_cases / sizeof *cold_cases; i++) {
        if (strcmp(cold_cases[i].op, f->op) != 0)
            continue;
        job usual = prepare(f, type), cold = usual;
        cold_input = inputs[0];
        fill(&cold_input, type, cold_cases[i].inputs, 2, 2);
        cold.in[0] = &cold_input;
        contender c[] = {{.name = "lanewise", .run = run_ours, .context = &cold},
                         {.name = "usual inputs", .run = run_ours, .context = &usual}};
        char work[64];
        (void)snprintf(work, sizeof work, "%s of %s", f->op, cold_cases[i].label);
        if (!is_chosen(work))
            continue;
        contest(work, c, 2);
        if (!as_json)
            printf("  %-23s%7.3f %8.2fx its usual time\n", work, 1e9 * c[0].seconds / ELEMENTS,
                   c[0].seconds / c[1].seconds);
    }
}

static void race_all(const bool chosen[FUNCTIONS], lw_type type)
{
    mean all[CONTENDERS] = {0}, core[CONTENDERS] = {0};
    if (!as_json)
        printf("%s %-20s %7s %9s %9s %9s\n", lw_type_name(type), lw_best_isa()->name, "ns", "SLEEF",
               "libmvec", "MKL HA");
    for (int i = 0; i < FUNCTIONS; i++)
        if (chosen[i])
            race_peers(&functions[i], type, all, core);
    print_means("geometric mean of *", core);
    print_means("geometric mean of all", all);
    for (int i = 0; i < FUNCTIONS; i++)
        if (chosen[i])
            race_cold_paths(&functions[i], type);
}

static bool choose(const char *name, bool chosen[FUNCTIONS])
{
    bool any = false;
    for (int i = 0; i < FUNCTIONS; i++)
        if (!name || strcmp(name, functions[i].op) == 0 || (functions[i].core && strcmp(name, "core") == 0)) {
            chosen[i] = true;
            any = true;
        }
    return any;
}

int main(int argc, char **argv)
{
    bool chosen[FUNCTIONS] = {0}, filtered = false;
    lw_type first = LW_F32, last = LW_F64;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--json") == 0) {
            as_json = true;
        } else if (strcmp(argv[i], "f32") == 0 || strcmp(argv[i], "f64") == 0) {
            first = last = argv[i][1] == '3' ? LW_F32 : LW_F64;
        } else if (choose(argv[i], chosen)) {
            filtered = true;
        } else {
            (void)fprintf(stderr, "bench_functions: '%s' is not a function that is timed\n%s", argv[i],
                          usage);
            return 2;
        }
    }
    if (!filtered)
        choose(NULL, chosen);
    for (lw_type type = first; type <= last; type++)
        race_all(chosen, type);
    return EXIT_SUCCESS;
}
