#include "advise/app_fixes.h"

#include "advise/arrival_fixes.h"
#include "advise/elsewhere.h"
#include "advise/fix_list.h"
#include "advise/wish.h"
#include "base/text.h"
#include "catalog/apps.h"
#include "judge/select.h"

static const char *app_of(const Situation *situation, const Finding *finding)
{
    if (!situation->is_from_text)
        return catalog_app_of_file(finding->culprit.location);
    return situation->setup.arrival == CAME_AS_APP ? situation->setup.app : NULL;
}

static bool has_own_target(Arena *arena, const Release *release, int cc)
{
    Targets targets = release_main_targets(arena, release);
    EACH (const Target, target, targets)
        if (target->kind == CODE_CUBIN && target->arch == cc)
            return true;
    return false;
}

/* The newest that fits; of one version, that which was built for this very GPU. */
static const Release *fitting_download(Arena *arena, const Situation *situation,
                                       const Finding *finding, const char *app)
{
    Wish wish = {situation->table,
                 situation->is_from_text ? platform_of_finding(situation, finding)
                                         : situation->demands,
                 .abi = finding->culprit.abi ? finding->culprit.abi : ABI_LINUX_X86_64};
    bool wants_image = situation->machines.count > 0 && situation->machines.items->is_container;
    if (!finding->gpu.cc || needs_jetpack_builds(finding->gpu, finding->driver) ||
        (blames_driver(finding) && !version_known(finding->driver.cuda)))
        return NULL;
    Releases releases = releases_of(arena, situation->table, app);
    const Release *best = NULL;
    EACH (const Release, release, releases) {
        bool is_kind =
            release->kind == RELEASE_IMAGE || (release->kind == RELEASE_DOWNLOAD && !wants_image);
        if (!is_kind || release->abi != wish.abi ||
            (best && !str_equal(best->version, release->version)) ||
            !verdict_cures(release_own_verdict(arena, &wish, release)))
            continue;
        if (!best || (!has_own_target(arena, best, finding->gpu.cc) &&
                      has_own_target(arena, release, finding->gpu.cc)))
            best = release;
    }
    return best;
}

static Fix fix_of(Arena *arena, const Release *release, const Finding *finding)
{
    Fix fix = {
        .kind = FIX_OTHER_BUILD, .confidence = CONFIDENCE_DERIVED, .toolkit = release->toolkit};
    if (release->kind == RELEASE_IMAGE) {
        fix.summary = arena_printf(arena, "use the image of %s that fits this GPU:", release->name);
        fix.steps = steps_running(arena, STRINGS(arena, "docker", "pull", release->where));
    } else {
        fix.summary =
            arena_printf(arena, "download %s from the %s release of %s, which fits this GPU.",
                         release->where, release->version, release->name);
    }
    Platform platform = {.gpu = finding->gpu, .driver = finding->driver};
    fix.details =
        STRINGS(arena, driver_note(arena, &(Wish){.platforms = {&platform, 1, 1}}, release));
    return fix;
}

void advise_app(Arena *arena, const Situation *situation, Finding *finding)
{
    const char *app = app_of(situation, finding);
    /* A plug-in is not among the app's downloads. */
    if (!app || !is_about_build(finding) || finding->culprit.links_to_torch ||
        finding->topic == ABOUT_COMPILER)
        return;
    drop_fixes(finding, FIX_REBUILD);
    if (situation->is_from_text)
        drop_fixes(finding, FIX_REPAIR);
    const Release *download = fitting_download(arena, situation, finding, app);
    if (download)
        PUSH(arena, finding->fixes, fix_of(arena, download, finding));
    else if (!has_download(finding))
        advise_unnamed_build(arena, FIX_OTHER_RELEASE,
                             arena_printf(arena, "download or release of %s", app), finding);
}
