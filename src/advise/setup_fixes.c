#include "advise/setup_fixes.h"

#include "advise/compilers.h"
#include "advise/dll_fix.h"
#include "advise/extra_fix.h"
#include "advise/nvrtc_fix.h"
#include "advise/windows.h"
#include "base/path.h"
#include "base/text.h"
#include "catalog/compilers.h"
#include "catalog/wheels.h"

#include <string.h>

/* With torch pinned, the installer takes the newest release that goes with it. */
static Steps upgrade(Arena *arena, const Situation *situation, const Finding *finding,
                     const char *name)
{
    const Package *torch = find_torch(situation->installed, finding->package);
    bool pins_torch = torch && torch->version && torch->manager != MANAGER_CONDA;
    const char *pin = pins_torch ? arena_printf(arena, "torch==%s", torch->version) : NULL;
    return steps_of(arena,
                    (FixStep){.action = DO_INSTALL,
                              .installer = python_installer(situation, &finding->culprit.origin),
                              .mode = INSTALL_NEWEST,
                              .requirements = STRINGS(arena, name, pin)});
}

static void advise_shadowed(Arena *arena, const Situation *situation, Finding *finding)
{
    const char *variable = library_variable(finding->culprit.abi);
    const char *better = finding->lack.better_copy;
    if (better)
        add_fix(arena, finding, FIX_SETTING, "put the environment's own copy first:",
                steps_setting(arena, (Variable){variable, path_parent(arena, better),
                                                .goes_in_front = true}));
    else if (finding->package && str_glob("nvidia-*-cu12", finding->package->name))
        add_fix(arena, finding, FIX_TOOLKIT,
                arena_printf(arena, "update nvJitLink, and keep other copies off %s:", variable),
                upgrade(arena, situation, finding, "nvidia-nvjitlink-cu12"));
    else
        add_fix(arena, finding, FIX_TOOLKIT,
                "update that nvJitLink to at least the CUDA version in the symbol's name.",
                NO_STEPS);
}

/* Python on Windows leaves PATH out of the search for an extension's imports. */
static const char *way_to_library(Arena *arena, const Finding *finding)
{
    const char *first = finding->chain.count ? finding->chain.items[0] : finding->path;
    return first && str_ends(first, ".pyd")
               ? arena_printf(arena, "copy the DLLs of its folder beside %s", path_name(first))
               : arena_printf(arena, "put its folder in %s",
                              library_variable(finding->culprit.abi));
}

static void advise_missing(Arena *arena, const Situation *situation, Finding *finding)
{
    advise_own_extra(arena, situation, finding);
    advise_wheels_of_dlls(arena, situation, finding);
    PUSH(arena, finding->fixes,
         (Fix){.kind = FIX_TOOLKIT,
               .summary =
                   arena_printf(arena,
                                "install the build of it for the CUDA major that you have, or "
                                "install %s and %s.",
                                finding->lack.library, way_to_library(arena, finding))});
    PUSH(arena, finding->will_not_help,
         "A link from another version of the library will not help.");
}

static void advise_lost(Arena *arena, const Situation *situation, Finding *finding)
{
    const Package *package = finding->package;
    FixStep step = {.action = DO_INSTALL,
                    .installer = python_installer(situation, &finding->culprit.origin),
                    .mode = INSTALL_AGAIN,
                    .requirements =
                        STRINGS(arena, package->url ? package->url
                                                    : arena_printf(arena, "%s==%s", package->name,
                                                                   package->version))};
    if (package->manager == MANAGER_CONDA) {
        step.installer = (Installer){MANAGER_CONDA, situation->workshop.conda, package->root};
        step.words = STRINGS(arena, "--force-reinstall", "--no-deps");
    } else if (!package->url) {
        step.index = catalog_index_of_label(arena, package->name, package->version);
    }
    add_fix(arena, finding, FIX_TOOLKIT, "install that one package again:", steps_of(arena, step));
    PUSH(arena, finding->will_not_help,
         "A plain install will not help: the installer takes the package to be there.");
}

static const Tool *fitting_ptxas(const Situation *situation, ToolkitRange range)
{
    EACH (const Tool, tool, situation->workshop.tools)
        if (tool->kind == TOOL_PTXAS && range_contains(range, tool->version))
            return tool;
    return NULL;
}

