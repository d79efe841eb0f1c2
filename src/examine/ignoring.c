#include "examine/ignoring.h"

#include "base/path.h"
#include "base/text.h"

#include <string.h>

bool is_ignored(Arena *arena, const char *path, Strings patterns)
{
    const char *inner = strstr(path, MEMBER_MARK);
    for (const char *end = inner ? inner : path + strlen(path);;) {
        const char *part = arena_copy_n(arena, path, (size_t)(end - path));
        EACH (const String, pattern, patterns)
            if (str_glob(*pattern, part) || str_glob(arena_printf(arena, "*/%s", *pattern), part))
                return true;
        if (!*end)
            return false;
        inner = strstr(end + 1, MEMBER_MARK);
        end = inner ? inner : end + strlen(end);
    }
}

size_t drop_ignored(Examination *examination, Strings patterns)
{
    Arena scratch = {0};
    size_t count = examination->files.count;
    size_t *places = patterns.count ? arena_alloc(&scratch, count, sizeof *places) : NULL;
    size_t files = 0;
    size_t findings = 0;
    for (size_t i = 0; places && i < count; i++) {
        const FileReport *file = &examination->files.items[i];
        places[i] = is_ignored(&scratch, file->path, patterns) ? NOT_FOUND : files++;
        if (places[i] != NOT_FOUND)
            examination->files.items[places[i]] = *file;
    }
    if (places) {
        EACH (Finding, finding, examination->findings)
            if ((finding->file = places[finding->file]) != NOT_FOUND)
                examination->findings.items[findings++] = *finding;
        examination->files.count = files;
        examination->findings.count = findings;
    }
    arena_free_into(&scratch, &examination->arena);
    return count - examination->files.count;
}
