/* lanewise's kernels on one OpenCL device, beside plain kernels on the same queue, and the CPU backend.
 *
 *     bench_opencl [--json] [functions|enqueue|bandwidth|backends] [SELECTOR]
 */
#include "opencl/device.h"
#include "support/random.h"
#include "support/timing.h"
#include <lanewise/opencl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SMALL = 16, BURST = 64 };

static const char plain_source[] =
    "#define MAP(name, value) kernel void name(global const float8 *x, global float8 *y) \\\n"
    "    { size_t i = get_global_id(0); y[i] = value; }\n"
    "MAP(plain_exp, exp(x[i])) MAP(plain_log, log(x[i])) MAP(plain_sin, sin(x[i]))\n"
    "MAP(plain_cos, cos(x[i])) MAP(plain_tanh, tanh(x[i])) MAP(plain_copy, x[i])\n"
    "kernel void plain_add(global const float8 *x, global float8 *y, global const float8 *w)\n"
    "    { size_t i = get_global_id(0); y[i] = x[i] + w[i]; }\n";

static lw_device *device, *cpu;
static cl_command_queue queue;
static cl_program plain;
static lw_array x, w, y;
static float *values; /* of x, and then of w */
static int64_t side, large;
static bool json;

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
    check(lw_device_open("cpu", NULL, &cpu));
    side = device->info.is_gpu ? 16384 : 4096;
    large = side * side;
    values = malloc(2 * (size_t)large * sizeof *values);
    check(values ? LW_OK : lw_out_of_memory());
    uint64_t seed = 1;
    for (int64_t i = 0; i < 2 * large; i++)
        values[i] = (float)random_between(&seed, 0.01, 8);
    lw_array host = lw_array_1d(LW_F32, values, large);
    check(lw_array_upload(device, &host, &x));
    check(lw_array_upload(device, &host, &y));
    host.data = values + large;
    check(lw_array_upload(device, &host, &w));
    plain = lw_cl.CreateProgramWithSource(context, 1, (const char *[]){plain_source}, NULL, NULL);
    check(LW_CL(BuildProgram, plain, 0, NULL, "-w", NULL, NULL));
}

/* ---- Contenders ---- */

typedef struct work {
    cl_kernel kernel;
    size_t items;
    lw_op op;
    const char *text; /* the same work as a program of x and w */
    lw_call *call;
    lw_array inputs[2], output;
    size_t input_count;
} work;

