/* Two grids as gains and losses. Pure. */
#pragma once

#include "model/matrix.h"

/* From `diff->old` and `diff->new`, for the GPUs that both have. */
void compare_matrices(Arena *arena, Diff *diff);
