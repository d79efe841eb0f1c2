#include "examine/needs.h"

#include "base/text.h"
#include "catalog/catalog.h"
#include "catalog/libraries.h"
#include "catalog/modules.h"
#include "examine/lost.h"
#include "os/file.h"

#include <string.h>

static bool is_named(const Report *report, const Input *input)
{
    const FileReport *root =
        report_file(report, input->chain.count ? input->chain.items[0] : input->path);
    return root && root->is_named;
}

/*
 * Packages are full of small bindings to libraries that the user may never install. Only what has
 * kernels that are in use, or what the user pointed at, is sure to be loaded.
 */
static bool is_surely_loaded(const Gathering *gathering, const Input *input, const char *location)
{
    const Report *report = gathering->report;
    const FileReport *file = report_file(report, input->path);
    if (is_named(report, input))
        return true;
    if (!file || !file->has_kernels || file->note || file->is_sideline)
        return false;
    /* Without a GPU to judge by, no choice among alternatives was made. */
    return report->platforms.count > 0 || catalog_module(location, (Version){0}).role == ROLE_NONE;
}

static void describe(Arena *arena, const Unmet *need, Finding *finding)
{
    if (!need->found) {
        finding->topic = ABOUT_MISSING_LIBRARY;
        finding->lack.library = arena_copy(arena, need->library);
        finding->claim = claim_about(arena_printf(
            arena, " needs %s, which is not installed or not on the library path", need->library));
        finding->lack.falls_back_to_cpu = need->cuda_major != 0;
        finding->lack.misses_wheels = need->misses_wheels;
        if (finding->lack.falls_back_to_cpu)
            PUSH(arena, finding->notes,
                 "Unless it finds all of CUDA's libraries and cuDNN, it uses the CPU.");
        else
            finding->error_text = missing_library_text(arena, need->library);
        return;
    }
    finding->topic = ABOUT_SHADOWED_LIBRARY;
    finding->lack.better_copy = arena_copy(arena, need->better);
    finding->claim = claim_about(arena_printf(arena, " gets too old a %s", need->library));
    finding->error_text = arena_printf(arena, "undefined symbol: %s", need->symbol);
    finding->needs = arena_printf(arena, "a library with %s", need->symbol);
    PUSH(arena, finding->notes,
         arena_printf(arena, "The loader takes %s%s.", need->found,
                      need->is_by_variable ? ", because of LD_LIBRARY_PATH" : ""));
}

static void add_finding(Gathering *gathering, const Unmet *need, Finding finding)
{
    Arena *arena = gathering->arena;
    finding.verdict = VERDICT_FAILS;
    finding.cause = CAUSE_TOOLKIT_LIBRARY;
    for (size_t i = 0; i < gathering->report->machines.count; i++)
        PUSH(arena, finding.machines, i);
    describe(arena, need, &finding);
    PUSH(arena, gathering->report->findings, finding);
}

static void note_unseen(Gathering *gathering, Strings names, const char *why)
{
    if (names.count > 0)
        PUSH(gathering->arena, gathering->report->not_checked,
             arena_printf(gathering->arena, "%s, which %s",
                          strings_list(&gathering->scratch, names, 4), why));
}

static bool may_be_loaded(const Report *report, const Input *input, const char *location)
{
    const FileReport *file = report_file(report, input->path);
    return !(file && file->note) && catalog_module(location, (Version){0}).role == ROLE_NONE;
}

/* The file that opens the libraries need not be one that has kernels. 0 is any major. */
static bool is_built_for(const Report *report, const Package *package, int cuda_major)
{
    EACH (const FileReport, file, report->files)
        if (file->package == package && file->has_kernels && !file->note &&
            (!cuda_major || file->toolkit.major == cuda_major))
            return true;
    return false;
}

/* JAX's plug-in comes in two packages. */
static bool is_part_of(const Package *package, const FileReport *file)
{
    return file->package == package ||
           package_requires(package, file->package->name, file->abi, (Version){0});
}

