#include "advise/solver.h"

#include "advise/candidates.h"
#include "advise/orphans.h"
#include "base/pep440.h"
#include "base/text.h"

#include <string.h>

/* Real cases take some dozens. A made-up table must not make the search last. */
#define MOST_TRIES 2000

typedef struct {
    Selection *selection;
    size_t tries;
} Solver;

/* The next thing that the picks leave wrong. */
typedef struct {
    bool exists;
    const Release *by_default; /* what the installer would take there unasked, or NULL */
    Pick next;                 /* without a shelf if no other release can mend it */
} Conflict;

static Conflict conflict_on(const Shelf *shelf, PickReason reason, const char *other)
{
    return (Conflict){true, NULL, {.shelf = shelf, .reason = reason, .other = other}};
}

static bool is_exact(const char *specifiers)
{
    return str_starts(specifiers, "==") && !strpbrk(specifiers, "*,");
}

/* NVIDIA's cuda-toolkit pins one release as "==13.0.88.*", which also takes in its rebuilds. */
static bool names_one_release(const char *specifiers)
{
    return is_exact(specifiers) || (str_glob("==*.*.*.*", specifiers) && !strchr(specifiers, ','));
}

static Verdict verdict_of(const Selection *selection, const Release *release)
{
    Wish wish = selection->wish;
    wish.torch_cuda = selection_torch_cuda(selection);
    return release_own_verdict(selection->arena, &wish, release);
}

/* What the installer would take for a pin: the newest on PyPI that it allows. */
static const Release *taken_for(const Selection *selection, const Shelf *shelf, const Pin *pin)
{
    EACH (const Release, release, shelf->releases)
        if (release->kind == RELEASE_WHEEL && !release->index && !release->is_yanked &&
            str_equal(release->name, pin->name) && release_suits(release, &selection->wish) &&
            pep440_allows(pin->specifiers, release->version))
            return release;
    return NULL;
}

/* NVIDIA's libraries are left to the installer where it would take one that fits. An exact pin on
 * one that was not measured is its user's word that it does. */
static bool can_be_left(const Selection *selection, const Shelf *shelf, const Pin *pin)
{
    if (shelf->family.is_swappable || pin->is_tie)
        return false;
    const Release *taken = taken_for(selection, shelf, pin);
    if (!taken || taken->basis == RELEASE_LISTED)
        return names_one_release(pin->specifiers);
    return verdict_passes(verdict_of(selection, taken));
}

static Conflict pin_conflict(const Selection *selection, const Pick *user, const Pin *pin)
{
    const Shelf *shelf = shelf_of(selection->wish.shelves, pin->name);
    const Pick *picked = shelf ? pick_on(selection, shelf) : NULL;
    const Resident *there = resident_named(selection, pin->name);
    bool holds =
        there && there->package->version && pep440_allows(pin->specifiers, there->package->version);
    if (shelf == user->shelf || (picked && str_equal(picked->release->name, pin->name) &&
                                 pep440_allows(pin->specifiers, picked->release->version)))
        return (Conflict){0};
    if (picked || (there && there->is_kept && !holds))
        return (Conflict){.exists = true};
    if (!shelf || (holds && !there->failure && !there->misfits) ||
        (!holds && can_be_left(selection, shelf, pin)))
        return (Conflict){0};
    Conflict conflict = conflict_on(
        shelf, is_exact(pin->specifiers) ? PICKED_BY_PIN : PICKED_TO_HOLD, user->release->name);
    conflict.by_default = holds || pin->is_tie ? NULL : taken_for(selection, shelf, pin);
    return conflict;
}

/* Whether what it requires, by its metadata or by a tie, rules the pick out. */
static bool objects_to(const Selection *selection, const Resident *resident, const Pick *pick)
{
    const Release *release = pick->release;
    const Requirement *requirement;
    EACH (const size_t, index, resident->required) {
        const Resident *old = &selection->residents.items[*index];
        if (old->shelf == pick->shelf &&
            resident_requires(selection, resident, old->package->name, &requirement) &&
            (!str_equal(old->package->name, release->name) ||
             !pep440_allows(requirement->specifiers, release->version)))
            return true;
    }
    Ties ties = resident->shelf && resident->package->version
                    ? catalog_ties(selection->arena, resident->package->name)
                    : (Ties){0};
    EACH (const Tie, tie, ties)
        if (str_equal(tie->needs, release->name) &&
            pep440_allows(tie->versions, resident->package->version) &&
            !pep440_allows(tie->needed_versions, release->version))
            return true;
    return false;
}

/* The ties to torch's release and CUDA, which no pin shows. */
static bool is_stranded_by(const Selection *selection, const Resident *resident,
                           const Release *torch)
{
    const Resident *old = resident_named(selection, "torch");
    const Requirement *pin;
    if (!resident->shelf || !resident->package->version)
        return false;
    if (old && old->package->version && !pep440_same_minor(old->package->version, torch->version) &&
        is_torch_companion(selection, resident->shelf) &&
        !resident_requires(selection, resident, "torch", &pin))
        return true;
    if (version_compare(torch->toolkit, selection->wish.torch_cuda) == 0)
        return false;
    if (resident->picks_by_torch) {
        const Release *own = shelf_release(resident->shelf, resident->package->name,
                                           resident->package->version, torch->abi);
        return !own || !verdict_cures(verdict_of(selection, own));
    }
    return (torch->index && shelf_has_index(resident->shelf, torch->index)) ||
           (resident->links_to_torch && version_known(resident->toolkit) &&
            resident->toolkit.major != torch->toolkit.major);
}

