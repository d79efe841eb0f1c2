#include "advise/cure.h"

#include "advise/orphans.h"
#include "advise/solver.h"
#include "base/pep440.h"
#include "base/text.h"
#include "model/variant.h"

typedef enum {
    TIER_APPLICATION,
    TIER_TORCH,
    TIER_COMPANION,
    TIER_LIBRARY,
} Tier;

static Tier tier_of(const Selection *selection, const Resident *resident)
{
    if (package_is_torch(resident->package))
        return TIER_TORCH;
    if (!resident->shelf->family.is_swappable)
        return TIER_LIBRARY;
    bool follows_torch = resident->picks_by_torch || is_torch_companion(selection, resident->shelf);
    /* One that requires other GPU packages than torch has the last word on torch too. */
    size_t gpu_packages = 0;
    EACH (const size_t, index, resident->required) {
        const Shelf *shelf = selection->residents.items[*index].shelf;
        gpu_packages += shelf && shelf->family.is_swappable;
    }
    return follows_torch || (gpu_packages == 1 && resident->links_to_torch) ? TIER_COMPANION
                                                                            : TIER_APPLICATION;
}

/* An extension is rather brought to a healthy torch than torch to it. */
static bool select_beside_torch(Selection *selection, const Shelf *shelf)
{
    EACH (Resident, torch, selection->residents) {
        if (!package_is_torch(torch->package) || torch->failure || torch->is_kept)
            continue;
        torch->is_kept = true;
        bool is_found = select_from(selection, shelf);
        torch->is_kept = false;
        if (is_found)
            return true;
    }
    return select_from(selection, shelf);
}

static bool is_below_a_failure(const Selection *selection, size_t resident)
{
    EACH (const Resident, user, selection->residents)
        EACH (const size_t, index, user->required)
            if (*index == resident && user->failure && user->shelf)
                return true;
    return false;
}

/* Changing what a hopeless package pins would only break that pin too. */
static void cure_tier(Selection *selection, Tier tier, bool only_tops, bool *hopeless)
{
    for (size_t i = 0; i < selection->residents.count; i++) {
        const Resident *resident = &selection->residents.items[i];
        if (!resident->failure || !resident->shelf || resident->failure->topic == ABOUT_COMPILER ||
            hopeless[i] || tier_of(selection, resident) != tier ||
            is_replaced(selection, resident) || (only_tops && is_below_a_failure(selection, i)))
            continue;
        const bool *orphans = tier == TIER_LIBRARY ? find_orphans(selection) : NULL;
        if (orphans && orphans[i])
            continue;
        bool is_found = tier == TIER_COMPANION ? select_beside_torch(selection, resident->shelf)
                                               : select_from(selection, resident->shelf);
        hopeless[i] = !is_found;
        if (!is_found && tier <= TIER_TORCH)
            spread_to_required(selection, hopeless, NULL);
    }
}

/* A package for a CUDA major whose libraries are not here moves to torch's. */
static void follow_torchs_cuda(Selection *selection)
{
    EACH (const Resident, resident, selection->residents) {
        Version cuda = selection_torch_cuda(selection);
        if (resident->lacks_libraries && !resident->failure && resident->shelf &&
            resident->shelf->family.is_swappable && !is_replaced(selection, resident) &&
            version_known(cuda) && version_known(resident->toolkit) &&
            resident->toolkit.major != cuda.major)
            select_beside_torch(selection, resident->shelf);
    }
}

/* Wheels for two CUDA majors can share their paths, and removing one later would damage the other.
 */
static bool is_for_another_major(const Selection *selection, const char *name)
{
    int major = variant_in_path(selection->arena, name).cuda_major;
    EACH (const Pick, pick, selection->picks)
        if (pick->release->toolkit.major == major)
            return false;
    return major != 0;
}

static bool is_in_the_way(const Selection *selection, const Resident *orphan, const bool *removed)
{
    EACH (const size_t, index, orphan->required) {
        const Resident *needed = &selection->residents.items[*index];
        const Pick *pick = needed->shelf ? pick_on(selection, needed->shelf) : NULL;
        const Requirement *requirement;
        if (removed[*index] ||
            (pick && resident_requires(selection, orphan, needed->package->name, &requirement) &&
             !pep440_allows(requirement->specifiers, pick->release->version)))
            return true;
    }
    return orphan->failure || is_for_another_major(selection, orphan->package->name);
}

/* A sibling that takes another's place writes the same files. */
static bool makes_way(const Selection *selection, const Resident *resident)
{
    const Pick *pick = resident->shelf ? pick_on(selection, resident->shelf) : NULL;
    return pick && (!are_one_build(pick->shelf, resident->package->name, pick->release->name) ||
                    resident->package->manager == MANAGER_CONDA);
}

/* The removals come first, so the installer brings back any that a new release turns out to need.
 */
static void choose_removals(Cure *cure)
{
    const Selection *selection = &cure->selection;
    const bool *orphans = find_orphans(selection);
    for (bool has_grown = orphans != NULL; has_grown;) {
        has_grown = false;
        for (size_t i = 0; i < selection->residents.count; i++) {
            const Resident *resident = &selection->residents.items[i];
            if (!cure->removed[i] && (orphans[i] ? is_in_the_way(selection, resident, cure->removed)
                                                 : makes_way(selection, resident)))
                cure->removed[i] = has_grown = true;
        }
    }
}

/* For each resident, the first application above it that no release cures. */
static void blame_applications(Cure *cure)
{
    const Selection *selection = &cure->selection;
    size_t count = selection->residents.count;
    bool *below = arena_alloc(selection->arena, count, sizeof(bool));
    cure->doomed_by = arena_alloc(selection->arena, count, sizeof(const Resident *));
    for (size_t i = 0; below && cure->doomed_by && i < count; i++) {
        const Resident *top = &selection->residents.items[i];
        if (!cure->hopeless[i] || !top->failure || !top->shelf || top->is_kept ||
            tier_of(selection, top) != TIER_APPLICATION || is_below_a_failure(selection, i))
            continue;
        below[i] = true;
        spread_to_required(selection, below, NULL);
        for (size_t other = 0; other < count; other++)
            if (below[other] && !cure->doomed_by[other])
                cure->doomed_by[other] = top;
    }
}

Cure find_cure(Selection selection)
{
    size_t count = selection.residents.count;
    Cure cure = {selection, .removed = arena_alloc(selection.arena, 2 * count + 1, sizeof(bool))};
    if (!cure.removed)
        return (Cure){.selection.arena = selection.arena};
    cure.hopeless = cure.removed + count;
    for (Tier tier = TIER_APPLICATION; tier <= TIER_LIBRARY; tier++) {
        cure_tier(&cure.selection, tier, true, cure.hopeless);
        cure_tier(&cure.selection, tier, false, cure.hopeless);
    }
    follow_torchs_cuda(&cure.selection);
    if (cure.selection.picks.count > 0)
        choose_removals(&cure);
    blame_applications(&cure);
    return cure;
}

bool cure_covers(const Cure *cure, const Package *package)
{
    const Selection *selection = &cure->selection;
    for (size_t i = 0; i < selection->residents.count; i++) {
        const Resident *resident = &selection->residents.items[i];
        if (resident->package == package && (cure->removed[i] || is_replaced(selection, resident)))
            return true;
    }
    return is_moved_by_pin(selection, package);
}

const Resident *hopeless_application(const Cure *cure, const Package *package)
{
    const Selection *selection = &cure->selection;
    for (size_t i = 0; cure->doomed_by && i < selection->residents.count; i++)
        if (selection->residents.items[i].package == package)
            return cure->doomed_by[i];
    return NULL;
}
