#include "weigh/helpers.h"

#include "base/text.h"
#include "catalog/compilers.h"

static bool torch_fits(const Report *report, const Package *torch, size_t platform)
{
    Verdict worst = VERDICT_NONE;
    EACH (const FileReport, file, report->files)
        if (file->package == torch && platform < file->results.count)
            worst = verdict_worst(worst, file->results.items[platform].verdict);
    return worst >= VERDICT_RUNS && verdict_passes(worst);
}

static bool depends_on(const Package *user, const Package *compiler, TorchHelper helper)
{
    if (user->is_shadowed || package_is_torch(user) || str_glob_any(helper.spared_by, user->name))
        return false;
    return str_glob_any(helper.needed_by, user->name) ||
           package_requires(user, compiler->name, ABI_UNKNOWN, (Version){0});
}

static const Package *first_dependant(Packages packages, const Package *compiler,
                                      TorchHelper helper)
{
    EACH (const PackageRef, user, packages)
        if (depends_on(*user, compiler, helper))
            return *user;
    return NULL;
}

void weigh_torch_helpers(Arena *arena, Report *report)
{
    EACH (Finding, finding, report->findings) {
        TorchHelper helper;
        if (finding->topic != ABOUT_COMPILER || finding->verdict != VERDICT_FAILS ||
            !catalog_torch_helper(finding->package->name, &helper))
            continue;
        const Package *torch = find_torch(report->installed, finding->package);
        if (!torch || !torch_fits(report, torch, finding->platform))
            continue;
        const Package *user = first_dependant(report->installed, finding->package, helper);
        finding->verdict = user ? VERDICT_FAILS : VERDICT_PARTIAL;
        PUSH(arena, finding->notes,
             user ? arena_printf(arena, "Plain torch works, but %s depends on it.", user->name)
                  : arena_printf(arena, "Plain torch works. This stops %s.", helper.loses));
    }
}