static work plain_work(const char *function, int64_t elements)
{
    char name[32];
    cl_int code;
    (void)snprintf(name, sizeof name, "plain_%s", function);
    work made = {.kernel = lw_cl.CreateKernel(plain, name, &code), .items = (size_t)elements / 8};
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
    work made = {
        .text = text, .inputs = {first, second}, .input_count = lw_program_input_at(program, 1) ? 2 : 1};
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

/* A program's work, on host arrays. */
static work on_cpu(const work *job)
{
    work made = *job;
    for (size_t i = 0; i < 2; i++) {
        made.inputs[i].memory = LW_MEMORY_HOST;
        made.inputs[i].data = values + (int64_t)i * large;
    }
    lw_program *program;
    check(lw_array_alloc(cpu, LW_F32, job->output.rank, job->output.shape, &made.output));
    check(lw_program_compile(cpu, job->text, &program));
    check(lw_program_prepare(program, (lw_binding[]){{"x", made.inputs[0]}, {"w", made.inputs[1]}},
                             made.input_count, &(lw_binding){"out", made.output}, 1, &made.call));
    lw_program_release(program);
    return made;
}

static void run_on_cpu(void *job) { enqueue(job); }

/* Ends the program unless the two give the same bits. */
static void check_result(work *ours, work *on_host)
{
    lw_array got;
    run_to_end(ours);
    run_on_cpu(on_host);
    check(lw_array_alloc(cpu, LW_F32, ours->output.rank, ours->output.shape, &got));
    check(lw_array_download(device, &ours->output, &got));
    if (memcmp(got.data, on_host->output.data, (size_t)lw_array_count(&got) * sizeof(float)) != 0)
        check(lw_fail(LW_ERR_DEVICE, "%s differs from the CPU's result", ours->text));
    lw_array_free(&got);
}

/* Against the plain kernel of this function, or else the CPU backend. The peer's time is scaled by `share`,
 * the bytes that ours moves over those that theirs does. */
static void compare(const char *bench, const char *name, work ours, const char *peer, const char *function,
                    double share)
{
    int64_t elements = lw_array_count(&ours.inputs[0]);
    work on_host = on_cpu(&ours), theirs = function ? plain_work(function, elements) : on_host;
    contender both[] = {{.name = "lanewise", run_to_end, &ours},
                        {.name = peer, function ? run_to_end : run_on_cpu, &theirs}};
    both[1].run(&theirs);
    check_result(&ours, &on_host);
    time_interleaved(both, 2, 2);
    both[1].seconds *= share;
    if (json)
        print_json_lines(bench, name, "f32", device->info.name, (size_t)elements, both, 2);
    else
        printf("%-18s %7.3f ns per element, %5.2f times as fast as the %s\n", name,
               1e9 * both[0].seconds / (double)elements, both[1].seconds / both[0].seconds, peer);
    lw_call_release(ours.call);
    lw_call_release(on_host.call);
    lw_array_free(&on_host.output);
    if (function)
        lw_cl.ReleaseKernel(theirs.kernel);
}

/* ---- Tables ---- */

static void time_functions(void)
{
    static const char *const names[] = {"exp", "log", "sin", "cos", "tanh"};
    lw_array in = shaped(x, 1, large / 16);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char text[16];
        (void)snprintf(text, sizeof text, "%s(x)", names[i]);
        if (is_chosen(names[i]))
            compare("opencl functions", names[i], program_work(text, in, in), "driver", names[i], 1);
    }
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
    work ways[WAYS] = {plain_work("add", SMALL), op_work("add", SMALL),
                       program_work("x + w", shaped(x, 1, SMALL), shaped(w, 1, SMALL))};
    check(LW_CL(SetKernelArg, ways[0].kernel, 2, sizeof(cl_mem), (const void *)&w.data));
    double seconds[WAYS][ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        for (int way = 0; way < WAYS; way++) {
            double start = now();
            for (int i = 0; i < BURST; i++)
                enqueue(&ways[way]);
            seconds[way][round] = (now() - start) / BURST;
            check(lw_device_finish(device));
        }
    for (int way = 0; way < WAYS; way++) {
        qsort(seconds[way], ROUNDS, sizeof(double), by_value);
        contender median = {names[way], run_to_end, .seconds = seconds[way][ROUNDS / 2]};
        if (json)
            print_json_lines("enqueue", "enqueue on OpenCL", "f32", device->info.name, SMALL, &median, 1);
        else
            printf("%-24s %6.2f microseconds\n", median.name, median.seconds * 1e6);
    }
    lw_cl.ReleaseKernel(ways[0].kernel);
    lw_call_release(ways[2].call);
}

static void time_streams(bool against_cpu)
{
    static const char softmax[] =
        "e = exp(x - max(x, axis=1, keepdims=true)); e / sum(e, axis=1, keepdims=true)";
    lw_array square = shaped(x, side, side), other = shaped(w, side, side), transposed;
    check(lw_array_permute(&other, NULL, &transposed));
    const struct {
        const char *name, *text;
        lw_array first, second;
        int arrays; /* of `large` elements, read or written */
    } rows[] = {{"add", "x + w", square, other, 3},
                {"add a row", "x + w", square, shaped(w, 1, side), 2},
                {"add transposed", "x + w", square, transposed, 3},
                {"exp", "exp(x)", square, other, 2},
                {"sum", "sum(x)", square, other, 1},
                {"sum rows of 4096", "sum(x, axis=1)", square, other, 1},
                {"sum rows of 96", "sum(x, axis=1)", shaped(x, large / 96, 96), other, 1},
                {"sum rows of 8", "sum(x, axis=1)", shaped(x, large / 8, 8), other, 1},
                {"sum columns", "sum(x, axis=0)", square, other, 1},
                {"softmax", softmax, square, other, 2}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (!is_chosen(rows[i].name))
            continue;
        work ours = program_work(rows[i].text, rows[i].first, rows[i].second);
        if (against_cpu)
            compare("opencl backends", rows[i].name, ours, "CPU backend", NULL, 1);
        else
            compare("opencl bandwidth", rows[i].name, ours, "copy", "copy", rows[i].arrays / 2.0);
    }
}

static void time_bandwidth(void) { time_streams(false); }
static void time_backends(void) { time_streams(true); }

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*print)(void);
    } tables[] = {{"functions", time_functions},
                  {"enqueue", time_enqueue},
                  {"bandwidth", time_bandwidth},
                  {"backends", time_backends}};
    const char *selector = "opencl";
    unsigned chosen = 0;
    json = argc > 1 && strcmp(argv[1], "--json") == 0;
    for (int i = 1 + json; i < argc; i++) {
        unsigned table = 0;
        for (size_t t = 0; t < sizeof tables / sizeof *tables; t++)
            table |= (unsigned)(strcmp(argv[i], tables[t].name) == 0) << t;
        chosen |= table;
        selector = table ? selector : argv[i];
    }
    set_up(selector);
    if (!json)
        printf("%s, %s\n", device->info.name, device->info.driver);
    for (size_t t = 0; t < sizeof tables / sizeof *tables; t++)
        if (!chosen || chosen >> t & 1)
            tables[t].print();
    lw_cl.ReleaseProgram(plain);
    lw_array_free(&x);
    lw_array_free(&w);
    lw_array_free(&y);
    lw_device_close(device);
    lw_device_close(cpu);
    free(values);
    return EXIT_SUCCESS;
}
