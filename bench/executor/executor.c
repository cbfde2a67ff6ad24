/* Cheap arithmetic on one thread and in the cache, beside compiled C. */
#include "executor/compiled.h"
#include "support/random.h"
#include "support/timing.h"
#include <lanewise/lanewise.h>
#include <lanewise/ops.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ARRAYS = 7, BLOCK = 64, CHAIN = 8192, BODIES = 1024 };

typedef struct operand {
    const char *name;
    int64_t rows, columns; /* 0 rows for a 1-D array */
} operand;

typedef struct row {
    const char *work;
    lw_type type;
    size_t n;
    compiled_loop *theirs, *plain; /* without `plain`, ours is the program */
    const char *program;
    size_t input_count;
    operand operands[MOST_ARRAYS];
} row;

static void plain_gain(size_t n, void *const *arrays)
{
    lw_multiply_scalar_f32(n, arrays[0], 0.7f, arrays[1]);
}

static void plain_rms(size_t n, void *const *arrays)
{
    float squares[BLOCK];
    lw_square_f32(n, arrays[0], squares);
    *(float *)arrays[1] = sqrtf(lw_mean_f32(n, squares));
}

static void plain_peak(size_t n, void *const *arrays)
{
    float magnitudes[BLOCK];
    lw_abs_f32(n, arrays[0], magnitudes);
    *(float *)arrays[1] = lw_max_f32(n, magnitudes);
}

/* clang-format off */
#define HEAT(work, n)                                                                                     \
    {work, LW_F64, n, heat_stencil, NULL,                                                                 \
     "c = u[1:-1, 1:-1]; c + 0.2 * (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:] - 4 * c)", 1, \
     {{"u", n, n}, {"out", (n) - 2, (n) - 2}}}
#define CHAIN_OF(count, program)                                            \
    {"chain of " #count, LW_F32, CHAIN, chain_of_##count, NULL, program, 3, \
     {{"a", 0, CHAIN}, {"b", 0, CHAIN}, {"c", 0, CHAIN}, {"out", 0, CHAIN}}}
