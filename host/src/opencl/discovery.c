/* Finds this machine's OpenCL devices, and opens the one that a selector names. */
#include "opencl/isolation.h"
#include "opencl/properties.h"
#include <CL/cl_ext.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 32, MAX_DEVICES = 64 };

/* The usable devices, in the loader's order. */
typedef struct census {
    size_t count;
    cl_device_id ids[MAX_DEVICES];
    lw_cl_identity identities[MAX_DEVICES];
    char omissions[1024]; /* why a platform or device is not among them */
} census;

/* Looking for devices meets failures that are not the caller's, and must not replace the caller's
 * last one. */
typedef struct kept_error {
    char message[4096];
} kept_error;

static void keep_error(kept_error *kept)
{
    (void)snprintf(kept->message, sizeof kept->message, "%s", lw_last_error());
}

/* Some drivers start up in the first query, and give a second thread no devices meanwhile. */
static pthread_mutex_t discovery_lock = PTHREAD_MUTEX_INITIALIZER;
static char selectors[MAX_DEVICES][sizeof "opencl:63"];

static void note_omission(census *found)
{
    size_t used = strlen(found->omissions);
    (void)snprintf(found->omissions + used, sizeof found->omissions - used, "; %s", lw_last_error());
}

static lw_status fail_for_no_devices(cl_platform_id platform)
{
    char name[256] = "";
    LW_TRY(LW_CL(GetPlatformInfo, platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL));
    const char *advice = strstr(name, "Portable Computing Language")
                             ? " (PoCL needs a cache directory that it can write: set POCL_CACHE_DIR)"
                         : strstr(name, "rusticl") ? " (RUSTICL_ENABLE turns them on)"
                                                   : "";
    return lw_fail(LW_ERR_DEVICE, "the platform \"%s\" has no devices%s", name, advice);
}

static lw_status list_platform(cl_platform_id platform, census *found)
{
    cl_device_id ids[MAX_DEVICES];
    cl_uint count = 0; /* Mesa does not write it when there are none */
    cl_int code = lw_cl.GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count);
    if (code == CL_DEVICE_NOT_FOUND || (code == CL_SUCCESS && count == 0))
        return fail_for_no_devices(platform);
    LW_TRY(lw_cl_check("clGetDeviceIDs", code));
    for (cl_uint i = 0; i < count && i < MAX_DEVICES && found->count < MAX_DEVICES; i++) {
        lw_status status = lw_cl_identify(ids[i], &found->identities[found->count]);
        if (status == LW_OK)
            found->ids[found->count++] = ids[i];
        else if (status == LW_ERR_MEMORY)
            return status;
        else
            note_omission(found);
    }
    return LW_OK;
}

/* Only a folder of .icd files works with every loader. */
static const char missing_driver_advice[] =
    "install your GPU's driver, or PoCL (Debian: pocl-opencl-icd). If it is there already, write its "
    "library's name, such as libnvidia-opencl.so.1, into a file nvidia.icd in /etc/OpenCL/vendors, or in a "
    "folder that OCL_ICD_VENDORS names";

/* One broken driver must not hide the others. A lack of memory is an error, since it would renumber them. */
static lw_status list_platforms(census *found)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    cl_int code = lw_cl.GetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    if (code == CL_PLATFORM_NOT_FOUND_KHR || (code == CL_SUCCESS && count == 0))
        return lw_fail(LW_ERR_DEVICE, "no OpenCL driver is installed: %s", missing_driver_advice);
    LW_TRY(lw_cl_check("clGetPlatformIDs", code));
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
        lw_status status = list_platform(platforms[i], found);
        if (status == LW_ERR_MEMORY)
            return status;
        if (status != LW_OK)
            note_omission(found);
    }
    if (found->count == 0)
        return lw_fail(LW_ERR_DEVICE, "there is no usable OpenCL device: %s%s", missing_driver_advice,
                       found->omissions);
    return LW_OK;
}

static lw_status list_devices(census *found)
{
    LW_TRY(lw_cl_load());
    pthread_mutex_lock(&discovery_lock);
    lw_status status = list_platforms(found);
    for (size_t i = 0; i < found->count; i++)
        if (!selectors[i][0])
            (void)snprintf(selectors[i], sizeof selectors[i], "opencl:%zu", i % MAX_DEVICES);
    pthread_mutex_unlock(&discovery_lock);
    return status;
}

