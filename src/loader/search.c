#include "loader/search.h"

#include "base/path.h"
#include "base/text.h"
#include "formats/ld_cache.h"
#include "loader/elf_file.h"
#include "os/system.h"

#include <string.h>

bool read_linkage(Arena *arena, const char *path, Linkage *linkage)
{
    ElfFile file;
    Error ignored;
    if (!elf_file_open(path, &file))
        return false;
    bool ok = file.is_elf && elf_linkage(&file.elf, arena, linkage, &ignored);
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
    return fits ? file_location(search->arena, path) : NULL;
}

const char *search_folders(LibrarySearch *search, const Requester *requester, Strings folders,
                           const char *name)
{
    Arena scratch = {0};
    const char *found = NULL;
    EACH (const String, folder, folders)
        if (!found)
            found = accept(search, requester, path_join(&scratch, *folder, name));
    arena_free_into(&scratch, search->arena);
    return found;
}

static const char *search_run_path(LibrarySearch *search, const Requester *requester,
                                   const Requester *owner, const char *list, const char *name)
{
    if (!list)
        return NULL;
    Arena scratch = {0};
    /* For a program, $ORIGIN is the folder of the real file and not of a link to it. */
    const char *real = owner->parent ? NULL : file_real_path(&scratch, owner->path);
    const char *origin = path_parent(&scratch, real ? real : owner->path);
    Strings entries = str_split(&scratch, str_replace(&scratch, list, "${ORIGIN}", "$ORIGIN"), ':');
    Strings folders = {0};
    EACH (const String, entry, entries)
        if (search->sees_host || str_starts(*entry, "$ORIGIN"))
            PUSH(&scratch, folders, str_replace(&scratch, *entry, "$ORIGIN", origin));
    const char *found = search_folders(search, requester, folders, name);
    arena_free_into(&scratch, search->arena);
    return found;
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

Found search_library(LibrarySearch *search, const Requester *requester, const char *name)
{
    Found found = {0};
    if (strchr(name, '/'))
        return (Found){.path = search->sees_host ? accept(search, requester, name) : NULL};
    /* RPATH is inherited from the files that loaded this one, and a RUNPATH turns it off. */
    const Requester *owner = requester->linkage.runpath ? NULL : requester;
    for (; owner && !found.path; owner = owner->parent)
        if (!owner->linkage.runpath)
            found.path = search_run_path(search, requester, owner, owner->linkage.rpath, name);
    Arena scratch = {0};
    if (!found.path && search->sees_host) {
        found.path =
            search_folders(search, requester, system_folders(&scratch, "LD_LIBRARY_PATH"), name);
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
