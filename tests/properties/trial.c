#include "properties/trial.h"
#include "array/view.h"
#include "properties/naive.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t size_of(const lw_array *array) { return (int64_t)lw_size_of(array->type); }

static lw_span span_of(const lw_array *array)
{
    lw_span span = {array->offset, array->offset + size_of(array)};
    for (int axis = 0; axis < array->rank; axis++) {
        int64_t reach = array->shape[axis] ? (array->shape[axis] - 1) * array->strides[axis] : 0;
        *(reach < 0 ? &span.first : &span.end) += reach * size_of(array);
    }
    return span;
}

static void draw_strides(uint64_t *state, lw_array *array, bool is_input)
{
    bool is_plain = one_in(state, 3), permutes = !is_plain && one_in(state, 2);
    int order[LW_MAX_RANK];
    random_order(state, array->rank, order);
    int64_t stride = is_plain || !one_in(state, 3) ? 1 : 2 + random_below(state, 2);
    for (int i = array->rank - 1; i >= 0; i--) {
        int axis = permutes ? order[i] : i;
        array->strides[axis] = !is_plain && one_in(state, 4) ? -stride : stride;
        if (!is_plain && is_input && one_in(state, 8))
            array->strides[axis] = random_below(state, 2); /* repeats elements, or slides a window */
        else if (array->shape[axis] > 1)
            stride =
                stride * array->shape[axis] + (!is_plain && one_in(state, 4) ? random_below(state, 4) : 0);
    }
}

/* Puts the array's lowest byte at `first`, or just after. */
static void move_to(lw_array *array, int64_t first)
{
    array->offset += ((first + size_of(array) - 1) & -size_of(array)) - span_of(array).first;
}

/* In place, or shifted along it by a few elements: between them, if the output has gaps. */
static void follow(uint64_t *state, lw_array *input, const lw_array *output)
{
    lw_array own = *input;
    for (int back = 1; back <= input->rank && back <= output->rank; back++)
        input->strides[input->rank - back] = output->strides[output->rank - back];
    int64_t unit = output->rank && one_in(state, 3) ? output->strides[random_below(state, output->rank)] : 1;
    int64_t shift = one_in(state, 2) ? 0 : (random_below(state, 5) - 2) * unit;
    input->offset = (output->offset & -size_of(input)) + shift * size_of(input);
    /* A reduced axis may have met the stride of a long one. */
    if (span_of(input).end - span_of(input).first > (int64_t)1 << 28)
        *input = own;
}

/* Makes the two the even and the odd elements of one array. */
static void interleave(lw_array *even, lw_array *odd)
{
    int64_t first = span_of(even).first;
    for (int axis = 0; axis < even->rank; axis++)
        odd->strides[axis] = even->strides[axis] *= 2;
    move_to(even, first);
    odd->offset = even->offset + size_of(even);
}

static const lw_array *draw_output(const trial *t, uint64_t *state, const lw_array *alike)
{
    const lw_array *output = NULL;
    for (int tries = 0; tries < 4 && !(output && lw_same_shape(output, alike)); tries++)
        output = &t->arrays[t->input_count + random_below(state, t->output_count)];
    return output;
}

static void lay_out(trial *t, uint64_t *state)
{
    int count = t->input_count + t->output_count;
    bool overlaps = one_in(state, 2), may_interleave = false;
    lw_span all = {0, 0};
    for (int i = count - 1; i >= 0; i--) {
        lw_array *array = &t->arrays[i];
        draw_strides(state, array, i < t->input_count);
        move_to(array, all.end + (i < count - 1 && one_in(state, 2) ? random_below(state, 70) : 0));
        may_interleave = may_interleave && lw_same_shape(array, array + 1) &&
                         size_of(array) == size_of(array + 1) && one_in(state, 6);
        if (may_interleave) {
            interleave(array + 1, array);
        } else if (i < t->input_count && overlaps && !one_in(state, 3)) {
            const lw_array *output = draw_output(t, state, array);
            lw_span target = span_of(output), own = span_of(array);
            if (one_in(state, 4))
                move_to(array,
                        target.end - 1 -
                            random_below(state, (int)(target.end - target.first + own.end - own.first)));
            else
                follow(state, array, output);
        }
        may_interleave = !may_interleave && i >= t->input_count;
        lw_span span = span_of(array);
        all = (lw_span){span.first < all.first ? span.first : all.first,
                        span.end > all.end ? span.end : all.end};
    }
    all.first &= -8;
    for (int i = 0; i < count; i++)
        t->arrays[i].offset -= all.first;
    t->bytes = (size_t)((all.end - all.first + 7) & -8);
}

static void transfer(lw_array view, char *block, const lw_array *dense, bool to_block)
{
    view.data = block;
    int64_t at[LW_MAX_RANK] = {0}, count = lw_array_count(dense);
    for (int64_t n = 0; n < count; n++, next_position(view.rank, view.shape, at)) {
        void *there = element_of(&view, view.rank, at), *here = (char *)dense->data + n * size_of(dense);
        memcpy(to_block ? there : here, to_block ? here : there, (size_t)size_of(dense));
    }
}

