#include "cli/progress.h"

#include "os/system.h"

#include <inttypes.h>

#define QUIET_MILLISECONDS 1000
#define PAUSE_MILLISECONDS 90
#define LINE_WIDTH 60

static void show(void *context, uint64_t done, uint64_t total)
{
    Progress *progress = context;
    int64_t elapsed = system_milliseconds() - progress->start;
    if (elapsed < QUIET_MILLISECONDS || elapsed < progress->shown_at + PAUSE_MILLISECONDS)
        return;
    progress->shown_at = elapsed;
    if (total == 0)
        fprintf(stderr, "\rlooking for files: %" PRId64 " s", elapsed / 1000);
    else
        fprintf(stderr, "\r%s: %" PRIu64 " of %" PRIu64 " MB, %" PRId64 " s   ", progress->doing,
                done / 1000000, total / 1000000, elapsed / 1000);
}

FileRequest progress_begin(Progress *progress, const char *doing, FileRequest request)
{
    *progress = (Progress){.doing = doing, .start = system_milliseconds()};
    if (system_is_terminal(stderr)) {
        request.progress = show;
        request.progress_context = progress;
    }
    return request;
}

void progress_end(Progress *progress)
{
    if (progress->shown_at > 0)
        fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
    progress->shown_at = 0;
    progress->start = system_milliseconds();
}
