#include "shim.h"
#include "opencl/cache.h"
#include "sweep.h"

lw_cl_functions driver;
static lw_cl_functions inner; /* the driver's, or those that reuse its objects */
static cl_int fault_code;

/* Parameters and arguments from a list of types. The last is always a1. */
/* clang-format off */
#define PARAMETERS_1(t) t a1
#define PARAMETERS_2(t, ...) t a2, PARAMETERS_1(__VA_ARGS__)
#define PARAMETERS_3(t, ...) t a3, PARAMETERS_2(__VA_ARGS__)
#define PARAMETERS_4(t, ...) t a4, PARAMETERS_3(__VA_ARGS__)
#define PARAMETERS_5(t, ...) t a5, PARAMETERS_4(__VA_ARGS__)
#define PARAMETERS_6(t, ...) t a6, PARAMETERS_5(__VA_ARGS__)
#define PARAMETERS_7(t, ...) t a7, PARAMETERS_6(__VA_ARGS__)
#define PARAMETERS_8(t, ...) t a8, PARAMETERS_7(__VA_ARGS__)
#define PARAMETERS_9(t, ...) t a9, PARAMETERS_8(__VA_ARGS__)
#define ARGUMENTS_1 a1
#define ARGUMENTS_2 a2, ARGUMENTS_1
#define ARGUMENTS_3 a3, ARGUMENTS_2
#define ARGUMENTS_4 a4, ARGUMENTS_3
#define ARGUMENTS_5 a5, ARGUMENTS_4
#define ARGUMENTS_6 a6, ARGUMENTS_5
#define ARGUMENTS_7 a7, ARGUMENTS_6
#define ARGUMENTS_8 a8, ARGUMENTS_7
#define ARGUMENTS_9 a9, ARGUMENTS_8

