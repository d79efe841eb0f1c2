/* What the disk tells of how each guilty file was built and installed, for the adviser. */
#pragma once

#include "model/report.h"

void find_origins(Arena *arena, Report *report);