/* Beside another package that uses the GPU, one that falls back to the CPU may be meant to. */
static bool has_other_gpu_user(const Report *report, const Package *package)
{
    EACH (const FileReport, file, report->files)
        if (file->has_kernels && !file->note && file->package && !is_part_of(package, file) &&
            !package_is_nvidias(file->package) && !catalog_library(file->name).is_nvidias)
            return true;
    return false;
}

static void judge_opened(Gathering *gathering, const Unmet *need, const Input *input,
                         const Package *package)
{
    Arena *arena = gathering->arena;
    Report *report = gathering->report;
    if (!package || !report->sees_host || !is_built_for(report, package, need->cuda_major))
        return;
    if (!need->library)
        strings_add_new(
            arena, &report->not_checked,
            arena_printf(
                arena,
                "whether %s finds NVIDIA's libraries, which it looks for in a way of its own",
                package->name));
    else if (has_other_gpu_user(report, package))
        strings_add_new(arena, &report->not_checked,
                        arena_printf(arena,
                                     "whether %s is meant to use the GPU, since by itself it does "
                                     "not find NVIDIA's libraries and uses the CPU",
                                     package->name));
    else
        add_finding(gathering, need,
                    (Finding){.path = arena_copy(arena, input->path), .package = package});
}

void judge_needs(Gathering *gathering, UnmetNeeds unmet)
{
    Arena *arena = gathering->arena;
    Report *report = gathering->report;
    Strings unseen = {0};
    Losses losses = {0};
    EACH (const Unmet, need, unmet) {
        const Input *input = &gathering->walk.inputs.items[need->input];
        const char *location = locate(&gathering->locator, &gathering->scratch, input->path);
        const Package *package = owner_of(&gathering->owners, location);
        if (need->cuda_major || !need->library) {
            judge_opened(gathering, need, input, package);
            continue;
        }
        const ListedLibrary *lost =
            need->found ? NULL : find_lost(gathering, &losses, location, need->library);
        bool is_sure = is_surely_loaded(gathering, input, location);
        bool is_nvidias = catalog_library(need->library).is_nvidias;
        if (need->is_delayed) {
            if (is_sure && (is_nvidias || is_named(report, input)))
                strings_add_new(&gathering->scratch, &unseen, need->library);
        } else if (lost && (is_sure || (is_nvidias && may_be_loaded(report, input, location))))
            report_lost(gathering, &losses, lost, input->path, is_sure);
        else if (is_sure && is_nvidias && report->sees_host)
            add_finding(gathering, need,
                        (Finding){.path = arena_copy(arena, input->path),
                                  .package = package,
                                  .chain = strings_copy(arena, input->chain)});
        else if (is_sure && !is_nvidias && (report->sees_host || is_named(report, input)))
            strings_add_new(&gathering->scratch, &unseen, need->library);
    }
    note_unseen(gathering, unseen,
                report->sees_host ? "the loader does not find"
                                  : "would come from the described machine");
}

/* A Jetson mounts the host's CUDA into a container. */
static bool may_mount_libraries(const Report *report)
{
    EACH (const Platform, platform, report->platforms)
        if (catalog_architecture(platform->gpu.cc).is_tegra)
            return true;
    return false;
}

void judge_image_needs(Gathering *gathering, const ImageFacts *image)
{
    Report *report = gathering->report;
    Strings unseen = {0};
    EACH (const ImageNeed, need, image->unmet) {
        const FileReport *file = report_file(report, need->path);
        if (!file || !is_surely_loaded(gathering, &(Input){.path = file->path}, file->location))
            continue;
        if (need->is_elsewhere || !catalog_library(need->library).is_nvidias ||
            may_mount_libraries(report))
            strings_add_new(&gathering->scratch, &unseen, need->library);
        else
            add_finding(gathering, &(Unmet){.library = need->library},
                        (Finding){.path = file->path, .package = file->package});
    }
    note_unseen(gathering, unseen, "the image's loader does not find");
}
