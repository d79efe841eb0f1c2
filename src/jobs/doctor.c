#include "jobs/doctor.h"

#include "base/path.h"
#include "base/text.h"
#include "catalog/libraries.h"
#include "jobs/compilers.h"
#include "judge/setup.h"
#include "os/agenda.h"
#include "os/file.h"
#include "packages/environment.h"

#include <string.h>

/* Compilers and profilers, which no program loads. What is in use of `targets` is linked from
 * `lib`. */
#define TOOLKIT_FOLDERS "targets nvvm extras gds libnvvp nsight* compute-sanitizer *-conda-*"

static void mark_shadowed(Arena *arena, Packages packages)
{
    Map names = {0};
    /* conda's own record and the dist-info that it installs describe one and the same copy. */
    EACH (PackageRef, package, packages)
        if ((*package)->manager != MANAGER_CONDA || str_ends((*package)->root, "-packages"))
            (*package)->is_shadowed = !map_put(arena, &names, (*package)->name, 0);
}

static void walk_folders(Walk *walk, Strings folders)
{
    EACH (const String, folder, folders)
        walk_path(walk, *folder);
}

/* A conda package may keep its libraries in a folder of its own, such as lib.AVX2_256 or opt. */
static Strings other_conda_folders(Arena *arena, const Owners *owners, const char *prefix)
{
    Strings folders = {0};
    EACH (const ListedLibrary, library, owners->libraries) {
        const char *inner = path_within(library->path, prefix);
        if (library->package->manager != MANAGER_CONDA || !inner || !strchr(inner, '/') ||
            str_starts(inner, "lib/"))
            continue;
        const char *top = arena_copy_n(arena, inner, strcspn(inner, "/"));
        if (!str_glob_any(TOOLKIT_FOLDERS, top) && file_exists(library->path))
            strings_add_new(arena, &folders, path_join(arena, prefix, top));
    }
    return folders;
}

Packages read_packages(Owners *owners, const Environment *environment)
{
    EACH (const String, site, environment->sites)
        owners_add_folder(owners, *site);
    if (str_equal(environment->kind, "conda"))
        owners_add_folder(owners, environment->prefix);
    EACH (PackageRef, package, owners->packages)
        (*package)->is_in_environment = true;
    mark_shadowed(owners->scratch, owners->packages);
    return owners->packages;
}

typedef struct {
    Errand errand;
    Owners *owners;
    const Environment *environment;
} ManifestReading;

static void read_manifests(Errand *errand)
{
    const ManifestReading *reading = (ManifestReading *)errand;
    read_packages(reading->owners, reading->environment);
}

/* The walk and the owners have arenas of their own, so a spare thread can read the manifests. */
static Packages walk_installed(Gathering *gathering, const Environment *environment)
{
    ManifestReading reading = {{.run = read_manifests}, &gathering->owners, environment};
    Agenda agenda;
    agenda_begin(&agenda, &gathering->crew);
    agenda_add(&agenda, &reading.errand, 0);
    gathering->walk.scope.is_installed = true;
    walk_folders(&gathering->walk, environment->sites);
    walk_folders(&gathering->walk, environment->programs);
    agenda_end(&agenda);
    return gathering->owners.packages;
}

Packages walk_environment(Gathering *gathering, const Environment *environment)
{
    Walk *walk = &gathering->walk;
    Packages packages = walk_installed(gathering, environment);
    if (str_equal(environment->kind, "conda"))
        walk_folders(walk, other_conda_folders(&gathering->scratch, &gathering->owners,
                                               environment->prefix));
    const Package *torch = find_torch(packages, NULL);
    if (torch)
        walk_folders(walk, torch_extension_folders(&gathering->scratch, environment, torch));
    walk->scope.is_project = true;
    walk_folders(walk, environment->projects);
    EACH (const PackageRef, package, packages)
        if ((*package)->project)
            walk_path(walk, (*package)->project);
    return packages;
}

/*
 * On Linux a +cpu build has to be asked for, as by those who only load data with it for JAX.
 * On Windows it is what PyPI gives everybody.
 */
static bool is_on_the_cpu_by_choice(const Package *torch, const Report *report)
{
    bool has_other_code = false;
    EACH (const FileReport, file, report->files) {
        if (!file->has_kernels || !file->package || file->note ||
            catalog_library(file->name).is_nvidias)
            continue;
        if (file->abi == ABI_WINDOWS || file_links_to_torch(file) ||
            package_requires(file->package, "torch", file->abi, (Version){0}))
            return false;
        has_other_code = true;
    }
    return has_other_code && str_ends(torch->version, "+cpu");
}

static void judge_torch(Arena *arena, Packages packages, Report *report)
{
    const Package *torch = find_torch(packages, NULL);
    if (torch && is_on_the_cpu_by_choice(torch, report))
        note_cpu_torch(arena, torch, report);
    else if (torch && report->platforms.count > 0)
        judge_cpu_torch(arena, torch, report->platforms.items, &report->findings);
    EACH (const PackageRef, other, packages)
        if (package_is_torch(*other) && (*other)->is_shadowed)
            PUSH(arena, report->not_checked,
                 arena_printf(arena, "a second torch, %s in %s, which Python does not import",
                              (*other)->version, (*other)->root));
}

void judge_installed(Arena *arena, Packages packages, Report *report)
{
    judge_torch(arena, packages, report);
    judge_compilers(arena, packages, report);
}
