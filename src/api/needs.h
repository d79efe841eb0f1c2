/* Findings for the libraries that the loader would not find, or would find in the wrong copy. */
#pragma once

#include "api/gather.h"
#include "scan/dependencies.h"

void judge_needs(Gathering *gathering, UnmetNeeds unmet);
