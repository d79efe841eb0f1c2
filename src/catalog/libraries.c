#include "catalog/libraries.h"

#include "base/text.h"
#include "tables.h"

#include <stdio.h>
#include <string.h>

/* "cublas" for libcublas.so.12, libcublas-1a2b.so, libcublas_static.a and cublas64_12.dll. Any
 * other file may be a program: "bin/ptxas". */
static void stem_of(const char *name, char *stem, size_t size)
{
    bool is_windows = str_glob_any("*.dll *.lib", name);
    if (!is_windows && !str_glob_any("lib*.so lib*.so.* lib*.a", name)) {
        snprintf(stem, size, "bin/%s", name);
        return;
    }
    snprintf(stem, size, "%s", is_windows ? name : str_after(name, "lib"));
    static const char *const endings[] = {".", "64_", "_static"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (strstr(stem, endings[i]))
            *strstr(stem, endings[i]) = 0;
    /* auditwheel and delvewheel add a hash; libnccl-net is somebody else's. */
    char *hash = strchr(stem, '-');
    if (hash && strspn(hash + 1, "0123456789abcdef") >= 4)
        *hash = 0;
}

Library catalog_library(const char *name)
{
    char stem[128];
    stem_of(name, stem, sizeof stem);
    EACH (const LibrariesRow, row, LIBRARIES)
        if (str_glob_any(row->names, stem))
            return (Library){row->layout, str_equal(row->maker, "nvidia")};
    return (Library){LAYOUT_ORDINARY, false};
}
