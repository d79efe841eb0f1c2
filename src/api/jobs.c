#include "api/jobs.h"

#include "advise/advise.h"
#include "api/conclude.h"
#include "api/gather.h"
#include "judge/health.h"
#include "machine/tools.h"
#include "os/system.h"

static bool finish(const Arena *arena, Error *error)
{
    return !arena->exhausted || FAIL_NO_MEMORY(error);
}

bool job_check(Arena *arena, const FileRequest *request, Machines machines, Report *report,
               Error *error)
{
    *report = (Report){.machines = machines, .platforms = platforms_of(arena, machines)};
    gather_files(arena, request, report);
    if (!finish(arena, error))
        return false;
    conclude(arena, report);
    advise(arena, report);
    return finish(arena, error);
}

bool job_list(Arena *arena, const FileRequest *request, Report *report, Error *error)
{
    *report = (Report){.lists_kernels = request->lists_kernels};
    gather_files(arena, request, report);
    report->findings.count = 0;
    EACH (FileReport, file, report->files)
        file->verdict = VERDICT_NONE;
    return finish(arena, error);
}

bool job_machine(Arena *arena, const MachineRequest *request, Report *report, Error *error)
{
    *report = (Report){0};
    if (!choose_machines(arena, request, &report->machines, error))
        return false;
    for (size_t i = 0; i < report->machines.count; i++) {
        Machine *machine = &report->machines.items[i];
        judge_machine(arena, machine, i, &report->findings);
        if (!request_is_described(request)) {
            machine->name = system_host_name(arena);
            machine->tools = find_tools(arena);
        }
    }
    advise(arena, report);
    return finish(arena, error);
}
