#include "advise/advise.h"

#include "advise/app_fixes.h"
#include "advise/arrival_fixes.h"
#include "advise/compilers.h"
#include "advise/driver_fixes.h"
#include "advise/fix_list.h"
#include "advise/image_fixes.h"
#include "advise/no_release.h"
#include "advise/plan.h"
#include "advise/ranking.h"
#include "advise/rebuild.h"
#include "advise/release_fixes.h"
#include "advise/repair_fix.h"
#include "advise/setup_fixes.h"
#include "advise/text_fixes.h"
#include "advise/unpacking.h"
#include "advise/windows.h"
#include "base/text.h"
#include "catalog/apps.h"
#include "catalog/catalog.h"
#include "judge/select.h"

static bool is_torch(const Finding *finding)
{
    return finding->package && package_is_torch(finding->package);
}

/* A new torch brings its own NVIDIA libraries, and decides what its extensions are built with. */
static bool waits_for_torch(const Situation *situation, const Finding *finding)
{
    if (is_torch(finding) || (!finding->is_secondary && !finding->culprit.links_to_torch))
        return false;
    const Package *torch = find_torch(situation->installed, finding->package);
    EACH (const Finding, other, situation->findings)
        if (torch && other->package == torch && other->verdict == VERDICT_FAILS)
            return true;
    return false;
}

static void advise_other_release(Arena *arena, const Situation *situation, Finding *finding)
{
    ToolkitRange range = demand_range(&(Demand){.platforms = situation->demands});
    if (range_is_empty(range))
        range = demand_range(&(Demand){.platforms = platform_of_finding(situation, finding)});
    if (!range_is_empty(range))
        PUSH(arena, finding->fixes,
             (Fix){
                 .kind = FIX_OTHER_RELEASE,
                 .summary = arena_printf(
                     arena,
                     "use a release of this NVIDIA library that supports this GPU, built for %s%s.",
                     range_text(arena, range),
                     needs_jetpack_builds(finding->gpu, finding->driver) ? ", from JetPack" : "")});
}

/* conda-forge builds each release for several CUDA majors, and an older one also serves older GPUs.
 */
static bool advise_conda_build(Arena *arena, const Situation *situation, Finding *finding)
{
    const Package *package = finding->package;
    Version highest = demand_range(&(Demand){.platforms = situation->demands}).highest;
    if (!package || package->manager != MANAGER_CONDA || !is_alnum(*package->name) ||
        package->is_in_archive || str_ends(package->root, "-packages") ||
        finding->verdict != VERDICT_FAILS || !version_known(highest) ||
        finding->toolkit.major <= highest.major || highest.major < FIRST_COMPATIBLE_MAJOR)
        return false;
    FixStep step = {.action = DO_INSTALL,
                    .installer = {MANAGER_CONDA, situation->workshop.conda, package->root},
                    .requirements =
                        STRINGS(arena, package->name,
                                arena_printf(arena, "cuda-version<%u", highest.major + 1U))};
    add_fix(arena, finding, FIX_OTHER_BUILD,
            arena_printf(arena, "take conda's build for CUDA %u, if there is one:", highest.major),
            steps_of(arena, step));
    return true;
}

static void advise_jetson(Arena *arena, Finding *finding)
{
    if (finding->cause != CAUSE_JETSON_GENERIC_BUILD ||
        !needs_jetpack_builds(finding->gpu, finding->driver) || !finding->package ||
        finding->is_secondary)
        return;
    if (is_torch(finding))
        add_fix(arena, finding, FIX_OTHER_BUILD,
                "install NVIDIA's build of torch for your JetPack; the plain ARM "
                "wheel is for servers.",
                NO_STEPS);
    else
        PUSH(arena, finding->will_not_help,
             "The plain ARM wheel will not help: look for one that is built for your JetPack.");
}

static void advise_other_build(Arena *arena, const Situation *situation, Downloads *downloads,
                               Finding *finding)
{
    advise_jetson(arena, finding);
    bool has_conda_build = advise_conda_build(arena, situation, finding);
    bool has_release = !has_conda_build && advise_download(arena, situation, downloads, finding);
    if (has_release &&
        (finding->is_secondary || finding->package->is_prebuilt || is_torch(finding)))
        return;
    bool waits = !has_release && !has_conda_build && waits_for_torch(situation, finding);
    const Cure *cure =
        !has_release && !has_conda_build && (waits || is_torch(finding)) && !situation->is_from_text
            ? cure_around(arena, situation, downloads, finding)
            : NULL;
    const Resident *application = cure ? hopeless_application(cure, finding->package) : NULL;
    if (application) {
        advise_below_hopeless(arena, situation, &downloads->shelves, application->package, finding);
    } else if (waits) {
        add_fix(arena, finding, FIX_OTHER_BUILD, "mend torch first, and then run cuwhy again.",
                NO_STEPS);
    } else if (finding->is_secondary && !is_torch(finding)) {
        if (!has_conda_build)
            advise_other_release(arena, situation, finding);
    } else if (is_torch(finding) && (!finding->package->version || !finding->gpu.cc)) {
        add_fix(arena, finding, FIX_OTHER_BUILD,
                "install the torch wheel for this GPU. This prints the command:",
                steps_running(arena, STRINGS(arena, "cuwhy", "doctor")));
    } else {
        if (!has_release)
            advise_without_release(arena, situation, &downloads->shelves, finding);
        const char *location = finding->culprit.location;
        const char *own_way = location ? catalog_finished_advice(location) : NULL;
        if (own_way)
            add_fix(arena, finding, FIX_OTHER_RELEASE, own_way, NO_STEPS);
        else
            advise_rebuild(arena, situation, is_wheel_only(&downloads->shelves, finding), finding);
    }
}

