#include "examine/image_tree.h"

#include "base/bytes.h"
#include "base/path.h"
#include "base/text.h"
#include "catalog/caches.h"
#include "catalog/preloads.h"
#include "model/image.h"
#include "os/system.h"

#include <stdio.h>
#include <string.h>

/* The kernel's own limits. */
#define MOST_LINKS 40
#define LONGEST_PATH 4096

#define SYSTEM_FOLDERS                                                                             \
    "/lib:/usr/lib:/lib64:/usr/lib64:/lib/x86_64-linux-gnu:/usr/lib/x86_64-linux-gnu:"             \
    "/lib/aarch64-linux-gnu:/usr/lib/aarch64-linux-gnu"

bool is_library_name(const char *name)
{
    return str_glob_any("*.so *.so.*", path_name(name));
}

bool is_loader_setting(const char *name)
{
    return str_glob_any("etc/ld.so.conf etc/ld.so.conf.d/*.conf", name);
}

void tree_add(ImageTree *tree, TreeEntry entry)
{
    map_put(tree->arena, &tree->by_name, entry.name, tree->entries.count);
    PUSH(tree->arena, tree->entries, entry);
}

static const TreeEntry *entry_at(const ImageTree *tree, const char *name)
{
    size_t index = NOT_FOUND;
    map_get(&tree->by_name, name, &index);
    return index < tree->entries.count ? &tree->entries.items[index] : NULL;
}

/* The name that a path leads to, with the image as its root. NULL if its links loop. */
static const char *resolve(const ImageTree *tree, Arena *arena, const char *path)
{
    char done[LONGEST_PATH] = "";
    for (int links = 0; *(path += strspn(path, "/"));) {
        size_t length = strcspn(path, "/");
        size_t end = strlen(done);
        char *slash = strrchr(done, '/');
        if (length == 2 && str_starts(path, "..")) {
            *(slash ? slash : done) = 0;
        } else if (length != 1 || *path != '.') {
            if (end + length + 2 > sizeof done)
                return NULL;
            snprintf(done + end, sizeof done - end, "%s%.*s", end ? "/" : "", (int)length, path);
        }
        path += length;
        const TreeEntry *entry = entry_at(tree, done);
        if (!entry || !entry->link)
            continue;
        if (++links > MOST_LINKS)
            return NULL;
        done[*entry->link == '/' ? 0 : end] = 0;
        path = arena_printf(arena, "%s%s", entry->link, path);
    }
    return arena_copy(arena, done);
}

static bool has_file(const ImageTree *tree, const char *folder, const char *name)
{
    Arena scratch = {0};
    const char *real = resolve(tree, &scratch, arena_printf(&scratch, "%s/%s", folder, name));
    bool has = real && entry_at(tree, real);
    arena_free_into(&scratch, tree->arena);
    return has;
}

static bool is_preloaded(const char *name)
{
    const char *site = strstr(name, "-packages/");
    Preload preload;
    char glob[128];
    for (size_t i = 0; site && catalog_preload(i, (Version){0}, &preload); i++) {
        snprintf(glob, sizeof glob, "-packages/%s/*", preload.folder);
        if (!preload.is_for_windows && str_glob(glob, site))
            return true;
    }
    return false;
}

/* The container runtime runs ldconfig, so the settings count and not the image's cache. */
static void add_settings(ImageTree *tree, const char *text)
{
    Strings lines = str_split(tree->arena, text, '\n');
    EACH (const String, line, lines) {
        const char *folder =
            str_trim(tree->arena, arena_copy_n(tree->arena, *line, strcspn(*line, "#")));
        if (*folder == '/')
            PUSH(tree->arena, tree->folders, folder);
    }
}

void tree_seal(ImageTree *tree, const char *library_path)
{
    Arena *arena = tree->arena;
    tree->folders = str_split(
        arena, arena_printf(arena, "%s:" SYSTEM_FOLDERS, library_path ? library_path : ""), ':');
    EACH (const TreeEntry, entry, tree->entries) {
        if (entry->text)
            add_settings(tree, entry->text);
        /* Stubs are for linking, and define nothing that works. */
        if (!is_library_name(entry->name) || catalog_is_cached(entry->name) ||
            strstr(entry->name, "/stubs/") || (entry->link && !has_file(tree, "", entry->name)))
            continue;
        map_put(arena, &tree->library_names, path_name(entry->name), 0);
        if (is_preloaded(entry->name))
            map_put(arena, &tree->in_folders, path_name(entry->name), true);
    }
}

static bool is_in_any(const ImageTree *tree, Strings folders, const char *library)
{
    EACH (const String, folder, folders)
        if (has_file(tree, *folder, library))
            return true;
    return false;
}

bool tree_serves(ImageTree *tree, const char *user, const char *run_path, const char *library)
{
    size_t is_found;
    if (!map_get(&tree->in_folders, library, &is_found)) {
        is_found =
            tree_has_anywhere(tree, path_name(library)) && is_in_any(tree, tree->folders, library);
        map_put(tree->arena, &tree->in_folders, library, is_found);
    }
    if (is_found || !run_path)
        return is_found;
    Arena scratch = {0};
    const char *origin = path_parent(&scratch, user);
    run_path = str_replace(&scratch, str_replace(&scratch, run_path, "${ORIGIN}", origin),
                           "$ORIGIN", origin);
    is_found = is_in_any(tree, str_split(&scratch, run_path, ':'), library);
    arena_free_into(&scratch, tree->arena);
    return is_found;
}

bool tree_has_anywhere(const ImageTree *tree, const char *library)
{
    return map_get(&tree->library_names, library, NULL);
}

const char *tree_forward_driver(const ImageTree *tree)
{
    const char *folder = resolve(tree, tree->arena, FORWARD_FOLDER);
    EACH (const TreeEntry, entry, tree->entries)
        if (folder && path_within(entry->name, folder) &&
            str_glob("libcuda.so.*.*", path_name(entry->name)))
            return str_after(path_name(entry->name), "libcuda.so.");
    return NULL;
}
