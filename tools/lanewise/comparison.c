#include "comparison.h"
#include "print.h"
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MARGIN = 32, POISON = 0xa5, SHOWN_PER_RESULT = 2, MAX_ARRAYS = BATCH_INPUTS + MAX_BATCH_RESULTS };

/* An operand within a margin, on the host for the reference and on the device. Both are one-dimensional,
 * and hold a complex number as two elements. */
typedef struct operand {
    lw_array host, resident;
} operand;

typedef struct trial {
    comparison *c;
    int offset;
    size_t input_count, count;
    operand operands[MAX_ARRAYS];
    lw_binding views[MAX_ARRAYS]; /* the inputs, then the results */
} trial;

static int part_count(lw_type type) { return part_type(type) == type ? 1 : 2; }

static exit_status add_operand(trial *t, const char *name, lw_array view)
{
    int64_t length = t->offset + lw_array_count(&view) * part_count(view.type) + MARGIN;
    lw_array *host = &t->operands[t->count].host;
    /* A copy of bools would turn the poison into 1. */
    lw_type type = view.type == LW_BOOL ? LW_U8 : part_type(view.type);
    TRY(report(lw_array_alloc(t->c->reference, type, 1, &length, host)));
    memset(host->data, POISON, (size_t)length * lw_type_size(type));
    view.data = host->data;
    view.offset = t->offset * (int64_t)lw_type_size(type);
    t->views[t->count++] = (lw_binding){name, view};
    return SUCCESS;
}

static exit_status add_operands(trial *t, sample which, int64_t rows, int64_t columns)
{
    const batch *b = t->c->batch;
    for (const char *name; (name = lw_program_input_at(t->c->program, t->count)); t->input_count++) {
        int input = (int)(strchr(BATCH_INPUT_LETTERS, *name) - BATCH_INPUT_LETTERS);
        TRY(add_operand(t, name, lw_array_2d(batch_input_type(b, *name), NULL, rows, columns)));
        fill_sample(&t->views[t->count - 1].array, which, input);
    }
    lw_binding *results = t->views + t->input_count;
    for (int i = 0; i < b->result_count; i++)
        results[i].name = b->results[i].name;
    TRY(report(
        lw_program_results(t->c->program, t->views, t->input_count, results, (size_t)b->result_count)));
    for (int i = 0; i < b->result_count; i++)
        TRY(add_operand(t, results[i].name, results[i].array));
    return SUCCESS;
}

static exit_status run(const trial *t, lw_program *program, const lw_binding *views)
{
    return report(lw_program_run(program, views, t->input_count, views + t->input_count,
                                 t->count - t->input_count, NULL));
}

static exit_status run_on_device(trial *t)
{
    lw_binding views[MAX_ARRAYS];
    for (size_t i = 0; i < t->count; i++) {
        lw_array *resident = &t->operands[i].resident;
        TRY(report(lw_array_upload(t->c->device, &t->operands[i].host, resident)));
        views[i] = t->views[i];
        views[i].array.data = resident->data;
        views[i].array.memory = resident->memory;
    }
    return run(t, t->c->program, views);
}

static const void *element_of(const lw_array *array, int64_t index)
{
    return (const char *)array->data + index * (int64_t)lw_type_size(array->type);
}

/* Flushing changes a result through a subnormal value, or through the last bits of a tiny one. */
static bool is_near_subnormal(const lw_array *array, int64_t index)
{
    double size = array->type >= LW_F16 ? fabs(float_element(array->type, element_of(array, index))) : 0;
    return size > 0 && size < 0x1p-100;
}

static const lw_array *input_named(const trial *t, char letter)
{
    size_t i = 0;
    while (t->views[i].name[0] != letter)
        i++;
    return &t->operands[i].host;
}

/* Where a result's element would be, were the result real. */
static int64_t real_index(const trial *t, const batch_result *result, int64_t index)
{
    const lw_array *view = &t->views[t->input_count + (size_t)(result - t->c->batch->results)].array;
    return t->offset + (index - t->offset) / part_count(view->type);
}

static bool reads_near_subnormal(const trial *t, const batch_result *result, int64_t index)
{
    int64_t length = t->c->batch->reduces ? t->views[0].array.shape[1] : 1,
            first = t->offset + (real_index(t, result, index) - t->offset) * length;
    if (t->c->batch->mixes) {
        first = t->offset;
        length = lw_array_count(&t->views[0].array);
    }
    for (const char *letter = result->inputs; *letter; letter++)
        for (int64_t i = first; i < first + length; i++)
            if (is_near_subnormal(input_named(t, *letter), i))
                return true;
    return false;
}

static void show_element(FILE *stream, const lw_array *array, int64_t index)
{
    size_t size = lw_type_size(array->type);
    (void)fprintf(stream, "%s [0x%0*" PRIx64 "]", format_element(array->type, element_of(array, index)).text,
                  2 * (int)size, element_bits(size, element_of(array, index)));
}

