/* The fix that builds a file again, by its project's own recipe and with a compiler that can. */
#pragma once

#include "model/report.h"

/* Adds the fix, or says among `will_not_help` why there is none. */
void advise_rebuild(Arena *arena, const Report *report, Finding *finding);
