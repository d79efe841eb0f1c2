/* How Python packages load libraries by themselves, before or in place of the loader. */
#pragma once

#include "base/version.h"
#include "model/package.h"

typedef struct {
    const char *folder; /* a pattern, below site-packages */
    bool is_for_windows;
    bool beats_loader; /* this version of torch loads from it before another copy can be picked */
} Preload;

/* False past the last. */
bool catalog_preload(size_t index, Version torch, Preload *preload);

/* Whether it requires a package that loads the wheels' copies of NVIDIA's libraries for it. */
bool catalog_has_preloader(const Package *user);
