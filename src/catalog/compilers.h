/* What packages compile their kernels with as they run. */
#pragma once

#include "model/culprit.h"
#include "model/machine.h"

typedef struct {
    ToolKind tool;
    const char *file;        /* a pattern for its path */
    const char *variable;    /* that names another, or NULL */
    const char *needed_by;   /* a pattern for the package's file that links to it, or NULL */
    const char *replaced_by; /* packages that take over its compiling, or NULL */
    int major;               /* of CUDA, if the package's name tells it; else 0 */
    bool looks_in_wheels;
    bool copes_if_too_old;
    Version lowest; /* of the compilers that this release of the package takes */
    Version highest;
    bool lacks_gpu; /* its own code generator does not know it, whatever the compiler */
    bool writes_ptx;
    bool fails_if_too_old; /* else the package falls back on PTX */
    bool fails_otherwise;
    bool fails_alone; /* only where it is all the GPU software there is */
} CompilerRule;

/* The package's rules for this GPU, best first, for `*index` from 0. False past the last. */
bool catalog_next_compiler(const char *package, Version version, int cc, size_t *index,
                           CompilerRule *rule);
/* Where the version or GPU is not known, a rule only if all that could apply name one variable. */
bool catalog_compiler_of_log(const char *package, Version version, int cc, CompilerRule *rule);
/* What the rule says of other compilers, for the adviser. */
Lack compiler_lack(const CompilerRule *rule);
bool catalog_compiles_at_run_time(const char *package);
/* And does so with ptxas, not with NVRTC. */
bool catalog_compiles_with_ptxas(const char *package);
/* And has no other purpose. */
bool catalog_only_compiles(const char *package);
/* The name of the same package's build for a CUDA major, or NULL. */
const char *catalog_build_for_major(Arena *arena, const char *package, int major);

/* A package that compiles for torch, which works without it. The lists are patterns. */
typedef struct {
    const char *loses;
    const char *needed_by; /* packages that cannot work without it, and do not require it */
    const char *spared_by; /* the other way round */
} TorchHelper;

/* False for any other package. */
bool catalog_torch_helper(const char *package, TorchHelper *helper);
