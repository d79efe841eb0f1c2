/* Saved output of nvidia-smi: its table, -L, -q, or --query-gpu as CSV. */
#pragma once

#include "model/machine.h"

/* Appends one machine for each run of nvidia-smi in a cleaned text, even with line breaks lost. */
void smi_read(Arena *arena, const char *text, Machines *machines);
