#include "diagnose/diagnose.h"

#include "diagnose/reading.h"

/* How well a GPU accounts for the error that was seen. */
typedef enum {
    ACCOUNT_OPEN,
    ACCOUNT_BY_AGE,
    ACCOUNT_BY_TARGETS,
} Account;

static Account account_of(const LogFacts *facts, const Report *report)
{
    const Finding *first = report->findings.items;
    Question question = facts->symptom.kind.question;
    if (first->topic == ABOUT_TARGET)
        return first->gpu.cc == first->lack.target ? ACCOUNT_BY_TARGETS : ACCOUNT_OPEN;
    if (question != ASKS_CODE && question != ASKS_IMAGE)
        return ACCOUNT_OPEN;
    if (first->topic == ABOUT_CODE && !first->missing)
        return ACCOUNT_BY_TARGETS;
    bool is_by_age =
        first->cause == CAUSE_GPU_OLDER_THAN_BUILD || first->cause == CAUSE_GPU_NEWER_THAN_BUILD;
    return is_by_age && first->cause != facts->symptom.kind.cause ? ACCOUNT_BY_AGE : ACCOUNT_OPEN;
}

/* Negative if the first is the worse reading, and 0 if the error does not tell. */
static int compare_readings(const LogFacts *facts, const Report *a, const Report *b)
{
    if (facts->symptom.kind.cause == CAUSE_GPU_OLDER_THAN_BUILD)
        return ORDER(b->findings.items->gpu.cc, a->findings.items->gpu.cc);
    const Finding *first = a->findings.items;
    const Finding *second = b->findings.items;
    int order = ORDER(account_of(facts, a), account_of(facts, b));
    /* Of two that may both be too old, the older one fails for sure. */
    bool are_old = first->cause == CAUSE_GPU_OLDER_THAN_BUILD && second->cause == first->cause;
    return !order && are_old ? ORDER(second->gpu.cc, first->gpu.cc) : order;
}

/* `report` comes in empty. False if memory ran out. */
static bool diagnose_on(Arena *arena, const LogFacts *facts, const SeenGpu *seen, Report *report)
{
    LogFacts retold = *facts;
    retold.machine.gpus = (Gpus){0};
    retold.gpu_quotes = (Strings){0};
    PUSH(arena, retold.machine.gpus, seen->gpu);
    PUSH(arena, retold.gpu_quotes, seen->quote);
    diagnose_reading(arena, &retold, report);
    return !arena->exhausted;
}

static bool depends_on_gpu(const LogFacts *facts)
{
    Question question = facts->symptom.kind.question;
    return question == ASKS_CODE || question == ASKS_IMAGE || question == ASKS_COMPILER ||
           facts->symptom.kind.cause == CAUSE_GPU_OLDER_THAN_BUILD;
}

/* Of several GPUs that people name, the error is about the one that would give it. */
static void weigh_gpus(Arena *arena, const LogFacts *facts, const Report *empty, Report *report)
{
    const SeenGpu *rival = NULL;
    EACH (const SeenGpu, other, facts->other_gpus) {
        Report second = *empty;
        if (account_of(facts, report) == ACCOUNT_BY_TARGETS ||
            !diagnose_on(arena, facts, other, &second))
            break;
        int order = compare_readings(facts, report, &second);
        *report = order < 0 ? second : *report;
        rival = order < 0 ? NULL : order == 0 && !rival ? other : rival;
    }
    if (rival && report->verdict == VERDICT_FAILS)
        PUSH(arena, report->findings.items->notes,
             arena_printf(arena,
                          "The text also names %s. Is it that GPU on which it fails? If so, add "
                          "--gpu %s.",
                          gpu_text(arena, rival->gpu), cc_text(arena, rival->gpu.cc)));
}

/* A name that was sold with several chips is enough where the cause is the same on each. */
static void weigh_chips(Arena *arena, const LogFacts *facts, const Report *empty, Report *report)
{
    const SeenGpu *lowest = &facts->chips.items[0];
    const SeenGpu *highest = &facts->chips.items[facts->chips.count - 1];
    Report low = *empty;
    Report high = *empty;
    if (!diagnose_on(arena, facts, lowest, &low) || !diagnose_on(arena, facts, highest, &high))
        return;
    Cause cause = high.findings.items->cause;
    bool is_settled = cause == low.findings.items->cause && cause != CAUSE_MISSING_FACTS;
    *report = is_settled ? high : *report;
    report->findings.items->missing |= MISSING_GPU;
    PUSH(arena, report->findings.items->notes,
         arena_printf(arena,
                      "The name %s was sold with chips of compute capability %s to %s. Which is "
                      "yours? %s",
                      highest->gpu.name, cc_text(arena, lowest->gpu.cc),
                      cc_text(arena, highest->gpu.cc),
                      is_settled ? "The cause holds for each, and the fix is for the latest."
                                 : "Give it with --gpu."));
}

void diagnose_log(Arena *arena, const LogFacts *facts, Report *report)
{
    const Report empty = *report;
    diagnose_reading(arena, facts, report);
    if (arena->exhausted || report->is_local || !depends_on_gpu(facts))
        return;
    if (facts->chips.count > 0)
        weigh_chips(arena, facts, &empty, report);
    else
        weigh_gpus(arena, facts, &empty, report);
}