void advise_newer_package(Arena *arena, Finding *finding)
{
    add_fix(arena, finding, FIX_OTHER_RELEASE,
            "take another release of it, or of the torch that brought it: this one takes no "
            "compiler that suits this GPU and driver.",
            NO_STEPS);
}

/* A variable that no shell can export is set for the one command. */
static Steps point_to(Arena *arena, const char *name, const char *path)
{
    Steps steps = steps_setting(arena, (Variable){.name = name, .value = path});
    if (steps.count > 0 && !str_is_plain(name, "_")) {
        steps.items[0].action = DO_RUN;
        steps.items[0].words = STRINGS(arena, "YOUR_COMMAND");
    }
    return steps;
}

static void advise_compiler(Arena *arena, const Situation *situation, Finding *finding)
{
    Demand demand = {.platforms = platform_of_finding(situation, finding),
                     .writes_ptx = finding->cause == CAUSE_PTX_NEWER_THAN_DRIVER};
    ToolkitRange range = demand_range(&demand);
    range_narrow(&range,
                 (ToolkitRange){finding->lack.lowest_compiler, finding->lack.highest_compiler});
    if (finding->lack.is_beyond_package || range_is_empty(range)) {
        advise_newer_package(arena, finding);
        return;
    }
    if (demand.writes_ptx && !version_known(demand.platforms.items->driver.cuda)) {
        PUSH(arena, finding->fixes,
             (Fix){.kind = FIX_TOOLKIT,
                   .summary = "give it a CUDA toolkit that is no newer than the CUDA version in "
                              "nvidia-smi."});
        return;
    }
    if (advise_other_nvrtc(arena, situation, range, finding))
        return;
    const char *sibling =
        finding->package && version_known(range.highest) &&
                range.highest.major != finding->toolkit.major
            ? catalog_build_for_major(arena, finding->package->name, range.highest.major)
            : NULL;
    const char *toolkits = range_text(arena, range);
    const Tool *ptxas = finding->lack.variable ? fitting_ptxas(situation, range) : NULL;
    Fix fix = {.kind = FIX_TOOLKIT,
               .summary = arena_printf(arena, "give it a compiler of %s.", toolkits)};
    if (ptxas)
        fix = (Fix){.kind = FIX_SETTING,
                    .summary = arena_printf(
                        arena, "point it to your ptxas %s:", version_text(arena, ptxas->version)),
                    .steps = point_to(arena, finding->lack.variable, ptxas->path)};
    else if (finding->lack.variable)
        fix.summary = arena_printf(arena, "install %s, and set %s to its ptxas.", toolkits,
                                   finding->lack.variable);
    else if (sibling)
        fix.summary =
            arena_printf(arena, "uninstall it, and install %s with %s.", sibling, toolkits);
    else if (range.highest.parts >= 2)
        PUSH(arena, fix.details,
             arena_printf(arena, "In a conda environment, install conda-forge's %s=%s.",
                          range.highest.major >= 12 ? "cuda-version" : "cudatoolkit",
                          version_text(arena, range.highest)));
    PUSH(arena, finding->fixes, fix);
}

static void advise_package(Arena *arena, const Situation *situation, Finding *finding)
{
    Fix fix = {.kind = FIX_REBUILD,
               .summary =
                   "no torch wheel in my tables fits this machine: build torch from source, or "
                   "on a Jetson take JetPack's wheel."};
    if (!package_is_torch(finding->package))
        fix = (Fix){.kind = FIX_OTHER_RELEASE,
                    .summary = "install the newest release that goes with your torch:",
                    .steps = upgrade(arena, situation, finding, finding->package->name)};
    PUSH(arena, finding->fixes, fix);
}

void advise_setup(Arena *arena, const Situation *situation, Finding *finding)
{
    if (finding->topic == ABOUT_SHADOWED_LIBRARY)
        advise_shadowed(arena, situation, finding);
    else if (finding->topic == ABOUT_MISSING_LIBRARY)
        advise_missing(arena, situation, finding);
    else if (finding->topic == ABOUT_LOST_LIBRARY)
        advise_lost(arena, situation, finding);
    else if (finding->topic == ABOUT_COMPILER)
        advise_compiler(arena, situation, finding);
    else
        advise_package(arena, situation, finding);
}
