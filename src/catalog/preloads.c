#include "catalog/preloads.h"

#include "base/text.h"
#include "tables.h"

bool catalog_preload(size_t index, Version torch, Preload *preload)
{
    if (index >= PRELOADS.count)
        return false;
    const PreloadsRow *row = &PRELOADS.items[index];
    Version first = version_parse(row->first_from_torch);
    *preload = (Preload){row->folder, str_equal(row->system, "windows"),
                         version_known(first) && version_compare(torch, first) >= 0};
    return true;
}

bool catalog_has_preloader(const Package *user)
{
    EACH (const PreloadersRow, row, PRELOADERS)
        if (package_requires(user, row->package, ABI_UNKNOWN, (Version){0}))
            return true;
    return false;
}