/* On success there is at least one device, and the caller frees *result. */
static lw_status take_census(census **result)
{
    LW_TRY(lw_cl_check_process());
    census *found = calloc(1, sizeof *found);
    if (!found)
        return lw_out_of_memory();
    lw_cl_isolation isolation;
    lw_cl_isolation_enter(&isolation, true);
    lw_status status = list_devices(found);
    lw_cl_isolation_leave(&isolation);
    if (status == LW_OK)
        *result = found;
    else
        free(found);
    return status;
}

/* The first device whose name contains `part`, else the first whose driver does, else found->count. */
static size_t find_by_name(const census *found, const char *part)
{
    for (size_t i = 0; i < found->count; i++)
        if (strcasestr(found->identities[i].name, part))
            return i;
    size_t i = 0;
    while (i < found->count && !strcasestr(found->identities[i].driver, part))
        i++;
    return i;
}

static size_t find_default(const census *found)
{
    for (size_t i = 0; i < found->count; i++)
        if (found->identities[i].is_gpu)
            return i;
    size_t pocl = find_by_name(found, "Portable Computing Language");
    return pocl < found->count ? pocl : 0;
}

static size_t find(const census *found, const char *selector)
{
    const char *colon = strchr(selector, ':');
    if (!colon)
        return find_default(found);
    const char *part = colon + 1;
    return part[strspn(part, "0123456789")] ? find_by_name(found, part) : strtoul(part, NULL, 10);
}

static lw_status fail_to_match(const census *found, const char *selector)
{
    lw_set_error("no device matches \"%.200s\"; OpenCL has", selector);
    for (size_t i = 0; i < found->count; i++)
        lw_set_error("%s%s %s (%s)", lw_last_error(), i ? "," : "", selectors[i], found->identities[i].name);
    return lw_fail(LW_ERR_DEVICE, "%s%s", lw_last_error(), found->omissions);
}

static lw_status create_queue(cl_platform_id platform, cl_device_id id, const char *selector,
                              lw_device **device)
{
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    cl_int code;
    cl_context context = lw_cl.CreateContext(properties, 1, &id, NULL, NULL, &code);
    LW_TRY(lw_cl_check("clCreateContext", code));
    cl_command_queue queue = lw_cl.CreateCommandQueue(context, id, 0, &code);
    lw_status status = lw_cl_check("clCreateCommandQueue", code);
    if (status == LW_OK) {
        status = lw_cl_device_create(queue, selector, device);
        lw_cl.ReleaseCommandQueue(queue);
    }
    lw_cl.ReleaseContext(context);
    return status;
}

static lw_status open_at(const census *found, size_t index, lw_device **device)
{
    lw_cl_isolation isolation;
    lw_cl_isolation_enter(&isolation, true);
    lw_status status =
        create_queue(found->identities[index].platform, found->ids[index], selectors[index], device);
    lw_cl_isolation_leave(&isolation);
    return status;
}

lw_status lw_opencl_open(const char *selector, lw_device **device)
{
    const char *rest = selector + strlen("opencl");
    if (rest[0] && (rest[0] != ':' || !rest[1]))
        return lw_fail(LW_ERR_DEVICE,
                       "unknown device \"%.200s\": use opencl, opencl:INDEX or opencl:NAME-PART", selector);
    kept_error earlier;
    keep_error(&earlier);
    census *found;
    LW_TRY(take_census(&found));
    lw_set_error("%s", earlier.message);
    size_t index = find(found, selector);
    lw_status status = index < found->count ? open_at(found, index, device) : fail_to_match(found, selector);
    free(found);
    return status;
}

static lw_device *open_if(const census *found, size_t index, bool (*is_fit)(lw_device *device))
{
    lw_device *device;
    if (open_at(found, index, &device) != LW_OK)
        return NULL;
    if (is_fit(device))
        return device;
    device->backend->destroy(device);
    return NULL;
}

lw_device *lw_opencl_open_gpu(bool (*is_fit)(lw_device *device))
{
    kept_error earlier;
    keep_error(&earlier);
    census *found = NULL;
    lw_device *device = NULL;
    if (take_census(&found) == LW_OK)
        for (size_t i = 0; i < found->count && !device; i++)
            device = found->identities[i].is_gpu ? open_if(found, i, is_fit) : NULL;
    free(found);
    lw_set_error("%s", earlier.message);
    return device;
}

const char *lw_opencl_selector_at(size_t index)
{
    kept_error earlier;
    keep_error(&earlier);
    census *found = NULL;
    const char *selector = take_census(&found) == LW_OK && index < found->count ? selectors[index] : NULL;
    free(found);
    lw_set_error("%s", earlier.message);
    return selector;
}
