/* Fixes for libraries that are missing or shadowed, and for the compilers that packages run. */
#pragma once

#include "model/report.h"

void advise_setup(Arena *arena, const Report *report, Finding *finding);
