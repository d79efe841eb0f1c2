#include "formats/ld_cache.h"

#include "base/text.h"

#define MAGIC "glibc-ld.so.cache1.1"
#define HEADER_SIZE 48
#define ENTRY_SIZE 24

Strings ld_cache_find(Arena *arena, Bytes cache, const char *name)
{
    /* Before glibc 2.32 a table in an older format comes first. */
    cache = bytes_from(cache, bytes_find(cache, 0, MAGIC));
    uint64_t end = smaller(HEADER_SIZE + (uint64_t)bytes_u32(cache, 20) * ENTRY_SIZE, cache.size);
    cache.size++;
    Strings paths = {0};
    for (uint64_t at = HEADER_SIZE; at < end; at += ENTRY_SIZE)
        if (str_glob(name, bytes_string(cache, bytes_u32(cache, at + 4))))
            PUSH(arena, paths, bytes_string(cache, bytes_u32(cache, at + 8)));
    return paths;
}
