#include "array/view.h"
#include "base/error.h"

/* DLPack's ABI, restated so that a build needs no DLPack header. A test compiles against the real one. */
#define DLPACK_DLPACK_H_
typedef struct {
    void *data;
    int32_t device_type, device_id;
    int32_t ndim;
    uint8_t code, bits;
    uint16_t lanes;
    int64_t *shape, *strides;
    uint64_t byte_offset;
} DLTensor;
#include <lanewise/dlpack.h>

enum { DEVICE_CPU = 1, DEVICE_CUDA_HOST = 3, DEVICE_OPENCL = 4, DEVICE_ROCM_HOST = 11 };
enum { CODE_INT = 0, CODE_UINT = 1, CODE_FLOAT = 2, CODE_BFLOAT = 4, CODE_BOOL = 6 };

static uint8_t code_of(lw_type type)
{
    if (lw_is_float(type))
        return type == LW_BF16 ? CODE_BFLOAT : CODE_FLOAT;
    return type == LW_BOOL ? CODE_BOOL : lw_is_signed(type) ? CODE_INT : CODE_UINT;
}

static lw_status find_type(const DLTensor *tensor, lw_type *type)
{
    for (*type = LW_BOOL; *type <= LW_F64; ++*type)
        if (tensor->code == code_of(*type) && tensor->bits == 8 * lw_size_of(*type) && tensor->lanes == 1)
            return LW_OK;
    return lw_fail(LW_ERR_TYPE, "the DLPack type with code %d, %d bits and %d lanes is not an lw_type",
                   tensor->code, tensor->bits, tensor->lanes);
}

lw_status lw_array_from_dltensor(const DLTensor *tensor, lw_array *array)
{
    LW_REQUIRE(tensor);
    LW_REQUIRE(array);
    int device = tensor->device_type;
    if (device != DEVICE_CPU && device != DEVICE_CUDA_HOST && device != DEVICE_ROCM_HOST &&
        device != DEVICE_OPENCL)
        return lw_fail(LW_ERR_UNSUPPORTED,
                       "the tensor is on DLPack device type %d, which is neither the CPU nor OpenCL", device);
    if (tensor->ndim > 0)
        LW_REQUIRE(tensor->shape);
    lw_type type;
    LW_TRY(find_type(tensor, &type));
    lw_array view = lw_array_nd(type, tensor->data, tensor->ndim, tensor->shape);
    view.memory = device == DEVICE_OPENCL ? LW_MEMORY_OPENCL : LW_MEMORY_HOST;
    view.offset = tensor->byte_offset > INT64_MAX ? INT64_MAX : (int64_t)tensor->byte_offset;
    for (int axis = 0; tensor->strides && axis < view.rank && axis < LW_MAX_RANK; axis++)
        view.strides[axis] = tensor->strides[axis];
    LW_TRY(lw_view_check(&view, &(lw_span){0}));
    *array = view;
    return LW_OK;
}

lw_status lw_array_to_dltensor(lw_array *array, DLTensor *tensor)
{
    LW_REQUIRE(array);
    LW_REQUIRE(tensor);
    LW_TRY(lw_view_check(array, &(lw_span){0}));
    bool on_host = array->memory == LW_MEMORY_HOST;
    if (!on_host && array->offset < 0)
        return lw_fail(LW_ERR_ARGUMENT, "the view starts before its cl_mem");
    /* A host offset goes into the pointer: it may be negative, and some readers ignore byte_offset. */
    *tensor = (DLTensor){.data = on_host && array->data ? (char *)array->data + array->offset : array->data,
                         .device_type = on_host ? DEVICE_CPU : DEVICE_OPENCL,
                         .ndim = array->rank,
                         .code = code_of(array->type),
                         .bits = (uint8_t)(8 * lw_size_of(array->type)),
                         .lanes = 1,
                         .shape = array->shape,
                         .strides = array->strides,
                         .byte_offset = on_host ? 0 : (uint64_t)array->offset};
    return LW_OK;
}
