/* lanewise check */
#include "certify.h"
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { SAMPLE_LENGTH = 20011, SWEEP_CHUNK = 1 << 18, SWEEP_SAMPLES = 1 << 24 };

static exit_status compare_reductions(comparison *c, sample_kind kind)
{
    static const int64_t shapes[][2] = {{1009, 1}, {1009, 3}, {211, 67}, {13, 1024}, {7, 2053}, {1, 300007}};
    static const int64_t factors[][2] = {{3, 1}, {2, 4099}, {211, 67}, {13, 1024}, {37, 523}, {1, 70001}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        const int64_t *shape = c->batch->multiplies ? factors[i] : shapes[i];
        TRY(compare_on(c, (sample){kind, i << 32}, shape[0], shape[1], (int)i % 2));
    }
    return SUCCESS;
}

exit_status compare_samples(comparison *c)
{
    for (sample_kind kind = SAMPLE_EDGES; kind <= SAMPLE_MIXED; kind++)
        TRY(c->batch->reduces ? compare_reductions(c, kind)
                              : compare_on(c, (sample){kind, 0}, 1, SAMPLE_LENGTH, (int)kind % 2));
    bool is_narrow = lw_type_size(c->batch->type) <= 2;
    return is_narrow && !c->batch->reduces ? compare_on(c, (sample){SAMPLE_COUNTING, 0}, 1, 1 << 16, 0)
                                           : SUCCESS;
}

/* On a terminal, each line replaces the one before. */
static void show_progress(const char *selector, const batch *b, int index, int count, double part)
{
    bool terminal = isatty(STDERR_FILENO);
    if (terminal || part == 0)
        (void)fprintf(stderr, "%s%s: %3.0f%%, at %s %s%s", terminal ? "\033[K" : "", selector,
                      100 * (index + part) / count, lw_type_name(b->type), b->results[0].label,
                      terminal ? "\r" : "\n");
}

/* Every f32 as the first operand, or for other types many more samples. */
static exit_status sweep(comparison *c, const char *selector, int index, int count)
{
    bool exhaustive = c->batch->type == LW_F32 && !c->batch->reduces;
    uint64_t total = exhaustive ? (uint64_t)1 << 32 : SWEEP_SAMPLES;
    for (uint64_t first = 0, chunk = 0; first < total; first += SWEEP_CHUNK, chunk++) {
        sample_kind kind =
            exhaustive ? SAMPLE_COUNTING : SAMPLE_BITS + chunk % (SAMPLE_COUNTING - SAMPLE_BITS);
        int64_t columns = c->batch->reduces ? 1 + (int64_t)(chunk * chunk * chunk) : SWEEP_CHUNK;
        TRY(compare_on(c, (sample){kind, first}, SWEEP_CHUNK / columns, columns, 0));
        show_progress(selector, c->batch, index, count, (double)(first + SWEEP_CHUNK) / (double)total);
    }
    return SUCCESS;
}

static exit_status compare_batches(comparison blank, const lw_device_info *info, const arguments *given)
{
    batch b;
    int count = 0;
    while (batch_at(count, given->op, info, &b))
        count++;
    for (int index = 0; batch_at(index, given->op, info, &b); index++) {
        show_progress(info->selector, &b, index, count, 0);
        comparison c = blank;
        c.batch = &b;
        exit_status status = compare_samples(&c);
        if (status == SUCCESS && given->full && !b.multiplies)
            status = sweep(&c, info->selector, index, count);
        comparison_free(&c);
        TRY(status);
    }
    (void)fputs(isatty(STDERR_FILENO) ? "\033[K" : "", stderr);
    return SUCCESS;
}

exit_status check_device(lw_device *reference, lw_device *device, const arguments *given, FILE *stream)
{
    lw_device_info info = {.size = sizeof info}, against = {.size = sizeof against};
    lw_exactness exactness;
    const char *reason;
    TRY(report(lw_device_describe(reference, &against)));
    TRY(report(lw_device_describe(device, &info)));
    TRY(report(lw_device_exactness(device, &exactness, &reason)));
    (void)fprintf(stream, "%s is %s (%s), classed %s: %s\n", info.selector, info.name, info.driver,
                  exactness_name(exactness), reason);
    (void)fflush(stream);

    tally total = {0};
    TRY(compare_batches(
        (comparison){.reference = reference, .device = device, .report = stream, .tally = &total}, &info,
        given));
    (void)fprintf(stream, "%s digest: %016" PRIx64 ", and on %s %016" PRIx64 "\n", info.selector,
                  total.digest, against.selector, total.reference_digest);
    if (total.mismatches == 0)
        (void)fprintf(stream, "%s PASSED: all %" PRIu64 " results have the bits of %s\n", info.selector,
                      total.compared, against.selector);
    else
        (void)fprintf(stream,
                      "%s FAILED: %" PRIu64 " of %" PRIu64 " results differ from %s, %" PRIu64
                      " of them free of subnormals\n",
                      info.selector, total.mismatches, total.compared, against.selector,
                      total.free_of_subnormals);
    (void)fflush(stream);
    return total.mismatches ? FAILURE : SUCCESS;
}

/* The reference is the fastest CPU path, and for that path itself the portable one. */
static exit_status check_selector(const char *selector, const arguments *given)
{
    lw_device *device, *reference = NULL;
    lw_device_info info = {.size = sizeof info};
    TRY(open_any_class(given, selector, &device));
    lw_device_describe(device, &info);
    bool is_fastest = strcmp(info.selector, lw_device_selector_at(0)) == 0;
    exit_status status = open_device(given, is_fastest ? "cpu:scalar" : "cpu", &reference);
    if (status == SUCCESS)
        status = check_device(reference, device, given, stdout);
    lw_device_close(reference);
    lw_device_close(device);
    return status;
}

exit_status run_check(arguments *given)
{
    if (given->op && !is_batch_name(given->op))
        return fail_with(WRONG_USAGE, "unknown op '%s'; lanewise ops lists them", given->op);
    if (given->device)
        return check_selector(given->device, given);
    exit_status status = SUCCESS;
    for (size_t i = 0; lw_device_selector_at(i); i++)
        if (check_selector(lw_device_selector_at(i), given) != SUCCESS)
            status = FAILURE;
    explain_if_no_opencl(given);
    return status;
}
