#include "runtime/parts.h"
#include "array/view.h"

/* Strides and offsets may wrap where no element is at them. */
static lw_array part_of(const lw_array *array, bool is_imaginary)
{
    lw_array part = *array;
    part.type = lw_part_type(array->type);
    part.offset = (int64_t)((uint64_t)array->offset + (is_imaginary ? lw_size_of(part.type) : 0));
    for (int axis = 0; axis < array->rank; axis++)
        part.strides[axis] = (int64_t)(2 * (uint64_t)array->strides[axis]);
    return part;
}

/* Fills `arrays` and `others`, and returns the first view that it did not use. */
static lw_array *split(const lw_array *const *whole, int count, bool splits, const lw_array **arrays,
                       int *others, lw_array *views)
{
    for (int i = 0, added = count; i < count; i++) {
        arrays[i] = whole[i];
        others[i] = -1;
        if (!splits || !whole[i] || !lw_is_complex(whole[i]->type))
            continue;
        views[0] = part_of(whole[i], false);
        views[1] = part_of(whole[i], true);
        arrays[i] = views++;
        arrays[added] = views++;
        others[i] = added;
        others[added++] = i;
    }
    return views;
}

lw_status lw_split_complex(const lw_request *request, bool splits_outputs, lw_room *room, lw_request *parts)
{
    *parts = *request;
    parts->input_count += lw_count_complex(request->inputs, request->input_count);
    parts->output_count += splits_outputs ? lw_count_complex(request->outputs, request->output_count) : 0;
    size_t count = (size_t)parts->input_count + (size_t)parts->output_count;
    size_t view_count = 2 * (count - (size_t)request->input_count - (size_t)request->output_count);
    if (view_count == 0)
        return LW_OK;
    lw_array *views =
        lw_room_take(room, view_count * sizeof *views + count * (sizeof(void *) + 2 * sizeof(int)));
    if (!views)
        return lw_out_of_memory();
    const lw_array **inputs = (const lw_array **)(views + view_count),
                   **outputs = inputs + parts->input_count;
    int *other_inputs = (int *)(inputs + count), *other_outputs = other_inputs + parts->input_count;
    int *nodes = other_inputs + count;
    views = split(request->inputs, request->input_count, true, inputs, other_inputs, views);
    split(request->outputs, request->output_count, splits_outputs, outputs, other_outputs, views);
    for (int i = 0; request->output_nodes && i < parts->output_count; i++)
        nodes[i] = request->output_nodes[lw_named_part(other_outputs, i)];
    parts->inputs = inputs;
    parts->outputs = outputs;
    parts->other_inputs = other_inputs;
    parts->other_outputs = other_outputs;
    parts->output_nodes = request->output_nodes ? nodes : NULL;
    return LW_OK;
}

bool lw_copies_as_reals(const lw_array *from, const lw_array *to, lw_array pairs[2])
{
    if (!lw_is_complex(from->type) || !lw_is_complex(to->type) || !lw_same_shape(from, to) ||
        from->rank == LW_MAX_RANK || lw_array_count(from) <= 1 || lw_array_count(from) > INT64_MAX / 2)
        return false;
    for (int i = 0; i < 2; i++) {
        pairs[i] = part_of(i ? to : from, false);
        pairs[i].shape[from->rank] = 2;
        pairs[i].strides[pairs[i].rank++] = 1;
    }
    return true;
}
