#include "machine/tools.h"

#include "base/bounds.h"
#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "formats/cubin.h"
#include "formats/elf.h"
#include "os/child.h"
#include "os/file.h"
#include "os/system.h"

#define VERSION_TIMEOUT_MILLISECONDS 5000
#define CHUNK (128 * KIB)
#define BANNER_SIZE 64

typedef struct {
    Arena *arena;
    Tools tools;
    Map seen;
} Search;

static Version find_banner(Source source, Arena *scratch)
{
    uint8_t *buffer = arena_alloc(scratch, CHUNK + BANNER_SIZE, 1);
    Version version = {0};
    Bytes chunk;
    Error ignored;
    for (uint64_t at = 0; buffer && at < source.size && !version_known(version); at += CHUNK) {
        if (!source_peek(source, at, buffer, CHUNK + BANNER_SIZE, &chunk, &ignored))
            break;
        version = toolkit_in_banner(chunk);
    }
    return version;
}

/* Read from the file, since it may belong to an environment that we are only to look at. */
static Version version_in_file(const char *path, bool *is_script)
{
    File file;
    Error ignored;
    if (!file_open(path, &file, &ignored))
        return (Version){0};
    Arena scratch = {0};
    Source source = file_source(&file);
    Elf elf;
    *is_script = !elf_read(source, &scratch, &elf, &ignored);
    const ElfSection *strings = *is_script ? NULL : elf_section_named(&elf, ".rodata");
    if (strings)
        source = source_slice(source, strings->offset, strings->size);
    Version version = find_banner(source, &scratch);
    arena_free(&scratch);
    file_close(&file);
    return version;
}

static Version version_of_tool(Arena *arena, const Tool *tool)
{
    bool is_script = false;
    Version version = version_in_file(tool->path, &is_script);
    if (version_known(version) || !is_script || tool->kind != TOOL_NVCC || !tool->wins)
        return version;
    /* Debian and conda wrap nvcc in a script. This one is what any build would run. */
    Child child = child_start_program((const char *[]){tool->path, "--version", NULL});
    int64_t deadline = system_milliseconds() + VERSION_TIMEOUT_MILLISECONDS;
    return toolkit_in_banner(bytes_of(child_finish(child, deadline, arena).output));
}

static void consider(Search *search, ToolKind kind, const char *path, const char *found_by,
                     bool can_win)
{
    FileInfo info;
    Error ignored;
    if (!file_info(path, &info, &ignored) || info.kind != FILE_REGULAR ||
        (kind != TOOL_NVRTC && !info.is_executable) ||
        !map_put(search->arena, &search->seen, file_identity(search->arena, &info), 0))
        return;
    Tool tool = {.kind = kind, .path = path, .found_by = found_by, .wins = can_win};
    EACH (const Tool, other, search->tools)
        tool.wins &= other->kind != kind || !other->wins;
    tool.version = version_of_tool(search->arena, &tool);
    PUSH(search->arena, search->tools, tool);
}

static void look_for_programs(Search *search, const char *folder, const char *found_by,
                              bool can_win)
{
    consider(search, TOOL_NVCC, path_join(search->arena, folder, "nvcc"), found_by, can_win);
    consider(search, TOOL_PTXAS, path_join(search->arena, folder, "ptxas"), found_by, can_win);
}

static void look_for_libraries(Search *search, const char *folder, const char *found_by,
                               bool can_win)
{
    Strings paths = folder_match(search->arena, folder, "libnvrtc.so.*");
    EACH (const String, path, paths)
        consider(search, TOOL_NVRTC, *path, found_by, can_win);
}

static void look_in_toolkit(Search *search, const char *root, const char *found_by, bool can_win)
{
    if (!root)
        return;
    look_for_programs(search, path_join(search->arena, root, "bin"), found_by, can_win);
    look_for_libraries(search, path_join(search->arena, root, "lib64"), found_by, false);
    look_for_libraries(search, path_join(search->arena, root, "lib"), found_by, false);
}

static Strings path_list(Arena *arena, const char *variable)
{
    const char *value = system_setting(variable);
    return value ? str_split(arena, value, ':') : (Strings){0};
}

Tools find_tools(Arena *arena)
{
    Search search = {.arena = arena};
    Strings folders = path_list(arena, "PATH");
    EACH (const String, folder, folders)
        look_for_programs(&search, **folder ? *folder : ".", "PATH", true);
    folders = path_list(arena, "LD_LIBRARY_PATH");
    EACH (const String, folder, folders)
        look_for_libraries(&search, **folder ? *folder : ".", "LD_LIBRARY_PATH", true);
    if (system_setting("CUDACXX"))
        consider(&search, TOOL_NVCC, system_setting("CUDACXX"), "CUDACXX", true);
    static const char *const roots[] = {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"};
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        look_in_toolkit(&search, system_setting(roots[i]), roots[i], true);
    static const char *const parents[] = {"/usr/local", "/opt"};
    for (size_t i = 0; i < COUNT_OF(parents); i++) {
        folders = folder_match(arena, system_path(arena, parents[i]), "cuda*");
        EACH (const String, folder, folders)
            look_in_toolkit(&search, *folder, "the usual places", false);
    }
    return search.tools;
}
