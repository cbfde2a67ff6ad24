#include "products/cases.h"
#include "products/chain_order.h"
#include "support/random.h"
#include <math.h>
#include <stdlib.h>

enum { MOST_AXES = 7, POISON = 0xa5 };

/* Near the sizes at which something changes: vectors, tiles, strips, runs and segments. */
static int64_t random_extent(uint64_t *state, int64_t most)
{
    static const int marks[] = {1,  2,   3,   4,   6,   8,    16,   32,    48,    64,
                                96, 128, 256, 320, 512, 1024, 4096, 65536, 196608};
    for (;;) {
        int64_t extent = marks[random_below(state, COUNT(marks))];
        if (random_below(state, 2))
            extent += random_below(state, 2) ? random_below(state, 5) - 2 : random_below(state, (int)extent);
        if (extent >= 1 && extent <= most)
            return extent;
    }
}

/* Mostly packed in some order of the axes, and sometimes padded, stepped, reversed or overlapping. */
static void choose_strides(uint64_t *state, lw_array *view, unsigned axes, bool may_overlap)
{
    int order[MOST_AXES] = {0};
    random_order(state, view->rank, order);
    bool is_row_major = random_below(state, 3) == 0;
    int64_t stride = random_below(state, 8) ? 1 : 2 + random_below(state, 2);
    for (int i = view->rank - 1; i >= 0; i--) {
        int axis = is_row_major ? i : order[i];
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): a rank is small */
        if (!(axes >> axis & 1))
            continue;
        view->strides[axis] = random_below(state, 12) ? stride : -stride;
        if (may_overlap && random_below(state, 10) == 0)
            continue;
        stride *= view->shape[axis] > 0 ? view->shape[axis] : 1;
        if (random_below(state, 5) == 0)
            stride += random_below(state, 20);
    }
}

static placed place(uint64_t *state, lw_type type, int rank, const int64_t *shape, unsigned axes,
                    bool is_input)
{
    placed p = {.view = lw_array_nd(type, NULL, rank, shape)};
    memset(p.view.strides, 0, sizeof p.view.strides);
    choose_strides(state, &p.view, axes, is_input);
    int64_t size = (int64_t)lw_size_of(type), span = 1;
    for (int axis = 0; axis < rank; axis++) {
        int64_t reach = (shape[axis] > 0 ? shape[axis] - 1 : 0) * p.view.strides[axis];
        span += llabs(reach);
        p.view.offset += reach < 0 ? -reach * size : 0;
    }
    p.bytes = lw_array_count(&p.view) > 0 ? (size_t)(span * size) : 0;
    p.memory = guarded_alloc(p.bytes);
    p.view.data = against_guard(p.memory, p.bytes, random_below(state, 4) > 0);
    return p;
}

/* Ordinary values, whose sum tells any two orders apart; or tiny ones, whose products underflow. */
static void fill(uint64_t *state, const placed *p, bool is_tiny)
{
    lw_type type = p->view.type;
    size_t count = p->bytes / lw_size_of(type);
    fill_ordinary(type, count, p->view.data, random_bits(state));
    for (size_t i = 0; type == LW_BOOL && i < count; i++)
        ((uint8_t *)p->view.data)[i] &= 6;
    if (!lw_is_float(type) || count == 0)
        return;
    double scale = ldexp(1, format_of(type).min_exponent / 2 - format_of(type).precision / 2);
    for (size_t i = 0; is_tiny && i < count; i++)
        put_element(type, p->view.data, i,
                    bits_of(type, value_of(type, get_element(type, p->view.data, i)) * scale));
    const uint64_t odd[] = {bits_of(type, INFINITY), bits_of(type, -0.0), all_bits(type), 1};
    for (int left = random_below(state, 4) ? 0 : 3; left > 0; left--)
        put_element(type, p->view.data, random_bits(state) % count, odd[random_below(state, COUNT(odd))]);
}

static product_case random_case(uint64_t seed, const case_limits *limits)
{
    uint64_t state = seed;
    product_case c = {.seed = seed, .kept_rank = random_below(&state, 2) ? 2 : random_below(&state, 5)};
    int reduced = random_below(&state, 4) ? 1 : random_below(&state, 4), rank = c.kept_rank + reduced;
    c.first_own = c.kept_rank == 2 ? 1 : random_below(&state, c.kept_rank + 1);
    c.has_steps = random_below(&state, 3) == 0;

    unsigned varies[2] = {(1U << rank) - 1, (1U << rank) - 1};
    for (int axis = 0; axis < c.kept_rank; axis++)
        if (reduced != 1 || random_below(&state, 4))
            varies[axis < c.first_own] &= ~(1U << axis);

    int order[MOST_AXES];
    int64_t shape[MOST_AXES], work = 1, counts[3] = {1, 1, 1};
    const unsigned arrays[3] = {varies[0], varies[1], (1U << c.kept_rank) - 1};
    random_order(&state, rank, order);
    for (int i = 0; i < rank; i++) {
        int64_t most = limits->work / work;
        for (int k = 0; k < 3; k++)
            if (arrays[k] >> order[i] & 1 && most > limits->work / 8 / counts[k])
                most = limits->work / 8 / counts[k];
        work *= shape[order[i]] = random_extent(&state, most);
        for (int k = 0; k < 3; k++)
            counts[k] *= arrays[k] >> order[i] & 1 ? shape[order[i]] : 1;
    }
    if (reduced > 0 && random_below(&state, 40) == 0)
        shape[c.kept_rank + random_below(&state, reduced)] = 0;

    const lw_type *types = limits->types[random_below(&state, (int)limits->type_count)];
    lw_type result = sum_type_of(lw_promote(types[0], types[1]));
    bool is_tiny = random_below(&state, 10) == 0;
    c.a = place(&state, types[0], rank, shape, varies[0], true);
    c.b = place(&state, types[1], rank, shape, varies[1], true);
    c.bias = place(&state, result, c.kept_rank, shape, (unsigned)random_bits(&state), true);
    c.out = place(&state, result, c.kept_rank, shape, ~0U, false);
    c.twin = place(&state, result, c.kept_rank, shape, ~0U, false);
    fill(&state, &c.a, is_tiny);
    fill(&state, &c.b, is_tiny);
    fill(&state, &c.bias, is_tiny);
    return c;
}

