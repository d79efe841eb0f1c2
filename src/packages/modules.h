/* All binaries and Python files of a job, by the names under which others ask for them. */
#pragma once

#include "base/arena.h"
#include "base/map.h"
#include "base/vec.h"
#include "os/parallel.h"
#include "packages/manifests.h"

typedef struct {
    const char *location;
    const Package *package;
    Strings needed;
} Binary;

/* What an import statement can name: a Python file, a folder or an extension module. */
typedef struct {
    const char *path; /* without an ending */
    const char *root; /* where its absolute imports start */
    bool may_be_folder;
    bool is_looked_at; /* `may_be_folder` is more than a guess */
    bool is_read;
    size_t last_import; /* the number of the last one that reached it */
    Indices imports;
    Strings opens; /* "/" and the name of each binary that it names */
} Module;

/* Ready when zeroed but for `arena`. */
typedef struct {
    Arena *arena;
    Crew *crew; /* may be NULL */
    VEC(Binary) binaries;
    Map by_name;   /* a file's name or own name, to a list of binaries */
    Map by_module; /* the location of an extension module without its tags, to the binary */
    VEC(Indices) namesakes;
    Map packed; /* the location of a Python file in an archive, to its place in `loads` */
    VEC(Strings) loads;
    VEC(Module) known; /* each is read once, however many packages import it */
    Map by_path;
    size_t imports_followed;
} Modules;

/* The manifest's path must be a location. */
void modules_add(Modules *modules, const Manifest *manifest, const Package *package);
/* The binaries that go by this name. */
Indices modules_named(const Modules *modules, const char *name);
/* The locations of the binaries that importing a package loads, and the names of other files that
 * it opens after a "/". */
Map modules_loaded_by(Arena *arena, Modules *modules, const Package *package);
/* Whether the last of those imports reached a module, given by its path with no ending. */
bool modules_has_imported(const Modules *modules, const char *path);
