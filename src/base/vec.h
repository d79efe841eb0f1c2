/* Lists that grow in an arena. Empty when zeroed. */
#pragma once

#include "base/arena.h"

#include <stdlib.h>

#define VEC(type)                                                                                  \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

/* Returns storage with room for one more item, or the old storage if memory ran out. */
void *vec_reserve(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size);

/* Appends a value, which must not lie in the list itself. */
#define PUSH(arena, vec, ...)                                                                      \
    do {                                                                                           \
        (vec).items =                                                                              \
            vec_reserve(arena, (vec).items, (vec).count, &(vec).capacity, sizeof *(vec).items);    \
        if ((vec).count < (vec).capacity) {                                                        \
            (vec).items[(vec).count] = __VA_ARGS__;                                                \
            (vec).count++;                                                                         \
        }                                                                                          \
    } while (0)

/* Walks a pointer over anything with `items` and `count`. The list must not grow meanwhile. */
#define EACH(type, item, vec)                                                                      \
    for (type *item = (vec).items; item && item < (vec).items + (vec).count; item++)

#define SORT(vec, compare)                                                                         \
    do {                                                                                           \
        if ((vec).items && (vec).count > 1)                                                        \
            qsort((vec).items, (vec).count, sizeof *(vec).items, compare);                         \
    } while (0)

/* -1, 0 or 1, for comparison functions. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

typedef const char *String;
typedef VEC(String) Strings;
typedef VEC(size_t) Indices;
