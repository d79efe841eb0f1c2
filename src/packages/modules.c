#include "packages/modules.h"

#include "base/path.h"
#include "base/text.h"
#include "formats/python.h"
#include "os/agenda.h"
#include "os/file.h"

#include <string.h>

/* One import of a package, followed through the files that it loads. What it reaches does not
 * depend on the order, so each thread follows the file that it has just read. */
typedef struct {
    Modules *modules;
    Arena *arena;
    Lock lock; /* for all of this, and for the modules */
    Map seen;
    Indices ready; /* modules that are read, and not yet followed */
    Agenda agenda;
    Indices binaries;
} Import;

/* A module's Python file, which any thread may read. */
typedef struct {
    Errand errand;
    Import *import;
    size_t module;
    const char *path;
    bool may_be_folder;
    Arena arena;
    const char *file;
    Strings loads;
} Reading;

static void add_name(Modules *modules, const char *name, size_t binary)
{
    size_t index = modules->namesakes.count;
    if (!map_get(&modules->by_name, name, &index)) {
        map_put(modules->arena, &modules->by_name, name, index);
        PUSH(modules->arena, modules->namesakes, (Indices){0});
    }
    if (index < modules->namesakes.count)
        PUSH(modules->arena, modules->namesakes.items[index], binary);
}

static void add_packed(Modules *modules, const char *location, Strings loads)
{
    map_put(modules->arena, &modules->packed, location, modules->loads.count);
    PUSH(modules->arena, modules->loads, loads);
}

void modules_add(Modules *modules, const Manifest *manifest, const Package *package)
{
    Arena *arena = modules->arena;
    const char *name = path_name(manifest->path);
    size_t index = modules->binaries.count;
    if (manifest->kind == MANIFEST_PYTHON)
        add_packed(modules, manifest->path, manifest->files);
    if (manifest->kind != MANIFEST_BINARY)
        return;
    PUSH(arena, modules->binaries, (Binary){manifest->path, package, manifest->files});
    add_name(modules, name, index);
    if (manifest->facts.name && !str_equal(manifest->facts.name, name))
        add_name(modules, manifest->facts.name, index);
    size_t length = (size_t)(name - manifest->path) + strcspn(name, ".");
    map_put(arena, &modules->by_module, arena_copy_n(arena, manifest->path, length), index);
}

Indices modules_named(const Modules *modules, const char *name)
{
    size_t index;
    bool is_there = map_get(&modules->by_name, name, &index) && index < modules->namesakes.count;
    return is_there ? modules->namesakes.items[index] : (Indices){0};
}

/* In an archive, only the Python files that import something are known. The others wait for the
 * lock meanwhile, so the disk is asked only where an import goes on below the module. */
static bool may_be_folder(Module *module)
{
    if (!module->is_looked_at)
        module->may_be_folder = path_inner(module->path) || folder_exists(module->path);
    module->is_looked_at = true;
    return module->may_be_folder;
}

static size_t module_at(Modules *modules, const char *path, const char *root)
{
    size_t index = modules->known.count;
    if (!map_get(&modules->by_path, path, &index)) {
        path = arena_copy(modules->arena, path);
        map_put(modules->arena, &modules->by_path, path, index);
        PUSH(modules->arena, modules->known,
             (Module){.path = path, .root = root, .may_be_folder = true});
    }
    return index;
}

static bool loads_of(Arena *arena, const Modules *modules, const char *location, Strings *loads)
{
    size_t index;
    if (map_get(&modules->packed, location, &index) && index < modules->loads.count) {
        *loads = modules->loads.items[index];
        return true;
    }
    Arena scratch = {0};
    const char *source = path_inner(location) ? NULL : file_text(&scratch, location);
    *loads = source ? python_loads(arena, source) : (Strings){0};
    bool is_there = source != NULL;
    arena_free_into(&scratch, arena);
    return is_there;
}

static void read_file(Reading *reading)
{
    const Modules *modules = reading->import->modules;
    Arena *arena = &reading->arena;
    reading->file = path_join(arena, reading->path, "__init__.py");
    if (reading->may_be_folder && loads_of(arena, modules, reading->file, &reading->loads))
        return;
    reading->file = arena_printf(arena, "%s.py", reading->path);
    loads_of(arena, modules, reading->file, &reading->loads);
}

