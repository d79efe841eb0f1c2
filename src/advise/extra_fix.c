#include "advise/extra_fix.h"

#include "advise/fix_list.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

/* The extra under which a line of a package's metadata asks for a wheel of NVIDIA's, or NULL. */
static const char *extra_of(Arena *arena, const Requirement *requirement)
{
    const char *test = requirement->marker ? strstr(requirement->marker, "extra ==") : NULL;
    const char *quote = test ? strpbrk(test, "'\"") : NULL;
    if (!quote || !str_starts(requirement->name, "nvidia-"))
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

void advise_own_extra(Arena *arena, const Situation *situation, Finding *finding)
{
    const Package *package = finding->package;
    if (!finding->lack.falls_back_to_cpu || !package || package->manager == MANAGER_CONDA ||
        package->url || package->project)
        return;
    const char *extra = NULL;
    Strings folders = {0};
    EACH (const Requirement, each, package->requirements) {
        const char *own = extra_of(arena, each);
        extra = extra ? extra : own;
        if (own && str_equal(own, extra))
            strings_add_new(arena, &folders, folder_of_wheel(arena, package->root, each->name));
    }
    if (!extra)
        return;
    const char *wanted = arena_printf(arena, "%s[%s]==%s", package->name, extra, package->version);
    Steps steps = steps_of(
        arena, (FixStep){.action = DO_INSTALL,
                         .installer = python_installer(situation, &finding->culprit.origin),
                         .requirements = STRINGS(arena, wanted)});
    const char *summary = "install it with NVIDIA's libraries:";
    if (finding->lack.misses_wheels) {
        Variable path = {"LD_LIBRARY_PATH", strings_join(arena, folders, ":"),
                         .goes_in_front = true};
        steps_append(arena, &steps, steps_setting(arena, path));
        summary = "install it with NVIDIA's libraries, and show it where they are:";
    }
    add_fix(arena, finding, FIX_TOOLKIT, summary, steps);
}
