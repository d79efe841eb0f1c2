#include "cuwhy.h"

#include "api/jobs.h"

struct cuwhy_report {
    Arena arena;
    Verdict verdict;
    Finding first;
};

const char *cuwhy_version(void)
{
    return CUWHY_VERSION;
}

static bool check(cuwhy_report *out, const char *path, const char *gpu, const char *driver,
                  Error *error)
{
    if (!path || !gpu)
        return FAIL(error, "a path and a GPU are needed");
    MachineRequest machine = {.gpus = {&gpu, 1, 1}, .driver = driver};
    FileRequest files = {.paths = {&path, 1, 1}};
    Report report;
    if (!job_check(&out->arena, &files, &machine, &report, error))
        return false;
    out->verdict = report.verdict;
    if (report.findings.count > 0)
        out->first = report.findings.items[0];
    return true;
}

cuwhy_report *cuwhy_check(const char *path, const char *gpu, const char *driver)
{
    cuwhy_report *report = calloc(1, sizeof *report);
    Error error;
    if (report && !check(report, path, gpu, driver, &error)) {
        report->verdict = VERDICT_UNKNOWN;
        report->first = (Finding){.cause = CAUSE_MISSING_FACTS,
                                  .summary = arena_copy(&report->arena, error.message)};
    }
    if (report && report->arena.exhausted) {
        cuwhy_report_free(report);
        return NULL;
    }
    return report;
}

const char *cuwhy_report_verdict(const cuwhy_report *report)
{
    return verdict_name(report->verdict);
}

const char *cuwhy_report_cause(const cuwhy_report *report)
{
    return cause_name(report->first.cause);
}

int cuwhy_report_error(const cuwhy_report *report)
{
    return report->first.error;
}

const char *cuwhy_report_summary(const cuwhy_report *report)
{
    return report->first.summary;
}

void cuwhy_report_free(cuwhy_report *report)
{
    if (report)
        arena_free(&report->arena);
    free(report);
}
