/* Seeds, and what is drawn from them. */
#pragma once
#include "cpu/arrays.h"
#include "support/random.h"

/* Calls `test` with consecutive seeds, from LANEWISE_TEST_SEED or else 1: `count` of them, twenty times as
 * many in full mode, or LANEWISE_TEST_CASES. A failure or a crash names its seed. */
void for_each_seed(int count, void (*test)(uint64_t seed, void *context), void *context);

static inline bool one_in(uint64_t *state, int n) { return random_below(state, n) == 0; }

#define PICK(state, array) ((array)[random_below(state, (int)COUNT(array))])

/* Any type, with f32 the most likely. */
lw_type draw_type(uint64_t *state);

/* Some of `rank` axes, as a caller may write them: in any order, and from either end. */
typedef struct axis_choice {
    bool is_default; /* all, by not naming any */
    bool keeps;
    int count, axes[LW_MAX_RANK];
    unsigned mask;
} axis_choice;

axis_choice draw_axes(uint64_t *state, int rank);

/* From 1 to `most`: often tiny, and often next to a multiple of a power of two. */
int64_t draw_extent(uint64_t *state, int64_t most);

/* How many elements a case may have: usually few, and now and then `most`. */
int64_t draw_budget(uint64_t *state, int64_t most);

/* n elements, in one of several styles. Those of `tame` floats are finite and near 1 or -1. */
void draw_values(uint64_t *state, lw_type type, size_t n, void *values, bool tame);
