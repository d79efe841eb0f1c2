#include "advise/nvrtc_fix.h"

#include "advise/compilers.h"
#include "base/path.h"
#include "base/text.h"
#include "catalog/catalog.h"
#include "catalog/compilers.h"

static const Package *owner_of_nvrtc(const Situation *situation, const char *path)
{
    if (!path || !str_glob_any("libnvrtc* nvrtc*.dll", path_name(path)))
        return NULL;
    EACH (const PackageRef, package, situation->installed)
        if (strings_contain((*package)->programs, path))
            return *package;
    return NULL;
}

/* Under a ceiling the newest; else the newest that the driver knows. Unknown if there is none. */
static Version best_release(ToolkitRange range, Driver driver)
{
    Version best = {0};
    for (size_t i = 0; version_known(catalog_toolkit_at(i)); i++) {
        Version each = catalog_toolkit_at(i);
        if (range_contains(range, each) &&
            (!version_known(best) || version_compare(each, driver.cuda) <= 0))
            best = each;
    }
    return best;
}

static Fix by_conda(Arena *arena, const Situation *situation, const Package *owner,
                    const Package *user, Version release)
{
    bool is_split = version_compare(release, catalog_feature("conda-forge-has-nvcc")) >= 0;
    const char *pin = arena_printf(arena, "%s=%s", is_split ? "cuda-version" : "cudatoolkit",
                                   version_text(arena, release));
    bool can_name_user = user->manager == MANAGER_CONDA && is_alnum(*user->name);
    FixStep step = {.action = DO_INSTALL,
                    .installer = {MANAGER_CONDA, situation->workshop.conda, owner->root},
                    .requirements = STRINGS(arena, pin, can_name_user ? user->name : NULL)};
    return (Fix){.kind = FIX_TOOLKIT, .steps = steps_of(arena, step)};
}

/* With no steps if pip has nothing that would do. */
static Fix by_pip(Arena *arena, const Situation *situation, const Finding *finding, Version release)
{
    const Package *user = finding->package;
    FixStep step = {.action = DO_INSTALL,
                    .installer = python_installer(situation, &finding->culprit.origin),
                    .requirements = STRINGS(arena, toolkit_requirement(arena, "nvrtc", release))};
    Fix fix = {.kind = FIX_TOOLKIT};
    const char *sibling = catalog_build_for_major(arena, user->name, release.major);
    bool changes_major = release.major != finding->toolkit.major;
    if (changes_major ? !sibling || release.major < 12
                      : version_compare(release, catalog_feature("pip-has-ptxas")) < 0)
        return fix;
    if (changes_major) {
        fix.kind = FIX_OTHER_BUILD;
        PUSH(arena, fix.steps,
             (FixStep){.action = DO_UNINSTALL,
                       .installer = step.installer,
                       .requirements = STRINGS(arena, user->name)});
        PUSH(arena, step.requirements, arena_printf(arena, "%s==%s", sibling, user->version));
        PUSH(arena, fix.details, "Any other CUDA library that it loads must be of that major too.");
    } else if (find_torch(situation->installed, user)) {
        PUSH(arena, fix.details,
             "torch may pin its own NVRTC, and put that back when it is next installed.");
    }
    PUSH(arena, fix.steps, step);
    return fix;
}

bool advise_other_nvrtc(Arena *arena, const Situation *situation, ToolkitRange range,
                        Finding *finding)
{
    const Package *owner = owner_of_nvrtc(situation, finding->path);
    /* The package is tied to its major, so stay in that one where it can serve. */
    ToolkitRange own = range;
    uint16_t major = finding->toolkit.major;
    range_narrow(&own, (ToolkitRange){version_of(major, 0), {.major = major, .parts = 1}});
    Version release = best_release(range_is_empty(own) ? range : own, finding->driver);
    if (!owner || !finding->package || !version_known(release))
        return false;
    Fix fix = {0};
    if (owner->manager == MANAGER_CONDA)
        fix = by_conda(arena, situation, owner, finding->package, release);
    else if (str_starts(owner->name, "nvidia-cuda-nvrtc"))
        fix = by_pip(arena, situation, finding, release);
    if (fix.steps.count == 0)
        return false;
    fix.toolkit = release;
    fix.summary = arena_printf(
        arena, "%s NVRTC %s:", release.major == major ? "install" : "take its build for",
        version_text(arena, release));
    PUSH(arena, finding->fixes, fix);
    return true;
}
