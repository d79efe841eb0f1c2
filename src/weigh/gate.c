#include "weigh/gate.h"

#include "base/text.h"
#include "model/target.h"
#include "weigh/file_keys.h"

/* The saved outcomes of the files with one key. */
typedef VEC(Indices) Groups;

typedef struct {
    Arena *arena;
    Outcomes saved;
    Map keys[LIKENESS_COUNT]; /* to a place in `groups` */
    Groups groups;
    Map present; /* the new report's files, by all but their names alone */
    bool *is_still_open;
} Matcher;

static bool is_gap(Verdict verdict)
{
    return verdict > VERDICT_JIT || verdict == VERDICT_NO_CUDA;
}

static const char *platform_text(Arena *arena, const Platform *platform)
{
    const char *cuda = version_text(arena, platform->driver.cuda);
    return arena_printf(arena, "%s with %s%s", cc_text(arena, platform->gpu.cc),
                        cuda ? "a driver of CUDA " : "no driver given", cuda ? cuda : "");
}

static bool covers_platforms(Arena *arena, const Baseline *baseline, Platforms wanted, Error *error)
{
    Strings saved = {0};
    EACH (const Platform, platform, baseline->platforms)
        strings_add_new(arena, &saved, platform_text(arena, platform));
    EACH (const Platform, platform, wanted)
        if (!strings_contain(saved, platform_text(arena, platform)))
            return FAIL(error,
                        "it is for other GPUs or drivers: it has %s, and not compute capability "
                        "%s. Save it again with the same --gpu, --driver and --machine",
                        saved.count ? strings_list(arena, saved, 6) : "no GPU",
                        platform_text(arena, platform));
    return true;
}

static Outcomes outcomes_of(Arena *arena, const Report *report)
{
    Outcomes outcomes = {0};
    EACH (const FileReport, file, report->files) {
        EACH (const FileResult, result, file->results) {
            const Platform *on = &report->platforms.items[result->platform];
            if (result->verdict > VERDICT_NO_CUDA)
                PUSH(
                    arena, outcomes,
                    (Outcome){file->path, on->gpu.cc, on->driver.cuda, .verdict = result->verdict});
        }
    }
    EACH (const Finding, finding, report->findings)
        if (finding->topic != ABOUT_CODE && finding->verdict > VERDICT_JIT)
            PUSH(arena, outcomes,
                 (Outcome){finding->path ? finding->path : "", .cause = finding->cause,
                           .verdict = finding->verdict});
    EACH (const String, path, report->empty_packages)
        PUSH(arena, outcomes, (Outcome){*path, .verdict = VERDICT_NO_CUDA});
    if (report->verdict == VERDICT_NO_CUDA && report->empty_packages.count == 0)
        PUSH(arena, outcomes, (Outcome){"", .verdict = VERDICT_NO_CUDA});
    return outcomes;
}

static void index_saved(Matcher *matcher, size_t index)
{
    Arena *arena = matcher->arena;
    const char *path = matcher->saved.items[index].path;
    /* A file that is still in its place does not also excuse a namesake elsewhere. */
    size_t group;
    bool has_moved =
        !map_get(&matcher->present, file_key(arena, path, SAME_BUT_FOR_PYTHON), &group);
    for (Likeness likeness = SAME_PATH; likeness < (has_moved ? LIKENESS_COUNT : SAME_NAME);
         likeness++) {
        const char *key = file_key(arena, path, likeness);
        if (!map_get(&matcher->keys[likeness], key, &group)) {
            group = matcher->groups.count;
            map_put(arena, &matcher->keys[likeness], key, group);
            PUSH(arena, matcher->groups, (Indices){0});
        }
        if (group < matcher->groups.count)
            PUSH(arena, matcher->groups.items[group], index);
    }
}

static Indices closest_group(const Matcher *matcher, const char *path)
{
    size_t group;
    for (Likeness likeness = SAME_PATH; likeness < LIKENESS_COUNT; likeness++)
        if (map_get(&matcher->keys[likeness], file_key(matcher->arena, path, likeness), &group) &&
            group < matcher->groups.count)
            return matcher->groups.items[group];
    return (Indices){0};
}

static Verdict verdict_before(const Matcher *matcher, const Outcome *now)
{
    Verdict worst = VERDICT_NONE;
    Indices group = closest_group(matcher, now->path);
    EACH (const size_t, index, group) {
        const Outcome *then = &matcher->saved.items[*index];
        if (then->cc != now->cc || !version_same_minor(then->cuda, now->cuda) ||
            then->cause != now->cause)
            continue;
        matcher->is_still_open[*index] = true;
        worst = verdict_worst(worst, then->verdict);
    }
    return worst;
}

static size_t count_mended(const Matcher *matcher, Platforms judged)
{
    size_t count = 0;
    for (size_t i = 0; i < matcher->saved.count; i++) {
        const Outcome *then = &matcher->saved.items[i];
        bool was_judged_again = false;
        EACH (const Platform, platform, judged)
            was_judged_again |= platform->gpu.cc == then->cc &&
                                version_same_minor(platform->driver.cuda, then->cuda);
        count += was_judged_again && is_gap(then->verdict) && !matcher->is_still_open[i];
    }
    return count;
}

bool compare_with_baseline(Arena *arena, const Report *report, const Baseline *baseline, Gate *gate,
                           Error *error)
{
    if (!covers_platforms(arena, baseline, report->platforms, error))
        return false;
    Outcomes outcomes = outcomes_of(arena, report);
    Matcher matcher = {.arena = arena, .saved = baseline->outcomes};
    matcher.is_still_open = arena_alloc(arena, matcher.saved.count + 1, sizeof(bool));
    if (!matcher.is_still_open)
        return FAIL_NO_MEMORY(error);
    EACH (const Outcome, now, outcomes)
        map_put(arena, &matcher.present, file_key(arena, now->path, SAME_BUT_FOR_PYTHON), 0);
    for (size_t i = 0; i < matcher.saved.count; i++)
        index_saved(&matcher, i);
    EACH (const Outcome, now, outcomes) {
        if (!is_gap(now->verdict))
            continue;
        Gap gap = {*now, verdict_before(&matcher, now)};
        Gaps *gaps = now->verdict > gap.was ? &gate->fresh : &gate->known;
        PUSH(arena, *gaps, gap);
    }
    gate->mended = count_mended(&matcher, report->platforms);
    return !arena->exhausted || FAIL_NO_MEMORY(error);
}
