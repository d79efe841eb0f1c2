/* The folders from which Python code loads libraries by itself, before the loader is asked. */
#pragma once

#include "os/locator.h"

typedef struct {
    Strings first; /* which torch loads before the loader can pick another copy */
    Strings all;
    Strings of_conda; /* those of `all` that are a conda environment's own lib folder */
    Strings for_dlls;
} Preloads;

typedef const Preloads *PreloadsRef;

/* Ready when zeroed but for the first three fields. */
typedef struct {
    Arena *arena;
    Locator *locator;
    Strings sites; /* Python's package folders, if they are known */
    Map by_site;
    VEC(PreloadsRef) known;
} PreloadSearch;

/* Of the site-packages around a file, and then of `sites`. Never NULL. */
const Preloads *preloads_for(PreloadSearch *search, const char *path);
