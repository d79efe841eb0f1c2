#include "advise/residents.h"

#include "base/text.h"
#include "catalog/modules.h"

bool are_neighbours(const Situation *situation, const Package *a, const Package *b)
{
    return situation->is_from_text || (a->is_in_environment && b->is_in_environment) ||
           str_equal(a->root, b->root);
}

/* A checkout or a fork is the user's own, and a conda package is conda's to change. */
static const Shelf *shelf_for(Shelves *shelves, const Package *package)
{
    if (package->project || package->url ||
        (package->manager == MANAGER_CONDA && !package_is_torch(package)))
        return NULL;
    return shelf_of(shelves, package_is_torch(package) ? "torch" : package->name);
}

static bool is_curable(const Finding *finding)
{
    return finding->verdict == VERDICT_FAILS && finding->cause != CAUSE_JIT_DISABLED &&
           finding->cause != CAUSE_DRIVER_LACKS_GPU && !finding->is_beyond_rules &&
           (finding->topic == ABOUT_CODE || finding->topic == ABOUT_PACKAGE ||
            finding->topic == ABOUT_COMPILER);
}

static void add_findings(const Situation *situation, Resident *resident)
{
    EACH (const Finding, finding, situation->findings) {
        if (finding->package != resident->package)
            continue;
        resident->misfits |=
            finding->is_note && finding->topic == ABOUT_CODE && finding->is_secondary;
        resident->lacks_libraries |=
            finding->topic == ABOUT_MISSING_LIBRARY && finding->verdict == VERDICT_FAILS;
        if (!resident->failure && is_curable(finding))
            resident->failure = finding;
        if (situation->is_from_text)
            resident->toolkit = finding->toolkit;
    }
}

static Resident resident_of(const Situation *situation, Shelves *shelves, const Package *package)
{
    Resident resident = {package, shelf_for(shelves, package), .toolkit = package->cuda,
                         .is_kept = strings_contain(situation->kept, package->name)};
    EACH (const PackageReport, summary, situation->packages) {
        const FileReport *main = summary->package == package ? summary->main_file : NULL;
        if (!main)
            continue;
        resident.toolkit = main->toolkit;
        resident.links_to_torch = file_links_to_torch(main);
        resident.picks_by_torch =
            catalog_module(main->location, (Version){0}).role == ROLE_BY_TORCH;
    }
    add_findings(situation, &resident);
    return resident;
}

static void link_residents(Selection *selection)
{
    Map by_name = {0};
    for (size_t i = 0; i < selection->residents.count; i++)
        map_put(selection->arena, &by_name, selection->residents.items[i].package->name, i);
    EACH (Resident, resident, selection->residents)
        EACH (const Requirement, line, resident->package->requirements) {
            size_t index;
            const Requirement *applying;
            if (map_get(&by_name, line->name, &index) &&
                resident_requires(selection, resident, line->name, &applying) && applying == line)
                PUSH(selection->arena, resident->required, index);
        }
}

/* A CPU-only torch has no file at fault, and is for this machine. */
static Abi abi_of(const Situation *situation, const Finding *finding)
{
    if (finding->culprit.abi)
        return finding->culprit.abi;
    return situation->is_for_windows || str_ends(finding->package->root, "Lib/site-packages")
               ? ABI_WINDOWS
               : ABI_OF_HOST;
}

Selection selection_around(Arena *arena, const Situation *situation, const Finding *finding,
                           Platforms platforms, Shelves *shelves)
{
    const Package *culprit = finding->package;
    const Package *torch = find_torch(situation->installed, culprit);
    Selection selection = {arena,
                           {situation->table, platforms, abi_of(situation, finding),
                            finding->culprit.origin.python_version,
                            torch ? torch->cuda : (Version){0}, .shelves = shelves,
                            .only_pypi = situation->workshop.preferences.only_own_index},
                           .is_from_text = situation->is_from_text};
    PUSH(arena, selection.residents, resident_of(situation, shelves, culprit));
    EACH (const PackageRef, each, situation->installed) {
        /* conda's record and the dist-info that it installs describe one and the same copy. */
        bool is_twin = (*each)->manager == MANAGER_CONDA && str_ends((*each)->root, "-packages");
        if (*each != culprit && !(*each)->is_shadowed && !is_twin &&
            are_neighbours(situation, *each, culprit))
            PUSH(arena, selection.residents, resident_of(situation, shelves, *each));
    }
    link_residents(&selection);
    return selection;
}
