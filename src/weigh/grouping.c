#include "weigh/grouping.h"

#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "catalog/libraries.h"

#include <stdlib.h>
#include <string.h>

#define RANK_OF_PACKAGES 2

static bool is_about_nvidias_library(const Report *report, const Finding *finding)
{
    if (finding->topic != ABOUT_CODE)
        return false;
    const FileReport *file = &report->files.items[finding->file];
    return catalog_library(file->name).is_nvidias ||
           (file->package && package_is_nvidias(file->package));
}

/* Findings with the same key are one. NULL for a finding that stands alone. */
static const char *key_of(Arena *arena, const Finding *finding)
{
    /* That a driver lacks the GPU, or could not be asked, is said once, however many files it
     * stops. */
    if (finding->cause == CAUSE_DRIVER_LACKS_GPU || finding->is_about_gpu)
        return arena_printf(arena, "driver %zu %d", finding->platform, finding->is_note);
    const char *owner = finding->package ? package_key(arena, finding->package)
                        : finding->path  ? path_of_host(arena, finding->path)
                                         : NULL;
    if (finding->topic == ABOUT_MISSING_LIBRARY)
        return arena_printf(arena, "missing %s", owner);
    if (finding->topic != ABOUT_CODE)
        return NULL;
    return arena_printf(arena, "%s %zu %d %d %d %d", owner, finding->platform,
                        finding->is_about_extras, finding->verdict, finding->cause, finding->error);
}

/* A package's own code goes before a copy of NVIDIA's that it carries, and then the larger file. */
static bool speaks_better(const FileReport *file, const FileReport *other)
{
    bool is_nvidias = catalog_library(file->name).is_nvidias;
    return is_nvidias == catalog_library(other->name).is_nvidias
               ? file_weight(file) > file_weight(other)
               : !is_nvidias;
}

static void merge(Arena *arena, const Report *report, Finding *group, const Finding *other)
{
    if (group->topic == ABOUT_MISSING_LIBRARY) {
        if (!str_equal(group->lack.library, other->lack.library))
            strings_add_new(arena, &group->lack.more_libraries, other->lack.library);
        return;
    }
    Finding lesser = *other;
    if (speaks_better(&report->files.items[other->file], &report->files.items[group->file])) {
        lesser = *group;
        *group = *other;
        group->other_paths = lesser.other_paths;
    }
    PUSH(arena, group->other_paths, lesser.path);
    group->lowest_driver = group->lowest_driver && lesser.lowest_driver
                               ? later_release(group->lowest_driver, lesser.lowest_driver)
                               : NULL;
}

static void name_the_package(Arena *arena, Finding *finding)
{
    if (!finding->package || !finding->path || finding->is_note || finding->topic == ABOUT_INPUT ||
        finding->topic == ABOUT_COMPILER)
        return;
    finding->culprit.name = package_text(arena, finding->package);
}

static Findings merge_alike(Arena *arena, const Report *report)
{
    Arena scratch = {0};
    Map groups = {0};
    Findings merged = {0};
    EACH (const Finding, finding, report->findings) {
        const char *key = key_of(&scratch, finding);
        size_t index;
        if (key && map_get(&groups, key, &index) && index < merged.count) {
            merge(arena, report, &merged.items[index], finding);
            continue;
        }
        if (key)
            map_put(&scratch, &groups, key, merged.count);
        PUSH(arena, merged, *finding);
    }
    arena_free_into(&scratch, arena);
    return merged;
}

/* Among equal verdicts: the machine, torch, on which the rest is built, other packages, NVIDIA's.
 */
static int rank_of(const Finding *finding)
{
    if (finding->topic == ABOUT_MACHINE)
        return 0;
    if (finding->package && package_is_torch(finding->package))
        return 1;
    return finding->is_secondary ? 4 : finding->topic == ABOUT_COMPILER ? 3 : RANK_OF_PACKAGES;
}

/* Of the packages that fail, the one with the most kernels is the likeliest to do the work. */
static void lead_with_heaviest(const Report *report, Findings ranked)
{
    Finding *first = NULL;
    Finding *heaviest = NULL;
    EACH (Finding, finding, ranked) {
        if (finding->verdict != VERDICT_FAILS || rank_of(finding) != RANK_OF_PACKAGES)
            continue;
        if (finding->topic != ABOUT_CODE || !finding->package)
            return;
        first = first ? first : finding;
        if (!heaviest || file_weight(&report->files.items[finding->file]) >
                             file_weight(&report->files.items[heaviest->file]))
            heaviest = finding;
    }
    if (!heaviest)
        return;
    Finding moved = *heaviest;
    memmove(first + 1, first, (size_t)(heaviest - first) * sizeof *first);
    *first = moved;
}

void group_findings(Arena *arena, Report *report)
{
    Findings merged = merge_alike(arena, report);
    EACH (Finding, finding, merged) {
        name_the_package(arena, finding);
        finding->is_secondary = is_about_nvidias_library(report, finding);
        if (finding->lack.more_libraries.count > 0)
            PUSH(arena, finding->notes,
                 arena_printf(arena, "Also missing: %s.",
                              strings_list(arena, finding->lack.more_libraries, 8)));
    }
    Findings ranked = {0};
    for (Verdict verdict = VERDICT_FAILS; verdict > VERDICT_NONE; verdict--)
        for (int rank = 0; rank <= 4; rank++)
            EACH (const Finding, finding, merged)
                if (finding->verdict == verdict && rank_of(finding) == rank)
                    PUSH(arena, ranked, *finding);
    lead_with_heaviest(report, ranked);
    report->findings = ranked;
}
