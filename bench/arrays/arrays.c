/* Times whole arrays on the CPU: bench_arrays [--json] [bandwidth | sizes | small] */
#include "arrays/streaming.h"
#include "executor/compiled.h"
#include "support/random.h"
#include "support/timing.h"
#include <lanewise/lanewise.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 4096, LARGE = SIDE * SIDE, LARGEST = 64 << 20, SMALL = 16 };

static lw_device *device, *reference;
static lw_device_info info = {.size = sizeof info};
static float *a, *b, *y;
static bool json;

static void require(bool holds, const char *problem)
{
    if (!holds) {
        (void)fprintf(stderr, "bench_arrays: %s\n", problem);
        exit(1);
    }
}

static void make_arrays(size_t n)
{
    float **arrays[] = {&a, &b, &y};
    for (uint64_t k = 0, seed = 1; k < 3; k++) {
        free(*arrays[k]);
        float *x = *arrays[k] = aligned_alloc(4096, n * sizeof(float) + 4096);
        require(x, "out of memory");
        for (size_t i = 0; i < n + 1024; i++)
            x[i] = i < 8191 ? (float)random_between(&seed, -4, 4) : x[i - 8191];
    }
}

typedef struct call {
    lw_op op;
    size_t input_count;
    lw_array in[2], out;
    const int *axis; /* null unless it reduces along one */
} call;

static void run_on(lw_device *on, const call *c)
{
    lw_status status = c->axis ? lw_reduce(on, c->op, c->in, c->axis, 1, false, &c->out, NULL)
                               : lw_apply(on, c->op, c->in, c->input_count, &c->out, 1, NULL);
    if (status != LW_OK)
        require(false, lw_last_error());
}

static void run_call(void *context) { run_on(device, context); }

static void check(call c)
{
    size_t bytes = (size_t)lw_array_count(&c.out) * lw_type_size(c.out.type);
    void *result = memset(c.out.data, 0xff, bytes);
    run_on(device, &c);
    require((c.out.data = malloc(bytes)), "out of memory");
    run_on(reference, &c);
    require(memcmp(result, c.out.data, bytes) == 0, "a result differs from that of the scalar code");
    free(c.out.data);
}

static lw_array square(lw_type type, const void *data) { return lw_array_2d(type, data, SIDE, SIDE); }

/* The streaming loop reads and writes as many arrays as the call, and as many bytes in all. */
static void time_bandwidth(const char *work, call c, size_t reads, size_t writes, size_t bytes_per_element)
{
    static lw_threads pool;
    if (!is_chosen(work))
        return;
    size_t words = LARGE * bytes_per_element / 4 / (reads + writes);
    streaming loop = {&pool,
                      (size_t)info.threads,
                      words,
                      c.in[0].data,
                      reads > 1 ? c.in[1].data : NULL,
                      writes ? c.out.data : NULL};
    contender forms[] = {{.name = "lanewise", run_call, &c},
                         {.name = "streaming loop", run_streaming, &loop},
                         {.name = "streaming loop, past the cache", writes ? run_past_cache : NULL, &loop}};
    check(c);
    time_interleaved(forms, 3, 0.5);
    double loop_seconds = fmin(forms[1].seconds, forms[2].seconds);
    double gigabytes = 1e-9 * LARGE * (double)bytes_per_element;
    if (json)
        print_json_lines("arrays", work, "f32", info.selector, LARGE, forms, 3);
    else
        printf("%-20s %8.2f %8.1f %8.1f %7.0f%%\n", work, 1e3 * forms[0].seconds,
               gigabytes / forms[0].seconds, gigabytes / loop_seconds, 100 * loop_seconds / forms[0].seconds);
}

static void bandwidth(void)
{
    make_arrays(LARGE);
    if (!json)
        printf("%-20s %8s %8s %8s %8s\n", "16M elements", "ms", "GB/s", "loop", "of loop");
    lw_array in = square(LW_F32, a), out = square(LW_F32, y), line = lw_array_1d(LW_F32, y, SIDE), turned;
    lw_array other = square(LW_F32, b);
    require(lw_array_permute(&other, NULL, &turned) == LW_OK, "no transpose");
    time_bandwidth("add", (call){LW_OP_ADD, 2, {in, other}, out, NULL}, 2, 1, 12);
    time_bandwidth("add a row", (call){LW_OP_ADD, 2, {in, lw_array_1d(LW_F32, b, SIDE)}, out, NULL}, 1, 1, 8);
    time_bandwidth("add a scalar", (call){LW_OP_ADD, 2, {in, lw_scalar(LW_F32, b)}, out, NULL}, 1, 1, 8);
    time_bandwidth("add a transpose", (call){LW_OP_ADD, 2, {in, turned}, out, NULL}, 2, 1, 12);
    time_bandwidth("exp", (call){LW_OP_EXP, 1, {in}, out, NULL}, 1, 1, 8);
    time_bandwidth("cast to f16", (call){LW_OP_CAST, 1, {in}, square(LW_F16, y), NULL}, 1, 1, 6);
    time_bandwidth("cast to i32", (call){LW_OP_CAST, 1, {in}, square(LW_I32, y), NULL}, 1, 1, 8);
    time_bandwidth("cast from i16", (call){LW_OP_CAST, 1, {square(LW_I16, a)}, out, NULL}, 1, 1, 6);
    time_bandwidth("sum", (call){LW_OP_SUM, 1, {in}, lw_scalar(LW_F32, y), NULL}, 1, 0, 4);
    time_bandwidth("sum along rows", (call){LW_OP_SUM, 1, {in}, line, (int[]){1}}, 1, 0, 4);
    time_bandwidth("sum down columns", (call){LW_OP_SUM, 1, {in}, line, (int[]){0}}, 1, 0, 4);
    memset(a, 0, LARGE * sizeof *a);
    time_bandwidth("is_zero", (call){LW_OP_IS_ZERO, 1, {in}, lw_scalar(LW_BOOL, y), NULL}, 1, 0, 4);
}

