#include "examine/preloads.h"

#include "base/path.h"
#include "base/text.h"
#include "catalog/preloads.h"
#include "os/file.h"

#include <string.h>

static void add_site(Arena *arena, const char *site, Preloads *preloads)
{
    Strings torches = folder_match(arena, site, "torch-*.dist-info");
    Version torch = torches.count ? version_parse(str_after(path_name(torches.items[0]), "torch-"))
                                  : (Version){0};
    Preload preload;
    for (size_t i = 0; catalog_preload(i, torch, &preload); i++) {
        Strings folders = folder_match(arena, site, preload.folder);
        strings_append(arena, preload.is_for_windows ? &preloads->for_dlls : &preloads->all,
                       folders);
        if (preload.beats_loader)
            strings_append(arena, &preloads->first, folders);
    }
    /* conda's python has the environment's own lib folder on its run path. */
    const char *prefix = path_normal(arena, path_join(arena, site, "../../.."));
    if (folder_exists(path_join(arena, prefix, "conda-meta"))) {
        const char *lib = path_join(arena, prefix, "lib");
        PUSH(arena, preloads->all, lib);
        PUSH(arena, preloads->of_conda, lib);
    }
}

static const char *site_around(Arena *arena, const char *path)
{
    while (strlen(path) > 1) {
        path = path_parent(arena, path);
        if (str_glob_any("site-packages dist-packages", path_name(path)))
            return path;
    }
    return "";
}

static void learn_site(PreloadSearch *search, const char *site)
{
    Arena *arena = search->arena;
    Preloads *preloads = arena_alloc(arena, 1, sizeof *preloads);
    if (!preloads)
        return;
    if (*site)
        add_site(arena, site, preloads);
    EACH (const String, other, search->sites)
        if (!str_equal(*other, site))
            add_site(arena, *other, preloads);
    map_put(arena, &search->by_site, arena_copy(arena, site), search->known.count);
    PUSH(arena, search->known, preloads);
}

const Preloads *preloads_for(PreloadSearch *search, const char *path)
{
    static const Preloads none;
    Arena scratch = {0};
    const char *site = site_around(&scratch, locate(search->locator, &scratch, path));
    size_t index = search->known.count;
    if (!map_get(&search->by_site, site, &index))
        learn_site(search, site);
    arena_free_into(&scratch, search->arena);
    return index < search->known.count ? search->known.items[index] : &none;
}
