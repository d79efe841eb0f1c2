/* Findings about how packages are set up, beyond the GPU code that they hold. Pure. */
#pragma once

#include "catalog/modules.h"
#include "model/report.h"

/* A torch with no CUDA beside a GPU, and a second torch that Python does not see. */
void judge_torch(Arena *arena, Packages packages, Report *report);

/* `check` judges files, so there such a torch is only said to have none. */
void note_cpu_torch(Arena *arena, Report *report);

/* Holds the compiler that a package runs against one platform. */
void judge_compiler(Arena *arena, const Package *package, const CompilerRule *rule,
                    const Tool *tool, size_t platform, Report *report);
