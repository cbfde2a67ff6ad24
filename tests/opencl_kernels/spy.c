#include "opencl_kernels/spy.h"
#include <stdio.h>

driver_calls seen;

static lw_cl_functions real;
static bool runs_launches = true;
static size_t pending_argument_bytes;

static size_t larger(size_t a, size_t b) { return a > b ? a : b; }

static cl_program count_build(cl_context context, cl_uint count, const char **texts, const size_t *lengths,
                              cl_int *code)
{
    seen.builds++;
    return real.CreateProgramWithSource(context, count, texts, lengths, code);
}

static cl_mem count_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *code)
{
    seen.buffers++;
    seen.buffer_bytes += size;
    seen.largest_buffer = larger(seen.largest_buffer, size);
    return real.CreateBuffer(context, flags, size, host, code);
}

static cl_int count_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    pending_argument_bytes = (index ? pending_argument_bytes : 0) + size;
    seen.argument_bytes = larger(seen.argument_bytes, pending_argument_bytes);
    return real.SetKernelArg(kernel, index, size, value);
}

static void *count_map(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                       size_t offset, size_t size, cl_uint wait_count, const cl_event *wait, cl_event *event,
                       cl_int *code)
{
    seen.maps++;
    return real.EnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, wait_count, wait, event, code);
}

static cl_int count_launch(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset,
                           const size_t *global, const size_t *local, cl_uint wait_count,
                           const cl_event *wait, cl_event *event)
{
    seen.local_size = seen.launches++ == 0 || seen.local_size == *local ? *local : SIZE_MAX;
    seen.largest_grid = larger(seen.largest_grid, *global);
    if (!runs_launches)
        return real.EnqueueMarkerWithWaitList(queue, wait_count, wait, event);
    return real.EnqueueNDRangeKernel(queue, kernel, rank, offset, global, local, wait_count, wait, event);
}

void start_counting(void)
{
    seen = (driver_calls){0};
    runs_launches = true;
    if (real.CreateBuffer)
        return;
    real = lw_cl;
    lw_cl.CreateProgramWithSource = count_build;
    lw_cl.CreateBuffer = count_buffer;
    lw_cl.SetKernelArg = count_argument;
    lw_cl.EnqueueMapBuffer = count_map;
    lw_cl.EnqueueNDRangeKernel = count_launch;
}

void stop_running_launches(void) { runs_launches = false; }

static cl_int build_embedded(cl_program program, cl_uint count, const cl_device_id *ids, const char *options,
                             void(CL_CALLBACK *notify)(cl_program, void *), void *data)
{
    char longer[1024];
    (void)snprintf(longer, sizeof longer, "%s -D__EMBEDDED_PROFILE__=1", options);
    return real.BuildProgram(program, count, ids, longer, notify, data);
}

void build_without_64_bits(void)
{
    start_counting();
    lw_cl.BuildProgram = build_embedded;
}
