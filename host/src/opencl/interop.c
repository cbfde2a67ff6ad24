/* The functions of <lanewise/opencl.h>, but for those in runtime/adopt.c. */
#include "opencl/build.h"
#include "opencl/text.h"
#include <lanewise/opencl.h>
#include <stdlib.h>
#include <string.h>

static lw_status require_opencl(const char *caller, const lw_device *device)
{
    if (device->info.memory != LW_MEMORY_OPENCL)
        return lw_fail(LW_ERR_ARGUMENT, "%s: \"%s\" is not an OpenCL device", caller, device->info.selector);
    return LW_OK;
}

lw_status lw_opencl_handles(const lw_device *device, cl_context *context, cl_device_id *id,
                            cl_command_queue *queue)
{
    LW_REQUIRE(device);
    LW_TRY(require_opencl(__func__, device));
    const lw_cl_device *self = (const lw_cl_device *)device;
    if (context)
        *context = self->context;
    if (id)
        *id = self->id;
    if (queue) {
        *queue = self->queue;
        atomic_store(&((lw_device *)device)->shares_queue, true);
    }
    return LW_OK;
}

lw_array lw_opencl_array(lw_type type, cl_mem buffer, int64_t first, int rank, const int64_t *shape)
{
    lw_array array = lw_array_nd(type, buffer, rank, shape);
    array.memory = LW_MEMORY_OPENCL;
    int64_t size = (int64_t)lw_type_size(type);
    if (__builtin_mul_overflow(first, size, &array.offset))
        array.offset = INT64_MAX / size * size; /* beyond any buffer */
    return array;
}

/* The options, a zero, and then the source. Of threads that race here, the first to finish keeps its text. */
static lw_status write_library(lw_cl_device *device)
{
    char options[LW_LIBRARY_OPTIONS_SIZE], *none = NULL;
    lw_cl_build_options(device, options);
    lw_text text;
    LW_TRY(lw_text_open(&text));
    (void)fwrite(options, 1, strlen(options) + 1, text.out);
    lw_write_library(text.out);
    LW_TRY(lw_text_close(&text));
    if (!atomic_compare_exchange_strong(&device->library, &none, text.bytes))
        free(text.bytes);
    return LW_OK;
}

lw_status lw_opencl_source(lw_device *device, const char **source, const char **options)
{
    LW_REQUIRE(device);
    LW_REQUIRE(source);
    LW_REQUIRE(options);
    LW_TRY(require_opencl(__func__, device));
    lw_cl_device *self = lw_cl_device_of(device);
    if (!atomic_load(&self->library))
        LW_TRY(write_library(self));
    *options = atomic_load(&self->library);
    *source = *options + strlen(*options) + 1;
    return LW_OK;
}
