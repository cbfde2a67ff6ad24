/* lanewise's kernels on one OpenCL device, beside plain kernels on the same queue.
 *
 *     bench_opencl [functions|enqueue|bandwidth] [SELECTOR]
 */
#include "opencl/device.h"
#include "support/random.h"
#include "support/timing.h"
#include <lanewise/opencl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 4096, LARGE = SIDE * SIDE, FUNCTION_ELEMENTS = 1 << 20, SMALL = 16, BURST = 64 };

static const char plain_source[] =
    "#define MAP(name, value) kernel void name(global const float8 *x, global float8 *y) \\\n"
    "    { size_t i = get_global_id(0); y[i] = value; }\n"
    "MAP(plain_exp, exp(x[i])) MAP(plain_log, log(x[i])) MAP(plain_sin, sin(x[i]))\n"
    "MAP(plain_cos, cos(x[i])) MAP(plain_tanh, tanh(x[i])) MAP(plain_copy, x[i])\n";

static lw_device *device;
static cl_command_queue queue;
static cl_program plain;
static lw_array x, w, y;

static void check(lw_status status)
{
    if (status != LW_OK) {
        (void)fprintf(stderr, "bench_opencl: %s\n", lw_last_error());
        exit(EXIT_FAILURE);
    }
}

static lw_array shaped(lw_array array, int64_t rows, int64_t columns)
{
    return lw_opencl_array(LW_F32, array.data, 0, 2, (int64_t[]){rows, columns});
}

static void set_up(const char *selector)
{
    cl_context context;
    check(lw_device_open(selector, NULL, &device));
    check(lw_opencl_handles(device, &context, NULL, &queue));
    float *values = malloc(LARGE * sizeof *values);
    check(values ? LW_OK : lw_out_of_memory());
    uint64_t seed = 1;
    for (size_t i = 0; i < LARGE; i++)
        values[i] = (float)random_between(&seed, 0.01, 8);
    lw_array host = lw_array_1d(LW_F32, values, LARGE);
    check(lw_array_upload(device, &host, &x));
    check(lw_array_upload(device, &host, &w));
    check(lw_array_upload(device, &host, &y));
    free(values);
    plain = lw_cl.CreateProgramWithSource(context, 1, (const char *[]){plain_source}, NULL, NULL);
    check(LW_CL(BuildProgram, plain, 0, NULL, "-w", NULL, NULL));
}

/* ---- Contenders ---- */

typedef struct work {
    cl_kernel kernel;
    size_t items;
    lw_op op;
    lw_call *call;
    lw_array inputs[2], output;
    size_t input_count;
} work;

static work plain_work(const char *function, size_t elements)
{
    char name[32];
    cl_int code;
    (void)snprintf(name, sizeof name, "plain_%s", function);
    work made = {.kernel = lw_cl.CreateKernel(plain, name, &code), .items = elements / 8};
    check(lw_cl_check("clCreateKernel", code));
    check(LW_CL(SetKernelArg, made.kernel, 0, sizeof(cl_mem), (const void *)&x.data));
    check(LW_CL(SetKernelArg, made.kernel, 1, sizeof(cl_mem), (const void *)&y.data));
    return made;
}

static work op_work(const char *name, int64_t elements)
{
    const lw_op_info *info = lw_op_find(name);
    return (work){.op = info->op,
                  .inputs = {shaped(x, 1, elements), shaped(w, 1, elements)},
                  .input_count = (size_t)info->input_count,
                  .output = shaped(y, 1, elements)};
}

static work program_work(const char *text, lw_array first, lw_array second)
{
    lw_program *program;
    check(lw_program_compile(device, text, &program));
    work made = {.inputs = {first, second}, .input_count = lw_program_input_at(program, 1) ? 2 : 1};
    lw_binding inputs[] = {{"x", first}, {"w", second}}, output = {.name = "out"};
    check(lw_program_result(program, inputs, made.input_count, output.name, &output.array));
    made.output = output.array =
        lw_opencl_array(output.array.type, y.data, 0, output.array.rank, output.array.shape);
    check(lw_program_prepare(program, inputs, made.input_count, &output, 1, &made.call));
    lw_program_release(program);
    return made;
}

static void enqueue(const work *job)
{
    if (job->kernel)
        check(LW_CL(EnqueueNDRangeKernel, queue, job->kernel, 1, NULL, &job->items, NULL, 0, NULL, NULL));
    else if (job->call)
        check(lw_call_run(job->call, job->inputs, job->input_count, &job->output, 1, NULL));
    else
        check(lw_apply(device, job->op, job->inputs, job->input_count, &job->output, 1, NULL));
}

static void run_to_end(void *job)
{
    enqueue(job);
    check(lw_device_finish(device));
}

/* The seconds of ours and of theirs, after a run of each that compiles. */
static void compare(work ours, work theirs, double seconds[2])
{
    contender both[] = {{.run = run_to_end, .context = &ours}, {.run = run_to_end, .context = &theirs}};
    run_to_end(&ours);
    run_to_end(&theirs);
    time_interleaved(both, 2, 0.15);
    seconds[0] = both[0].seconds;
    seconds[1] = both[1].seconds;
    lw_call_release(ours.call);
    lw_cl.ReleaseKernel(theirs.kernel);
}