static void show_mismatch(const trial *t, const batch_result *result, const lw_array *expected,
                          const lw_array *got, int64_t index, bool outside)
{
    FILE *stream = t->c->report;
    lw_device_info reference = {.size = sizeof reference}, device = {.size = sizeof device};
    lw_device_describe(t->c->reference, &reference);
    lw_device_describe(t->c->device, &device);
    (void)fprintf(stream, "MISMATCH in %s %s", lw_type_name(t->c->batch->type), result->label);
    if (outside)
        (void)fprintf(stream, ", outside the output at %" PRId64, index - t->offset);
    else if (t->c->batch->mixes)
        (void)fprintf(stream, " at element %" PRId64 ", for %s of %" PRId64 " by %" PRId64,
                      real_index(t, result, index) - t->offset,
                      t->c->batch->multiplies ? "factors" : "inputs", t->views[0].array.shape[0],
                      t->views[0].array.shape[1]);
    else if (t->c->batch->reduces)
        (void)fprintf(stream, " of row %" PRId64 ", with %" PRId64 " elements", index - t->offset,
                      t->views[0].array.shape[1]);
    for (const char *letter = result->inputs; *letter && !outside && !t->c->batch->reduces; letter++) {
        (void)fputs(letter == result->inputs ? " of " : ", ", stream);
        show_element(stream, input_named(t, *letter), real_index(t, result, index));
    }
    (void)fprintf(stream, ":\n    %s gives ", reference.selector);
    show_element(stream, expected, index);
    (void)fprintf(stream, "\n    %s gives ", device.selector);
    show_element(stream, got, index);
    (void)fprintf(stream, " (%s)\n", device.driver);
}

/* FNV-1a on elements, with the high bits folded down, since a product carries only upwards. */
static uint64_t hash_of(const lw_array *array)
{
    uint64_t hash = 0xcbf29ce484222325U;
    size_t size = lw_type_size(array->type);
    for (int64_t i = 0; i < array->shape[0]; i++) {
        hash = (hash ^ element_bits(size, (const char *)array->data + (size_t)i * size)) * 0x100000001b3U;
        hash ^= hash >> 32;
    }
    return hash;
}

static void count_mismatches(const trial *t, size_t output, const lw_array *got)
{
    comparison *c = t->c;
    const batch_result *result = &c->batch->results[output];
    const lw_array *expected = &t->operands[t->input_count + output].host;
    int64_t length = got->shape[0];
    size_t size = lw_type_size(got->type);
    c->tally->compared += (uint64_t)(length - t->offset - MARGIN);
    bool matches = memcmp(expected->data, got->data, (size_t)length * size) == 0;
    uint64_t hash = hash_of(got);
    c->tally->digest += hash;
    c->tally->reference_digest += matches ? hash : hash_of(expected);
    if (matches)
        return;
    for (int64_t i = 0; i < length; i++) {
        if (memcmp(element_of(expected, i), element_of(got, i), size) == 0)
            continue;
        bool outside = i < t->offset || i >= length - MARGIN;
        bool is_free = outside || !(is_near_subnormal(expected, i) || is_near_subnormal(got, i) ||
                                    reads_near_subnormal(t, result, i));
        c->tally->mismatches++;
        c->tally->free_of_subnormals += is_free;
        if (c->shown[output][is_free] < SHOWN_PER_RESULT) {
            c->shown[output][is_free]++;
            show_mismatch(t, result, expected, got, i, outside);
        }
    }
}

static exit_status compare_output(const trial *t, size_t output)
{
    const lw_array *resident = &t->operands[t->input_count + output].resident;
    lw_array got;
    TRY(report(lw_array_alloc(t->c->reference, resident->type, 1, resident->shape, &got)));
    exit_status status = report(lw_array_download(t->c->device, resident, &got));
    if (status == SUCCESS)
        count_mismatches(t, output, &got);
    lw_array_free(&got);
    return status;
}

static exit_status run_trial(trial *t, sample which, int64_t rows, int64_t columns)
{
    comparison *c = t->c;
    if (!c->program) {
        TRY(report(lw_program_compile(c->reference, c->batch->text, &c->expected_program)));
        TRY(report(lw_program_compile(c->device, c->batch->text, &c->program)));
    }
    TRY(add_operands(t, which, rows, columns));
    TRY(run_on_device(t));
    TRY(run(t, c->expected_program, t->views));
    for (size_t output = 0; output < t->count - t->input_count; output++)
        TRY(compare_output(t, output));
    return SUCCESS;
}

exit_status compare_on(comparison *c, sample which, int64_t rows, int64_t columns, int offset)
{
    trial t = {.c = c, .offset = offset};
    exit_status status = run_trial(&t, which, rows, columns);
    for (size_t i = 0; i < t.count; i++) {
        lw_array_free(&t.operands[i].host);
        lw_array_free(&t.operands[i].resident);
    }
    return status;
}

void comparison_free(comparison *c)
{
    lw_program_release(c->expected_program);
    lw_program_release(c->program);
}
