#include "weigh/roles.h"

#include "base/map.h"
#include "catalog/catalog.h"
#include "catalog/cells.h"
#include "weigh/alternatives.h"
#include "weigh/kinds.h"
#include "weigh/optional.h"
#include "weigh/siblings.h"

#include <string.h>

typedef struct {
    Arena *arena;
    Arena scratch;
    Report *report;
    Role *roles; /* one for each file */
    size_t platform;
} Casting;

static bool is_on_platform(const Casting *casting, const Finding *finding)
{
    return finding->topic == ABOUT_CODE && finding->platform == casting->platform;
}

static bool is_dispensable(const ModuleRule *rule, int cc)
{
    if (rule->role == ROLE_ONLY_ON || rule->role == ROLE_NOT_ON)
        return range_holds(rule->gpus, cc) == (rule->role == ROLE_NOT_ON);
    return rule->role == ROLE_UNUSED || rule->role == ROLE_OPTIONAL;
}

/* A file is an extra only beside other code: where it is all there is, it decides. */
static void set_extras_aside(Casting *casting)
{
    FileReports files = casting->report->files;
    int cc = casting->report->platforms.items[casting->platform].gpu.cc;
    Map with_main_code = {0};
    /* Nobody asks `doctor` about one package, so there a file that is never loaded never counts. */
    bool has_loadable_code = casting->report->is_doctor || casting->report->makers.count > 0;
    for (size_t i = 0; i < files.count; i++)
        has_loadable_code |=
            files.items[i].has_kernels && casting->roles[i].rule.role != ROLE_UNUSED;
    for (size_t i = 0; i < files.count; i++)
        if (files.items[i].has_kernels && casting->roles[i].use == USE_NEEDED &&
            !is_dispensable(&casting->roles[i].rule, cc))
            map_put(&casting->scratch, &with_main_code,
                    package_key(&casting->scratch, files.items[i].package), 0);
    for (size_t i = 0; i < files.count; i++) {
        Role *role = &casting->roles[i];
        if (!is_dispensable(&role->rule, cc) || role->use == USE_NEVER)
            continue;
        if (role->rule.scope == SCOPE_PACKAGE
                ? map_get(&with_main_code, package_key(&casting->scratch, files.items[i].package),
                          NULL)
                : with_main_code.count > 0 || (role->rule.role == ROLE_UNUSED && has_loadable_code))
            role->use = role->rule.role == ROLE_UNUSED ? USE_NEVER : USE_IF_IT_FITS;
    }
}

/* A library from outside that only a file set aside would load goes with that file. */
static void set_their_libraries_aside(Casting *casting)
{
    FileReports files = casting->report->files;
    Map aside = {0};
    for (size_t i = 0; i < files.count; i++)
        if (casting->roles[i].use == USE_NEVER)
            map_put(&casting->scratch, &aside, files.items[i].path, i);
    for (size_t i = 0, user; i < files.count; i++) {
        const FileReport *file = &files.items[i];
        if (file->is_dependency && file->chain.count > 0 &&
            map_get(&aside, file->chain.items[0], &user)) {
            casting->roles[i].use = USE_NEVER;
            casting->roles[i].rule.why = casting->roles[user].rule.why;
        }
    }
}

static void make_note(Arena *arena, const char *why, Finding *finding)
{
    finding->is_note = true;
    finding->verdict = VERDICT_RUNS;
    finding->error = 0;
    finding->error_text = NULL;
    finding->notes = (Strings){0};
    PUSH(arena, finding->notes, arena_printf(arena, "That is no fault: %s.", why));
}

static void make_partial(Arena *arena, const char *why, Finding *finding)
{
    finding->verdict = VERDICT_PARTIAL;
    finding->package = finding->package ? finding->package : finding->reached_from;
    finding->is_about_extras = true;
    finding->lack.target = 0;
    finding->claim = claim_about(arena_printf(arena, " runs on %s, but without the kernels of %s",
                                              gpu_text(arena, finding->gpu),
                                              file_subject(arena, finding->path)));
    PUSH(arena, finding->notes, arena_printf(arena, "They are optional: %s.", why));
}

