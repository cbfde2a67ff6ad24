#include "transforms/cases.h"
#include "support/random.h"
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { POISON = 0xa5 };

int parts_of(const transform *t, bool is_output)
{
    return t->kind == (is_output ? LW_TRANSFORM_TO_REAL : LW_TRANSFORM_FROM_REAL) ? 1 : 2;
}

static bool is_spectrum(const transform *t, bool is_output)
{
    return t->kind != LW_TRANSFORM_COMPLEX && parts_of(t, is_output) == 2;
}

int64_t extent_of(const transform *t, bool is_output)
{
    return is_spectrum(t, is_output) ? t->shape[2] / 2 + 1 : t->shape[2];
}

size_t dense_count(const transform *t, bool is_output)
{
    return (size_t)(t->shape[0] * t->shape[1] * extent_of(t, is_output) * parts_of(t, is_output));
}

side dense_side(const transform *t, bool is_output, const void *data)
{
    int64_t parts = parts_of(t, is_output), row = extent_of(t, is_output) * parts;
    return (side){(char *)data, LW_MEMORY_HOST, {0, 1}, {t->shape[1] * row, row, parts}};
}

void *random_input(const transform *t, uint64_t seed)
{
    size_t count = dense_count(t, false);
    void *x = malloc(count * lw_size_of(t->type));
    for (size_t i = 0; i < count; i++) {
        if (t->type == LW_F32)
            ((float *)x)[i] = (float)random_between(&seed, -1, 1);
        else
            ((double *)x)[i] = random_between(&seed, -1, 1) * random_between(&seed, 0.999, 1);
    }
    return x;
}

/* ---- Running ---- */

lw_stage transform_stage(lw_type type, lw_transform_kind kind, lw_stage_operand operands[4])
{
    const transform t = {type, kind, {0}};
    lw_stage stage = {.kind = LW_STAGE_TRANSFORM, .operands = operands, .pass_count = 1, .variant = kind};
    for (int is_output = 0; is_output < 2; is_output++)
        for (int part = 0; part < parts_of(&t, is_output); part++)
            operands[stage.operand_count++] =
                (lw_stage_operand){is_output ? LW_ROLE_OUTPUT : LW_ROLE_INPUT,
                                   is_spectrum(&t, is_output) ? LW_LEVEL_ROW : LW_LEVEL_ELEMENT, type,
                                   is_spectrum(&t, is_output)};
    return stage;
}

void open_transformer(transformer *self, lw_device *device, lw_type type, lw_transform_kind kind)
{
    *self = (transformer){.device = device, .runner = device->backend->runners[LW_STAGE_TRANSFORM]};
    self->stage = transform_stage(type, kind, self->operands);
    expect(self->runner->compile(device, &self->stage, &self->kernel) == LW_OK, "%s", lw_last_error());
}

void close_transformer(transformer *self)
{
    if (self->device->backend->dispose)
        self->device->backend->dispose(self->device, &self->submission);
    self->runner->release(self->device, self->kernel);
}

void close_all(transformer *subjects, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        close_transformer(&subjects[i]);
        lw_device_close(subjects[i].device);
    }
}

lw_status try_transform(transformer *self, const transform *t, const side *x, const side *y)
{
    lw_plan_operand operands[4];
    lw_plan plan = {3, 2, {t->shape[0], t->shape[1], t->shape[2]}, 0, operands};
    for (int is_output = 0; is_output < 2; is_output++) {
        const side *s = is_output ? y : x;
        for (int part = 0; part < parts_of(t, is_output); part++) {
            lw_plan_operand *operand = &operands[plan.operand_count++];
            *operand =
                (lw_plan_operand){.data = s->data,
                                  .offset = s->offsets[part] * (int64_t)lw_size_of(t->type),
                                  .strides = {s->strides[0], s->strides[1]},
                                  .indexed_extent = is_spectrum(t, is_output) ? extent_of(t, is_output) : 0,
                                  .memory = s->memory};
            operand->strides[is_spectrum(t, is_output) ? LW_INDEXED_AXIS : 2] = s->strides[2];
        }
    }
    lw_plan_simplify(&plan, &self->stage);
    const lw_backend *backend = self->device->backend;
    expect(!backend->begin || backend->begin(self->device, &self->submission) == LW_OK, "%s",
           lw_last_error());
    lw_status status = self->runner->run(self->device, self->kernel, &plan, &self->submission);
    return backend->end ? backend->end(self->device, &self->submission, status) : status;
}