static Conflict resident_conflict(const Selection *selection, const Resident *resident,
                                  bool is_orphan)
{
    /* An orphan that is in the way is removed, and comes back if the new release wants it. */
    if (is_replaced(selection, resident) ||
        (is_orphan && !(resident->shelf && resident->shelf->family.is_swappable)))
        return (Conflict){0};
    EACH (const Pick, pick, selection->picks) {
        if (objects_to(selection, resident, pick))
            return conflict_on(resident->shelf, PICKED_FOR_PIN, pick->release->name);
        if (str_equal(pick->release->name, "torch") &&
            is_stranded_by(selection, resident, pick->release))
            return conflict_on(resident->shelf, PICKED_BY_TIE, pick->release->name);
    }
    return (Conflict){0};
}

static Conflict first_conflict(const Selection *selection)
{
    Conflict conflict = {0};
    EACH (const Pick, pick, selection->picks) {
        /* It may have been picked before torch was. */
        if (release_picks_by_torch(pick->release) &&
            !verdict_cures(verdict_of(selection, pick->release)))
            return (Conflict){.exists = true};
        Pins pins = pins_of(selection, pick);
        for (size_t i = 0; i < pins.count && !conflict.exists; i++)
            conflict = pin_conflict(selection, pick, &pins.items[i]);
        Version cuda = selection_torch_cuda(selection);
        if (!conflict.exists && release_is_torch_extension(pick->release) && version_known(cuda) &&
            cuda.major != pick->release->toolkit.major)
            conflict = conflict_on(shelf_of(selection->wish.shelves, "torch"), PICKED_BY_TIE,
                                   pick->release->name);
        if (conflict.exists)
            return conflict;
    }
    const bool *orphans = find_orphans(selection);
    for (size_t i = 0; orphans && i < selection->residents.count && !conflict.exists; i++)
        conflict = resident_conflict(selection, &selection->residents.items[i], orphans[i]);
    return conflict;
}

static bool may_replace(const Selection *selection, const Shelf *shelf)
{
    EACH (const Resident, resident, selection->residents)
        if (resident->shelf == shelf && resident->is_kept)
            return false;
    return shelf && !pick_on(selection, shelf);
}

static bool parts_fit(const Selection *selection, const Shelf *shelf, const Release *release)
{
    EACH (const Sibling, member, shelf->family.members) {
        const Release *part = other_part(shelf, release, member->name);
        if (part && part->basis != RELEASE_LISTED && !verdict_passes(verdict_of(selection, part)))
            return false;
    }
    return true;
}

static bool try_shelf(Solver *solver, Conflict conflict);

static bool try_pick(Solver *solver, Pick pick)
{
    Selection *selection = solver->selection;
    size_t count = selection->picks.count;
    if (solver->tries++ >= MOST_TRIES || selection->arena->exhausted ||
        !parts_fit(selection, pick.shelf, pick.release))
        return false;
    pick.extras = extras_for(selection, &pick);
    PUSH(selection->arena, selection->picks, pick);
    Conflict conflict = first_conflict(selection);
    if (!conflict.exists || (conflict.next.shelf && try_shelf(solver, conflict)))
        return true;
    selection->picks.count = count;
    return false;
}

/* Compiling all of torch's PTX takes longer than anyone would wait. A library that is only wanted
 * for its compiler has no GPU code to judge. */
static bool will_do(const Pick *pick)
{
    if (pick->verdict == VERDICT_JIT && str_equal(pick->release->name, "torch"))
        return false;
    return verdict_cures(pick->verdict) ||
           (pick->verdict == VERDICT_NO_CUDA && pick->reason != PICKED_TO_CURE &&
            !pick->shelf->family.is_swappable);
}

/* Where only libraries are missing, a cure is for torch's CUDA major and asks for its libraries. */
static bool brings_what_is_missing(const Selection *selection, const Pick *pick)
{
    const Resident *old = resident_on(selection, pick->shelf);
    return !old || !old->lacks_libraries || old->failure || pick->reason != PICKED_TO_CURE ||
           (pick->release->toolkit.major == selection_torch_cuda(selection).major &&
            extras_for(selection, pick).count > 0);
}

static bool try_shelf(Solver *solver, Conflict conflict)
{
    Selection *selection = solver->selection;
    const Shelf *shelf = conflict.next.shelf;
    Candidates candidates =
        may_replace(selection, shelf) ? candidates_on(selection, shelf) : (Candidates){0};
    EACH (const Candidate, candidate, candidates) {
        Pick pick = conflict.next;
        pick.release = candidate->release;
        pick.verdict =
            solver->tries < MOST_TRIES ? verdict_of(selection, pick.release) : VERDICT_UNKNOWN;
        pick.is_implied = conflict.by_default && pick.release == conflict.by_default;
        if (will_do(&pick) && brings_what_is_missing(selection, &pick) && try_pick(solver, pick))
            return true;
    }
    return false;
}

bool select_from(Selection *selection, const Shelf *shelf)
{
    return try_shelf(&(Solver){.selection = selection}, conflict_on(shelf, PICKED_TO_CURE, NULL));
}

bool select_release(Selection *selection, Pick pick)
{
    return try_pick(&(Solver){.selection = selection}, pick);
}