static void make_doubtful(Arena *arena, const char *why, Finding *finding)
{
    finding->verdict = VERDICT_UNKNOWN;
    finding->cause = CAUSE_MISSING_FACTS;
    finding->is_about_extras = true;
    finding->lack.target = 0;
    finding->claim = (Claim){"cannot tell whether ",
                             arena_printf(arena, " runs on %s", gpu_text(arena, finding->gpu))};
    PUSH(arena, finding->notes,
         arena_printf(arena,
                      "That is because %s. To settle it, start the program under `cuwhy run --`.",
                      why));
}

static void change_result(Arena *arena, const Platform *platform, Use use, FileResult *result)
{
    /* An extra that fits no driver asks for none but one that knows the GPU. */
    int first_driver = catalog_architecture(platform->gpu.cc).first_driver;
    if (use == USE_OPTIONAL)
        *result = (FileResult){.platform = result->platform,
                               .verdict = VERDICT_PARTIAL,
                               .is_by_driver = result->is_by_driver,
                               .by_rules = result->by_rules,
                               .defies_rules = result->defies_rules,
                               .lowest_driver = arena_printf(arena, "%d", first_driver)};
    else if (use == USE_DOUBTFUL)
        result->verdict = VERDICT_UNKNOWN;
    else if (use == USE_NEVER || result->verdict != VERDICT_RUNS)
        *result = (FileResult){.platform = result->platform};
}

static void take_effect(Casting *casting)
{
    Arena *arena = casting->arena;
    Report *report = casting->report;
    for (size_t i = 0; i < report->files.count; i++) {
        FileReport *file = &report->files.items[i];
        Use use = casting->roles[i].use;
        if (use == USE_NEEDED || casting->platform >= file->results.count)
            continue;
        change_result(arena, &report->platforms.items[casting->platform], use,
                      &file->results.items[casting->platform]);
        file->note = casting->roles[i].rule.why;
    }
    size_t kept = 0;
    EACH (Finding, finding, report->findings) {
        const Role *role =
            is_on_platform(casting, finding) ? &casting->roles[finding->file] : &(Role){0};
        if (role->use == USE_NEVER ||
            (role->use == USE_IF_IT_FITS && finding->verdict <= VERDICT_JIT))
            continue;
        if (role->use == USE_IF_IT_FITS)
            make_note(arena, role->rule.why, finding);
        else if (role->use == USE_OPTIONAL)
            make_partial(arena, role->rule.why, finding);
        else if (role->use == USE_DOUBTFUL)
            make_doubtful(arena, role->rule.why, finding);
        report->findings.items[kept++] = *finding;
    }
    report->findings.count = kept;
}

/* That a package's static library cannot be read does not matter, since nothing loads it. */
static void forgive_unused_files(Report *report)
{
    size_t kept = 0;
    EACH (const Finding, finding, report->findings) {
        FileReport *file =
            finding->topic == ABOUT_INPUT ? &report->files.items[finding->file] : NULL;
        if (file && is_never_loaded(file)) {
            file->problem = NULL;
            file->verdict = VERDICT_NO_CUDA;
        } else {
            report->findings.items[kept++] = *finding;
        }
    }
    report->findings.count = kept;
}

static void cast_platform(Casting *casting, Strings overrides)
{
    Cast cast = {casting->report, casting->platform, casting->roles};
    choose_alternatives(casting->arena, casting->report, casting->platform, overrides,
                        casting->roles);
    choose_siblings(&casting->scratch, &cast);
    set_extras_aside(casting);
    find_optional_files(&casting->scratch, &cast);
    set_their_libraries_aside(casting);
    take_effect(casting);
}

void apply_roles(Arena *arena, Report *report, Strings overrides, bool is_strict)
{
    Casting casting = {.arena = arena, .report = report};
    if (!is_strict)
        forgive_unused_files(report);
    size_t count = report->files.count;
    Role *kinds = arena_alloc(arena, count, sizeof *kinds);
    for (size_t i = 0; kinds && i < count; i++)
        kinds[i] = role_of_file(arena, &report->files.items[i], is_strict);
    for (; kinds && casting.platform < report->platforms.count; casting.platform++) {
        casting.roles = arena_alloc(&casting.scratch, count, sizeof(Role));
        if (casting.roles) {
            memcpy(casting.roles, kinds, count * sizeof *kinds);
            cast_platform(&casting, overrides);
        }
        arena_free_into(&casting.scratch, arena);
    }
}
