/* One file from its bytes to its reports and findings, while it is open. */
#pragma once

#include "base/source.h"
#include "model/report.h"

typedef struct {
    Platforms platforms; /* none to only list the code */
    bool deep;
    bool lists_kernels;
} ExamineOptions;

/* Ready when zeroed. The file itself comes first, and then any that are embedded in it. */
typedef struct {
    Arena arena;
    FileReports files;
    Findings findings;
} Examination;

void examine_file(const char *path, const ExamineOptions *options, Examination *out);

/* Reports a file that cannot be read. */
void examine_failure(const char *path, const char *problem, Examination *out);
