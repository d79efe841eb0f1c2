/* Which file Windows would pick for an imported DLL. Nothing is loaded. */
#pragma once

#include "loader/search.h"

/* The driver, which the probe asks; and Windows' and Python's own, which hold no GPU code. */
#define DLLS_NOT_FOLLOWED                                                                          \
    "nvcuda.dll nvml.dll nvapi*.dll api-ms-* ext-ms-* vcruntime* msvcp* python3*.dll"

/* Ready when zeroed but for the first three fields. */
typedef struct {
    Arena *arena;
    Locator *locator;
    bool sees_host; /* this is the Windows that would load them */
    Map listed;     /* the folders that were read */
    Map by_name;    /* "folder/name in lower case", to an index in `paths` */
    Strings paths;
} DllSearch;

/* `name` is in lower case. `added` are the folders that Python code adds, if Python loads it. */
Located search_dll(DllSearch *search, const Requester *requester, Strings added, const char *name);

/* Whether it lies in Windows' own folder. */
bool is_system_dll(Arena *arena, const char *path);
