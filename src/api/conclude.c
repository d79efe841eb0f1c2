#include "api/conclude.h"

#include "judge/health.h"

static bool has_gpu_code(const FileReport *file)
{
    return file->has_kernels || file->embedded_files > 0;
}

static void add_machine_findings(Arena *arena, Report *report)
{
    bool needs_machine = false;
    EACH (const FileReport, file, report->files)
        needs_machine |= file->has_kernels;
    Findings findings = {0};
    for (size_t i = 0; i < report->machines.count && needs_machine; i++)
        judge_machine(arena, &report->machines.items[i], i, &findings);
    bool lacks_gpu = false;
    EACH (const Finding, finding, findings)
        lacks_gpu |= finding->cause == CAUSE_MISSING_FACTS;
    EACH (FileReport, file, report->files)
        if (lacks_gpu && has_gpu_code(file))
            file->verdict = verdict_worst(file->verdict, VERDICT_UNKNOWN);
    /* A broken driver stops a program before its own code can. */
    EACH (const Finding, finding, report->findings)
        PUSH(arena, findings, *finding);
    report->findings = findings;
}

/* That a driver lacks the GPU is said once, however many files it stops. */
static bool repeats(Findings ranked, const Finding *finding)
{
    if (finding->cause != CAUSE_DRIVER_LACKS_GPU)
        return false;
    EACH (const Finding, other, ranked)
        if (other->cause == finding->cause && other->machines.items == finding->machines.items)
            return true;
    return false;
}

static Findings rank(Arena *arena, Findings findings)
{
    Findings ranked = {0};
    for (Verdict verdict = VERDICT_FAILS; verdict > VERDICT_NONE; verdict--)
        EACH (const Finding, finding, findings)
            if (finding->verdict == verdict && !repeats(ranked, finding))
                PUSH(arena, ranked, *finding);
    return ranked;
}

static const char *lowest_driver_for_all(const Report *report)
{
    const char *highest = NULL;
    EACH (const FileReport, file, report->files) {
        EACH (const FileResult, result, file->results) {
            if (!result->lowest_driver)
                return NULL;
            highest = later_release(highest, result->lowest_driver);
        }
    }
    return highest;
}

void conclude(Arena *arena, Report *report)
{
    add_machine_findings(arena, report);
    report->findings = rank(arena, report->findings);
    report->lowest_driver = lowest_driver_for_all(report);
    report->verdict = VERDICT_NO_CUDA;
    EACH (const FileReport, file, report->files)
        report->verdict = verdict_worst(report->verdict, file->verdict);
    EACH (const Finding, finding, report->findings)
        report->verdict = verdict_worst(report->verdict, finding->verdict);
}
