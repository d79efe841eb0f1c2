#include "weigh/conclude.h"

#include "base/text.h"
#include "judge/health.h"
#include "weigh/fleet.h"
#include "weigh/grouping.h"
#include "weigh/helpers.h"
#include "weigh/makers.h"
#include "weigh/pins.h"
#include "weigh/summaries.h"

/* A file that needs the driver's PTX compiler on this machine, or NULL. */
static const char *jit_user(const Report *report, size_t machine)
{
    EACH (const FileReport, file, report->files)
        EACH (const FileResult, result, file->results)
            if (result->verdict == VERDICT_JIT)
                EACH (const size_t, member, report->platforms.items[result->platform].machines)
                    if (*member == machine)
                        return file->path;
    return NULL;
}

static void add_machine_findings(Arena *arena, Report *report)
{
    bool needs_machine = report->is_doctor;
    EACH (const FileReport, file, report->files)
        needs_machine |= file->has_kernels;
    Findings findings = {0};
    if (needs_machine)
        judge_machines(arena, report->machines, &findings);
    for (size_t i = 0; i < report->machines.count && needs_machine; i++) {
        const Machine *machine = &report->machines.items[i];
        if (machine->libcuda.lacks_jit_library)
            judge_jit_library(arena, machine, i, jit_user(report, i), &findings);
    }
    bool lacks_gpu = false;
    EACH (const Finding, finding, findings)
        lacks_gpu |= finding->cause == CAUSE_MISSING_FACTS;
    EACH (FileReport, file, report->files)
        if (lacks_gpu && (file->has_kernels || file->embedded_files > 0))
            file->verdict = verdict_worst(file->verdict, VERDICT_UNKNOWN);
    /* A broken driver stops a program before its own code can. */
    EACH (const Finding, finding, report->findings)
        PUSH(arena, findings, *finding);
    report->findings = findings;
}

static void blame_files_that_cannot_load(Report *report)
{
    EACH (const Finding, finding, report->findings)
        if (finding->topic == ABOUT_MISSING_LIBRARY || finding->topic == ABOUT_SHADOWED_LIBRARY ||
            (finding->topic == ABOUT_LOST_LIBRARY && finding->verdict == VERDICT_FAILS))
            EACH (FileReport, file, report->files)
                if (str_equal(file->path, finding->path))
                    file->verdict = VERDICT_FAILS;
}

static const char *lowest_driver_for_all(const Report *report)
{
    const char *highest = NULL;
    EACH (const FileReport, file, report->files) {
        EACH (const FileResult, result, file->results) {
            if (result->verdict && !result->lowest_driver)
                return NULL;
            highest = later_release(highest, result->lowest_driver);
        }
    }
    return highest;
}

static void tell_what_would_settle(Arena *arena, Report *report)
{
    EACH (Finding, finding, report->findings)
        if (finding->is_unsettled && finding->verdict == VERDICT_UNKNOWN)
            PUSH(arena, finding->notes,
                 report->sees_host
                     ? "To settle it, run `cuwhy check --live` on it, which asks the driver."
                     : "To settle it, run the program once on that machine with "
                       "CUDA_LAUNCH_BLOCKING=1.");
}

void conclude(Arena *arena, Report *report)
{
    report_settle_files(report);
    blame_files_that_cannot_load(report);
    judge_torch_pins(arena, report, &report->findings);
    weigh_torch_helpers(arena, report);
    add_machine_findings(arena, report);
    group_findings(arena, report);
    tell_what_would_settle(arena, report);
    summarise_packages(arena, report);
    report->lowest_driver = lowest_driver_for_all(report);
    report->verdict = VERDICT_NO_CUDA;
    EACH (const FileReport, file, report->files)
        report->verdict = verdict_worst(report->verdict, file->verdict);
    EACH (const PackageReport, summary, report->packages)
        if (summary->verdict == VERDICT_RUNS)
            report->verdict = verdict_worst(report->verdict, VERDICT_RUNS);
    EACH (const Finding, finding, report->findings)
        if (finding->verdict > VERDICT_RUNS)
            report->verdict = verdict_worst(report->verdict, finding->verdict);
    weigh_makers(arena, report);
}
