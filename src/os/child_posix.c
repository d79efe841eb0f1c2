#include "os/child.h"

#include "base/bounds.h"
#include "base/text.h"
#include "os/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define MOST_OUTPUT MIB
#define POLL_MILLISECONDS 20
#define GRACE_MILLISECONDS 500

static void isolate(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* NVIDIA's stub libraries print warnings, which would land in the middle of our JSON. */
    int nowhere = open("/dev/null", O_RDWR);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        dup2(nowhere, stream);
}

/* In the child, `process` is 0 and `output` is the end to write to. */
static Child fork_with_pipe(void)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return (Child){-1, -1};
    pid_t process = fork();
    if (process == 0) {
        close(ends[0]);
        int output = fcntl(ends[1], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        isolate();
        return (Child){0, output};
    }
    close(ends[1]);
    if (process > 0)
        return (Child){process, ends[0]};
    close(ends[0]);
    return (Child){-1, -1};
}

void child_serve(const NamedTask *named, Strings words)
{
    (void)named;
    (void)words;
}

Child child_start(const NamedTask *named, const char *argument)
{
    Child child = fork_with_pipe();
    if (child.process != 0)
        return child;
    FILE *output = fdopen(child.output, "w");
    if (!output)
        _exit(1);
    setvbuf(output, NULL, _IOLBF, 0);
    named->task(output, argument);
    /* Not exit: a driver's own exit handlers can hang too. */
    _exit(fflush(output) == 0 ? 0 : 1);
}

Child child_start_program(const char *const arguments[])
{
    Child child = fork_with_pipe();
    if (child.process != 0)
        return child;
    dup2(child.output, STDOUT_FILENO);
    dup2(child.output, STDERR_FILENO);
    execv(arguments[0], (char *const *)arguments);
    _exit(127);
}

typedef enum {
    PIPE_QUIET,
    PIPE_SPOKE,
    PIPE_CLOSED,
} PipeState;

static PipeState read_some(int descriptor, int milliseconds, Text *output)
{
    if (poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, milliseconds) <= 0)
        return PIPE_QUIET;
    char buffer[4096];
    ssize_t got = read(descriptor, buffer, sizeof buffer);
    if (got < 0 && errno == EINTR)
        return PIPE_QUIET;
    if (got <= 0)
        return PIPE_CLOSED;
    if (output->length < MOST_OUTPUT)
        text_add_n(output, buffer, (size_t)got);
    return PIPE_SPOKE;
}

/* Watches the process and not only the pipe, which a grandchild may keep open. */
static bool wait_until(Child child, int64_t deadline, int64_t patience, Text *output, int *status)
{
    for (;;) {
        /* With SIGCHLD ignored there is no status to collect, and waitpid fails. */
        bool ended = waitpid(child.process, status, WNOHANG) != 0;
        if (ended || system_milliseconds() >= deadline) {
            while (output->length < MOST_OUTPUT && read_some(child.output, 0, output) == PIPE_SPOKE)
                continue;
            return ended;
        }
        size_t heard = output->length;
        if (read_some(child.output, POLL_MILLISECONDS, output) == PIPE_CLOSED)
            usleep(200);
        if (patience && output->length > heard)
            deadline = system_milliseconds() + patience;
    }
}

ChildResult child_follow(Child child, int64_t deadline, int64_t patience, Arena *arena)
{
    if (child.process < 0)
        return (ChildResult){.end = CHILD_FAILED, .output = ""};
    Text output = {.arena = arena};
    ChildResult result = {.end = CHILD_HUNG};
    int status = 0;
    if (!wait_until(child, deadline, patience, &output, &status)) {
        kill(child.process, SIGKILL);
        /* A process that is stuck inside the kernel driver ignores even this: leave it. */
        wait_until(child, system_milliseconds() + GRACE_MILLISECONDS, 0, &output, &status);
    } else if (WIFSIGNALED(status)) {
        result = (ChildResult){.end = CHILD_CRASHED, .signal = WTERMSIG(status)};
    } else {
        result.end = WEXITSTATUS(status) == 0 ? CHILD_FINISHED : CHILD_FAILED;
    }
    close(child.output);
    result.output = text_string(&output);
    return result;
}
