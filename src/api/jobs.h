/* The steps of each job, in order. Nothing here prints or exits. */
#pragma once

#include "machine/choose.h"
#include "model/report.h"

/* Called now and then while files are being read, on the caller's thread. */
typedef void ProgressHandler(void *context, uint64_t bytes_done, uint64_t bytes_in_all);

typedef struct {
    Strings paths;
    const char *environment; /* for `doctor`; NULL for the active one */
    bool deep;
    bool lists_kernels;
    bool finds_tools; /* look for the local compilers, which may run a wrapper script of nvcc */
    size_t threads;   /* 0 or 1: all on the caller's thread, unless there is a handler */
    ProgressHandler *progress;
    void *progress_context;
} FileRequest;

/*
 * Each fails on a machine or environment that cannot be read, and when memory runs out.
 * What is wrong with a file is in the report.
 */
MUST_CHECK bool job_check(Arena *arena, const FileRequest *files, const MachineRequest *machine,
                          Report *report, Error *error);
MUST_CHECK bool job_doctor(Arena *arena, const FileRequest *files, const MachineRequest *machine,
                           Report *report, Error *error);
MUST_CHECK bool job_list(Arena *arena, const FileRequest *files, Report *report, Error *error);
MUST_CHECK bool job_machine(Arena *arena, const MachineRequest *machine, Report *report,
                            Error *error);