void *transform_dense(transformer *self, const transform *t, const void *x)
{
    size_t bytes = dense_count(t, true) * lw_size_of(t->type);
    void *y = memset(malloc(bytes), POISON, bytes);
    const side from = dense_side(t, false, x), to = dense_side(t, true, y);
    expect(try_transform(self, t, &from, &to) == LW_OK, "%s", lw_last_error());
    return y;
}

/* ---- Layouts ---- */

typedef struct placed {
    side side;
    guarded memory;
    size_t bytes;
} placed;

/* Interleaved either way or in planes; with the rows' axis anywhere; and sometimes stepped, padded or
 * reversed. */
static placed place(uint64_t *state, const transform *t, bool is_output)
{
    static const int orders[][3] = {{2, 1, 0}, {2, 1, 0}, {2, 1, 0}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}};
    const int *order = orders[random_below(state, COUNT(orders))];
    const int64_t shape[3] = {t->shape[0], t->shape[1], extent_of(t, is_output)};
    const bool is_complex = parts_of(t, is_output) == 2,
               is_interleaved = is_complex && random_below(state, 3);
    placed p = {.side.memory = LW_MEMORY_HOST};
    int64_t stride = (int64_t)(is_interleaved ? 2 : 1) * (random_below(state, 8) ? 1 : 2), span = 1,
            first = 0;
    for (int i = 0; i < 3; i++) {
        int64_t reach = (shape[order[i]] - 1) * stride;
        bool is_reversed = random_below(state, 10) == 0;
        p.side.strides[order[i]] = is_reversed ? -stride : stride;
        first += is_reversed ? reach : 0;
        span += reach;
        stride += reach + (random_below(state, 4) ? 0 : 2 * random_below(state, 9));
    }
    int64_t apart = !is_complex ? 0 : is_interleaved ? 1 : span;
    bool is_swapped = random_below(state, 3) == 0;
    p.side.offsets[is_swapped] = first;
    p.side.offsets[!is_swapped] = first + apart;
    p.bytes = (size_t)(span + apart) * lw_size_of(t->type);
    p.memory = guarded_alloc(p.bytes);
    p.side.data = memset(against_guard(p.memory, p.bytes, random_below(state, 2)), POISON, p.bytes);
    return p;
}

static void spread(const transform *t, bool is_output, const char *dense, const side *s, char *to)
{
    const int64_t size = (int64_t)lw_size_of(t->type), extent = extent_of(t, is_output);
    const int parts = parts_of(t, is_output);
    for (int64_t row = 0; row < t->shape[0] * t->shape[1]; row++) {
        int64_t start = row / t->shape[1] * s->strides[0] + row % t->shape[1] * s->strides[1];
        for (int64_t j = 0; j < extent; j++)
            for (int part = 0; part < parts; part++, dense += size)
                memcpy(to + (s->offsets[part] + start + j * s->strides[2]) * size, dense, (size_t)size);
    }
}

static void add_odd_values(uint64_t *state, const transform *t, void *x)
{
    const lw_type type = t->type;
    const size_t count = dense_count(t, false);
    const uint64_t odd[] = {bits_of(type, INFINITY), bits_of(type, -INFINITY), all_bits(type), 1};
    const int choice = random_below(state, 8);
    for (size_t i = 0; choice == 0 && i < count; i++)
        put_element(type, x, i, bits_of(type, random_below(state, 2) ? 0.0 : -0.0));
    for (int left = choice < 3 ? choice : 0; left > 0; left--)
        put_element(type, x, random_bits(state) % count, odd[random_below(state, COUNT(odd))]);
}

