/* Paths as text. Nothing here looks at the disk. */
#pragma once

#include "base/arena.h"

const char *path_name(const char *path);
/* "." for a bare name, and "/" for "/". */
const char *path_parent(Arena *arena, const char *path);
const char *path_join(Arena *arena, const char *folder, const char *name);
