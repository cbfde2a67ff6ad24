/* A complex array is two real ones to all that follows: views of its parts, with twice its strides. */
#pragma once
#include "compiler/typed.h"
#include "runtime/room.h"

/* Some of the arrays may be null. */
static inline int lw_count_complex(const lw_array *const *arrays, int count)
{
    int found = 0;
    for (int i = 0; i < count; i++)
        found += arrays[i] && lw_is_complex(arrays[i]->type);
    return found;
}

/* The request with its complex inputs as parts, and with its outputs too if `splits_outputs`. It points into
 * the room, which is not allocated again for the same types. The layouts have been checked. */
lw_status lw_split_complex(const lw_request *request, bool splits_outputs, lw_room *room, lw_request *parts);

/* Whether copying one to the other is a copy of real arrays with one more axis, which is often contiguous.
 * Sets `pairs` to those. */
bool lw_copies_as_reals(const lw_array *from, const lw_array *to, lw_array pairs[2]);
