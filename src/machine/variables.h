/* The environment variables that change what the driver does. */
#pragma once

#include "model/machine.h"

JitSettings jit_settings(void);

/*
 * The GPUs, given in bus order, that a value of CUDA_VISIBLE_DEVICES leaves. Only for GPUs that
 * libcuda did not list: it applies the variable itself. Where the choice cannot be told, all stay.
 */
Gpus visible_gpus(Arena *arena, Gpus gpus, Strings uuids, const char *value);

/* Whether the value hides every GPU of any machine. */
bool hides_every_gpu(const char *value);
