/* A line on the terminal that shows how far a slow job is, and is gone when it ends. */
#pragma once

#include "jobs/jobs.h"

typedef struct {
    const char *doing;
    int64_t start;
    int64_t shown_at; /* 0 until it has been shown */
} Progress;

/* The request, with a handler if standard error is a terminal. */
FileRequest progress_begin(Progress *progress, const char *doing, FileRequest request);
/* Clears the line. A later job with the same request starts afresh. */
void progress_end(Progress *progress);
