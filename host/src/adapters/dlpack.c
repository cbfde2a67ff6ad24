#include "array/view.h"
#include "base/error.h"
#include <lanewise/dlpack.h>
#include <stdlib.h>

static DLDataType describe_type(lw_type type)
{
    DLDataTypeCode code = type == LW_BOOL       ? kDLBool
                          : type == LW_BF16     ? kDLBfloat
                          : lw_is_complex(type) ? kDLComplex
                          : lw_is_float(type)   ? kDLFloat
                          : lw_is_signed(type)  ? kDLInt
                                                : kDLUInt;
    return (DLDataType){.code = (uint8_t)code, .bits = (uint8_t)(8 * lw_size_of(type)), .lanes = 1};
}

static lw_status find_type(DLDataType given, lw_type *type)
{
    for (*type = LW_BOOL; *type <= LW_C128; ++*type) {
        DLDataType ours = describe_type(*type);
        if (given.code == ours.code && given.bits == ours.bits && given.lanes == ours.lanes)
            return LW_OK;
    }
    return lw_fail(LW_ERR_TYPE, "the DLPack type with code %d, %d bits and %d lanes is not an lw_type",
                   given.code, given.bits, given.lanes);
}

lw_status lw_array_from_dltensor(const DLTensor *tensor, lw_array *array)
{
    LW_REQUIRE(tensor);
    LW_REQUIRE(array);
    DLDeviceType device = tensor->device.device_type;
    if (device != kDLCPU && device != kDLCUDAHost && device != kDLROCMHost && device != kDLOpenCL)
        return lw_fail(LW_ERR_UNSUPPORTED,
                       "the tensor is on DLPack device type %d, which is neither the CPU nor OpenCL",
                       (int)device);
    if (tensor->ndim > 0)
        LW_REQUIRE(tensor->shape);
    lw_type type;
    LW_TRY(find_type(tensor->dtype, &type));
    lw_array view = lw_array_nd(type, tensor->data, tensor->ndim, tensor->shape);
    view.memory = device == kDLOpenCL ? LW_MEMORY_OPENCL : LW_MEMORY_HOST;
    view.offset = tensor->byte_offset > INT64_MAX ? INT64_MAX : (int64_t)tensor->byte_offset;
    for (int axis = 0; tensor->strides && axis < view.rank && axis < LW_MAX_RANK; axis++)
        view.strides[axis] = tensor->strides[axis];
    LW_TRY(lw_view_check_memory(&view, &(lw_span){0}));
    *array = view;
    return LW_OK;
}

lw_status lw_array_from_dlpack(const DLManagedTensorVersioned *tensor, lw_array *array)
{
    LW_REQUIRE(tensor);
    LW_REQUIRE(array);
    if (tensor->version.major != DLPACK_MAJOR_VERSION)
        return lw_fail(LW_ERR_UNSUPPORTED, "the tensor is of DLPack %u.%u; ask its producer for version %d",
                       (unsigned)tensor->version.major, (unsigned)tensor->version.minor,
                       DLPACK_MAJOR_VERSION);
    LW_TRY(lw_array_from_dltensor(&tensor->dl_tensor, array));
    array->flags = tensor->flags & DLPACK_FLAG_BITMASK_READ_ONLY ? LW_ARRAY_READ_ONLY : 0;
    return LW_OK;
}

static lw_status describe(lw_array *array, DLTensor *tensor)
{
    LW_TRY(lw_view_check_memory(array, &(lw_span){0}));
    bool on_host = array->memory == LW_MEMORY_HOST;
    if (!on_host && array->offset < 0)
        return lw_fail(LW_ERR_ARGUMENT, "the view starts before its cl_mem");
    /* A host offset goes into the pointer: it may be negative, and some readers ignore byte_offset. */
    *tensor = (DLTensor){.data = on_host && array->data ? (char *)array->data + array->offset : array->data,
                         .device = {on_host ? kDLCPU : kDLOpenCL, 0},
                         .ndim = array->rank,
                         .dtype = describe_type(array->type),
                         .shape = array->shape,
                         .strides = array->strides,
                         .byte_offset = on_host ? 0 : (uint64_t)array->offset};
    return LW_OK;
}

lw_status lw_array_to_dltensor(lw_array *array, DLTensor *tensor)
{
    LW_REQUIRE(array);
    LW_REQUIRE(tensor);
    if (array->flags & LW_ARRAY_READ_ONLY)
        return lw_fail(LW_ERR_ARGUMENT,
                       "a DLTensor cannot say that it is read-only: call lw_array_to_dlpack");
    return describe(array, tensor);
}

typedef struct exported_tensor {
    DLManagedTensorVersioned tensor;
    lw_array array;
    void (*release)(void *owner);
    void *owner;
} exported_tensor;

static void delete_tensor(DLManagedTensorVersioned *tensor)
{
    exported_tensor *exported = tensor->manager_ctx;
    if (exported->release)
        exported->release(exported->owner);
    free(exported);
}

lw_status lw_array_to_dlpack(const lw_array *array, void (*release)(void *owner), void *owner,
                             DLManagedTensorVersioned **tensor)
{
    LW_REQUIRE(tensor);
    *tensor = NULL;
    LW_REQUIRE(array);
    exported_tensor *exported = malloc(sizeof *exported);
    if (!exported)
        return lw_out_of_memory();
    *exported = (exported_tensor){
        .tensor = {.version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION},
                   .manager_ctx = exported,
                   .deleter = delete_tensor,
                   .flags = array->flags & LW_ARRAY_READ_ONLY ? DLPACK_FLAG_BITMASK_READ_ONLY : 0},
        .array = *array,
        .release = release,
        .owner = owner};
    lw_status status = describe(&exported->array, &exported->tensor.dl_tensor);
    if (status == LW_OK)
        *tensor = &exported->tensor;
    else
        free(exported);
    return status;
}