/* ---- Tables ---- */

static void time_functions(void)
{
    static const char *const names[] = {"exp", "log", "sin", "cos", "tanh"};
    const int count = (int)(sizeof names / sizeof *names);
    double product = 1, seconds[2];
    puts("\nns per element   lanewise   driver's float8   ratio");
    for (int i = 0; i < count; i++) {
        compare(op_work(names[i], FUNCTION_ELEMENTS), plain_work(names[i], FUNCTION_ELEMENTS), seconds);
        printf("%-14s %10.3f %17.3f %7.2f\n", names[i], seconds[0] * 1e9 / FUNCTION_ELEMENTS,
               seconds[1] * 1e9 / FUNCTION_ELEMENTS, seconds[1] / seconds[0]);
        product *= seconds[1] / seconds[0];
    }
    printf("geometric mean %36.2f\n", pow(product, 1.0 / count));
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Only the enqueues are timed, in bursts. The median, since the driver's threads compete for its locks. */
static void time_enqueue(void)
{
    enum { WAYS = 3, ROUNDS = 101 };
    static const char *const names[WAYS] = {"clEnqueueNDRangeKernel", "lw_apply", "lw_call_run"};
    work ways[WAYS] = {plain_work("copy", SMALL), op_work("add", SMALL),
                       program_work("x + w", shaped(x, 1, SMALL), shaped(w, 1, SMALL))};
    double seconds[WAYS][ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        for (int way = 0; way < WAYS; way++) {
            double start = now();
            for (int i = 0; i < BURST; i++)
                enqueue(&ways[way]);
            seconds[way][round] = (now() - start) / BURST;
            check(lw_device_finish(device));
        }
    puts("\nmicroseconds to enqueue");
    for (int way = 0; way < WAYS; way++) {
        qsort(seconds[way], ROUNDS, sizeof(double), by_value);
        printf("%-24s %6.2f\n", names[way], seconds[way][ROUNDS / 2] * 1e6);
    }
    lw_cl.ReleaseKernel(ways[0].kernel);
    lw_call_release(ways[2].call);
}

static void time_bandwidth(void)
{
    static const char softmax[] =
        "e = exp(x - max(x, axis=1, keepdims=true)); e / sum(e, axis=1, keepdims=true)";
    lw_array square = shaped(x, SIDE, SIDE), other = shaped(w, SIDE, SIDE), transposed;
    check(lw_array_permute(&other, NULL, &transposed));
    const struct {
        const char *name, *text;
        lw_array first, second;
        int arrays; /* of LARGE elements, read or written */
    } rows[] = {{"add", "x + w", square, other, 3},
                {"add a row", "x + w", square, shaped(w, 1, SIDE), 2},
                {"add transposed", "x + w", square, transposed, 3},
                {"exp", "exp(x)", square, other, 2},
                {"sum", "sum(x)", square, other, 1},
                {"sum rows of 4096", "sum(x, axis=1)", square, other, 1},
                {"sum rows of 64", "sum(x, axis=1)", shaped(x, LARGE / 64, 64), other, 1},
                {"sum rows of 8", "sum(x, axis=1)", shaped(x, LARGE / 8, 8), other, 1},
                {"sum columns", "sum(x, axis=0)", square, other, 1},
                {"softmax", softmax, square, other, 2}};
    puts("\n16M f32 elements      GB/s   share of a copy kernel's");
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        double seconds[2], bytes = (double)LARGE * sizeof(float);
        compare(program_work(rows[i].text, rows[i].first, rows[i].second), plain_work("copy", LARGE),
                seconds);
        double ours = rows[i].arrays * bytes / seconds[0], copy = 2 * bytes / seconds[1];
        printf("%-18s %7.1f %7.0f%%\n", rows[i].name, ours / 1e9, 100 * ours / copy);
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*print)(void);
    } tables[] = {{"functions", time_functions}, {"enqueue", time_enqueue}, {"bandwidth", time_bandwidth}};
    const char *selector = "opencl";
    unsigned chosen = 0;
    for (int i = 1; i < argc; i++) {
        unsigned table = 0;
        for (size_t t = 0; t < sizeof tables / sizeof *tables; t++)
            table |= (unsigned)(strcmp(argv[i], tables[t].name) == 0) << t;
        chosen |= table;
        selector = table ? selector : argv[i];
    }
    set_up(selector);
    printf("%s, %s\n", device->info.name, device->info.driver);
    for (size_t t = 0; t < sizeof tables / sizeof *tables; t++)
        if (!chosen || chosen >> t & 1)
            tables[t].print();
    lw_cl.ReleaseProgram(plain);
    lw_array_free(&x);
    lw_array_free(&w);
    lw_array_free(&y);
    lw_device_close(device);
    return EXIT_SUCCESS;
}