/* A cliff shows as a jump from one line to the next, or between the two columns of an op. */
static void sizes(void)
{
    static const char *const names[] = {"add", "add, odd", "exp", "exp, odd", "sum", "sum, odd"};
    make_arrays(LARGEST);
    if (!json)
        printf("ps/element %9s %9s %9s %9s %9s %9s\n", names[0], names[1], names[2], names[3], names[4],
               names[5]);
    for (int64_t n = SMALL; n <= LARGEST; n *= 2) {
        if (!json)
            printf("%10lld", (long long)n);
        for (int k = 0; k < 6; k++) {
            /* An odd length, and each array at another place in a cache line. */
            ptrdiff_t odd = k % 2;
            call c = {(lw_op[]){LW_OP_ADD, LW_OP_EXP, LW_OP_SUM}[k / 2],
                      k < 2 ? 2 : 1,
                      {lw_array_1d(LW_F32, a + odd, n + odd), lw_array_1d(LW_F32, b + 2 * odd, n + odd)},
                      k < 4 ? lw_array_1d(LW_F32, y + 3 * odd, n + odd) : lw_scalar(LW_F32, y),
                      NULL};
            contender ours = {.name = "lanewise", run_call, &c};
            check(c);
            time_interleaved(&ours, 1, 0.03);
            if (json)
                print_json_lines("sizes", names[k], "f32", info.selector, (size_t)(n + odd), &ours, 1);
            else
                printf(" %9.0f%s", 1e12 * ours.seconds / (double)(n + odd), k == 5 ? "\n" : "");
        }
    }
}

static void plain_add(void *unused) { (void)unused, lw_add_f32(SMALL, a, b, y); }
static void plain_exp(void *unused) { (void)unused, lw_exp_f32(SMALL, a, y); }
static void plain_sum(void *unused) { (void)unused, y[0] = lw_sum_f32(SMALL, a); }

static void compiled_add(void *unused) { (void)unused, add_floats(SMALL, a, b, y); }
static void compiled_exp(void *unused) { (void)unused, exp_of_floats(SMALL, a, y); }

static void small(void)
{
    make_arrays(LARGE);
    lw_array in = lw_array_1d(LW_F32, a, SMALL);
    call add = {LW_OP_ADD, 2, {in, lw_array_1d(LW_F32, b, SMALL)}, lw_array_1d(LW_F32, y, SMALL), NULL};
    call sum = {LW_OP_SUM, 1, {in}, lw_scalar(LW_F32, y), NULL};
    call is_zero = {LW_OP_IS_ZERO, 1, {square(LW_F32, a)}, lw_scalar(LW_BOOL, y), NULL};
    static const char *const works[] = {"lw_add_f32",      "lw_add_f32",       "lw_exp_f32",
                                        "lw_exp_f32",      "lw_sum_f32",       "lw_apply of add",
                                        "lw_apply of add", "lw_reduce of sum", "is_zero of 16M that are not"};
    contender calls[] = {{.name = "lanewise", plain_add},         {.name = "compiled C", compiled_add},
                         {.name = "lanewise", plain_exp},         {.name = "compiled C", compiled_exp},
                         {.name = "lanewise", plain_sum},         {.name = "lanewise", run_call, &add},
                         {.name = "compiled C", compiled_add},    {.name = "lanewise", run_call, &sum},
                         {.name = "lanewise", run_call, &is_zero}};
    check(add);
    check(sum);
    check(is_zero);
    size_t count = sizeof calls / sizeof *calls;
    time_interleaved(calls, count, 0.2);
    for (size_t i = 0; i < count; i++)
        if (json)
            print_json_lines("small", works[i], "f32", info.selector, SMALL, &calls[i], 1);
        else
            printf("%-28s %-10s %8.1f ns\n", works[i], calls[i].name, 1e9 * calls[i].seconds);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } parts[] = {{"bandwidth", bandwidth}, {"sizes", sizes}, {"small", small}};
    json = argc > 1 && strcmp(argv[1], "--json") == 0;
    bool runs_all = argc == 1 + json, has_run = false;
    require(argc <= 2 + json, "usage: bench_arrays [--json] [bandwidth | sizes | small]");
    if (lw_device_open("cpu", NULL, &device) != LW_OK || lw_device_describe(device, &info) != LW_OK ||
        lw_device_open("cpu:scalar", NULL, &reference) != LW_OK)
        require(false, lw_last_error());
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (runs_all || strcmp(argv[argc - 1], parts[i].name) == 0) {
            parts[i].run();
            has_run = true;
        }
    require(has_run, "the parts are bandwidth, sizes and small");
    lw_device_close(device);
    lw_device_close(reference);
    return 0;
}
