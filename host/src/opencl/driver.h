/* The OpenCL 1.2 functions, found at run time so that the library also starts where OpenCL is absent. */
#pragma once
#include "base/error.h"

#include <CL/cl.h>

/* clang-format off */
#define LW_CL_FUNCTIONS(X)                                                                       \
    X(GetPlatformIDs) X(GetPlatformInfo) X(GetDeviceIDs) X(GetDeviceInfo)                        \
    X(CreateContext) X(RetainContext) X(ReleaseContext)                                          \
    X(CreateCommandQueue) X(RetainCommandQueue) X(ReleaseCommandQueue) X(GetCommandQueueInfo)    \
    X(CreateBuffer) X(ReleaseMemObject) X(GetMemObjectInfo)                                      \
    X(CreateProgramWithSource) X(CreateProgramWithBinary) X(BuildProgram)                        \
    X(RetainProgram) X(ReleaseProgram) X(GetProgramInfo) X(GetProgramBuildInfo)                  \
    X(CreateKernel) X(CreateKernelsInProgram) X(ReleaseKernel)                                   \
    X(SetKernelArg) X(GetKernelWorkGroupInfo)                                                    \
    X(EnqueueNDRangeKernel) X(EnqueueReadBuffer) X(EnqueueWriteBuffer)                           \
    X(EnqueueMapBuffer) X(EnqueueUnmapMemObject)                                                 \
    X(EnqueueCopyBuffer) X(EnqueueFillBuffer) X(EnqueueMarkerWithWaitList) X(Flush) X(Finish)    \
    X(WaitForEvents) X(RetainEvent) X(ReleaseEvent) X(GetEventInfo)
/* clang-format on */

typedef struct lw_cl_functions {
#define LW_CL_MEMBER(name) __typeof__(cl##name) *(name);
    LW_CL_FUNCTIONS(LW_CL_MEMBER)
#undef LW_CL_MEMBER
} lw_cl_functions;

/* Filled in by lw_cl_load, and so before any device exists: lw_cl.Finish(queue) is clFinish(queue). */
extern lw_cl_functions lw_cl;

/* Finds the functions, once. */
lw_status lw_cl_load(void);

/* Whether this process was forked after lw_cl_load. The driver's threads are gone then, and any call may
 * hang, so handles are dropped without being released. */
bool lw_cl_forked(void);

/* An error in such a process. */
lw_status lw_cl_check_process(void);

/* Sets a message that names the call and the code. Gives LW_ERR_MEMORY or LW_ERR_DEVICE. */
lw_status lw_cl_failure(const char *call, cl_int code) __attribute__((cold));

static inline lw_status lw_cl_check(const char *call, cl_int code)
{
    if (code == CL_SUCCESS)
        return LW_OK;
    return lw_cl_failure(call, code) == LW_ERR_MEMORY ? LW_ERR_MEMORY : LW_ERR_DEVICE;
}

/* The lw_status of a function that returns a code: LW_TRY(LW_CL(Finish, queue)). */
#define LW_CL(name, ...) lw_cl_check("cl" #name, lw_cl.name(__VA_ARGS__))
