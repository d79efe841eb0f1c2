#include "advise/cure_steps.h"

#include "advise/template.h"
#include "base/path.h"
#include "base/pep440.h"
#include "base/text.h"

#include <string.h>

static void add_removals(const Situation *situation, const Cure *cure, const Origin *origin,
                         Steps *steps)
{
    Arena *arena = cure->selection.arena;
    FixStep by_pip = {.action = DO_UNINSTALL, .installer = python_installer(situation, origin)};
    FixStep by_conda = {
        .action = DO_UNINSTALL,
        .installer = {MANAGER_CONDA, situation->workshop.conda, origin->conda_prefix}};
    for (size_t i = 0; i < cure->selection.residents.count; i++) {
        const Package *package = cure->selection.residents.items[i].package;
        bool is_condas = package->manager == MANAGER_CONDA && origin->conda_prefix;
        if (cure->removed[i] && !package->is_in_archive)
            PUSH(arena, *(is_condas ? &by_conda.requirements : &by_pip.requirements),
                 is_condas ? conda_name(package->name) : package->name);
    }
    strings_sort(&by_pip.requirements);
    if (by_conda.requirements.count > 0)
        PUSH(arena, *steps, by_conda);
    if (by_pip.requirements.count > 0)
        PUSH(arena, *steps, by_pip);
}

/* With no label to tell them apart, the installer takes the installed build for the one asked for.
 */
static bool looks_installed(const Selection *selection, const Pick *pick)
{
    const Resident *old = resident_named(selection, pick->release->name);
    return old && old->package->version && !old->package->is_in_archive &&
           old->package->manager != MANAGER_CONDA && !strchr(pick->release->version, '+') &&
           pep440_compare(old->package->version, pick->release->version) == 0;
}

static void add_install(const Selection *selection, FixStep install, Steps *steps)
{
    Arena *arena = selection->arena;
    FixStep swap = install;
    swap.mode = INSTALL_AGAIN;
    swap.is_extra_index = false;
    EACH (const Pick, pick, selection->picks) {
        if (!str_equal(pick->release->index, install.index))
            continue;
        if (looks_installed(selection, pick) ||
            (install.is_extra_index && shelf_has_namesake(pick->shelf, pick->release)))
            PUSH(arena, swap.requirements, pick_requirement(arena, pick));
        if (!pick->is_implied)
            PUSH(arena, install.requirements, pick_requirement(arena, pick));
    }
    if (swap.requirements.count > 0)
        PUSH(arena, *steps, swap);
    if (install.requirements.count > 0)
        PUSH(arena, *steps, install);
}

/* torch's index goes first, so that no later step fetches PyPI's torch only to have it replaced. */
Steps cure_steps(const Situation *situation, const Cure *cure, const Origin *origin)
{
    const Selection *selection = &cure->selection;
    const Pick *torch = pick_named(selection, "torch");
    Strings indexes = {0};
    PUSH(selection->arena, indexes, torch ? torch->release->index : NULL);
    EACH (const Pick, pick, selection->picks)
        strings_add_new(selection->arena, &indexes, pick->release->index);
    Steps steps = {0};
    add_removals(situation, cure, origin, &steps);
    const Shelf *torches = shelf_of(selection->wish.shelves, "torch");
    EACH (const String, index, indexes)
        add_install(
            selection,
            (FixStep){.action = DO_INSTALL,
                      .installer = python_installer(situation, origin),
                      .index = *index,
                      .is_extra_index = *index && !(torches && shelf_has_index(torches, *index))},
            &steps);
    return steps;
}

Steps lasting_steps(Arena *arena, Steps steps, const Origin *origin)
{
    Steps lasting = {0};
    bool is_plain = origin->pinner.command != NULL;
    EACH (const FixStep, step, steps)
        is_plain &= !step->index && step->mode == INSTALL_IF_NEEDED &&
                    step->installer.manager != MANAGER_CONDA;
    if (!is_plain || steps.count == 0)
        return lasting;
    Blanks blanks = {.arena = arena};
    Strings requirements = steps_requirements(arena, steps);
    blank_text(&blanks, "project", path_parent(arena, origin->pinner.path));
    blank_part(&blanks, "wanted", (FixStep){.words = requirements, .requirements = requirements});
    return fill_steps(&blanks, origin->pinner.command, &lasting) ? lasting : (Steps){0};
}

const char *pinner_note(Arena *arena, const Origin *origin)
{
    return origin->pinner.path
               ? arena_printf(arena,
                              "%s sets the versions here, so a plain install would not last: %s.",
                              origin->pinner.path, origin->pinner.advice)
               : NULL;
}
