/* A finished report as a grid. Pure. */
#pragma once

#include "model/matrix.h"

/* From `matrix->report`. Unless `has_chosen_gpus`, Jetsons show only for ARM files. */
void fill_matrix(Arena *arena, bool has_chosen_gpus, Matrix *matrix);
