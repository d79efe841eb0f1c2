/* The output of `nvidia-smi --query-gpu=... --format=csv`, with or without its header. */
#pragma once

#include "model/machine.h"

/* Appends one machine for each run of rows with the same driver. */
void smi_csv_read(Arena *arena, const char *text, Machines *machines);
