/* How long a new process waits for its first results on OpenCL, with empty caches and then with warm ones.
 *
 *     bench_startup [--json] [SELECTOR]
 */
#include "support/timing.h"
#include <ftw.h>
#include <lanewise/lanewise.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define ROWWISE "axis=-1, keepdims=true"

static void write_formula(FILE *out, int i)
{
    static const char *const parts[] = {"tanh(y * 0.9 + x)", "y * y * 0.25 - x",   "exp(-y * y) + x * 0.5",
                                        "y / (1 + abs(y))",  "sin(y) + 0.1 * y",   "where(y > 0.3, y, x * y)",
                                        "log(1 + y * y)",    "sqrt(y * y + 1) - 1"};
    (void)fprintf(out, "y = %s + %de-3\n", parts[i % 8], i);
}

static void write_norm(FILE *out, int i)
{
    (void)fprintf(out, "y = tanh(y * %d - mean(y, " ROWWISE ")) * rsqrt(mean(y * y, " ROWWISE ") + 1e-5)\n",
                  i + 1);
}

static void write_attention(FILE *out, int i)
{
    static const char *const activations[] = {"tanh",    "gelu",     "silu", "relu",
                                              "sigmoid", "softplus", "sin",  "erf"};
    (void)fprintf(out,
                  "d = y - mean(y, " ROWWISE "); d = d * rsqrt(mean(d * d, " ROWWISE ") + 1e-5)\n"
                  "e = exp(d @ d.T - max(d @ d.T, " ROWWISE "))\n"
                  "y = y + %s((e / sum(e, " ROWWISE ")) @ x) * %d\n",
                  activations[i % 8], i + 1);
}

typedef struct row {
    const char *name;
    void (*write_layer)(FILE *out, int i); /* each differs from the others, so that none shares its kernel */
    int layers;
    const char *result;
} row;

static const row rows[] = {{"exp", NULL, 0, "exp(y)"},
                           {"a formula of 512 lines", write_formula, 512, "y"},
                           {"a formula of 2048 lines", write_formula, 2048, "y"},
                           {"8 norms in a row", write_norm, 8, "y"},
                           {"32 norms in a row", write_norm, 32, "y"},
                           {"the gradient of 2 attention layers", write_attention, 2, "grad(sum(y * y), x)"},
                           {"the gradient of 8 attention layers", write_attention, 8, "grad(sum(y * y), x)"}};

static void require(bool holds, const char *problem)
{
    if (!holds) {
        (void)fprintf(stderr, "bench_startup: %s\n", problem);
        exit(EXIT_FAILURE);
    }
}

static void check(lw_status status) { require(status == LW_OK, lw_last_error()); }

static void run_text(lw_device *device, const char *text, float *result)
{
    enum { SIDE = 64 };
    static float x[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        x[i] = (float)(i % 101) / 101;
    lw_program *program;
    check(lw_program_compile(device, text, &program));
    check(lw_program_run(program, &(lw_binding){"x", lw_array_2d(LW_F32, x, SIDE, SIDE)}, 1,
                         &(lw_binding){"out", lw_array_2d(LW_F32, result, SIDE, SIDE)}, 1, NULL));
    lw_program_release(program);
}

static void time_row(const row *r, const char *selector, const char *caches, bool json)
{
    static float got[64 * 64], expected[64 * 64];
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    require(out, "out of memory");
    (void)fputs("y = x\n", out);
    for (int i = 0; i < r->layers; i++)
        r->write_layer(out, i);
    (void)fprintf(out, "out = %s", r->result);
    require(fclose(out) == 0, "out of memory");

    lw_device *device, *cpu;
    double start = now();
    check(lw_device_open(selector, NULL, &device));
    double opened = now();
    run_text(device, text, got);
    double done = now();
    lw_device_close(device);
    double closed = now();

    check(lw_device_open("cpu", NULL, &cpu));
    run_text(cpu, text, expected);
    require(memcmp((const char *)got, (const char *)expected, sizeof got) == 0,
            "a result differs from the CPU's");
    const char *const phases[] = {"open", "first call", "close"};
    const double seconds[] = {opened - start, done - opened, closed - done};
    for (int i = 0; i < 3; i++) {
        char who[32];
        (void)snprintf(who, sizeof who, "%s, %s", phases[i], caches);
        if (json)
            print_json_lines("startup", r->name, "f32", "cpu", 0,
                             &(contender){who, free, .seconds = seconds[i]}, 1);
        else
            printf("%-36s %-18s %7.3f s\n", r->name, who, seconds[i]);
    }
    lw_device_close(cpu);
    free(text);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int main(int argc, char **argv)
{
    bool json = argc > 1 && strcmp(argv[1], "--json") == 0;
    for (const row *r = rows; r < rows + sizeof rows / sizeof *rows; r++) {
        char folder[] = "/tmp/lanewise-startup-XXXXXX";
        require(mkdtemp(folder), "cannot make a folder for the caches");
        setenv("LANEWISE_CACHE_DIR", folder, 1);
        setenv("POCL_CACHE_DIR", folder, 1);
        setenv("CUDA_CACHE_PATH", folder, 1);
        int status = 0;
        for (int is_warm = 0; is_warm <= 1 && is_chosen(r->name) && status == 0; is_warm++) {
            if (fork() == 0) {
                time_row(r, argc > 1 + json ? argv[1 + json] : "opencl", is_warm ? "warm" : "cold", json);
                exit(EXIT_SUCCESS);
            }
            require(wait(&status) > 0, "cannot start a process");
        }
        nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
        require(status == 0, r->name);
    }
    return EXIT_SUCCESS;
}
