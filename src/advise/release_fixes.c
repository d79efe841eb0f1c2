#include "advise/release_fixes.h"

#include "advise/cure_steps.h"
#include "advise/elsewhere.h"
#include "advise/fix_list.h"
#include "advise/residents.h"
#include "base/pep440.h"
#include "base/text.h"
#include "catalog/catalog.h"
#include "catalog/compilers.h"
#include "catalog/libraries.h"
#include "judge/select.h"

/* Of a text, the table can be asked only if it shows the side of the machine that is at fault. */
static bool can_ask(const Situation *situation, const Finding *finding)
{
    if (!finding->package || finding->verdict != VERDICT_FAILS || situation->platforms.count == 0)
        return false;
    const Platform *platform = &situation->platforms.items[finding->platform];
    return platform->gpu.cc && !needs_jetpack_builds(platform->gpu, platform->driver) &&
           (!situation->is_from_text || !blames_driver(finding) ||
            version_known(platform->driver.cuda));
}

const Cure *cure_around(Arena *arena, const Situation *situation, Downloads *downloads,
                        const Finding *finding)
{
    if (!can_ask(situation, finding))
        return NULL;
    EACH (const Cure, cure, downloads->cures)
        if (cure->removed && !situation->is_from_text &&
            are_neighbours(situation, cure->selection.residents.items->package, finding->package))
            return cure;
    PUSH(arena, downloads->cures,
         find_cure(
             selection_around(arena, situation, finding, situation->demands, &downloads->shelves)));
    return arena->exhausted ? NULL : &downloads->cures.items[downloads->cures.count - 1];
}

const char *how_far_back(const Selection *selection, const Pick *pick)
{
    const Resident *old = resident_on(selection, pick->shelf);
    const char *version = old ? old->package->version : NULL;
    int distance = version && pep440_compare(pick->release->version, version) < 0
                       ? shelf_distance(pick->shelf, version, pick->release->version)
                       : 0;
    return distance ? arena_printf(selection->arena, "%d minor release%s back", distance,
                                   plural((size_t)distance))
                    : NULL;
}

/* The package's own pick, or else the one at the top of the chain. */
static const Pick *leading_pick(const Selection *selection, const Package *package)
{
    EACH (const Resident, resident, selection->residents) {
        const Pick *pick = resident->package == package && resident->shelf
                               ? pick_on(selection, resident->shelf)
                               : NULL;
        if (pick && pick->reason != PICKED_BY_PIN)
            return pick;
    }
    return selection->picks.items;
}

const char *missing_toolkit_note(const Selection *selection, const Pick *pick)
{
    const Release *release = pick->release;
    bool needs_libraries = catalog_compiles_at_run_time(release->name);
    Ties ties = catalog_ties(selection->arena, release->name);
    EACH (const Tie, tie, ties)
        needs_libraries |= tie->needs && pep440_allows(tie->versions, release->version);
    EACH (const FileRef, file, release->files)
        EACH (const String, name, (*file)->needed)
            needs_libraries |= catalog_library(*name).is_nvidias &&
                               str_glob_any("libcublas.* libcudart.* cublas64_* cudart64_*", *name);
    EACH (const FileRef, file, release->files)
        needs_libraries &= !(*file)->name || !str_glob_any("libcublas* cublas*", (*file)->name);
    if (!needs_libraries || !changes_major(selection, pick) || pins_of(selection, pick).count > 0 ||
        release->basis != RELEASE_MEASURED)
        return NULL;
    return arena_printf(
        selection->arena,
        "%s %s needs the libraries of CUDA %u, and does not bring them: install that toolkit too.",
        release->name, release->version, release->toolkit.major);
}

static Fix describe_pick(const Selection *selection, const Pick *pick)
{
    Arena *arena = selection->arena;
    const Release *release = pick->release;
    const Resident *old = resident_on(selection, pick->shelf);
    const char *version = old ? old->package->version : NULL;
    bool is_same = version && pep440_compare(release->version, version) == 0;
    bool is_sibling =
        old && !str_equal(old->package->name, release->name) && !package_is_torch(old->package);
    const char *back = how_far_back(selection, pick);
    const char *what = is_same    ? "another build of this release"
                       : !version ? "the newest release that fits"
                                  : "the nearest release that fits";
    Fix fix = {.kind = is_same || is_sibling ? FIX_OTHER_BUILD : FIX_OTHER_RELEASE,
               .summary = arena_printf(arena, "install %s %s, %s%s%s:", release->name,
                                       release->version, what, back ? ", " : "", back ? back : ""),
               .confidence = CONFIDENCE_DERIVED,
               .toolkit = release->toolkit};
    Targets targets = release_main_targets(arena, release);
    EACH (const Target, target, targets)
        if (target->kind == CODE_CUBIN)
            archs_add(arena, &fix.targets, target->arch);
    const char *note = missing_toolkit_note(selection, pick);
    if (note)
        PUSH(arena, fix.details, note);
    if (pick->verdict == VERDICT_JIT)
        PUSH(arena, fix.details,
             "The driver compiles its PTX at the first start, which can take minutes.");
    Wish wish = selection->wish;
    wish.torch_cuda = selection_torch_cuda(selection);
    strings_append(arena, &fix.details, STRINGS(arena, driver_note(arena, &wish, release)));
    return fix;
}

static Fix fix_of(const Situation *situation, const Cure *cure, const Finding *finding)
{
    Arena *arena = cure->selection.arena;
    const Origin *origin = &finding->culprit.origin;
    Fix fix = describe_pick(&cure->selection, leading_pick(&cure->selection, finding->package));
    fix.steps = cure_steps(situation, cure, origin);
    Steps lasting = lasting_steps(arena, fix.steps, origin);
    if (lasting.count > 0)
        fix.steps = lasting;
    else if (origin->pinner.path)
        PUSH(arena, fix.details, pinner_note(arena, origin));
    return fix;
}

static bool advise_for_one_gpu(Arena *arena, const Situation *situation, Downloads *downloads,
                               Finding *finding)
{
    Cure cure = find_cure(selection_around(
        arena, situation, finding, platform_of_finding(situation, finding), &downloads->shelves));
    if (!cure_covers(&cure, finding->package))
        return false;
    Fix fix = fix_of(situation, &cure, finding);
    fix.serves_one_gpu = true;
    PUSH(arena, fix.details,
         situation->is_fleet
             ? "No one wheel serves all these nodes. This one is for that GPU alone."
             : "No one wheel serves all these GPUs and drivers. This one is for that GPU alone; "
               "CUDA_VISIBLE_DEVICES hides the others.");
    PUSH(arena, finding->fixes, fix);
    return true;
}

bool advise_download(Arena *arena, const Situation *situation, Downloads *downloads,
                     Finding *finding)
{
    const Cure *cure = cure_around(arena, situation, downloads, finding);
    if (!cure)
        return false;
    if (cure_covers(cure, finding->package)) {
        Fix fix = fix_of(situation, cure, finding);
        fix.is_the_plan = situation->is_doctor;
        PUSH(arena, finding->fixes, fix);
    } else if (situation->demands.count < 2 || finding->is_secondary ||
               !advise_for_one_gpu(arena, situation, downloads, finding)) {
        return false;
    }
    if (package_is_torch(finding->package))
        PUSH(arena, finding->will_not_help,
             "Installing a CUDA toolkit will not help: the wheel brings its own libraries.");
    return true;
}
