/* /etc/ld.so.cache, in the format of glibc 2.2 and later. */
#pragma once

#include "base/bytes.h"
#include "base/vec.h"

/* The paths listed for a name or str_glob pattern, best first. `cache` must be followed by a NUL.
 */
Strings ld_cache_find(Arena *arena, Bytes cache, const char *name);
