#include "loader/search.h"

#include "base/path.h"
#include "base/text.h"
#include "formats/ld_cache.h"
#include "formats/pe.h"
#include "loader/elf_file.h"
#include "os/system.h"

#include <string.h>

/* Windows knows a DLL by the name of its file, in any case of letters. */
static bool read_imports(Arena *arena, Source source, const char *path, Linkage *linkage)
{
    uint8_t buffer[2];
    Bytes start;
    HostFile host;
    Error ignored;
    if (!source_peek(source, 0, buffer, sizeof buffer, &start, &ignored) ||
        !bytes_has_text(start, 0, "MZ") || !pe_host_file(source, arena, &host, &ignored))
        return false;
    *linkage = host.linkage;
    linkage->own_name = str_lower(arena, path_name(path));
    return true;
}

bool read_linkage(Arena *arena, const char *path, Linkage *linkage)
{
    ElfFile file;
    Error ignored;
    if (!elf_file_open(path, &file))
        return false;
    bool ok = file.is_elf ? elf_linkage(&file.elf, arena, linkage, &ignored)
                          : read_imports(arena, file.elf.source, path, linkage);
    elf_file_close(&file, arena);
    return ok;
}

/* A damaged file counts as a library for any processor: the loader stops at it, and so do we. */
static size_t machine_of(const char *path)
{
    File file;
    Error ignored;
    if (!file_exists(path) || !file_open(path, &file, &ignored))
        return 0;
    uint8_t buffer[ELF_HEADER_SIZE];
    Bytes header;
    bool is_elf = source_peek(file_source(&file), 0, buffer, sizeof buffer, &header, &ignored) &&
                  header.size == sizeof buffer && bytes_has_text(header, 0, ELF_MAGIC);
    file_close(&file);
    return !is_elf ? SIZE_MAX : elf_is_64_bit(header) ? bytes_u16(header, 18) : 0;
}

/* The path, kept in the search's arena, if the loader would take that file. */
static const char *accept(LibrarySearch *search, const Requester *requester, const char *path)
{
    size_t machine;
    if (!map_get(&search->machines, path, &machine)) {
        machine = machine_of(path);
        if (machine != 0)
            map_put(search->arena, &search->machines, arena_copy(search->arena, path), machine);
    }
    bool fits = machine == SIZE_MAX || (machine != 0 && machine == requester->linkage.machine);
    return fits ? locate(search->locator, search->arena, path) : NULL;
}

/* The highest x86-64-vN that this processor has, by the feature that marks each level. */
static int processor_level(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return __builtin_cpu_supports("avx512bw") ? 4 : 3;
    return __builtin_cpu_supports("sse4.2") ? 2 : 1;
#else
    return 1;
#endif
}

/* Since glibc 2.33 a copy for a later processor goes before the folder's own. */
static const char *search_hwcaps(LibrarySearch *search, const Requester *requester,
                                 const char *folder, const char *name, Arena *scratch)
{
    size_t is_there;
    if (!map_get(&search->has_hwcaps, folder, &is_there)) {
        is_there = folder_exists(path_join(scratch, folder, "glibc-hwcaps"));
        map_put(search->arena, &search->has_hwcaps, arena_copy(search->arena, folder), is_there);
    }
    const char *found = NULL;
    for (int level = is_there ? processor_level() : 1; level > 1 && !found; level--)
        found = accept(search, requester,
                       arena_printf(scratch, "%s/glibc-hwcaps/x86-64-v%d/%s", folder, level, name));
    return found;
}

const char *search_folders(LibrarySearch *search, const Requester *requester, Strings folders,
                           const char *name)
{
    Arena scratch = {0};
    const char *found = NULL;
    EACH (const String, folder, folders) {
        found = found ? found : search_hwcaps(search, requester, *folder, name, &scratch);
        found = found ? found : accept(search, requester, path_join(&scratch, *folder, name));
    }
    arena_free_into(&scratch, search->arena);
    return found;
}

static const char *with_token(Arena *arena, const char *text, const char *token, const char *value)
{
    text = str_replace(arena, text, arena_printf(arena, "${%s}", token), value);
    return str_replace(arena, text, arena_printf(arena, "$%s", token), value);
}

/* For a program, $ORIGIN is the folder of the real file and not of a link to it. Finding that takes
 * system calls, so it is kept for the program's other needs, and NULL where `paths` has no token.
 */
static const char *origin_for(LibrarySearch *search, Arena *scratch, const Requester *owner,
                              const char *paths)
{
    if (!strchr(paths, '$'))
        return NULL;
    if (owner->parent)
        return path_parent(scratch, owner->path);
    if (!str_equal(search->program, owner->path)) {
        const char *real = file_real_path(scratch, owner->path);
        search->program = arena_copy(search->arena, owner->path);
        search->program_origin = path_parent(search->arena, real ? real : owner->path);
    }
    return search->program_origin;
}

/* Appends what a path can mean once the loader has put in its tokens. $LIB differs by distribution.
 */
