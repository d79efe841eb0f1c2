/* One verdict for each package. Pure. */
#pragma once

#include "model/report.h"

/* Fills in `report->packages`, the worst first. */
void summarise_packages(Arena *arena, Report *report);
