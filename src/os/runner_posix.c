#include "os/runner.h"

#include "base/text.h"
#include "os/system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define CANNOT_START 127

static sigset_t interrupt_alone(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGINT);
    return set;
}

static void become(const Run *run, Strings arguments, int pipe_end, pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGINT, SIG_DFL);
    sigset_t interrupt = interrupt_alone();
    sigprocmask(SIG_UNBLOCK, &interrupt, NULL);
    signal(SIGPIPE, SIG_DFL);
    dup2(run->output ? run->output->descriptor : pipe_end, STDOUT_FILENO);
    dup2(pipe_end, STDERR_FILENO);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    if (getppid() == parent)
        execv(run->program, (char *const *)arguments.items);
    perror(run->program);
    _exit(CANNOT_START);
}

static void listen_to(const Run *run, int descriptor)
{
    Text line = {.arena = &(Arena){0}};
    char buffer[4096];
    ssize_t got;
    while ((got = read(descriptor, buffer, sizeof buffer)) > 0 || (got < 0 && errno == EINTR))
        run_hear(run, &line, buffer, got > 0 ? (size_t)got : 0);
    run_hear(run, &line, "\n", 1);
}

static bool succeeds(pid_t process, Error *error)
{
    int status;
    while (waitpid(process, &status, 0) < 0)
        if (errno != EINTR)
            return system_failure(error);
    if (WIFSIGNALED(status))
        return FAIL(error, "it was ended by signal %d", WTERMSIG(status));
    return WEXITSTATUS(status) == 0 || FAIL(error, "it exited with %d", WEXITSTATUS(status));
}

bool run_program(Arena *arena, const Run *run, Error *error)
{
    Strings arguments = strings_copy(arena, run->arguments);
    PUSH(arena, arguments, NULL);
    if (arena->exhausted)
        return FAIL_NO_MEMORY(error);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return system_failure(error);
    sigset_t interrupt = interrupt_alone();
    sigset_t mask;
    sigprocmask(SIG_BLOCK, &interrupt, &mask);
    /* If it is ignored, there is no status to collect. */
    void (*on_child)(int) = signal(SIGCHLD, SIG_DFL);
    pid_t parent = getpid();
    pid_t process = fork();
    if (process == 0)
        become(run, arguments, ends[1], parent);
    bool ok = process > 0 || system_failure(error);
    close(ends[1]);
    listen_to(run, ends[0]);
    close(ends[0]);
    ok = ok && succeeds(process, error);
    signal(SIGCHLD, on_child);
    if (sigtimedwait(&interrupt, NULL, &(struct timespec){0}) == SIGINT && !ok)
        error->kind = ERROR_INTERRUPTED;
    sigprocmask(SIG_SETMASK, &mask, NULL);
    return ok;
}
