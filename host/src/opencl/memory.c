/* Device memory: making buffers, and checking the caller's. */
#include "opencl/device.h"
#include <inttypes.h>

/* OpenCL has no empty buffer. */
enum { SMALLEST_BUFFER = 16 };

lw_status lw_cl_allocate(lw_cl_device *device, size_t bytes, cl_mem *buffer)
{
    LW_TRY(lw_cl_check_device(device));
    if (bytes > device->base.max_allocation)
        return lw_fail(LW_ERR_MEMORY, "%zu bytes are more than the %" PRIu64 " that \"%s\" allocates at once",
                       bytes, device->base.max_allocation, device->identity.name);
    cl_int code;
    *buffer =
        lw_cl.CreateBuffer(device->context, CL_MEM_READ_WRITE, bytes ? bytes : SMALLEST_BUFFER, NULL, &code);
    return lw_cl_check("clCreateBuffer", code);
}

void lw_opencl_free(void *buffer)
{
    if (lw_cl_load() == LW_OK)
        lw_cl.ReleaseMemObject(buffer);
}

static lw_status read_property(cl_mem buffer, cl_mem_info property, size_t size, void *value)
{
    cl_int code = lw_cl.GetMemObjectInfo(buffer, property, size, value, NULL);
    if (code == CL_INVALID_MEM_OBJECT)
        return lw_fail(LW_ERR_ARGUMENT, "its data is not a cl_mem");
    return lw_cl_check("clGetMemObjectInfo", code);
}

static lw_status check_access(const lw_cl_device *device, cl_mem buffer, bool written)
{
    cl_context context;
    cl_mem_object_type type;
    cl_mem_flags flags;
    LW_TRY(read_property(buffer, CL_MEM_CONTEXT, sizeof(cl_context), (void *)&context));
    if (context != device->context)
        return lw_fail(LW_ERR_ARGUMENT, "its buffer belongs to another context than the device's");
    LW_TRY(read_property(buffer, CL_MEM_TYPE, sizeof type, &type));
    if (type != CL_MEM_OBJECT_BUFFER)
        return lw_fail(LW_ERR_ARGUMENT, "its cl_mem is not a buffer");
    LW_TRY(read_property(buffer, CL_MEM_FLAGS, sizeof flags, &flags));
    if (written && (flags & CL_MEM_READ_ONLY))
        return lw_fail(LW_ERR_ARGUMENT, "its buffer is CL_MEM_READ_ONLY, and cannot be written");
    if (!written && (flags & CL_MEM_WRITE_ONLY))
        return lw_fail(LW_ERR_ARGUMENT, "its buffer is CL_MEM_WRITE_ONLY, and cannot be read");
    return LW_OK;
}

lw_status lw_cl_locate(lw_device *device, void *data, int64_t first, int64_t end, bool written,
                       lw_place *place)
{
    LW_TRY(lw_cl_check_process());
    LW_TRY(check_access(lw_cl_device_of(device), data, written));
    size_t size, origin = 0;
    LW_TRY(read_property(data, CL_MEM_SIZE, sizeof size, &size));
    if (first < end && (first < 0 || (uint64_t)end > size))
        return lw_fail(LW_ERR_ARGUMENT,
                       "the view leaves its buffer: it spans bytes %" PRId64 " to %" PRId64 " of %zu", first,
                       end, size);
    cl_mem parent; /* sub-buffers do not nest */
    LW_TRY(read_property(data, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), (void *)&parent));
    if (parent)
        LW_TRY(read_property(data, CL_MEM_OFFSET, sizeof origin, &origin));
    *place = (lw_place){.allocation = parent ? parent : data, .origin = (int64_t)origin};
    return LW_OK;
}
