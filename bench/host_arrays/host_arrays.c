/* Calls on host arrays, on some device beside the selector `cpu`.
 *
 *     bench_host_arrays [--json] [SELECTOR]      auto by default
 */
#include "support/random.h"
#include "support/timing.h"
#include <lanewise/lanewise.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST = 1 << 24, LONGEST_ROW = 4096 };

typedef struct work {
    const char *name, *text; /* without a text, it is lw_apply's add */
    bool is_prepared;
} work;

static const work works[] = {
    {"add", NULL, false},
    {"sum", "sum(x)", false},
    {"softmax", "e = exp(x - max(x, axis=1, keepdims=true)); e / sum(e, axis=1, keepdims=true)", false},
    {"prepared", "x * w + 1", true}};

typedef struct job {
    lw_device *device;
    lw_program *program;
    lw_call *call;
    lw_binding inputs[2], output;
    size_t input_count;
} job;

static lw_device *cpu;
static lw_array x, w;

static void fail(const char *message)
{
    (void)fprintf(stderr, "bench_host_arrays: %s\n", message);
    exit(EXIT_FAILURE);
}

static void check(lw_status status)
{
    if (status != LW_OK)
        fail(lw_last_error());
}

static lw_array random_floats(uint64_t seed)
{
    lw_array array;
    check(lw_array_alloc(cpu, LW_F32, 1, (int64_t[]){LARGEST}, &array));
    for (int i = 0; i < LARGEST; i++)
        ((float *)array.data)[i] = (float)random_between(&seed, -4, 4);
    return array;
}

static job make_job(lw_device *device, const work *what, int64_t count)
{
    int64_t columns = count < LONGEST_ROW ? count : LONGEST_ROW;
    job made = {.device = device,
                .inputs = {{"x", lw_array_2d(LW_F32, x.data, count / columns, columns)},
                           {"w", lw_array_2d(LW_F32, w.data, count / columns, columns)}},
                .output.name = "out"};
    lw_array result = made.inputs[0].array;
    if (what->text) {
        check(lw_program_compile(device, what->text, &made.program));
        made.input_count = lw_program_input_at(made.program, 1) ? 2 : 1;
        check(lw_program_result(made.program, made.inputs, made.input_count, "out", &result));
    }
    check(lw_array_alloc(cpu, LW_F32, result.rank, result.shape, &made.output.array));
    if (what->is_prepared)
        check(lw_program_prepare(made.program, made.inputs, made.input_count, &made.output, 1, &made.call));
    return made;
}

static void run(void *context)
{
    const job *j = context;
    const lw_array inputs[] = {j->inputs[0].array, j->inputs[1].array};
    check(j->call      ? lw_call_run(j->call, inputs, j->input_count, &j->output.array, 1, NULL)
          : j->program ? lw_program_run(j->program, j->inputs, j->input_count, &j->output, 1, NULL)
                       : lw_apply(j->device, LW_OP_ADD, inputs, 2, &j->output.array, 1, NULL));
}

static void race(lw_device *device, const char *device_name, const work *what, int64_t count, bool json)
{
    char name[32];
    (void)snprintf(name, sizeof name, "%s of 2^%d", what->name, __builtin_ctzll((uint64_t)count));
    if (!is_chosen(name))
        return;
    job ours = make_job(device, what, count), theirs = make_job(cpu, what, count);
    run(&ours);
    run(&theirs);
    if (memcmp(ours.output.array.data, theirs.output.array.data,
               (size_t)lw_array_count(&ours.output.array) * sizeof(float)) != 0)
        fail("a result differs from the CPU's");
    /* Where an array lies decides as much of its speed as the device does. */
    lw_array_free(&theirs.output.array);
    theirs.output = ours.output;
    contender both[] = {{.name = "lanewise", run, &ours}, {.name = "cpu", run, &theirs}};
    time_interleaved(both, 2, 0.5);
    if (json)
        print_json_lines("host arrays", name, "f32", device_name, (size_t)count, both, 2);
    else
        printf("%-18s %7.3f ns per element, %5.2f times as fast as the CPU\n", name,
               1e9 * both[0].seconds / (double)count, both[1].seconds / both[0].seconds);
    lw_array_free(&ours.output.array);
    lw_call_release(ours.call);
    lw_call_release(theirs.call);
    lw_program_release(ours.program);
    lw_program_release(theirs.program);
}

int main(int argc, char **argv)
{
    bool json = argc > 1 && strcmp(argv[1], "--json") == 0;
    if (argc > 2 + json)
        fail("usage: bench_host_arrays [--json] [SELECTOR]");
    lw_device *device;
    lw_device_info info = {.size = sizeof info};
    check(lw_device_open(argc > 1 + json ? argv[1 + json] : "auto", NULL, &device));
    check(lw_device_describe(device, &info));
    check(lw_device_open("cpu", NULL, &cpu));
    x = random_floats(1);
    w = random_floats(2);
    if (!json)
        printf("%s, %s\n", info.name, info.driver);
    for (size_t i = 0; i < sizeof works / sizeof *works; i++)
        for (int64_t count = 16; count <= LARGEST; count *= 32)
            race(device, info.memory == LW_MEMORY_HOST ? "cpu" : info.name, &works[i], count, json);
    lw_array_free(&x);
    lw_array_free(&w);
    lw_device_close(device);
    lw_device_close(cpu);
    return EXIT_SUCCESS;
}
