/* Suits a text's fixes to the way in which the program got onto the machine. */
#pragma once

#include "advise/situation.h"

void advise_by_arrival(Arena *arena, const Situation *situation, Finding *finding);

/* Says what to look for, where no table has its name. `what` is such as "tag of the image". */
void advise_unnamed_build(Arena *arena, FixKind kind, const char *what, Finding *finding);
