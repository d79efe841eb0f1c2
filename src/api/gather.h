/* Examines every file that a request leads to, and collects the results in order. */
#pragma once

#include "api/jobs.h"

/* Judges the files against `report->platforms`. */
void gather_files(Arena *arena, const FileRequest *request, Report *report);
