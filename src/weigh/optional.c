#include "weigh/optional.h"

#include "base/text.h"
#include "catalog/libraries.h"

#define SMALL_MODULE 8 /* the other file is this many times as large */

/* A package's largest file of its own with machine code for the GPU. */
typedef struct {
    const Package *package;
    const FileReport *file;
    bool is_followed;
    Map brought; /* the names of what comes with the packages that it vouches for */
} Anchor;

typedef VEC(Anchor) Anchors;

static Anchor *anchor_of(Anchors anchors, const Package *package)
{
    EACH (Anchor, anchor, anchors)
        if (anchor->package == package)
            return anchor;
    return NULL;
}

static bool is_nvidias(const FileReport *file)
{
    return catalog_library(file->name).is_nvidias;
}

static Anchors find_anchors(Arena *arena, const Cast *cast)
{
    Anchors anchors = {0};
    for (size_t i = 0; i < cast->report->files.count; i++) {
        const FileReport *file = &cast->report->files.items[i];
        FileResult result = cast_result(cast, i);
        if (!file->package || !result.is_native || !verdict_passes(result.verdict) ||
            cast->roles[i].use != USE_NEEDED || is_nvidias(file))
            continue;
        Anchor *anchor = anchor_of(anchors, file->package);
        if (!anchor)
            PUSH(arena, anchors, (Anchor){.package = file->package, .file = file});
        else if (file->code_size > anchor->file->code_size)
            anchor->file = file;
    }
    return anchors;
}

/* Authors choose which GPUs each part is for. What stops at a driver, they did not choose. */
static bool lacks_target(Cause cause)
{
    return cause == CAUSE_GPU_OLDER_THAN_BUILD || cause == CAUSE_GPU_NEWER_THAN_BUILD ||
           cause == CAUSE_GPU_NOT_IN_BUILD;
}

/* Too old a driver is told first, and so hides that no other would help. */
static bool leaves_gpu_out(FileResult result)
{
    return lacks_target(result.cause) ||
           (result.cause == CAUSE_DRIVER_TOO_OLD && !result.lowest_driver && !result.defies_rules);
}

/*
 * A package's largest file is its main code, unless that is for newer GPUs than what it starts
 * with. Beside a module of its own for this GPU, though, the gap is its authors' choice. Only a
 * small module for a GPU that is too old for the rest may be there by default.
 */
static bool is_extra_of_its_package(const FileReport *file, Cause cause, const Anchor *anchor)
{
    if (!anchor || !file->is_deferred || !lacks_target(cause))
        return false;
    const FileReport *rest = anchor->file;
    bool is_too_old = cause == CAUSE_GPU_OLDER_THAN_BUILD;
    return is_loose_kernel(file) || file->code_size <= rest->code_size ||
           (is_too_old && !rest->is_deferred) ||
           (is_extension_module(rest->location) &&
            (!is_too_old || file->code_size / SMALL_MODULE <= rest->code_size));
}

/* Every application on torch requires it, so that tells nothing of the application's own GPUs. */
static bool vouches_for(const Anchor *anchor, const Package *user)
{
    return user == anchor->package ||
           (user->entries.count > 0 && anchor->package->entries.count > 0 &&
            !package_is_torch(anchor->package) &&
            package_requires(user, anchor->package->name, anchor->file->abi, (Version){0}));
}

static void follow_anchor(Arena *arena, Packages installed, Anchor *anchor)
{
    anchor->is_followed = true;
    EACH (const PackageRef, user, installed) {
        if (!vouches_for(anchor, *user))
            continue;
        Map brought = package_brings(arena, installed, *user, anchor->file->abi);
        EACH (const PackageRef, each, installed)
            if (map_get(&brought, (*each)->name, NULL))
                map_put(arena, &anchor->brought, (*each)->name, 0);
    }
}

/* It came along with a package that starts without it, and has or requires code for this GPU. */
static bool is_extra_of_another(Arena *arena, const Cast *cast, const FileReport *file,
                                Anchors anchors)
{
    if (package_is_torch(file->package) || file->package->entries.count == 0)
        return false;
    EACH (Anchor, anchor, anchors) {
        if (anchor->package == file->package || anchor->file->code_size < file->code_size)
            continue;
        if (!anchor->is_followed)
            follow_anchor(arena, cast->report->installed, anchor);
        if (map_get(&anchor->brought, file->package->name, NULL))
            return true;
    }
    return false;
}

