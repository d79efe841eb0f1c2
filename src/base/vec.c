#include "base/vec.h"

#include <string.h>

void *vec_reserve(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (count < *capacity)
        return items;
    size_t larger = count == 0 ? 2 : count * 2;
    void *storage = arena_alloc(arena, larger, item_size);
    if (!storage)
        return items;
    if (count > 0)
        memcpy(storage, items, count * item_size);
    *capacity = larger;
    return storage;
}
