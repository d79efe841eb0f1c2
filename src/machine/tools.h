/* The CUDA compilers on this machine. */
#pragma once

#include "model/machine.h"

/* Every nvcc, ptxas and NVRTC on the search paths and in the usual places, each once. */
Tools find_tools(Arena *arena);
