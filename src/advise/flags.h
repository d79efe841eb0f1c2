/* The targets to build for, before anything is built. */
#pragma once

#include "model/report.h"

/* The report must have its platforms, its tools, and the findings about its machines. */
Flags advise_flags(Arena *arena, const Report *report, BuildSystem system);
