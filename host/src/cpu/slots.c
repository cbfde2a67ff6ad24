/* Shares slots between values by liveness, so that a long routine touches few buffers. */
#include "base/error.h"
#include "cpu/routine.h"
#include <stdlib.h>

enum { NONE = -1 };

typedef struct lifetime {
    int end;      /* the last instruction that uses the value */
    int list_end; /* the end of the list that defines it; 0 until then */
    bool is_pinned;
    int slot;
    int next_free; /* another value whose slot is free */
} lifetime;

typedef struct allocator {
    lifetime *values;
    int slot_count, first_free;
} allocator;

/* A value keeps its slot to itself if a later list uses it, or if the slot is pointed elsewhere. */
static void measure(const lw_routine *routine, int list, lifetime *values)
{
    for (int at = routine->start[list]; at < routine->start[list + 1]; at++) {
        const lw_instruction *next = &routine->code[at];
        for (int k = 0; k < 5; k++) {
            int slot = k < 3 ? next->in[k] : next->out[k - 3];
            if (slot == NONE)
                continue;
            lifetime *value = &values[slot];
            value->list_end = value->list_end ? value->list_end : routine->start[list + 1];
            value->end = at;
            value->is_pinned |= at >= value->list_end || next->opcode == LW_DO_RECALL;
        }
    }
}

static void define(allocator *a, int index)
{
    lifetime *value = &a->values[index];
    if (value->slot != NONE)
        return;
    if (value->is_pinned || a->first_free == NONE) {
        value->slot = a->slot_count++;
    } else {
        value->slot = a->values[a->first_free].slot;
        a->first_free = a->values[a->first_free].next_free;
    }
}

static void release_dead(allocator *a, const int32_t *indices, int count, int at)
{
    for (int k = 0; k < count; k++) {
        lifetime *value = indices[k] == NONE ? NULL : &a->values[indices[k]];
        if (value && !value->is_pinned && value->end == at) {
            value->end = NONE;
            value->next_free = a->first_free;
            a->first_free = indices[k];
        }
    }
}

static void rename_slots(const allocator *a, int32_t *indices, int count)
{
    for (int k = 0; k < count; k++)
        if (indices[k] != NONE)
            indices[k] = a->values[indices[k]].slot;
}

static void assign(allocator *a, lw_instruction *next, int at)
{
    if (next->opcode == LW_DO_LOOP) /* only these may always work in place */
        release_dead(a, next->in, 3, at);
    for (int k = 0; k < 2; k++)
        if (next->out[k] != NONE)
            define(a, next->out[k]);
    release_dead(a, next->in, 3, at);
    release_dead(a, next->out, 2, at);
    rename_slots(a, next->in, 3);
    rename_slots(a, next->out, 2);
}

lw_status lw_routine_share_slots(const lw_stage *stage, lw_routine *routine)
{
    allocator a = {calloc((size_t)routine->slot_count, sizeof(lifetime)), stage->operand_count, NONE};
    if (!a.values)
        return lw_out_of_memory();
    for (int i = 0; i < routine->slot_count; i++) {
        a.values[i].is_pinned = i < stage->operand_count;
        a.values[i].slot = a.values[i].is_pinned ? i : NONE;
    }
    for (int list = 0; list <= lw_closing_list(stage); list++)
        measure(routine, list, a.values);
    for (int at = 0; at < routine->start[lw_closing_list(stage) + 1]; at++)
        assign(&a, &routine->code[at], at);
    routine->slot_count = a.slot_count;
    free(a.values);
    return LW_OK;
}
