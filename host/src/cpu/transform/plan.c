#include "cpu/transform/plan.h"
#include "base/float_modes.h"
#include "cpu/transform/rows.h"

enum {
    LONGEST_ACROSS = 4096, /* longer bundles leave the second-level cache */
    SHORT_BUNDLE = 64,     /* a shorter one is no faster */
    MOST_IMBALANCE = 256   /* of a split's sides; above the largest radix, so some split is within it */
};

static int64_t in_vectors(const lw_transform_unit *unit, int64_t count)
{
    return lw_divide_up(count, unit->lanes) * unit->lanes;
}

static size_t complex_bytes(const lw_transform_unit *unit, int64_t count)
{
    return (size_t)(2 * unit->size * count + LW_CACHE_LINE - 1) & -LW_CACHE_LINE;
}

/* ---- Splitting a row ---- */

/* Both sides are at least a vector long in a period of LW_LARGEST_RADIX squares, and then are within this. */
static int64_t largest_area(const lw_transform_unit *unit, int64_t period)
{
    return 2 * period + 4 * unit->lanes * unit->lanes;
}

/* The passes of the head, or 0. Few idle lanes count most, and then short bundles. Of equals, a
 * longer head is better if it fills its lanes: its twiddles are shared between them. */
static int choose_split(const lw_transform_unit *unit, const lw_transform_method *method)
{
    int best = 0;
    int64_t least_cost = INT64_MAX, lines = 1;
    for (int count = 1; count < method->radix_count; count++) {
        lines *= method->radices[count - 1];
        int64_t columns = method->period / lines, longer = lw_most(lines, columns);
        int64_t area = in_vectors(unit, lines) * in_vectors(unit, columns),
                cost = area + lw_most(longer, SHORT_BUNDLE);
        const bool is_better = cost < least_cost || (cost == least_cost && columns % unit->lanes == 0);
        if (area <= largest_area(unit, method->period) &&
            longer <= MOST_IMBALANCE * lw_least(lines, columns) && is_better)
            best = count, least_cost = cost;
    }
    return best;
}

/* ---- Working memory ---- */

static lw_transform_needs add_up(lw_transform_needs needs)
{
    needs.total = needs.room + needs.matrix + needs.convolution + 2 * needs.sequence;
    return needs;
}

static size_t room_bytes(const lw_transform_unit *unit, int64_t bundle_length)
{
    return complex_bytes(unit, (2 * in_vectors(unit, bundle_length) + LW_LARGEST_RADIX) * unit->lanes);
}

/* The counts are those of a bundle, a convolution and a real row's sequences, and the last two may be 0. */
static lw_transform_needs needs_across(const lw_transform_unit *unit, int64_t bundle, int64_t period,
                                       int64_t points)
{
    return add_up((lw_transform_needs){.room = room_bytes(unit, bundle),
                                       .convolution = complex_bytes(unit, period * unit->lanes),
                                       .sequence = complex_bytes(unit, points * unit->lanes)});
}

static lw_transform_needs needs_along(const lw_transform_unit *unit, int64_t bundle, size_t matrix,
                                      int64_t period, int64_t points)
{
    return add_up((lw_transform_needs){.room = room_bytes(unit, bundle),
                                       .matrix = (matrix + LW_CACHE_LINE - 1) & -LW_CACHE_LINE,
                                       .convolution = period ? 2 * lw_part_bytes(unit, period) : 0,
                                       .sequence = points ? 2 * lw_part_bytes(unit, points) : 0});
}

/* ---- Tables. Each is only measured if the arena has no memory. ---- */

typedef struct builder {
    lw_transform_plan *plan;
    lw_arena arena;
    lw_bundle_pass *next_pass;
} builder;

static const void *make_roots(builder *b, int64_t prime)
{
    const lw_transform_unit *unit = &b->plan->unit;
    char *table = lw_arena_take(&b->arena, complex_bytes(unit, prime));
    for (int64_t j = 0; table && j < prime; j++)
        lw_put_phasor(table, (size_t)unit->size, 2 * j, 2 * j + 1, lw_root_of_unity(j, prime));
    return table;
}

