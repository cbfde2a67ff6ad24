/* Views to and from DLPack, without a copy: the way to the tensors of NumPy, PyTorch, JAX and TVM.
 *
 * The rules of <lanewise/lanewise.h> hold here too. This needs DLPack's own header, of version 0.6 or later;
 * the library itself is built without it. Neither function takes or gives up ownership of any memory. */
#ifndef LANEWISE_DLPACK_H
#define LANEWISE_DLPACK_H

#include <lanewise/lanewise.h>

/* A program with its own copy of DLPack's header includes that first. */
#ifndef DLPACK_DLPACK_H_
#include <dlpack/dlpack.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* A view of the tensor's memory, which is the host's (pinned or not) or a cl_mem. Null strides mean
 * row-major. Any other device, and any type that is not an lw_type, is refused. *array is unchanged on
 * failure. */
LW_API lw_status lw_array_from_dltensor(const DLTensor *tensor, lw_array *array);

/* The tensor's shape and strides point into *array, which must outlive it. Its device_id is 0, since a view
 * does not know its device. *tensor is unchanged on failure. */
LW_API lw_status lw_array_to_dltensor(lw_array *array, DLTensor *tensor);

#ifdef __cplusplus
}
#endif
#endif
