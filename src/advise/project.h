/* What project a file belongs to, and where its source is. */
#pragma once

#include "advise/command.h"
#include "model/report.h"

/* Its names in data/recipes.tsv, from the most to the least particular. */
Strings project_names(Arena *arena, const FileReport *file, const Origin *origin);

bool links_to_torch(const FileReport *file);

/* Sets the placeholders for the package and its source, as far as they are known. */
void blanks_for_project(Blanks *blanks, const FileReport *file, const Origin *origin);
