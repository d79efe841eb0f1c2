#include "weigh/alternatives.h"

#include "base/map.h"
#include "base/text.h"
#include "catalog/catalog.h"

#include <string.h>

/* One file, or one folder of files. */
typedef struct {
    const char *name;
    Verdict verdict;
    Indices files;
    bool is_eligible;
} Variant;

typedef struct {
    VEC(Variant) variants;
    const FileReport *first;
    const ModuleRule *rule;
} Set;

typedef VEC(Set) Sets;

static void add_to_set(Arena *arena, Set *set, Variant one, size_t file)
{
    Variant *variant = NULL;
    EACH (Variant, each, set->variants)
        variant = str_equal(each->name, one.name) ? each : variant;
    if (!variant) {
        PUSH(arena, one.files, file);
        PUSH(arena, set->variants, one);
        return;
    }
    variant->verdict = verdict_worst(variant->verdict, one.verdict);
    PUSH(arena, variant->files, file);
}

static Sets find_sets(Arena *arena, const Report *report, size_t platform, const Role *roles)
{
    bool is_jetson = catalog_architecture(report->platforms.items[platform].gpu.cc).is_tegra;
    Map by_folder = {0};
    Sets sets = {0};
    for (size_t i = 0; i < report->files.count; i++) {
        const FileReport *file = &report->files.items[i];
        const ModuleRule *rule = &roles[i].rule;
        if (rule->role < ROLE_JETSON || platform >= file->results.count)
            continue;
        const char *folder = arena_copy_n(arena, file->location, rule->set_length);
        size_t index = sets.count;
        if (!map_get(&by_folder, folder, &index)) {
            map_put(arena, &by_folder, folder, index);
            PUSH(arena, sets, (Set){.first = file, .rule = rule});
        }
        Variant one = {
            .name = arena_copy_n(arena, file->location + rule->set_length, rule->variant_length),
            .verdict = file->results.items[platform].verdict,
            .is_eligible = rule->role != ROLE_JETSON || is_jetson};
        if (index < sets.count)
            add_to_set(arena, &sets.items[index], one, i);
    }
    return sets;
}

/* 124 for libbitsandbytes_cuda124.so. */
static int number_of(const Variant *variant)
{
    return str_number(variant->name + strcspn(variant->name, "0123456789"));
}

/* The nearest lower version of the same major, else the nearest higher; or 0. */
static int nearest_number(const Set *set, int wanted)
{
    int lower = 0;
    int higher = 0;
    EACH (const Variant, variant, set->variants) {
        int number = number_of(variant);
        if (number / 10 == wanted / 10 && number <= wanted && number > lower)
            lower = number;
        if (number / 10 == wanted / 10 && number > wanted && (!higher || number < higher))
            higher = number;
    }
    return lower ? lower : higher;
}

static void report_none(Arena *arena, const Set *set, int wanted, Report *report)
{
    const Package *package = set->first->package;
    EACH (const Finding, finding, report->findings)
        if (finding->topic == ABOUT_PACKAGE && finding->package == package)
            return;
    Finding finding = {.topic = ABOUT_PACKAGE,
                       .verdict = VERDICT_FAILS,
                       .cause = CAUSE_TOOLKIT_LIBRARY,
                       .package = package,
                       .toolkit = version_of((unsigned)wanted / 10, (unsigned)wanted % 10)};
    finding.claim =
        claim_of(arena_printf(arena, "%s has no library for CUDA %s, which it is to use",
                              package_text(arena, package), version_text(arena, finding.toolkit)));
    PUSH(arena, finding.notes, arena_printf(arena, "%s.", set->rule->why));
    PUSH(arena, report->findings, finding);
}

static void narrow_by_torch(Arena *arena, Set *set, const char *forced, Report *report)
{
    const Package *package = set->first->package;
    const Package *torch = package ? find_torch(report->installed, package) : NULL;
    int wanted = forced  ? str_number(forced)
                 : torch ? torch->cuda.major * 10 + torch->cuda.minor
                         : 0;
    if (wanted == 0) {
        strings_add_new(arena, &report->not_checked,
                        arena_printf(arena,
                                     "which library %s would load, since that depends on torch",
                                     package ? package->name : "its package"));
        return;
    }
    int chosen = nearest_number(set, wanted);
    if (chosen != wanted && set->rule->role == ROLE_BY_TORCH_EXACTLY)
        chosen = 0;
    if (chosen == 0 && package)
        report_none(arena, set, wanted, report);
    EACH (Variant, variant, set->variants)
        variant->is_eligible = number_of(variant) == chosen;
}

static void narrow_by_name(Set *set, const char *forced)
{
    bool exists = false;
    EACH (const Variant, variant, set->variants)
        exists |= str_equal(variant->name, forced);
    EACH (Variant, variant, set->variants)
        variant->is_eligible = exists ? str_equal(variant->name, forced) : variant->is_eligible;
}

/* The newest that passes. If none does, the oldest is the nearest to what an old machine needs. */
static const Variant *best_of(const Set *set)
{
    const Variant *best = NULL;
    EACH (const Variant, variant, set->variants) {
        if (!variant->is_eligible)
            continue;
        bool is_newer = best && number_of(variant) > number_of(best);
        if (!best || variant->verdict < best->verdict ||
            (variant->verdict == best->verdict && is_newer == verdict_passes(best->verdict)))
            best = variant;
    }
    return best;
}

static const char *override_for(Strings overrides, const char *variable)
{
    EACH (const String, setting, overrides) {
        const char *rest = variable ? str_after(*setting, variable) : NULL;
        if (rest && *rest == '=')
            return rest + 1;
    }
    return NULL;
}

void choose_alternatives(Arena *arena, Report *report, size_t platform, Strings overrides,
                         Role *roles)
{
    Arena scratch = {0};
    Sets sets = find_sets(&scratch, report, platform, roles);
    EACH (Set, set, sets) {
        const char *forced = override_for(overrides, set->rule->variable);
        bool is_by_torch = set->rule->role >= ROLE_BY_TORCH;
        if (is_by_torch)
            narrow_by_torch(arena, set, forced, report);
        else
            narrow_by_name(set, forced);
        const Variant *best = best_of(set);
        /* Code for Jetsons alone is still all there is to judge. */
        if (!best && !is_by_torch)
            continue;
        EACH (const Variant, variant, set->variants)
            EACH (const size_t, file, variant->files)
                roles[*file].use = variant == best ? USE_NEEDED : USE_NEVER;
    }
    arena_free_into(&scratch, arena);
}
