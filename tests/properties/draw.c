#include "properties/draw.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t setting(const char *name, uint64_t otherwise)
{
    const char *value = getenv(name);
    return value ? strtoull(value, NULL, 0) : otherwise;
}

void for_each_seed(int count, void (*test)(uint64_t seed, void *context), void *context)
{
    uint64_t first = setting("LANEWISE_TEST_SEED", 1);
    uint64_t cases = setting("LANEWISE_TEST_CASES", (uint64_t)count * (full_mode() ? 20 : 1));
    for (uint64_t i = 0; i < cases; i++) {
        char label[64];
        (void)snprintf(label, sizeof label, "LANEWISE_TEST_SEED=%" PRIu64, first + i);
        _mark_point(label, 0); /* Check reports the last point that a test passed before it died */
        test(first + i, context);
    }
}

lw_type draw_type(uint64_t *state)
{
    return one_in(state, 4) ? LW_F32 : (lw_type)(LW_BOOL + random_below(state, LW_F64));
}

axis_choice draw_axes(uint64_t *state, int rank)
{
    axis_choice choice = {.is_default = one_in(state, 6), .keeps = one_in(state, 2)};
    unsigned all = (1U << rank) - 1;
    if (choice.is_default)
        choice.mask = all;
    else if (rank > 0 && one_in(state, 2))
        choice.mask = 1U << (one_in(state, 2) ? rank - 1 : random_below(state, rank));
    else
        choice.mask = (unsigned)random_bits(state) & all;
    int order[LW_MAX_RANK];
    random_order(state, rank, order);
    for (int i = 0; i < rank && !choice.is_default; i++)
        if (choice.mask >> order[i] & 1)
            choice.axes[choice.count++] = order[i] - (one_in(state, 2) ? rank : 0);
    return choice;
}

int64_t draw_extent(uint64_t *state, int64_t most)
{
    int octaves = 64 - __builtin_clzll((uint64_t)most);
    int64_t power = (int64_t)1 << random_below(state, octaves), extent;
    if (one_in(state, 4))
        extent = 1 + random_below(state, 5);
    else if (one_in(state, 2))
        extent = power * (1 + random_below(state, 3)) + random_below(state, 3) - 1;
    else
        extent = power + random_below(state, (int)power);
    return extent < 1 ? 1 : extent > most ? most : extent;
}

int64_t draw_budget(uint64_t *state, int64_t most)
{
    int64_t usual = one_in(state, 12) ? 20000 : one_in(state, 2) ? 2500 : 200;
    return one_in(state, 100) || most < usual ? most : usual;
}

typedef enum style { ORDINARY, AWKWARD, AWKWARD_WITH_NANS, ANY_BITS, SMALL, SPARSE, STYLE_COUNT } style;

void draw_values(uint64_t *state, lw_type type, size_t n, void *values, bool tame)
{
    style chosen = tame || one_in(state, 3) ? ORDINARY : (style)random_below(state, STYLE_COUNT);
    if (chosen == ORDINARY) {
        fill_ordinary(type, n, values, random_bits(state));
    } else if (chosen == AWKWARD || chosen == AWKWARD_WITH_NANS) {
        fill_awkward(type, n, values, random_bits(state), chosen == AWKWARD_WITH_NANS);
    } else if (chosen == SPARSE) {
        /* One element decides `any`, `all` or an index, wherever it is. */
        uint64_t usual = bits_of(type, random_below(state, 2));
        for (size_t i = 0; i < n; i++)
            put_element(type, values, i, usual);
        for (int left = random_below(state, 4); n > 0 && left > 0; left--)
            put_element(type, values, random_bits(state) % n, bits_of(type, random_below(state, 4) - 1));
    } else {
        for (size_t i = 0; i < n; i++)
            put_element(type, values, i,
                        chosen == SMALL ? bits_of(type, random_between(state, -3, 9)) : random_bits(state));
    }
}
