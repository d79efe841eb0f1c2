/* Which files packages load, and from where. */
#pragma once

#include "base/vec.h"
#include "base/version.h"

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    ROLE_NONE,
    ROLE_UNUSED,           /* never loaded */
    ROLE_OPTIONAL,         /* called only on GPUs that it serves */
    ROLE_ONLY_ON,          /* needed on the rule's GPUs, and optional on others */
    ROLE_NOT_ON,           /* the other way round */
    ROLE_JETSON,           /* an alternative that is tried only on a Jetson */
    ROLE_ALTERNATIVE,      /* one of a set, of which the package takes one that works */
    ROLE_BY_TORCH,         /* one of a set, of which it takes the one for torch's CUDA */
    ROLE_BY_TORCH_EXACTLY, /* likewise, and not the nearest if that one is not there */
} ModuleRole;

typedef enum {
    SCOPE_ANYWHERE,
    SCOPE_INSTALLED, /* only for a file that a package owns */
    SCOPE_PACKAGE,   /* and only if that package has other GPU code */
} ModuleScope;

typedef struct {
    ModuleRole role;
    ModuleScope scope;
    const char *gpus;
    const char *variable; /* that forces the choice among alternatives, or NULL */
    const char *why;
    size_t set_length;     /* for alternatives: the part of the path that the set shares */
    size_t variant_length; /* and the part after it that names this one */
} ModuleRule;

/* `version` is that of the file's package. If it is not known, only rows that still hold count. */
ModuleRule catalog_module(const char *path, Version version);

/* What builds of a file open for their main work. */
typedef struct {
    Strings libraries; /* "a|b" for one that differs by build; none for a search of its own */
    int cuda_major;    /* whose builds open them all; with 0, each opens the one that it names */
    bool finds_wheels; /* of NVIDIA's, wherever its run path leads */
} Opened;

typedef VEC(Opened) OpenedSets;

OpenedSets catalog_opened_by(Arena *arena, const char *path);
