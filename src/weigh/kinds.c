#include "weigh/kinds.h"

#include "base/path.h"
#include "base/text.h"
#include "model/variant.h"

static ModuleRule rule(ModuleRole role, ModuleScope scope, const char *why)
{
    return (ModuleRule){.role = role, .scope = scope, .why = why};
}

static bool is_test_data(const FileReport *file)
{
    const char *inner = path_within(file->location, file->package->root);
    return inner && !file->is_used_outside &&
           !(!file->is_deferred && file->package->entries.count > 0) &&
           str_glob_any("tests/* test/* */tests/* */test/* */testdata/* */test_data/* */examples/* "
                        "*/samples/*",
                        inner);
}

/* A name says from which GPU on a file is meant, but later ones may be sent to it too. */
static ModuleRule rule_by_name(Arena *arena, const FileReport *file)
{
    int gpu = variant_in_path(arena, path_name(file->location)).gpu;
    if (!gpu)
        return (ModuleRule){0};
    ModuleRule from_gpu =
        rule(ROLE_ONLY_ON, SCOPE_PACKAGE, "its name says that it is for newer GPUs");
    from_gpu.gpus = arena_printf(arena, "%d-999", gpu);
    return from_gpu;
}

static ModuleRule rule_by_evidence(Arena *arena, const FileReport *file)
{
    if (file->is_for_linking)
        return rule(ROLE_UNUSED, SCOPE_INSTALLED, "it is for linking, and is never loaded");
    if (is_test_data(file))
        return rule(ROLE_UNUSED, SCOPE_INSTALLED, "it belongs to its package's tests or examples");
    if (file->is_leftover)
        return rule(ROLE_OPTIONAL, SCOPE_INSTALLED, "nothing here requires, needs or names it");
    if (file->is_specific)
        return rule(ROLE_OPTIONAL,
                    is_spare_kernel(file) && file->package->entries.count ? SCOPE_INSTALLED
                                                                          : SCOPE_PACKAGE,
                    "all its code is for single GPUs");
    if (is_spare_kernel(file))
        return rule(ROLE_OPTIONAL, SCOPE_PACKAGE,
                    "its package starts without it, and has other GPU code");
    return rule_by_name(arena, file);
}

static ModuleRule rule_by_table(const FileReport *file)
{
    return catalog_module(file->location,
                          version_parse(file->package ? file->package->version : NULL));
}

Role role_of_file(Arena *arena, const FileReport *file, bool is_strict)
{
    /* What the user names is what the user wants judged, but "*.so" names backups too. */
    if (!file->has_kernels || (file->is_named && !str_starts(path_name(file->path), BACKUP_PREFIX)))
        return (Role){0};
    if (file->package && file->package->is_shadowed)
        return (Role){.rule = rule(ROLE_UNUSED, SCOPE_ANYWHERE, "Python imports another copy")};
    if (file->is_cached)
        return (Role){.rule = rule(ROLE_UNUSED, SCOPE_ANYWHERE, "it lies in a package cache")};
    ModuleRule row = rule_by_table(file);
    if (row.role != ROLE_NONE &&
        (file->package ? !file->is_for_linking : row.scope == SCOPE_ANYWHERE))
        return (Role){.rule = row, .is_by_table = true};
    if (!file->package)
        return (Role){0};
    /* Nothing loads a static library, but the users of a release may link it. */
    ModuleRule own = rule_by_evidence(arena, file);
    bool is_guess = own.scope == SCOPE_PACKAGE || file->format == FORMAT_ARCHIVE;
    return is_strict && is_guess && file->package->is_in_archive ? (Role){0} : (Role){.rule = own};
}

bool is_never_loaded(const FileReport *file)
{
    return file->package && !file->is_named &&
           (str_glob_any("*.a *.o *.lib *.obj", file->location) || is_test_data(file) ||
            rule_by_table(file).role == ROLE_UNUSED);
}
