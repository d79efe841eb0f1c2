/* The cells of a table that is read as text. "-" is an empty one. */
#pragma once

#include "base/vec.h"
#include "base/version.h"

/* Far above any file, and far below where a sum of them would overflow. */
#define LARGEST_SIZE ((uint64_t)1 << 44)

/* NULL if it is empty. */
const char *cell_or_null(const char *cell);
/* Those between spaces. */
Strings cell_words(Arena *arena, const char *cell);

/* These are false unless the whole cell is one. */
MUST_CHECK bool cell_number(const char *cell, uint64_t most, uint64_t *number);
MUST_CHECK bool cell_version(const char *cell, Version *version);

/* Whether ranges such as "89-89 120-999" hold a compute capability. */
bool range_holds(const char *gpus, int cc);
