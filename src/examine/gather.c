#include "examine/gather.h"

#include "base/bounds.h"
#include "base/path.h"
#include "base/text.h"
#include "catalog/caches.h"
#include "catalog/compilers.h"
#include "catalog/modules.h"
#include "examine/dependencies.h"
#include "examine/evidence.h"
#include "examine/ignoring.h"
#include "examine/inputs.h"
#include "examine/leftovers.h"
#include "examine/needs.h"
#include "examine/packed.h"
#include "judge/image.h"
#include "os/file.h"
#include "os/system.h"
#include "packages/modules.h"
#include "weigh/roles.h"

#include <string.h>

static void report_walking(const void *context)
{
    const FileRequest *request = context;
    request->progress(request->progress_context, 0, 0);
}

void gather_begin(Gathering *gathering, Arena *arena, const FileRequest *request, Report *report)
{
    *gathering = (Gathering){.arena = arena, .request = request, .report = report};
    gathering->walk.tick = request->progress ? report_walking : NULL;
    gathering->walk.tick_context = request;
    crew_begin(&gathering->crew, request->threads);
    gathering->walk.crew = &gathering->crew;
    gathering->walk.arena = &gathering->scratch;
    gathering->owners = (Owners){.arena = arena, .scratch = &gathering->lookups};
    gathering->locator.arena = &gathering->scratch;
}

void gather_paths(Gathering *gathering)
{
    const FileRequest *request = gathering->request;
    for (size_t i = 0; i < request->paths.count; i++) {
        if (!request->were_loaded)
            walk_path(&gathering->walk, request->paths.items[i]);
        else if (i < request->held_paths.count)
            walk_held(&gathering->walk, request->paths.items[i], request->held_paths.items[i]);
    }
}

static size_t length_above(const Input *input, const char *location)
{
    bool is_below = input->short_path && str_ends(location, input->short_path);
    return strlen(location) - strlen(is_below ? input->short_path : path_name(location));
}

static void place_files(Gathering *gathering, const Input *input, FileReports files)
{
    Arena *arena = gathering->arena;
    Report *report = gathering->report;
    if (files.count == 0)
        return;
    const char *location = locate(&gathering->locator, arena, input->path);
    EACH (FileReport, file, files) {
        const char *inner = str_after(file->path, input->path);
        bool is_member = inner && *inner && !str_starts(inner, EMBEDDED_MARK);
        file->location = is_member || !inner ? path_normal(arena, file->path)
                                             : arena_printf(arena, "%s%s", location, inner);
        file->above = is_member || !inner ? 0 : length_above(input, location);
        file->is_named = input->is_named && !is_member;
        file->is_dependency = input->is_dependency;
        file->is_cached = (input->short_path && catalog_is_cached(input->short_path)) ||
                          (is_member && catalog_is_cached(inner));
        file->chain = strings_copy(arena, input->chain);
        file->date = is_member || !input->modified ? NULL : system_date(arena, input->modified);
        if (input->is_named && file->problem && !file->seal && str_equal(file->path, input->path))
            strings_add_new(arena, &report->input_errors,
                            arena_printf(arena, "%s: %s", file->path, file->problem));
    }
}

/* uv also keeps whole environments in its cache, and then the cache is what is being checked. */
static void settle_caches(Report *report)
{
    bool has_other_code = false;
    EACH (const FileReport, file, report->files)
        has_other_code |= file->has_kernels && !file->is_dependency && !file->is_cached;
    EACH (FileReport, file, report->files)
        file->is_cached &= has_other_code && !report->is_doctor;
}

static void add_owners(Gathering *gathering, Manifests packed)
{
    Report *report = gathering->report;
    owners_add_packed(&gathering->owners, packed);
    EACH (FileReport, file, report->files) {
        file->package = owner_of(&gathering->owners, file->location);
        if (!file->package && file->chain.count > 0)
            file->reached_from =
                owner_of(&gathering->owners,
                         locate(&gathering->locator, &gathering->scratch, *file->chain.items));
    }
    EACH (Finding, finding, report->findings) {
        finding->package = report->files.items[finding->file].package;
        finding->reached_from = report->files.items[finding->file].reached_from;
        finding->chain = report->files.items[finding->file].chain;
    }
}

