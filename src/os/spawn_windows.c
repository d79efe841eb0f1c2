#include "os/spawn_windows.h"

#include "base/text.h"

#include <string.h>

/* Backslashes count double only before a quote. */
static void add_quoted(Text *line, const char *word)
{
    text_add(line, "\"");
    for (; *word; word++) {
        char after = word[strspn(word, "\\")];
        if (after == '"' || after == 0)
            text_add(line, "\\");
        text_add_n(line, word, 1);
    }
    text_add(line, "\"");
}

const wchar_t *command_line(Arena *arena, Strings words)
{
    Text line = {.arena = arena};
    EACH (const String, word, words) {
        if (word > words.items)
            text_add(&line, " ");
        add_quoted(&line, word == words.items ? str_replace(arena, *word, "/", "\\") : *word);
    }
    return to_wide(arena, text_string(&line));
}

static HANDLE inheritable_copy(HANDLE stream)
{
    HANDLE self = GetCurrentProcess();
    HANDLE copy = NULL;
    if (stream && stream != INVALID_HANDLE_VALUE &&
        DuplicateHandle(self, stream, self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS))
        return copy;
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    return CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE, SHARE_ALL, &inherited, OPEN_EXISTING,
                       0, NULL);
}

/* The job's handle is left open, for Windows to close as we end. */
static void tie_to_us(HANDLE process)
{
    HANDLE job = CreateJobObjectW(NULL, NULL);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job, process);
}

HANDLE spawn(Arena *arena, const Spawn *request)
{
    const wchar_t *program = plain_path(arena, request->program);
    if (arena->exhausted) {
        SetLastError(ERROR_NOT_ENOUGH_MEMORY);
        return NULL;
    }
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = inheritable_copy(request->streams[0]),
                          .hStdOutput = inheritable_copy(request->streams[1]),
                          .hStdError = inheritable_copy(request->streams[2])};
    PROCESS_INFORMATION started = {0};
    bool ok = CreateProcessW(program, (wchar_t *)request->line, NULL, NULL, TRUE,
                             request->flags | CREATE_SUSPENDED, NULL, NULL, &start, &started);
    DWORD why = GetLastError();
    CloseHandle(start.hStdInput);
    CloseHandle(start.hStdOutput);
    CloseHandle(start.hStdError);
    if (ok && !request->may_outlive_us)
        tie_to_us(started.hProcess);
    if (ok) {
        ResumeThread(started.hThread);
        CloseHandle(started.hThread);
    }
    SetLastError(why);
    return ok ? started.hProcess : NULL;
}

DWORD await_status(HANDLE process)
{
    DWORD status = 1;
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &status);
    CloseHandle(process);
    return status;
}

/* A console's handler gets no context. */
static volatile LONG was_interrupted;

static BOOL WINAPI note_interrupt(DWORD event)
{
    InterlockedExchange(&was_interrupted, 1);
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

bool leave_interrupts_to_child(bool is_on)
{
    SetConsoleCtrlHandler(note_interrupt, is_on);
    return InterlockedExchange(&was_interrupted, 0) != 0;
}
