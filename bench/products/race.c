#include "products/race.h"
#include "base/types.h"
#include "support/random.h"
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ROUNDS = 6 };

bool prints_json;

void check(lw_status status)
{
    if (status != LW_OK) {
        (void)fprintf(stderr, "%s\n", lw_last_error());
        exit(1);
    }
}

static void cast(const lw_array *from, const lw_array *to)
{
    static lw_device *cpu;
    if (!cpu)
        check(lw_device_open("cpu", &(lw_device_options){.size = sizeof(lw_device_options), .threads = 1},
                             &cpu));
    check(lw_apply(cpu, LW_OP_CAST, from, 1, to, 1, NULL));
}

lw_array new_matrix(lw_type type, int64_t rows, int64_t columns, bool is_transposed)
{
    enum { PERIOD = 10007 };
    double values[PERIOD];
    uint64_t state = (uint64_t)(rows + columns);
    for (size_t i = 0; i < PERIOD; i++)
        values[i] = random_between(&state, -1, 1) * (lw_is_float(type) ? 1 : 127);
    size_t size = lw_size_of(type), bytes = (size_t)(rows * columns) * size, period = PERIOD * size;
    char *data = aligned_alloc(4096, (bytes + period) / 4096 * 4096 + 4096);
    if (!data)
        exit(1);
    madvise(data, bytes, MADV_HUGEPAGE); /* as NumPy does */
    lw_array from = lw_array_1d(LW_F64, values, PERIOD), to = lw_array_1d(type, data, PERIOD);
    cast(&from, &to);
    for (size_t at = period; at < bytes; at += period)
        memcpy(data + at, data, period);
    lw_array matrix = lw_array_2d(type, data, rows, columns);
    if (is_transposed) {
        matrix.strides[0] = 1;
        matrix.strides[1] = rows;
    }
    return matrix;
}

product new_product(lw_device *device, lw_array a, lw_array b)
{
    return (product){device, a, b, new_matrix(a.type, a.shape[0], b.shape[1], false)};
}

void free_product(product *p)
{
    free(p->a.data);
    free(p->b.data);
    free(p->out.data);
}

void run_lanewise(void *context)
{
    const product *p = context;
    check(lw_matmul(p->device, &p->a, &p->b, &p->out, NULL));
    check(lw_device_finish(p->device));
}

enum { ROW_MAJOR = 101, AS_IS = 111, TRANSPOSED = 112 };
#define GEMM(T) void (*)(int, int, int, int, int, int, T, const T *, int, const T *, int, T, T *, int)
static void *sgemm, *dgemm, *sgemv;

bool has_openblas(int threads)
{
    /* Idle threads spin for 2^n cycles. They must last from one call to the next, and not into our turn. */
    setenv("OPENBLAS_THREAD_TIMEOUT", "21", 0);
    const char *path = getenv("LANEWISE_BENCH_OPENBLAS");
    void *library = dlopen(path ? path : "libopenblas.so.0", RTLD_NOW | RTLD_DEEPBIND);
    if (!library)
        return false;
    sgemm = dlsym(library, "cblas_sgemm");
    sgemv = dlsym(library, "cblas_sgemv");
    dgemm = dlsym(library, "cblas_dgemm");
    ((void (*)(int))dlsym(library, "openblas_set_num_threads"))(threads);
    (void)fprintf(stderr, "%s\n", ((const char *(*)(void))dlsym(library, "openblas_get_config"))());
    return true;
}

void run_openblas(void *context)
{
    const product *p = context;
    int m = (int)p->a.shape[0], k = (int)p->a.shape[1], n = (int)p->b.shape[1];
    bool a_turned = p->a.strides[1] != 1, b_turned = p->b.strides[1] != 1;
#define ARGUMENTS                                                                                   \
    ROW_MAJOR, a_turned ? TRANSPOSED : AS_IS, b_turned ? TRANSPOSED : AS_IS, m, n, k, 1, p->a.data, \
        a_turned ? m : k, p->b.data, b_turned ? k : n, 0, p->out.data, n
    if (p->a.type == LW_F32)
        ((GEMM(float))sgemm)(ARGUMENTS);
    else
        ((GEMM(double))dgemm)(ARGUMENTS);
}

