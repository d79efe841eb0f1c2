/* Findings about how packages are set up, beyond the GPU code that they hold. Pure. */
#pragma once

#include "base/arena.h"
#include "catalog/compilers.h"
#include "model/finding.h"
#include "model/report.h"

bool is_cpu_torch(const Package *package);
/* Lists it as not checked, where it is no fault. */
void note_cpu_torch(Arena *arena, const Package *torch, Report *report);
/* Appends one if this torch has no CUDA. */
void judge_cpu_torch(Arena *arena, const Package *torch, const Platform *platform,
                     Findings *findings);
/* Holds the compiler that a package runs against the platform with this index. */
void judge_compiler(Arena *arena, const Package *package, const CompilerRule *rule,
                    const Tool *tool, Platforms platforms, size_t platform, Findings *findings);