#define AUDIO(name, results) \
    {"audio " #name, LW_F32, BLOCK, audio_##name, plain_##name, NULL, 1, {{"x", 0, BLOCK}, {"out", 0, results}}}
#define FILTER(taps)                                                                                   \
    {"filter, " #taps " taps", LW_F32, CHAIN, filter_of_##taps, NULL, "convolve(x, h, mode='valid')", 2, \
     {{"x", 0, CHAIN + (taps) - 1}, {"h", 0, taps}, {"out", 0, CHAIN}}}
#define PER_BODY(name) {name, 0, BODIES}
/* clang-format on */

static const row rows[] = {
    HEAT("heat 128", 128),
    HEAT("heat 256", 256),
    CHAIN_OF(5, "(a*b + c) * 0.5 - a*c"),
    CHAIN_OF(12, "d = a*b - c; e = where(d > 0, d, 0.1*d); (e*e + a) * (b - 0.5) + 2*c - e"),
    CHAIN_OF(30, "p = ((((0.1*a + 0.2)*a - 0.3)*a + 0.4)*a - 0.5)*a + 0.6; q = where(b > c, b - c, c * 0.25);"
                 "r = (p + q) * (p - q) + a*b; s = where(r < 1, r*r, 2*r - 1); s*0.5 + q*c - p*b + 3"),
    {"N-body in columns",
     LW_F32,
     BODIES,
     bodies_in_columns,
     NULL,
     "dx = x - x[:, None]; dy = y - y[:, None]; dz = z - z[:, None]; r = dx*dx + dy*dy + dz*dz + 0.01;"
     "w = m / (r * sqrt(r)); ax = sum(dx*w, axis=1); ay = sum(dy*w, axis=1); az = sum(dz*w, axis=1)",
     4,
     {PER_BODY("x"), PER_BODY("y"), PER_BODY("z"), PER_BODY("m"), PER_BODY("ax"), PER_BODY("ay"),
      PER_BODY("az")}},
    {"N-body in rows",
     LW_F32,
     BODIES,
     bodies_in_rows,
     NULL,
     "d = p - p[:, None]; r = sum(d*d, axis=-1, keepdims=true) + 0.01; sum(d * (m[:, None] / (r * sqrt(r))), "
     "axis=1)",
     2,
     {{"p", BODIES, 3}, PER_BODY("m"), {"out", BODIES, 3}}},
    FILTER(8),
    FILTER(16),
    FILTER(32),
    FILTER(64),
    FILTER(128),
    FILTER(256),
    AUDIO(gain, BLOCK),
    AUDIO(rms, 1),
    AUDIO(peak, 1)};

typedef struct job {
    const row *row;
    size_t count;
    void *data[MOST_ARRAYS];
    lw_array arrays[MOST_ARRAYS];
    lw_call *call;
} job;

static void check(lw_status status)
{
    if (status != LW_OK) {
        (void)fprintf(stderr, "%s\n", lw_last_error());
        exit(1);
    }
}

static void run_ours(void *context)
{
    const job *j = context;
    size_t inputs = j->row->input_count;
    if (j->row->plain)
        j->row->plain(j->row->n, j->data);
    else
        check(lw_call_run(j->call, j->arrays, inputs, j->arrays + inputs, j->count - inputs, NULL));
}

static void run_theirs(void *context)
{
    const job *j = context;
    j->row->theirs(j->row->n, j->data);
}

static size_t length_of(const operand *o) { return (size_t)((o->rows ? o->rows : 1) * o->columns); }

static double element(const job *j, size_t array, size_t i)
{
    return j->row->type == LW_F64 ? ((double *)j->data[array])[i] : ((float *)j->data[array])[i];
}

static void prepare(job *j, lw_device *device)
{
    const row *r = j->row;
    lw_binding bindings[MOST_ARRAYS];
    uint64_t seed = 1;
    for (; j->count < MOST_ARRAYS && r->operands[j->count].name; j->count++) {
        const operand *o = &r->operands[j->count];
        void *data = j->data[j->count] = aligned_alloc(64, (length_of(o) * 8 + 63) / 64 * 64);
        for (size_t i = 0; i < length_of(o); i++) {
            double x = random_between(&seed, -1, 1);
            if (r->type == LW_F64)
                ((double *)data)[i] = x;
            else
                ((float *)data)[i] = (float)x;
        }
        j->arrays[j->count] = o->rows ? lw_array_2d(r->type, data, o->rows, o->columns)
                                      : lw_array_1d(r->type, data, o->columns);
        bindings[j->count] = (lw_binding){o->name, j->arrays[j->count]};
    }
    if (r->plain)
        return;
    lw_program *program;
    check(lw_program_compile(device, r->program, &program));
    check(lw_program_prepare(program, bindings, r->input_count, bindings + r->input_count,
                             j->count - r->input_count, &j->call));
    lw_program_release(program);
}

/* Of the last output. Only roundings and the order of sums differ. */
static void compare(job *j)
{
    size_t last = j->count - 1, n = length_of(&j->row->operands[last]);
    double *ours = calloc(n, sizeof *ours);
    run_ours(j);
    for (size_t i = 0; i < n; i++)
        ours[i] = element(j, last, i);
    memset(j->data[last], 0xff, n * lw_type_size(j->row->type));
    run_theirs(j);
    for (size_t i = 0; i < n; i++)
        if (!(fabs(ours[i] - element(j, last, i)) <= 1e-3 * (1 + fabs(ours[i])))) {
            (void)fprintf(stderr, "%s: element %zu differs from compiled C's\n", j->row->work, i);
            exit(1);
        }
    free(ours);
}

int main(void)
{
    lw_device *device;
    check(lw_device_open("cpu", &(lw_device_options){.size = sizeof(lw_device_options), .threads = 1},
                         &device));
    for (const row *r = rows; r < rows + sizeof rows / sizeof *rows; r++) {
        if (!is_chosen(r->work))
            continue;
        job j = {.row = r};
        prepare(&j, device);
        compare(&j);
        contender contenders[] = {{.name = "lanewise", .run = run_ours, .context = &j},
                                  {.name = "compiled C", .run = run_theirs, .context = &j}};
        time_interleaved(contenders, 2, 0.4);
        print_json_lines("executor", r->work, lw_type_name(r->type), "cpu", r->n, contenders, 2);
        lw_call_release(j.call);
        for (size_t i = 0; i < j.count; i++)
            free(j.data[i]);
    }
    lw_device_close(device);
    return 0;
}
