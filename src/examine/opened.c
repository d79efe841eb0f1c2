#include "examine/opened.h"

#include "base/text.h"
#include "catalog/modules.h"
#include "packages/mentions.h"

#include <string.h>

/* The one of `names` that stands in the file, or NULL. */
static const char *named_in(Arena *arena, const char *path, Strings names)
{
    Mentions mentions = {0};
    EACH (const String, name, names)
        PUSH(arena, mentions, mention_of(arena, *name));
    const Mention *found = mentions.count ? binary_mentions(path, mentions) : NULL;
    return found ? names.items[found - mentions.items] : NULL;
}

Strings opened_needs(Arena *arena, const Requester *requester)
{
    Strings names = {0};
    OpenedSets sets = catalog_opened_by(arena, requester->path);
    EACH (const Opened, opened, sets) {
        const char *name =
            opened->cuda_major ? NULL : named_in(arena, requester->path, opened->libraries);
        if (name && !strings_contain(requester->linkage.needed, name))
            PUSH(arena, names, name);
    }
    return names;
}

static bool misses_wheels(Arena *arena, const Linkage *linkage, Strings names)
{
    const char *paths = linkage->runpath ? linkage->runpath : linkage->rpath;
    EACH (const String, name, names) {
        const char *stem = *name + strlen("lib");
        if (!paths ||
            !strstr(paths, arena_printf(arena, "/nvidia/%.*s/", (int)strcspn(stem, "."), stem)))
            return true;
    }
    return false;
}

static bool can_open(LibrarySearch *search, const Requester *requester, Strings folders,
                     Strings names)
{
    EACH (const String, name, names)
        if (strings_contain(requester->linkage.needed, *name) ||
            search_library(search, requester, *name).path ||
            search_folders(search, requester, folders, *name))
            return true;
    return false;
}

/* Of several majors only one will do, and the file does not say which. */
static const char *name_of(Arena *arena, Strings names)
{
    const char *first = names.items[0];
    return names.count > 1 ? arena_copy_n(arena, first, strcspn(first, ".")) : first;
}

UnmetNeeds opened_in_vain(LibrarySearch *search, const Requester *requester,
                          const Preloads *preloads)
{
    Arena *arena = search->arena;
    UnmetNeeds unmet = {0};
    OpenedSets sets = catalog_opened_by(arena, requester->path);
    EACH (const Opened, opened, sets) {
        if (opened->libraries.count == 0)
            PUSH(arena, unmet, (Unmet){0});
        if (!opened->cuda_major || arena->exhausted)
            continue;
        bool misses =
            !opened->finds_wheels && misses_wheels(arena, &requester->linkage, opened->libraries);
        /* conda's lib counts in any case, since activating may add it. */
        Strings folders = opened->finds_wheels ? preloads->all : preloads->of_conda;
        EACH (const String, library, opened->libraries) {
            Strings names = str_split(arena, *library, '|');
            if (names.count > 0 && !can_open(search, requester, folders, names))
                PUSH(arena, unmet,
                     (Unmet){.library = name_of(arena, names),
                             .cuda_major = opened->cuda_major,
                             .misses_wheels = misses});
        }
    }
    return unmet;
}
