#include "opencl/properties.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define READ(id, property, variable) LW_CL(GetDeviceInfo, id, property, sizeof(variable), &(variable), NULL)

/* A property of a platform if that is not null, else of a device. */
static lw_status query(cl_platform_id platform, cl_device_id id, cl_uint property, size_t size, void *value,
                       size_t *needed)
{
    return platform ? LW_CL(GetPlatformInfo, platform, property, size, value, needed)
                    : LW_CL(GetDeviceInfo, id, property, size, value, needed);
}

/* A property of any length, followed by zeros. The caller frees *value. */
static lw_status read_whole(cl_platform_id platform, cl_device_id id, cl_uint property, char **value)
{
    size_t size = 0;
    LW_TRY(query(platform, id, property, 0, NULL, &size));
    char *bytes = calloc(size + sizeof(size_t[3]), 1);
    if (!bytes)
        return lw_out_of_memory();
    lw_status status = query(platform, id, property, size, bytes, NULL);
    if (status != LW_OK) {
        free(bytes);
        return status;
    }
    *value = bytes;
    return LW_OK;
}

/* Adds a property to a list, as far as it fits, without the blanks that drivers pad with. */
static lw_status append_text(cl_platform_id platform, cl_device_id id, cl_uint property, char *list,
                             size_t size)
{
    char *text;
    LW_TRY(read_whole(platform, id, property, &text));
    const char *start = text + strspn(text, " ");
    size_t length = strlen(start), used = strlen(list);
    while (length > 0 && start[length - 1] == ' ')
        length--;
    (void)snprintf(list + used, size - used, "%s%.*s", used ? ", " : "", (int)length, start);
    free(text);
    return LW_OK;
}

static lw_status check_usable(cl_device_id id, const char *name)
{
    cl_bool available, has_compiler, little_endian;
    char language[32] = "";
    LW_TRY(READ(id, CL_DEVICE_AVAILABLE, available));
    LW_TRY(READ(id, CL_DEVICE_COMPILER_AVAILABLE, has_compiler));
    LW_TRY(READ(id, CL_DEVICE_ENDIAN_LITTLE, little_endian));
    LW_TRY(append_text(NULL, id, CL_DEVICE_OPENCL_C_VERSION, language, sizeof language));
    const char *lack = !available                             ? "is not available"
                       : !has_compiler                        ? "has no compiler"
                       : !little_endian                       ? "is big-endian"
                       : strcmp(language, "OpenCL C 1.2") < 0 ? "is older than OpenCL C 1.2"
                                                              : NULL;
    return lack ? lw_fail(LW_ERR_UNSUPPORTED, "the OpenCL device \"%s\" %s", name, lack) : LW_OK;
}

lw_status lw_cl_identify(cl_device_id id, lw_cl_identity *identity)
{
    *identity = (lw_cl_identity){0};
    cl_device_type type;
    LW_TRY(READ(id, CL_DEVICE_TYPE, type));
    identity->is_gpu = (type & CL_DEVICE_TYPE_GPU) && !(type & CL_DEVICE_TYPE_CPU); /* Oclgrind claims both */
    LW_TRY(LW_CL(GetDeviceInfo, id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), (void *)&identity->platform,
                 NULL));
    LW_TRY(append_text(NULL, id, CL_DEVICE_NAME, identity->name, sizeof identity->name));
    char *driver = identity->driver;
    LW_TRY(append_text(identity->platform, NULL, CL_PLATFORM_NAME, driver, sizeof identity->driver));
    LW_TRY(append_text(NULL, id, CL_DRIVER_VERSION, driver, sizeof identity->driver));
    LW_TRY(append_text(identity->platform, NULL, CL_PLATFORM_VERSION, driver, sizeof identity->driver));
    return check_usable(id, identity->name);
}

static bool has_extension(const char *extensions, const char *name)
{
    size_t length = strlen(name);
    for (const char *found = extensions; (found = strstr(found, name)); found += length)
        if (found[length] == ' ' || found[length] == '\0')
            return true;
    return false;
}

static lw_status read_arithmetic(cl_device_id id, lw_cl_limits *limits)
{
    cl_device_fp_config config;
    LW_TRY(READ(id, CL_DEVICE_SINGLE_FP_CONFIG, config));
    limits->has_exact_divide = config & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    limits->has_doubtful_fma = !(config & (CL_FP_FMA | CL_FP_DENORM)); /* Intel's omits only the first */

    char profile[32] = "", *extensions;
    LW_TRY(append_text(NULL, id, CL_DEVICE_PROFILE, profile, sizeof profile));
    LW_TRY(read_whole(NULL, id, CL_DEVICE_EXTENSIONS, &extensions));
    limits->has_i64 = strcmp(profile, "FULL_PROFILE") == 0 || has_extension(extensions, "cles_khr_int64");
    limits->has_f64 = limits->has_i64 && has_extension(extensions, "cl_khr_fp64");
    limits->has_f16 = has_extension(extensions, "cl_khr_fp16");
    free(extensions);
    return LW_OK;
}

lw_status lw_cl_read_limits(cl_device_id id, lw_cl_limits *limits)
{
    cl_device_type type;
    LW_TRY(READ(id, CL_DEVICE_TYPE, type));
    limits->is_cpu = type & CL_DEVICE_TYPE_CPU;
    cl_bool has_host_memory;
    LW_TRY(READ(id, CL_DEVICE_HOST_UNIFIED_MEMORY, has_host_memory));
    limits->has_host_memory = has_host_memory;
    LW_TRY(READ(id, CL_DEVICE_MAX_COMPUTE_UNITS, limits->compute_units));
    LW_TRY(READ(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, limits->native_width));
    LW_TRY(READ(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, limits->max_group_size));
    LW_TRY(READ(id, CL_DEVICE_MAX_PARAMETER_SIZE, limits->argument_bytes));
    LW_TRY(READ(id, CL_DEVICE_LOCAL_MEM_SIZE, limits->local_memory));
    LW_TRY(READ(id, CL_DEVICE_GLOBAL_MEM_SIZE, limits->global_memory));
    LW_TRY(READ(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, limits->max_allocation));

    char *item_sizes; /* a device may have more than three dimensions */
    LW_TRY(read_whole(NULL, id, CL_DEVICE_MAX_WORK_ITEM_SIZES, &item_sizes));
    memcpy(limits->max_item_sizes, item_sizes, sizeof limits->max_item_sizes);
    free(item_sizes);
    return read_arithmetic(id, limits);
}
