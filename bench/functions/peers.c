#include "functions/peers.h"
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

/* Float and double vectors of one size are passed alike, so one loop serves both. */
#define VECTOR_LOOP(name, bytes, attributes)                                 \
    attributes static void name(void *context)                               \
    {                                                                        \
        typedef float vector __attribute__((vector_size(bytes), may_alias)); \
        typedef struct pair {                                                \
            vector first, second;                                            \
        } pair;                                                              \
        const job j = *(job *)context;                                       \
        const vector *a = j.in[0], *b = j.in[1];                             \
        vector *y = j.out[0], *z = j.out[1];                                 \
        size_t count = ELEMENTS * lw_size_of(j.type) / (bytes);              \
        if (j.row->signature == LW_UNARY)                                    \
            for (size_t i = 0; i < count; i++)                               \
                y[i] = ((vector(*)(vector))j.function)(a[i]);                \
        else if (j.row->signature == LW_BINARY)                              \
            for (size_t i = 0; i < count; i++)                               \
                y[i] = ((vector(*)(vector, vector))j.function)(a[i], b[i]);  \
        else                                                                 \
            for (size_t i = 0; i < count; i++) {                             \
                pair both = ((pair(*)(vector))j.function)(a[i]);             \
                y[i] = both.first;                                           \
                z[i] = both.second;                                          \
            }                                                                \
    }

typedef struct vector_abi {
    const char *isa, *sleef_suffix;
    char libmvec_letter;
    size_t bytes;
    void (*loop)(void *context);
} vector_abi;

#if defined(__x86_64__)
VECTOR_LOOP(loop_avx512, 64, __attribute__((target("avx512f"))))
VECTOR_LOOP(loop_avx2, 32, __attribute__((target("avx2"))))
static const vector_abi abis[] = {{"avx512", "avx512f", 'e', 64, loop_avx512},
                                  {"avx2", "avx2", 'd', 32, loop_avx2}};
#else
VECTOR_LOOP(loop_neon, 16, )
static const vector_abi abis[] = {{"neon", "advsimd", 'n', 16, loop_neon}};
#endif

static const vector_abi *abi_of(const job *j)
{
    for (size_t i = 0; i < sizeof abis / sizeof *abis; i++)
        if (strcmp(abis[i].isa, j->isa->name) == 0)
            return &abis[i];
    return NULL;
}

typedef void any_function(void);

static any_function *find(const char *library, const char *symbol)
{
    void *handle = dlopen(library, RTLD_LAZY);
    return handle ? (any_function *)dlsym(handle, symbol) : NULL;
}

contender sleef_peer(job *j, const char *name, const char *accuracy)
{
    const vector_abi *abi = abi_of(j);
    char symbol[64];
    if (name && abi) {
        (void)snprintf(symbol, sizeof symbol, "Sleef_%s%c%zu_%s%s", name, j->type == LW_F32 ? 'f' : 'd',
                       abi->bytes / lw_size_of(j->type), accuracy, abi->sleef_suffix);
        j->function = find("libsleef.so.3", symbol);
    }
    return (contender){.name = "SLEEF", .run = abi && j->function ? abi->loop : NULL, .context = j};
}

contender libmvec_peer(job *j, const char *name)
{
    const vector_abi *abi = abi_of(j);
    char symbol[64];
    if (name && abi) {
        (void)snprintf(symbol, sizeof symbol, "_ZGV%cN%zu%s_%s%s", abi->libmvec_letter,
                       abi->bytes / lw_size_of(j->type), j->row->signature == LW_BINARY ? "vv" : "v", name,
                       j->type == LW_F32 ? "f" : "");
        j->function = find("libmvec.so.1", symbol);
    }
    return (contender){.name = "libmvec", .run = abi && j->function ? abi->loop : NULL, .context = j};
}

static void run_mkl(void *context)
{
    enum { HIGH_ACCURACY = 0x2, IGNORE_ERRORS = 0x100, KEEP_SUBNORMALS = 0x140000 };
    const long long mode = HIGH_ACCURACY | IGNORE_ERRORS | KEEP_SUBNORMALS;
    const job *j = context;
    if (j->row->signature == LW_UNARY)
        ((void (*)(int, const void *, void *, long long))j->function)(ELEMENTS, j->in[0], j->out[0], mode);
    else if (j->row->signature == LW_BINARY)
        ((void (*)(int, const void *, const void *, void *, long long))j->function)(
            ELEMENTS, j->in[0], j->in[1], j->out[0], mode);
    else
        ((void (*)(int, const void *, void *, void *, long long))j->function)(ELEMENTS, j->in[0], j->out[0],
                                                                              j->out[1], mode);
}

contender mkl_peer(job *j, const char *name)
{
    enum { SEQUENTIAL = 1, AVX2 = 2 };
    const char *library = "libmkl_rt.so.2";
    any_function *set_threading = find(library, "MKL_Set_Threading_Layer");
    char symbol[64];
    if (name && abi_of(j) && set_threading) {
        ((int (*)(int))set_threading)(SEQUENTIAL);
        if (strcmp(j->isa->name, "avx2") == 0)
            ((int (*)(int))find(library, "MKL_Enable_Instructions"))(AVX2);
        (void)snprintf(symbol, sizeof symbol, "vm%c%s", j->type == LW_F32 ? 's' : 'd', name);
        j->function = find(library, symbol);
    }
    return (contender){.name = "MKL", .run = j->function ? run_mkl : NULL, .context = j};
}
