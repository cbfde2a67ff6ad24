/* lanewise bench */
#include "job.h"
#include "print.h"
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { FEWEST_RUNS = 5, MOST_RUNS = 20000 };
static const double time_to_spend = 0.5;

/* The job's arrays on its device: the inputs, then the outputs. */
typedef struct resident {
    lw_array arrays[2 * MAX_WORDS];
    lw_call *call;
    double bytes;
} resident;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* An input keeps its layout, so that a file in Fortran order is timed as one. */
static lw_status upload(lw_device *device, const lw_array *host, lw_array *array)
{
    lw_array flat = lw_array_1d(host->type, host->data, lw_array_count(host)), copy;
    lw_status status = lw_array_upload(device, &flat, &copy);
    if (status == LW_OK) {
        *array = *host;
        array->data = copy.data;
        array->memory = copy.memory;
    }
    return status;
}

static exit_status make_resident(job *j, resident *r)
{
    for (size_t i = 0; i < j->input_count + j->output_count; i++) {
        const lw_array *host =
            i < j->input_count ? &j->inputs[i].array : &j->outputs[i - j->input_count].array;
        r->bytes += (double)lw_array_count(host) * (double)lw_type_size(host->type);
        /* A single integer may decide a size, and so stays on the host. */
        TRY(report(
            i < j->input_count
                ? upload(host->rank == 0 && host->type < LW_F16 ? j->cpu : j->device, host, &r->arrays[i])
                : lw_array_alloc(j->device, host->type, host->rank, host->shape, &r->arrays[i])));
    }
    return SUCCESS;
}

static exit_status prepare(const job *j, resident *r)
{
    lw_binding bound[2 * MAX_WORDS];
    for (size_t i = 0; i < j->input_count + j->output_count; i++)
        bound[i] = (lw_binding){i < j->input_count ? j->inputs[i].name : j->outputs[i - j->input_count].name,
                                r->arrays[i]};
    return report(lw_program_prepare(j->program, bound, j->input_count, bound + j->input_count,
                                     j->output_count, &r->call));
}

static exit_status run_once(job *j, resident *r)
{
    TRY(report(
        lw_call_run(r->call, r->arrays, j->input_count, r->arrays + j->input_count, j->output_count, NULL)));
    return report(lw_device_finish(j->device));
}

static exit_status print_times(const job *j, const resident *r, const double *sorted, int runs, bool json)
{
    lw_device_info info = {.size = sizeof info};
    TRY(report(lw_device_describe(j->device, &info)));
    double best = sorted[0], median = sorted[runs / 2], rate = r->bytes / best * 1e-9;
    if (json) {
        printf("{\"seconds\": %.6g, \"median_seconds\": %.6g, \"runs\": %d, \"bytes\": %.0f, "
               "\"gigabytes_per_second\": %.4g, "
               "\"threads\": %d, \"device\": ",
               best, median, runs, r->bytes, rate, (int)info.threads);
        print_json_string(info.selector);
        puts("}");
    } else {
        printf("%.4g ms at best and %.4g ms in the median of %d runs on %s: %.3g GB/s of operands\n",
               best * 1e3, median * 1e3, runs, info.selector, rate);
    }
    return SUCCESS;
}

static exit_status time_runs(job *j, resident *r, bool json)
{
    static double times[MOST_RUNS];
    TRY(run_once(j, r));
    int runs = 0;
    for (double first = now(); runs < FEWEST_RUNS || (runs < MOST_RUNS && now() - first < time_to_spend);
         runs++) {
        double start = now();
        TRY(run_once(j, r));
        times[runs] = now() - start;
    }
    qsort(times, (size_t)runs, sizeof *times, by_value);
    for (size_t i = 0; i < j->output_count; i++)
        if (j->paths[i])
            TRY(report(lw_array_download(j->device, &r->arrays[j->input_count + i], &j->outputs[i].array)));
    TRY(save_outputs(j));
    return print_times(j, r, times, runs, json);
}

static exit_status measure(job *j, const arguments *given)
{
    resident r = {0};
    exit_status status = make_resident(j, &r);
    if (status == SUCCESS)
        status = prepare(j, &r);
    if (status == SUCCESS)
        status = time_runs(j, &r, given->json);
    lw_call_release(r.call);
    for (size_t i = 0; i < j->input_count + j->output_count; i++)
        lw_array_free(&r.arrays[i]);
    return status;
}

exit_status run_bench(arguments *given) { return with_job(given, true, measure); }
