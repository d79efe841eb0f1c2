/* From the paths that the user gave to the files worth opening, each once, in a fixed order. */
#pragma once

#include "base/map.h"
#include "base/vec.h"

typedef struct {
    const char *path;
    const char *problem; /* why it cannot be read */
    bool is_named;       /* by the user, rather than found in a folder */
} Input;

/* Ready when zeroed but for `arena`. */
typedef struct {
    Arena *arena;
    VEC(Input) inputs;
    size_t passed_over; /* files of no kind that can hold GPU code */
    Map seen;
    Strings links;
} Walk;

void walk_path(Walk *walk, const char *path);
