/* The steps of each job, in order. Nothing here prints or exits. */
#pragma once

#include "machine/choose.h"
#include "model/report.h"

typedef struct {
    Strings paths;
    bool deep;
    bool lists_kernels;
} FileRequest;

/* Each fails only when memory runs out; what is wrong with an input is in the report. */
MUST_CHECK bool job_check(Arena *arena, const FileRequest *request, Machines machines,
                          Report *report, Error *error);
MUST_CHECK bool job_list(Arena *arena, const FileRequest *request, Report *report, Error *error);

/* Fails on a description that cannot be read. Only this machine gets its name and compilers. */
MUST_CHECK bool job_machine(Arena *arena, const MachineRequest *request, Report *report,
                            Error *error);
