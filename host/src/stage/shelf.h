/* Tables that a device keeps between calls, bounded in number and in bytes. It takes no lock: a thread takes
 * an item off the shelf while it uses it, and another that wants the same meanwhile makes its own. */
#pragma once
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

enum { LW_SHELF_SLOTS = 32, LW_SHELF_BYTES = 256 << 20 };

/* The first member of what is kept. */
typedef struct lw_shelved {
    uint64_t key;
    size_t bytes;
    void (*destroy)(struct lw_shelved *item);
} lw_shelved;

/* It starts zeroed. The keys are copies, to be read without taking an item. */
typedef struct lw_shelf {
    lw_shelved *_Atomic items[LW_SHELF_SLOTS];
    _Atomic uint64_t keys[LW_SHELF_SLOTS];
    atomic_size_t bytes; /* of all that it has accepted, also while in use */
    atomic_uint next_to_go;
} lw_shelf;

/* Null if there is none. */
lw_shelved *lw_shelf_take(lw_shelf *shelf, uint64_t key);

/* For what was taken, and for a new item. Either may be destroyed at once. */
void lw_shelf_return(lw_shelf *shelf, lw_shelved *item);
void lw_shelf_add(lw_shelf *shelf, lw_shelved *item);

void lw_shelf_clear(lw_shelf *shelf);