static bool has_misfit(FileReports files)
{
    EACH (const FileReport, file, files)
        if ((file->package || file->reached_from) && file_misfits(file))
            return true;
    return false;
}

static const char *location_of(Gathering *gathering, const Manifest *manifest)
{
    Arena *arena = &gathering->scratch;
    return path_inner(manifest->path) ? path_normal(arena, manifest->path)
                                      : locate(&gathering->locator, arena, manifest->path);
}

/* It takes reading Python files, so a check looks for it only where it could change a verdict. */
static void add_evidence(Gathering *gathering, Manifests manifests)
{
    Report *report = gathering->report;
    Modules modules = {.arena = &gathering->scratch, .crew = &gathering->crew};
    if (!gathering->request->wants_outlines && !has_misfit(report->files))
        return;
    EACH (Manifest, manifest, manifests) {
        bool is_binary = manifest->kind == MANIFEST_BINARY;
        if (is_binary || manifest->kind == MANIFEST_PYTHON)
            manifest->path = location_of(gathering, manifest);
        modules_add(&modules, manifest,
                    is_binary ? owner_of(&gathering->owners, manifest->path) : NULL);
    }
    find_importers(&modules, gathering->owners.packages, report->files);
    find_leftovers(&modules, gathering->owners.packages, report->files);
}

static void add_makers(Gathering *gathering, Manifests manifests)
{
    Arena *scratch = &gathering->scratch;
    EACH (const Manifest, manifest, manifests) {
        if (!manifest->makes_kernels ||
            is_ignored(scratch, manifest->path, gathering->request->ignored))
            continue;
        const Package *package = owner_of(&gathering->owners, location_of(gathering, manifest));
        PUSH(gathering->arena, gathering->report->makers, (Maker){manifest->path, package, true});
    }
    /* `doctor` goes on to their compilers, and names them then. */
    EACH (const PackageRef, package, gathering->owners.packages)
        if (!gathering->report->is_doctor && (*package)->is_in_archive &&
            catalog_only_compiles((*package)->name))
            PUSH(gathering->arena, gathering->report->makers, (Maker){NULL, *package, true});
}

/* The variables by which a user overrides a package's choice among its files. */
static Strings overrides(Arena *arena, const Report *report)
{
    Strings settings = {0};
    EACH (const FileReport, file, report->files) {
        const char *name = catalog_module(file->location, (Version){0}).variable;
        if (name && system_setting(name))
            strings_add_new(arena, &settings,
                            arena_printf(arena, "%s=%s", name, system_setting(name)));
    }
    return settings;
}

/* Deeper in a folder, a wheel is somebody's data, such as Python's own copy of pip. */
static bool is_release(Arena *arena, const FileRequest *request, const Input *input)
{
    if (input->is_named || !request->is_strict || !str_glob_any("*.whl *.conda", input->path))
        return input->is_named && has_archive_name(input->path);
    EACH (const String, folder, request->paths)
        if (str_equal(path_normal(arena, *folder),
                      path_normal(arena, path_parent(arena, input->path))))
            return true;
    return false;
}

static bool is_empty_package(Gathering *gathering, const Input *input, const Examination *found)
{
    bool is_empty = is_release(&gathering->scratch, gathering->request, input);
    EACH (const FileReport, file, found->files)
        is_empty &= !file->has_kernels && !file->problem && !str_equal(file->path, input->path);
    EACH (const Manifest, manifest, found->manifests)
        is_empty &= !manifest->makes_kernels &&
                    !(manifest->kind == MANIFEST_METADATA && manifest->facts.name &&
                      catalog_only_compiles(
                          normal_package_name(&gathering->scratch, manifest->facts.name)));
    return is_empty;
}

