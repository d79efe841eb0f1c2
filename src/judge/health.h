/* Findings about a machine itself, whatever program runs on it. */
#pragma once

#include "model/finding.h"

/* Appends them for the machine with this index. */
void judge_machine(Arena *arena, const Machine *machine, size_t index, Findings *findings);

/* Appends one if the driver cannot compile PTX. `user` is a file that needs it, or NULL. */
void judge_jit_library(Arena *arena, const Machine *machine, size_t index, const char *user,
                       Findings *findings);

/* The likeliest reason why libcuda does not work. */
typedef enum {
    TROUBLE_OTHER,
    TROUBLE_MISSING,
    TROUBLE_STUB,
    TROUBLE_COMPAT,
    TROUBLE_MODULE_MISMATCH,
    TROUBLE_LINUX_DRIVER_IN_WSL,
} Trouble;

Trouble libcuda_trouble(const Machine *machine);
