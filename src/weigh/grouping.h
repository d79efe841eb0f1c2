/* From findings about files to findings about packages. Pure. */
#pragma once

#include "model/report.h"

/* Makes one finding of those that say the same of one package, and puts the weightiest first. */
void group_findings(Arena *arena, Report *report);
