/* Prepared Fourier transforms on one thread, beside FFTW. bench/suite/transforms.py has the same rows for
 * SciPy. Usage: bench_transforms [--json] [CPU-SELECTOR] */
#include "support/random.h"
#include "support/timing.h"
#include "transforms/fftw.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH_ELEMENTS = 1 << 18 };

static lw_device *cpu;
static bool prints_json;

typedef struct prepared {
    lw_call *call;
    lw_array x, y;
} prepared;

static void check(lw_status status)
{
    if (status != LW_OK) {
        (void)fprintf(stderr, "%s\n", lw_last_error());
        exit(1);
    }
}

static void run_lanewise(void *context)
{
    const prepared *p = context;
    check(lw_call_run(p->call, &p->x, 1, &p->y, 1, NULL));
}

static lw_array new_rows(lw_type type, int64_t rows, int64_t length)
{
    void *data = aligned_alloc(64, ((size_t)(rows * length) * lw_type_size(type) + 63) & -(size_t)64);
    if (!data)
        exit(1);
    return lw_array_2d(type, data, rows, length);
}

static size_t bytes_of(const lw_array *a) { return (size_t)lw_array_count(a) * lw_type_size(a->type); }

static double part_at(lw_type type, const lw_array *a, int64_t i)
{
    return type == LW_F32 ? ((const float *)a->data)[i] : ((const double *)a->data)[i];
}

static void fill(lw_type type, const lw_array *x)
{
    uint64_t state = 1;
    for (size_t i = 0, count = bytes_of(x) / lw_type_size(type); i < count; i++) {
        const double value = random_between(&state, -1, 1);
        if (type == LW_F32)
            ((float *)x->data)[i] = (float)value;
        else
            ((double *)x->data)[i] = value;
    }
}

/* Compares the real part of one element of the last row with its sum. */
static void verify(lw_type type, const prepared *p, const contender *c)
{
    const int64_t n = p->x.shape[1], row = p->x.shape[0] - 1, k = n / 3, parts = p->x.type == type ? 1 : 2;
    memset(p->y.data, 0xff, bytes_of(&p->y));
    c->run(c->context);
    double sum = 0;
    for (int64_t j = 0, at = row * n * parts; j < n; j++, at += parts) {
        const double angle = 2 * M_PI * (double)(j * k % n) / (double)n;
        sum += part_at(type, &p->x, at) * cos(angle);
        sum += parts == 2 ? part_at(type, &p->x, at + 1) * sin(angle) : 0;
    }
    if (!(fabs(part_at(type, &p->y, 2 * (row * p->y.shape[1] + k)) - sum) <= 1e-5 * sqrt((double)n))) {
        (void)fprintf(stderr, "%s gave a wrong transform\n", c->name);
        exit(1);
    }
}

static prepared prepare(lw_type type, bool is_real, int64_t rows, int64_t length)
{
    const lw_type paired = type == LW_F32 ? LW_C64 : LW_C128;
    prepared p = {NULL, new_rows(is_real ? type : paired, rows, length),
                  new_rows(paired, rows, is_real ? length / 2 + 1 : length)};
    lw_program *program;
    check(lw_program_compile(cpu, is_real ? "y = rfft(x)" : "y = fft(x)", &program));
    check(lw_program_prepare(program, &(lw_binding){"x", p.x}, 1, &(lw_binding){"y", p.y}, 1, &p.call));
    lw_program_release(program);
    return p;
}

static void race(const char *bench, lw_type type, bool is_real, int64_t rows, int64_t length)
{
    char work[64];
    (void)snprintf(work, sizeof work, "%s %dx%d", is_real ? "rfft" : "fft", (int)rows, (int)length);
    if (!is_chosen(work))
        return;
    prepared p = prepare(type, is_real, rows, length);
    fftw_job peer;
    contender contenders[] = {{.name = "lanewise", .run = run_lanewise, .context = &p},
                              {.name = "FFTW", .run = run_fftw, .context = &peer}};
    const size_t count = 1 + plan_fftw(&p.x, &p.y, &peer);
    fill(type, &p.x);
    for (size_t i = 0; i < count; i++)
        verify(type, &p, &contenders[i]);
    time_interleaved(contenders, count, 0.15);
    if (prints_json)
        print_json_lines(bench, work, lw_type_name(type), "cpu", (size_t)(rows * length), contenders, count);
    else
        printf("%-16s %s %10.3f us  FFTW %.2f\n", work, lw_type_name(type), 1e6 * contenders[0].seconds,
               contenders[1].seconds / contenders[0].seconds);
    if (count > 1)
        peer.destroy(peer.plan);
    lw_call_release(p.call);
    free(p.x.data), free(p.y.data);
}

int main(int argc, char **argv)
{
    prints_json = argc > 1 && strcmp(argv[1], "--json") == 0;
    const lw_device_options options = {.size = sizeof options, .threads = 1};
    check(lw_device_open(argc > 1 + prints_json ? argv[1 + prints_json] : "cpu", &options, &cpu));
    for (lw_type type = LW_F32; type <= LW_F64; type++) {
        for (int is_real = 0; is_real < 2; is_real++)
            for (int64_t length = 256; length <= 65536; length *= 2) {
                race("fftw", type, is_real, 1, length);
                race("fftw", type, is_real, BATCH_ELEMENTS / length, length);
            }
        race("fftw, other lengths", type, true, 3000, 400);
        race("fftw, other lengths", type, false, 1, 10007);
    }
    lw_device_close(cpu);
    return 0;
}