/* Each package on the way to a module is imported too. */
static void add_import(Arena *arena, Modules *modules, Module *user, const char *file,
                       const char *name, Map *seen)
{
    const char *path = *name == '.' ? file : user->root;
    for (; *name == '.'; name++)
        path = path_parent(arena, path);
    for (bool is_folder = true; *name && is_folder;) {
        size_t length = strcspn(name, ".");
        path = path_join(arena, path, arena_copy_n(arena, name, length));
        name += length + (name[length] != 0);
        size_t index = module_at(modules, path, user->root);
        is_folder =
            *name && index < modules->known.count && may_be_folder(&modules->known.items[index]);
        if (map_put(arena, seen, path, 0))
            PUSH(modules->arena, user->imports, index);
    }
}

static void take_reading(Modules *modules, size_t index, Reading *reading)
{
    Module module = modules->known.items[index];
    Map seen = {0};
    EACH (const String, name, reading->loads) {
        if (**name == '/')
            PUSH(modules->arena, module.opens, arena_copy(modules->arena, *name));
        else
            add_import(&reading->arena, modules, &module, reading->file, *name, &seen);
    }
    arena_free_into(&reading->arena, modules->arena);
    Module *kept = &modules->known.items[index];
    kept->imports = module.imports;
    kept->opens = module.opens;
    kept->is_read = true;
}

static void reach_binary(Import *import, size_t index)
{
    const Modules *modules = import->modules;
    if (index < modules->binaries.count &&
        map_put(import->arena, &import->seen, modules->binaries.items[index].location, 0))
        PUSH(import->arena, import->binaries, index);
}

static void reach_name(Import *import, const char *name)
{
    Indices namesakes = modules_named(import->modules, name);
    EACH (const size_t, index, namesakes)
        reach_binary(import, *index);
}

static void read_and_follow(Errand *errand);

static void reach_module(Import *import, size_t index)
{
    Modules *modules = import->modules;
    if (index >= modules->known.count ||
        modules->known.items[index].last_import == modules->imports_followed)
        return;
    Module *module = &modules->known.items[index];
    module->last_import = modules->imports_followed;
    if (module->is_read) {
        PUSH(import->arena, import->ready, index);
        return;
    }
    Reading *reading = arena_alloc(import->arena, 1, sizeof *reading);
    if (!reading)
        return;
    *reading = (Reading){{.run = read_and_follow},
                         import,
                         index,
                         module->path,
                         .may_be_folder = module->may_be_folder};
    agenda_add(&import->agenda, &reading->errand, 0);
}

static void follow_module(Import *import, size_t index)
{
    Module module = import->modules->known.items[index];
    size_t binary;
    if (map_get(&import->modules->by_module, module.path, &binary))
        reach_binary(import, binary);
    EACH (const size_t, other, module.imports)
        reach_module(import, *other);
    EACH (const String, name, module.opens)
        if (map_put(import->arena, &import->seen, *name, 0))
            reach_name(import, *name + 1);
}

static void follow_ready(Import *import)
{
    while (import->ready.count > 0)
        follow_module(import, import->ready.items[--import->ready.count]);
}

static void read_and_follow(Errand *errand)
{
    Reading *reading = (Reading *)errand;
    Import *import = reading->import;
    read_file(reading);
    lock_take(&import->lock);
    take_reading(import->modules, reading->module, reading);
    follow_module(import, reading->module);
    follow_ready(import);
    lock_release(&import->lock);
}

bool modules_has_imported(const Modules *modules, const char *path)
{
    size_t index;
    return map_get(&modules->by_path, path, &index) && index < modules->known.count &&
           modules->known.items[index].last_import == modules->imports_followed;
}

Map modules_loaded_by(Arena *arena, Modules *modules, const Package *package)
{
    Import import = {.modules = modules, .arena = arena, .lock = LOCK_OPEN};
    modules->imports_followed++;
    agenda_begin(&import.agenda, modules->crew);
    lock_take(&import.lock);
    EACH (const String, entry, package->entries) {
        const char *path = str_ends(*entry, "/__init__.py")
                               ? path_parent(arena, *entry)
                               : arena_copy_n(arena, *entry, strlen(*entry) - strlen(".py"));
        reach_module(&import, module_at(modules, path, package->root));
    }
    follow_ready(&import);
    lock_release(&import.lock);
    agenda_end(&import.agenda);
    for (size_t i = 0; i < import.binaries.count; i++)
        EACH (const String, name, modules->binaries.items[import.binaries.items[i]].needed)
            reach_name(&import, *name);
    return import.seen;
}
