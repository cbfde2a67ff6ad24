#include "cpu/isa.h"
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static bool has_scalar(void) { return true; }

#if defined(__x86_64__)
#define EACH_ISA(X) X(avx512) X(avx2) X(scalar)

/* Every processor with AVX2 and FMA has F16C. */
static bool has_avx2(void)
{
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

static bool has_avx512(void)
{
    return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
}
#elif defined(__aarch64__)
#include <sys/auxv.h>
#include <sys/prctl.h>
#define EACH_ISA(X) X(sve) X(neon) X(scalar)

static bool has_neon(void) { return true; }

/* The summation tree needs a vector length that is a power of two, as the architecture now requires. */
static bool has_sve(void)
{
    return getauxval(AT_HWCAP) & HWCAP_SVE &&
           __builtin_popcount((unsigned)prctl(PR_SVE_GET_VL) & PR_SVE_VL_LEN_MASK) == 1;
}
#else
#define EACH_ISA(X) X(scalar)
#endif

#define DECLARE(name) extern const lw_loops lw_loops_##name;
#define ENTRY(name) {#name, "cpu:" #name, &lw_loops_##name, has_##name},
EACH_ISA(DECLARE)
static const lw_isa isas[] = {EACH_ISA(ENTRY)};
enum { ISA_COUNT = sizeof isas / sizeof *isas };

static size_t first_allowed(void)
{
    const char *cap = getenv("LANEWISE_CPU");
    for (size_t i = 0; cap && i < ISA_COUNT; i++)
        if (strcmp(cap, isas[i].name) == 0)
            return i;
    return 0;
}

const lw_isa *lw_isa_at(size_t index)
{
    for (size_t i = first_allowed(); i < ISA_COUNT; i++)
        if (isas[i].is_supported() && index-- == 0)
            return &isas[i];
    return NULL;
}

const lw_isa *lw_best_isa(void)
{
    static const lw_isa *_Atomic best;
    const lw_isa *isa = atomic_load_explicit(&best, memory_order_relaxed);
    if (!isa) {
        isa = lw_isa_at(0);
        atomic_store_explicit(&best, isa, memory_order_relaxed);
    }
    return isa;
}