static void free_case(product_case *c)
{
    const guarded all[] = {c->a.memory, c->b.memory, c->bias.memory, c->out.memory, c->twin.memory};
    for (size_t i = 0; i < COUNT(all); i++)
        guarded_free(all[i]);
}

/* In elements, of position `index` among the axes from `first` to `end`. */
static int64_t offset_of(const lw_array *view, int first, int end, int64_t index)
{
    int64_t offset = 0;
    for (int axis = end - 1; axis >= first; axis--) {
        offset += index % view->shape[axis] * view->strides[axis];
        index /= view->shape[axis];
    }
    return offset;
}

static size_t row_start(const product_case *c, const placed *p, int64_t row)
{
    return (size_t)(p->view.offset / (int64_t)lw_size_of(p->view.type) +
                    offset_of(&p->view, 0, c->kept_rank, row));
}

typedef struct widened_factor {
    uint64_t *values, *row;
    int64_t *offsets; /* of each term */
} widened_factor;

static widened_factor widen(const product_case *c, const placed *p, lw_type sum, size_t terms)
{
    size_t count = p->bytes / lw_size_of(p->view.type);
    widened_factor f = {malloc(8 * count + 1), malloc(8 * terms + 1), malloc(8 * terms + 1)};
    for (size_t i = 0; i < count; i++)
        f.values[i] = widened(p->view.type, get_element(p->view.type, p->view.data, i), sum);
    for (size_t k = 0; k < terms; k++)
        f.offsets[k] = offset_of(&p->view, c->kept_rank, p->view.rank, (int64_t)k);
    return f;
}

static uint64_t add(lw_type type, uint64_t a, uint64_t b)
{
    return lw_is_float(type) ? bits_of(type, value_of(type, a) + value_of(type, b)) : a + b;
}

/* The whole memory of each output, as it should be afterwards. */
static void work_out(const product_case *c, char *out, char *twin)
{
    const lw_type result = c->out.view.type, sum = sum_type_of(result);
    const int64_t rows = lw_array_count(&c->out.view);
    const size_t terms = (size_t)(lw_array_count(&c->a.view) / rows);
    const placed *factors[2] = {&c->a, &c->b};
    widened_factor f[2] = {widen(c, &c->a, sum, terms), widen(c, &c->b, sum, terms)};
    for (int64_t row = 0; row < rows; row++) {
        for (int i = 0; i < 2 && terms > 0; i++) {
            const uint64_t *first = f[i].values + row_start(c, factors[i], row);
            for (size_t k = 0; k < terms; k++)
                f[i].row[k] = first[f[i].offsets[k]];
        }
        uint64_t bits = chain_sum(sum, terms, f[0].row, f[1].row);
        if (result != sum)
            bits = bits_of(result, value_of(sum, bits));
        if (c->has_steps) {
            put_element(result, twin, row_start(c, &c->twin, row), bits);
            bits = add(result, bits, get_element(result, c->bias.view.data, row_start(c, &c->bias, row)));
        }
        put_element(result, out, row_start(c, &c->out, row), bits);
    }
    for (int i = 0; i < 2; i++) {
        free(f[i].values);
        free(f[i].row);
        free(f[i].offsets);
    }
}

static void compare(const product_case *c, lw_device *device, const placed *p, const char *expected)
{
    lw_type type = p->view.type;
    if (memcmp(p->view.data, expected, p->bytes) == 0)
        return;
    lw_device_info info = {.size = sizeof info};
    assert_ok(lw_device_describe(device, &info));
    size_t i = 0;
    while (get_element(type, p->view.data, i) == get_element(type, expected, i))
        i++;
    ck_abort_msg("case %llu on %s with %d threads: element %zu is %s, not %s", (unsigned long long)c->seed,
                 info.selector, info.threads, i, element_text(type, get_element(type, p->view.data, i)).chars,
                 element_text(type, get_element(type, expected, i)).chars);
}

static void check_case(product_case *c, lw_device *const *devices, size_t count)
{
    char *out = malloc(c->out.bytes + 1), *twin = malloc(c->twin.bytes + 1);
    work_out(c, memset(out, POISON, c->out.bytes), memset(twin, POISON, c->twin.bytes));
    for (size_t i = 0; i < count; i++) {
        memset(c->out.view.data, POISON, c->out.bytes);
        memset(c->twin.view.data, POISON, c->twin.bytes);
        run_case(devices[i], c);
        compare(c, devices[i], &c->out, out);
        compare(c, devices[i], &c->twin, twin);
    }
    free(out);
    free(twin);
}

void check_cases(lw_device **devices, size_t count, uint64_t first, uint64_t cases, const case_limits *limits)
{
    for (uint64_t seed = first; seed < first + cases * (full_mode() ? 20 : 1); seed++) {
        product_case c = random_case(seed, limits);
        check_case(&c, devices, count);
        free_case(&c);
    }
    for (size_t i = 0; i < count; i++)
        lw_device_close(devices[i]);
}
