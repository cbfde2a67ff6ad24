#include "opencl/staging/packing.h"
#include <string.h>

static inline void copy_each(char *to, int64_t to_stride, const char *from, int64_t from_stride,
                             int64_t count, size_t size)
{
    for (int64_t i = 0; i < count; i++)
        memcpy(to + i * to_stride * (int64_t)size, from + i * from_stride * (int64_t)size, size);
}

/* A constant size makes each copy one instruction. */
static void copy_line(char *to, int64_t to_stride, const char *from, int64_t from_stride, int64_t count,
                      size_t size)
{
    if (to_stride == 1 && from_stride == 1)
        memcpy(to, from, (size_t)count * size);
    else if (size == 1)
        copy_each(to, to_stride, from, from_stride, count, 1);
    else if (size == 2)
        copy_each(to, to_stride, from, from_stride, count, 2);
    else if (size == 4)
        copy_each(to, to_stride, from, from_stride, count, 4);
    else
        copy_each(to, to_stride, from, from_stride, count, 8);
}

/* The rest of a line of the innermost axis, from a row-major position. */
typedef struct line {
    char *data;
    int64_t stride, count;
} line;

static line line_at(const lw_host_view *view, int64_t position, int64_t most)
{
    if (view->rank == 0)
        return (line){view->data, 1, 1};
    int last = view->rank - 1;
    int64_t left = view->shape[last] - position % view->shape[last], offset = 0;
    for (int axis = last; axis > 0; position /= view->shape[axis--])
        offset += position % view->shape[axis] * view->strides[axis];
    offset += position * view->strides[0];
    return (line){view->data + offset * (int64_t)view->element_size, view->strides[last],
                  left < most ? left : most};
}

void lw_pack(const lw_host_view *view, int64_t first, int64_t count, void *packed)
{
    size_t size = view->element_size;
    for (int64_t done = 0; done < count;) {
        line from = line_at(view, first + done, count - done);
        copy_line((char *)packed + (size_t)done * size, 1, from.data, from.stride, from.count, size);
        done += from.count;
    }
}

void lw_unpack(const lw_host_view *view, int64_t first, int64_t count, const void *packed)
{
    size_t size = view->element_size;
    for (int64_t done = 0; done < count;) {
        line to = line_at(view, first + done, count - done);
        copy_line(to.data, to.stride, (const char *)packed + (size_t)done * size, 1, to.count, size);
        done += to.count;
    }
}
