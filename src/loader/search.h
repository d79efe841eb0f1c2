/* Which file the dynamic loader would pick for a needed library. Nothing is loaded. */
#pragma once

#include "base/map.h"
#include "base/source.h"
#include "formats/host.h"
#include "os/locator.h"

/* A program or library whose needs are being looked up. */
typedef struct Requester Requester;
struct Requester {
    const char *path;
    Linkage linkage;
    const Requester *parent; /* the one that loaded it */
};

/* Ready when zeroed but for the first three fields. */
typedef struct {
    Arena *arena;
    Locator *locator;
    bool sees_host; /* else only the paths that the files themselves name count */
    Map machines;   /* of the files tried so far; 0 for those that are no library */
    Map has_hwcaps; /* for the folders tried so far */
    Bytes cache;
    const char *program; /* the last whose $ORIGIN was looked up */
    const char *program_origin;
} LibrarySearch;

typedef struct {
    const char *path; /* NULL if it is nowhere */
    bool is_by_variable;
} Located;

/* False for anything but a 64-bit ELF file or a PE file that can be read. */
bool read_linkage(Arena *arena, const char *path, Linkage *linkage);

/* In the loader's order: RPATH, LD_LIBRARY_PATH, RUNPATH, ld.so.cache, the system's folders. */
Located search_library(LibrarySearch *search, const Requester *requester, const char *name);

/* In these folders alone. */
const char *search_folders(LibrarySearch *search, const Requester *requester, Strings folders,
                           const char *name);

/* A symbol with this prefix that `user` needs and `library` lacks, or NULL. */
const char *missing_symbol(Arena *arena, const char *user, const char *library, const char *prefix);