/* `lines` is the length of the transforms that the bundle starts from, and lane 0 has element `first` of
 * those. */
static void fill_twiddles(const lw_transform_unit *unit, const lw_bundle_pass *pass, char *table,
                          int64_t lines, int64_t first, int64_t lanes)
{
    const int64_t radix = (int64_t)pass->radix, span = (int64_t)pass->span;
    for (int64_t k = 0, at = 0; k < span; k++)
        for (int64_t leg = 1; leg < radix; leg++, at += 2 * lanes)
            for (int64_t lane = 0; lane < lanes; lane++) {
                int64_t element = lw_least(first + lane, lines - 1) + k * lines;
                lw_put_phasor(table, (size_t)unit->size, at + lane, at + lanes + lane,
                              lw_root_of_unity(leg * element, lines * span * radix));
            }
}

/* For the passes from `first` to `end`. Those of a tail have twiddles for each lane of each bundle. */
static lw_bundle_plan make_bundle(builder *b, int first, int end)
{
    const lw_transform_method *method = &b->plan->method;
    const lw_transform_unit *unit = &b->plan->unit;
    const int64_t length = lw_radix_product(method, first, end), lines = lw_radix_product(method, 0, first);
    const int64_t lanes = first ? unit->lanes : 1, position = 2 * lanes * unit->size;
    const int64_t bundles = lw_divide_up(lines, lanes),
                  blocks = first < end ? length / method->radices[first] : 0;
    uint32_t *places = lw_arena_take(&b->arena, (size_t)blocks * sizeof *places);
    for (int64_t i = 0; places && i < blocks; i++)
        places[i] = (uint32_t)lw_reversed_digits(method, first, end, i);
    char *twiddles = lw_arena_take(&b->arena, (size_t)(bundles * length * position));
    const lw_bundle_plan bundle = {(size_t)length, b->next_pass, end - first, places};
    for (int64_t i = first, span = 1; i < end; span *= method->radices[i++]) {
        const int64_t radix = method->radices[i];
        char *own = twiddles ? twiddles + (span - 1) * position : NULL;
        lw_bundle_pass *pass = b->next_pass++;
        *pass = (lw_bundle_pass){(size_t)radix, (size_t)span, (size_t)(length / span / radix), own,
                                 radix > LW_LARGEST_BUTTERFLY ? make_roots(b, radix) : NULL};
        for (int64_t s = 0; own && s < bundles; s++)
            fill_twiddles(unit, pass, own + s * length * position, lines, s * lanes, lanes);
    }
    return bundle;
}

static lw_factors make_factors(builder *b, int64_t count,
                               lw_phasor factor(const lw_transform_method *, int64_t))
{
    const lw_transform_unit *unit = &b->plan->unit;
    const size_t part = lw_part_bytes(unit, count);
    char *table = lw_arena_take(&b->arena, 2 * part);
    for (int64_t j = 0, room = (int64_t)part / unit->size; table && j < room; j++)
        lw_put_phasor(table, (size_t)unit->size, j, room + j,
                      j < count ? factor(&b->plan->method, j) : (lw_phasor){0, 0});
    return (lw_factors){table, table ? table + part : NULL};
}

static void make_split(builder *b, int head_passes, int64_t convolved, int64_t real_points)
{
    lw_transform_plan *plan = b->plan;
    const lw_transform_unit *unit = &plan->unit;
    lw_row_split *split = &plan->split;
    split->head = make_bundle(b, 0, head_passes);
    split->tail = make_bundle(b, head_passes, plan->method.radix_count);
    const int64_t lines = (int64_t)split->head.length, columns = (int64_t)split->tail.length;
    const int64_t position = 2 * unit->lanes * unit->size;
    split->twiddle_pitch = (size_t)(columns * position);
    /* One more position keeps the bundles out of each other's cache sets. */
    split->bundle_pitch = (size_t)((in_vectors(unit, columns) + 1) * position);
    plan->head_bundles = (size_t)lw_divide_up(columns, unit->lanes);
    plan->tail_bundles = (size_t)lw_divide_up(lines, unit->lanes);
    plan->fills_lanes = lines % unit->lanes == 0 && 3 * in_vectors(unit, columns) <= 4 * columns;
    plan->needs[1] = needs_along(unit, lw_most(lines, columns), plan->tail_bundles * split->bundle_pitch,
                                 convolved, real_points);
}

