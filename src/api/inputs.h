/* The inputs of a walk, examined side by side. */
#pragma once

#include "api/examine.h"
#include "api/jobs.h"
#include "scan/walk.h"

/* One for each input, in the walk's arena; or NULL if that ran out. */
Examination *examine_inputs(const Walk *walk, const FileRequest *request, Platforms platforms);