static void warn_of_wrong_advice(Arena *arena, Finding *finding)
{
    if (finding->cause == CAUSE_PTX_NEWER_THAN_DRIVER)
        PUSH(arena, finding->will_not_help,
             "A newer CUDA toolkit will not help: it is the driver that is behind.");
    bool is_about_driver = blames_driver(finding);
    if (is_about_driver && !finding->lowest_driver && finding->missing)
        add_fix(arena, finding, FIX_DRIVER, "update the driver.", NO_STEPS);
    if (finding->lowest_driver || (is_about_driver && finding->missing))
        return;
    PUSH(arena, finding->will_not_help,
         !is_about_driver ? "A newer driver will not help."
                          : "A newer driver alone will not help: some of this file's code fails on "
                            "every driver that supports this GPU.");
}

/* Every other fix is chosen by the rules, which have just been wrong about this very code. */
static void advise_beyond_rules(Arena *arena, const Situation *situation, Finding *finding)
{
    if (finding->cause == CAUSE_PTX_NEWER_THAN_DRIVER)
        advise_repair(arena, situation, finding);
    if (blames_driver(finding))
        add_fix(arena, finding, FIX_DRIVER, "update the driver.", NO_STEPS);
    add_fix(arena, finding, FIX_ASK,
            "the rules do not explain this, so I know no sure cure. Check another release or build "
            "with --live, and see whether the driver keeps the rules on cuwhy's own kernels:",
            steps_running(arena, STRINGS(arena, "cuwhy", "selftest")));
}

static void advise_code(Arena *arena, const Situation *situation, Downloads *downloads,
                        Finding *finding)
{
    if (finding->cause == CAUSE_JIT_DISABLED) {
        Strings names = STRINGS(arena, "CUDA_FORCE_PTX_JIT", "CUDA_FORCE_JIT",
                                "CUDA_DISABLE_PTX_JIT", "CUDA_DISABLE_JIT");
        add_fix(arena, finding, FIX_SETTING, "let the driver choose for itself:",
                steps_of(arena, (FixStep){.action = DO_UNSET, .words = names}));
        advise_repair(arena, situation, finding);
        return;
    }
    if (finding->is_beyond_rules) {
        advise_beyond_rules(arena, situation, finding);
        return;
    }
    /* What the driver did not answer is no reason to change anything. */
    if (finding->is_unanswered)
        return;
    /* torch's extras for single GPUs are the same in every wheel, and in a rebuild. */
    if (finding->verdict == VERDICT_PARTIAL && is_torch(finding))
        return;
    if (finding->is_about_extras) {
        /* For a later GPU, the source may well have kernels that this build left out. */
        if (finding->gpu.cc < finding->lack.target)
            PUSH(arena, finding->will_not_help,
                 "A rebuild will not help: those kernels use instructions that only their own GPUs "
                 "have.");
        return;
    }
    if (finding->cause != CAUSE_DRIVER_LACKS_GPU)
        advise_other_build(arena, situation, downloads, finding);
    if (verdict_passes(finding->verdict))
        return;
    advise_repair(arena, situation, finding);
    advise_other_driver(arena, situation, finding);
    if (finding->verdict == VERDICT_FAILS && finding->cause != CAUSE_DRIVER_LACKS_GPU)
        warn_of_wrong_advice(arena, finding);
}

static bool may_be_cured_by_download(const Situation *situation, const Finding *finding)
{
    return finding->topic == ABOUT_PACKAGE ||
           (!situation->is_from_text &&
            (finding->topic == ABOUT_MISSING_LIBRARY || finding->topic == ABOUT_COMPILER));
}

static void advise_finding(Arena *arena, const Situation *situation, Downloads *downloads,
                           Finding *finding)
{
    if (finding->cause == CAUSE_DRIVER_LIBRARY && finding->topic != ABOUT_TEXT) {
        advise_driver_library(arena, &situation->machines.items[finding->machines.items[0]],
                              finding);
        return;
    }
    if (finding->topic == ABOUT_PACKAGE && finding->cause == CAUSE_MISSING_FACTS)
        return;
    switch (finding->topic) {
    case ABOUT_MACHINE:
        break;
    case ABOUT_INPUT:
        advise_unpacking(arena, finding);
        break;
    case ABOUT_TEXT:
    case ABOUT_TARGET:
        advise_symptom(arena, situation, finding);
        break;
    case ABOUT_IMAGE:
        advise_image(arena, situation, finding);
        break;
    case ABOUT_CODE:
        if (!finding->is_note)
            advise_code(arena, situation, downloads, finding);
        break;
    default:
        if (!may_be_cured_by_download(situation, finding) ||
            !advise_download(arena, situation, downloads, finding))
            advise_setup(arena, situation, finding);
    }
    if (finding->topic == ABOUT_COMPILER && finding->lowest_driver)
        advise_other_driver(arena, situation, finding);
}

FixPlan *advise(Arena *arena, const Situation *situation)
{
    if (arena->exhausted)
        return NULL;
    Downloads downloads = {.shelves = {.arena = arena, .table = situation->table}};
    EACH (Finding, finding, situation->findings) {
        settle_system(situation, finding);
        Situation own = situation_for(situation, finding);
        advise_finding(arena, &own, &downloads, finding);
        advise_by_arrival(arena, &own, finding);
        advise_app(arena, &own, finding);
        drop_linux_steps(arena, finding);
        rank_fixes(finding);
        ask_for_facts(arena, situation, finding);
    }
    return situation->is_doctor && !arena->exhausted
               ? plan_environment(arena, situation, &downloads)
               : NULL;
}
