#include "jobs/fix.h"

#include "apply/change.h"
#include "apply/guard.h"
#include "apply/undo.h"
#include "base/text.h"
#include "os/output.h"
#include "packages/environment.h"

typedef struct {
    Bench bench;
    FileRequest files;
    MachineRequest machine;
    const FixRequest *request;
} FixJob;

static bool check_again(void *context, Report *report, Error *error)
{
    const FixJob *job = context;
    return job_doctor(job->bench.arena, &job->files, &job->machine, report, error);
}

static void refuse(Arena *arena, const char *why, const Error *error, FixResult *result)
{
    result->outcome = OUTCOME_REFUSED;
    result->message = arena_printf(arena, "%s: %s. Nothing was changed.", why, error->message);
}

static void apply(FixJob *job, const Resolution *resolution, FixResult *result)
{
    const Bench *bench = &job->bench;
    UndoRecord record;
    Error error;
    if (!guard_moves(bench, resolution, &record, &error)) {
        refuse(bench->arena, "The plan could not be carried out and undone", &error, result);
    } else if (!bench->console->confirms(bench->console->context, &result->report)) {
        result->outcome = OUTCOME_REFUSED;
        result->message = "Nothing was changed. With --yes it goes ahead without asking.";
    } else {
        change_environment(bench, &record, (Checker){check_again, job}, result);
    }
}

/* The first that the plan needs beside the user's own, or NULL. */
static const char *other_index(const FixPlan *plan)
{
    EACH (const FixStep, step, plan->steps)
        if (step->index)
            return step->index;
    return NULL;
}

/* A cure for a part must not take the place of one for the whole. */
static bool can_stand_in(const FixPlan *second, const FixPlan *first)
{
    return second && second->steps.count > 0 && !other_index(second) &&
           (second->verdict_after != VERDICT_FAILS || first->verdict_after == VERDICT_FAILS);
}

/*
 * A project's own index may be out of reach, as behind a company's mirror. `error` comes with the
 * reason why the first plan does not resolve.
 */
static bool resolve_second_plan(const FixJob *job, Resolution *resolution, FixResult *result,
                                Error *error)
{
    const Bench *bench = &job->bench;
    const FixPlan *first = result->report.plan;
    const char *index = other_index(first);
    if (!index || error->kind != ERROR_PLAIN)
        return false;
    FixJob narrow = *job;
    narrow.machine.preferences.only_own_index = true;
    Report report;
    Error why;
    if (!check_again(&narrow, &report, &why) || !can_stand_in(report.plan, first))
        return FAIL(error, "%s. It needs %s, and I know of no cure without that index",
                    error->message, index);
    const char *note = arena_printf(bench->arena,
                                    "The first plan, which needs %s, does not resolve: %s. This "
                                    "one needs only your own index.",
                                    index, error->message);
    bench->console->show(bench->console->context, note);
    PUSH(bench->arena, report.plan->notes, note);
    resolution->report = &report;
    bool ok = resolve_plan(bench, resolution, &why);
    resolution->report = &result->report;
    if (!ok)
        return FAIL(error, "%s. Nor does one without %s: %s", error->message, index, why.message);
    result->first_plan = first;
    result->report = report;
    return true;
}

static void follow_plan(FixJob *job, FixResult *result)
{
    const Bench *bench = &job->bench;
    const FixRequest *request = job->request;
    const FixPlan *plan = result->report.plan;
    if (!plan || plan->steps.count == 0) {
        result->message = verdict_passes(result->before) ? "There is nothing to fix."
                                                         : "No install that I know of would help.";
        return;
    }
    result->outcome = OUTCOME_PLANNED;
    if (!request->resolves && !request->applies)
        return;
    Error error;
    if (request->applies && !guard_environment(bench, &error)) {
        refuse(bench->arena, "The plan is not safe to carry out", &error, result);
        return;
    }
    ReleaseTable built_in = releases_built_in();
    const ReleaseTable *own = job->machine.preferences.releases;
    Resolution resolution = {.report = &result->report,
                             .table = own ? own : &built_in,
                             .kept = job->files.kept,
                             .stock = stock_read(bench)};
    if (!resolve_plan(bench, &resolution, &error) &&
        !resolve_second_plan(job, &resolution, result, &error))
        refuse(bench->arena, "The plan does not resolve", &error, result);
    else if (request->applies)
        apply(job, &resolution, result);
    else
        result->message = "The plan resolves, and breaks no pin. Nothing was changed.";
}

static bool are_installed(Arena *arena, Strings kept, const Report *report, Error *error)
{
    EACH (const String, name, kept) {
        bool is_there = false;
        EACH (const PackageRef, package, report->installed)
            is_there |= str_equal((*package)->name, normal_package_name(arena, *name));
        if (!is_there)
            return FAIL(error, "--keep %s: no such package is installed", *name);
    }
    return true;
}

static bool work(FixJob *job, FixResult *result, Error *error)
{
    const Bench *bench = &job->bench;
    if (job->request->undoes)
        return undo_last_change(bench, result, error);
    if (!check_again(job, &result->report, error) ||
        !are_installed(bench->arena, job->files.kept, &result->report, error))
        return false;
    job->machine.already_read = result->report.machines;
    result->before = result->report.verdict;
    if (file_exists(record_path(bench, RECORD_PENDING))) {
        result->outcome = OUTCOME_UNFINISHED;
        result->message = "An earlier run was cut short, and must be undone first.";
        result->report.plan = NULL;
    } else {
        follow_plan(job, result);
    }
    return true;
}

static void name_record(const Bench *bench, FixResult *result)
{
    if (result->outcome != OUTCOME_APPLIED && result->outcome != OUTCOME_UNFINISHED)
        return;
    const char *pending = record_path(bench, RECORD_PENDING);
    result->record = file_exists(pending) ? pending : record_path(bench, RECORD_APPLIED);
    result->undo = steps_running(bench->arena, STRINGS(bench->arena, "cuwhy", "fix", "--undo",
                                                       "--env", bench->environment->prefix));
}

bool job_fix(Arena *arena, const FileRequest *files, const MachineRequest *machine,
             const FixRequest *request, const Console *console, FixResult *result, Error *error)
{
    *result = (FixResult){0};
    Environment *environment;
    if (!find_environment(arena, files->environment, &environment, error))
        return false;
    if (!environment)
        return FAIL(error, "no Python or conda environment is active; name one with --env");
    FixJob job = {
        {arena, environment, console, machine->preferences.releases}, *files, *machine, request};
    if (folder_is_locked(environment->prefix))
        console->show(console->context, "Waiting for another cuwhy in this environment.");
    File lock = folder_lock(environment->prefix);
    bool ok = work(&job, result, error);
    name_record(&job.bench, result);
    file_close(&lock);
    return ok;
}
