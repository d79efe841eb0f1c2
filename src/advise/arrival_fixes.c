#include "advise/arrival_fixes.h"

#include "advise/fix_list.h"
#include "advise/toolkit_range.h"
#include "base/text.h"
#include "catalog/catalog.h"
#include "catalog/phrases.h"
#include "judge/select.h"

static const char *drivers_cuda(Arena *arena, const Finding *finding)
{
    return version_known(finding->driver.cuda)
               ? arena_printf(arena, "CUDA %s", version_text(arena, finding->driver.cuda))
               : "the CUDA that nvidia-smi shows";
}

static const char *what_it_needs(Arena *arena, const Finding *finding)
{
    if (blames_driver(finding))
        return arena_printf(arena, "was built with %s or older", drivers_cuda(arena, finding));
    if (needs_jetpack_builds(finding->gpu, finding->driver))
        return "was built for this Jetson and its JetPack";
    if (!finding->gpu.cc)
        return "lists your GPU";
    ToolkitRange range = {0};
    range_add_gpu(&range, finding->gpu.cc);
    return arena_printf(arena, "lists compute capability %s: %s%s", cc_text(arena, finding->gpu.cc),
                        finding->cause == CAUSE_GPU_OLDER_THAN_BUILD
                            ? "an earlier one or one for old GPUs, for "
                            : "one for ",
                        range_text(arena, range));
}

void advise_unnamed_build(Arena *arena, FixKind kind, const char *what, Finding *finding)
{
    /* A newer driver is sure to exist, and a build for one minor release of CUDA is not. */
    PUSH(arena, finding->fixes,
         (Fix){.kind = needs_jetpack_builds(finding->gpu, finding->driver) ? FIX_OTHER_BUILD : kind,
               .summary =
                   arena_printf(arena, "take a %s that %s.", what, what_it_needs(arena, finding)),
               .is_last_resort = finding->cause == CAUSE_PTX_NEWER_THAN_DRIVER});
}

/* Without its option, pip would hand back the wheel that it built before. */
static void have_pip_build(Arena *arena, const Situation *situation, Finding *finding)
{
    EACH (Fix, fix, finding->fixes) {
        if (fix->kind != FIX_REBUILD || fix->steps.count != 1 || fix->steps.items->action != DO_SET)
            continue;
        const char *name = situation->setup.pip_built;
        fix->steps = steps_of(
            arena, (FixStep){.action = DO_INSTALL,
                             .variables = fix->steps.items->variables,
                             .installer = python_installer(situation, &finding->culprit.origin),
                             .mode = INSTALL_FROM_SOURCE,
                             .words = STRINGS(arena, "--no-binary", name),
                             .requirements = STRINGS(arena, name)});
        if (fix->details.count > 0)
            fix->details.items[fix->details.count - 1] =
                "pip built it on this machine. This builds it again, past pip's cache.";
    }
}

static bool has_measured_wheels(Arena *arena, const Situation *situation, const char *name)
{
    Releases releases = releases_of(arena, situation->table, name);
    EACH (const Release, release, releases)
        if (release->kind == RELEASE_WHEEL && release->files.count > 0)
            return true;
    return false;
}

/* The table would have had the cure for a new GPU, unless the text's Python is too old for it. */
static bool no_release_fits(Arena *arena, const Situation *situation, const Finding *finding)
{
    return finding->cause == CAUSE_GPU_NEWER_THAN_BUILD && !package_is_torch(finding->package) &&
           !has_download(finding) && has_measured_wheels(arena, situation, finding->package->name);
}

static void advise_published(Arena *arena, const Situation *situation, Finding *finding)
{
    const char *name =
        finding->package && !situation->setup.is_other_language ? finding->package->name : NULL;
    if (situation->setup.is_other_language) {
        drop_fixes(finding, FIX_OTHER_BUILD);
        drop_fixes(finding, FIX_OTHER_RELEASE);
    }
    if (name && no_release_fits(arena, situation, finding))
        return;
    if (!has_download(finding))
        advise_unnamed_build(arena, FIX_OTHER_RELEASE,
                             arena_printf(arena, "release or build of %s", name ? name : "it"),
                             finding);
    put_last(finding, FIX_REBUILD);
    put_last(finding, FIX_REPAIR);
}

static void advise_own_build(Arena *arena, const Situation *situation, Finding *finding)
{
    if (situation->setup.pip_built)
        have_pip_build(arena, situation, finding);
    if (finding->package && !package_is_torch(finding->package) && finding->topic == ABOUT_CODE) {
        /* This user has the source, whether or not PyPI does. */
        EACH (Fix, fix, finding->fixes)
            fix->is_last_resort =
                is_download(fix) || (fix->is_last_resort && fix->kind != FIX_REBUILD);
    }
}

