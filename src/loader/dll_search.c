#include "loader/dll_search.h"

#include "base/path.h"
#include "base/text.h"
#include "os/file.h"
#include "os/system.h"

/* A Windows program ignores the case of a name, on whatever disk its files lie now. */
static const char *in_folder(DllSearch *search, const char *folder, const char *name)
{
    Arena *arena = search->arena;
    Strings names = {0};
    Error ignored;
    if (map_put(arena, &search->listed, folder, 0) && folder_list(folder, arena, &names, &ignored))
        EACH (const String, each, names) {
            map_put(arena, &search->by_name, path_join(arena, folder, str_lower(arena, *each)),
                    search->paths.count);
            PUSH(arena, search->paths, path_join(arena, folder, *each));
        }
    size_t index;
    if (!map_get(&search->by_name, path_join(arena, folder, name), &index) || arena->exhausted)
        return NULL;
    const char *path = search->paths.items[index];
    return file_exists(path) ? locate(search->locator, arena, path) : NULL;
}

static const char *in_folders(DllSearch *search, Strings folders, const char *name)
{
    const char *found = NULL;
    EACH (const String, folder, folders)
        found = found ? found : in_folder(search, *folder, name);
    return found;
}

/* torch, CuPy and llama-cpp-python all fall back on the toolkit that NVIDIA's installer names. */
static Strings toolkit_folders(Arena *arena)
{
    const char *root = system_setting("CUDA_PATH");
    Strings folders = {0};
    if (!root)
        return folders;
    folders = STRINGS(arena, path_join(arena, root, "bin"), path_join(arena, root, "bin/x64"));
    strings_append(arena, &folders, folder_match(arena, root, "../v*/bin"));
    strings_append(arena, &folders, folder_match(arena, root, "../v*/bin/x64"));
    return folders;
}

/* Ollama and LM Studio add these before they load one of ggml's backends. */
static Strings backend_folders(Arena *arena, const char *backend)
{
    const char *above = path_join(arena, path_parent(arena, backend), "..");
    Strings folders = folder_match(arena, above, "vendor/*");
    PUSH(arena, folders, above);
    return folders;
}

static Strings system_dll_folders(Arena *arena)
{
    const char *windows = system_setting("SystemRoot");
    return windows ? STRINGS(arena, path_join(arena, windows, "System32"), windows) : (Strings){0};
}

bool is_system_dll(Arena *arena, const char *path)
{
    const char *windows = system_setting("SystemRoot");
    return windows && path_within(str_lower(arena, path), str_lower(arena, windows));
}

Located search_dll(DllSearch *search, const Requester *requester, Strings added, const char *name)
{
    Arena *arena = search->arena;
    const Requester *first = requester;
    while (first->parent)
        first = first->parent;
    bool is_program = str_ends(first->linkage.own_name, ".exe");
    /* A program's own folder serves all its DLLs; a DLL that is loaded by path serves its imports.
     */
    const char *found = in_folder(search, path_parent(arena, first->path), name);
    if (!found && !is_program)
        found = in_folders(search, added, name);
    if (!found && !is_program)
        found = in_folder(search, path_parent(arena, requester->path), name);
    if (!found && !is_program && str_starts(first->linkage.own_name, "ggml"))
        found = in_folders(search, backend_folders(arena, first->path), name);
    if (found || !search->sees_host)
        return (Located){.path = found};
    found = in_folders(search, system_dll_folders(arena), name);
    if (!found && added.count > 0)
        found = in_folders(search, toolkit_folders(arena), name);
    /* Since 3.8, Python leaves PATH out of the search for an extension's imports. */
    if (found || str_ends(first->linkage.own_name, ".pyd"))
        return (Located){.path = found};
    found = in_folders(search, system_folders(arena, "PATH"), name);
    return (Located){found, .is_by_variable = found != NULL};
}
