#include "os/child.h"

#include "base/bounds.h"
#include "base/text.h"
#include "os/spawn_windows.h"
#include "os/system.h"

#include <fcntl.h>
#include <io.h>

#define MOST_OUTPUT MIB
#define POLL_MILLISECONDS 20
/* Exceptions end a process with a status from here up. */
#define FIRST_CRASH 0x80000000

static Child start(Arena *arena, Strings words)
{
    HANDLE ours;
    HANDLE theirs;
    if (arena->exhausted || !CreatePipe(&ours, &theirs, NULL, MOST_OUTPUT))
        return (Child){-1, -1};
    HANDLE process = spawn(arena, &(Spawn){words.items[0], command_line(arena, words),
                                           .streams = {NULL, theirs, theirs}});
    CloseHandle(theirs);
    if (process)
        return (Child){DESCRIPTOR_OF(process), DESCRIPTOR_OF(ours)};
    CloseHandle(ours);
    return (Child){-1, -1};
}

Child child_start(const NamedTask *named, const char *argument)
{
    Arena scratch = {0};
    Child child =
        start(&scratch, STRINGS(&scratch, library_path(&scratch, NULL), named->name, argument));
    arena_free(&scratch);
    return child;
}

/* No dialog, and no debugger: the parent tells of it. */
static LONG CALLBACK end_at_once(EXCEPTION_POINTERS *exception)
{
    TerminateProcess(GetCurrentProcess(), exception->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

void child_serve(const NamedTask *named, Strings words)
{
    if (words.count != 2 || !str_equal(words.items[0], named->name))
        return;
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    SetUnhandledExceptionFilter(end_at_once);
    FILE *output = _fdopen(_dup(_fileno(stdout)), "wb");
    /* What a library prints must not be taken for an answer. */
    if (output && freopen("NUL", "wb", stdout) && freopen("NUL", "wb", stderr)) {
        setvbuf(output, NULL, _IONBF, 0);
        named->task(output, words.items[1]);
    }
    /* Not exit: a driver's own exit handlers can hang too. */
    TerminateProcess(GetCurrentProcess(), output ? 0 : 1);
}

Child child_start_program(const char *const arguments[])
{
    Arena scratch = {0};
    Child child = start(&scratch, strings_of(&scratch, arguments));
    arena_free(&scratch);
    return child;
}

/* Never blocks: a grandchild may keep the pipe open. */
static void drain(HANDLE pipe, Text *output)
{
    char buffer[4096];
    DWORD waiting;
    DWORD got;
    while (output->length < MOST_OUTPUT && !output->arena->exhausted &&
           PeekNamedPipe(pipe, NULL, 0, NULL, &waiting, NULL) && waiting > 0 &&
           ReadFile(pipe, buffer, sizeof buffer, &got, NULL))
        text_add_n(output, buffer, got);
}

ChildResult child_follow(Child child, int64_t deadline, int64_t patience, Arena *arena)
{
    if (child.process < 0)
        return (ChildResult){.end = CHILD_FAILED, .output = ""};
    HANDLE process = HANDLE_OF(child.process);
    Text output = {.arena = arena};
    bool has_ended;
    do {
        has_ended = WaitForSingleObject(process, POLL_MILLISECONDS) == WAIT_OBJECT_0;
        size_t heard = output.length;
        drain(HANDLE_OF(child.output), &output);
        if (patience && output.length > heard)
            deadline = system_milliseconds() + patience;
    } while (!has_ended && system_milliseconds() < deadline);
    ChildResult result = {.end = CHILD_HUNG, .output = text_string(&output)};
    DWORD status = 0;
    if (has_ended && GetExitCodeProcess(process, &status))
        result.end = status == 0             ? CHILD_FINISHED
                     : status >= FIRST_CRASH ? CHILD_CRASHED
                                             : CHILD_FAILED;
    else
        TerminateProcess(process, 1);
    CloseHandle(process);
    CloseHandle(HANDLE_OF(child.output));
    return result;
}