static size_t lay_out(lw_transform_plan *plan, const lw_transform_unit *unit, int64_t length, bool is_real,
                      void *memory)
{
    *plan = (lw_transform_plan){
        .unit = *unit, .method = lw_transform_method_of(length, is_real), .is_real = is_real};
    const lw_transform_method *method = &plan->method;
    const int64_t convolved = lw_convolves(method) ? method->period : 0,
                  real_points = is_real ? method->points : 0;
    const int head_passes = choose_split(unit, method);
    builder b = {plan, {memory, 0, SIZE_MAX}, plan->passes};
    (void)lw_arena_take(&b.arena, sizeof *plan);
    plan->goes_along = head_passes > 0;
    plan->goes_across = !plan->goes_along || (method->period <= LONGEST_ACROSS && unit->lanes > 1);
    if (plan->goes_across) {
        plan->whole = make_bundle(&b, 0, method->radix_count);
        plan->needs[0] = needs_across(unit, method->period, convolved, real_points);
    }
    if (plan->goes_along)
        make_split(&b, head_passes, convolved, real_points);
    if (method->is_halved)
        plan->untangling = make_factors(&b, method->points, lw_untangling_factor);
    if (convolved) {
        plan->chirp = make_factors(&b, method->points, lw_chirp);
        plan->filter = make_factors(&b, method->period, lw_chirp_filter);
    }
    return b.arena.used;
}

static size_t larger_total(lw_transform_needs a, lw_transform_needs b)
{
    return a.total > b.total ? a.total : b.total;
}

lw_transform_sizes lw_transform_sizes_of(const lw_transform_unit *unit, int64_t length, bool is_real)
{
    lw_transform_plan plan;
    size_t bytes = lay_out(&plan, unit, length, is_real, NULL);
    return (lw_transform_sizes){bytes, larger_total(plan.needs[0], plan.needs[1])};
}

lw_transform_sizes lw_transform_size_limits(const lw_transform_unit *unit, int64_t length, bool is_real)
{
    const int64_t period = lw_longest_period(length), area = largest_area(unit, period);
    const int64_t whole =
        lw_least(period, lw_most(LONGEST_ACROSS, LW_LARGEST_RADIX * unit->lanes * unit->lanes));
    const int64_t convolved = period > length ? period : 0, real_points = is_real ? length : 0;
    int64_t side = 1;
    while (side < period && side * side < MOST_IMBALANCE * period)
        side *= 2;
    /* Three bundles have places, twiddles and roots. A place is no larger than a complex number. */
    const size_t bundles = 2 * complex_bytes(unit, whole) + 3 * complex_bytes(unit, side) +
                           complex_bytes(unit, area) +
                           (size_t)2 * LW_MOST_RADICES * complex_bytes(unit, LW_LARGEST_RADIX);
    const size_t factors = 4 * lw_part_bytes(unit, length) + 2 * lw_part_bytes(unit, convolved);
    return (lw_transform_sizes){
        (sizeof(lw_transform_plan) | (LW_CACHE_LINE - 1)) + 1 + bundles + factors,
        larger_total(needs_across(unit, whole, lw_least(convolved, whole), lw_least(real_points, whole)),
                     needs_along(unit, side, complex_bytes(unit, area + in_vectors(unit, side)), convolved,
                                 real_points))};
}

lw_transform_plan *lw_make_transform_plan(const lw_transform_unit *unit, int64_t length, bool is_real,
                                          void *memory, void *work)
{
    lw_transform_plan *plan = memory;
    lw_float_modes modes = lw_float_modes_enter();
    (void)lay_out(plan, unit, length, is_real, memory);
    if (lw_convolves(&plan->method)) {
        const lw_transform_job job = lw_transform_job_of(plan, plan->goes_along, work);
        const lw_complex_view filter = {(char *)plan->filter.re, (char *)plan->filter.im, unit->size, 0};
        lw_run_passes(&job, &filter, &filter);
    }
    lw_float_modes_leave(modes);
    return plan;
}
