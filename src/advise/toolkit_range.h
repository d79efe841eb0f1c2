/* Which CUDA toolkits can build for some GPUs and still start on their drivers. */
#pragma once

#include "model/machine.h"

/* An unknown end is open. An end of one part, such as 12, takes in all of 12.x. */
typedef struct {
    Version lowest;
    Version highest;
} ToolkitRange;

/* Narrows the range to what it shares with another. */
void range_narrow(ToolkitRange *range, ToolkitRange other);
/* Narrows the range to the toolkits that know this GPU. */
void range_add_gpu(ToolkitRange *range, int cc);
/* Narrows the range to the toolkits whose runtime starts on this driver. */
void range_add_driver(ToolkitRange *range, Driver driver);

bool range_is_empty(ToolkitRange range);
bool range_contains(ToolkitRange range, Version toolkit);

/* "CUDA 8.0 to 12.9", "CUDA 12.8 or newer" */
const char *range_text(Arena *arena, ToolkitRange range);
