/* Which nvcc can make a build that serves some platforms. */
#pragma once

#include "advise/situation.h"
#include "advise/toolkit_range.h"
#include "model/step.h"

typedef struct {
    Platforms platforms;
    ToolkitRange allowed; /* by the project, and by the libraries that it links to */
    bool writes_ptx;      /* and no machine code, so the drivers must read its PTX */
} Demand;

/* The toolkits that know every GPU by its own name, and suit every driver. */
ToolkitRange demand_range(const Demand *demand);

/* Why this nvcc will not do, as in "cannot build for ...", or NULL. Else sets its targets. */
const char *nvcc_obstacle(Arena *arena, const Tool *nvcc, const Demand *demand, Archs *targets);

/* The one that a build system takes by default, or NULL. */
const Tool *default_nvcc(Tools tools, BuildSystem system);

/* The newest local one that will do, or NULL. */
const Tool *fitting_nvcc(Arena *arena, Tools tools, const Demand *demand);

/* Those that make a build system take this nvcc. */
Variables selecting_variables(Arena *arena, const Tool *nvcc, BuildSystem system);

/* The best toolkit to install, `wished` if it will do; unknown if none will. */
Version toolkit_to_get(Arena *arena, const Demand *demand, Version wished);

/* They install a toolkit without root. None if that cannot be done for this version. */
Steps toolkit_steps(Arena *arena, const Situation *situation, Version toolkit);
const char *install_prefix(Arena *arena, const Situation *situation, Version toolkit);
/* A part of that toolkit from PyPI, such as "nvidia-cuda-nvcc-cu12==12.4.*". */
const char *toolkit_requirement(Arena *arena, const char *part, Version toolkit);
