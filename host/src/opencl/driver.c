#include "opencl/driver.h"
#include <CL/cl_ext.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

lw_cl_functions lw_cl;

static char load_error[512];
static bool forked;

static void note_fork(void) { forked = true; }

bool lw_cl_forked(void) { return forked; }

lw_status lw_cl_check_process(void)
{
    if (forked)
        return lw_fail(LW_ERR_DEVICE, "OpenCL was started before this process was forked, and drivers do not "
                                      "survive a fork: use the CPU here, or fork before first using OpenCL");
    return LW_OK;
}

/* The name of a function that `library` lacks, or null. */
static const char *find_functions(void *library)
{
#define ENTRY(name) {"cl" #name, (void *)&lw_cl.name},
    static const struct {
        const char *name;
        void *slot;
    } functions[] = {LW_CL_FUNCTIONS(ENTRY)};
#undef ENTRY
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        void *address = dlsym(library, functions[i].name);
        if (!address)
            return functions[i].name;
        memcpy(functions[i].slot, (const void *)&address, sizeof address);
    }
    return NULL;
}

/* The loader is never closed, because drivers leave threads running. */
static lw_status open_loader(void)
{
    /* In such a program dlopen succeeds, and the loader then crashes on its own copy of the C library. */
    if (!dlsym(RTLD_DEFAULT, "malloc"))
        return lw_fail(LW_ERR_DEVICE, "a fully static program cannot load OpenCL: link it without -static");
    void *loader = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!loader) {
        lw_set_error("OpenCL is not installed (%s): install a loader and a driver, such as Debian's "
                     "ocl-icd-libopencl1 and pocl-opencl-icd",
                     dlerror());
        loader = dlopen("libOpenCL.so", RTLD_NOW | RTLD_LOCAL); /* as some vendors name it */
    }
    if (!loader)
        return LW_ERR_DEVICE;
    const char *missing = find_functions(loader);
    return missing ? lw_fail(LW_ERR_DEVICE, "the OpenCL loader has no %s: OpenCL 1.2 is needed", missing)
                   : LW_OK;
}

/* An OpenCL that the process already has comes first: the application's queues belong to it, and tools such
 * as Oclgrind preload theirs. */
static void load(void)
{
    lw_status status = find_functions(RTLD_DEFAULT) ? open_loader() : LW_OK;
    if (status == LW_OK && pthread_atfork(NULL, NULL, note_fork) != 0)
        status = lw_out_of_memory();
    if (status != LW_OK)
        (void)snprintf(load_error, sizeof load_error, "%s", lw_last_error());
}

lw_status lw_cl_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    LW_TRY(lw_cl_check_process());
    pthread_once(&once, load);
    return load_error[0] ? lw_fail(LW_ERR_DEVICE, "%s", load_error) : LW_OK;
}

/* The codes that the functions in lw_cl can give. */
static const char *code_name(cl_int code)
{
#define CODE(name)             \
    {                          \
        CL_##name, "CL_" #name \
    }
    static const struct {
        cl_int code;
        const char *name;
    } names[] = {
        CODE(DEVICE_NOT_FOUND),
        CODE(DEVICE_NOT_AVAILABLE),
        CODE(COMPILER_NOT_AVAILABLE),
        CODE(MEM_OBJECT_ALLOCATION_FAILURE),
        CODE(OUT_OF_RESOURCES),
        CODE(OUT_OF_HOST_MEMORY),
        CODE(BUILD_PROGRAM_FAILURE),
        CODE(MAP_FAILURE),
        CODE(MISALIGNED_SUB_BUFFER_OFFSET),
        CODE(EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
        CODE(INVALID_VALUE),
        CODE(INVALID_PLATFORM),
        CODE(INVALID_DEVICE),
        CODE(INVALID_CONTEXT),
        CODE(INVALID_COMMAND_QUEUE),
        CODE(INVALID_MEM_OBJECT),
        CODE(INVALID_BINARY),
        CODE(INVALID_BUILD_OPTIONS),
        CODE(INVALID_PROGRAM),
        CODE(INVALID_PROGRAM_EXECUTABLE),
        CODE(INVALID_KERNEL_NAME),
        CODE(INVALID_KERNEL),
        CODE(INVALID_ARG_INDEX),
        CODE(INVALID_ARG_VALUE),
        CODE(INVALID_ARG_SIZE),
        CODE(INVALID_KERNEL_ARGS),
        CODE(INVALID_WORK_GROUP_SIZE),
        CODE(INVALID_WORK_ITEM_SIZE),
        CODE(INVALID_EVENT_WAIT_LIST),
        CODE(INVALID_EVENT),
        CODE(INVALID_OPERATION),
        CODE(INVALID_BUFFER_SIZE),
        CODE(INVALID_GLOBAL_WORK_SIZE),
        CODE(PLATFORM_NOT_FOUND_KHR),
    };
#undef CODE
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (names[i].code == code)
            return names[i].name;
    return "a code of the driver's own";
}

lw_status lw_cl_failure(const char *call, cl_int code)
{
    bool memory = code == CL_OUT_OF_HOST_MEMORY || code == CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return lw_fail(memory ? LW_ERR_MEMORY : LW_ERR_DEVICE, "%s failed with %s (%d)", call, code_name(code),
                   (int)code);
}
