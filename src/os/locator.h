/* file_location for many files, which share few folders. */
#pragma once

#include "base/map.h"
#include "base/vec.h"

/* Ready when zeroed but for the arena. It does not see later changes on the disk. */
typedef struct {
    Arena *arena;
    Map by_folder;
    Strings real_folders; /* NULL for one that has none */
} Locator;

const char *locate(Locator *locator, Arena *arena, const char *path);
