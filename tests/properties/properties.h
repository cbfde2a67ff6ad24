/* The properties, for for_each_seed. The context is a bench. A seed settles all that a kernel depends on, and
 * is then tried with several sizes and layouts. */
#pragma once
#include "properties/trial.h"

/* lw_apply and lw_reduce give what the naive loops give, and touch no other byte. */
void try_map(uint64_t seed, void *context);
void try_reduction(uint64_t seed, void *context);

/* A program gives the bits of its ops called one by one, and touches no other byte. */
void try_short_program(uint64_t seed, void *context);
void try_long_program(uint64_t seed, void *context); /* beyond what one stage can hold */
void try_huge_program(uint64_t seed, void *context); /* 2,000 elementwise ops on 64 arrays */
