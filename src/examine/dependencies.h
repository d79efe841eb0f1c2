/* The libraries that the files of a walk need, followed as the loader would follow them. */
#pragma once

#include "examine/gathering.h"
#include "examine/unmet.h"

/* The probe asks the driver itself; the others never hold GPU code. */
#define NOT_FOLLOWED                                                                               \
    "libcuda.so* libnvidia-* libc.so.* libm.so.* libdl.so.* librt.so.* ld-linux* libpthread.so.* " \
    "libgcc_s.so.* libstdc++.so.*"

/* Adds the libraries to the walk, and gives each its chain. Unless the report `sees_host`,
 * LD_LIBRARY_PATH and the system's folders do not count. */
UnmetNeeds follow_dependencies(Gathering *gathering);