/* nvcc writes one target into a .ptx file, so more targets are no cure. */
static void advise_ptx_file(Arena *arena, Finding *finding)
{
    drop_fixes(finding, FIX_REBUILD);
    drop_fixes(finding, FIX_REPAIR);
    add_fix(arena, finding, FIX_TOOLKIT,
            arena_printf(arena,
                         "build its .ptx file again from clean, with the nvcc of %s or older.",
                         drivers_cuda(arena, finding)),
            NO_STEPS);
}

static void note_where_to_install(Arena *arena, const Situation *situation, Finding *finding)
{
    EACH (Fix, fix, finding->fixes) {
        if (!is_download(fix) || fix->steps.count == 0)
            continue;
        if (situation->setup.own_python)
            PUSH(arena, fix->details,
                 "Run it in the app's folder: the app has a Python of its own, and uses no other.");
        else if (situation->setup.arrival == CAME_IN_IMAGE)
            PUSH(arena, fix->details,
                 "Put it into the image's Dockerfile, or take a tag that has this build: a change "
                 "in the container does not last.");
        else if (situation->setup.app)
            PUSH(arena, fix->details,
                 "Use the Python that the app runs with, which may be one of its own.");
    }
}

/* Nothing shows how the program got there, so both ways are open. Whoever can rebuild it has
 * mostly said a word of its code. */
static void advise_either_way(Arena *arena, const Setup *setup, Finding *finding)
{
    if (finding->package || has_download(finding) || !finding->gpu.cc)
        return;
    if (finding->topic == ABOUT_TEXT && finding->cause != CAUSE_GPU_NOT_IN_BUILD &&
        finding->cause != CAUSE_KERNEL_COMPILED_OUT)
        advise_unnamed_build(arena, FIX_OTHER_RELEASE, "release of the library at fault", finding);
    if (finding->topic != ABOUT_CODE || finding->culprit.links_to_torch)
        return;
    PUSH(arena, finding->notes,
         "Did you compile it yourself? If so, rebuild it; if not, take another build.");
    advise_unnamed_build(arena, FIX_OTHER_RELEASE, "release or build of it", finding);
    /* Little is published for Jetsons. */
    bool may_have_source = setup->shows_code || catalog_architecture(finding->gpu.cc).is_tegra;
    put_last(finding, may_have_source ? FIX_OTHER_RELEASE : FIX_REBUILD);
    put_last(finding, FIX_OTHER_BUILD);
    put_last(finding, FIX_REPAIR);
}

void advise_by_arrival(Arena *arena, const Situation *situation, Finding *finding)
{
    if (!situation->is_from_text || !is_about_build(finding))
        return;
    Arrival arrival = situation->setup.arrival;
    ProjectKind kind = catalog_project(finding->culprit.origin.project).kind;
    bool is_wheel =
        finding->package && (kind == PROJECT_PYTHON || kind == PROJECT_TORCH ||
                             (kind == PROJECT_EXTENSION &&
                              has_measured_wheels(arena, situation, finding->package->name)));
    note_where_to_install(arena, situation, finding);
    if (blames_driver(finding) && finding->fixes.count == 0)
        add_fix(arena, finding, FIX_DRIVER, "update the driver.", NO_STEPS);
    if (finding->topic == ABOUT_COMPILER)
        return;
    /* On Windows a well-known program is downloaded, unless the text shows a build. */
    if (arrival == CAME_SOMEHOW && finding->culprit.abi == ABI_WINDOWS && kind == PROJECT_PROGRAM &&
        finding->culprit.origin.project)
        arrival = CAME_PREBUILT;
    bool lacks_jetson_build =
        finding->cause == CAUSE_JETSON_GENERIC_BUILD && finding->fixes.count == 0;
    if (finding->culprit.form == FORM_PTX && finding->error == ERROR_UNSUPPORTED_PTX &&
        arrival != CAME_AS_APP)
        advise_ptx_file(arena, finding);
    else if (arrival >= CAME_BY_PIP_BUILD)
        advise_own_build(arena, situation, finding);
    else if (arrival == CAME_IN_IMAGE && !has_download(finding) &&
             !finding->culprit.links_to_torch) {
        advise_unnamed_build(arena, FIX_OTHER_BUILD, "tag of the image", finding);
        put_last(finding, FIX_REBUILD);
        put_last(finding, FIX_REPAIR);
    } else if (is_wheel || lacks_jetson_build ||
               (arrival == CAME_PREBUILT && finding->topic == ABOUT_CODE &&
                !finding->culprit.links_to_torch))
        advise_published(arena, situation, finding);
    else if (blames_driver(finding) && !finding->culprit.origin.project) {
        /* Nothing shows that its user has the source. */
        put_last(finding, FIX_REBUILD);
        put_last(finding, FIX_REPAIR);
    } else if ((arrival == CAME_SOMEHOW ||
                (arrival == CAME_PREBUILT && finding->topic == ABOUT_TEXT)) &&
               !blames_driver(finding))
        advise_either_way(arena, &situation->setup, finding);
}
