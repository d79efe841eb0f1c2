/* The fix for a package that was installed without the extra that brings NVIDIA's libraries. */
#pragma once

#include "advise/situation.h"
#include "base/arena.h"
#include "model/finding.h"

void advise_own_extra(Arena *arena, const Situation *situation, Finding *finding);
