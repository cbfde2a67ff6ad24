/* Matrix products beside OpenBLAS, and beside reading the weights once.
 * Usage: bench_products [--json] [CPU-SELECTOR [THREADS]] */
#include "arrays/streaming.h"
#include "products/race.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static lw_device *cpu;
static int threads;
static bool races_openblas;

static void against_openblas(const char *bench, const char *work, lw_type type, const int64_t sizes[3],
                             bool a_is_transposed, bool b_is_transposed)
{
    char both[80];
    snprintf(both, sizeof both, "%s %s", work, lw_type_name(type));
    if (!is_chosen(both))
        return;
    product p = new_product(cpu, new_matrix(type, sizes[0], sizes[1], a_is_transposed),
                            new_matrix(type, sizes[1], sizes[2], b_is_transposed));
    const bool is_thin = sizes[0] < sizes[2];
    contender contenders[] = {
        {.name = "lanewise", .run = run_lanewise, .context = &p},
        {.name = "OpenBLAS", .run = races_openblas ? run_openblas : NULL, .context = &p},
        {.name = "OpenBLAS, gemv",
         .run = races_openblas && is_thin ? run_openblas_by_rows : NULL,
         .context = &p}};
    for (size_t i = 0; i < 3 && contenders[i].run; i++) {
        contenders[i].run(&p);
        verify(&p, contenders[i].name);
    }
    race(bench, work, lw_type_name(type), &p, contenders, 3);
    free_product(&p);
}

static void squares(void)
{
    for (lw_type type = LW_F32; type <= LW_F64; type++)
        for (int64_t n = 256; n <= 2048; n *= 2)
            for (int turned = 0; turned < 4; turned++) {
                char work[64];
                (void)snprintf(work, sizeof work, "%d %c%c", (int)n, "NT"[turned / 2], "NT"[turned % 2]);
                against_openblas("squares", work, type, (int64_t[]){n, n, n}, turned / 2, turned % 2);
            }
}

static void small_squares(void)
{
    for (int64_t n = 4; n < 256; n *= 2) {
        char work[64];
        (void)snprintf(work, sizeof work, "%d square", (int)n);
        against_openblas("small squares", work, LW_F32, (int64_t[]){n, n, n}, false, false);
    }
}

static const char *const layouts[] = {"[K, N]", "[N, K]"};

static void few_rows(void)
{
    for (int layout = 0; layout < 2; layout++)
        for (int64_t rows = 2; rows <= 32; rows *= 2) {
            char work[64];
            (void)snprintf(work, sizeof work, "%d rows %s", (int)rows, layouts[layout]);
            against_openblas("few rows", work, LW_F32, (int64_t[]){rows, 4096, 4096}, false, layout);
        }
}

static void one_row(lw_type type, int layout)
{
    enum { TERMS = 4096, COLUMNS = 28672 };
    char work[64];
    (void)snprintf(work, sizeof work, "one row, %s %s", lw_type_name(type), layouts[layout]);
    if (!is_chosen(work))
        return;
    product p =
        new_product(cpu, new_matrix(LW_F32, 1, TERMS, false), new_matrix(type, TERMS, COLUMNS, layout));
    static lw_threads pool;
    streaming reading = {.pool = &pool,
                         .threads = (size_t)threads,
                         .n = (size_t)TERMS * COLUMNS * lw_type_size(type) / sizeof(uint32_t),
                         .a = p.b.data};
    contender contenders[] = {{.name = "lanewise", .run = run_lanewise, .context = &p},
                              {.name = "reading", .run = run_streaming, .context = &reading}};
    run_lanewise(&p);
    verify(&p, "lanewise");
    race("one row", work, "f32", &p, contenders, 2);
    free_product(&p);
}

int main(int argc, char **argv)
{
    prints_json = argc > 1 && strcmp(argv[1], "--json") == 0;
    argv += prints_json;
    argc -= prints_json;
    lw_device_options options = {.size = sizeof options,
                                 .threads = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0};
    check(lw_device_open(argc > 1 ? argv[1] : "cpu", &options, &cpu));
    lw_device_info info = {.size = sizeof info};
    check(lw_device_describe(cpu, &info));
    threads = info.threads;
    races_openblas = has_openblas(threads);

    squares();
    small_squares();
    few_rows();
    const lw_type weights[] = {LW_F32, LW_F16, LW_BF16, LW_I8};
    for (size_t i = 0; i < sizeof weights / sizeof *weights; i++)
        for (int layout = 0; layout < 2; layout++)
            one_row(weights[i], layout);
    lw_device_close(cpu);
    return 0;
}
