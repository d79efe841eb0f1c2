/* NVIDIA's own wheels, for a package that lacks CUDA's DLLs. */
#pragma once

#include "advise/situation.h"

/* Adds the fix if each missing DLL is in a wheel that fits, and that overwrites no other. */
void advise_wheels_of_dlls(Arena *arena, const Situation *situation, Finding *finding);
