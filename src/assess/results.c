#include "assess/results.h"

#include "assess/dialogue.h"
#include "assess/hearing.h"
#include "base/text.h"
#include "judge/describe.h"
#include "os/demangle.h"
#include "scan/payloads.h"

#include <string.h>

#define KERNELS_NAMED 3
#define LONGEST_KERNEL_NAME 70

/* The branch of a driver, or the exact release where the runtime needs more than the branch. */
static const char *release_text(const Build *build, Driver driver)
{
    const char *floor = judge_driver_floor(build);
    bool is_in_branch = floor && version_compare(catalog_driver(floor).cuda, driver.cuda) == 0;
    return is_in_branch && str_number(floor) >= str_number(driver.release) ? floor : driver.release;
}

static const char *loaded_target(Arena *arena, const Judgement *judgement)
{
    return judgement->verdict <= VERDICT_JIT && judgement->choice.entry
               ? target_text(arena, judgement->choice.entry->target)
               : NULL;
}

/* The lowest driver on which the file does as well as on any. */
static bool find_lowest_driver(Scan *scan, const Platform *real, Arena *arena, FileResult *result,
                               Error *error)
{
    Platform platform = {.gpu = {.cc = real->gpu.cc}, .jit = real->jit};
    Judgement best;
    if (!try_platform(scan, &platform, &best, error))
        return false;
    for (size_t i = 0; verdict_passes(best.verdict) && catalog_driver_at(i, &platform.driver);
         i++) {
        Judgement judgement;
        if (!try_platform(scan, &platform, &judgement, error))
            return false;
        if (judgement.verdict <= verdict_worst(best.verdict, VERDICT_JIT)) {
            result->lowest_driver = release_text(&scan->build, platform.driver);
            result->best = judgement.verdict;
            result->best_loads = loaded_target(arena, &judgement);
            break;
        }
    }
    return true;
}

static const char *short_kernel_name(Arena *arena, const char *name)
{
    name = str_starts(name, "void ") ? str_after(name, "void ") : name;
    return strlen(name) <= LONGEST_KERNEL_NAME
               ? name
               : arena_printf(arena, "%.*s...", LONGEST_KERNEL_NAME, name);
}

static bool name_unserved_kernels(Scan *scan, const Container *container, Arena *arena,
                                  Finding *finding, Error *error)
{
    Strings names = {0};
    if (!payloads_some_kernel_names(scan, container, scan->arena, &names, error))
        return false;
    Strings shown = {names.items, smaller(names.count, KERNELS_NAMED), 0};
    demangle_all(scan->arena, shown);
    EACH (String, name, shown)
        *name = short_kernel_name(scan->arena, *name);
    strings_sort(&shown);
    if (shown.count > 0)
        PUSH(arena, finding->notes,
             arena_printf(arena, "Among them: %s", strings_join(scan->arena, shown, "; ")));
    return true;
}

/* Of a file that runs, turns the judgement to kernels that were made from far older PTX, if any. */
static bool find_compiled_ahead(Scan *scan, const Platform *platform, Judgement *judgement,
                                Error *error)
{
    if (judgement->verdict != VERDICT_RUNS)
        return true;
    DriverRules loader = driver_rules_for(platform);
    for (size_t i = 0; i < scan->build.containers.count && scan->has_origins; i++) {
        const Container *container = &scan->build.containers.items[i];
        Choice choice = select_entry(&loader, container_entries(&scan->build, container));
        if (choice.verdict != VERDICT_RUNS || !choice.entry->made_from ||
            !catalog_is_far_older(choice.entry->made_from, loader.cc))
            continue;
        if (!payloads_open(scan, (Indices){&i, 1, 1}, false, error))
            return false;
        if (container->kernels == KERNELS_SOME) {
            judgement->container = container;
            judgement->choice = choice;
            break;
        }
    }
    return true;
}

static bool take_drivers_word(Scan *scan, const char *path, const Platform *platform,
                              Inquiry *inquiry, Judgement *judgement, FileResult *result,
                              Error *error)
{
    Verdict by_rules = judgement->verdict;
    if (!try_live(scan, path, platform, inquiry, judgement, error))
        return false;
    const DriverAnswer *answer = judgement->choice.answer;
    result->by_rules = by_rules;
    result->is_by_driver =
        answer && answer->verdict != VERDICT_UNKNOWN && judgement->verdict != VERDICT_UNKNOWN;
    result->defies_rules =
        result->is_by_driver && by_rules != VERDICT_UNKNOWN && by_rules != judgement->verdict;
    /* The rules' lowest driver is void, and this one is the only one known to do. */
    if (result->is_by_driver && (verdict_passes(by_rules) != verdict_passes(judgement->verdict) ||
                                 judgement->choice.reason == REASON_REFUSED)) {
        result->lowest_driver =
            verdict_passes(judgement->verdict) ? platform->driver.release : NULL;
        result->best = judgement->verdict;
        result->best_loads = NULL;
    }
    return true;
}

static bool add_result(Scan *scan, const Platform *platform, size_t index, Inquiry *inquiry,
                       Arena *arena, FileReport *file, Findings *findings, Error *error)
{
    Judgement judgement;
    FileResult result = {.platform = index};
    if (!try_platform(scan, platform, &judgement, error) ||
        !find_lowest_driver(scan, platform, arena, &result, error) ||
        (inquiry &&
         !take_drivers_word(scan, file->path, platform, inquiry, &judgement, &result, error)))
        return false;
    result.verdict = judgement.verdict;
    result.is_native = judgement.is_native;
    result.loads = loaded_target(arena, &judgement);
    Finding finding;
    if (result.verdict == VERDICT_FAILS &&
        classify_judgement(scan->arena, &scan->build, platform, &judgement, &finding))
        result.cause = finding.cause;
    file->verdict = verdict_worst(file->verdict, result.verdict);
    PUSH(arena, file->results, result);
    if (!findings)
        return true;
    if (!find_compiled_ahead(scan, platform, &judgement, error))
        return false;
    if (!describe_judgement(arena, &scan->build, platform, &judgement, &finding))
        return true;
    finding.is_by_driver = result.is_by_driver;
    finding.path = file->path;
    finding.platform = index;
    finding.lowest_driver = result.lowest_driver;
    if (judgement.verdict == VERDICT_PARTIAL &&
        !name_unserved_kernels(scan, judgement.container, arena, &finding, error))
        return false;
    PUSH(arena, *findings, finding);
    return true;
}

bool try_platforms(Scan *scan, Platforms platforms, Inquiry *inquiry, Arena *arena,
                   FileReport *file, Findings *findings, Error *error)
{
    file->results.items = arena_alloc(arena, platforms.count, sizeof(FileResult));
    file->results.capacity = file->results.items ? platforms.count : 0;
    for (size_t i = 0; i < platforms.count; i++)
        if (!add_result(scan, &platforms.items[i], i, inquiry, arena, file, findings, error))
            return false;
    return true;
}
