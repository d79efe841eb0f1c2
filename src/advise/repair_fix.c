#include "advise/repair_fix.h"

#include "advise/compilers.h"
#include "base/text.h"
#include "catalog/catalog.h"

/* With no driver named, repair stays within the file's own CUDA major, which suits them all. */
static Strings options_for(Arena *arena, const Situation *situation, const Finding *finding)
{
    if (situation->workshop.has_machine_options)
        return situation->workshop.machine_options;
    Strings options = {0};
    EACH (const FileResult, result, finding->culprit.results) {
        const char *cc = cc_text(arena, situation->platforms.items[result->platform].gpu.cc);
        if (result->verdict == VERDICT_FAILS && !strings_contain(options, cc))
            strings_append(arena, &options, STRINGS(arena, "--gpu", cc));
    }
    return options;
}

/* Into a folder of its own, since a package in the environment may rely on another release. */
static Steps ptxas_steps(Arena *arena, const Workshop *workshop, Version ptxas)
{
    if (!workshop->home)
        return NO_STEPS;
    const char *version = version_text(arena, ptxas);
    const char *folder = arena_printf(arena, "%s/" PTXAS_FOLDER "%s", workshop->home, version);
    if (workshop->python_with_pip || workshop->has_uv)
        return steps_of(
            arena,
            (FixStep){.action = DO_INSTALL,
                      .installer = {workshop->python_with_pip ? MANAGER_PIP : MANAGER_UV,
                                    .target = workshop->python_with_pip},
                      .words = STRINGS(arena, "--no-deps", "--target", folder),
                      .requirements = STRINGS(arena, toolkit_requirement(arena, "nvcc", ptxas))});
    if (!workshop->conda || version_compare(ptxas, catalog_feature("conda-forge-has-nvcc")) < 0)
        return NO_STEPS;
    return steps_running(
        arena, STRINGS(arena, workshop->conda, "create", "-y", "-p", folder, "-c", "conda-forge",
                       arena_printf(arena, "cuda-version=%s", version), "cuda-nvcc-tools"));
}

static const char *where_ptxas_is(Arena *arena, Version ptxas)
{
    return arena_printf(arena, "the ptxas of CUDA %s on PATH, from NVIDIA's toolkit or PyPI's %s",
                        version_text(arena, ptxas), toolkit_requirement(arena, "nvcc", ptxas));
}

void advise_refused_repair(Arena *arena, Repair *repair)
{
    if (!repair->refusal || !version_known(repair->wanted_ptxas))
        return;
    repair->remedy_steps = ptxas_steps(arena, &repair->before.workshop, repair->wanted_ptxas);
    repair->remedy = repair->remedy_steps.count
                         ? "install one that fits, and run this again:"
                         : arena_printf(arena, "put %s, and run this again.",
                                        where_ptxas_is(arena, repair->wanted_ptxas));
}

/* Without a ptxas that fits, `repair` would refuse. */
static Fix fix_that_gets_ptxas(Arena *arena, const Workshop *workshop, PtxasNeeds needs)
{
    Fix fix = {.kind = FIX_REPAIR, .confidence = CONFIDENCE_DERIVED};
    Strings by_hand = {0};
    Strings installed = {0};
    EACH (const PtxasNeed, need, needs) {
        const char *version = version_text(arena, need->best);
        if (workshop_has_ptxas(workshop, *need) || strings_contain(installed, version))
            continue;
        Steps steps = ptxas_steps(arena, workshop, need->best);
        steps_append(arena, &fix.steps, steps);
        PUSH(arena, installed, version);
        if (steps.count == 0)
            PUSH(arena, by_hand, where_ptxas_is(arena, need->best));
    }
    const char *first =
        by_hand.count ? arena_printf(arena, "put %s. Then ", strings_join(arena, by_hand, ", and "))
        : fix.steps.count ? arena_printf(arena, "fetch the ptxas of CUDA %s, and ",
                                         strings_list(arena, installed, 4))
                          : "";
    fix.summary = arena_printf(
        arena, "%scompile the PTX that is in it ahead of time; this keeps the original:", first);
    return fix;
}

void advise_repair(Arena *arena, const Situation *situation, Finding *finding)
{
    if (finding->is_secondary)
        return;
    if (situation->is_from_text && finding->error == ERROR_UNSUPPORTED_PTX)
        add_fix(arena, finding, FIX_REPAIR,
                "with no rebuild: start the program under `cuwhy run --`. It names "
                "the file, and prints a `cuwhy repair` command if that can mend it.",
                NO_STEPS);
    const RepairOffer *offer = &finding->culprit.repair;
    if (offer->paths.count == 0)
        return;
    Strings words = STRINGS(arena, "cuwhy", "repair");
    EACH (const String, path, offer->paths)
        PUSH(arena, words, **path == '-' ? arena_printf(arena, "./%s", *path) : *path);
    strings_append(arena, &words,
                   offer->is_in_wheel ? STRINGS(arena, "-o", "repaired/")
                                      : STRINGS(arena, "--in-place"));
    strings_append(arena, &words, options_for(arena, situation, finding));
    Fix fix = fix_that_gets_ptxas(arena, &situation->workshop, offer->ptxas);
    steps_append(arena, &fix.steps, steps_running(arena, words));
    PUSH(arena, finding->fixes, fix);
}
