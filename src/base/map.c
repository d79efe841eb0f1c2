#include "base/map.h"

#include <stdint.h>
#include <string.h>

struct MapSlot {
    const char *key;
    size_t value;
};

/* FNV-1a. */
uint64_t map_hash(const char *key)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (; *key; key++)
        hash = (hash ^ (uint8_t)*key) * 0x100000001b3;
    return hash ^ (hash >> 32);
}

/* The slot that holds `key`, or the free one where it belongs. */
static MapSlot *slot_for(const Map *map, const char *key)
{
    size_t mask = map->capacity - 1;
    size_t index = map_hash(key) & mask;
    while (map->slots[index].key && strcmp(map->slots[index].key, key) != 0)
        index = (index + 1) & mask;
    return &map->slots[index];
}

static bool grow(Arena *arena, Map *map)
{
    Map grown = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 16};
    grown.slots = arena_alloc(arena, grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].key)
            *slot_for(&grown, map->slots[i].key) = map->slots[i];
    *map = grown;
    return true;
}

bool map_get(const Map *map, const char *key, size_t *value)
{
    const MapSlot *slot = map->capacity ? slot_for(map, key) : NULL;
    if (!slot || !slot->key)
        return false;
    if (value)
        *value = slot->value;
    return true;
}

bool map_put(Arena *arena, Map *map, const char *key, size_t value)
{
    if (map->count * 3 >= map->capacity * 2 && !grow(arena, map))
        return false;
    MapSlot *slot = slot_for(map, key);
    bool is_new = !slot->key;
    map->count += is_new;
    *slot = (MapSlot){key, value};
    return is_new;
}
