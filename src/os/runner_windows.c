#include "os/runner.h"

#include "base/text.h"
#include "os/spawn_windows.h"

static void listen_to(const Run *run, HANDLE pipe)
{
    Text line = {.arena = &(Arena){0}};
    char buffer[4096];
    DWORD got;
    while (ReadFile(pipe, buffer, sizeof buffer, &got, NULL))
        run_hear(run, &line, buffer, got);
    run_hear(run, &line, "\n", 1);
}

bool run_program(Arena *arena, const Run *run, Error *error)
{
    /* cmd.exe would take the < of a requirement for a redirection. */
    if (str_glob_any("*.bat *.cmd", str_lower(arena, run->program)))
        return FAIL(error, "%s is a batch file, which only a shell can run", run->program);
    HANDLE ours;
    HANDLE theirs;
    if (!CreatePipe(&ours, &theirs, NULL, 0))
        return windows_failure(error);
    /* Into a pipe, Python would write the code page. */
    SetEnvironmentVariableW(L"PYTHONIOENCODING", L"utf-8");
    leave_interrupts_to_child(true);
    HANDLE output = run->output ? HANDLE_OF(run->output->descriptor) : theirs;
    HANDLE process = spawn(arena, &(Spawn){run->program, command_line(arena, run->arguments),
                                           .streams = {NULL, output, theirs}});
    bool ok = process || windows_failure(error);
    CloseHandle(theirs);
    listen_to(run, ours);
    CloseHandle(ours);
    DWORD status = ok ? await_status(process) : 0;
    ok = ok && (status == 0 || FAIL(error, "it exited with %lu", status));
    if (leave_interrupts_to_child(false) && !ok)
        error->kind = ERROR_INTERRUPTED;
    return ok;
}
