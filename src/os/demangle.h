/* Readable C++ names, from the system's own libstdc++. Without it, names stay as they are. */
#pragma once

#include "base/vec.h"

void demangle_all(Arena *arena, Strings names);
