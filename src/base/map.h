/* A hash table from strings to numbers, in an arena. Empty when zeroed. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

typedef struct MapSlot MapSlot;

typedef struct {
    MapSlot *slots;
    size_t count;
    size_t capacity;
} Map;

uint64_t map_hash(const char *key);

/* `value` may be NULL. */
bool map_get(const Map *map, const char *key, size_t *value);

/* Keeps `key` itself, not a copy. Returns whether the key is new. */
bool map_put(Arena *arena, Map *map, const char *key, size_t value);
