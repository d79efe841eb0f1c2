#include "advise/dll_fix.h"

#include "advise/lines.h"
#include "base/path.h"
#include "base/text.h"
#include "catalog/wheels.h"

static int cuda_major_of(const Situation *situation, const Package *package)
{
    EACH (const PackageReport, summary, situation->packages)
        if (summary->package == package && summary->main_file)
            return summary->main_file->toolkit.major;
    return 0;
}

/* The wheels of one library for two CUDA majors can share their paths. */
static bool has_kin_installed(Arena *arena, const Situation *situation, const char *name)
{
    Family family = catalog_family(arena, name);
    EACH (const Sibling, member, family.members)
        EACH (const PackageRef, package, situation->installed)
            if (str_equal((*package)->name, member->name))
                return true;
    return false;
}

/* None if no release fits. A wheel that the table leaves out has no GPU code to judge. */
static Strings requirements_for(Arena *arena, const Wish *wish, DllWheel wheel)
{
    if (!shelf_of(wish->shelves, wheel.package))
        return STRINGS(arena, arena_printf(arena, "%s%s", wheel.package, wheel.versions));
    ReleaseLine line = line_allowed(arena, wish, wheel.package, wheel.versions);
    ReleaseFit fit = newest_fit(arena, wish, &line, NULL);
    return fit.release ? fit_requirements(arena, &fit) : (Strings){0};
}

/* Few packages look in the wheels' folders by themselves, so the install alone is no sure cure. */
static Fix fix_of(Arena *arena, FixStep install, Strings folders)
{
    Fix fix = {.kind = FIX_TOOLKIT,
               .summary = "install NVIDIA's wheels of what is missing, and put them on PATH:",
               .steps = steps_of(arena, install)};
    EACH (const String, folder, folders)
        steps_append(arena, &fix.steps,
                     steps_setting(arena, (Variable){"PATH", *folder, .goes_in_front = true}));
    PUSH(arena, fix.details,
         "Python leaves PATH out of its own search. If the import still fails, call "
         "os.add_dll_directory with each of those folders before it.");
    return fix;
}

void advise_wheels_of_dlls(Arena *arena, const Situation *situation, Finding *finding)
{
    const Package *package = finding->package;
    if (!package || package->manager == MANAGER_CONDA || !finding->culprit.origin.python ||
        situation->demands.count == 0)
        return;
    Shelves shelves = {.arena = arena, .table = situation->table, .abi = ABI_WINDOWS};
    Wish wish = {situation->table, situation->demands, ABI_WINDOWS, .shelves = &shelves};
    FixStep install = {.action = DO_INSTALL,
                       .installer = python_installer(situation, &finding->culprit.origin)};
    Strings folders = {0};
    Strings missing = STRINGS(arena, finding->lack.library);
    strings_append(arena, &missing, finding->lack.more_libraries);
    EACH (const String, name, missing) {
        DllWheel wheel =
            catalog_wheel_of_dll(str_lower(arena, *name), cuda_major_of(situation, package));
        if (!wheel.package || has_kin_installed(arena, situation, wheel.package))
            return;
        Strings requirements = requirements_for(arena, &wish, wheel);
        if (requirements.count == 0)
            return;
        EACH (const String, requirement, requirements)
            strings_add_new(arena, &install.requirements, *requirement);
        strings_add_new(arena, &folders, path_join(arena, package->root, wheel.folder));
    }
    PUSH(arena, finding->fixes, fix_of(arena, install, folders));
}
