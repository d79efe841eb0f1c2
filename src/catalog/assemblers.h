/* Where packages keep a ptxas. */
#pragma once

#include "base/text.h"

/* Patterns below a folder of packages. */
Strings catalog_ptxas_places(Arena *arena);
