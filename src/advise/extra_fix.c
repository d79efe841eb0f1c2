#include "advise/extra_fix.h"

#include "advise/fix_list.h"
#include "advise/lines.h"
#include "base/path.h"
#include "base/pep440.h"
#include "base/text.h"
#include "catalog/families.h"

#include <string.h>

/* The extra that a line of a package's metadata is for, or NULL. */
static const char *extra_of(Arena *arena, const Requirement *requirement)
{
    const char *test = requirement->marker ? strstr(requirement->marker, "extra ==") : NULL;
    const char *quote = test ? strpbrk(test, "'\"") : NULL;
    if (!quote)
        return NULL;
    const char *extra = arena_copy_n(arena, quote + 1, strcspn(quote + 1, "'\""));
    return str_is_plain(extra, "-_.") ? extra : NULL;
}

/* nvidia-cuda-runtime-cu12 fills nvidia/cuda_runtime/lib. */
static const char *folder_of_wheel(Arena *arena, const char *site, const char *name)
{
    const char *start = name + strlen("nvidia-");
    const char *end = strrchr(start, '-');
    const char *part = end ? arena_copy_n(arena, start, (size_t)(end - start)) : start;
    return path_join(arena, site,
                     arena_printf(arena, "nvidia/%s/lib", str_replace(arena, part, "-", "_")));
}

typedef struct {
    const char *name;
    Strings wheels; /* as requirements */
    Strings pins;   /* for those of which the installer would take a release that does not serve */
    Strings folders;
    /* The rest is not needed, and may not install: TensorFlow 2.14's TensorRT has no wheel for
     * Python 3.11. */
    bool brings_more;
} LibraryExtra;

/* An extra may ask for any later cuDNN, and the newest have dropped old GPUs. */
static const char *pin_to_fit(Arena *arena, const Wish *wish, const Requirement *wheel)
{
    ReleaseLine line = line_allowed(arena, wish, wheel->name, wheel->specifiers);
    ReleaseFit fit = wish->platforms.count ? newest_fit(arena, wish, &line, NULL) : (ReleaseFit){0};
    for (size_t i = 0; fit.release && line.releases.items[i] != fit.release; i++)
        if (line.releases.items[i]->basis != RELEASE_LISTED)
            return fit.requirement;
    return NULL;
}

static const char *pin_by_tie(Arena *arena, const Package *package, const char *wheel)
{
    Ties ties = catalog_ties(arena, package->name);
    EACH (const Tie, tie, ties)
        if (str_equal(tie->needs, wheel) && pep440_allows(tie->versions, package->version))
            return arena_printf(arena, "%s%s", wheel, tie->needed_versions);
    return NULL;
}

static LibraryExtra library_extra(Arena *arena, const Wish *wish, const Package *package)
{
    LibraryExtra extra = {0};
    EACH (const Requirement, each, package->requirements)
        if (!extra.name && str_starts(each->name, "nvidia-"))
            extra.name = extra_of(arena, each);
    EACH (const Requirement, each, package->requirements) {
        if (!extra.name || !str_equal(extra_of(arena, each), extra.name))
            continue;
        if (!str_starts(each->name, "nvidia-")) {
            extra.brings_more = true;
            continue;
        }
        PUSH(arena, extra.wheels, arena_printf(arena, "%s%s", each->name, each->specifiers));
        const char *pin = pin_by_tie(arena, package, each->name);
        pin = pin ? pin : pin_to_fit(arena, wish, each);
        if (pin)
            strings_add_new(arena, &extra.pins, pin);
        strings_add_new(arena, &extra.folders, folder_of_wheel(arena, package->root, each->name));
    }
    return extra;
}

void advise_own_extra(Arena *arena, const Situation *situation, Finding *finding)
{
    const Package *package = finding->package;
    if (!finding->lack.falls_back_to_cpu || !package || package->manager == MANAGER_CONDA ||
        package->url || package->project)
        return;
    Shelves shelves = {.arena = arena, .table = situation->table, .abi = ABI_OF_HOST};
    Wish wish = {situation->table, situation->demands, ABI_OF_HOST, .shelves = &shelves};
    LibraryExtra extra = library_extra(arena, &wish, package);
    if (!extra.name)
        return;
    const char *whole =
        arena_printf(arena, "%s[%s]==%s", package->name, extra.name, package->version);
    Strings requirements = extra.brings_more ? extra.wheels : STRINGS(arena, whole);
    strings_append(arena, &requirements, extra.pins);
    Steps steps = steps_of(
        arena, (FixStep){.action = DO_INSTALL,
                         .installer = python_installer(situation, &finding->culprit.origin),
                         .requirements = requirements});
    const char *summary = "install NVIDIA's libraries for it:";
    if (finding->lack.misses_wheels) {
        Variable path = {"LD_LIBRARY_PATH", strings_join(arena, extra.folders, ":"),
                         .goes_in_front = true};
        steps_append(arena, &steps, steps_setting(arena, path));
        summary = "install NVIDIA's libraries, and show it where they are:";
    }
    add_fix(arena, finding, FIX_TOOLKIT, summary, steps);
}
