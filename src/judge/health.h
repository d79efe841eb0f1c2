/* Findings about a machine itself, whatever program runs on it. */
#pragma once

#include "model/finding.h"

/* Appends them for the machine with this index. */
void judge_machine(Arena *arena, const Machine *machine, size_t index, Findings *findings);
