#include "os/locator.h"

#include "base/path.h"
#include "os/file.h"

const char *locate(Locator *locator, Arena *arena, const char *path)
{
    Arena scratch = {0};
    const char *folder = path_parent(&scratch, path);
    size_t index = locator->real_folders.count;
    if (!map_get(&locator->by_folder, folder, &index)) {
        map_put(locator->arena, &locator->by_folder, arena_copy(locator->arena, folder), index);
        PUSH(locator->arena, locator->real_folders, file_real_path(locator->arena, folder));
    }
    arena_free_into(&scratch, locator->arena);
    const char *real =
        index < locator->real_folders.count ? locator->real_folders.items[index] : NULL;
    return real ? path_join(arena, real, path_name(path)) : path;
}