/* `gained` is the number of references that a successful call gives. */
#define CALL(name, gained, n, ...)                              \
    static cl_int shim_##name(PARAMETERS_##n(__VA_ARGS__))      \
    {                                                           \
        if (fault_strikes(OPENCL_FAULT, "cl" #name))            \
            return fault_code;                                  \
        cl_int code = inner.name(ARGUMENTS_##n);                \
        count_holding(code == CL_SUCCESS ? (int)(gained) : 0);  \
        return code;                                            \
    }

#define CREATE(type, name, n, ...)                                  \
    static type shim_##name(PARAMETERS_##n(__VA_ARGS__, cl_int *))  \
    {                                                               \
        if (fault_strikes(OPENCL_FAULT, "cl" #name)) {              \
            *a1 = fault_code;                                       \
            return NULL;                                            \
        }                                                           \
        type object = inner.name(ARGUMENTS_##n);                    \
        count_holding(object != NULL);                              \
        return object;                                              \
    }

#define RELEASE(name, type)                 \
    static cl_int shim_##name(type object)  \
    {                                       \
        count_holding(-1);                  \
        return inner.name(object);          \
    }

#define QUERY(name, type) CALL(name, 0, 5, type, cl_uint, size_t, void *, size_t *)
#define ENQUEUE(name, n, ...) \
    CALL(name, a1 != NULL, n, cl_command_queue, __VA_ARGS__, cl_uint, const cl_event *, cl_event *)

typedef void (*context_callback)(const char *, const void *, size_t, void *);
typedef void (*build_callback)(cl_program, void *);

CALL(GetPlatformIDs, 0, 3, cl_uint, cl_platform_id *, cl_uint *)
CALL(GetDeviceIDs, 0, 5, cl_platform_id, cl_device_type, cl_uint, cl_device_id *, cl_uint *)
CALL(BuildProgram, 0, 6, cl_program, cl_uint, const cl_device_id *, const char *, build_callback, void *)
CALL(GetProgramBuildInfo, 0, 6, cl_program, cl_device_id, cl_uint, size_t, void *, size_t *)
CALL(GetKernelWorkGroupInfo, 0, 6, cl_kernel, cl_device_id, cl_uint, size_t, void *, size_t *)
CALL(CreateKernelsInProgram, *a1, 4, cl_program, cl_uint, cl_kernel *, cl_uint *)
CALL(SetKernelArg, 0, 4, cl_kernel, cl_uint, size_t, const void *)
CALL(EnqueueMarkerWithWaitList, a1 != NULL, 4, cl_command_queue, cl_uint, const cl_event *, cl_event *)
CALL(Flush, 0, 1, cl_command_queue)
CALL(Finish, 0, 1, cl_command_queue)
CALL(WaitForEvents, 0, 2, cl_uint, const cl_event *)
CALL(RetainContext, 1, 1, cl_context)
CALL(RetainCommandQueue, 1, 1, cl_command_queue)
CALL(RetainProgram, 1, 1, cl_program)
CALL(RetainEvent, 1, 1, cl_event)
QUERY(GetPlatformInfo, cl_platform_id)
QUERY(GetDeviceInfo, cl_device_id)
QUERY(GetCommandQueueInfo, cl_command_queue)
QUERY(GetMemObjectInfo, cl_mem)
QUERY(GetProgramInfo, cl_program)
QUERY(GetEventInfo, cl_event)
CREATE(cl_context, CreateContext, 6, const cl_context_properties *, cl_uint, const cl_device_id *, context_callback, void *)
CREATE(cl_command_queue, CreateCommandQueue, 4, cl_context, cl_device_id, cl_command_queue_properties)
CREATE(cl_mem, CreateBuffer, 5, cl_context, cl_mem_flags, size_t, void *)
CREATE(cl_program, CreateProgramWithSource, 5, cl_context, cl_uint, const char **, const size_t *)
CREATE(cl_program, CreateProgramWithBinary, 7, cl_context, cl_uint, const cl_device_id *, const size_t *, const unsigned char **, cl_int *)
CREATE(cl_kernel, CreateKernel, 3, cl_program, const char *)
ENQUEUE(EnqueueNDRangeKernel, 9, cl_kernel, cl_uint, const size_t *, const size_t *, const size_t *)
ENQUEUE(EnqueueReadBuffer, 9, cl_mem, cl_bool, size_t, size_t, void *)
ENQUEUE(EnqueueWriteBuffer, 9, cl_mem, cl_bool, size_t, size_t, const void *)
ENQUEUE(EnqueueCopyBuffer, 9, cl_mem, cl_mem, size_t, size_t, size_t)
ENQUEUE(EnqueueFillBuffer, 9, cl_mem, const void *, size_t, size_t, size_t)
ENQUEUE(EnqueueUnmapMemObject, 6, cl_mem, void *)
RELEASE(ReleaseContext, cl_context)
RELEASE(ReleaseCommandQueue, cl_command_queue)
RELEASE(ReleaseMemObject, cl_mem)
RELEASE(ReleaseProgram, cl_program)
RELEASE(ReleaseKernel, cl_kernel)
RELEASE(ReleaseEvent, cl_event)
/* clang-format on */

static void *shim_EnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                   cl_map_flags flags, size_t offset, size_t size, cl_uint wait_count,
                                   const cl_event *wait, cl_event *event, cl_int *code)
{
    if (fault_strikes(OPENCL_FAULT, "clEnqueueMapBuffer")) {
        *code = fault_code;
        return NULL;
    }
    void *mapped =
        inner.EnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, wait_count, wait, event, code);
    count_holding(mapped && event);
    return mapped;
}

/* A device that is gone for good has stopped using the host's memory. */
static cl_int finish(cl_command_queue queue)
{
    cl_int code = shim_Finish(queue);
    if (fault_persists())
        driver.Finish(queue);
    return code;
}

static cl_context reuse_context(const cl_context_properties *properties, cl_uint count,
                                const cl_device_id *devices, context_callback notify, void *data,
                                cl_int *code)
{
    static cl_context context;
    if (!context)
        context = driver.CreateContext(properties, count, devices, notify, data, code);
    *code = driver.RetainContext(context);
    return context;
}

static cl_program reuse_program(cl_context context, cl_uint count, const char **sources,
                                const size_t *lengths, cl_int *code)
{
    enum { MOST_PROGRAMS = 64 };
    static struct {
        uint64_t key;
        cl_program program;
    } known[MOST_PROGRAMS + 1];
    uint64_t key = lw_cache_key_of(sources, count).low;
    int i = 0;
    while (i < MOST_PROGRAMS && known[i].program && known[i].key != key)
        i++;
    if (known[i].key != key) {
        known[i].key = key;
        known[i].program = driver.CreateProgramWithSource(context, count, sources, lengths, code);
    }
    *code = driver.RetainProgram(known[i].program);
    return known[i].program;
}

static cl_int build_once(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                         build_callback notify, void *data)
{
    cl_build_status status = CL_BUILD_NONE;
    driver.GetProgramBuildInfo(program, devices[0], CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL);
    return status == CL_BUILD_SUCCESS ? CL_SUCCESS
                                      : driver.BuildProgram(program, count, devices, options, notify, data);
}

bool install_shim(cl_int code, bool reuse)
{
    lw_device *device = open_test_opencl();
    if (!device)
        return false;
    lw_device_close(device);
    fault_code = code;
    driver = inner = lw_cl;
    if (reuse) {
        inner.CreateContext = reuse_context;
        inner.CreateProgramWithSource = reuse_program;
        inner.BuildProgram = build_once;
    }
    /* A function that is added to the table needs a line above. */
#define INSTALL(name) lw_cl.name = shim_##name;
    LW_CL_FUNCTIONS(INSTALL)
#undef INSTALL
    lw_cl.Finish = finish;
    return true;
}
