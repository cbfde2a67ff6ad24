#include "stage/shelf.h"

static void discard(lw_shelf *shelf, lw_shelved *item)
{
    if (item) {
        shelf->bytes -= item->bytes;
        item->destroy(item);
    }
}

static unsigned next_to_go(lw_shelf *shelf) { return shelf->next_to_go++ % LW_SHELF_SLOTS; }

lw_shelved *lw_shelf_take(lw_shelf *shelf, uint64_t key)
{
    for (unsigned slot = 0; slot < LW_SHELF_SLOTS; slot++) {
        if (atomic_load_explicit(&shelf->keys[slot], memory_order_relaxed) != key)
            continue;
        lw_shelved *item = atomic_exchange(&shelf->items[slot], NULL);
        if (item && item->key == key)
            return item;
        if (item)
            lw_shelf_return(shelf, item);
    }
    return NULL;
}

void lw_shelf_return(lw_shelf *shelf, lw_shelved *item)
{
    unsigned slot = 0;
    while (slot < LW_SHELF_SLOTS && atomic_load_explicit(&shelf->items[slot], memory_order_relaxed))
        slot++;
    if (slot == LW_SHELF_SLOTS)
        slot = next_to_go(shelf);
    atomic_store_explicit(&shelf->keys[slot], item->key, memory_order_relaxed);
    discard(shelf, atomic_exchange(&shelf->items[slot], item));
}

void lw_shelf_add(lw_shelf *shelf, lw_shelved *item)
{
    shelf->bytes += item->bytes;
    for (int tries = 0; tries <= LW_SHELF_SLOTS && item->bytes <= LW_SHELF_BYTES; tries++) {
        if (shelf->bytes <= LW_SHELF_BYTES) {
            lw_shelf_return(shelf, item);
            return;
        }
        discard(shelf, atomic_exchange(&shelf->items[next_to_go(shelf)], NULL));
    }
    discard(shelf, item);
}

void lw_shelf_clear(lw_shelf *shelf)
{
    for (unsigned slot = 0; slot < LW_SHELF_SLOTS; slot++)
        discard(shelf, atomic_exchange(&shelf->items[slot], NULL));
}
