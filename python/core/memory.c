/* The memory of arrays. A few large blocks are kept when they are freed, since the system would take them
 * back, and faulting their pages in again costs more than most ops do. */
#include "core.h"

enum { KEPT_BLOCKS = 16, SMALLEST_KEPT = 64 << 10, MOST_KEPT_BYTES = 128 << 20 };

typedef struct block {
    void *data;
    size_t bytes;
} block;

static block kept[KEPT_BLOCKS]; /* the oldest first */
static int kept_count;
static size_t kept_bytes;

static void *take_block(int index)
{
    void *data = kept[index].data;
    kept_bytes -= kept[index].bytes;
    kept_count--;
    memmove(&kept[index], &kept[index + 1], (size_t)(kept_count - index) * sizeof *kept);
    return data;
}

static void free_oldest(void) { lw_array_free(&(lw_array){.data = take_block(0)}); }

bool allocate_data(array_object *array, size_t bytes)
{
    lw_array *view = &array->view;
    if (view->memory == LW_MEMORY_HOST && bytes <= INLINE_BYTES) {
        view->data = array->room + (-(uintptr_t)array->room & (ALIGNMENT - 1));
        return true;
    }
    for (int i = kept_count - 1; i >= 0 && view->memory == LW_MEMORY_HOST && !view->data; i--)
        if (kept[i].bytes == bytes)
            view->data = take_block(i);
    if (!view->data &&
        !succeeded(lw_array_alloc(array->device->handle, view->type, view->rank, view->shape, view)))
        return false;
    array->owned_bytes = bytes ? bytes : 1;
    return true;
}

void free_data(array_object *array)
{
    size_t bytes = array->owned_bytes;
    if (array->view.memory != LW_MEMORY_HOST || bytes < SMALLEST_KEPT || bytes > MOST_KEPT_BYTES / 2) {
        lw_array_free(&array->view);
        return;
    }
    while (kept_count == KEPT_BLOCKS || kept_bytes + bytes > MOST_KEPT_BYTES)
        free_oldest();
    kept[kept_count++] = (block){array->view.data, bytes};
    kept_bytes += bytes;
}
