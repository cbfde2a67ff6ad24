/* The instruction sets in this build, and which of them the processor can run. */
#pragma once
#include "loops.h"
#include <lanewise/lanewise.h>
#include <stdatomic.h>

typedef struct lw_isa {
    const char *name;
    const char *selector;
    const lw_loops *loops;
    bool (*is_supported)(void);
} lw_isa;

/* Those that the processor has and LANEWISE_CPU allows, fastest first; null past the last. */
const lw_isa *lw_isa_at(size_t index);

/* The one that `name` names, or with a null name the fastest. It is an error if that cannot be used, or if
 * LANEWISE_CPU names none. */
lw_status lw_isa_select(const char *name, const lw_isa **isa);

extern const lw_isa *_Atomic lw_remembered_isa __attribute__((visibility("hidden")));
const lw_isa *lw_remember_isa(void) __attribute__((cold));

/* lw_isa_at(0), remembered. */
static inline const lw_isa *lw_best_isa(void)
{
    const lw_isa *isa = atomic_load_explicit(&lw_remembered_isa, memory_order_relaxed);
    return isa ? isa : lw_remember_isa();
}
