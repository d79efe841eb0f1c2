#include "apply/guard.h"

#include "apply/installer.h"
#include "apply/lookup.h"
#include "apply/restore.h"
#include "apply/strays.h"
#include "base/path.h"
#include "base/text.h"
#include "os/output.h"

#include <string.h>

/* The download, and what it unpacks to. What it replaces is deleted only afterwards. */
#define DISK_PER_DOWNLOAD 3

bool guard_environment(const Bench *bench, Error *error)
{
    const Environment *environment = bench->environment;
    return !str_equal(environment->kind, "system") ||
           FAIL(error, "%s is a system's Python, not a venv or a conda environment",
                environment->prefix);
}

static bool has_room(const Bench *bench, const FixPlan *plan, Error *error)
{
    uint64_t size = 0;
    EACH (const PackageChange, change, plan->changes)
        size += change->is_removed ? 0 : change->size;
    Output probe;
    bool ok = output_open(bench->arena, record_path(bench, RECORD_PENDING),
                          DISK_PER_DOWNLOAD * size, &probe, error);
    output_close(&probe);
    return ok ||
           FAIL(error, "cannot install into %s: %s", bench->environment->prefix, error->message);
}

static bool is_an_egg(const Bench *bench, const char *name)
{
    Arena *arena = bench->arena;
    EACH (const String, site, bench->environment->sites) {
        Strings paths = folder_match(arena, *site, "*.egg*");
        EACH (const String, path, paths)
            if (str_glob(arena_printf(arena, "%s-egg*", name),
                         normal_package_name(arena, path_name(*path))) ||
                str_starts(str_replace(arena, str_lower(arena, path_name(*path)), ".", "_"),
                           arena_printf(arena, "%s-", str_replace(arena, name, "-", "_"))))
                return true;
    }
    return false;
}

static bool is_ours_to_move(const Bench *bench, Stock stock, const Move *move, Error *error)
{
    if (move->keeper == KEEPER_CONDA)
        return true;
    const Holding *old = stock_find_python(stock, move->name);
    if (!old)
        return !is_an_egg(bench, move->name) ||
               FAIL(error, "%s was installed by its setup.py", move->name);
    if (old->keeper == KEEPER_PYTHON)
        return true;
    return old->package->manager == MANAGER_CONDA
               ? FAIL(error, "%s is conda's, and would be overwritten", old->name)
               : FAIL(error, "%s lies outside the environment, in %s", old->name,
                      old->package->root);
}

static bool lists_any(Arena *arena, const Holding *holding, const Map *paths)
{
    Arena scratch = {0};
    bool found = false;
    ListedFiles files = listed_files(&scratch, holding->list);
    EACH (const ListedFile, file, files)
        found |= file->matters && map_get(paths, file->path, NULL);
    arena_free_into(&scratch, arena);
    return found;
}

/* Those that change, and those that would lose files with them. */
static Stock at_risk(Arena *arena, Stock packages)
{
    Map paths = {0};
    EACH (const Holding, holding, packages) {
        ListedFiles files = listed_files(arena, holding->is_changed ? holding->list : NULL);
        EACH (const ListedFile, file, files)
            map_put(arena, &paths, file->path, 0);
    }
    Stock found = {0};
    EACH (const Holding, holding, packages)
        if (holding->is_changed || lists_any(arena, holding, &paths))
            PUSH(arena, found, *holding);
    return found;
}

static bool is_published(const Holding *holding, Error *error)
{
    if (holding->package && holding->package->project)
        return FAIL(error, "%s is an editable install of %s", holding->name,
                    holding->package->project);
    const char *file = holding->url ? str_after(holding->url, "file://") : NULL;
    if (file && !strchr(file, '%') && !file_exists(file))
        return FAIL(error, "%s came from %s, which is gone", holding->name, file);
    return !holding->is_local ||
           FAIL(error, "%s %s did not come from an index", holding->name, holding->version);
}

/*
 * Some projects publish a wheel that is tagged inside like a local build. It is theirs all the same
 * if it came from an index, and PyPI has no source from which the installer could have built it.
 */
