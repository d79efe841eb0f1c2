/* Compilers that torch works without, such as Triton. Pure. */
#pragma once

#include "model/report.h"

/* Makes the misfit of one `partial`, where torch fits and no other package depends on it. */
void weigh_torch_helpers(Arena *arena, Report *report);