static void expand_tokens(Arena *arena, const Requester *owner, const char *origin,
                          const char *path, Strings *paths)
{
    if (!strchr(path, '$')) {
        PUSH(arena, *paths, *path ? path : ".");
        return;
    }
    const char *processor = owner->linkage.machine == ELF_MACHINE_ARM ? "aarch64" : "x86_64";
    const char *const libs[] = {arena_printf(arena, "lib/%s-linux-gnu", processor), "lib64", "lib"};
    path = with_token(arena, path, "PLATFORM", processor);
    for (size_t i = 0; i < (strstr(path, "LIB") ? COUNT_OF(libs) : 1); i++)
        PUSH(arena, *paths,
             with_token(arena, with_token(arena, path, "LIB", libs[i]), "ORIGIN", origin));
}

/* Another machine has its own toolkit and system, and a relative path depends on where the program
 * is started. */
static bool is_in_reach(const LibrarySearch *search, const char *path)
{
    bool is_own = *path == '/' &&
                  !str_glob_any("/usr/local/cuda* /opt/cuda* /opt/nvidia/* /usr/lib* /lib*", path);
    return search->sees_host || is_own || str_starts(path, "$ORIGIN") ||
           str_starts(path, "${ORIGIN}");
}

static const char *search_run_path(LibrarySearch *search, const Requester *requester,
                                   const Requester *owner, const char *list, const char *name)
{
    if (!list || !*list)
        return NULL;
    Arena scratch = {0};
    Strings entries = str_split(&scratch, list, ':');
    Strings folders = {0};
    const char *origin = origin_for(search, &scratch, owner, list);
    EACH (const String, entry, entries)
        if (is_in_reach(search, *entry))
            expand_tokens(&scratch, owner, origin, *entry, &folders);
    const char *found = search_folders(search, requester, folders, name);
    arena_free_into(&scratch, search->arena);
    return found;
}

static const char *search_own_path(LibrarySearch *search, const Requester *requester,
                                   const char *name)
{
    Strings paths = {0};
    const char *found = NULL;
    if (is_in_reach(search, name))
        expand_tokens(search->arena, requester, origin_for(search, search->arena, requester, name),
                      name, &paths);
    EACH (const String, path, paths)
        found = found ? found : accept(search, requester, *path);
    return found;
}

/* Its entries may also be separated by semicolons, and its $ORIGIN is the program's. */
static const char *search_variable(LibrarySearch *search, const Requester *requester,
                                   const char *name, Arena *scratch)
{
    const char *list = system_setting("LD_LIBRARY_PATH");
    const Requester *program = requester;
    while (program->parent)
        program = program->parent;
    return list ? search_run_path(search, requester, program, str_replace(scratch, list, ";", ":"),
                                  name)
                : NULL;
}

static const char *search_system(LibrarySearch *search, const Requester *requester,
                                 const char *name, Arena *scratch)
{
    static const char *const defaults[] = {
        "/lib/x86_64-linux-gnu",
        "/usr/lib/x86_64-linux-gnu",
        "/lib/aarch64-linux-gnu",
        "/usr/lib/aarch64-linux-gnu",
        "/lib64",
        "/usr/lib64",
        "/lib",
        "/usr/lib",
    };
    Error ignored;
    if (!search->cache.data && !file_read_all(system_path(scratch, "/etc/ld.so.cache"),
                                              search->arena, &search->cache, &ignored))
        search->cache = bytes_of("");
    Strings paths = ld_cache_find(scratch, search->cache, name);
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        PUSH(scratch, paths, path_join(scratch, defaults[i], name));
    const char *found = NULL;
    EACH (const String, path, paths)
        if (!found)
            found = accept(search, requester, system_path(scratch, *path));
    return found;
}

Located search_library(LibrarySearch *search, const Requester *requester, const char *name)
{
    Located found = {0};
    if (strchr(name, '/'))
        return (Located){.path = search_own_path(search, requester, name)};
    /* RPATH is inherited from the files that loaded this one, and a RUNPATH turns it off. */
    const Requester *owner = requester->linkage.runpath ? NULL : requester;
    for (; owner && !found.path; owner = owner->parent)
        if (!owner->linkage.runpath)
            found.path = search_run_path(search, requester, owner, owner->linkage.rpath, name);
    Arena scratch = {0};
    if (!found.path && search->sees_host) {
        found.path = search_variable(search, requester, name, &scratch);
        found.is_by_variable = found.path != NULL;
    }
    if (!found.path)
        found.path =
            search_run_path(search, requester, requester, requester->linkage.runpath, name);
    if (!found.path && search->sees_host)
        found.path = search_system(search, requester, name, &scratch);
    arena_free_into(&scratch, search->arena);
    return found;
}

static bool read_symbols(Arena *arena, const char *path, const char *prefix, bool defined,
                         Strings *names)
{
    ElfFile file;
    Error ignored;
    if (!elf_file_open(path, &file))
        return false;
    bool ok =
        file.is_elf && elf_dynamic_symbols(&file.elf, prefix, defined, arena, names, &ignored);
    elf_file_close(&file, arena);
    return ok;
}

const char *missing_symbol(Arena *arena, const char *user, const char *library, const char *prefix)
{
    Arena scratch = {0};
    Strings needed = {0};
    Strings defined = {0};
    const char *missing = NULL;
    if (read_symbols(&scratch, user, prefix, false, &needed) &&
        read_symbols(&scratch, library, prefix, true, &defined))
        EACH (const String, name, needed)
            if (!missing && !strings_contain(defined, *name))
                missing = arena_copy(arena, *name);
    arena_free_into(&scratch, arena);
    return missing;
}
