/* Checking and measuring a caller's view. */
#pragma once
#include "base/types.h"

/* The bytes [first, end) that a view touches, counted from its `data`. They are equal if it is empty. */
typedef struct lw_span {
    int64_t first, end;
} lw_span;

/* Everything but the memory itself: type, rank, shape, and sizes that fit in 64 bits. */
lw_status lw_view_check_layout(const lw_array *array, lw_span *span);

/* Also that there is memory. */
lw_status lw_view_check_memory(const lw_array *array, lw_span *span);

bool lw_view_is_aligned(const lw_array *array);

/* These two are for a view whose layout has passed. */
static inline lw_span lw_view_span(const lw_array *array)
{
    int64_t below = 0, above = 1, size = (int64_t)lw_size_of(array->type);
    for (int axis = 0; axis < array->rank; axis++)
        if (array->shape[axis] == 0)
            return (lw_span){0, 0};
    for (int axis = 0; axis < array->rank; axis++) {
        int64_t reach = (array->shape[axis] - 1) * array->strides[axis];
        below += reach < 0 ? reach : 0;
        above += reach < 0 ? 0 : reach;
    }
    return (lw_span){array->offset + below * size, array->offset + above * size};
}
/* That there is memory, aligned to an element. */
lw_status lw_view_check_data(const lw_array *array, const lw_span *span);

/* The product of extents that are not negative, or -1 if that of the non-zero ones overflows. */
int64_t lw_extent_product(int rank, const int64_t *shape);

bool lw_same_shape(const lw_array *a, const lw_array *b);

/* The strides that give the same elements, in row-major order, another shape with the same count, which is
 * not zero. False if there are none. */
bool lw_restride(int old_rank, const int64_t *old_shape, const int64_t *old_strides, int rank,
                 const int64_t *shape, int64_t *strides);

/* A shape as NumPy prints it, for messages: lw_shape_text(rank, shape).text */
typedef struct lw_shape_string {
    char text[LW_MAX_RANK * 22 + 4];
} lw_shape_string;
lw_shape_string lw_shape_text(int rank, const int64_t *shape);

/* Copies a host view's elements to `packed`, each once though it be broadcast, and returns the view of the
 * copy. lw_view_packed_bytes gives the room that takes. */
lw_array lw_view_pack(const lw_array *array, void *packed);
size_t lw_view_packed_bytes(const lw_array *array);