void run_openblas_by_rows(void *context)
{
    typedef void gemv(int, int, int, int, float, const float *, int, const float *, int, float, float *, int);
    const product *p = context;
    int k = (int)p->a.shape[1], n = (int)p->b.shape[1];
    bool b_turned = p->b.strides[1] != 1;
    for (int64_t row = 0; row < p->a.shape[0]; row++)
        ((gemv *)sgemv)(ROW_MAJOR, b_turned ? AS_IS : TRANSPOSED, b_turned ? n : k, b_turned ? k : n, 1,
                        p->b.data, b_turned ? k : n, (const float *)p->a.data + row * k, 1, 0,
                        (float *)p->out.data + row * n, 1);
}

static double element(const lw_array *matrix, int64_t row, int64_t column)
{
    double value = 0;
    int64_t index = row * matrix->strides[0] + column * matrix->strides[1];
    lw_array from = lw_scalar(matrix->type, (char *)matrix->data + index * (int64_t)lw_size_of(matrix->type));
    lw_array to = lw_scalar(LW_F64, &value);
    cast(&from, &to);
    return value;
}

void verify(const product *p, const char *who)
{
    for (int64_t i = 0; i <= 3; i++) {
        int64_t row = (p->out.shape[0] - 1) * i / 3, column = (p->out.shape[1] - 1) * (3 - i) / 3;
        double sum = 0, magnitude = 0;
        for (int64_t k = 0; k < p->a.shape[1]; k++) {
            double term = element(&p->a, row, k) * element(&p->b, k, column);
            sum += term;
            magnitude += fabs(term);
        }
        if (!(fabs(element(&p->out, row, column) - sum) <= 1e-5 * magnitude)) {
            (void)fprintf(stderr, "%s gave a wrong product\n", who);
            exit(1);
        }
    }
    memset(p->out.data, 0xff, (size_t)lw_array_count(&p->out) * lw_size_of(p->out.type));
}

/* Each contender has its own threads, which spin for a while when idle. So turns are long, with a pause. */
static void take_turn(contender *c, double seconds)
{
    usleep(2000);
    for (double end = now() + seconds, start; (start = now()) < end;) {
        for (long i = 0; i < c->calls; i++)
            c->run(c->context);
        double elapsed = now() - start;
        c->seconds = fmin(c->seconds, elapsed / (double)c->calls);
        c->calls *= elapsed < 20e-6 ? 2 : 1;
    }
}

void race(const char *bench, const char *work, const char *type, const product *p, contender *contenders,
          size_t count)
{
    for (size_t i = 0; i < count; i++) {
        contenders[i].seconds = INFINITY;
        contenders[i].calls = 1;
    }
    for (int round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < count; i++)
            if (contenders[i].run)
                take_turn(&contenders[i], 0.012);

    lw_device_info info = {.size = sizeof info};
    check(lw_device_describe(p->device, &info));
    size_t products = (size_t)(lw_array_count(&p->a) * p->b.shape[1]);
    if (prints_json) {
        print_json_lines(bench, work, type, info.memory == LW_MEMORY_HOST ? info.selector : info.name,
                         products, contenders, count);
        return;
    }
    printf("%-28s %-4s %9.2f us %6.1f GFLOP/s %5.1f GB/s", work, type, 1e6 * contenders[0].seconds,
           2e-9 * (double)products / contenders[0].seconds,
           1e-9 * (double)lw_array_count(&p->b) * (double)lw_size_of(p->b.type) / contenders[0].seconds);
    for (size_t i = 1; i < count; i++)
        if (contenders[i].run)
            printf("  %s %.2f", contenders[i].name, contenders[i].seconds / contenders[0].seconds);
    putchar('\n');
}