static bool has_only_wheels(const Bench *bench, const ReleaseTable *table, const Holding *holding)
{
    const Release *release = release_for(bench, table, holding->name, holding->version, NULL);
    return release && !release->index && !release->has_source;
}

/* An index may have the same version, but not with the options that it was built with here. */
static bool is_same_build(const Bench *bench, const ReleaseTable *table, const Holding *holding,
                          const Move *offer, Error *error)
{
    Arena *arena = bench->arena;
    if (!offer || !offer->version ||
        (!holding->url && !str_equal(offer->version, holding->version)))
        return FAIL(error, "the index does not have %s %s", holding->name, holding->version);
    if (holding->url || holding->package->is_prebuilt || strchr(holding->version, '+') ||
        has_only_wheels(bench, table, holding))
        return true;
    const char *mark = path_join(arena, path_parent(arena, holding->list), "uv_build.json");
    bool is_same = offer->file ? strstr(offer->file, "-linux_") != NULL
                               : holding->package->manager == MANAGER_UV && !file_exists(mark);
    return is_same ||
           FAIL(error, "%s %s was built on this machine", holding->name, holding->version);
}

static bool can_fetch(const Bench *bench, const ReleaseTable *table, Manager installer,
                      const Stock wanted, Error *error)
{
    Arena *arena = bench->arena;
    Steps steps = steps_restoring(bench, installer, wanted);
    EACH (FixStep, step, steps) {
        if (step->installer.manager == MANAGER_CONDA)
            continue;
        EACH (const Holding, each, wanted)
            if (each->package && !each->package->is_prebuilt)
                strings_append(arena, &step->words, STRINGS(arena, "--only-binary", each->name));
        Moves offers;
        if (!preview_step(bench, step, &offers, error))
            return FAIL(error, "%s cannot be fetched again: %s",
                        strings_list(arena, step->requirements, 4), error->message);
        EACH (const Holding, each, wanted)
            if (each->package && str_equal(each->index, step->index) &&
                !is_same_build(bench, table, each, moves_find(offers, each->name, KEEPER_PYTHON),
                               error))
                return false;
    }
    return true;
}

/* An index that a label points to may be out of reach, while the user's own mirrors it. */
static bool find_indexes(const Bench *bench, const ReleaseTable *table, UndoRecord *record,
                         Error *error)
{
    Stock wanted = at_risk(bench->arena, record->packages);
    EACH (const Holding, holding, wanted)
        if (!is_published(holding, error))
            return false;
    if (can_fetch(bench, table, record->installer, wanted, error))
        return true;
    bool had_index = false;
    EACH (Holding, holding, wanted) {
        had_index |= holding->index != NULL;
        holding->index = NULL;
    }
    EACH (Holding, holding, record->packages)
        holding->index = NULL;
    Error second;
    return had_index && can_fetch(bench, table, record->installer, wanted, &second);
}

bool guard_moves(const Bench *bench, const Resolution *resolution, UndoRecord *record, Error *error)
{
    Arena *arena = bench->arena;
    const FixPlan *plan = resolution->report->plan;
    *record = (UndoRecord){.installer = MANAGER_PIP};
    EACH (const FixStep, step, plan->steps)
        if (step->installer.manager == MANAGER_UV)
            record->installer = MANAGER_UV;
    EACH (const Holding, holding, resolution->stock)
        PUSH(arena, record->packages, *holding);
    EACH (Holding, old, record->packages)
        if (old->keeper == KEEPER_PYTHON && !old->url)
            old->index = index_of_version(bench, resolution->table, old->name, old->version);
    EACH (const Move, move, resolution->moves) {
        if (!is_ours_to_move(bench, resolution->stock, move, error))
            return false;
        record_note_change(arena, record, move->name, move->keeper);
    }
    if (!stock_is_idle(arena, record->packages, error) || !has_room(bench, plan, error) ||
        !find_indexes(bench, resolution->table, record, error))
        return false;
    record->strays = strays_find(bench);
    return true;
}
