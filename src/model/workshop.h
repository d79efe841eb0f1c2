/* What a fix can use on the machine that cuwhy runs on, whichever machines are judged. */
#pragma once

#include "base/arena.h"
#include "base/vec.h"
#include "model/abi.h"
#include "model/machine.h"

typedef enum {
    SHELL_AUTO,
    SHELL_BASH,
    SHELL_POWERSHELL,
    SHELL_CMD,
} Shell;

/* The one that was asked for, or else the usual one of that system. */
Shell shell_for(Shell asked, Abi abi);

/* How the user wants to be advised. The defaults when zeroed. */
typedef struct {
    Shell shell;
    const struct ReleaseTable *releases; /* NULL for the one that is compiled in */
    bool only_own_index;                 /* no release from a project's own index will do */
} Preferences;

typedef struct {
    Preferences preferences;
    bool is_seen; /* else nothing is known of it, as for a pasted text */
    Tools tools;
    Tools assemblers; /* each ptxas that `repair` would find, if a repair is in question */
    const char *home;
    const char *conda; /* the conda, mamba or micromamba that is here, or NULL */
    bool has_uv;
    const char *python_with_pip; /* the active environment's, or NULL */
    /* Those that describe the judged machines to another command, unless a stream did. */
    Strings machine_options;
    bool has_machine_options;
} Workshop;

/* The toolkits whose ptxas can do one part of a repair. */
typedef struct {
    Version lowest;
    Version highest;
    Version best; /* of those that pip has; unknown if it has none */
} PtxasNeed;

typedef VEC(PtxasNeed) PtxasNeeds;

bool workshop_has_ptxas(const Workshop *workshop, PtxasNeed need);
/* Appends it unless it is there. */
void ptxas_needs_add(Arena *arena, PtxasNeeds *needs, PtxasNeed need);
/* The folder of a ptxas that a fix installed, below the home folder, before its version. */
#define PTXAS_FOLDER "cuda-ptxas-"
