#include "catalog/libraries.h"

#include "base/text.h"
#include "tables.h"

static LibraryLayout layout_named(const char *name)
{
    if (str_equal(name, "extras"))
        return LAYOUT_EXTRAS;
    if (str_equal(name, "pool"))
        return LAYOUT_POOL;
    return str_equal(name, "tool") ? LAYOUT_TOOL : LAYOUT_ORDINARY;
}

Library catalog_library(const char *name)
{
    /* Windows has the same names without "lib". */
    const char *stem = str_starts(name, "lib") ? str_after(name, "lib") : name;
    EACH (const LibrariesRow, row, LIBRARIES)
        if (str_glob(row->name, stem))
            return (Library){layout_named(row->layout), str_equal(row->maker, "nvidia")};
    return (Library){LAYOUT_ORDINARY, false};
}
