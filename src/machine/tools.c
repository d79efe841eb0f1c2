#include "machine/tools.h"

#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "catalog/assemblers.h"
#include "catalog/libraries.h"
#include "formats/cubin.h"
#include "formats/ld_cache.h"
#include "loader/peek.h"
#include "machine/nvcc.h"
#include "os/file.h"
#include "os/host.h"
#include "os/system.h"

typedef struct {
    Arena *arena;
    Tools tools;
    Map seen;
} Search;

/* nvrtc-builtins64_118.dll is of 11.8. */
static Version version_by_dll_companion(Arena *arena, const char *path)
{
    int major = str_number(str_after(path_name(path), "nvrtc64_")) / 10;
    Strings companions = folder_match(arena, path_parent(arena, path),
                                      arena_printf(arena, "nvrtc-builtins64_%d?.dll", major));
    if (companions.count == 0)
        return (Version){0};
    const char *newest = path_name(companions.items[companions.count - 1]);
    return version_of((unsigned)major,
                      (unsigned)str_number(str_after(newest, "nvrtc-builtins64_")) % 10);
}

Version tool_version(const char *path)
{
    Arena scratch = {0};
    const char *banner = text_in_program(&scratch, path, TOOLKIT_BANNER);
    Version version = toolkit_in_banner(bytes_of(banner ? banner : ""));
    /* Not every NVRTC has the banner, but each has a companion that is named for its release. */
    const char *major = str_after(path_name(path), "libnvrtc.so.");
    if (!version_known(version) && major) {
        const char *pattern =
            arena_printf(&scratch, "libnvrtc-builtins.so.%d.*", str_number(major));
        Strings companions = folder_match(&scratch, path_parent(&scratch, path), pattern);
        EACH (const String, companion, companions) {
            Version named =
                version_parse(str_after(path_name(*companion), "libnvrtc-builtins.so."));
            version = version_max(version, version_of(named.major, named.minor));
        }
    }
    if (!version_known(version) && str_glob(NVRTC_DLLS, path_name(path)))
        version = version_by_dll_companion(&scratch, path);
    arena_free(&scratch);
    return version;
}

static void consider(Search *search, ToolKind kind, const char *path, const char *found_by,
                     bool can_win)
{
    FileInfo info;
    Error ignored;
    if (!file_info(path, &info, &ignored) || info.kind != FILE_REGULAR ||
        (kind != TOOL_NVRTC && !info.is_executable && !str_ends(path, ".exe")) ||
        !map_put(search->arena, &search->seen, file_identity(search->arena, &info), 0))
        return;
    Tool tool = {.kind = kind, .path = path, .found_by = found_by, .wins = can_win};
    EACH (const Tool, other, search->tools)
        tool.wins &= other->kind != kind || !other->wins;
    tool.version = tool_version(path);
    PUSH(search->arena, search->tools, tool);
}

static void look_for_programs(Search *search, const char *folder, const char *found_by,
                              bool can_win)
{
    consider(search, TOOL_NVCC, program_in(search->arena, folder, "nvcc"), found_by, can_win);
    consider(search, TOOL_PTXAS, program_in(search->arena, folder, "ptxas"), found_by, can_win);
}

static void look_for_libraries(Search *search, const char *folder, const char *found_by,
                               bool can_win)
{
    Strings paths =
        folder_match(search->arena, folder, HOST.loads_dlls ? NVRTC_DLLS : "libnvrtc.so.*");
    EACH (const String, path, paths)
        consider(search, TOOL_NVRTC, *path, found_by, can_win);
}

static void look_in_toolkit(Search *search, const char *root, const char *found_by, bool can_win)
{
    if (!root)
        return;
    look_for_programs(search, path_join(search->arena, root, "bin"), found_by, can_win);
    Strings folders =
        str_split(search->arena, HOST.loads_dlls ? "bin bin/x64 Library/bin" : "lib64 lib", ' ');
    EACH (const String, folder, folders)
        look_for_libraries(search, path_join(search->arena, root, *folder), found_by, can_win);
}

static void look_below(Search *search, const char *parent, const char *pattern)
{
    Strings folders = parent ? folder_match(search->arena, parent, pattern) : (Strings){0};
    EACH (const String, folder, folders)
        look_in_toolkit(search, *folder, "the usual places", false);
}

static void look_for_cached_nvrtc(Search *search)
{
    Arena scratch = {0};
    Bytes cache;
    Error ignored;
    if (file_read_all(system_path(&scratch, "/etc/ld.so.cache"), &scratch, &cache, &ignored)) {
        Strings paths = ld_cache_find(&scratch, cache, "libnvrtc.so.*");
        EACH (const String, path, paths)
            consider(search, TOOL_NVRTC, arena_copy(search->arena, system_path(&scratch, *path)),
                     "ld.so.cache", true);
    }
    arena_free_into(&scratch, search->arena);
}

static void look_in_packages(Search *search, Packages packages)
{
    EACH (const PackageRef, package, packages) {
        EACH (const String, path, (*package)->programs) {
            const char *name = path_name(*path);
            ToolKind kind = str_starts(name, "ptxas")  ? TOOL_PTXAS
                            : str_starts(name, "nvcc") ? TOOL_NVCC
                                                       : TOOL_NVRTC;
            if (!(*package)->is_shadowed)
                consider(search, kind, *path, (*package)->name, kind == TOOL_NVRTC);
        }
    }
}

static Search search_everywhere(Arena *arena, Packages packages)
{
    Search search = {.arena = arena};
    Strings folders = system_folders(arena, "PATH");
    EACH (const String, folder, folders)
        look_for_programs(&search, *folder, "PATH", true);
    /* Packages load their own NVRTC by its path, ahead of the loader's choice. */
    look_in_packages(&search, packages);
    /* Python on Windows adds this one to the search, and leaves PATH out. */
    look_in_toolkit(&search, HOST.loads_dlls ? system_setting("CUDA_PATH") : NULL, "CUDA_PATH",
                    true);
    const char *variable = HOST.loads_dlls ? "PATH" : "LD_LIBRARY_PATH";
    folders = system_folders(arena, variable);
    EACH (const String, folder, folders)
        look_for_libraries(&search, *folder, variable, true);
    if (system_setting("CUDACXX"))
        consider(&search, TOOL_NVCC, system_setting("CUDACXX"), "CUDACXX", true);
    static const char *const roots[] = {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"};
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        look_in_toolkit(&search, system_setting(roots[i]), roots[i], true);
    look_for_cached_nvrtc(&search);
    look_below(&search, system_path(arena, "/usr/local"), "cuda*");
    look_below(&search, system_path(arena, "/opt"), "cuda*");
    look_below(&search, system_setting("ProgramFiles"), "NVIDIA GPU Computing Toolkit/CUDA/v*");
    /* Where our own fixes install them. */
    look_below(&search, system_setting("HOME"), "cuda-*");
    return search;
}

Tools find_tools(Arena *arena, Packages packages)
{
    Tools tools = search_everywhere(arena, packages).tools;
    ask_default_nvccs(arena, tools);
    return tools;
}

Tools find_ptxas(Arena *arena, Strings sites)
{
    Strings patterns = catalog_ptxas_places(arena);
    Search search = search_everywhere(arena, (Packages){0});
    EACH (const String, site, sites) {
        EACH (const String, pattern, patterns) {
            Strings paths = folder_match(arena, *site, *pattern);
            EACH (const String, path, paths)
                consider(&search, TOOL_PTXAS, *path, "a package", false);
        }
    }
    return search.tools;
}
