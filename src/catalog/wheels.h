/* Where wheels are to be had that the table of releases need not list. */
#pragma once

#include "base/arena.h"

/* The index that the version's label names, or NULL. `version` may be NULL. */
const char *catalog_index_of_label(Arena *arena, const char *name, const char *version);

typedef struct {
    const char *package; /* NULL if none is known */
    const char *versions;
    const char *folder; /* below site-packages */
} DllWheel;

/* For a name in lower case, and the CUDA major of the file that imports it, or 0. */
DllWheel catalog_wheel_of_dll(const char *name, int major);