static void predict(trial *t, uint64_t *state)
{
    t->before = malloc(2 * t->bytes + 1);
    expect(t->before, "out of memory");
    t->after = t->before + t->bytes;
    memset(t->before, 0x3c, t->bytes);
    lw_array dense[MOST_OPERANDS] = {0};
    int count = t->input_count + t->output_count;
    for (int i = 0; i < count; i++) {
        dense[i] = new_dense(t->arrays[i].type, t->arrays[i].rank, t->arrays[i].shape);
        if (i < t->input_count) {
            draw_values(state, dense[i].type, (size_t)lw_array_count(&dense[i]), dense[i].data, t->is_tame);
            transfer(t->arrays[i], t->before, &dense[i], true);
        }
    }
    for (int i = 0; i < count && i < t->input_count; i++)
        transfer(t->arrays[i], t->before, &dense[i], false); /* inputs may have overwritten one another */
    t->status = t->predict(t, dense, dense + t->input_count);
    memcpy(t->after, t->before, t->bytes);
    for (int i = 0; i < count; i++) {
        if (i >= t->input_count && t->status == LW_OK)
            transfer(t->arrays[i], t->after, &dense[i], true);
        lw_array_free(&dense[i]);
    }
}

static void fail_trial(const trial *t, lw_device *device, const char *where, const char *problem)
{
    lw_device_info info = {.size = sizeof info};
    assert_ok(lw_device_describe(device, &info));
    printf("%s\n", t->title);
    for (int i = 0; i < t->input_count + t->output_count; i++) {
        const lw_array *a = &t->arrays[i];
        printf("  %s %s, shape %s, strides %s, offset %" PRId64 "\n", i < t->input_count ? "input" : "output",
               lw_type_name(a->type), lw_shape_text(a->rank, a->shape).text,
               lw_shape_text(a->rank, a->strides).text, a->offset);
    }
    (void)fflush(stdout);
    ck_abort_msg("LANEWISE_TEST_SEED=%" PRIu64 " on %s (%d threads), %s: %s", t->seed, info.selector,
                 (int)info.threads, where, problem);
}

static void compare(const trial *t, lw_device *device, const char *where, const char *got, const char *wanted)
{
    if (memcmp(got, wanted, t->bytes) == 0)
        return;
    size_t word = 0;
    while (get_element(LW_U64, got, word) == get_element(LW_U64, wanted, word))
        word++;
    char problem[160];
    (void)snprintf(problem, sizeof problem,
                   "the 8 bytes at %zu went from %016" PRIx64 " to %016" PRIx64 ", not %016" PRIx64, 8 * word,
                   get_element(LW_U64, t->before, word), get_element(LW_U64, got, word),
                   get_element(LW_U64, wanted, word));
    fail_trial(t, device, where, problem);
}

/* On a device, a few inputs stay behind on the host. */
static void run_on(const trial *t, uint64_t state, lw_device *device, guarded memory, bool on_device)
{
    const char *where = on_device ? "device arrays" : "host arrays";
    char *block = memcpy(against_guard(memory, t->bytes, one_in(&state, 2)), t->before, t->bytes);
    lw_array host = lw_array_1d(LW_U8, block, (int64_t)t->bytes), uploaded = {0}, arrays[MOST_OPERANDS];
    expect(!on_device || lw_array_upload(device, &host, &uploaded) == LW_OK, "%s", lw_last_error());
    for (int i = 0; i < t->input_count + t->output_count; i++) {
        const lw_array *home = on_device && (i >= t->input_count || !one_in(&state, 8)) ? &uploaded : &host;
        arrays[i] = t->arrays[i];
        arrays[i].data = home->data;
        arrays[i].memory = home->memory;
    }
    lw_status status = t->call(t, device, arrays);
    if (status != t->status)
        fail_trial(t, device, where, status == LW_OK ? "the call was not refused" : lw_last_error());
    if (on_device) {
        compare(t, device, "host inputs", block, t->before);
        expect(lw_array_download(device, &uploaded, &host) == LW_OK, "%s", lw_last_error());
        lw_array_free(&uploaded);
    }
    compare(t, device, where, block, t->after);
}

void run_trial(trial *t, uint64_t *state, lw_device *const *devices, int device_count)
{
    lay_out(t, state);
    predict(t, state);
    guarded memory = guarded_alloc(t->bytes);
    uint64_t choices = random_bits(state);
    for (int i = 0; i < device_count; i++) {
        lw_device_info info = {.size = sizeof info};
        expect(lw_device_describe(devices[i], &info) == LW_OK, "%s", lw_last_error());
        run_on(t, choices, devices[i], memory, false);
        if (info.memory != LW_MEMORY_HOST)
            run_on(t, choices, devices[i], memory, true);
    }
    guarded_free(memory);
    free(t->before);
}

bench open_cpu_bench(void)
{
    static const int threads[] = {1, 2, 3, 7};
    bench b = {.most_elements = full_mode() ? 1 << 22 : 1 << 19,
               .sizes_per_signature = 2,
               .variant_count = COUNT(threads)};
    for (const char *selector; (selector = cpu_selector_at((size_t)b.device_count)); b.device_count++)
        for (int v = 0; v < b.variant_count; v++)
            b.devices[v][b.device_count] = open_test_cpu(selector, threads[v]);
    return b;
}

void close_bench(bench *b)
{
    for (int v = 0; v < b->variant_count; v++)
        for (int i = 0; i < b->device_count; i++)
            lw_device_close(b->devices[v][i]);
}