static Examination collect(Gathering *gathering)
{
    Arena *arena = gathering->arena;
    Report *report = gathering->report;
    const Walk *walk = &gathering->walk;
    Strings patterns = gathering->request->ignored;
    Examination all = {.files_without_code = walk->passed_over};
    Examination *each = examine_inputs(walk, gathering->request, report->platforms);
    size_t ignored = 0;
    for (size_t i = 0; each && i < walk->inputs.count; i++) {
        const Input *input = &walk->inputs.items[i];
        if (is_empty_package(gathering, input, &each[i]) &&
            !is_ignored(arena, input->path, patterns))
            PUSH(arena, report->empty_packages, arena_copy(arena, input->path));
        ignored += drop_ignored(&each[i], patterns);
        place_files(gathering, input, each[i].files);
        examination_append(&all, &each[i]);
    }
    if (ignored > 0)
        PUSH(arena, report->not_checked,
             arena_printf(arena, "%zu file%s that --ignore names", ignored, plural(ignored)));
    return all;
}

/* Beside CUDA kernels, AMD's are for other machines. With none, one finding stands for them all. */
static void set_amd_code_aside(Arena *arena, Report *report)
{
    bool is_told = false;
    EACH (const FileReport, file, report->files)
        is_told |= file->has_kernels;
    size_t kept = 0;
    size_t count = 0;
    EACH (const Finding, finding, report->findings) {
        bool is_amds = finding->lack.seal == SEAL_AMD;
        count += is_amds;
        if (is_amds && is_told) {
            report->files.items[finding->file].problem = NULL;
            report->files.items[finding->file].verdict = VERDICT_NONE;
        } else {
            report->findings.items[kept++] = *finding;
        }
        is_told |= is_amds;
    }
    report->findings.count = kept;
    if (count > 0)
        PUSH(arena, report->not_checked,
             arena_printf(arena, "code for AMD's GPUs in %zu file%s, which is not judged", count,
                          plural(count)));
}

void gather_end(Gathering *gathering, bool is_judging)
{
    Arena *arena = gathering->arena;
    Report *report = gathering->report;
    UnmetNeeds unmet =
        is_judging && !gathering->request->were_loaded && !gathering->request->is_alone
            ? follow_dependencies(gathering)
            : (UnmetNeeds){0};
    Examination all = collect(gathering);
    report->files = all.files;
    report->findings = all.findings;
    set_amd_code_aside(arena, report);
    report_index(arena, report);
    settle_caches(report);
    report->files_without_code = all.files_without_code;
    arena_adopt(arena, &all.arena);
    if (!arena->exhausted && !gathering->scratch.exhausted && !gathering->lookups.exhausted) {
        add_owners(gathering, all.manifests);
        if (!gathering->request->were_loaded) {
            add_makers(gathering, all.manifests);
            add_evidence(gathering, all.manifests);
        }
        report->installed = gathering->owners.packages;
        EACH (const ImageFacts, image, all.images)
            if (is_judging && !is_ignored(arena, image->path, gathering->request->ignored))
                judge_image(arena, image, report);
        strings_append(arena, &report->not_checked, gathering->owners.problems);
        if (is_judging)
            apply_roles(arena, report, overrides(arena, report),
                        gathering->request->is_strict && !report->is_doctor);
        judge_needs(gathering, unmet);
        EACH (const ImageFacts, image, all.images) {
            strings_append(arena, &report->not_checked, image->not_checked);
            if (is_judging)
                judge_image_needs(gathering, image);
        }
        EACH (const String, path, gathering->owners.too_long)
            PUSH(arena, report->not_checked,
                 arena_printf(arena, "which files %s lists, since it is " OVER_LIMIT "%d MiB",
                              *path, (int)(MAX_TEXT_FILE / MIB)));
    }
    arena_free_into(&gathering->lookups, arena);
    arena_free_into(&gathering->scratch, arena);
}