static bool has_working_torch(const Cast *cast, const Package *user)
{
    const Package *torch = find_torch(cast->report->installed, user);
    for (size_t i = 0; torch && i < cast->report->files.count; i++) {
        Verdict verdict = cast_result(cast, i).verdict;
        if (cast->report->files.items[i].package == torch && cast->roles[i].use == USE_NEEDED &&
            verdict && verdict != VERDICT_FAILS)
            return true;
    }
    return false;
}

/* Whether the environment's own GPU code needs it, or needs a library that does. */
static bool serves_kernels(Arena *arena, const Cast *cast, const FileReport *library)
{
    FileReports files = cast->report->files;
    Strings names = STRINGS(arena, library->name);
    for (size_t next = 0; next < names.count; next++) {
        for (size_t i = 0; i < files.count; i++) {
            const FileReport *user = &files.items[i];
            if (!strings_contain(user->needed, names.items[next]))
                continue;
            if (!user->is_dependency && cast->roles[i].use == USE_NEEDED)
                return true;
            strings_add_new(arena, &names, user->name);
        }
    }
    return false;
}

/* A library of the system's behind one of a package's many small bindings, as NCCL is for CuPy. */
static bool is_behind_a_binding(Arena *arena, const Cast *cast, const FileReport *file,
                                Anchors anchors)
{
    return file->is_dependency && file->reached_from && anchor_of(anchors, file->reached_from) &&
           is_extension_module(*file->chain.items) && !serves_kernels(arena, cast, file);
}

/* A row calls it optional, and its package starts without it and has no other kernels. */
static bool is_only_plug_in(const FileReport *file, const Role *role, Cause cause)
{
    return role->rule.role == ROLE_OPTIONAL && lacks_target(cause) && file->is_deferred &&
           file->package && file->package->entries.count > 0 && !is_nvidias(file) &&
           !package_is_nvidias(file->package);
}

static void recast(Role *role, Use use, const char *why)
{
    role->use = use;
    role->rule.why = why;
}

static void weigh_by_evidence(Arena *scratch, const Cast *cast, size_t index, Anchors anchors)
{
    const FileReport *file = &cast->report->files.items[index];
    FileResult result = cast_result(cast, index);
    Role *role = &cast->roles[index];
    if (leaves_gpu_out(result) && is_behind_a_binding(scratch, cast, file, anchors))
        recast(role, USE_OPTIONAL,
               "only a binding that the package starts without needs that library");
    if (!file->package || is_nvidias(file))
        return;
    if (is_extra_of_its_package(file, result.cause, anchor_of(anchors, file->package)))
        recast(role, USE_OPTIONAL,
               "the rest of its package is built for this GPU, and starts without it");
    else if ((leaves_gpu_out(result) || is_spare_kernel(file)) &&
             is_extra_of_another(scratch, cast, file, anchors))
        recast(
            role, USE_OPTIONAL,
            "it came along with a package that is built for this GPU, and that starts without it");
    else if (file->is_sideline && has_working_torch(cast, file->package))
        recast(role, USE_OPTIONAL,
               "its package starts without them, and can work with torch's kernels");
    else if (file->is_sideline)
        recast(role, USE_DOUBTFUL,
               "it starts without its own kernels, and may do its work with torch's");
    else if (is_spare_kernel(file) && file->is_specific && file->package->entries.count > 0)
        recast(role, USE_DOUBTFUL,
               "its only finished kernels are for single other GPUs, and it may compile the rest "
               "as it runs");
}

void find_optional_files(Arena *scratch, const Cast *cast)
{
    Anchors anchors = find_anchors(scratch, cast);
    for (size_t i = 0; i < cast->report->files.count; i++) {
        const FileReport *file = &cast->report->files.items[i];
        FileResult result = cast_result(cast, i);
        Role *role = &cast->roles[i];
        if (result.verdict != VERDICT_FAILS || role->use != USE_NEEDED || file->is_named ||
            file->is_used_outside)
            continue;
        if (!role->is_by_table)
            weigh_by_evidence(scratch, cast, i, anchors);
        else if (is_only_plug_in(file, role, result.cause))
            role->use = USE_OPTIONAL;
    }
}
