#include "apply/resolve.h"

#include "apply/amend.h"
#include "apply/drift.h"
#include "apply/lookup.h"
#include "base/pep440.h"
#include "base/text.h"

#define MOST_ROUNDS 6
#define MOST_NAMED 4

/* A dry run cannot see the steps before it, so it would fetch again what those bring. */
static bool is_brought_already(Arena *arena, const FixStep *step, Moves earlier, const Move *move)
{
    const Move *before = moves_find(earlier, move->name, move->keeper);
    return before && before->version && move->version && !step_names(arena, step, move->name) &&
           pep440_compare(before->version, move->version) == 0;
}

/* uv tells no pins, but the table has those between GPU packages. */
static void add_known_pins(const Bench *bench, const ReleaseTable *table, Move *move)
{
    const Release *release = release_for(bench, table, move->name, move->version, move->index);
    if (!release || move->file || move->keeper != KEEPER_PYTHON)
        return;
    EACH (const ReleasePin, pin, release->pins)
        if (!pin->extra)
            PUSH(bench->arena, move->requirements, (Requirement){pin->name, pin->specifier, NULL});
}

static bool preview_plan(const Bench *bench, Resolution *resolution, Error *error)
{
    resolution->moves = (Moves){0};
    EACH (const FixStep, step, resolution->report->plan->steps) {
        Moves moves;
        if (!preview_step(bench, step, &moves, error))
            return false;
        EACH (Move, move, moves) {
            add_known_pins(bench, resolution->table, move);
            if (!is_brought_already(bench->arena, step, resolution->moves, move))
                moves_put(bench->arena, &resolution->moves, *move);
        }
    }
    return resolution->moves.count > 0 || FAIL(error, "the installer would change nothing");
}

static const Package *package_named(const Report *report, const Move *move)
{
    EACH (const PackageRef, package, report->installed)
        if (str_equal((*package)->name, move->name) && (*package)->is_in_environment &&
            ((*package)->manager == MANAGER_CONDA) == (move->keeper == KEEPER_CONDA))
            return *package;
    return NULL;
}

static PackageChange change_for(const Bench *bench, const Resolution *resolution, const Move *move)
{
    const PackageChange *planned = change_of(resolution->report->plan, move->name);
    PackageChange change = planned ? *planned
                                   : (PackageChange){.old = package_named(resolution->report, move),
                                                     .name = move->name,
                                                     .reason = "the installer's choice"};
    if (!str_equal(change.version, move->version)) {
        const Release *release =
            release_for(bench, resolution->table, move->name, move->version, move->index);
        change.size = release && move->keeper == KEEPER_PYTHON ? release->size : 0;
        change.index = move->index;
    }
    change.version = move->version;
    change.is_removed = !move->version;
    return change;
}

/* The plan's own changes stay first. */
static void list_changes(const Bench *bench, const Resolution *resolution)
{
    FixPlan *plan = resolution->report->plan;
    FixPlan listed = {0};
    EACH (const PackageChange, change, plan->changes)
        EACH (const Move, move, resolution->moves)
            if (str_equal(change->name, move->name))
                PUSH(bench->arena, listed.changes, change_for(bench, resolution, move));
    EACH (const Move, move, resolution->moves)
        if (!change_of(plan, move->name))
            PUSH(bench->arena, listed.changes, change_for(bench, resolution, move));
    plan->changes = listed.changes;
}

static bool settle(const Bench *bench, Resolution *resolution, Error *error)
{
    Strings faults = {0};
    bool is_amended = true;
    for (int round = 0; is_amended && round < MOST_ROUNDS; round++) {
        if (!preview_plan(bench, resolution, error)) {
            if (faults.count == 0 || error->kind == ERROR_INTERRUPTED)
                return false;
            break;
        }
        is_amended = false;
        faults = amend_plan(bench, resolution, &is_amended);
    }
    if (faults.count == 0)
        faults = drifted_misfits(bench, resolution->report, resolution->table, resolution->moves);
    return faults.count == 0 || FAIL(error, "%s", strings_list(bench->arena, faults, MOST_NAMED));
}

bool resolve_plan(const Bench *bench, Resolution *resolution, Error *error)
{
    FixPlan *plan = resolution->report->plan;
    FixPlan first = *plan;
    plan->steps = (Steps){0};
    EACH (const FixStep, step, first.steps) {
        FixStep copy = *step;
        copy.requirements = strings_copy(bench->arena, step->requirements);
        PUSH(bench->arena, plan->steps, copy);
    }
    bool ok = settle(bench, resolution, error);
    if (ok)
        list_changes(bench, resolution);
    else
        *plan = first;
    plan->resolved = ok ? RESOLVED_YES : RESOLVED_NO;
    return ok;
}