static char *expected_block(transformer *judge, const transform *t, const char *x, const placed *y)
{
    const transform row = {t->type, t->kind, {1, 1, t->shape[2]}};
    const size_t size = lw_size_of(t->type), in = dense_count(&row, false) * size,
                 out = dense_count(&row, true) * size;
    char *dense = malloc(dense_count(t, true) * size), *block = memset(malloc(y->bytes), POISON, y->bytes);
    for (size_t i = 0; i < (size_t)(t->shape[0] * t->shape[1]); i++) {
        const side from = dense_side(&row, false, x + i * in), to = dense_side(&row, true, dense + i * out);
        expect(try_transform(judge, &row, &from, &to) == LW_OK, "%s", lw_last_error());
    }
    for (size_t i = 0; i < dense_count(t, true); i++) {
        uint64_t bits = get_element(t->type, dense, i);
        bool is_nan = t->type == LW_F32 ? isnan(((float *)dense)[i]) : isnan(((double *)dense)[i]);
        expect(!is_nan || bits == (t->type == LW_F32 ? 0x7fc00000 : 0x7ff8000000000000), "a NaN is %" PRIx64,
               bits);
    }
    spread(t, true, dense, &y->side, block);
    free(dense);
    return block;
}

static void run_on_device(transformer *subject, const transform *t, const placed *blocks[2])
{
    lw_array host[2], own[2];
    side sides[2];
    for (int i = 0; i < 2; i++) {
        host[i] = lw_array_1d(LW_U8, blocks[i]->side.data, (int64_t)blocks[i]->bytes);
        assert_ok(lw_array_upload(subject->device, &host[i], &own[i]));
        sides[i] = blocks[i]->side;
        sides[i].data = own[i].data;
        sides[i].memory = own[i].memory;
    }
    assert_ok(try_transform(subject, t, &sides[0], &sides[1]));
    assert_ok(lw_array_download(subject->device, &own[1], &host[1]));
    lw_array_free(&own[0]), lw_array_free(&own[1]);
}

void check_layouts(transformer *subjects, size_t count, const transform *t, uint64_t seed)
{
    uint64_t state = seed;
    char *dense = random_input(t, seed);
    add_odd_values(&state, t, dense);
    const placed x = place(&state, t, false), y = place(&state, t, true);
    spread(t, false, dense, &x.side, x.side.data);
    char *expected = expected_block(subjects, t, dense, &y);
    for (transformer *subject = subjects; subject < subjects + count; subject++) {
        memset(y.side.data, POISON, y.bytes);
        if (subject->device->info.memory != LW_MEMORY_HOST && !subject->keeps_to_host &&
            random_below(&state, 3) == 0)
            run_on_device(subject, t, (const placed *[]){&x, &y});
        else
            expect(try_transform(subject, t, &x.side, &y.side) == LW_OK, "%s", lw_last_error());
        expect(memcmp(y.side.data, expected, y.bytes) == 0,
               "seed %" PRIu64 " on %s: kind %d of (%" PRId64 ", %" PRId64 ", %" PRId64 ") differs", seed,
               subject->device->info.name, t->kind, t->shape[0], t->shape[1], t->shape[2]);
    }
    free(dense), free(expected);
    guarded_free(x.memory), guarded_free(y.memory);
}

transform random_transform(lw_type type, lw_transform_kind kind, int64_t most, uint64_t seed)
{
    static const int factors[] = {2, 2, 2, 4, 8, 3, 3, 5, 5, 7, 11, 13, 61, 199, 211};
    uint64_t state = ~seed;
    const int family = random_below(&state, 4);
    const int64_t limit = (int64_t)exp2(random_between(&state, 0, log2((double)most)));
    int64_t length = family == 0 ? limit : 1;
    for (int tries = 0; tries < 20; tries++) {
        int factor = factors[random_below(&state, family == 1 ? 1 : family == 2 ? 10 : COUNT(factors))];
        length *= length * factor <= limit ? factor : 1;
    }
    const int room = (int)(most / length);
    const int64_t inner = 1 + random_below(&state, room < 70 || random_below(&state, 8) == 0 ? room : 70);
    return (transform){type, kind, {3 * inner <= room ? 1 + random_below(&state, 3) : 1, inner, length}};
}
