/* A need that the loader cannot meet. */
#pragma once

#include "base/vec.h"

typedef struct {
    size_t input;        /* that has the need */
    const char *library; /* NULL where the file looks for libraries in a way of its own */
    const char *found;   /* NULL if it is nowhere; else a copy that lacks `symbol` */
    const char *symbol;
    bool is_by_variable;
    bool is_delayed; /* the program starts without it, and may never ask for it */
    int cuda_major;  /* if not 0, only a file of that major has the need, and it can use the CPU */
    bool misses_wheels; /* for such a need: the file does not look where NVIDIA's wheels go */
    const char *better; /* a copy that has the symbol, or NULL */
} Unmet;

typedef VEC(Unmet) UnmetNeeds;
