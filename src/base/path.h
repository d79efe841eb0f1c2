/* Paths as text. Nothing here looks at the disk. */
#pragma once

#include "base/arena.h"

const char *path_name(const char *path);
/* "." for a bare name, and "/" for "/". */
const char *path_parent(Arena *arena, const char *path);
const char *path_join(Arena *arena, const char *folder, const char *name);
/* Without "." and doubled slashes, and with ".." resolved as far as the text allows. */
const char *path_normal(Arena *arena, const char *path);
/* What follows `folder` and its slash, or NULL if `path` is not inside it. */
const char *path_within(const char *path, const char *folder);
