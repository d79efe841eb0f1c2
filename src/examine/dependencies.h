/* The libraries that the files of a walk need, followed as the loader would follow them. */
#pragma once

#include "examine/walk.h"
#include "packages/owners.h"

/* The probe asks the driver itself; the others never hold GPU code. */
#define NOT_FOLLOWED                                                                               \
    "libcuda.so* libnvidia-* libc.so.* libm.so.* libdl.so.* librt.so.* ld-linux* libpthread.so.* " \
    "libgcc_s.so.* libstdc++.so.*"

/* A need that the loader cannot meet. */
typedef struct {
    size_t input; /* that has the need */
    const char *library;
    const char *found; /* NULL if it is nowhere; else a copy that lacks `symbol` */
    const char *symbol;
    bool is_by_variable;
    bool is_delayed; /* the program starts without it, and may never ask for it */
    int cuda_major;  /* if not 0, only a file of that major has the need, and it can use the CPU */
    bool misses_wheels; /* for such a need: the file does not look where NVIDIA's wheels go */
    const char *better; /* a copy that has the symbol, or NULL */
} Unmet;

typedef VEC(Unmet) UnmetNeeds;

/*
 * Adds the libraries to the walk, and gives each its chain. Unless `sees_host`, LD_LIBRARY_PATH
 * and the system's folders do not count. `sites` are Python's package folders, if they are known.
 */
UnmetNeeds follow_dependencies(Walk *walk, Owners *owners, bool sees_host, Strings sites);
