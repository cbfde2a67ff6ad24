#include "cpu/isa.h"
#include "base/error.h"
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

#define KNOWN_NAMES "scalar, avx2, avx512, neon or sve"

/* Sets of one tier are about as wide, so a cap means something on either architecture. -1 for no set. */
static int tier_of(const char *name)
{
    static const char *const tiers[][2] = {{"scalar", "scalar"}, {"avx2", "neon"}, {"avx512", "sve"}};
    for (int tier = 0; tier < (int)(sizeof tiers / sizeof *tiers); tier++)
        if (strcmp(name, tiers[tier][0]) == 0 || strcmp(name, tiers[tier][1]) == 0)
            return tier;
    return -1;
}

static const char *cap(void)
{
    const char *name = getenv("LANEWISE_CPU");
    return name && *name ? name : NULL;
}

/* The plain-pointer functions cannot fail, so to them a cap that names nothing is no cap. */
static bool is_allowed(const lw_isa *isa)
{
    const char *name = cap();
    return !name || tier_of(name) < 0 || tier_of(isa->name) <= tier_of(name);
}

const lw_isa *lw_isa_at(size_t index)
{
    for (size_t i = 0; i < ISA_COUNT; i++)
        if (is_allowed(&isas[i]) && isas[i].is_supported() && index-- == 0)
            return &isas[i];
    return NULL;
}

lw_status lw_isa_select(const char *name, const lw_isa **isa)
{
    const char *limit = cap();
    if (limit && tier_of(limit) < 0)
        return lw_fail(LW_ERR_DEVICE, "LANEWISE_CPU is \"%.40s\"; set it to " KNOWN_NAMES ", or unset it",
                       limit);
    *isa = lw_isa_at(0);
    if (!name)
        return LW_OK;
    if (tier_of(name) < 0)
        return lw_fail(LW_ERR_DEVICE, "cpu:%.40s: unknown instruction set; use " KNOWN_NAMES, name);
    for (size_t i = 0; i < ISA_COUNT; i++) {
        if (strcmp(name, isas[i].name) != 0 || !isas[i].is_supported())
            continue;
        if (!is_allowed(&isas[i]))
            return lw_fail(LW_ERR_DEVICE, "cpu:%s is ruled out by LANEWISE_CPU=%s", name, limit);
        *isa = &isas[i];
        return LW_OK;
    }
    return lw_fail(LW_ERR_DEVICE, "cpu:%s: this processor does not have %s; its best is %s", name, name,
                   (*isa)->selector);
}

const lw_isa *_Atomic lw_remembered_isa;

const lw_isa *lw_remember_isa(void)
{
    const lw_isa *isa = lw_isa_at(0);
    atomic_store_explicit(&lw_remembered_isa, isa, memory_order_relaxed);
    return isa;
}
